/* -Xlog:gc+classhisto*=trace: a class histogram before and after each full collection. */
#include "parse/histogram/row.h"
#include "parse/unified/unified.h"

static struct text message_of(const struct match *match)
{
    return (struct text){match->message.text, match->message.text + match->message.length};
}

static enum line_fate apply_title(struct unified *unified, const struct match *match)
{
    unified->histogram.kind = histogram_kind_in(message_of(match));
    unified->histogram.announced = true;
    return LINE_PARSED;
}

/* Without the gc,classhisto,start line, the order tells: each collection has two histograms. */
static enum line_fate apply_heading(struct unified *unified, const struct match *match)
{
    struct open_histogram *histogram = &unified->histogram;
    if (!is_histogram_heading(message_of(match)))
        return LINE_FOREIGN;
    if (!histogram->announced)
        histogram->kind = histogram->gc_id == unified->gc_id ? GCLOG_HISTOGRAM_AFTER_FULL
                                                             : GCLOG_HISTOGRAM_BEFORE_FULL;
    histogram->announced = false;
    histogram->gc_id = unified->gc_id;
    return LINE_PARSED;
}

static enum line_fate apply_row(struct unified *unified, const struct match *match)
{
    if (unified->gc_id != unified->histogram.gc_id)
        return LINE_FOREIGN;
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_CLASS_COUNT);
    event.class_count.kind = unified->histogram.kind;
    return histogram_read_row(unified->context, &event, message_of(match)) ? LINE_PARSED
                                                                           : LINE_FOREIGN;
}

static const struct rule rules[] = {
    {"Class Histogram (", "[a-z ]++\\)$", apply_title, .where = ANY_LEVEL,
     .sample = "Class Histogram (before full gc)"},
    {"Class Histogram (", NULL, NULL, .where = ANY_LEVEL | WITH_ID,
     .sample = "GC(40) Class Histogram (before full gc) 3.422ms"},
    {"----", .where = WITH_ID, .sample = "GC(40) ---------------------------------------------"},
    {"Total ", " *\\d+ +\\d+$", .where = WITH_ID,
     .sample = "GC(40) Total        128289       30042568"},
    {"num ", NULL, apply_heading, .where = ANY_LEVEL | WITH_ID,
     .sample = "GC(40)  num     #instances         #bytes  class name (module)"},
    {"", NULL, apply_row, .where = ANY_LEVEL | WITH_ID,
     .sample = "GC(40)    2:         10212        7080832  [B (java.base@17.0.15)"},
};

const struct rule_table histogram_rules = {rules, COUNT_OF(rules)};
