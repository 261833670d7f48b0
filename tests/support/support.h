/* What every test program needs: cmocka, fixtures, scratch files and the gclog command. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/common.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define FIXTURE(name) SOURCE_DIR "/fixtures/" name

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("no \"%s\" in:\n%s", part, text);                                             \
    } while (0)

/* A cmocka setup and teardown: the test runs in an empty folder that is removed afterwards. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* The caller frees the text, which ends in a NUL. `length` may be NULL. */
char *read_file(const char *path, size_t *length);
void write_file(const char *path, const void *bytes, size_t length);
void write_text(const char *path, const char *text);

struct outcome {
    int status;
    char *out;
    char *err;
};

/* Runs a shell command in which `gclog` is the binary under test. Needs a scratch folder. */
struct outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
void outcome_free(struct outcome *outcome);
/* The command ends with `status`, and `out` and `err` are in what it wrote to those streams. */
void assert_command(const char *command, int status, const char *out, const char *err);
/* The same, with `message` on standard output if the status is 0, and else on standard error. */
void assert_tells(const char *command, int status, const char *message);

/* Writes gc.log in the scratch folder with `gclog generate`. */
void generate_log(const char *arguments);

#endif
