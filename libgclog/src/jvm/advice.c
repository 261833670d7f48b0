#include "jvm/advice.h"

#include "base/common.h"
#include "jvm/traits.h"

#include <limits.h>

extern const struct advice_row hotspot_advice[], openj9_advice[], native_image_advice[];

/* The JVM that writes a format, and the JDKs in which it does. */
static const struct writer_of_format {
    const struct advice_row *advice;
    int first_jdk;
    int last_jdk;
} writers[] = {
    [GCLOG_FORMAT_LEGACY] = {hotspot_advice, 0, 8},
    [GCLOG_FORMAT_UNIFIED] = {hotspot_advice, 9, INT_MAX},
    [GCLOG_FORMAT_OPENJ9] = {openj9_advice, 0, INT_MAX},
    [GCLOG_FORMAT_NATIVE_IMAGE] = {native_image_advice, 0, INT_MAX},
};

static const char *find_advice(const struct advice_row *row, enum advice advice,
                               const gclog_jvm *jvm, const struct writer_of_format *writer)
{
    int64_t earliest = known_or(jvm->jdk, writer->first_jdk);
    int64_t latest = known_or(jvm->jdk, writer->last_jdk);
    for (; row && row->advice != ADVICE_END; row++)
        if (row->advice == advice && earliest >= row->since_jdk &&
            (row->until_jdk == 0 || latest <= row->until_jdk) &&
            !(row->single_generation && jvm->generational))
            return row->text;
    return NULL;
}

const char *advice_for(const gclog_jvm *jvm, enum advice advice)
{
    bool listed = (size_t)jvm->format < COUNT_OF(writers) && writers[jvm->format].advice;
    const struct writer_of_format *writer = &writers[listed ? jvm->format : GCLOG_FORMAT_LEGACY];
    const char *text = find_advice(traits_of(jvm).advice, advice, jvm, writer);
    if (!text)
        text = find_advice(writer->advice, advice, jvm, writer);
    return text ? text : "";
}
