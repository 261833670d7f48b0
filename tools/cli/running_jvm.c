#include "running_jvm.h"

#include "messages.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* 0 if the text is no pid. */
static int64_t pid_in(const char *text)
{
    int64_t pid = text[strspn(text, "0123456789")] ? 0 : strtoll(text, NULL, 10);
    return pid <= INT_MAX ? pid : 0;
}

static void tell_why_there_is_no_log(const gclog_process *jvm)
{
    if (jvm->console == GCLOG_CONSOLE_PIPE || jvm->console == GCLOG_CONSOLE_SOCKET) {
        bool is_pipe = jvm->console == GCLOG_CONSOLE_PIPE;
        say("JVM %" PRId64 " writes its GC log to a %s, which cannot be read without taking the "
            "lines from their reader. Get them from that reader, as in:",
            jvm->pid, is_pipe ? "pipe" : "socket");
        if (is_pipe)
            fputs("  kubectl logs POD | gclog -\n  docker logs CONTAINER 2>&1 | gclog -\n", stderr);
        else
            fprintf(stderr, "  journalctl _PID=%" PRId64 " | gclog -\n", jvm->pid);
    } else if (jvm->console == GCLOG_CONSOLE_DEVICE) {
        say("JVM %" PRId64 " writes its GC log to a terminal or to /dev/null, which keep nothing.",
            jvm->pid);
    } else if (jvm->unopened_log) {
        say("JVM %" PRId64
            " was told to write its GC log to %s, but has no such regular file open.",
            jvm->pid, jvm->unopened_log);
    } else {
        say("JVM %" PRId64 " writes no GC log.", jvm->pid);
    }
}

static void tell_how_to_start_a_log(const gclog_process *jvm)
{
    int64_t pid = jvm->pid;
    if (jvm->is_openj9) {
        fputs("For a log in a file, restart it with:\n  -Xverbosegclog:gc.log\n", stderr);
    } else if (jvm->jdk == 8) {
        fputs("JDK 8 opens a log file only as it starts, with:\n"
              "  -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps\n",
              stderr);
        if (jvm->console == GCLOG_CONSOLE_UNUSED && !jvm->unopened_log)
            fprintf(stderr,
                    "Except under G1, this starts a log on its standard output without a restart:\n"
                    "  for flag in PrintGCDateStamps PrintGCTimeStamps PrintGCDetails PrintGC; do "
                    "jinfo -flag +$flag %" PRId64 "; done\n",
                    pid);
    } else {
        fprintf(stderr,
                "This starts a log in a file, without a restart. Run it as the JVM's user:\n"
                "  jcmd %" PRId64 " VM.log output=/tmp/gc-%" PRId64
                ".log what='gc*,safepoint' decorators=time,uptime,level,tags\n",
                pid, pid);
    }
}

static void tell_logs(const gclog_process *jvm)
{
    for (size_t i = 0; i < jvm->open_log_count; i++) {
        struct stat file;
        bool exists = stat(jvm->logs[i], &file) == 0;
        say("JVM %" PRId64 " writes %s%s", jvm->pid, jvm->logs[i],
            exists && file.st_nlink == 0  ? ", a deleted file that is lost when the JVM closes it"
            : exists && file.st_size == 0 ? ", which is empty until the next collection"
                                          : "");
    }
    size_t rotated = jvm->log_count - jvm->open_log_count, others = jvm->other_file_count;
    if (rotated > 0)
        say("it has also written %zu rotated file%s.", rotated, rotated == 1 ? "" : "s");
    if (others > 0)
        say("left out %zu file%s of other JVMs, such as earlier ones. Give the folder to see them.",
            others, others == 1 ? "" : "s");
    if (jvm->console == GCLOG_CONSOLE_UNCLAIMED)
        say("that is its standard output, where its flags ask for no GC log. Unless jcmd or jinfo "
            "has started one, the GC lines are another JVM's.");
}

static enum exit_status add_operands(struct arguments *arguments, const gclog_process *jvm)
{
    /* A command may still turn its options into operands. */
    size_t room = arguments->operand_count + jvm->log_count + arguments->option_count;
    const char **operands = reallocarray(arguments->operands, room, sizeof *operands);
    if (!operands)
        return out_of_memory();
    arguments->operands = operands;
    for (size_t i = 0; i < jvm->log_count; i++)
        operands[arguments->operand_count++] = jvm->logs[i];
    return EXIT_DONE;
}

static enum exit_status find_running_jvm(struct arguments *arguments, struct given_option *option)
{
    const struct command *command = arguments->command;
    int64_t pid = pid_in(option->value);
    if (pid == 0)
        return usage_error(command, "--pid takes the number of one process, not '%s'.",
                           option->value);
    gclog_error error;
    enum exit_status status = exit_for(gclog_process_inspect(&option->jvm, pid, &error), &error);
    if (status != EXIT_DONE)
        return status;
    /* The flags of a JVM can be judged without its log. */
    if (option->jvm->log_count == 0 && !command->takes_java_command) {
        tell_why_there_is_no_log(option->jvm);
        tell_how_to_start_a_log(option->jvm);
        return EXIT_FAILED;
    }
    tell_logs(option->jvm);
    return command->keeps_jvms_apart ? EXIT_DONE : add_operands(arguments, option->jvm);
}

enum exit_status find_running_jvms(struct arguments *arguments)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < arguments->option_count && status == EXIT_DONE; i++)
        if (strcmp(arguments->options[i].spec->name, "pid") == 0)
            status = find_running_jvm(arguments, &arguments->options[i]);
    return status;
}

const gclog_process *lone_jvm(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->option_count && !arguments->command->keeps_jvms_apart; i++) {
        const gclog_process *jvm = arguments->options[i].jvm;
        if (jvm)
            return jvm->log_count == arguments->operand_count ? jvm : NULL;
    }
    return NULL;
}

static void take_limit(int64_t *limit, int64_t from_flag, const char *area)
{
    if (*limit != 0 || !gclog_known(from_flag))
        return;
    *limit = from_flag;
    say("the %s limit of %s is taken from its flags.", area,
        gclog_format_size((double)from_flag).text);
}

void take_jvm_limits(gclog_analysis_options *options, const gclog_process *jvm)
{
    if (!jvm)
        return;
    take_limit(&options->max_heap_bytes, jvm->max_heap_bytes, "heap");
    take_limit(&options->max_metaspace_bytes, jvm->max_metaspace_bytes, "metaspace");
}

void hint_at_pid(const struct arguments *arguments)
{
    /* The arguments of an application may be numbers too. */
    if (arguments->command->takes_java_command && arguments->operand_count > 1)
        return;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *word = arguments->operands[i];
        if (pid_in(word) != 0 && access(word, F_OK) != 0) {
            say("if %s is a running JVM, write --pid %s.", word, word);
            return;
        }
    }
}
