/*
 * Bytes to the lines that the JVM wrote: without line ends, byte-order marks, NUL runs, or what a
 * container, service or log store put around each line, and each with the label of its source.
 * How the bytes are cut into blocks never matters.
 */
#ifndef INPUT_LINES_LINES_H
#define INPUT_LINES_LINES_H

#include "input/lines/line_stage.h"
#include "input/wrapping/wrapping.h"

struct lines;

/* NULL without memory. */
struct lines *lines_new(jvm_text_test is_jvm_text, lines_fn take, void *context);
void lines_free(struct lines *lines); /* Accepts NULL. */

/* Starts on a file. */
void lines_start(struct lines *lines);
/* Starts in the middle of one. Until lines_arrive(), lines have numbers below 1. */
void lines_start_run_up(struct lines *lines, int64_t offset);
/* The next byte starts the line with this number, which was a JVM's on an earlier reading. */
void lines_arrive(struct lines *lines, int64_t number);

/* Starts on the stored edges of parts, at the line with this number. They are no export. */
void lines_start_edges(struct lines *lines, int64_t number);

/*
 * Whether all lines so far have had one form, each on a raw line of its own, so that reading could
 * go on at any other. Then *wrapping is theirs, or NULL for bare lines.
 */
bool lines_are_uniform(const struct lines *lines, const struct wrapping **wrapping);
/* Drops the waiting lines, and goes on at another such line. The labels keep their numbers. */
void lines_move_to(struct lines *lines, const struct wrapping *wrapping, int64_t offset,
                   int64_t number);

/* Passes on the lines of a block, but for those that must wait for later ones. */
void lines_feed(struct lines *lines, const char *bytes, size_t length);
/* Nothing may come for a while: passes on the waiting lines, if their wrapping is likely. */
void lines_hurry(struct lines *lines);
/* The end. An export that is cut short is a failure, unless it `may_be_cut`. */
void lines_finish(struct lines *lines, bool may_be_cut);

/* It has the labels, and any failure. */
struct line_stage *lines_stage(struct lines *lines);
/* Whether reading could start again at a line's offset. It cannot in an export. */
bool lines_have_offsets(const struct lines *lines);

#endif
