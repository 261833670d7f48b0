#include "process/log_outputs.h"

#include "base/ascii.h"
#include "base/common.h"
#include "store/ingest/family.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define DIGIT "[0-9]"
#define ROTATION_INDEX "." DIGIT "?(" DIGIT ")?(" DIGIT ")"
#define YEAR "[12]" DIGIT DIGIT DIGIT
#define TWO_DIGITS DIGIT DIGIT

/* From the JVM, and from logrotate with or without dateext. A longer number may be a pid. */
static const char rotation_suffix[] =
    "?(" ROTATION_INDEX "?(.current)|[-.]" YEAR "?(-)" TWO_DIGITS "?(-)" TWO_DIGITS "*([-0-9]))";

struct name_token {
    const char *token;
    const char *pattern; /* NULL for the pid. */
    bool numbers_files;
};

static const struct name_token hotspot_tokens[] = {
    {"%p", NULL},
    {"%t", YEAR "-+([-_0-9])"},
    {"%hn", "?*"},
    {0},
};

static const struct name_token openj9_tokens[] = {
    {"%pid", NULL},
    {"%seq", "+(" DIGIT ")", true},
    {"#", "+(" DIGIT ")", true},
    {"%uid", "?*"},
    {"%tick", "+(" DIGIT ")"},
    {"%Y", YEAR},
    {"%y", TWO_DIGITS},
    {"%m", TWO_DIGITS},
    {"%d", TWO_DIGITS},
    {"%H", TWO_DIGITS},
    {"%M", TWO_DIGITS},
    {"%S", TWO_DIGITS},
    {"%p", NULL},
    {0},
};

struct output_finder {
    struct log_outputs *outputs;
    int64_t inner_pid;
    const struct name_token *tokens;
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static void make_pattern(struct file_output *output, const struct output_finder *finder)
{
    struct path_text *pattern = &output->pattern;
    const char *name = basename(output->path.text);
    for (const char *at = name; *at && at < name + NAME_MAX;) {
        const struct name_token *token = finder->tokens;
        while (token->token && !has_prefix(at, token->token))
            token++;
        if (!token->token)
            *pattern = path_of("%s\\%c", pattern->text, *at);
        else if (token->pattern)
            *pattern = path_of("%s%s", pattern->text, token->pattern);
        else /* JDK 8 writes pid4411. */
            *pattern = path_of("%s?(pid)%" PRId64, pattern->text, finder->inner_pid);
        output->numbered |= token->numbers_files;
        at += token->token ? strlen(token->token) : 1;
    }
}

static void add_file_output(const struct output_finder *finder, const char *path, size_t length)
{
    struct log_outputs *outputs = finder->outputs;
    struct file_output output = {path_of("%.*s", (int)length, path)};
    if (matches("/@(dev/stdout|dev/fd/1|proc/self/fd/1)", output.path.text)) {
        outputs->to_console[STDOUT_FILENO] = true;
    } else if (matches("/@(dev/stderr|dev/fd/2|proc/self/fd/2)", output.path.text)) {
        outputs->to_console[STDERR_FILENO] = true;
    } else if (outputs->file_count < MOST_LOG_OUTPUTS) {
        make_pattern(&output, finder);
        outputs->files[outputs->file_count++] = output;
    }
}

/* Whether an -Xlog selection such as "gc*,safepoint=info" gives the line of each collection. */
static bool selects_collections(const char *selection, size_t length)
{
    struct path_text copy = path_of("%.*s", (int)length, selection);
    bool selected = length == 0;
    for (char *rest = copy.text, *item; (item = strsep(&rest, ","));) {
        const char *tags = strsep(&item, "=");
        if (fnmatch("@(gc|gc\\*|all)", tags, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            selected =
                !item || fnmatch("@(info|debug|trace)", item, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    }
    return selected;
}

/* `options` follows "-Xlog:". */
static void take_xlog(const struct output_finder *finder, const char *options)
{
    size_t length = strcspn(options, ":");
    if (strcmp(options, "disable") == 0)
        *finder->outputs = (struct log_outputs){0};
    if (!selects_collections(options, length))
        return;
    const char *output = options + length + (options[length] == ':');
    bool is_file = has_prefix(output, "file=");
    output += is_file ? strlen("file=") : 0;
    bool quoted = *output == '"';
    output += quoted;
    length = strcspn(output, quoted ? "\"" : ":");
    struct path_text name = path_of("%.*s", (int)length, output);
    if (!is_file && matches("?(stdout|#0)", name.text))
        finder->outputs->to_console[STDOUT_FILENO] = true;
    else if (!is_file && matches("@(stderr|#1)", name.text))
        finder->outputs->to_console[STDERR_FILENO] = true;
    else
        add_file_output(finder, output, length);
}

void log_outputs_find(struct log_outputs *outputs, const struct launch_flags *flags,
                      int64_t inner_pid, bool is_openj9)
{
    struct output_finder finder = {outputs, inner_pid, is_openj9 ? openj9_tokens : hotspot_tokens};
    *outputs = (struct log_outputs){0};
    const char *old_style_file = NULL;
    bool verbose = false;
    for (const struct launch_flag *flag = flags->items; flag < flags->items + flags->count;
         flag++) {
        const char *text = flag->text, *value = strchr(text, ':');
        value = value ? value + 1 : "";
        if (flag->after_main)
            continue;
        if (matches("-Xlog?(:*)", text))
            take_xlog(&finder, value);
        else if (matches("-X@(loggc|verbosegclog):*", text))
            old_style_file = value;
        else if (matches("-Xverbosegclog", text))
            old_style_file = "verbosegc.%Y%m%d.%H%M%S.%pid.txt";
        verbose |= matches("-verbose?(:)gc", text);
    }
    bool prints = launch_flags_number(flags, "PrintGC") == 1 ||
                  launch_flags_number(flags, "PrintGCDetails") == 1;
    /* OpenJ9 takes the number of files and of cycles after commas. */
    if (old_style_file)
        add_file_output(&finder, old_style_file, strcspn(old_style_file, is_openj9 ? "," : ""));
    else if (verbose || (prints && !is_openj9))
        outputs->to_console[is_openj9 ? STDERR_FILENO : STDOUT_FILENO] = true;
}

/* The length of the name without what rotation has added; 0 if it is not this output's. */
static size_t stem_length(const struct file_output *output, const char *name)
{
    for (size_t length = 1; length <= strlen(name); length++)
        if (matches(rotation_suffix, name + length) &&
            matches(output->pattern.text, path_of("%.*s", (int)length, name).text))
            return length;
    return 0;
}

bool is_file_of_output(const struct file_output *output, const char *name)
{
    return stem_length(output, name) > 0;
}

bool is_rotated_with(const char *name, const char *open_name, const struct file_output *output)
{
    struct path_text plain = path_of("%s", name);
    cut_compression_suffix(plain.text);
    if (output && output->numbered)
        return is_file_of_output(output, plain.text);
    size_t length = output ? stem_length(output, open_name) : strlen(open_name);
    if (!output && matches("?*" ROTATION_INDEX ".current", open_name))
        length = (size_t)((const char *)memrchr(open_name, '.', length - strlen(".current")) -
                          open_name);
    return strncmp(plain.text, open_name, length) == 0 &&
           matches(rotation_suffix, plain.text + length);
}
