/*
 * The open files decide, as the flags may hold %p or %t, and jcmd can start a log that no flag
 * names. The flags vouch for a file that shows no GC line yet.
 */
#include "process/open_logs.h"

#include "base/ascii.h"
#include "base/common.h"
#include "base/ignore_event.h"
#include "process/log_outputs.h"
#include "store/ingest/family.h"

#include <gclog/parser.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SAMPLE_BYTES = 64 * 1024
};

struct open_file {
    struct path_text link; /* /proc/PID/fd/N */
    struct path_text path; /* As the JVM knows it. */
    struct stat status;
    const struct file_output *output; /* NULL if no flag names it. */
};

struct open_log_search {
    struct inspection *inspection;
    gclog_error *error;
    struct log_outputs outputs;
    bool is_open[MOST_LOG_OUTPUTS];
    struct open_file *found;
    size_t found_count, found_capacity;
    gclog_jvm last_jvm; /* Of the text that was parsed last. */
    char sample[SAMPLE_BYTES];
};

static bool note_jvm(void *context, const gclog_jvm *jvm)
{
    ((struct open_log_search *)context)->last_jvm = *jvm;
    return true;
}

/* An application's own files can be many and large, so only a sample of each is parsed. */
static gclog_status sample_is_log(bool *is_log, struct open_log_search *search, const char *path,
                                  int64_t offset)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    ssize_t length = fd < 0 ? 0 : pread(fd, search->sample, SAMPLE_BYTES, offset);
    if (fd >= 0)
        close(fd);
    gclog_parser *parser;
    TRY(gclog_parser_new(&parser, path, &(gclog_sink){search, ignore_event, note_jvm},
                         search->error));
    gclog_status status =
        gclog_parser_feed(parser, search->sample, (size_t)max_i64(length, 0), NULL);
    if (status == GCLOG_OK)
        status = gclog_parser_finish(parser, NULL);
    gclog_parser_free(parser);
    *is_log = status == GCLOG_OK;
    return status == GCLOG_ENOMEM ? FAIL_NO_MEMORY(search->error) : GCLOG_OK;
}

static gclog_status looks_like_log(bool *is_log, struct open_log_search *search,
                                   const struct open_file *file)
{
    /* One that jcmd has just started is empty until the next collection. */
    if (file->status.st_size == 0) {
        *is_log = fnmatch("?(*[!a-z])gc?(log)?([!a-z]*)", basename(file->path.text),
                          FNM_EXTMATCH | FNM_CASEFOLD) == 0;
        return GCLOG_OK;
    }
    TRY(sample_is_log(is_log, search, file->link.text, 0));
    if (*is_log || file->status.st_size <= SAMPLE_BYTES)
        return GCLOG_OK;
    return sample_is_log(is_log, search, file->link.text, file->status.st_size - SAMPLE_BYTES);
}

static bool look_at(struct open_file *file, const struct process_view *view, int fd)
{
    struct path_text name = path_of("fd/%d", fd);
    *file = (struct open_file){proc_path(view->pid, name.text), proc_link(view, name.text)};
    cut_deleted_mark(file->path.text);
    return stat(file->link.text, &file->status) == 0;
}

static bool is_found(const struct open_log_search *search, const char *path)
{
    for (size_t i = 0; i < search->found_count; i++)
        if (is_same_file(path, &search->found[i].status))
            return true;
    return false;
}

static gclog_status add_found(struct open_log_search *search, const struct open_file *file)
{
    if (is_found(search, file->link.text))
        return GCLOG_OK;
    if (!RESERVE(search->found, search->found_capacity, search->found_count + 1))
        return FAIL_NO_MEMORY(search->error);
    search->found[search->found_count++] = *file;
    return GCLOG_OK;
}

static struct path_text folder_of(const char *path)
{
    return path_of("%.*s.", (int)(basename(path) - path), path);
}

/* By its name and folder; or by the flag's path, which may be a link to another name. */
static bool is_written_under(const struct process_view *view, const struct open_file *file,
                             const struct file_output *output)
{
    if (!is_file_of_output(output, basename(file->path.text)))
        return is_same_file(reach_file(view, output->path.text).text, &file->status);
    struct path_text named = reach_file(view, folder_of(output->path.text).text);
    return !*named.text ||
           strcmp(named.text, reach_file(view, folder_of(file->path.text).text).text) == 0;
}

