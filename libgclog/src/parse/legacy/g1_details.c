/* The lines that follow a G1 pause under PrintGCDetails, and G1's ergonomics. */
#include "parse/legacy/legacy.h"

/* Lines indented so far break down a phase that is kept itself. */
#define THIRD_LEVEL "         "

/* These are instants, or sums of the lines under them. What is kept does not overlap. */
static const char *const not_phases[] = {
    "Parallel Time",      "Other",           "String Dedup Fixup", "GC Worker",
    "GC Worker Start",    "GC Worker Total", "GC Worker End",      "GC Worker Start Time",
    "GC Worker End Time", "GC Worker Times",
};

/* "0.4 ms]", "Min: 0.1, Avg: 0.4, ...", or a time for each worker. Gives the mean over workers. */
static int64_t read_mean_ns(struct text text)
{
    skip_spaces(&text);
    if (take(&text, "Min:")) {
        take_decimal(&text, NS_PER_MS);
        return take(&text, ", Avg:") ? take_decimal(&text, NS_PER_MS) : GCLOG_UNKNOWN;
    }
    /* Most phases take under 10 ms. */
    const char *at = text.at;
    if (is_digit(at[0]) && at[1] == '.' && is_digit(at[2]) &&
        (at[3] == ']' || (at[3] == ' ' && at[4] == 'm')))
        return (at[0] - '0') * NS_PER_MS + (at[2] - '0') * (NS_PER_MS / 10);
    int64_t sum_ns = take_decimal(&text, NS_PER_MS), workers = 1;
    if (*text.at != ' ' || text.at[1] == 'm' || !gclog_known(sum_ns))
        return sum_ns;
    for (int64_t ns; gclog_known(ns = take_decimal(&text, NS_PER_MS)); workers++)
        sum_ns = min_i64(sum_ns + ns, LARGEST_FIGURE);
    return sum_ns / workers;
}

/* PrintReferenceGC's phases, within the brackets, are the parts of a later line's Ref Proc. */
static void set_references_aside(struct pause_record *record)
{
    struct phase_list *list = &record->phases;
    record->reference_count = (size_t)min_i64((int64_t)list->count, MAX_REFERENCE_PHASES);
    memcpy(record->references, list->phases, record->reference_count * sizeof *list->phases);
    list->count = 0;
}

static inline void take_detail(struct pause_record *record, const struct detail_line *detail,
                               struct text line)
{
    struct phase_list *list = &record->phases;
    struct text value = {line.at + detail->start_length, line.end};
    if (record->detail_count++ == 0)
        set_references_aside(record);
    if (detail->use == DETAIL_WORKERS && skip_past(&value, "GC Workers:"))
        record->event.pause.workers = take_integer(&value);
    if (detail->use == DETAIL_NOT_KEPT || detail->use == DETAIL_WORKERS ||
        list->count == GCLOG_MAX_PHASES)
        return;
    int64_t duration_ns = read_mean_ns(value);
    if (!gclog_known(duration_ns))
        return;
    list->phases[list->count++] = (gclog_pause_phase){detail->name, duration_ns};
    for (size_t i = 0; detail->use == DETAIL_REFERENCES && i < record->reference_count; i++) {
        const gclog_pause_phase *part = &record->references[i];
        phase_list_add(list, detail->name, part->name, strlen(part->name), part->duration_ns);
    }
}

static bool expects_detail(const struct pause_record *record)
{
    return record->stage == PAUSE_CLOSED && record->is_g1 &&
           record->detail_count < MAX_DETAIL_LINES;
}

size_t g1_read_expected_details(void *state, const struct line *lines, size_t count)
{
    struct legacy *legacy = state;
    struct pause_record *record = &legacy->pause;
    const struct line *line = lines;
    for (; line < lines + count && expects_detail(record); line++) {
        const struct detail_line *detail = &legacy->details[record->detail_count];
        if (line->after_nuls || line->too_long || detail->start_length == 0 ||
            line->length < detail->start_length ||
            memcmp(line->text, detail->start, detail->start_length) != 0)
            break;
        take_detail(record, detail, text_of_line(line));
    }
    return (size_t)(line - lines);
}

