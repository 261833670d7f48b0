/* A log's events as lines of text, so that a test can state all of them at once. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "support/support.h"

/*
 * Each line has the log's line number, "@" and the clock in seconds, and what is known of the
 * event, with pools as before>after/capacity in KiB. A line "end" sums up each JVM. The caller
 * frees the text.
 */
char *transcript_of(const char *log);

#define assert_transcript(log, expected)                                                           \
    do {                                                                                           \
        char *transcript = transcript_of(log);                                                     \
        assert_string_equal(transcript, expected);                                                 \
        free(transcript);                                                                          \
    } while (0)

#endif
