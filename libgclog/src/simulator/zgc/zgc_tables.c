/* The tables that ZGC writes at the end of each generation's cycle. */
#include "simulator/zgc/zgc_log.h"

#include <inttypes.h>
#include <string.h>

enum {
    ROW_SIZE = 320,
    SIZE_DIGITS = 8,
    MAX_MARK_STRIPES = 16,
    /* Compiled code and references are not simulated. These are a small program's. */
    COMPILED_METHODS = 170
};

static const int64_t mmu_windows_ms[MMU_WINDOWS] = {2, 5, 10, 20, 50, 100};

struct zgc_table {
    gclog_writer *writer;
    const char *prefix;
    enum tag_set tags;
    bool wanted; /* If not, its rows only take their time. */
    size_t label_width, cell_width;
    char row[ROW_SIZE];
    size_t length;
};

enum cell_alignment {
    TO_LEFT,
    TO_CENTER,
    TO_RIGHT
};

static void shape(struct zgc_table *table, enum tag_set tags, size_t label_width, size_t cell_width)
{
    table->tags = tags;
    table->wanted = table->writer->wanted[tags] >= LOG_INFO;
    table->label_width = label_width;
    table->cell_width = cell_width;
}

static void cell(struct zgc_table *table, enum cell_alignment alignment, const char *text)
{
    if (!table->wanted)
        return;
    size_t length = strlen(text), width = table->length ? table->cell_width : table->label_width;
    size_t padding = width > length ? width - length : 0;
    char *at = table->row + table->length;
    memset(at, ' ', length + padding + 1);
    *stpcpy(at + padding * alignment / TO_RIGHT, text) = ' ';
    table->length += length + padding + 1;
}

static void end_row(struct zgc_table *table)
{
    table->row[table->length] = '\0';
    table->length = 0;
    log_info(table->writer, table->tags, "%s%s", table->prefix, table->row);
}

static void heading(struct zgc_table *table, enum cell_alignment alignment,
                    const char *const *titles, size_t count)
{
    cell(table, TO_LEFT, "");
    for (size_t i = 0; i < count; i++)
        cell(table, alignment, titles[i]);
    end_row(table);
}

/* Two numbers with text around the second, the first padded to `digits`. By hand, for speed. */
static gclog_figure pair(size_t digits, int64_t first, const char *joint, int64_t second,
                         const char *ending)
{
    gclog_figure figure, left = log_decimal(first, 1, 0);
    size_t length = strlen(left.text), padding = digits > length ? digits - length : 0;
    memset(figure.text, ' ', padding);
    char *at = stpcpy(stpcpy(figure.text + padding, left.text), joint);
    stpcpy(stpcpy(at, log_decimal(second, 1, 0).text), ending);
    return figure;
}

/* As printf() rounds: a half goes to the even side. */
static int64_t percent_of_heap(const gclog_writer *writer, int64_t bytes)
{
    return llrint((double)bytes / (double)writer->config->heap_max_bytes * 100);
}

gclog_figure zgc_size(const gclog_writer *writer, int64_t bytes)
{
    return pair(0, in_m(bytes), "M(", percent_of_heap(writer, bytes), "%)");
}

static void size_cell(struct zgc_table *table, int64_t bytes)
{
    if (table->wanted && gclog_known(bytes))
        cell(table, TO_LEFT,
             pair(SIZE_DIGITS, in_m(bytes), "M (", percent_of_heap(table->writer, bytes), "%)")
                 .text);
    else
        cell(table, TO_LEFT, "        -");
}

static void count_cell(struct zgc_table *table, enum cell_alignment alignment, int64_t count,
                       const char *unit)
{
    gclog_figure figure = log_decimal(count, 1, 0);
    stpcpy(strchr(figure.text, '\0'), unit);
    cell(table, alignment, figure.text);
}

static void size_row(struct zgc_table *table, const char *label, const int64_t *sizes, size_t count)
{
    cell(table, TO_RIGHT, label);
    for (size_t i = 0; i < count; i++)
        size_cell(table, sizes[i]);
    end_row(table);
}

#define SIZE_ROW(table, label, ...)                                                                \
    size_row(table, label, (const int64_t[]){__VA_ARGS__},                                         \
             COUNT_OF(((const int64_t[]){__VA_ARGS__})))

