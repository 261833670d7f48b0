#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int enter_scratch(void **state)
{
    char *folder = strdup("/tmp/gclog-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

int leave_scratch(void **state)
{
    int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(size + 1, 1);
    assert_int_equal(fread(text, 1, size, file), size);
    fclose(file);
    if (length)
        *length = size;
    return text;
}

void write_file(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

struct outcome shell(const char *format, ...)
{
    char *command, *script;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&command, format, arguments) >= 0);
    va_end(arguments);
    assert_true(asprintf(&script, "PATH=\"$(dirname '%s'):$PATH\"\n{\n%s\n} >.out 2>.err",
                         GCLOG_BINARY, command) >= 0);
    int status = system(script);
    free(script);
    free(command);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out", NULL),
                              read_file(".err", NULL)};
    remove(".out");
    remove(".err");
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->out);
    free(outcome->err);
}

void assert_command(const char *command, int status, const char *out, const char *err)
{
    struct outcome outcome = shell("%s", command);
    assert_contains(outcome.err, err);
    assert_contains(outcome.out, out);
    if (outcome.status != status)
        fail_msg("%s\nended with %d, not %d:\n%s", command, outcome.status, status, outcome.err);
    outcome_free(&outcome);
}

void assert_tells(const char *command, int status, const char *message)
{
    assert_command(command, status, status == 0 ? message : "", status == 0 ? "" : message);
}

void generate_log(const char *arguments)
{
    struct outcome outcome = shell("gclog generate %s > gc.log", arguments);
    assert_int_equal(outcome.status, 0);
    outcome_free(&outcome);
}
