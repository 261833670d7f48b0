/* What the names of a rotated set's files tell. */
#ifndef STORE_INGEST_FAMILY_H
#define STORE_INGEST_FAMILY_H

#include <gclog/base.h>

/* realpath(), but for another process's files, which that would take for our own of that name. */
const char *canonical_path(const char *path, char *resolved);
/* Equal for the names that rotation and compression give to one log, in one folder. */
int64_t family_of(const char *name);
/* Whether it is the name of the file that is being written, rather than of one set aside. */
bool is_active_name(const char *name);
/* Takes ".gz" or the like off the name. False if it has none. */
bool cut_compression_suffix(char *name);
/* Leaves the name that the JVM was given: "gc.log" of "gc.log.3.gz" or "gc.log.0.current". */
void cut_rotation_suffixes(char *name);

#endif
