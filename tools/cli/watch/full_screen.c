#include "watch/full_screen.h"

#include "command.h"
#include "escape.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The other screen, no cursor and no wrapping of lines. */
#define TAKE "\033[?1049h\033[?25l\033[?7l"
#define GIVE_BACK "\033[0m\033[?7h\033[?25h\033[?1049l"

enum {
    USUAL_ROWS = 24,
    USUAL_COLUMNS = 80,
    LONGEST_CHARACTER = 4
};

bool has_full_screen(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void full_screen_open(struct full_screen *screen)
{
    /* Not /dev/tty, which a container may lack. A terminal is opened for reading and writing. */
    bool has_keys = tcgetpgrp(STDOUT_FILENO) == getpgrp() &&
                    (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDWR;
    *screen = (struct full_screen){.key_fd = has_keys ? STDOUT_FILENO : -1};
}

void full_screen_take(struct full_screen *screen)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    screen->rows = size.ws_row ? size.ws_row : USUAL_ROWS;
    screen->columns = size.ws_col ? size.ws_col : USUAL_COLUMNS;
    if (screen->is_taken)
        return;
    if (screen->key_fd >= 0 && tcgetattr(screen->key_fd, &screen->modes) == 0) {
        struct termios modes = screen->modes;
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        modes.c_cc[VMIN] = 1;
        modes.c_cc[VTIME] = 0;
        tcsetattr(screen->key_fd, TCSANOW, &modes);
    }
    fputs(TAKE, stdout);
    screen->is_taken = true;
}

void full_screen_give_back(struct full_screen *screen)
{
    if (!screen->is_taken)
        return;
    fputs(GIVE_BACK, stdout);
    fflush(stdout);
    if (screen->key_fd >= 0)
        tcsetattr(screen->key_fd, TCSAFLUSH, &screen->modes);
    screen->is_taken = false;
}

/* The length of the colour or the character at `at`, and the columns that it takes. */
static size_t measure(size_t *columns, const char *at)
{
    *columns = 0;
    if (*at == '\033')
        return strcspn(at, "m") + 1;
    char character[LONGEST_CHARACTER + 1] = {*at};
    size_t length = 1;
    for (; length < LONGEST_CHARACTER && (at[length] & 0xc0) == 0x80; length++)
        character[length] = at[length];
    *columns = safe_width(character);
    return length;
}

/* A line that is too long ends in an ellipsis, so that half a number is not taken for a number. */
static void put_clipped(FILE *out, const char *line, const char *end, size_t room)
{
    const char *cut = line, *at = line;
    size_t used = 0;
    while (at < end && used <= room) {
        size_t columns;
        at += measure(&columns, at);
        used += columns;
        cut = used < room ? at : cut;
    }
    fwrite(line, 1, (size_t)((used > room ? cut : end) - line), out);
    fputs(used > room ? "…\033[0m" : "\033[0m", out);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static void put_status(FILE *out, const struct full_screen *screen, const char *status,
                       bool scrolls)
{
    char *line = NULL;
    size_t length = 0;
    FILE *safe = open_memstream(&line, &length);
    if (!safe)
        return;
    const char *keys = screen->key_fd < 0 ? "" : scrolls ? "q quits, ↑↓ scroll" : "q quits";
    size_t used = put_safe(safe, status), wanted = used + 2 + safe_width(keys);
    if (wanted <= screen->columns)
        fprintf(safe, "%*s%s", (int)(screen->columns - wanted + 2), "", keys);
    else if (used < screen->columns)
        fprintf(safe, "%*s", (int)(screen->columns - used), "");
    fprintf(out, "\033[%zuH\033[K\033[7m", screen->rows);
    if (fclose(safe) == 0)
        put_clipped(out, line, line + length, screen->columns);
    free(line);
}

void full_screen_draw(struct full_screen *screen, const char *text, const char *status)
{
    size_t lines = count_lines(text), rows = screen->rows - 1;
    size_t lowest_top = lines > rows ? lines - rows : 0;
    screen->top = screen->top < lowest_top ? screen->top : lowest_top;
    for (size_t i = 0; i < screen->top; i++)
        text = strchr(text, '\n') + 1;
    for (size_t row = 1; row <= rows; row++) {
        const char *end = strchrnul(text, '\n');
        printf("\033[%zuH\033[K", row);
        put_clipped(stdout, text, end, screen->columns);
        text = *end ? end + 1 : end;
    }
    put_status(stdout, screen, status, lowest_top > 0);
    fflush(stdout);
}

static void scroll(struct full_screen *screen, const char *keys)
{
    static const struct {
        const char *key;
        int lines, pages;
    } moves[] = {
        {"\033[A", -1, 0},  {"\033[B", 1, 0},  {"k", -1, 0}, {"j", 1, 0},
        {"\033[5~", 0, -1}, {"\033[6~", 0, 1}, {"b", 0, -1}, {" ", 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (strncmp(keys, moves[i].key, strlen(moves[i].key)) != 0)
            continue;
        long top = (long)screen->top + moves[i].lines + moves[i].pages * ((long)screen->rows - 1);
        screen->top = top > 0 ? (size_t)top : 0;
    }
}

bool full_screen_read_keys(struct full_screen *screen)
{
    char keys[64];
    ssize_t count = read(screen->key_fd, keys, sizeof keys - 1);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    keys[count] = '\0';
    for (const char *at = keys; *at; at++)
        scroll(screen, at);
    return !strchr(keys, 'q');
}
