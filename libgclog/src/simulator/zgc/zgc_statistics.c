/* The table of means and maxima that ZGC writes when the JVM exits. */
#include "simulator/zgc/zgc_log.h"

#include <string.h>

enum zgc_unit {
    IN_MS,
    IN_THREADS,
    /* These two are sums for each second. */
    IN_OPS_PER_S,
    IN_MB_PER_S
};

enum {
    OLD = 1, /* Added to the statistic of a young phase. */
    RULE_WIDTH = 153
};

static const struct zgc_statistics_row {
    const char *group, *name;
    enum zgc_statistic statistic;
    enum zgc_unit unit;
    int64_t only_jdk;
} rows[] = {
    {"Contention", "Mark Segment Reset Contention", STAT_NONE, IN_OPS_PER_S},
    {"Contention", "Mark SeqNum Reset Contention", STAT_NONE, IN_OPS_PER_S},
    {"Critical", "Allocation Stall", STAT_STALLS, IN_OPS_PER_S},
    {"Critical", "Allocation Stall", STAT_STALL_TIME},
    {"Critical", "JNI Critical Stall", STAT_NONE, IN_OPS_PER_S},
    {"Critical", "JNI Critical Stall"},
    {"Critical", "Relocation Stall", STAT_NONE, IN_OPS_PER_S},
    {"Critical", "Relocation Stall"},
    {"Major Collection", "Major Collection", STAT_MAJOR},
    {"Memory", "Allocation Rate", STAT_ALLOCATION, IN_MB_PER_S},
    {"Memory", "Defragment", STAT_NONE, IN_OPS_PER_S},
    {"Memory", "Mapped Cache Harvest", STAT_NONE, IN_MB_PER_S, ZGC_JDK_25},
    {"Memory", "Out Of Memory", STAT_OUT_OF_MEMORY, IN_OPS_PER_S},
    {"Memory", "Page Cache Flush", STAT_NONE, IN_MB_PER_S, ZGC_FIRST_JDK},
    {"Memory", "Page Cache Hit L1", STAT_NONE, IN_OPS_PER_S, ZGC_FIRST_JDK},
    {"Memory", "Page Cache Hit L2", STAT_NONE, IN_OPS_PER_S, ZGC_FIRST_JDK},
    {"Memory", "Page Cache Hit L3", STAT_NONE, IN_OPS_PER_S, ZGC_FIRST_JDK},
    {"Memory", "Page Cache Miss", STAT_NONE, IN_OPS_PER_S, ZGC_FIRST_JDK},
    {"Memory", "Uncommit", STAT_UNCOMMITTED, IN_MB_PER_S},
    {"Memory", "Undo Object Allocation Failed", STAT_NONE, IN_OPS_PER_S},
    {"Memory", "Undo Object Allocation Succeeded", STAT_NONE, IN_OPS_PER_S},
    {"Memory", "Undo Page Allocation", STAT_NONE, IN_OPS_PER_S},
    {"Minor Collection", "Minor Collection", STAT_MINOR},
    {"Old Generation", "Old Generation", STAT_OLD},
    {"Old Pause", "Pause Mark End", STAT_MARK_END + OLD},
    {"Old Pause", "Pause Relocate Start", STAT_RELOCATE_START + OLD},
    {"Old Phase", "Concurrent Mark", STAT_MARK + OLD},
    {"Old Phase", "Concurrent Mark Continue"},
    {"Old Phase", "Concurrent Mark Free", STAT_MARK_FREE + OLD},
    {"Old Phase", "Concurrent Process Non-Strong", STAT_NON_STRONG + OLD},
    {"Old Phase", "Concurrent Relocate", STAT_RELOCATE + OLD},
    {"Old Phase", "Concurrent Remap Roots", STAT_REMAP + OLD},
    {"Old Phase", "Concurrent Reset Relocation Set", STAT_RESET + OLD},
    {"Old Phase", "Concurrent Select Relocation Set", STAT_SELECT + OLD},
    {"Old Subphase", "Concurrent Classes Purge"},
    {"Old Subphase", "Concurrent Classes Unlink"},
    {"Old Subphase", "Concurrent Mark Follow", STAT_MARK + OLD},
    {"Old Subphase", "Concurrent Mark Root Colored"},
    {"Old Subphase", "Concurrent Mark Root Uncolored"},
    {"Old Subphase", "Concurrent Mark Roots"},
    {"Old Subphase", "Concurrent References Enqueue"},
    {"Old Subphase", "Concurrent References Process"},
    {"Old Subphase", "Concurrent Remap Remembered", STAT_REMAP + OLD},
    {"Old Subphase", "Concurrent Remap Roots Colored"},
    {"Old Subphase", "Concurrent Remap Roots Uncolored"},
    {"Old Subphase", "Concurrent Roots ClassLoaderDataGraph"},
    {"Old Subphase", "Concurrent Roots CodeCache"},
    {"Old Subphase", "Concurrent Roots JavaThreads"},
    {"Old Subphase", "Concurrent Roots OopStorageSet"},
    {"Old Subphase", "Concurrent Weak Roots OopStorageSet"},
    {"System", "Java Threads", STAT_THREADS, IN_THREADS},
    {"Young Generation", "Young Generation", STAT_YOUNG_OF_MAJOR},
    {"Young Generation", "Young Generation", STAT_YOUNG_OF_MINOR},
    {"Young Generation", "Young Generation (Collect Roots)", STAT_COLLECT_ROOTS},
    {"Young Generation", "Young Generation (Promote All)", STAT_PROMOTE_ALL},
    {"Young Pause", "Pause Mark End", STAT_MARK_END},
    {"Young Pause", "Pause Mark Start", STAT_MARK_START},
    {"Young Pause", "Pause Mark Start (Major)", STAT_MAJOR_MARK_START},
    {"Young Pause", "Pause Relocate Start", STAT_RELOCATE_START},
    {"Young Phase", "Concurrent Mark", STAT_MARK},
    {"Young Phase", "Concurrent Mark Continue"},
    {"Young Phase", "Concurrent Mark Free", STAT_MARK_FREE},
    {"Young Phase", "Concurrent Relocate", STAT_RELOCATE},
    {"Young Phase", "Concurrent Reset Relocation Set", STAT_RESET},
    {"Young Phase", "Concurrent Select Relocation Set", STAT_SELECT},
    {"Young Subphase", "Concurrent Mark Follow", STAT_MARK},
    {"Young Subphase", "Concurrent Mark Root Colored"},
    {"Young Subphase", "Concurrent Mark Root Uncolored"},
    {"Young Subphase", "Concurrent Mark Roots"},
    {"Young Subphase", "Concurrent Relocate Remset FP"},
    {"Young Subphase", "Concurrent Roots ClassLoaderDataGraph"},
    {"Young Subphase", "Concurrent Roots CodeCache"},
    {"Young Subphase", "Concurrent Roots JavaThreads"},
    {"Young Subphase", "Concurrent Roots OopStorageSet"},
    {"Young Subphase", "Concurrent Weak Roots OopStorageSet"},
};

