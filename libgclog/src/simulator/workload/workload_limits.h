/* What a workload may ask for. */
#ifndef SIMULATOR_WORKLOAD_WORKLOAD_LIMITS_H
#define SIMULATOR_WORKLOAD_WORKLOAD_LIMITS_H

#include "base/common.h"

#define MAX_BYTES_PER_S (64 * GIB)
#define LARGEST_OBJECT (16 * GIB)
#define SIZE_UNIT 8

#endif
