/* Tells which JVM a process is, and takes the steps of an inspection. */
#include "audit/given_flags.h"
#include "base/ascii.h"
#include "base/common.h"
#include "process/open_logs.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct jvm_library {
    struct path_text path; /* Of libjvm.so; empty if the process has not loaded one. */
    bool is_openj9;
};

/* A JVM is known by its library, whatever program has loaded it. */
static gclog_status find_jvm_library(struct jvm_library *library, int64_t pid, gclog_error *error)
{
    *library = (struct jvm_library){0};
    FILE *maps = fopen(proc_path(pid, "maps").text, "re");
    if (!maps)
        return proc_failure(pid, error);
    for (char line[2 * PATH_MAX]; fgets(line, sizeof line, maps);) {
        char *path = strchr(line, '/');
        if (!path)
            continue;
        path[strcspn(path, "\n")] = '\0';
        cut_deleted_mark(path);
        if (strcmp(basename(path), "libjvm.so") == 0)
            library->path = path_of("%s", path);
        library->is_openj9 |= has_prefix(basename(path), "libj9vm");
    }
    fclose(maps);
    return GCLOG_OK;
}

/* What a service manager or pgrep gives is often the pid of the script that has started java. */
static gclog_status refuse_other_program(int64_t pid, gclog_error *error)
{
    size_t length;
    char *children = read_small_file(
        proc_path(pid, path_of("task/%" PRId64 "/children", pid).text).text, &length);
    struct jvm_library library = {0};
    int64_t child = 0;
    for (char *at = children; at && !*library.path.text && (child = strtoll(at, &at, 10)) > 0;)
        find_jvm_library(&library, child, NULL);
    free(children);
    if (*library.path.text)
        return FAIL(error, GCLOG_EFORMAT,
                    "process %" PRId64 " is not a JVM, but its child %" PRId64 " is", pid, child);
    return FAIL(
        error, GCLOG_EFORMAT,
        "process %" PRId64
        " is not a JVM: it has not loaded libjvm.so. For a native image, give the log's path",
        pid);
}

static int64_t jdk_of(const struct process_view *view, const char *library)
{
    static const char key[] = "JAVA_VERSION=\"";
    /* Until JDK 9, the name of the processor stood between lib and server. */
    if (fnmatch("*/lib/@(amd64|aarch64|arm|i386|ppc64|ppc64le|s390x)/+([!/])/libjvm.so", library,
                FNM_EXTMATCH) == 0)
        return 8;
    library += has_prefix(library, view->root.text) ? strlen(view->root.text) : 0;
    struct path_text release =
        path_of("%.*s../../release", (int)(basename(library) - library), library);
    size_t length;
    char *text = read_small_file(reach_file(view, release.text).text, &length);
    const char *version = text ? strstr(text, key) : NULL;
    int64_t jdk = version ? strtoll(version + strlen(key), NULL, 10) : 0;
    free(text);
    return jdk > 8 ? jdk : GCLOG_UNKNOWN;
}

static int64_t limit_from_flag(const struct inspection *inspection, const char *flag,
                               int64_t logged_bytes)
{
    int64_t bytes = launch_flags_number(&inspection->flags, flag);
    bool is_needed = !gclog_known(logged_bytes) && !*inspection->flags.doubt.message;
    return is_needed && bytes >= MIB ? bytes : GCLOG_UNKNOWN;
}

static gclog_status inspect(struct inspection *inspection, int64_t pid, gclog_error *error)
{
    gclog_process *process = &inspection->process;
    struct process_view *view = &inspection->view;
    struct jvm_library library;
    TRY(process_view_open(view, pid, error));
    TRY(find_jvm_library(&library, view->pid, error));
    if (!*library.path.text)
        return refuse_other_program(view->pid, error);
    process->pid = view->pid;
    process->is_openj9 = library.is_openj9;
    process->jdk = jdk_of(view, library.path.text);
    TRY(launch_flags_read(&inspection->flags, view, process->jdk, process->is_openj9, error));
    TRY(find_open_logs(inspection, error));
    process->max_heap_bytes =
        limit_from_flag(inspection, "MaxHeapSize", inspection->logged.heap_max_bytes);
    process->max_metaspace_bytes =
        limit_from_flag(inspection, "MaxMetaspaceSize", inspection->logged.metaspace_max_bytes);
    if (process->is_openj9 || !inspection->flags.by_java || *inspection->flags.doubt.message)
        return GCLOG_OK;
    process->command_line = inspection->command_line = launch_flags_line(&inspection->flags);
    return process->command_line ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status gclog_process_inspect(gclog_process **out, int64_t pid, gclog_error *error)
{
    struct inspection *inspection = calloc(1, sizeof *inspection);
    *out = NULL;
    if (!inspection)
        return FAIL_NO_MEMORY(error);
    gclog_status status = inspect(inspection, pid, error);
    if (status == GCLOG_OK)
        *out = &inspection->process;
    else
        gclog_process_free(&inspection->process);
    return status;
}

void gclog_process_free(gclog_process *process)
{
    struct inspection *inspection = (struct inspection *)process;
    if (!inspection)
        return;
    for (size_t i = 0; i < process->log_count; i++)
        free(inspection->logs[i]);
    free(inspection->logs);
    free(inspection->command_line);
    launch_flags_free(&inspection->flags);
    free(inspection);
}

gclog_status gclog_audit_add_process(gclog_audit *audit, const gclog_process *process,
                                     gclog_error *error)
{
    const struct launch_flags *flags = &((const struct inspection *)process)->flags;
    if (process->is_openj9)
        return FAIL(error, GCLOG_EFORMAT,
                    "JVM %" PRId64 " is OpenJ9, and only the flags of HotSpot are known",
                    process->pid);
    if (*flags->doubt.message)
        return FAIL(error, GCLOG_EIO,
                    "the flags of JVM %" PRId64 " cannot be told: %s. `jcmd %" PRId64
                    " VM.command_line | gclog flags -` asks the JVM itself",
                    process->pid, flags->doubt.message, process->pid);
    for (const struct launch_flag *flag = flags->items; flag < flags->items + flags->count;
         flag++) {
        struct flag_place place = {flag->file, flag->line, .after_main = flag->after_main};
        TRY(audit_add_flag(audit, flag->text, &place, error));
    }
    audit->process_jdk = known_or(process->jdk, 0);
    audit->has_process = true;
    return GCLOG_OK;
}
