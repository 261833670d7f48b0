/* -Xlog[:[selections][:[output][:[decorators][:options]]]] */
#include "base/ascii.h"
#include "jvm/flags/flag_table.h"
#include "simulator/emit/log_writer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEFAULT_FILE_COUNT = 5,
    PART_COUNT = 4
};

static const struct {
    const char *name;
    enum xlog_level complete; /* The JVM has more lines than we do beyond this level. */
} tag_sets[TAG_SET_COUNT] = {
    [TAGS_GC] = {"gc", LOG_INFO},
    [TAGS_INIT] = {"gc,init", LOG_INFO},
    [TAGS_START] = {"gc,start", LOG_TRACE},
    [TAGS_TASK] = {"gc,task", LOG_INFO},
    [TAGS_PHASES] = {"gc,phases", LOG_INFO},
    [TAGS_PHASES_START] = {"gc,phases,start", LOG_INFO},
    [TAGS_HEAP] = {"gc,heap", LOG_DEBUG},
    [TAGS_COOPS] = {"gc,heap,coops", LOG_INFO},
    [TAGS_STRING_TABLE] = {"gc,stringtable", LOG_INFO},
    [TAGS_METASPACE] = {"gc,metaspace", LOG_INFO},
    [TAGS_CPU] = {"gc,cpu", LOG_TRACE},
    [TAGS_AGE] = {"gc,age", LOG_TRACE},
    [TAGS_ERGO] = {"gc,ergo", LOG_INFO},
    [TAGS_MARKING] = {"gc,marking", LOG_INFO},
    [TAGS_PROMOTION] = {"gc,promotion", LOG_INFO},
    [TAGS_HUMONGOUS] = {"gc,humongous", LOG_DEBUG},
    [TAGS_HISTOGRAM] = {"gc,classhisto", LOG_TRACE},
    [TAGS_HISTOGRAM_START] = {"gc,classhisto,start", LOG_TRACE},
    [TAGS_METASPACE_OOM] = {"gc,metaspace,freelist,oom", LOG_INFO},
    [TAGS_HEAP_EXIT] = {"gc,heap,exit", LOG_TRACE},
    [TAGS_EXIT] = {"gc,exit", LOG_TRACE},
    [TAGS_ALLOC] = {"gc,alloc", LOG_INFO},
    [TAGS_LOAD] = {"gc,load", LOG_INFO},
    [TAGS_MMU] = {"gc,mmu", LOG_INFO},
    [TAGS_NMETHOD] = {"gc,nmethod", LOG_INFO},
    [TAGS_RELOC] = {"gc,reloc", LOG_INFO},
    [TAGS_REF] = {"gc,ref", LOG_INFO},
    [TAGS_STATS] = {"gc,stats", LOG_INFO},
    [TAGS_SAFEPOINT] = {"safepoint", LOG_INFO},
};

static const char *const level_names[] = {"off", "error", "warning", "info", "debug", "trace"};

/* The long name, and the short one. */
static const char *const decorator_names[DECORATOR_COUNT] = {
    "time,t",         "utctime,utc", "uptime,u", "timemillis,tm", "uptimemillis,um", "timenanos,tn",
    "uptimenanos,un", "hostname,hn", "pid,p",    "tid,ti",        "level,l",         "tags,tg"};

const char *tag_set_name(enum tag_set tags)
{
    return tag_sets[tags].name;
}

const char *log_level_name(enum xlog_level level)
{
    return level_names[level];
}

/* Whether a list with commas has that word. */
static bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    do {
        size_t span = strcspn(list, ",");
        if (span == length && strncasecmp(list, word, length) == 0)
            return true;
        list += span;
    } while (*list++);
    return false;
}

static size_t count_words(const char *list)
{
    size_t count = 1;
    for (; *list; list++)
        count += *list == ',';
    return count;
}

