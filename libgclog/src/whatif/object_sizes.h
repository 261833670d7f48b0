/* Objects are larger where references take eight bytes: under ZGC, and in heaps from 32 GiB on. */
#ifndef WHATIF_OBJECT_SIZES_H
#define WHATIF_OBJECT_SIZES_H

#include "whatif/fit/fit.h"

/* How many times as large the log's objects are in that JVM. */
double object_size_factor(const gclog_fit *fit, const gclog_heap_config *config);
/* Humongous objects keep their size, as most are arrays of bytes. */
void resize_objects(struct program_model *model, double factor);

#endif