static bool is_phase(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(not_phases); i++)
        if (strcmp(name, not_phases[i]) == 0)
            return false;
    return true;
}

/* JDK 6 has no Eden line, only "[ 9M->3M(64M)]". */
static bool read_bare_heap(struct pause_record *record, struct text text)
{
    gclog_pool heap = {take_size(&text), GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (!take(&text, "->"))
        return false;
    heap.after = take_size(&text);
    heap.capacity = size_after(&text, "(");
    record->event.pause.heap = heap;
    return true;
}

bool g1_read_detail(struct legacy *legacy, struct text line)
{
    struct pause_record *record = &legacy->pause;
    struct text name = line;
    if (!expects_detail(record) || !skip_past(&name, "["))
        return false;
    if (*name.at == ' ')
        return read_bare_heap(record, name);
    struct text value = name;
    if (!skip_past(&value, ":") || value.at - line.at > NAME_SIZE)
        return false;
    name.end = value.at - 1;
    if (contains(name, "]"))
        return false;
    const char *unit = memmem(name.at, text_length(name), " (ms)", strlen(" (ms)"));
    if (unit)
        name.end = unit;

    struct detail_line *detail = &legacy->details[record->detail_count];
    detail->start_length = (size_t)(value.at - line.at);
    memcpy(detail->start, line.at, detail->start_length);
    copy_text(detail->name, NAME_SIZE, name);
    bool kept = (unit || contains(value, " ms]")) && is_phase(detail->name) &&
                !starts_with(line, THIRD_LEVEL);
    detail->use = strcmp(detail->name, "Parallel Time") == 0 ? DETAIL_WORKERS
                  : strcmp(detail->name, "Ref Proc") == 0    ? DETAIL_REFERENCES
                  : kept                                     ? DETAIL_PHASE
                                                             : DETAIL_NOT_KEPT;
    take_detail(record, detail, line);
    return true;
}

/* "3M(4M)->0B(2M)", with or without either capacity. */
static gclog_pool take_change(struct text *text, bool has_label)
{
    gclog_pool pool = {GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (!has_label)
        return pool;
    struct text rest = *text; /* A copy stays in registers. */
    pool.before = take_size(&rest);
    if (take(&rest, "(")) {
        take_size(&rest);
        take(&rest, ")");
    }
    if (take(&rest, "->"))
        pool.after = take_size(&rest);
    if (take(&rest, "(")) {
        pool.capacity = take_size(&rest);
        take(&rest, ")");
    }
    *text = rest;
    return pool;
}

void g1_read_sizes(struct legacy *legacy, struct text *text)
{
    gclog_pool eden = take_change(text, take(text, "Eden:"));
    gclog_pool survivor = take_change(text, take(text, " Survivors:"));
    gclog_pool heap = take_change(text, take(text, " Heap:"));
    if (!take(text, "]") || legacy->pause.stage == PAUSE_NONE)
        return;
    legacy->context->jvm.collector = GCLOG_G1;
    gclog_pause *pause = &legacy->pause.event.pause;
    pause->heap = heap;
    pause->survivor = survivor;
    pause->young.before = known_sum(eden.before, survivor.before);
    pause->young.after = known_sum(eden.after, survivor.after);
    pause->young.capacity = known_sum(eden.capacity, survivor.after);
}

void g1_read_ergonomics(struct legacy *legacy, struct text *text)
{
    struct text decision = *text;
    if (!skip_past(text, "]"))
        text->at = text->end;
    decision.end = text->at;
    if (!contains(decision, "humongous allocation") || decision.end[-1] != ']')
        return;
    /* These lines have an uptime even in a log that otherwise has only dates, or no stamps. */
    if (legacy->context->jvm.clock != GCLOG_CLOCK_UPTIME)
        stamps_forget(legacy);
    struct legacy_moment moment = record_begin(legacy);
    record_settle(legacy);
    legacy_raise_sample(legacy, &moment, GCLOG_HUMONGOUS_REQUEST,
                        size_after(&decision, "allocation request:"));
}
