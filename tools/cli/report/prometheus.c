/* The key figures in Prometheus's text format, for the node exporter's textfile collector. */
#include "report/figures.h"

#include <string.h>

struct metric {
    char name[80];
    double divisor;
};

/* Prometheus wants base units, spelled out. */
static struct metric metric_of(const struct key_figure *figure)
{
    static const struct {
        const char *ours;
        const char *theirs;
        double divisor;
    } suffixes[] = {
        {"_per_s", "_per_second", 1}, {"_s", "_seconds", 1}, {"_ms", "_seconds", 1000},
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

static void put_family(FILE *out, const char *name, const char *help)
{
    fprintf(out, "# HELP gclog_%s %s.\n# TYPE gclog_%s gauge\n", name, help, name);
}

static void put_label_value(FILE *out, const char *name, const char *value)
{
    fprintf(out, ",%s=\"", name);
    for (const char *at = value; at && *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc((unsigned char)*at < ' ' ? '?' : *at, out);
    }
    fputc('"', out);
}

/* Leaves the labels open, for more. */
static void start_sample(FILE *out, const char *name, json_t *run)
{
    fprintf(out, "gclog_%s{run=\"%.0f\"", name, number_at(run, "id"));
    put_label_value(out, "log", text_at(run, "name"));
    if (value_at(run, "source"))
        put_label_value(out, "source", text_at(run, "source"));
}

static void put_figure(FILE *out, json_t *runs, const struct key_figure *figure)
{
    struct metric metric = metric_of(figure);
    size_t i, written = 0;
    json_t *run;
    json_array_foreach (runs, i, run) {
        if (!value_at(run, figure->path))
            continue;
        if (written++ == 0)
            put_family(out, metric.name, figure->label);
        start_sample(out, metric.name, run);
        fprintf(out, "} %.12g\n", number_at(run, figure->path) / metric.divisor);
    }
}

void write_prometheus(const struct screen *screen, json_t *document)
{
    static const char *const verdicts[] = {"stable", "rising", "leaking", "exhausted", "unknown"};
    FILE *out = screen->out;
    json_t *runs = value_at(document, "runs"), *run, *finding;
    size_t i, j;
    put_family(out, "verdict", "1 for the memory verdict of the run, 0 for the others");
    json_array_foreach (runs, i, run) {
        for (j = 0; j < COUNT_OF(verdicts); j++) {
            start_sample(out, "verdict", run);
            fprintf(out, ",verdict=\"%s\"} %d\n", verdicts[j],
                    text_at_is(run, "oom.verdict", verdicts[j]));
        }
    }
    put_family(out, "finding", "1 for each finding about the run");
    json_array_foreach (runs, i, run) {
        json_array_foreach (value_at(run, "findings"), j, finding) {
            start_sample(out, "finding", run);
            fprintf(out, ",id=\"%s\",severity=\"%s\"} 1\n", text_at(finding, "id"),
                    text_at(finding, "severity"));
        }
    }
    for (const struct key_figure *figure = key_figures; figure->name; figure++)
        put_figure(out, runs, figure);
}
