#include "audit/flag_review.h"

#include "base/json_values.h"

const struct given_flag *in_effect(const struct flag_review *review, const char *name)
{
    for (size_t i = review->count; i-- > 0;)
        if (takes_effect(&review->flags[i]) && flag_sets(&review->flags[i].given->read, name))
            return review->flags[i].given;
    return NULL;
}

bool is_on(const struct flag_review *review, const char *name)
{
    const struct given_flag *flag = in_effect(review, name);
    return flag && flag->read.form == FLAG_TURNED_ON;
}

int64_t number_of(const struct given_flag *flag)
{
    int64_t number;
    return flag && flag_number(&flag->read, &number) ? number : GCLOG_UNKNOWN;
}

gclog_collector chosen_collector(const struct flag_review *review)
{
    gclog_collector chosen = GCLOG_COLLECTOR_UNKNOWN;
    for (size_t i = 0; i < review->count; i++) {
        const struct jvm_flag *flag = &review->flags[i].given->read;
        gclog_collector collector = flag_collector(flag);
        bool young_only = flag_sets(flag, "UseParNewGC") && chosen != GCLOG_COLLECTOR_UNKNOWN;
        if (collector != GCLOG_COLLECTOR_UNKNOWN && !young_only && is_on(review, flag->name))
            chosen = collector;
    }
    if (chosen == GCLOG_COLLECTOR_UNKNOWN && review->log &&
        review->log->run->jvm.jdk == review->jdk)
        return review->log->run->jvm.collector;
    return chosen;
}

/* Not MaxNewSize, which a JVM lists among its flags when it has worked it out itself. */
const struct given_flag *fixed_young_size(const struct flag_review *review)
{
    const struct given_flag *size = in_effect(review, "NewSize");
    return size ? size : in_effect(review, "NewRatio");
}

void report_problem(struct flag_review *review, json_t *list, const struct flag_problem *problem)
{
    static const char *const severities[] = {
        [INFO] = "info", [WARNING] = "warning", [CRITICAL] = "critical"};
    json_t *flags = json_array();
    review->complete &= append(flags, json_text(problem->flag->text));
    if (problem->other)
        review->complete &= append(flags, json_text(problem->other->text));
    const struct json_member members[] = {
        {"id", json_string(problem->id)},
        {"severity", json_string(severities[problem->severity])},
        {"flags", flags},
        {"text", json_text(problem->text.text)},
        {"advice", json_text(problem->advice)},
    };
    review->complete &= append(list, JSON_OBJECT_OF(members));
}
