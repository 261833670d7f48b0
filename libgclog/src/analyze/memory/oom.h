/* Whether the heap or metaspace leaks, and how long is left: a run's "oom" object. docs/oom.md. */
#ifndef ANALYZE_MEMORY_OOM_H
#define ANALYZE_MEMORY_OOM_H

#include "analyze/subject.h"

extern const struct subject oom_subject;

#endif