static const char *const moment_titles[] = {"Mark Start",   "Mark End", "Relocate Start",
                                            "Relocate End", "High",     "Low"};

static void write_stalls(struct zgc_table *table, const gclog_heap_cycle *cycle)
{
    shape(table, TAGS_ALLOC, 20, 16);
    heading(table, TO_CENTER, moment_titles, GCLOG_CYCLE_POINTS);
    cell(table, TO_LEFT, "Allocation Stalls:");
    for (size_t i = 0; i < GCLOG_CYCLE_POINTS; i++)
        count_cell(table, TO_CENTER, cycle->moments[i].stalled, "");
    end_row(table);
}

void zgc_note_pause(struct zgc_log_state *state, int64_t start_ns, int64_t end_ns)
{
    state->pauses[state->pause_count % MMU_PAUSES].start_ns = start_ns;
    state->pauses[state->pause_count++ % MMU_PAUSES].end_ns = end_ns;
    for (size_t window = 0; window < MMU_WINDOWS; window++) {
        int64_t from_ns = end_ns - mmu_windows_ms[window] * NS_PER_MS, paused_ns = 0;
        for (size_t back = 1; back <= state->pause_count && back <= MMU_PAUSES; back++) {
            size_t slot = (state->pause_count - back) % MMU_PAUSES;
            if (state->pauses[slot].end_ns <= from_ns)
                break;
            paused_ns +=
                state->pauses[slot].end_ns - max_i64(state->pauses[slot].start_ns, from_ns);
        }
        state->most_paused_ns[window] = max_i64(state->most_paused_ns[window], paused_ns);
    }
}

/* The least share of any window so far in which the program ran. */
static void write_utilization(const struct zgc_table *table)
{
    const struct zgc_log_state *state = table->writer->state;
    char line[ROW_SIZE], *at = line;
    for (size_t i = 0; i < MMU_WINDOWS; i++) {
        int64_t ran_ns_per_ms = NS_PER_MS - state->most_paused_ns[i] / mmu_windows_ms[i];
        at = stpcpy(stpcpy(at, i ? ", " : ""), log_decimal(mmu_windows_ms[i], 1, 0).text);
        at = stpcpy(stpcpy(at, "ms/"), log_decimal(ran_ns_per_ms, NS_PER_MS / 100, 1).text);
        at = stpcpy(at, "%");
    }
    log_info(table->writer, TAGS_MMU, "%sMMU: %s", table->prefix, line);
}

/* The program keeps one CPU busy, and the collector adds its share of the run so far. */
static void write_load(const struct zgc_table *table)
{
    const gclog_writer *writer = table->writer;
    int64_t hundredths =
        100 + (int64_t)(100 * (double)writer->totals->concurrent_cpu_ns / (double)writer->now_ns);
    gclog_figure load = log_decimal(hundredths, 100, 2),
                 percent = log_decimal(hundredths, writer->config->cpus, 0);
    log_info(table->writer, TAGS_LOAD, "%sLoad: %s (%s%%) / %s (%s%%) / %s (%s%%)", table->prefix,
             load.text, percent.text, load.text, percent.text, load.text, percent.text);
}

static void write_surroundings(const struct zgc_table *table, const gclog_heap_cycle *cycle,
                               const gclog_heap_state *heap)
{
    gclog_writer *writer = table->writer;
    const char *prefix = table->prefix;
    write_load(table);
    write_utilization(table);
    log_info(writer, TAGS_MARKING,
             "%sMark: %" PRId64 " stripe(s), 1 proactive flush(es), 1 terminate flush(es), "
             "0 completion(s), 0 continuation(s) ",
             prefix, power_of_two_below(min_i64(cycle->workers, MAX_MARK_STRIPES)));
    if (writer->config->jdk < ZGC_JDK_25)
        log_info(writer, TAGS_MARKING, "%sMark Stack Usage: %dM", prefix,
                 cycle->live_bytes > 0 ? 32 : 0);
    log_info(writer, TAGS_NMETHOD, "%sNMethods: %d registered, 0 unregistered", prefix,
             COMPILED_METHODS);
    log_info(writer, TAGS_METASPACE, "%sMetaspace: %lldM used, %lldM committed, %lldM reserved",
             prefix, in_m(heap->metaspace.used), in_m(heap->metaspace.capacity),
             in_m(reserved_for_metadata(writer, heap) + writer->config->class_space_bytes));
}

