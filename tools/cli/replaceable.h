/* Which files a command's result may replace. */
#ifndef CLI_REPLACEABLE_H
#define CLI_REPLACEABLE_H

#include "command.h"

/*
 * Why the file at `path` must stay, or NULL. Only a result of gclog may be replaced, or with
 * --force any text that is neither an input nor a GC log.
 */
const char *reason_to_keep(const struct arguments *arguments, const char *path);

/* Marks a file as a result, for as long as nobody changes it. */
void mark_as_result(int fd);
/* Marks a file that is being written, so that one left by a kill can be replaced. */
void mark_as_unfinished(int fd);

#endif
