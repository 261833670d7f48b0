/* Takes the terminal over, shows a text that scrolls above a status line, and gives it back. */
#ifndef CLI_WATCH_FULL_SCREEN_H
#define CLI_WATCH_FULL_SCREEN_H

#include <stdbool.h>
#include <stddef.h>
#include <termios.h>

struct full_screen {
    int key_fd; /* -1 if there is no keyboard. */
    bool is_taken;
    struct termios modes; /* As they were. */
    size_t rows, columns;
    size_t top; /* How many lines have scrolled away. */
};

/* Whether standard output is a terminal that can be drawn on. */
bool has_full_screen(void);
/* Standard input may be a log, so keys come from the terminal itself. */
void full_screen_open(struct full_screen *screen);
/* Each may be repeated. Taking it also learns its size. */
void full_screen_take(struct full_screen *screen);
void full_screen_give_back(struct full_screen *screen);

/* `text` may have colours, and no other control characters but line ends. `status` may have any. */
void full_screen_draw(struct full_screen *screen, const char *text, const char *status);
/* Scrolls as the keys that wait ask. False if one asks to quit, or the terminal is gone. */
bool full_screen_read_keys(struct full_screen *screen);

#endif