static void write_references(struct zgc_table *table)
{
    static const char *const titles[] = {"Encountered", "Discovered", "Enqueued"};
    static const struct {
        const char *label;
        int64_t encountered;
    } kinds[] = {{"Soft References:", 43},
                 {"Weak References:", 139},
                 {"Final References:", 0},
                 {"Phantom References:", 2}};
    shape(table, TAGS_REF, 20, 12);
    heading(table, TO_RIGHT, titles, COUNT_OF(titles));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        cell(table, TO_LEFT, kinds[i].label);
        count_cell(table, TO_RIGHT, kinds[i].encountered, "");
        cell(table, TO_RIGHT, "0");
        cell(table, TO_RIGHT, "0");
        end_row(table);
    }
}

static void add_counts(gclog_page_counts *sum, const gclog_page_counts *counts)
{
    sum->candidates += counts->candidates;
    sum->selected += counts->selected;
    sum->in_place += counts->in_place;
    sum->bytes += counts->bytes;
    sum->empty_bytes += counts->empty_bytes;
    sum->live_bytes += counts->live_bytes;
    sum->relocated_bytes += counts->relocated_bytes;
}

static void write_pages(struct zgc_table *table, const gclog_heap_cycle *cycle)
{
    static const char *const titles[] = {"Candidates", "Selected", "In-Place",
                                         "Size",       "Empty",    "Relocated"};
    static const char *const labels[] = {"Small Pages:", "Medium Pages:", "Large Pages:"};
    shape(table, TAGS_RELOC, 20, 12);
    heading(table, TO_RIGHT, titles, COUNT_OF(titles));
    for (size_t type = 0; type < GCLOG_PAGE_TYPES; type++) {
        if (type == GCLOG_PAGE_MEDIUM &&
            !zgc_medium_page_bytes(table->writer->config->heap_max_bytes))
            continue;
        gclog_page_counts sum = {0};
        for (size_t age = 0; age < GCLOG_MAX_AGE; age++)
            add_counts(&sum, &cycle->pages[age][type]);
        cell(table, TO_LEFT, labels[type]);
        count_cell(table, TO_RIGHT, sum.candidates, "");
        count_cell(table, TO_RIGHT, sum.selected, "");
        count_cell(table, TO_RIGHT, sum.in_place, "");
        count_cell(table, TO_RIGHT, in_m(sum.bytes), "M");
        count_cell(table, TO_RIGHT, in_m(sum.empty_bytes), "M");
        count_cell(table, TO_RIGHT, in_m(sum.relocated_bytes), "M");
        end_row(table);
    }
    log_info(table->writer, TAGS_RELOC, "%sForwarding Usage: %lldM", table->prefix,
             in_m(cycle->forwarding_bytes));
}

static gclog_page_counts pages_of_age(const gclog_heap_cycle *cycle, int age)
{
    gclog_page_counts sum = {0};
    for (size_t type = 0; type < GCLOG_PAGE_TYPES; type++)
        add_counts(&sum, &cycle->pages[age][type]);
    return sum;
}

static void write_page_ages(struct zgc_table *table, const gclog_heap_cycle *cycle, int ages)
{
    static const char *const titles[] = {"Live", "Garbage", "Small", "Medium", "Large"};
    log_info(table->writer, TAGS_RELOC, "%sAge Table:", table->prefix);
    shape(table, TAGS_RELOC, 11, 18);
    heading(table, TO_CENTER, titles, COUNT_OF(titles));
    for (int age = 0; age < ages; age++) {
        gclog_page_counts sum = pages_of_age(cycle, age);
        char label[32] = "Eden";
        if (age > 0)
            stpcpy(stpcpy(label, "Survivor "), log_decimal(age, 1, 0).text);
        cell(table, TO_LEFT, label);
        size_cell(table, sum.live_bytes ? sum.live_bytes : GCLOG_UNKNOWN);
        size_cell(table, sum.bytes - sum.live_bytes);
        for (size_t type = 0; type < GCLOG_PAGE_TYPES; type++) {
            const gclog_page_counts *counts = &cycle->pages[age][type];
            cell(table, TO_LEFT,
                 pair(SIZE_DIGITS - 1, counts->candidates, " / ", counts->selected, "").text);
        }
        end_row(table);
    }
}

