#include "watch/live_report.h"

#include "render/values.h"
#include "report/overview.h"

#include <stdlib.h>

enum {
    NARROWEST_TEXT = 20
};

static struct shown status_of(json_t *document, const char *remark)
{
    json_t *runs = value_at(document, "runs"), *run;
    double age_s = NAN;
    size_t i, going = 0;
    json_array_foreach (runs, i, run) {
        age_s = fmin(age_s, number_at(run, "live.last_line_age_s"));
        going += !json_is_true(value_at(run, "live.ended"));
    }
    struct shown status, state = {""};
    if (json_array_size(runs) > 1)
        snprintf(state.text, sizeof state.text, "%zu of %zu runs go on; ", going,
                 json_array_size(runs));
    else if (going == 0)
        snprintf(state.text, sizeof state.text, "ended; ");
    else if (text_at_is(runs, "0.live.previous_verdict", "exhausted"))
        snprintf(state.text, sizeof state.text, "the run before ran out of memory; ");
    else if (value_at(runs, "0.live.previous_verdict"))
        snprintf(state.text, sizeof state.text, "restarted; ");
    struct shown age = show_number(age_s, UNIT_SECONDS);
    if (age_s < 60)
        snprintf(age.text, sizeof age.text, "%.0f s", floor(age_s));
    if (isnan(age_s))
        snprintf(status.text, sizeof status.text, "%s", remark ? remark : "waiting for a GC log");
    else
        snprintf(status.text, sizeof status.text, "%.50slast line %.20s ago%s%.160s", state.text,
                 age.text, remark ? "; " : "", remark ? remark : "");
    return status;
}

bool draw_live_report(struct full_screen *terminal, const struct arguments *arguments,
                      json_t *document, const char *remark)
{
    char *text = NULL;
    size_t length;
    struct screen screen = screen_on(stdout, arguments);
    if (terminal->columns < screen.width)
        screen.width = terminal->columns > NARROWEST_TEXT ? terminal->columns : NARROWEST_TEXT;
    screen.clipped_at = terminal->columns;
    if (!(screen.out = open_memstream(&text, &length)))
        return false;
    if (value_at(document, "runs.0"))
        write_overview(&screen, document);
    bool is_whole = fclose(screen.out) == 0;
    if (is_whole)
        full_screen_draw(terminal, text, status_of(document, remark).text);
    free(text);
    return is_whole;
}
