/* Every flag that advice names is one that the JDK takes without a warning. */
#include "jvm/advice.h"
#include "jvm/flags/flag_table.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

/* Only a log of some JDKs can give rise to these, also where it does not name its own. */
static bool can_arise(enum advice advice, const gclog_jvm *jvm)
{
    switch (advice) {
    case ADVICE_LARGER_PERMANENT_GENERATION:
        return false;
    case ADVICE_LOG_CAUSES:
        return jvm->jdk == 8;
    case ADVICE_LOG_WITHOUT_LOSS:
        return jvm->jdk >= 17;
    case ADVICE_GC_LOCKER:
        return jvm->jdk < 25;
    case ADVICE_OWN_TIMER:
        return jvm->jdk >= 12;
    default:
        return true;
    }
}

static size_t check_flags(const char *text, const gclog_jvm *jvm, enum flag_lock collector_lock)
{
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, "-XX:")); count++) {
        char name[FLAG_NAME_SIZE];
        at += strlen("-XX:");
        at += strspn(at, "+-");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at, "=.,; `"), at);
        struct flag_facts facts = flag_facts_named(name, jvm->jdk);
        bool unlocked =
            facts.lock == LOCK_NONE || facts.lock == collector_lock || strstr(text, "-XX:+Unlock");
        if (facts.status != FLAG_OK || !unlocked)
            fail_msg("JDK %d with %s does not simply take %s", (int)jvm->jdk,
                     gclog_collector_name(jvm->collector), name);
    }
    return count;
}

static void advice_names_only_flags_that_the_jdk_has(void **state)
{
    size_t count = 0;
    for (int64_t jdk = FIRST_TABLED_JDK; jdk <= LAST_TABLED_JDK; jdk++) {
        for (gclog_collector collector = GCLOG_SERIAL; collector_flag(collector); collector++) {
            struct jvm_flag choice = flag_read(collector_flag(collector));
            struct flag_facts facts = flag_facts_of(&choice, jdk);
            if (facts.status > FLAG_DEPRECATED)
                continue;
            gclog_jvm jvm = {
                .collector = collector,
                .format = jdk == 8 ? GCLOG_FORMAT_LEGACY : GCLOG_FORMAT_UNIFIED,
                .generational = collector == GCLOG_ZGC && jdk >= 24,
                .jdk = jdk,
            };
            for (enum advice advice = ADVICE_END + 1; advice <= NAME_OF_FULL_COLLECTION; advice++)
                if (can_arise(advice, &jvm))
                    count += check_flags(advice_for(&jvm, advice), &jvm, facts.lock);
        }
    }
    assert_true(count > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_names_only_flags_that_the_jdk_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
