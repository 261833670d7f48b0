/* Gives the fuzz target its findings, and the start of each log. A fault ends the program. */
#include "support/support.h"

#include "target.h"

#include <glob.h>
#include <stdlib.h>

#define LONGEST_INPUT 20000

static void each_gives_the_same_events_whole_and_in_pieces(void **state)
{
    glob_t found;
    assert_int_equal(glob(FIXTURE("{fuzz/*,*.log*,*/*.log*,*/*.txt}"), GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t length;
        char *bytes = read_file(found.gl_pathv[i], &length);
        print_message("%s\n", found.gl_pathv[i]);
        LLVMFuzzerTestOneInput((uint8_t *)bytes, length < LONGEST_INPUT ? length : LONGEST_INPUT);
        free(bytes);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gives_the_same_events_whole_and_in_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
