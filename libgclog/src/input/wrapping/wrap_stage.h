/* Lines pass straight through, or lose their wrapping, or wait until it is known. */
#ifndef INPUT_WRAPPING_WRAP_STAGE_H
#define INPUT_WRAPPING_WRAP_STAGE_H

#include "input/wrapping/lookahead.h"
#include "input/wrapping/unwrap.h"

enum wrap_mode {
    WRAP_UNDECIDED,
    WRAP_KNOWN,
    WRAP_BARE /* For good: anything before the JVM's text is from now on an application's. */
};

struct wrap_stage {
    enum wrap_mode mode;
    bool has_begun;   /* A line has been held. */
    bool in_run_up;   /* These lines are from the middle of a file, and are not wanted. */
    bool trusts_next; /* The next line was the JVM's on an earlier reading. */
    struct unwrapper unwrapper;
    struct lookahead lookahead;
};

/* Of memory that need not be zeroed. */
void wrap_stage_open(struct wrap_stage *wrap, struct line_stage *stage, line_fn take,
                     void *context);
void wrap_stage_start(struct wrap_stage *wrap);
void wrap_stage_feed(struct wrap_stage *wrap, const struct line *raw);
/* Lets the held lines go under the likeliest wrapping. Unless `must`, only if there is one. */
void wrap_stage_release(struct wrap_stage *wrap, bool must);
void wrap_stage_finish(struct wrap_stage *wrap);

#endif
