/* gclog flags */
#include "flags/flags_text.h"
#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "report/frame.h"
#include "running_jvm.h"

#include <gclog/audit.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct option_spec options[] = {
    {"jdk", 0, "N", "The JDK, from 8 to 25 (default: the JVM's, or 25)"},
    {"check", 0, NULL, "Exit with 1 unless that JDK is known to take the flags"},
    FORMAT_OPTION("text", "json"),
    {"run", 0, "N", "Which JVM run of a log (default: the last)"},
    OUTPUT_OPTION,
    FORCE_OPTION,
    {"pid", 0, "PID", "The flags and the logs of this running JVM"},
    {0},
};

/* What the operands turn out to be: flags, and logs. */
struct flag_sources {
    gclog_audit *audit;
    const char **logs;
    size_t log_count;
    char *text; /* Room for a file of flags, and one byte more. */
};

/* Standard input was read to see what it is. As it is a log, it has to be read again. */
static enum exit_status rewind_standard_input(char *buffer, size_t length)
{
    FILE *copy = tmpfile();
    if (!copy)
        return file_failure("a temporary file in " P_tmpdir ", for standard input");
    bool copied = true;
    for (; copied && length > 0; length = fread(buffer, 1, GCLOG_MOST_OPTIONS_BYTES, stdin))
        copied = fwrite(buffer, 1, length, copy) == length;
    copied = copied && !ferror(stdin) && fflush(copy) == 0 &&
             dup2(fileno(copy), STDIN_FILENO) >= 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
    enum exit_status status = copied ? EXIT_DONE : file_failure("standard input");
    fclose(copy);
    return status;
}

static enum exit_status take_file(struct flag_sources *sources, const char *path, bool rereadable)
{
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "r");
    if (!file)
        return file_failure(path);
    size_t length = fread(sources->text, 1, GCLOG_MOST_OPTIONS_BYTES + 1, file);
    if (!is_stdin)
        fclose(file);
    gclog_error error;
    gclog_status status = length > GCLOG_MOST_OPTIONS_BYTES
                              ? GCLOG_EFORMAT
                              : gclog_audit_add_text(sources->audit, is_stdin ? NULL : path,
                                                     sources->text, length, &error);
    if (status != GCLOG_EFORMAT)
        return exit_for(status, &error);
    if (!is_stdin && !rereadable) {
        say("%s holds no JVM flags. Give a log from a pipe on standard input, as -.", path);
        return EXIT_FAILED;
    }
    sources->logs[sources->log_count++] = path;
    return is_stdin ? rewind_standard_input(sources->text, length) : EXIT_DONE;
}

static enum exit_status take_operand(struct flag_sources *sources, const char *word)
{
    struct stat file;
    gclog_error error;
    if (strcmp(word, "-") == 0)
        return take_file(sources, word, false);
    bool exists = stat(word, &file) == 0;
    if (exists && !S_ISDIR(file.st_mode))
        return take_file(sources, word, S_ISREG(file.st_mode));
    if (!exists && (strstr(word, " -") || strstr(word, "=-")))
        return exit_for(gclog_audit_add_text(sources->audit, NULL, word, strlen(word), &error),
                        &error);
    sources->logs[sources->log_count++] = word;
    return EXIT_DONE;
}

static enum exit_status take_operands(struct flag_sources *sources,
                                      const struct arguments *arguments)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < arguments->operand_count && status == EXIT_DONE;) {
        const char **words = arguments->operands + i;
        struct stat file;
        gclog_error error;
        size_t taken = 0;
        /* A folder of logs may be called java. */
        if (stat(*words, &file) != 0 || !S_ISDIR(file.st_mode))
            status = exit_for(gclog_audit_add_words(&taken, sources->audit, words,
                                                    arguments->operand_count - i, &error),
                              &error);
        if (status == EXIT_DONE && taken == 0)
            status = take_operand(sources, *words);
        i += taken > 0 ? taken : 1;
    }
    return status;
}

