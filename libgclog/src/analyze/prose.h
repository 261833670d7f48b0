/* Sentences for people, in buffers that need no freeing. What does not fit is cut off. */
#ifndef ANALYZE_PROSE_H
#define ANALYZE_PROSE_H

#include <gclog/base.h>

/* Empty if there is nothing to say. */
struct prose {
    char text[640];
};

struct prose phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds to the end, after a space if there is text on both sides. */
void tell(struct prose *prose, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* "1 full collection", "12 full collections". */
struct prose counted(int64_t count, const char *noun);

/* For the arguments of phrase() and tell(). */
#define SIZE(bytes) (gclog_format_size((double)(bytes)).text)
#define TIME(seconds) (gclog_format_time(seconds).text)
#define TIME_MS(ms) TIME((ms) / 1000)

#endif
