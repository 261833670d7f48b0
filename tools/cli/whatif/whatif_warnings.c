#include "whatif/whatif_warnings.h"

#include <string.h>

bool misses_death(json_t *document)
{
    return json_is_true(value_at(document, "check.misses_death"));
}

struct flags_line flags_in_line(json_t *flags)
{
    struct flags_line line = {""};
    for (size_t i = 0; i < json_array_size(flags); i++)
        snprintf(line.text + strlen(line.text), sizeof line.text - strlen(line.text), " %s",
                 text_at(json_array_get(flags, i), ""));
    return line;
}

/* The answer rests on a level live set, which this log does not show. */
static void put_rise(const struct screen *screen, json_t *document)
{
    if (json_is_true(value_at(document, "workload.rising")))
        put_wrapped(
            screen, 0, 0, INK_WARNING,
            "The live set is still rising at the end of the log. No leak is confirmed, so "
            "it is taken to rise no further; `gclog oom` tells how long is left if it does.");
}

static void put_refused_flags(const struct screen *screen, json_t *document)
{
    json_t *flags = value_at(document, "refused_flags");
    if (json_array_size(flags) > 0)
        put_wrapped(screen, 0, 0, INK_BAD,
                    "JDK %.0f does not start with these flags of the log:%s. `gclog flags --jdk "
                    "%.0f` tells what to use instead.",
                    number_at(document, "predicted.jdk"), flags_in_line(flags).text,
                    number_at(document, "predicted.jdk"));
}

static bool have_same_pauses(json_t *one, json_t *other)
{
    static const char *const keys[] = {"covered_s", "young_count", "pause_total_ms",
                                       "pause_max_ms"};
    bool same = true;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        same &= json_equal(value_at(one, keys[i]), value_at(other, keys[i]));
    return same;
}

/* Figures that do not move could be taken for proof that a flag is harmless, or useless. */
static void put_lack_of_effect(const struct screen *screen, json_t *document)
{
    json_t *ignored = value_at(document, "ignored_flags"),
           *tried = value_at(document, "sweep.rows");
    if (json_array_size(ignored) > 0)
        put_wrapped(screen, 0, 0, INK_WARNING,
                    "These flags are not simulated, so the prediction is made without them:%s.",
                    flags_in_line(ignored).text);
    bool same = json_array_size(tried) > 1;
    for (size_t i = 1; i < json_array_size(tried); i++)
        same &= have_same_pauses(json_array_get(tried, 0), json_array_get(tried, i));
    if (!tried &&
        !json_equal(value_at(document, "replay.flags"), value_at(document, "predicted.flags")))
        same = have_same_pauses(value_at(document, "replay"), value_at(document, "predicted"));
    if (same)
        put_wrapped(screen, 0, 0, INK_WARNING,
                    "%s no difference in the simulation. A flag of another collector has no "
                    "effect, and neither has a limit that is never reached.",
                    tried ? "The values of the sweep make" : "The change makes");
}

static void put_lack_of_memory(const struct screen *screen, json_t *document)
{
    const char *path = json_is_true(value_at(document, "sweep.of_heap"))
                           ? "sweep.smallest_heap.value"
                           : "predicted.heap_max_bytes";
    double heap = number_at(document, path);
    if (value_at(document, "machine.memory_bytes") &&
        heap >= number_at(document, "machine.memory_bytes") &&
        heap > number_at(document, "replay.heap_max_bytes"))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "A heap of %s does not fit in the %s of the log's machine or container. The "
                    "prediction holds only with more memory.",
                    show(document, path, UNIT_BYTES).text,
                    show(document, "machine.memory_bytes", UNIT_BYTES).text);
}

bool is_warning_note(json_t *note)
{
    static const char *const ids[] = {
        "removed-collector", "default-collector",    "machine-memory", "metaspace-leak",
        "other-memory",      "old-collection-later", "concurrent-cpu"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (text_at_is(note, "id", ids[i]))
            return true;
    return false;
}

void put_whatif_warnings(const struct screen *screen, json_t *document)
{
    if (misses_death(document))
        put_wrapped(screen, 0, 0, INK_BAD,
                    "The JVM's %s ran out at %s, and the replay does not show why. So gclog cannot "
                    "tell whether memory would last under other flags.",
                    text_at(document, "log.oom_area"),
                    show(document, "log.oom_uptime_s", UNIT_SECONDS).text);
    put_rise(screen, document);
    put_refused_flags(screen, document);
    put_lack_of_effect(screen, document);
    put_lack_of_memory(screen, document);
    json_t *notes = value_at(document, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (is_warning_note(json_array_get(notes, i)))
            put_wrapped(screen, 0, 0, INK_WARNING, "%s", text_at(json_array_get(notes, i), "text"));
}
