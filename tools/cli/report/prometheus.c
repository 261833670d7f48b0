/* A report as metrics in Prometheus's text format. docs/monitoring.md lists them. */
#include "report/figures.h"

#include <string.h>

enum {
    MS_PER_S = 1000
};

/* Its HELP and TYPE are written before its first sample, so one without samples is left out. */
struct metric_family {
    FILE *out;
    const char *name;
    const char *type;
    const char *help;
    bool has_samples;
};

struct metric {
    char name[80];
    double divisor;
};

#define EACH_RUN_OF(run, document)                                                                 \
    for (size_t place = 0; ((run) = json_array_get(value_at(document, "runs"), place)); place++)

/* Prometheus wants base units, spelled out. */
static struct metric metric_of(const struct key_figure *figure)
{
    static const struct {
        const char *ours;
        const char *theirs;
        double divisor;
    } suffixes[] = {
        {"_per_s", "_per_second", 1}, {"_s", "_seconds", 1}, {"_ms", "_seconds", MS_PER_S},
        {"_percent", "_ratio", 100},  {"", "", 1},
    };
    size_t length = strlen(figure->name), i = 0;
    while (strlen(suffixes[i].ours) > length ||
           strcmp(figure->name + length - strlen(suffixes[i].ours), suffixes[i].ours) != 0)
        i++;
    struct metric metric = {.divisor = suffixes[i].divisor};
    snprintf(metric.name, sizeof metric.name, "%.*s%s", (int)(length - strlen(suffixes[i].ours)),
             figure->name, suffixes[i].theirs);
    return metric;
}

static void put_heading_once(struct metric_family *family)
{
    if (!family->has_samples)
        fprintf(family->out, "# HELP gclog_%s %s.\n# TYPE gclog_%s %s\n", family->name,
                family->help, family->name, family->type);
    family->has_samples = true;
}

static void put_metric_label(FILE *out, const char *name, const char *value)
{
    if (!value)
        return;
    fprintf(out, ",%s=\"", name);
    for (const char *at = value; *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc((unsigned char)*at < ' ' ? '?' : *at, out);
    }
    fputc('"', out);
}

/* `labels` are names and values in turn, up to a NULL name. An unknown value has no sample. */
static void put_sample(struct metric_family *family, const char *suffix, json_t *run,
                       const char *const *labels, double value)
{
    FILE *out = family->out;
    if (isnan(value))
        return;
    put_heading_once(family);
    fprintf(out, "gclog_%s%s{run=\"%.0f\"", family->name, suffix, number_at(run, "id"));
    put_metric_label(out, "log", text_at(run, value_at(run, "live") ? "live.log" : "name"));
    put_metric_label(out, "source", text_at(run, "source"));
    for (; labels && *labels; labels += 2)
        put_metric_label(out, labels[0], labels[1]);
    /* A count of bytes passes twelve digits within hours. */
    fprintf(out, value == floor(value) ? "} %.0f\n" : "} %.12g\n", value);
}

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void put_numbers(struct metric_family family, json_t *document, const char *path,
                        double divisor)
{
    json_t *run;
    EACH_RUN_OF (run, document) {
        json_t *value = value_at(run, path);
        put_sample(&family, "", run, NULL,
                   json_is_boolean(value) ? json_is_true(value) : number_at(run, path) / divisor);
    }
}

static void put_conclusions(FILE *out, json_t *document)
{
    static const char *const verdicts[] = {"stable", "rising", "leaking", "exhausted", "unknown"};
    struct metric_family verdict = {out, "verdict", "gauge",
                                    "1 for the memory verdict of the run, 0 for the others"};
    struct metric_family findings = {out, "finding", "gauge", "1 for each finding about the run"};
    json_t *run, *finding;
    size_t i;
    EACH_RUN_OF (run, document)
        for (i = 0; i < COUNT_OF(verdicts); i++)
            put_sample(&verdict, "", run, LABELS("verdict", verdicts[i]),
                       text_at_is(run, "oom.verdict", verdicts[i]));
    EACH_RUN_OF (run, document)
        json_array_foreach (value_at(run, "findings"), i, finding)
            put_sample(
                &findings, "", run,
                LABELS("id", text_at(finding, "id"), "severity", text_at(finding, "severity")), 1);
}

void write_prometheus(const struct screen *screen, json_t *document)
{
    put_conclusions(screen->out, document);
    for (const struct key_figure *figure = key_figures; figure->name; figure++) {
        struct metric metric = metric_of(figure);
        put_numbers((struct metric_family){screen->out, metric.name, "gauge", figure->label},
                    document, figure->path, metric.divisor);
    }
}

static double pauses_up_to(json_t *run, double bound_ms)
{
    double count = 0;
    size_t i;
    json_t *bin;
    json_array_foreach (value_at(run, "pauses.histogram"), i, bin)
        count += number_at(bin, "up_to_ms") <= bound_ms ? number_at(bin, "count") : 0;
    return count;
}