static const struct {
    int64_t bucket_s, buckets;
} spans[HISTORY_SPANS] = {{1, 10}, {10, HISTORY_BUCKETS}, {600, HISTORY_BUCKETS}, {INT32_MAX, 1}};

static bool is_rate(enum zgc_statistic statistic)
{
    return statistic == STAT_STALLS || statistic == STAT_ALLOCATION ||
           statistic == STAT_OUT_OF_MEMORY || statistic == STAT_UNCOMMITTED;
}

/* Returns the bucket of that span which holds that second. */
static struct zgc_bucket *add_to(struct zgc_history *history, size_t span, int64_t second,
                                 int64_t value)
{
    int64_t number = second / spans[span].bucket_s;
    struct zgc_bucket *bucket = &history->spans[span][number % spans[span].buckets];
    if (bucket->number != number)
        *bucket = (struct zgc_bucket){.number = number};
    bucket->count++;
    bucket->sum += value;
    return bucket;
}

static void record_at(struct zgc_log_state *state, enum zgc_statistic statistic, int64_t second,
                      int64_t value)
{
    int64_t peak = value;
    for (size_t span = 0; span < HISTORY_SPANS; span++) {
        struct zgc_bucket *bucket = add_to(&state->histories[statistic], span, second, value);
        if (span == 0 && is_rate(statistic))
            peak = bucket->sum;
        bucket->most = max_i64(bucket->most, peak);
    }
}

