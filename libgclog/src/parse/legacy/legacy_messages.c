/* What the JVM writes outside brackets, though often in the middle of a record. */
#include "parse/legacy/legacy.h"

static void read_stopped_time(struct legacy *legacy, struct text *text)
{
    int64_t total_ns = take_decimal(text, NS_PER_S), reach_ns = GCLOG_UNKNOWN;
    if (!take(text, " seconds") || !gclog_known(total_ns))
        return;
    if (take(text, ", Stopping threads took:")) {
        reach_ns = take_decimal(text, NS_PER_S);
        if (!take(text, " seconds"))
            reach_ns = GCLOG_UNKNOWN;
    }
    struct legacy_moment moment = record_begin(legacy);
    pause_finish(legacy);
    record_settle(legacy);
    gclog_event event;
    event_at(&event, GCLOG_EVENT_SAFEPOINT, &moment);
    /* Up to JDK 6 the line has no stamp, even where the pause before it has. */
    if (gclog_known(moment.clock_ns))
        move_to_start(&event, total_ns);
    else
        context_last_stamp(legacy->context, &event);
    event.safepoint.total_ns = total_ns;
    event.safepoint.reach_ns = reach_ns;
    context_emit(legacy->context, &event);
}

/* "524288 bytes, new threshold 15 (max 15)" */
static void read_tenuring(struct legacy *legacy, struct text *text)
{
    gclog_pause *pause = &legacy->pause.event.pause;
    if (legacy->pause.stage != PAUSE_OPEN)
        return;
    pause->desired_survivor_bytes = take_integer(text);
    if (take(text, " bytes, new threshold"))
        pause->tenuring_threshold = take_integer(text);
    if (take(text, " (max"))
        pause->max_tenuring_threshold = take_integer(text);
    take(text, ")");
}

/* "  2:     262376 bytes,     954736 total". An age that holds nothing is not printed. */
static void read_age(struct legacy *legacy, struct text *text)
{
    gclog_pause *pause = &legacy->pause.event.pause;
    int64_t age = take_integer(text);
    int64_t bytes = take(text, ":") ? take_integer(text) : GCLOG_UNKNOWN;
    if (take(text, " bytes,"))
        take_integer(text);
    take(text, " total");
    if (legacy->pause.stage != PAUSE_OPEN || age < 1 || age > GCLOG_MAX_AGE || !gclog_known(bytes))
        return;
    while (pause->age_count < (size_t)age)
        legacy->pause.ages[pause->age_count++] = 0;
    legacy->pause.ages[age - 1] = bytes;
}

static void read_heap_before(struct legacy *legacy, struct text *text)
{
    /* JDK 5, and a scavenge within CMS's remark, print it inside the record. */
    if (legacy->pause.stage != PAUSE_OPEN) {
        pause_finish(legacy);
        legacy->has_before = false;
        record_settle(legacy);
    }
    heap_block_open(legacy, BLOCK_BEFORE);
    text->at = text->end;
}

static void read_heap_after(struct legacy *legacy, struct text *text)
{
    heap_block_open(legacy, BLOCK_AFTER);
    text->at = text->end;
}

static void read_overhead_limit(struct legacy *legacy, struct text *text)
{
    legacy_raise_notice(legacy, GCLOG_NOTICE_OVERHEAD_LIMIT, "GC time is exceeding GCTimeLimit",
                        GCLOG_UNKNOWN);
    text->at = text->end;
}

static void read_humongous_object(struct legacy *legacy, struct text *text)
{
    const gclog_event *pause = &legacy->pause.event;
    if (legacy->pause.stage == PAUSE_OPEN) {
        struct legacy_moment moment = {pause->clock_ns, pause->epoch_ms, pause->gc_id, pause->line,
                                       pause->utc_offset_s};
        legacy_raise_sample(legacy, &moment, GCLOG_HUMONGOUS_OBJECT, size_after(text, " size "));
    }
    text->at = text->end;
}

/* "1024K" or "TLAB, 1024K" */
static void read_failed_allocation(struct legacy *legacy, struct text *text)
{
    struct text size = *text;
    text->at = text->end;
    if (legacy->context->jvm.collector != GCLOG_SHENANDOAH)
        return;
    if (!is_digit(*size.at))
        skip_past(&size, ", ");
    legacy_raise_notice(legacy, GCLOG_NOTICE_ALLOCATION_FAILED, "Failed to allocate",
                        take_size(&size));
}

static void read_upgrade(struct legacy *legacy, struct text *text)
{
    if (legacy->pause.stage == PAUSE_OPEN)
        pause_becomes(&legacy->pause.event.pause, GCLOG_PAUSE_FULL);
    text->at = text->end;
}

/* For words that a record can follow on the same line. */
static void read_nothing(struct legacy *legacy, struct text *text)
{
    (void)legacy;
    (void)text;
}

static const struct message {
    struct literal start;
    void (*read)(struct legacy *legacy, struct text *text); /* NULL: the line is not kept. */
    bool unmistakable; /* It needs no record before it to be the JVM's. */
} messages[] = {
    {LITERAL("- age "), read_age, false},
    {LITERAL("Total time for which application threads were stopped:"), read_stopped_time, true},
    {LITERAL("Desired survivor size "), read_tenuring, false},
    {LITERAL("Application time: "), NULL, false},
    {LITERAL("{Heap before "), read_heap_before, true},
    {LITERAL("Heap before GC invocations"), read_heap_before, false},
    {LITERAL("Heap after GC invocations"), read_heap_after, false},
    {LITERAL("Heap after gc invocations"), read_heap_after, false},
    {LITERAL("CommandLine flags: "), header_read_flags, true},
    {LITERAL("CMS: abort preclean due to time "), read_nothing, false},
    {LITERAL("GC time is exceeding GCTimeLimit"), read_overhead_limit, false},
    {LITERAL("Live humongous region "), read_humongous_object, false},
    {LITERAL("Dead humongous region "), read_humongous_object, false},
    {LITERAL("Failed to allocate "), read_failed_allocation, false},
    {LITERAL("Cancelling GC: Upgrade To Full GC"), read_upgrade, false},
    {LITERAL("AdaptiveSize"), NULL, false},
    {LITERAL("PSAdaptiveSize"), NULL, false},
    {LITERAL("TLAB"), NULL, false},
    {LITERAL("Before GC:"), NULL, false},
    {LITERAL("After GC:"), NULL, false},
    {LITERAL("CMS: Large "), NULL, false},
    {LITERAL("GC locker: "), NULL, false},
};

static const struct message *find_message(struct text text)
{
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        if (starts_with_literal(text, messages[i].start))
            return &messages[i];
    return NULL;
}

bool message_is_known(struct text text)
{
    return find_message(text) != NULL;
}

enum line_fate message_read(struct legacy *legacy, struct text *text)
{
    const struct message *message = find_message(*text);
    if (!message || !(legacy->active || message->unmistakable))
        return LINE_FOREIGN;
    if (!message->read) {
        text->at = text->end;
        return LINE_IGNORED;
    }
    text->at += message->start.length;
    message->read(legacy, text);
    return LINE_PARSED;
}