/* By any JDK, as a writer learns its own only when the heap starts. */
static bool is_known_tag(const char *tag)
{
    for (int64_t jdk = LAST_TABLED_JDK; jdk >= FIRST_TABLED_JDK; jdk--)
        if (log_tag_status(tag, jdk) == FLAG_OK)
            return true;
    return false;
}

/* Finds the tag sets that `tag+tag` or `tag+tag*` selects. */
static gclog_status match_tags(bool *matches, char *tags, gclog_error *error)
{
    char *star = strrchr(tags, '*');
    bool everything = strcasecmp(tags, "all") == 0, open = star && !star[1];
    if (open)
        *star = '\0';
    for (size_t set = 0; set < TAG_SET_COUNT; set++)
        matches[set] = true;
    size_t count = 0;
    for (char *tag; !everything && (tag = strsep(&tags, "+")); count++) {
        if (!is_known_tag(tag))
            return FAIL(error, GCLOG_EARGUMENT, "invalid tag '%s'", tag);
        for (size_t set = 0; set < TAG_SET_COUNT; set++)
            matches[set] = matches[set] && has_word(tag_sets[set].name, tag);
    }
    for (size_t set = 0; set < TAG_SET_COUNT && !everything && !open; set++)
        matches[set] = matches[set] && count_words(tag_sets[set].name) == count;
    return GCLOG_OK;
}

static gclog_status apply_selection(struct log_output *output, char *selection, bool *modelled,
                                    gclog_error *error)
{
    char *tags = strsep(&selection, "=");
    enum xlog_level level = selection ? LOG_OFF : LOG_INFO;
    while (selection && strcasecmp(selection, level_names[level]) != 0)
        if (level++ == LOG_TRACE)
            return FAIL(error, GCLOG_EARGUMENT, "invalid level '%s'", selection);
    bool matches[TAG_SET_COUNT], any = false;
    TRY(match_tags(matches, tags, error));
    for (size_t set = 0; set < TAG_SET_COUNT; set++) {
        if (!matches[set])
            continue;
        any = true;
        output->levels[set] = level;
        *modelled = *modelled && level <= tag_sets[set].complete;
    }
    if (level >= LOG_INFO && (!any || strcasecmp(tags, "all") == 0))
        *modelled = false;
    return GCLOG_OK;
}

static void use_default_decorators(struct log_output *output)
{
    output->decorators[DECORATOR_UPTIME] = output->decorators[DECORATOR_LEVEL] = true;
    output->decorators[DECORATOR_TAGS] = true;
}

static gclog_status apply_decorators(struct log_output *output, char *list, gclog_error *error)
{
    memset(output->decorators, 0, sizeof output->decorators);
    if (!*list)
        use_default_decorators(output);
    if (!*list || strcasecmp(list, "none") == 0)
        return GCLOG_OK;
    for (char *name; (name = strsep(&list, ","));) {
        size_t decorator = 0;
        while (!has_word(decorator_names[decorator], name))
            if (++decorator == DECORATOR_COUNT)
                return FAIL(error, GCLOG_EARGUMENT, "invalid decorator '%s'", name);
        output->decorators[decorator] = true;
    }
    return GCLOG_OK;
}

static gclog_status apply_option(struct log_output *output, char *value, gclog_error *error)
{
    const char *key = strsep(&value, "=");
    bool count = strcmp(key, "filecount") == 0, size = strcmp(key, "filesize") == 0;
    if (value && strcmp(key, "foldmultilines") == 0)
        return GCLOG_OK; /* No message of ours has several lines. */
    if (!(count || size) || !output->is_file)
        return FAIL(error, GCLOG_EARGUMENT, "invalid option '%s' for %s", key, output->name);
    if (!value || strchr(value, '.') ||
        !gclog_parse_size(count ? &output->file_count : &output->file_bytes, value) ||
        output->file_count > MAX_FILE_COUNT)
        return FAIL(error, GCLOG_EARGUMENT, "invalid value for %s", key);
    return GCLOG_OK;
}

