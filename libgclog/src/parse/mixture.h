/* Notices that lines which nothing tells apart are not one JVM's, or not in its order. */
#ifndef PARSE_MIXTURE_H
#define PARSE_MIXTURE_H

#include <gclog/events.h>

struct mixture {
    int64_t signs; /* In the stream. One or two may be files that were joined in the wrong order. */

    /* Of the stretch. */
    int64_t last_id, highest_id;
    int64_t origin_ms, origin_before_ms;
    int64_t silence_start_ns, silence_end_ns; /* The longest. */
};

void mixture_start_stretch(struct mixture *mixture);
void mixture_note_silence(struct mixture *mixture, int64_t start_ns, int64_t end_ns);
/* These two return whether there have now been too many signs. */
bool mixture_note_pause(struct mixture *mixture, const gclog_jvm *jvm, const gclog_event *event);
/* The clock has fallen back to this reading. */
bool mixture_note_fall(struct mixture *mixture, int64_t reading_ns);

#endif