static enum exit_status take_jvm(struct flag_sources *sources, const gclog_process *jvm)
{
    for (size_t i = 0; i < jvm->log_count; i++) {
        struct stat file;
        if (stat(jvm->logs[i], &file) == 0 && file.st_size > 0)
            sources->logs[sources->log_count++] = jvm->logs[i];
    }
    gclog_error error;
    return exit_for(gclog_audit_add_process(sources->audit, jvm, &error), &error);
}

/* The JVM's flags come first, so that one that is typed beside --pid overrides them. */
static enum exit_status take_sources(struct flag_sources *sources, const gclog_process *jvm,
                                     const struct arguments *arguments)
{
    enum exit_status status = jvm ? take_jvm(sources, jvm) : EXIT_DONE;
    return status == EXIT_DONE ? take_operands(sources, arguments) : status;
}

static enum exit_status answer(const gclog_audit *audit, const gclog_audit_options *question,
                               const struct report_plan *plan, const struct arguments *arguments)
{
    char *text;
    gclog_error error;
    enum exit_status status = exit_for(gclog_audit_report(&text, audit, question, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *document = json_loads(text, 0, NULL);
    free(text);
    status = document ? write_report(plan, arguments, document) : out_of_memory();
    if (status == EXIT_DONE && option_value(arguments, "check") &&
        !json_is_true(json_object_get(document, "accepted")))
        status = EXIT_FAILED;
    json_decref(document);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    static const struct report_format formats[] = {
        {.name = "text", .write = write_flags_text},
        {.name = "json", .write = write_json},
        {0},
    };
    struct report_plan plan;
    gclog_audit_options question = {0};
    if (plan_report(&plan, arguments, formats) != EXIT_DONE ||
        !option_positive(arguments, "jdk", &question.jdk, option_count))
        return EXIT_USAGE;
    const gclog_process *jvm = NULL;
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (jvm && arguments->options[i].jvm)
            return usage_error(arguments->command, "flags takes one --pid.");
        jvm = jvm ? jvm : arguments->options[i].jvm;
    }
    if (arguments->operand_count == 0 && !jvm)
        return usage_error(arguments->command, "give a log, a file of flags, the flags, or --pid.");
    size_t most_logs = arguments->operand_count + (jvm ? jvm->log_count : 0);
    question.selection = plan.options;
    struct flag_sources sources = {.logs = calloc(most_logs + 1, sizeof *sources.logs),
                                   .text = malloc(GCLOG_MOST_OPTIONS_BYTES + 1)};
    enum exit_status status =
        sources.logs && sources.text && gclog_audit_new(&sources.audit, NULL) == GCLOG_OK
            ? take_sources(&sources, jvm, arguments)
            : out_of_memory();
    if (status == EXIT_DONE && sources.log_count > 0)
        status = load_inputs(&question.log, arguments->command, sources.logs, sources.log_count);
    if (status == EXIT_DONE)
        status = answer(sources.audit, &question, &plan, arguments);
    gclog_db_close(question.log);
    gclog_audit_free(sources.audit);
    free(sources.logs);
    free(sources.text);
    return status;
}

const struct command flags_command = {
    .name = "flags",
    .summary = "Which flags a JDK takes, and which are unwise",
    .usage = "[OPTION...] (INPUT | JVM-FLAG)...",
    .details =
        "Tells of each flag whether that JDK refuses, ignores or deprecates it, and what to use\n"
        "instead. An INPUT is a file of flags such as jvm.options, a script, or a GC log. A log\n"
        "also shows which flags do harm, and that of JDK 8 lists the flags itself. A whole java\n"
        "command may be pasted last. The values of -D properties are never shown.",
    .examples = "gclog flags --jdk 21 jvm.options\n"
                "gclog flags --jdk 17 java -Xmx4g -XX:+UseConcMarkSweepGC -jar app.jar\n"
                "gclog flags --jdk 25 --pid 4411\n"
                "jcmd PID VM.command_line | gclog flags - gc.log",
    .options = {options},
    .takes_java_command = true,
    .keeps_jvms_apart = true,
    .run = run,
};