void zgc_record(gclog_writer *writer, enum zgc_statistic statistic, int64_t value)
{
    record_at(writer->state, statistic, writer->now_ns / NS_PER_S, value);
}

/* What was allocated since the last call is spread evenly over the seconds since. */
void zgc_record_allocation(gclog_writer *writer)
{
    struct zgc_log_state *state = writer->state;
    while (writer->wanted[TAGS_STATS] >= LOG_INFO && state->sampled_ns < writer->now_ns) {
        int64_t second = state->sampled_ns / NS_PER_S;
        int64_t ns = min_i64((second + 1) * NS_PER_S, writer->now_ns) - state->sampled_ns;
        int64_t bytes = llround((double)(writer->totals->consumed_bytes - state->sampled_bytes) *
                                (double)ns / (double)(writer->now_ns - state->sampled_ns));
        record_at(state, STAT_ALLOCATION, second, bytes);
        state->sampled_ns += ns;
        state->sampled_bytes += bytes;
    }
}

/* For a rate, `count` becomes the number of seconds. */
static struct zgc_bucket sum_up(const gclog_writer *writer, enum zgc_statistic statistic,
                                size_t span)
{
    const struct zgc_log_state *state = writer->state;
    int64_t bucket_s = spans[span].bucket_s;
    int64_t first = max_i64(writer->now_ns / NS_PER_S / bucket_s - spans[span].buckets + 1, 0);
    struct zgc_bucket all = {0};
    for (int64_t i = 0; i < spans[span].buckets; i++) {
        const struct zgc_bucket *bucket = &state->histories[statistic].spans[span][i];
        if (bucket->number < first)
            continue;
        all.count += bucket->count;
        all.sum += bucket->sum;
        all.most = max_i64(all.most, bucket->most);
    }
    if (is_rate(statistic))
        all.count = (writer->now_ns + NS_PER_S / 2) / NS_PER_S - first * bucket_s;
    return all;
}

static gclog_figure in_unit(int64_t value, enum zgc_unit unit)
{
    return unit == IN_MS ? log_ms(value)
                         : log_decimal(unit == IN_MB_PER_S ? in_m(value) : value, 1, 0);
}

static void write_row(gclog_writer *writer, const struct zgc_statistics_row *row)
{
    static const char *const units[] = {"ms", "threads", "ops/s", "MB/s"};
    char cells[HISTORY_SPANS * (2 * sizeof(gclog_figure) + 4)] = "";
    for (size_t span = 0; span < HISTORY_SPANS; span++) {
        struct zgc_bucket all = sum_up(writer, row->statistic, span);
        size_t length = strlen(cells);
        snprintf(cells + length, sizeof cells - length, " %9s / %-9s",
                 in_unit(all.sum / max_i64(all.count, 1), row->unit).text,
                 in_unit(all.most, row->unit).text);
    }
    log_info(writer, TAGS_STATS, " %16s: %-41s%s   %s", row->group, row->name, cells,
             units[row->unit]);
}

void zgc_write_statistics(gclog_writer *writer)
{
    static const char title[] = "=== Garbage Collection Statistics ";
    char rule[RULE_WIDTH + 1] = "";
    memset(rule, '=', RULE_WIDTH);
    log_info(writer, TAGS_STATS, "%s%s", title, rule + strlen(title));
    log_info(writer, TAGS_STATS, "%69s%22s%22s%21s", "Last 10s", "Last 10m", "Last 10h", "Total");
    log_info(writer, TAGS_STATS, "%70s%22s%22s%22s", "Avg / Max", "Avg / Max", "Avg / Max",
             "Avg / Max");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].only_jdk == 0 || rows[i].only_jdk == writer->config->jdk)
            write_row(writer, &rows[i]);
    log_info(writer, TAGS_STATS, "%s", rule);
}
