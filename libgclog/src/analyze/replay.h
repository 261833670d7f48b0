/* One pass over a run, shared by all the subjects. */
#ifndef ANALYZE_REPLAY_H
#define ANALYZE_REPLAY_H

#include "analyze/subject.h"

/* The object that describes `scope`, with the GCLOG_TOPIC bits of `in_depth` in depth. */
gclog_status describe_run(json_t **out, gclog_db *db, const struct scope *scope, unsigned in_depth,
                          gclog_error *error);

#endif