static gclog_console console_on(const struct stat *file)
{
    return S_ISREG(file->st_mode)    ? GCLOG_CONSOLE_FILE
           : S_ISFIFO(file->st_mode) ? GCLOG_CONSOLE_PIPE
           : S_ISSOCK(file->st_mode) ? GCLOG_CONSOLE_SOCKET
                                     : GCLOG_CONSOLE_DEVICE;
}

static gclog_status consider_descriptor(struct open_log_search *search, int fd)
{
    const struct process_view *view = &search->inspection->view;
    struct open_file file;
    struct stat link;
    /* The link's own mode tells how the file was opened. */
    if (!look_at(&file, view, fd) || !S_ISREG(file.status.st_mode) ||
        lstat(file.link.text, &link) != 0 || !(link.st_mode & S_IWUSR))
        return GCLOG_OK;
    for (size_t i = 0; i < search->outputs.file_count; i++) {
        const struct file_output *output = &search->outputs.files[i];
        if (!is_written_under(view, &file, output))
            continue;
        search->is_open[i] = true;
        if (is_file_of_output(output, basename(file.path.text)))
            file.output = output;
        return add_found(search, &file);
    }
    /* HotSpot only writes its logs. That leaves out the data files of a broker or a database. */
    bool is_log = false;
    if (!(link.st_mode & S_IRUSR))
        TRY(looks_like_log(&is_log, search, &file));
    return is_log ? add_found(search, &file) : GCLOG_OK;
}

static gclog_status consider_descriptors(struct open_log_search *search)
{
    int64_t pid = search->inspection->view.pid;
    DIR *folder = opendir(proc_path(pid, "fd").text);
    if (!folder)
        return proc_failure(pid, search->error);
    gclog_status status = GCLOG_OK;
    for (struct dirent *entry; status == GCLOG_OK && (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO)
            status = consider_descriptor(search, fd);
    }
    closedir(folder);
    return status;
}

/*
 * Other JVMs may write to the same console, or have done so before. So it counts without a flag
 * only if there is no other log, and if its last JVM can be one whose log jcmd has started.
 */
static gclog_status consider_unclaimed_console(struct open_log_search *search)
{
    struct inspection *inspection = search->inspection;
    const struct launch_flags *flags = &inspection->flags;
    struct open_file file;
    if (!look_at(&file, &inspection->view, STDOUT_FILENO) || !S_ISREG(file.status.st_mode) ||
        !changed_since_start(&inspection->view, &file.status))
        return GCLOG_OK;
    const char *path = file.link.text;
    gclog_status status = gclog_read(&path, 1, &(gclog_sink){search, ignore_event, note_jvm}, NULL);
    if (status == GCLOG_ENOMEM)
        return FAIL_NO_MEMORY(search->error);
    bool knows_flags = flags->by_java && !*flags->doubt.message;
    if (status != GCLOG_OK || search->last_jvm.exited ||
        (knows_flags && search->last_jvm.starts_at_launch))
        return GCLOG_OK;
    inspection->process.console = GCLOG_CONSOLE_UNCLAIMED;
    return add_found(search, &file);
}

static gclog_status consider_console(struct open_log_search *search)
{
    gclog_process *process = &search->inspection->process;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct open_file file;
        if (!search->outputs.to_console[fd] || !look_at(&file, &search->inspection->view, fd))
            continue;
        process->console = console_on(&file.status);
        if (process->console == GCLOG_CONSOLE_FILE)
            TRY(add_found(search, &file));
    }
    return search->found_count == 0 ? consider_unclaimed_console(search) : GCLOG_OK;
}

static gclog_status add_log(struct open_log_search *search, const char *path)
{
    struct inspection *inspection = search->inspection;
    size_t *count = &inspection->process.log_count;
    if (!RESERVE(inspection->logs, inspection->log_capacity, *count + 1) ||
        !(inspection->logs[*count] = strdup(path)))
        return FAIL_NO_MEMORY(search->error);
    ++*count;
    inspection->process.logs = (const char *const *)inspection->logs;
    bool is_log;
    TRY(sample_is_log(&is_log, search, path, 0));
    gclog_jvm *logged = &inspection->logged, *jvm = &search->last_jvm;
    if (is_log) {
        logged->heap_max_bytes = known_or(logged->heap_max_bytes, jvm->heap_max_bytes);
        logged->metaspace_max_bytes =
            known_or(logged->metaspace_max_bytes, jvm->metaspace_max_bytes);
    }
    return GCLOG_OK;
}