#define AT_EACH_POINT(field) at[0].field, at[1].field, at[2].field, at[3].field

static void write_whole_heap(struct zgc_table *table, const gclog_heap_cycle *cycle)
{
    gclog_writer *writer = table->writer;
    const gclog_cycle_moment *at = cycle->moments;
    int64_t most = writer->config->heap_max_bytes, highest = 0, lowest = most;
    for (size_t i = 0; i < GCLOG_CYCLE_POINTS; i++) {
        highest = max_i64(highest, at[i].capacity);
        lowest = min_i64(lowest, at[i].capacity);
    }
    log_info(writer, TAGS_HEAP, "%sMin Capacity: %s", table->prefix,
             zgc_size(writer, writer->config->heap_min_bytes).text);
    log_info(writer, TAGS_HEAP, "%sMax Capacity: %s", table->prefix, zgc_size(writer, most).text);
    log_info(writer, TAGS_HEAP, "%sSoft Max Capacity: %s", table->prefix,
             zgc_size(writer, writer->config->soft_max_bytes).text);
    log_info(writer, TAGS_HEAP, "%sHeap Statistics:", table->prefix);
    heading(table, TO_CENTER, moment_titles, COUNT_OF(moment_titles));
    SIZE_ROW(table, "Capacity:", AT_EACH_POINT(capacity), highest, lowest);
    SIZE_ROW(table, "Free:", most - at[0].used, most - at[1].used, most - at[2].used,
             most - at[3].used, most - cycle->used_low, most - cycle->used_high);
    SIZE_ROW(table, "Used:", AT_EACH_POINT(used), cycle->used_high, cycle->used_low);
}

static void write_generation(struct zgc_table *table, const gclog_heap_cycle *cycle)
{
    const gclog_cycle_moment *at = cycle->moments;
    const int64_t none = GCLOG_UNKNOWN, live = cycle->live_bytes;
    int64_t garbage = at[0].generation_used - live;
    bool old = cycle->scope == GCLOG_CYCLE_OLD;
    log_info(table->writer, TAGS_HEAP, "%s%s Generation Statistics:", table->prefix,
             old ? "Old" : "Young");
    heading(table, TO_CENTER, moment_titles, GCLOG_CYCLE_POINTS);
    SIZE_ROW(table, "Used:", AT_EACH_POINT(generation_used));
    SIZE_ROW(table, "Live:", none, live, live - at[2].promoted, live - at[3].promoted);
    SIZE_ROW(table, "Garbage:", none, garbage, garbage - at[2].reclaimed,
             garbage - at[3].reclaimed);
    SIZE_ROW(table, "Allocated:", none, at[1].allocated, at[2].allocated, at[3].allocated);
    SIZE_ROW(table, "Reclaimed:", none, none, at[2].reclaimed, at[3].reclaimed);
    if (!old)
        SIZE_ROW(table, "Promoted:", none, none, at[2].promoted, at[3].promoted);
    SIZE_ROW(table, "Compacted:", none, none, none, at[3].compacted);
}

void zgc_write_tables(gclog_writer *writer, const char *prefix, const gclog_heap_cycle *cycle,
                      const gclog_heap_state *heap)
{
    struct zgc_table table = {.writer = writer, .prefix = prefix};
    bool old = cycle->scope == GCLOG_CYCLE_OLD;
    int ages = GCLOG_MAX_AGE;
    while (ages > 0 && pages_of_age(cycle, ages - 1).candidates == 0)
        ages--;
    write_stalls(&table, cycle);
    write_surroundings(&table, cycle, heap);
    if (old)
        write_references(&table);
    if (ages > 0)
        write_pages(&table, cycle);
    if (ages > 0 && !old)
        write_page_ages(&table, cycle, ages);
    shape(&table, TAGS_HEAP, 10, 18);
    write_whole_heap(&table, cycle);
    write_generation(&table, cycle);
}