static gclog_status find_output(gclog_writer *writer, char *name, struct log_output **output,
                                gclog_error *error)
{
    bool is_file = *name && strcmp(name, "stdout") != 0 && strcmp(name, "stderr") != 0;
    if (has_prefix(name, "file="))
        name += strlen("file=");
    size_t length = strlen(name);
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name[length - 1] = '\0';
        name++;
    }
    if (is_file && !*name)
        return FAIL(error, GCLOG_EARGUMENT, "the file has no name");
    const char *wanted = *name ? name : "stdout";
    for (size_t i = 0; i < writer->output_count; i++) {
        *output = &writer->outputs[i];
        if ((*output)->is_file == is_file && strcmp((*output)->name, wanted) == 0)
            return GCLOG_OK;
    }
    if (!RESERVE(writer->outputs, writer->output_capacity, writer->output_count + 1))
        return FAIL_NO_MEMORY(error);
    *output = &writer->outputs[writer->output_count];
    **output = (struct log_output){.name = strdup(wanted),
                                   .is_file = is_file,
                                   .file_count = DEFAULT_FILE_COUNT,
                                   .file_bytes = 20 * MIB};
    if (!(*output)->name)
        return FAIL_NO_MEMORY(error);
    use_default_decorators(*output);
    writer->output_count++;
    return GCLOG_OK;
}

/* Cuts at the colons that stand outside quotes. Missing parts are empty. */
static void split_parts(char *text, char **parts)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = text;
        for (bool quoted = false; *text && (quoted || *text != ':' || i == PART_COUNT - 1); text++)
            quoted ^= *text == '"';
        if (*text)
            *text++ = '\0';
    }
}

static gclog_status apply_parts(gclog_writer *writer, char *text, bool *modelled,
                                gclog_error *error)
{
    char *parts[PART_COUNT], all[] = "all";
    split_parts(text, parts);
    char *selections = *parts[0] ? parts[0] : all, *options = *parts[3] ? parts[3] : NULL;
    struct log_output *output;
    TRY(find_output(writer, parts[1], &output, error));
    for (char *selection; (selection = strsep(&selections, ","));)
        TRY(apply_selection(output, selection, modelled, error));
    for (char *option; (option = strsep(&options, ","));)
        TRY(apply_option(output, option, error));
    return apply_decorators(output, parts[2], error);
}

gclog_status xlog_apply(gclog_writer *writer, const char *flag, bool *modelled, gclog_error *error)
{
    writer->has_xlog = true;
    if (has_prefix(flag, "-Xlog:async")) {
        *modelled = false;
        return GCLOG_OK;
    }
    writer->configured = true;
    if (strcmp(flag, "-Xlog:disable") == 0) {
        for (size_t i = 0; i < writer->output_count; i++)
            memset(writer->outputs[i].levels, 0, sizeof writer->outputs[i].levels);
        return GCLOG_OK;
    }
    const char *colon = strchr(flag, ':');
    char *text = strdup(colon ? colon + 1 : "");
    if (!text)
        return FAIL_NO_MEMORY(error);
    gclog_error cause;
    gclog_status status = apply_parts(writer, text, modelled, &cause);
    free(text);
    return status == GCLOG_OK ? GCLOG_OK : FAIL(error, status, "%s: %s", flag, cause.message);
}

gclog_status xlog_add(gclog_writer *writer, const char *tags, const char *path, gclog_error *error)
{
    char selection[16], *name = strdup(path ? path : "");
    struct log_output *output = NULL;
    gclog_status status = name ? find_output(writer, name, &output, error) : FAIL_NO_MEMORY(error);
    free(name);
    TRY(status);
    writer->configured = true;
    snprintf(selection, sizeof selection, "%s", tags);
    return apply_selection(output, selection, &(bool){true}, error);
}
