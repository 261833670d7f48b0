/* -Xlog:safepoint */
#include "parse/unified/unified.h"

/* `argument` is the unit of the times. */
static enum line_fate apply_safepoint(struct unified *unified, const struct match *match)
{
    char *operation = unified->safepoint_operation;
    copy_span(operation, sizeof unified->safepoint_operation, text_of(match, FIELD_NAME));
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_SAFEPOINT);
    event.safepoint = (gclog_safepoint){
        .operation = operation[0] ? operation : NULL,
        .reach_ns = number_of(match, FIELD_REACH, match->rule->argument),
        .total_ns = number_of(match, FIELD_TIME, match->rule->argument),
    };
    move_to_start(&event, event.safepoint.total_ns);
    raise_event(unified, &event);
    operation[0] = '\0';
    return LINE_PARSED;
}

static enum line_fate apply_entering(struct unified *unified, const struct match *match)
{
    unified->safepoint_operation[0] = '\0';
    close_pause(unified);
    settle_if_idle(unified);
    COPY_SPAN(unified->safepoint_operation, text_of(match, FIELD_NAME));
    return LINE_PARSED;
}

/* The fields between those that are kept come and go with the JDK. */
#define OTHER_FIELDS "(?:, [^,]++)*?"

static const struct rule rules[] = {
    {"Safepoint \"",
     "(?<name>[^\"]++)\"" OTHER_FIELDS ", Reaching safepoint: (?<reach>\\d++) ns" OTHER_FIELDS
     ", Total: (?<time>\\d++) ns",
     apply_safepoint, 1, UNMISTAKABLE,
     .sample = "Safepoint \"G1CollectFull\", Time since last: 988494853 ns, Reaching safepoint: "
               "98243 ns, At safepoint: 9379520 ns, Total: 9477763 ns"},
    {"Entering safepoint region: ", "(?<name>.+)", apply_entering, .where = UNMISTAKABLE,
     .sample = "Entering safepoint region: G1CollectForAllocation"},
    {"Total time for which application threads were stopped: ",
     NUMBER_AS(time) " seconds, Stopping threads took: " NUMBER_AS(reach) " seconds",
     apply_safepoint, (int)NS_PER_S,
     .sample = "Total time for which application threads were stopped: 0.0001128 seconds, Stopping "
               "threads took: 0.0000029 seconds"},
};

const struct rule_table safepoint_rules = {rules, COUNT_OF(rules)};
