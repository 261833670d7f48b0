/* For tests that write a log as a rotated set. */
#ifndef TESTS_ROTATING_H
#define TESTS_ROTATING_H

#include "watch/watching.h"

#define LEAK FIXTURE("jdk17-g1-leak.log") /* 359 pauses. */
#define GENERATED                                                                                  \
    "gclog generate -Xmx256m --live 40m --alloc rate=40m '-Xlog:gc*::time,uptime,level,tags' "

enum {
    FILES = 6,
    PIECES_A_FILE = 4
};

/* The next `count` lines. */
static inline size_t length_of_lines(const char *text, size_t count)
{
    const char *end = text;
    for (; count > 0 && *end; count--)
        end = strchr(end, '\n') + 1;
    return (size_t)(end - text);
}

static inline size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/*
 * Writes logs/gc.log, and between files runs `rotate` with $n counting from 0. The last piece of a
 * file is not seen before it has been rotated, nor is every third file.
 */
static inline void write_rotating(gclog_watch *watch, const char *text, const char *rotate,
                                  int first)
{
    size_t lines = count_lines(text) / (FILES * PIECES_A_FILE) + 1;
    for (int file = 0; file < FILES; file++) {
        for (int piece = 0; piece < PIECES_A_FILE; piece++) {
            size_t length = length_of_lines(text, lines);
            append_to("logs/gc.log", text, length);
            text += length;
            if (watch && piece + 1 < PIECES_A_FILE && file % 3 != 2)
                catch_up(watch);
        }
        if (file + 1 == FILES)
            break;
        struct outcome outcome = shell("cd logs; n=%d; %s", first + file, rotate);
        assert_int_equal(outcome.status, 0);
        outcome_free(&outcome);
    }
}

#endif
