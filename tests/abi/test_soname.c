/* A change of the public layouts cannot pass without a new soname. */
#include "support/support.h"

#define CHECK "tests/abi/check"
#define EVENTS " libgclog/include/gclog/events.h"

static void the_headers_are_as_recorded(void **state)
{
    assert_tells("'" SOURCE_DIR "/" CHECK "'", 0, "");
}

static void a_changed_layout_needs_a_new_soname_and_an_addition_does_not(void **state)
{
    assert_tells("(cd '" SOURCE_DIR
                 "' && tar c CMakeLists.txt libgclog/include libgclog/abi.txt " CHECK
                 ") | tar x && " CHECK " --update --unreleased",
                 0, "");
    assert_tells("sed -i 's/GCLOG_PAUSE_OTHER$/&, GCLOG_PAUSE_NEW/'" EVENTS "; " CHECK, 1,
                 "out of date");
    assert_tells(CHECK " --update && " CHECK, 0, "");
    assert_tells("sed -i 's/int64_t reach_ns;/int32_t reach_ns;/;"
                 " s/GCLOG_PAUSE_OTHER,/GCLOG_PAUSE_ODD, &/'" EVENTS "; " CHECK " --update",
                 1, "GCLOG_PAUSE_NEW GCLOG_PAUSE_OTHER gclog_safepoint\n");
    assert_tells("sed -i 's/gclog VERSION [0-9]*/gclog VERSION 99/' CMakeLists.txt; " CHECK
                 " --update && " CHECK,
                 0, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_headers_are_as_recorded),
        scratch_test(a_changed_layout_needs_a_new_soname_and_an_addition_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
