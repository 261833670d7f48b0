#include "store/ingest/family.h"

#include "base/ascii.h"
#include "base/common.h"
#include "base/hash.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool cut_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    bool found = length > suffix_length && strcmp(name + length - suffix_length, suffix) == 0;
    if (found)
        name[length - suffix_length] = '\0';
    return found;
}

bool cut_compression_suffix(char *name)
{
    return cut_suffix(name, ".gz") || cut_suffix(name, ".bz2") || cut_suffix(name, ".xz") ||
           cut_suffix(name, ".zst") || cut_suffix(name, ".lz4");
}

/* ".3" from the JVM or logrotate, "-20270102" from its dateext. "gc-3" is another JVM's. */
static bool cut_number(char *name)
{
    enum {
        DATE_DIGITS = 8,
        INDEX_DIGITS = 3
    };
    char *end = strchr(name, '\0'), *digits = end;
    while (digits > name && is_digit(digits[-1]))
        digits--;
    bool found = digits > name + 1 && digits < end &&
                 (end - digits <= INDEX_DIGITS ? digits[-1] == '.'
                                               : end - digits >= DATE_DIGITS && digits[-1] == '-');
    if (found)
        digits[-1] = '\0';
    return found;
}

#define TWO_DIGITS "[0-9][0-9]"
#define SIX_DIGITS TWO_DIGITS TWO_DIGITS TWO_DIGITS

static bool cut_matching(char *name, const char *pattern, const char *example)
{
    bool found = fnmatch(pattern, name, 0) == 0;
    if (found)
        name[strlen(name) - strlen(example)] = '\0';
    return found;
}

/* From logrotate's dateformat, and from the kubelet. */
static bool cut_date(char *name)
{
    return cut_matching(name, "?*[-.]" TWO_DIGITS TWO_DIGITS "-" TWO_DIGITS "-" TWO_DIGITS,
                        "-2027-01-02") ||
           cut_matching(name, "?*.log." TWO_DIGITS SIX_DIGITS "-" SIX_DIGITS, ".20270102-163045");
}

void cut_rotation_suffixes(char *name)
{
    cut_compression_suffix(name);
    cut_suffix(name, ".current");
    if (!cut_number(name))
        cut_date(name);
}

/* Fills `stem`, which holds PATH_MAX, and returns whether the name was an active one. */
static bool read_name(char *stem, const char *name)
{
    const char *slash = strrchr(name, '/');
    snprintf(stem, PATH_MAX, "%s", slash ? slash + 1 : name);
    bool numbered = false, current = false;
    for (size_t length = 0; length != strlen(stem);) {
        length = strlen(stem);
        numbered |= cut_number(stem) || cut_date(stem);
        current |= cut_suffix(stem, ".current");
        cut_compression_suffix(stem);
        cut_suffix(stem, ".txt");
        cut_suffix(stem, ".log");
    }
    return current || !numbered;
}

bool is_active_name(const char *name)
{
    char stem[PATH_MAX];
    return read_name(stem, name);
}

const char *canonical_path(const char *path, char *resolved)
{
    if (fnmatch("/proc/[0-9]*/*", path, 0) != 0)
        return realpath(path, resolved);
    snprintf(resolved, PATH_MAX, "%s", path);
    return resolved;
}

int64_t family_of(const char *name)
{
    char path[PATH_MAX], stem[PATH_MAX], resolved[PATH_MAX];
    read_name(stem, name);
    snprintf(path, sizeof path, "%s", name);
    /* A folder inside an archive is not on the disk. */
    const char *folder = dirname(path);
    const char *canonical = canonical_path(folder, resolved);
    folder = canonical ? canonical : folder;
    return hash_bytes(hash_bytes(EMPTY_HASH, folder, strlen(folder) + 1), stem, strlen(stem));
}