/*
 * A JVM that starts moves the log that it finds into the set. So the set holds those of earlier
 * JVMs, of one that is still shutting down, and of tools that have run with the same flags.
 */
static gclog_status is_of_another_jvm(bool *is_others, struct open_log_search *search,
                                      const char *path, const struct stat *status)
{
    const struct inspection *inspection = search->inspection;
    /* JDK 8 and OpenJ9 write over the files that they find, where -Xlog makes new ones. */
    bool makes_new_files = inspection->process.jdk > 8 && !inspection->process.is_openj9;
    *is_others = !changed_since_start(&inspection->view, status) ||
                 (makes_new_files && was_made_before_start(&inspection->view, path));
    if (*is_others)
        return GCLOG_OK;
    bool is_log;
    TRY(sample_is_log(&is_log, search, path, max_i64(status->st_size - SAMPLE_BYTES, 0)));
    *is_others = is_log && search->last_jvm.exited;
    return GCLOG_OK;
}

static gclog_status consider_rotated(struct open_log_search *search, const struct open_file *file,
                                     const char *name)
{
    struct inspection *inspection = search->inspection;
    if (!is_rotated_with(name, basename(file->path.text), file->output))
        return GCLOG_OK;
    struct path_text path =
        reach_file(&inspection->view, path_of("%s/%s", folder_of(file->path.text).text, name).text);
    struct stat status;
    if (stat(path.text, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        is_found(search, path.text))
        return GCLOG_OK;
    /* Once the open file is deleted or moved, its name can be the next JVM's. */
    bool is_set_aside = strcmp(name, basename(file->path.text)) != 0 &&
                        (!is_active_name(name) || (file->output && file->output->numbered));
    if (!is_set_aside)
        return GCLOG_OK;
    bool is_others;
    TRY(is_of_another_jvm(&is_others, search, path.text, &status));
    inspection->process.other_file_count += is_others;
    return is_others ? GCLOG_OK : add_log(search, path.text);
}

static gclog_status add_rotated_logs(struct open_log_search *search, const struct open_file *file)
{
    struct path_text folder =
        reach_file(&search->inspection->view, folder_of(file->path.text).text);
    struct dirent **entries;
    int count = scandir(folder.text, &entries, NULL, versionsort);
    if (count < 0)
        return errno == ENOENT ? GCLOG_OK : file_error(search->error, folder.text);
    gclog_status status = GCLOG_OK;
    for (int i = 0; i < count; i++) {
        if (status == GCLOG_OK)
            status = consider_rotated(search, file, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static gclog_status search_logs(struct open_log_search *search)
{
    struct inspection *inspection = search->inspection;
    gclog_process *process = &inspection->process;
    log_outputs_find(&search->outputs, &inspection->flags, inspection->view.inner_pid,
                     process->is_openj9);
    TRY(consider_descriptors(search));
    TRY(consider_console(search));
    for (size_t i = 0; i < search->found_count; i++) {
        const struct open_file *file = &search->found[i];
        struct path_text path = reach_file(&inspection->view, file->path.text);
        TRY(add_log(search, is_same_file(path.text, &file->status) ? path.text : file->link.text));
    }
    process->open_log_count = process->log_count;
    for (size_t i = 0; i < search->found_count; i++)
        TRY(add_rotated_logs(search, &search->found[i]));
    for (size_t i = 0; i < search->outputs.file_count; i++) {
        if (search->is_open[i])
            continue;
        inspection->unopened_log = search->outputs.files[i].path;
        process->unopened_log = inspection->unopened_log.text;
    }
    return GCLOG_OK;
}

gclog_status find_open_logs(struct inspection *inspection, gclog_error *error)
{
    struct open_log_search *search = calloc(1, sizeof *search);
    if (!search)
        return FAIL_NO_MEMORY(error);
    search->inspection = inspection;
    search->error = error;
    inspection->logged.heap_max_bytes = inspection->logged.metaspace_max_bytes = GCLOG_UNKNOWN;
    gclog_status status = search_logs(search);
    free(search->found);
    free(search);
    return status;
}
