/* What a container or service has put around each line: a JSON record, a prefix, or both. */
#ifndef INPUT_WRAPPING_WRAPPING_H
#define INPUT_WRAPPING_WRAPPING_H

#include "input/exports/json_field.h"
#include "input/lines/line.h"
#include "input/wrapping/prefix.h"

struct wrapping {
    struct json_key key;  /* Of length 0 if the lines are not JSON. */
    bool keeps_line_ends; /* As Docker's records do, so one without is a part of a line. */
    struct prefix prefix;
};

static inline bool wrapping_is_none(const struct wrapping *wrapping)
{
    return wrapping->key.length == 0 && wrapping->prefix.length == 0;
}

/* False if the line does not show where the JVM's text starts. */
bool wrapping_learn(struct wrapping *wrapping, jvm_text_test is_jvm_text, const struct line *line);
bool wrapping_fits(const struct wrapping *wrapping, const struct line *line);
/* Whether the line starts with this wrapping word for word, numbers aside, or with its shape and
 * then a JVM's text. */
bool wrapping_is_on(const struct wrapping *wrapping, jvm_text_test is_jvm_text,
                    const struct line *line);
/* Whether `longer` is `wrapping` and then more: what an application wrote before a quotation. */
bool wrapping_leads(const struct wrapping *wrapping, const struct wrapping *longer);

#endif
