#include "store/read/services.h"

#include "base/common.h"
#include "store/ingest/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS "-_. /"
/* Kubernetes makes the suffixes of pods and replica sets from these. */
#define POD_SUFFIX_LETTERS "bcdfghjklmnpqrstvwxz2456789"

enum {
    POD_SUFFIX_LENGTH = 5,
    SHORTEST_HASH = 8,
    CLOCK_SKEW_MS = 2000
};

struct launch {
    const gclog_run *run;
    struct service_history *history;
    char instance[SERVICE_NAME_SIZE]; /* The same for a JVM and the one that takes its place. */
    int64_t start_ms;
};

static bool consists_of(const char *word, size_t length, const char *characters)
{
    return length > 0 && strspn(word, characters) >= length;
}

/* A number, a date, a pid or a hash. `word` follows a separator. */
static bool tells_apart(const char *word, size_t length)
{
    size_t prefix = strncmp(word, "pid", 3) == 0 ? 3 : 0;
    bool generated = length == POD_SUFFIX_LENGTH || length >= SHORTEST_HASH;
    return consists_of(word + prefix, length - prefix, DIGITS) ||
           (length == strlen("current") && strncmp(word, "current", length) == 0) ||
           (word[-1] == '-' && generated && consists_of(word, length, POD_SUFFIX_LETTERS)) ||
           (length >= SHORTEST_HASH && consists_of(word, length, DIGITS "abcdef"));
}

/* Takes such words out of `name`. The first of each part of a path stays. */
static void generalize(char *name)
{
    char *end = name;
    for (const char *at = name; *at;) {
        size_t separator = strchr(SEPARATORS, *at) != NULL;
        size_t length = strcspn(at + separator, SEPARATORS);
        if (!separator || *at == '/' || !tells_apart(at + 1, length)) {
            memmove(end, at, separator + length);
            end += separator + length;
        }
        at += separator + length;
    }
    *end = '\0';
}

static struct launch launch_of(const gclog_run *run, struct service_history *history)
{
    struct launch launch = {run, history, .start_ms = run->origin_epoch_ms};
    bool labelled = run->jvm.source[0];
    /* The end of a long path says the most. */
    const char *name = labelled ? run->jvm.source : run->name;
    name += max_i64((int64_t)strlen(name) - (SERVICE_NAME_SIZE - 1), 0);
    snprintf(launch.instance, sizeof launch.instance, "%s", name);
    cut_compression_suffix(launch.instance);
    memcpy(history->service, launch.instance, sizeof history->service);
    generalize(history->service);
    /* A restart keeps its pod and its folder, but may have another pid or date in its name. */
    char *file = strrchr(launch.instance, '/');
    if (gclog_known(launch.start_ms) && (!labelled || strncmp(name, "pid", 3) == 0))
        generalize(file ? file + 1 : launch.instance);
    else if (!labelled)
        snprintf(launch.instance, sizeof launch.instance, "%llx",
                 (unsigned long long)family_of(run->name));
    return launch;
}

static int by_instance_and_start(const void *left, const void *right)
{
    const struct launch *a = left, *b = right;
    int order = strcmp(a->instance, b->instance);
    if (order == 0)
        order = (a->start_ms > b->start_ms) - (a->start_ms < b->start_ms);
    return order ? order : (a->run->id > b->run->id) - (a->run->id < b->run->id);
}

/* Without dates, the runs of one file or rotated set can only follow each other. */
static bool replaces(const struct launch *later, const struct launch *earlier)
{
    if (strcmp(later->instance, earlier->instance) != 0 || !later->run->jvm.starts_at_launch ||
        !gclog_known(earlier->run->last_ns))
        return false;
    return !gclog_known(earlier->start_ms) ||
           later->start_ms >= earlier->start_ms + earlier->run->last_ns / NS_PER_MS - CLOCK_SKEW_MS;
}

struct service_history *find_services(const gclog_run *runs, size_t count)
{
    struct service_history *histories = calloc(count + 1, sizeof *histories);
    struct launch *launches = calloc(count + 1, sizeof *launches);
    if (!histories || !launches) {
        free(histories);
        free(launches);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        launches[i] = launch_of(&runs[i], &histories[i]);
    qsort(launches, count, sizeof *launches, by_instance_and_start);
    for (const struct launch *later = launches + 1; later < launches + count; later++) {
        const struct launch *earlier = later - 1;
        earlier->history->replaced = replaces(later, earlier);
        later->history->predecessor_id = earlier->history->replaced ? earlier->run->id : 0;
        if (!earlier->history->replaced || earlier->run->jvm.exited)
            continue;
        later->history->restarts = earlier->history->restarts + 1;
        later->history->restarted_lives_s =
            earlier->history->restarted_lives_s + (double)earlier->run->last_ns / NS_PER_S;
    }
    free(launches);
    return histories;
}
