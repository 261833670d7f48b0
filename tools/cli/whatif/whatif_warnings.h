/* What a reader must know before relying on a prediction. It stands right below the answer. */
#ifndef CLI_WHATIF_WHATIF_WARNINGS_H
#define CLI_WHATIF_WHATIF_WARNINGS_H

#include "render/table.h"

enum {
    FLAGS_SIZE = 4096
};

struct flags_line {
    char text[FLAGS_SIZE];
};

/* The texts of a list, each after a space. */
struct flags_line flags_in_line(json_t *flags);

/* Whether the real JVM died of something that the replay lacks. */
bool misses_death(json_t *document);
/* Whether a note changes how the answer is to be read, and so is among the warnings. */
bool is_warning_note(json_t *note);
void put_whatif_warnings(const struct screen *screen, json_t *document);

#endif
