/* The worst window can always be slid until it ends with a pause, so only those are tried. */
#include "analyze/pauses/worst_windows.h"

#include <stdlib.h>
#include <string.h>

/* Pauses that overlap by less do so through rounded stamps; by more, the clock was set back. */
#define ROUNDING_NS (100 * NS_PER_MS)

void windows_init(struct windows *windows, bool in_depth)
{
    static const int64_t lengths_ns[MAX_WINDOWS] = {NS_PER_S, 10 * NS_PER_S, MINUTE_NS,
                                                    10 * MINUTE_NS};
    *windows = (struct windows){0};
    for (size_t i = 0; i < MAX_WINDOWS; i++)
        if (in_depth || lengths_ns[i] == MINUTE_NS)
            windows->sliding[windows->count++].worst.length_ns = lengths_ns[i];
}

void windows_free(struct windows *windows)
{
    free(windows->spans);
}

static void forget_spans(struct windows *windows, size_t count)
{
    windows->span_count -= count;
    memmove(windows->spans, windows->spans + count, windows->span_count * sizeof *windows->spans);
    for (size_t i = 0; i < windows->count; i++) {
        size_t *oldest = &windows->sliding[i].oldest;
        *oldest = *oldest > count ? *oldest - count : 0;
    }
}

static bool make_room(struct windows *windows)
{
    size_t expired = windows->sliding[windows->count - 1].oldest;
    if (expired > windows->span_count / 2)
        forget_spans(windows, expired);
    windows->failed |= !RESERVE(windows->spans, windows->span_capacity, windows->span_count + 1);
    return !windows->failed;
}

static void slide(struct sliding_window *window, const struct windows *windows, int64_t end_ns)
{
    int64_t start_ns = end_ns - window->worst.length_ns;
    while (windows->spans[window->oldest].end_ns <= start_ns)
        window->oldest++;
    const struct paused_span *oldest = &windows->spans[window->oldest];
    int64_t paused_ns =
        windows->paused_ns - oldest->earlier_ns - max_i64(start_ns - oldest->start_ns, 0);
    if (paused_ns > window->worst.paused_ns) {
        window->worst.paused_ns = paused_ns;
        window->worst.start = moment_at(oldest->pause, max_i64(start_ns, oldest->start_ns));
    }
}

void windows_add(struct windows *windows, const gclog_event *pause)
{
    int64_t start_ns = pause->clock_ns, duration_ns = pause->pause.duration_ns;
    if (!gclog_known(start_ns) || duration_ns <= 0)
        return;
    if (windows->span_count > 0) {
        int64_t previous_end_ns = windows->spans[windows->span_count - 1].end_ns;
        if (start_ns < previous_end_ns - ROUNDING_NS)
            forget_spans(windows, windows->span_count);
        else
            start_ns = max_i64(start_ns, previous_end_ns);
    }
    if (windows->span_count == 0)
        windows->paused_ns = 0;
    if (windows->span_count == windows->span_capacity && !make_room(windows))
        return;
    windows->spans[windows->span_count++] = (struct paused_span){
        start_ns, start_ns + duration_ns, windows->paused_ns, moment_of(pause)};
    windows->paused_ns += duration_ns;
    for (size_t i = 0; i < windows->count; i++)
        slide(&windows->sliding[i], windows, start_ns + duration_ns);
}

size_t worst_windows(struct worst_window *worst, const struct windows *windows, int64_t span_ns)
{
    size_t count = 0;
    for (size_t i = 0; i < windows->count; i++)
        if (windows->sliding[i].worst.paused_ns > 0 &&
            windows->sliding[i].worst.length_ns <= span_ns)
            worst[count++] = windows->sliding[i].worst;
    return count;
}
