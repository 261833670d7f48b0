#include "support/transcript.h"

#include "base/common.h"

#include <gclog/parser.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void put_figure(FILE *out, const char *label, int64_t value, int64_t unit)
{
    if (gclog_known(value))
        fprintf(out, "%s%.12g", label, (double)value / (double)unit);
}

static void put_pool(FILE *out, const char *name, gclog_pool pool)
{
    if (!gclog_known(pool.before) && !gclog_known(pool.after))
        return;
    fprintf(out, " %s=", name);
    put_figure(out, "", pool.before, KIB);
    put_figure(out, ">", pool.after, KIB);
    put_figure(out, "/", pool.capacity, KIB);
}

static void put_flags(FILE *out, unsigned flags)
{
    static const struct {
        unsigned flag;
        const char *name;
    } names[] = {
        {GCLOG_STARTS_MARKING, "starts-marking"},
        {GCLOG_EVACUATION_FAILED, "evacuation-failed"},
        {GCLOG_PROMOTION_FAILED, "promotion-failed"},
        {GCLOG_CONCURRENT_MODE_FAILED, "concurrent-mode-failed"},
        {GCLOG_ESCALATED, "escalated"},
        {GCLOG_LAST_RESORT, "last-resort"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (flags & names[i].flag)
            fprintf(out, " %s", names[i].name);
}

static void put_pause(FILE *out, const gclog_pause *pause)
{
    fprintf(out, " %s \"%s\"", gclog_pause_kind_name(pause->kind), pause->name);
    if (pause->cause)
        fprintf(out, " (%s)", pause->cause);
    put_flags(out, pause->flags);
    put_figure(out, " ms=", pause->duration_ns, NS_PER_MS);
    put_pool(out, "heap", pause->heap);
    put_pool(out, "young", pause->young);
    put_pool(out, "survivor", pause->survivor);
    put_pool(out, "old", pause->old);
    put_pool(out, "meta", pause->metaspace);
    put_figure(out, " cpu=", pause->user_ns, NS_PER_MS);
    put_figure(out, "+", pause->sys_ns, NS_PER_MS);
    put_figure(out, "/", pause->real_ns, NS_PER_MS);
    put_figure(out, " threshold=", pause->tenuring_threshold, 1);
    put_figure(out, "/", pause->max_tenuring_threshold, 1);
    put_figure(out, " desired=", pause->desired_survivor_bytes, 1);
    for (size_t i = 0; i < pause->age_count; i++)
        put_figure(out, i == 0 ? " ages=" : ",", pause->age_bytes[i], 1);
    for (size_t i = 0; i < pause->phase_count; i++) {
        fprintf(out, " [%s", pause->phases[i].name);
        put_figure(out, " ", pause->phases[i].duration_ns, NS_PER_MS);
        fputc(']', out);
    }
}

static void put_class_count(FILE *out, const gclog_class_count *row)
{
    fprintf(out, " %s %" PRId64 ". %s", gclog_histogram_kind_name(row->kind), row->rank, row->name);
    put_figure(out, " instances=", row->instances, 1);
    put_figure(out, " bytes=", row->bytes, 1);
    put_figure(out, " left=", row->store_left, 1);
    put_figure(out, " freed=", row->freed_instances, 1);
    put_figure(out, "/", row->freed_bytes, 1);
}

static void put_details(FILE *out, const gclog_event *event)
{
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        put_pause(out, &event->pause);
        break;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        fprintf(out, " concurrent \"%s\"", event->concurrent_phase.name);
        put_figure(out, " ms=", event->concurrent_phase.duration_ns, NS_PER_MS);
        put_pool(out, "heap", event->concurrent_phase.heap);
        break;
    case GCLOG_EVENT_SAFEPOINT:
        put_figure(out, " safepoint ms=", event->safepoint.total_ns, NS_PER_MS);
        put_figure(out, " reach=", event->safepoint.reach_ns, NS_PER_MS);
        break;
    case GCLOG_EVENT_NOTICE:
        fprintf(out, " notice %s", gclog_notice_kind_name(event->notice.kind));
        put_figure(out, " ", event->notice.bytes, 1);
        break;
    case GCLOG_EVENT_SAMPLE:
        fprintf(out, " sample %s", gclog_measure_name(event->sample.measure));
        put_figure(out, " ", event->sample.bytes, 1);
        break;
    case GCLOG_EVENT_SETTING:
        fprintf(out, " setting %s: %s", event->setting.name, event->setting.value);
        break;
    case GCLOG_EVENT_CLASS_COUNT:
        put_class_count(out, &event->class_count);
        break;
    case GCLOG_EVENT_UNRECOGNIZED:
        fprintf(out, " unrecognized %s", event->unrecognized);
        break;
    default:
        fprintf(out, " event %d", (int)event->type);
    }
}

static bool put_event(void *out, const gclog_event *event)
{
    fprintf(out, "%" PRId64, event->line);
    put_figure(out, " @", event->clock_ns, NS_PER_S);
    put_figure(out, " #", event->gc_id, 1);
    put_details(out, event);
    fputc('\n', out);
    return true;
}

static bool put_end(void *out, const gclog_jvm *jvm)
{
    fputs("end", out);
    if (jvm->collector != GCLOG_COLLECTOR_UNKNOWN)
        fprintf(out, " %s", gclog_collector_name(jvm->collector));
    put_figure(out, " jdk=", jvm->jdk, 1);
    if (jvm->version[0])
        fprintf(out, " version=%s", jvm->version);
    put_figure(out, " pid=", jvm->pid, 1);
    put_figure(out, " memory=", jvm->memory_bytes, KIB);
    put_figure(out, " initial=", jvm->heap_initial_bytes, KIB);
    put_figure(out, " max=", jvm->heap_max_bytes, KIB);
    put_figure(out, " meta=", jvm->metaspace_max_bytes, KIB);
    put_figure(out, " region=", jvm->region_bytes, KIB);
    put_figure(out, " region~", jvm->inferred_region_bytes, KIB);
    fprintf(out, "%s%s\n", jvm->starts_at_launch ? " launched" : "", jvm->exited ? " exited" : "");
    return true;
}

char *transcript_of(const char *log)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    gclog_parser *parser;
    gclog_sink sink = {out, put_event, put_end};
    assert_int_equal(gclog_parser_new(&parser, "gc.log", &sink, NULL), GCLOG_OK);
    assert_int_equal(gclog_parser_feed(parser, log, strlen(log), NULL), GCLOG_OK);
    if (gclog_parser_finish(parser, NULL) == GCLOG_EFORMAT)
        fputs("no GC log\n", out);
    gclog_parser_free(parser);
    assert_int_equal(fclose(out), 0);
    return text;
}
