#include "render/screen.h"

#include "escape.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    NARROWEST = 60,
    WIDEST = 100, /* Longer lines of prose are hard to read. */
    LONGEST_PARAGRAPH = 4096
};

struct screen screen_on(FILE *out, const struct arguments *arguments)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool refused = (no_color && *no_color) || (terminal && strcmp(terminal, "dumb") == 0);
    struct screen screen = {out, isatty(fileno(out)) && !refused, WIDEST, arguments};
    struct winsize size;
    if (ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_col < WIDEST)
        screen.width = size.ws_col > NARROWEST ? size.ws_col : NARROWEST;
    return screen;
}

enum ink ink_of(const char *word)
{
    static const struct {
        const char *word;
        enum ink ink;
    } inks[] = {
        {"exhausted", INK_BAD}, {"leaking", INK_BAD},     {"critical", INK_BAD},
        {"fail", INK_BAD},      {"warning", INK_WARNING}, {"rising", INK_WARNING},
        {"worse", INK_WARNING}, {"unknown", INK_NOTE},    {"info", INK_NOTE},
        {"stable", INK_GOOD},   {"pass", INK_GOOD},       {"better", INK_GOOD},
        {"good", INK_GOOD},     {"neutral", INK_NOTE},
    };
    for (size_t i = 0; word && i < COUNT_OF(inks); i++)
        if (strcasecmp(word, inks[i].word) == 0)
            return inks[i].ink;
    return INK_PLAIN;
}

size_t put_ink(const struct screen *screen, enum ink ink, const char *text)
{
    static const char *const codes[] = {
        [INK_BOLD] = "1",  [INK_DIM] = "2",        [INK_GOOD] = "1;32",
        [INK_NOTE] = "36", [INK_WARNING] = "1;33", [INK_BAD] = "1;31",
    };
    bool painted = screen->colour && ink != INK_PLAIN;
    if (painted)
        fprintf(screen->out, "\033[%sm", codes[ink]);
    size_t columns = put_safe(screen->out, text);
    if (painted)
        fputs("\033[0m", screen->out);
    return columns;
}

void put_spaces(const struct screen *screen, size_t from_column, size_t to_column)
{
    if (to_column > from_column)
        fprintf(screen->out, "%*s", (int)(to_column - from_column), "");
}

/* Where to end the line that starts at `text`: after the last word that fits, or else the first. */
static char *line_end(char *text, size_t room)
{
    char *end = strchrnul(text, ' ');
    while (*end) {
        char *next = strchrnul(end + 1, ' '), kept = *next;
        *next = '\0';
        bool fits = safe_width(text) <= room;
        *next = kept;
        if (!fits)
            break;
        end = next;
    }
    return end;
}

void put_wrapped(const struct screen *screen, size_t column, size_t indent, enum ink ink,
                 const char *format, ...)
{
    char paragraph[LONGEST_PARAGRAPH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(paragraph, sizeof paragraph, format, arguments);
    va_end(arguments);
    for (char *line = paragraph; line; column = 0) {
        put_spaces(screen, column, indent);
        column = column > indent ? column : indent;
        char *end = line_end(line, screen->width > column ? screen->width - column : 0);
        char *rest = *end ? end + 1 : NULL;
        *end = '\0';
        put_ink(screen, ink, line);
        fputc('\n', screen->out);
        line = rest;
    }
}

void put_heading(const struct screen *screen, const char *title)
{
    fputc('\n', screen->out);
    put_wrapped(screen, 0, 0, INK_BOLD, "%s", title);
}

void put_label(const struct screen *screen, const char *label)
{
    put_spaces(screen, put_ink(screen, INK_BOLD, label), LABEL_WIDTH);
}
