/* What a workload may ask for. */
#ifndef SIMULATOR_WORKLOAD_WORKLOAD_LIMITS_H
#define SIMULATOR_WORKLOAD_WORKLOAD_LIMITS_H

#include "base/common.h"

#define MAX_BYTES_PER_S (64 * GIB)
#define LARGEST_OBJECT (16 * GIB)
#define MAX_LOADS 256
#define SIZE_UNIT 8
#define LONGEST_RUN_NS (INT64_C(3650) * 86400 * NS_PER_S)
/* A pace that follows a curve changes so many times in its period. */
#define STEPS_PER_PERIOD 200

#endif
