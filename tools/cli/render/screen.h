/* Text for people: colour where it is welcome, and lines that fit. All text goes out safely. */
#ifndef CLI_RENDER_SCREEN_H
#define CLI_RENDER_SCREEN_H

#include "command.h"

struct screen {
    FILE *out;
    bool colour; /* Only on a terminal, and not under NO_COLOR. */
    size_t width;
    const struct arguments *arguments;
    size_t clipped_at; /* If not 0, what lies past this column is not seen. */
};

enum ink {
    INK_PLAIN,
    INK_BOLD,
    INK_DIM,
    INK_GOOD,
    INK_NOTE,
    INK_WARNING,
    INK_BAD
};

enum {
    LABEL_WIDTH = 15
};

struct screen screen_on(FILE *out, const struct arguments *arguments);

/* The colour of a verdict, a severity or the result of a check. NULL is plain. */
enum ink ink_of(const char *word);

/* Returns the columns taken. */
size_t put_ink(const struct screen *screen, enum ink ink, const char *text);
void put_spaces(const struct screen *screen, size_t from_column, size_t to_column);
/* Words from `column` on, wrapped to lines that start at `indent`, and the end of the line. */
void put_wrapped(const struct screen *screen, size_t column, size_t indent, enum ink ink,
                 const char *format, ...) __attribute__((format(printf, 5, 6)));
/* A blank line and a title. */
void put_heading(const struct screen *screen, const char *title);
/* A label, padded to LABEL_WIDTH. */
void put_label(const struct screen *screen, const char *label);
/* A label and its wrapped text. */
#define put_field(screen, label, ...)                                                              \
    (put_label(screen, label),                                                                     \
     put_wrapped(screen, LABEL_WIDTH, LABEL_WIDTH, INK_PLAIN, __VA_ARGS__))

#endif
