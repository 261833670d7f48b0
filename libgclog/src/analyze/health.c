#include "analyze/health.h"

#include "analyze/analyzer.h"
#include "analyze/summary.h"

const char *health_name(enum health_status status)
{
    static const char *const names[] = {"exhausted", "leaking", "critical", "warning",
                                        "rising",    "unknown", "stable"};
    return names[status];
}

static enum health_status status_of(enum verdict verdict, enum severity severity)
{
    if (verdict >= VERDICT_LEAKING)
        return verdict == VERDICT_EXHAUSTED ? HEALTH_EXHAUSTED : HEALTH_LEAKING;
    if (severity >= WARNING)
        return severity == CRITICAL ? HEALTH_CRITICAL : HEALTH_WARNING;
    if (verdict == VERDICT_RISING)
        return HEALTH_RISING;
    return verdict == VERDICT_STABLE ? HEALTH_STABLE : HEALTH_UNKNOWN;
}

static bool summarize(void *state, struct summary *summary)
{
    (void)state;
    const struct area_summary *memory = worse_area(&summary->memory);
    struct health *health = &summary->health;
    health->status = status_of(memory->verdict, summary->severity);
    if (health->status == HEALTH_CRITICAL || health->status == HEALTH_WARNING)
        tell(&health->headline, "%s.", summary->findings->title.text);
    tell(&health->headline, "%s", memory->summary.text);
    if (health->status == HEALTH_STABLE)
        tell(&health->headline, "Nothing needs attention.");
    return true;
}

/* It wants no events, and keeps nothing. */
const struct analyzer health_analyzer = {.state_size = 1, .summarize = summarize};

struct health health_of_runs(const size_t counts[HEALTH_COUNT])
{
    static const char *const words[HEALTH_COUNT] = {
        "out of memory", "leaking", "in a critical state", "with warnings", "rising",
        "unknown",       "stable"};
    struct health health = {HEALTH_UNKNOWN};
    size_t all = 0, told = 0;
    for (int status = HEALTH_COUNT; status-- > 0;) {
        all += counts[status];
        if (counts[status] > 0)
            health.status = (enum health_status)status;
    }
    tell(&health.headline, "%s%s", counted((int64_t)all, "JVM run").text, all > 0 ? ":" : ".");
    for (size_t status = 0; status < HEALTH_COUNT; status++) {
        told += counts[status];
        if (counts[status] > 0)
            tell(&health.headline, "%zu %s%s", counts[status], words[status],
                 told < all ? "," : ".");
    }
    return health;
}
