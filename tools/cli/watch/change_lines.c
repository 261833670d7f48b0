#include "watch/change_lines.h"

#include "escape.h"
#include "render/values.h"

#include <time.h>

static void put_line(FILE *out, json_t *run, const char *what, const char *which, const char *text)
{
    char date[sizeof "2027-01-02T16:30:45Z"];
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    fprintf(out, "%s ", date);
    put_safe(out, text_at(run, value_at(run, "source") ? "source" : "live.log"));
    fprintf(out, ", run %.0f: %s%s%s", number_at(run, "id"), what, which ? " " : "",
            which ? which : "");
    if (text) {
        fputs(": ", out);
        put_safe(out, text);
    }
    fputc('\n', out);
}

static json_t *item_with_id_of(json_t *items, json_t *other)
{
    size_t i;
    json_t *item;
    json_array_foreach (items, i, item)
        if (json_equal(value_at(item, "id"), value_at(other, "id")))
            return item;
    return NULL;
}

static bool differs(json_t *before, json_t *now, const char *path)
{
    return !json_equal(value_at(before, path), value_at(now, path));
}

static void write_changes_of_run(FILE *out, json_t *before, json_t *run)
{
    if (differs(before, run, "oom.verdict"))
        put_line(out, run, "verdict", text_at(run, "oom.verdict"), text_at(run, "oom.summary"));
    json_t *earlier = value_at(before, "findings"), *findings = value_at(run, "findings"), *finding;
    size_t i;
    json_array_foreach (findings, i, finding)
        if (differs(item_with_id_of(earlier, finding), finding, "severity"))
            put_line(out, run, text_at(finding, "severity"), text_at(finding, "id"),
                     text_at(finding, "title"));
    json_array_foreach (earlier, i, finding)
        if (!item_with_id_of(findings, finding))
            put_line(out, run, "cleared", text_at(finding, "id"), NULL);
    bool has_ended = json_is_true(value_at(run, "live.ended"));
    if (has_ended != json_is_true(value_at(before, "live.ended")))
        put_line(out, run, has_ended ? "ended" : "goes on", NULL, NULL);
}

void write_changes(FILE *out, json_t *before, json_t *now)
{
    size_t i;
    json_t *run;
    json_array_foreach (value_at(now, "runs"), i, run)
        if (before || !json_is_true(value_at(run, "live.past")))
            write_changes_of_run(out, item_with_id_of(value_at(before, "runs"), run), run);
}
