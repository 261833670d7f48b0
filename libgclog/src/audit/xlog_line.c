/* From the logging flags of JDK 8 to the -Xlog that takes their place. */
#include "audit/flag_review.h"
#include "base/ascii.h"
#include "base/json_values.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_JDK_WITH_XLOG = 9
};

/* In the order of the line, in which a later selection overrides an earlier one. */
static const struct old_log_flag {
    const char *patterns;
    const char *selection;
    const char *instead; /* For a flag that selects nothing. */
    bool separate;       /* It is not about GC, and stays out of the GC log. */
} old_flags[] = {
    {"PrintGC -verbose:gc", "gc"},
    {"PrintGCDetails", "gc*"},
    {"PrintHeapAtGC PrintHeapAtGCExtended", "gc+heap=debug"},
    {"PrintTenuringDistribution", "gc+age=trace"},
    {"PrintAdaptiveSizePolicy", "gc+ergo*=debug"},
    {"PrintReferenceGC", "gc+ref*=debug"},
    {"PrintPromotionFailure", "gc+promotion=debug"},
    {"PrintTLAB", "gc+tlab=debug"},
    {"PrintPLAB PrintOldPLAB", "gc+plab=debug"},
    {"PrintGCTaskTimeStamps", "gc+task*=debug"},
    {"PrintJNIGCStalls", "gc+jni=debug"},
    {"G1PrintHeapRegions", "gc+region=trace"},
    {"G1PrintRegionLivenessInfo", "gc+liveness=trace"},
    {"G1SummarizeRSetStats*", "gc+remset*=trace"},
    {"G1SummarizeConcMark", "gc+marking=trace"},
    {"PrintStringDeduplicationStatistics", "stringdedup*=debug"},
    {"PrintClassHistogram*FullGC", "gc+classhisto*=trace"},
    {"PrintGCApplication*Time PrintSafepointStatistics*", "safepoint"},
    {"-Xloggc:*", NULL,
     "-Xlog takes the file as file=PATH, and unless told otherwise keeps only five older files of "
     "20 MB."},
    {"PrintGCDateStamps", NULL, "-Xlog prints dates with the decorator time."},
    {"PrintGCTimeStamps", NULL, "-Xlog prints these with the decorator uptime."},
    {"PrintGCCause PrintGCID", NULL, "Remove it: -Xlog always prints that."},
    {"UseGCLogFileRotation NumberOfGCLogFiles", NULL, "-Xlog rotates by its option filecount."},
    {"GCLogFileSize", NULL, "-Xlog rotates by its option filesize."},
    {"TraceClassLoading", "class+load", .separate = true},
    {"TraceClassUnloading", "class+unload", .separate = true},
    {"TraceClassResolution", "class+resolve=debug", .separate = true},
    {"TraceExceptions", "exceptions", .separate = true},
    {"TraceMonitorInflation", "monitorinflation=debug", .separate = true},
    {"PrintCompressedOopsMode", "gc+heap+coops=debug", .separate = true},
};

static const struct old_log_flag *row_of(const struct given_flag *flag)
{
    for (size_t i = 0; i < COUNT_OF(old_flags) && !flag->after_main; i++)
        if (flag_matches(&flag->read, old_flags[i].patterns))
            return &old_flags[i];
    return NULL;
}

struct prose xlog_replacement(const struct flag_review *review, const struct given_flag *flag)
{
    const struct old_log_flag *row = row_of(flag);
    if (!row || review->jdk < FIRST_JDK_WITH_XLOG)
        return (struct prose){""};
    if (flag->read.form == FLAG_TURNED_OFF)
        return phrase("Remove it.");
    return row->selection ? phrase("Use -Xlog:%s.", row->selection) : phrase("%s", row->instead);
}

/* The last that fits, whether or not this JDK takes it; NULL if that turns it off. */
static const struct given_flag *asked_for(const struct flag_review *review, const char *patterns)
{
    for (size_t i = review->count; i-- > 0;) {
        const struct given_flag *flag = review->flags[i].given;
        if (!flag->after_main && flag_matches(&flag->read, patterns))
            return flag->read.form == FLAG_TURNED_OFF ? NULL : flag;
    }
    return NULL;
}

static bool selects(const struct flag_review *review, const struct old_log_flag *row)
{
    for (size_t i = 0; i < review->count; i++) {
        const struct given_flag *flag = review->flags[i].given;
        if (row_of(flag) == row && (!*flag->read.name || asked_for(review, flag->read.name)))
            return true;
    }
    return false;
}

static void put_selections(FILE *out, const struct flag_review *review)
{
    fputs(asked_for(review, "PrintGCDetails") ? "gc*" : "gc", out);
    for (const struct old_log_flag *row = old_flags + 2; row < old_flags + COUNT_OF(old_flags);
         row++)
        if (row->selection && !row->separate && selects(review, row))
            fprintf(out, ",%s", row->selection);
}

/* JDK 8 keeps one file without end, unless it is told to rotate. -Xlog is the other way round. */
static void put_rotation(FILE *out, const struct flag_review *review)
{
    const struct given_flag *size = asked_for(review, "GCLogFileSize");
    const struct given_flag *count = asked_for(review, "NumberOfGCLogFiles");
    if (!asked_for(review, "UseGCLogFileRotation") || !count)
        return;
    fprintf(out, ":filecount=%s", count->read.value);
    int64_t bytes = number_of(size);
    if (size)
        fprintf(out, ",filesize=%s", bytes > 0 ? flag_size(bytes).text : size->read.value);
}

static bool has_flag_to_replace(const struct flag_review *review)
{
    for (const struct judged_flag *flag = review->flags; flag < review->flags + review->count;
         flag++) {
        const struct old_log_flag *row = row_of(flag->given);
        if (row && !row->separate && flag->status != FLAG_OK &&
            flag->given->read.form != FLAG_TURNED_OFF)
            return true;
    }
    return false;
}

json_t *json_xlog_line(const struct flag_review *review)
{
    if (review->jdk < FIRST_JDK_WITH_XLOG || !has_flag_to_replace(review))
        return json_null();
    char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return NULL;
    /* Only a log file has a header, which leaves its own name out. */
    const struct given_flag *file = asked_for(review, "-Xloggc:*");
    const char *path = file                              ? file->text + strlen("-Xloggc:")
                       : review->origin == ORIGIN_HEADER ? "gc.log"
                                                         : NULL;
    const char *quote = path && strchr(path, ':') ? "\"" : "";
    fputs("-Xlog:", out);
    put_selections(out, review);
    fprintf(out, ":%s%s%s%s:time,uptime,level,tags", path ? "file=" : "stdout", quote,
            path ? path : "", quote);
    if (path)
        put_rotation(out, review);
    json_t *value = fclose(out) == 0 ? json_text(line) : NULL;
    free(line);
    return value;
}
