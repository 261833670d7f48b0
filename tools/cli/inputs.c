#include "inputs.h"

#include "messages.h"

#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};
static const double QUIET_START_S = 0.3;
static const double REDRAW_S = 0.1;

double monotonic_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool draw(void *context, int64_t done, int64_t total)
{
    struct progress_bar *bar = context;
    double now = monotonic_s();
    if (now - bar->started_s < QUIET_START_S || now - bar->drawn_s < REDRAW_S)
        return true;
    bar->drawn_s = now;
    fputs("\r\033[KReading ", stderr);
    if (total >= done && total > 0) {
        for (int i = 0; i < BAR_WIDTH; i++)
            fputs(i < BAR_WIDTH * done / total ? "█" : "░", stderr);
        fprintf(stderr, " %3d%% of %s", (int)(100 * done / total),
                gclog_format_size((double)total).text);
    } else {
        fputs(gclog_format_size((double)done).text, stderr);
    }
    return true;
}

void progress_clear(struct progress_bar *bar)
{
    if (bar->drawn_s > 0)
        fputs("\r\033[K", stderr);
    bar->drawn_s = 0;
}

static void tell(void *context, const char *message)
{
    progress_clear(context);
    say("%s", message);
}

gclog_ingest_options progress_options(struct progress_bar *bar)
{
    *bar = (struct progress_bar){.started_s = monotonic_s()};
    return (gclog_ingest_options){
        .context = bar, .note = tell, .progress = isatty(STDERR_FILENO) ? draw : NULL};
}

enum exit_status require_inputs(const struct command *command, size_t count)
{
    if (count > 0)
        return EXIT_DONE;
    return usage_error(command, "%s needs a log, a folder, an archive or a database to read.",
                       command->name);
}

enum exit_status load_inputs(gclog_db **db, const struct command *command,
                             const char *const *inputs, size_t count)
{
    *db = NULL;
    if (require_inputs(command, count) != EXIT_DONE)
        return EXIT_USAGE;
    struct progress_bar bar;
    gclog_ingest_options options = progress_options(&bar);
    gclog_error error;
    gclog_status status = gclog_db_load(db, inputs, count, &options, &error);
    progress_clear(&bar);
    return exit_for(status, &error);
}
