#include "analyze/findings/rule.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* From here on, what is live leaves little of an old generation free. */
#define CROWDED_SHARE 0.6

void tell(struct prose *prose, const char *format, ...)
{
    size_t length = strlen(prose->text);
    if (length > 0 && length + 1 < sizeof prose->text)
        prose->text[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prose->text + length, sizeof prose->text - length, format, arguments);
    va_end(arguments);
}

struct counted counted(double count, const char *noun)
{
    struct counted words;
    snprintf(words.text, sizeof words.text, "%.0f %s%s", count, noun, count == 1 ? "" : "s");
    return words;
}

gclog_figure size_in(const json_t *object, const char *key)
{
    return gclog_format_size(number_in(object, key));
}

gclog_figure ms_in(const json_t *object, const char *key)
{
    return gclog_format_time(number_in(object, key) / 1000);
}

const json_t *symptom(const struct facts *facts, const char *key)
{
    return json_object_get(facts->symptoms, key);
}

void cite(struct finding *finding, const json_t *tally, const char *noun)
{
    double count = number_in(tally, "count");
    if (count == 1)
        tell(&finding->evidence, "1 %s took %s.", noun, ms_in(tally, "total_ms").text);
    else
        tell(&finding->evidence, "%s took %s in all, the longest %s.", counted(count, noun).text,
             ms_in(tally, "total_ms").text, ms_in(tally, "max_ms").text);
    finding->where = json_object_get(tally, "worst");
}

double time_share(const struct facts *facts, const json_t *tally)
{
    return ratio(number_in(tally, "total_ms") / 1000, number_in(facts->run, "covered_s"));
}

bool leaks(const json_t *area)
{
    return text_is(area, "verdict", "leaking") ||
           (text_is(area, "verdict", "exhausted") && text_is(area, "pattern", "leak"));
}

bool heap_is_the_cause(const struct facts *facts)
{
    const json_t *heap = facts->heap_verdict;
    return text_is(heap, "verdict", "exhausted") ||
           (leaks(heap) &&
            number_in(heap, "live_bytes") >= CROWDED_SHARE * number_in(heap, "limit_bytes"));
}

const char *log_flag(const struct facts *facts, const char *unified, const char *legacy)
{
    return facts->jvm->format == GCLOG_FORMAT_UNIFIED ? unified : legacy;
}

bool avoids_full_collections(const gclog_jvm *jvm)
{
    return jvm->collector == GCLOG_G1 || jvm->collector == GCLOG_CMS ||
           jvm->collector == GCLOG_SHENANDOAH;
}