static void put_pause_histogram(FILE *out, json_t *document)
{
    /* Each is a bound of the report's own bins, so the counts are exact. */
    static const double bounds_ms[] = {0.1, 1,   2,    5,    10,   20,    50,    100,
                                       200, 500, 1000, 2000, 5000, 10000, 20000, 50000};
    struct metric_family family = {out, "pause_seconds", "histogram",
                                   "Pauses in which the collector stopped the application"};
    json_t *run;
    EACH_RUN_OF (run, document) {
        double count = number_at(run, "pauses.count");
        /* Where only the longest pauses are logged, there is no total, and no distribution. */
        if (!value_at(run, "pauses.total_ms"))
            continue;
        for (size_t i = 0; i < COUNT_OF(bounds_ms); i++) {
            char bound[16];
            snprintf(bound, sizeof bound, "%g", bounds_ms[i] / MS_PER_S);
            put_sample(&family, "_bucket", run, LABELS("le", bound),
                       pauses_up_to(run, bounds_ms[i]));
        }
        put_sample(&family, "_bucket", run, LABELS("le", "+Inf"), count);
        put_sample(&family, "_sum", run, NULL, number_at(run, "pauses.total_ms") / MS_PER_S);
        put_sample(&family, "_count", run, NULL, count);
    }
}

/* A counter that first appears at 1 shows no increase, so every kind starts at 0. */
static void put_by_kind(struct metric_family family, json_t *document, const char *key,
                        double divisor)
{
    json_t *run, *row;
    EACH_RUN_OF (run, document) {
        for (gclog_pause_kind kind = 0;
             kind <= GCLOG_PAUSE_OTHER && value_at(run, "pauses.total_ms"); kind++) {
            const char *name = gclog_pause_kind_name(kind);
            double value = 0;
            size_t i;
            json_array_foreach (value_at(run, "pauses.by_kind"), i, row)
                value += text_at_is(row, "kind", name) ? number_at(row, key) / divisor : 0;
            put_sample(&family, "", run, LABELS("kind", name), value);
        }
    }
}

/* `zero_path` is that of a figure which is known if the log would show such a wait. */
static void put_waits(struct metric_family family, json_t *document, const char *path,
                      const char *zero_path)
{
    json_t *run;
    EACH_RUN_OF (run, document) {
        json_t *tally = value_at(run, path);
        if (!tally && !(zero_path && value_at(run, zero_path)))
            continue;
        put_sample(&family, "_sum", run, NULL, tally ? number_at(tally, "total_ms") / MS_PER_S : 0);
        put_sample(&family, "_count", run, NULL, tally ? number_at(tally, "count") : 0);
    }
}

static void put_counters(FILE *out, json_t *document)
{
    put_pause_histogram(out, document);
    put_by_kind((struct metric_family){out, "gc_pauses_total", "counter", "Pauses of each kind"},
                document, "count", 1);
    put_by_kind((struct metric_family){out, "gc_paused_seconds_total", "counter",
                                       "Time in the pauses of each kind"},
                document, "total_ms", MS_PER_S);
    put_numbers((struct metric_family){out, "allocated_bytes_total", "counter",
                                       "Allocated, up to the last collection"},
                document, "allocation.bytes", 1);
    put_numbers((struct metric_family){out, "promoted_bytes_total", "counter",
                                       "Moved to the old generation"},
                document, "promotion.bytes", 1);
    put_waits((struct metric_family){out, "stall_seconds", "summary",
                                     "Waits of a thread for a concurrent collector"},
              document, "stalls", "stalled_percent");
    put_waits((struct metric_family){out, "safepoint_seconds", "summary",
                                     "Safepoints, those of pauses among them"},
              document, "safepoints", NULL);
    put_waits((struct metric_family){out, "time_to_safepoint_seconds", "summary",
                                     "Waits for all threads to reach a safepoint"},
              document, "safepoints.reach", NULL);
}

static void put_standing(FILE *out, json_t *document)
{
    put_numbers((struct metric_family){out, "last_line_age_seconds", "gauge",
                                       "Time since the last line of the run was written"},
                document, "live.last_line_age_s", 1);
    put_numbers((struct metric_family){out, "ended", "gauge", "1 once the run has ended"}, document,
                "live.ended", 1);
    put_numbers((struct metric_family){out, "restarts", "gauge",
                                       "Runs in a row before this one that ended without an exit"},
                document, "live.restarts", 1);
    struct metric_family previous = {out, "previous_verdict", "gauge",
                                     "1 for the last verdict of the run that this one replaced"};
    struct metric_family info = {out, "run_info", "gauge", "What the log tells of the JVM"};
    json_t *run;
    EACH_RUN_OF (run, document)
        if (value_at(run, "live.previous_verdict"))
            put_sample(&previous, "", run, LABELS("verdict", text_at(run, "live.previous_verdict")),
                       1);
    EACH_RUN_OF (run, document) {
        struct shown jdk = show(run, "jvm.jdk", UNIT_COUNT);
        put_sample(&info, "", run,
                   LABELS("collector", text_at(run, "collector"), "jdk",
                          value_at(run, "jvm.jdk") ? jdk.text : NULL, "service",
                          text_at(run, "service")),
                   1);
    }
}

void write_live_metrics(const struct screen *screen, json_t *document)
{
    FILE *out = screen->out;
    put_heading_once(&(struct metric_family){out, "build_info", "gauge", "The version of gclog"});
    fprintf(out, "gclog_build_info{version=\"%s\"} 1\n", gclog_version());
    put_heading_once(
        &(struct metric_family){out, "watched_runs", "gauge", "Runs that have metrics"});
    fprintf(out, "gclog_watched_runs %zu\n", json_array_size(value_at(document, "runs")));
    write_prometheus(screen, document);
    put_counters(out, document);
    put_standing(out, document);
}
