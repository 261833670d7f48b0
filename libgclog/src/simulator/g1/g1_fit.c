/* Fitting to G1: its sizes, and the settings that its log does not show. */
#include "whatif/fit/pilot_replays.h"

/* The young generation was fixed if it had its largest size this often. */
#define FIXED_YOUNG_SHARE 0.5
/* A pause goal is looked for if eden is off by about this share, within this factor of the pauses.
 */
#define NOTABLE_EDEN_ERROR 0.2
#define GOAL_FACTOR 4
/* One guess is no better than another unless it brings eden this much closer. */
#define SLIGHT_EDEN_ERROR 0.05
/* When G1 grows its heap turns on microseconds, so the replay starts at the usual size. */
static struct heap_layout g1_layout(const struct survey *survey, const gclog_heap_config *usual)
{
    const struct heap_geometry *geometry = &survey->geometry;
    double initial = geometry->capacity.count > 0 ? trimmed_mean(&geometry->capacity)
                                                  : (double)geometry->first_capacity;
    double young = (double)geometry->largest_young;
    double percent = 100 * ratio(young, (double)geometry->capacity_at_largest_young);
    bool fixed =
        (double)geometry->at_largest_young >= FIXED_YOUNG_SHARE * (double)survey->young.count &&
        !is_near(percent, (double)usual->young_min_percent) &&
        young < (1 - NEAR_DEFAULT) * (double)usual->young_max_percent / 100 * initial;
    /* A heap that grows for want of a region keeps the limits that it began with. */
    int64_t first = known_or(survey->run->jvm.heap_initial_bytes, geometry->first_capacity);
    fixed &= !is_near(100 * ratio(young, (double)first), (double)usual->young_max_percent);
    fixed |= 100 * young >
             (1 + NEAR_DEFAULT) * (double)(usual->young_max_percent * geometry->largest_capacity);
    return (struct heap_layout){initial, (double)geometry->largest_capacity, fixed ? young : 0,
                                usual->survivor_ratio};
}

static void infer_region(gclog_fit *fit)
{
    int64_t region = region_size(&fit->jvm);
    gclog_heap_config chosen;
    if (gclog_known(region) && flags_apply(&chosen, &fit->flags, fit->jdk, NULL) == GCLOG_OK &&
        gclog_heap_config_resolve(&chosen, NULL) == GCLOG_OK && chosen.region_bytes != region)
        flags_set(&fit->flags, "-XX:G1HeapRegionSize=%s", flag_size(region).text);
}

/* A rotated log has lost the line with the version, and G1 sizes eden differently in each. */
static gclog_status find_jdk(gclog_fit *fit, gclog_error *error)
{
    static const int64_t others[] = {17, 25};
    double least_off;
    TRY(eden_error(&least_off, fit, error));
    int64_t best = fit->jdk;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        double off;
        fit->jdk = others[i];
        gclog_status status = eden_error(&off, fit, error);
        if (status == GCLOG_EARGUMENT)
            continue; /* It lacks a flag that the user says was there. */
        TRY(status);
        if (fabs(off) < fabs(least_off) - SLIGHT_EDEN_ERROR) {
            least_off = off;
            best = others[i];
        }
    }
    fit->jdk = best;
    return GCLOG_OK;
}

/* No unified log shows G1's pause goal. If eden is not what the default makes it, look for one. */
static gclog_status find_pause_goal(gclog_fit *fit, gclog_error *error)
{
    static const int goals_ms[] = {1000, 500, 300, 150, 100, 75, 50, 30, 20, 15, 10, 5};
    double usual_off,
        mean_ms = fit->survey.young_cost.ns / fit->survey.young_cost.count / NS_PER_MS;
    TRY(eden_error(&usual_off, fit, error));
    double least_off = fmin(fabs(usual_off) / 2, NOTABLE_EDEN_ERROR);
    struct flag_list best = fit->flags;
    for (size_t i = 0; i < COUNT_OF(goals_ms) && fabs(usual_off) > NOTABLE_EDEN_ERROR; i++) {
        if (goals_ms[i] < mean_ms / GOAL_FACTOR || goals_ms[i] > mean_ms * GOAL_FACTOR)
            continue;
        double off;
        flags_set(&fit->flags, "-XX:MaxGCPauseMillis=%d", goals_ms[i]);
        TRY(eden_error(&off, fit, error));
        if (fabs(off) < least_off) {
            /* Below some goal eden has its least size, and a lower one explains no more. */
            least_off = fabs(off) - SLIGHT_EDEN_ERROR;
            best = fit->flags;
            fit->pause_goal_assumed = true;
        }
    }
    fit->flags = best;
    return fit->pause_goal_assumed ? correct_young_cost(fit, error) : GCLOG_OK;
}

/* A replay that sizes its heap by itself is the better one, if it comes to the log's eden. */
static gclog_status try_real_start(gclog_fit *fit, gclog_error *error)
{
    int64_t usual_bytes = fit->usual_heap_bytes;
    double usual_off, off;
    TRY(eden_error(&usual_off, fit, error));
    fit->usual_heap_bytes = 0;
    TRY(eden_error(&off, fit, error));
    if (fabs(off) <= fabs(usual_off) + SLIGHT_EDEN_ERROR)
        return correct_young_cost(fit, error);
    fit->usual_heap_bytes = usual_bytes;
    return GCLOG_OK;
}

static gclog_status find_hidden_flags(gclog_fit *fit, gclog_error *error)
{
    const gclog_jvm *jvm = &fit->jvm;
    if (jvm->format == GCLOG_FORMAT_UNIFIED && !gclog_known(jvm->jdk) && !jvm->starts_at_launch)
        TRY(find_jdk(fit, error));
    if (fit->usual_heap_bytes > 0 && fit->survey.from_launch)
        TRY(try_real_start(fit, error));
    /* Pauses that waited for a CPU make G1 shrink eden, as a low goal would. */
    bool goal_hidden = !was_short_of_cpu(&fit->survey) && !fit->survey.has_command_line &&
                       !flags_have(&fit->flags, "-XX:MaxGCPauseMillis") &&
                       !flags_have(&fit->flags, "-Xmn");
    return goal_hidden ? find_pause_goal(fit, error) : GCLOG_OK;
}

static int64_t copied_in_regions(const gclog_collection *pause, const gclog_heap_config *config)
{
    return config->region_bytes *
           (pause->after.survivor.regions + pause->after.old.regions - pause->before.old.regions);
}

static const char *const flag_prefixes[] = {"G1",
                                            "MaxGCPauseMillis",
                                            "InitiatingHeap",
                                            "New",
                                            "MaxNewSize",
                                            "SurvivorRatio",
                                            "TargetSurvivor",
                                            "GCTimeRatio",
                                            "MinHeapFreeRatio",
                                            "MaxHeapFreeRatio",
                                            NULL};

const struct collector_fit g1_fit = {
    .replayed_on = GCLOG_G1,
    .layout = g1_layout,
    .flag_prefixes = flag_prefixes,
    .own_flags = "G1* InitiatingHeapOccupancyPercent",
    .infer_flags = infer_region,
    .find_hidden_flags = find_hidden_flags,
    .logs_used_threshold = true,
    .parallel_full = true,
    .usual = {.fixed = 0.8, .copying = 0.65, .full = 1.4, .marking = 1.5, .remark_ms = 1.5},
    .has_cycles = true,
    .has_humongous = true,
    .copied_as_logged = copied_in_regions,
};
