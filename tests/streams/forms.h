/* Two JVMs' logs, dressed as clusters and log stores hand them out, and what they must give. */
#ifndef TESTS_STREAMS_FORMS_H
#define TESTS_STREAMS_FORMS_H

#include "support/queries.h"

#define STAMP "2026-03-01T08:15:02.123456789Z"
#define FIRST_POD "orders-7d9f-a"
#define SECOND_POD "web"

/* In `line`, ^P is the pod, ^L the line, ^J the line for JSON, ^K for JSON in JSON, ^C for CSV and
 * ^N its number. */
struct form {
    const char *opening, *line, *separator, *closing;
    const char *labels; /* In the order of their names, each with a line end. */
};

struct pod_log {
    const char *pod;
    char *text;
    char **lines;
    size_t count;
};

enum arrangement {
    IN_TURN,
    INTERLEAVED,
    NEWEST_ON_TOP
};

/* Some of a fixture's lines, from line `skipped` on. */
static inline struct pod_log pod_log_of(const char *pod, const char *path, size_t skipped,
                                        size_t most)
{
    size_t length;
    struct pod_log log = {pod, fixture_text(path, &length), calloc(most, sizeof(char *))};
    char *rest = log.text;
    for (size_t i = 0; log.count < most && rest && *rest; i++) {
        char *line = strsep(&rest, "\n");
        if (i >= skipped)
            log.lines[log.count++] = line;
    }
    return log;
}

static inline void pod_log_free(struct pod_log *log)
{
    free(log->text);
    free(log->lines);
}

static inline void put_escaped(FILE *out, const char *text, char style)
{
    for (; *text; text++) {
        if (*text == '"' && style != 'L')
            fputs(style == 'J' ? "\\" : style == 'K' ? "\\\\\\" : "\"", out);
        if (style == 'J' && (*text == '>' || *text == '\t'))
            fprintf(out, "\\u%04x", (unsigned)*text);
        else
            fputc(*text, out);
    }
}

static inline void put_line(FILE *out, const char *pattern, const struct pod_log *log, size_t index)
{
    for (; *pattern; pattern++) {
        if (*pattern != '^')
            fputc(*pattern, out);
        else if (*++pattern == 'P')
            fputs(log->pod, out);
        else if (*pattern == 'N')
            fprintf(out, "%zu", index * 7);
        else
            put_escaped(out, log->lines[index], *pattern);
    }
}

/* The caller frees the text. */
static inline char *dressed(const struct form *form, const struct pod_log *logs, size_t count,
                            enum arrangement arrangement)
{
    char *text;
    size_t size, longest = 0;
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; i < count; i++)
        longest = logs[i].count > longest ? logs[i].count : longest;
    const char *before = form->opening;
    for (size_t step = 0; step < longest * count; step++) {
        size_t place = arrangement == NEWEST_ON_TOP ? longest * count - 1 - step : step;
        const struct pod_log *log = &logs[arrangement == IN_TURN ? place / longest : place % count];
        size_t index = arrangement == IN_TURN ? place % longest : place / count;
        if (index >= log->count)
            continue;
        fputs(before ? before : "", out);
        before = form->separator;
        put_line(out, form->line, log, index);
    }
    fputs(form->closing ? form->closing : "", out);
    fclose(out);
    return text;
}

/* A row for each run, with sums that any lost, doubled or misplaced line would change. */
static inline char *gist_of(const char *input)
{
    return answer_on(
        input,
        "SELECT r.collector, (SELECT printf('%d %.3f %d %d %.2f %.3f', count(*), sum(duration_ms),"
        " sum(heap_before_bytes), sum(old_after_bytes), sum(user_s), sum(uptime_s)) FROM pauses"
        " WHERE run_id = r.id), (SELECT count(*) FROM phases WHERE run_id = r.id),"
        " (SELECT count(*) FROM cycles WHERE run_id = r.id),"
        " (SELECT count(*) FROM safepoints WHERE run_id = r.id),"
        " (SELECT count(*) FROM notices WHERE run_id = r.id) FROM runs r ORDER BY 1, 2");
}

/* That of the logs as files of their own. */
static inline char *clean_gist(const struct pod_log *logs, size_t count)
{
    assert_command("rm -rf clean; mkdir clean", 0, "", "");
    for (size_t i = 0; i < count; i++) {
        char path[64], *text = dressed(&(struct form){.line = "^L\n"}, &logs[i], 1, IN_TURN);
        snprintf(path, sizeof path, "clean/jvm-%zu", i);
        write_text(path, text);
        free(text);
    }
    return gist_of("clean");
}

static inline void assert_gist(const char *input, const char *expected, const char *what)
{
    char *gist = gist_of(input);
    if (strcmp(gist, expected) != 0)
        fail_msg("%s gives\n%sand not\n%s", what, gist, expected);
    free(gist);
}

#define LABELS_QUERY "SELECT source FROM runs ORDER BY 1"

#endif
