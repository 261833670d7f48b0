/*
 * Every number that the verdict rests on. docs/oom.md tells the method. Each has its source:
 *
 *   JVM     It is how HotSpot or the JDK works.
 *   Usual   It is a convention of statistics.
 *   Fitted  It was chosen on recorded runs of real applications, other than those measured.
 *   Meaning It defines a word of the verdict. No data can tell it, and it is our judgement.
 */
#ifndef ANALYZE_MEMORY_PARAMETERS_H
#define ANALYZE_MEMORY_PARAMETERS_H

/* clang-format off */

/* The floor */
#define GARBAGE_SHARE       0.4   /* Fitted: a tooth with more garbage than this drops out. */
#define SETTLING_READINGS   3     /* Fitted: a concurrent test is over when so many go no lower. */

/* What follows the load */
#define LONGEST_SESSION     0.25  /* Meaning: of the floor; a longer life is left to the model. */
#define FEWEST_CHANGES      12    /* Usual: of the floor, to fit two terms and a lifetime. */
#define LOAD_GIVEN_BACK     0.5   /* Meaning: of its peak, the load must have fallen in all. */
#define SESSIONS_EXPLAIN    0.6   /* Fitted: of the floor's changes, to be evened out. */

/* The model */
#define START_UP_SHARE      0.1   /* Fitted: of the run, left out while there is enough else. */
#define SMALL_PART          0.1   /* Meaning: of a climb or a floor, such as its last bit. */
#define USUAL_NOISE         0.02  /* Fitted: of the floor, until the log shows its own noise, */
#define SHARED_SCATTER      0.5   /* Fitted: or of its largest fall, if each reading is a low; */
#define USUAL_NOISE_WEIGHT  2     /* Usual: believed as much as this many lows. */
#define WORK_ODDS           3     /* Meaning: that a leak follows the work and not the clock. */
#define LATEST_BEND         0.85  /* Fitted: of the floor; a later one is left to a closer look. */
#define LATEST_LEVELLING    0.62  /* Fitted: of the floor; a later one may be a step of a stair. */
#define LARGEST_CACHE       0.15  /* Meaning: of the floor; a slower one looks like a leak. */
#define SHARP_BEND          2     /* Meaning: a change of slope that begins or ends a climb. */
#define PRECEDENT_MARGIN    1.5   /* Fitted: a rise is news if this many times any fall before. */
#define HELD_SHARE          0.125 /* Fitted: a fall counts if its height had lasted this long. */
#define FEWEST_CYCLES       10    /* Fitted: of the load, to judge by one low in each. */
#define FEW_TESTS           3     /* Fitted: with fewer, a tooth's garbage is such a fall too. */
#define CLOSER_LOOK_SHARE   0.15  /* Fitted: of the room, taken lately, that earns a closer look. */
#define NEWS_SHARE          0.02  /* Meaning: the same, if the floor was never so high before. */

/* A climb, and a leak */
#define CLIMB_PROBABILITY   0.7   /* Fitted: for `rising`. */
#define LEAK_PROBABILITY    0.9   /* Usual: for `leaking`, and for a rise that has a precedent. */
#define MATERIAL_SHARE      0.02  /* Meaning: of the room; a smaller rise is no climb, */
#define MATERIAL_GROWTH     0.5   /* Meaning: unless it is this share of what the heap now holds. */
#define TESTED_SHARE        0.1   /* Fitted: of a climb, from its first test to its last. */
#define LEAK_ROOM_SHARE     0.36  /* Fitted: a climb is a leak once it has taken this much room, */
#define LEAK_TURNOVERS      2000  /* Fitted: or held while the heap was allocated so many times, */
#define LEAK_SECONDS        86400 /* Meaning: or held for a whole day. Parts of each add up. */
#define CYCLES_IN_A_WEEK    7     /* Meaning: of the load; a shorter climb has not held if the */
#define BUSIER              1.1   /* Meaning: last cycle had this many times the first one's work. */
#define STEADY_SLOPE        0.25  /* Usual: to have held, its slope is four deviations above 0. */
#define FORECAST_EARNED     0.2   /* Meaning: the part of that which earns a forecast. */
#define UNTESTED_EARNED     0.45  /* Fitted: the same, if the climb may be garbage. */
#define START_UP_S          60    /* Meaning: of uptime, in which nearly every JVM's floor climbs, */
#define START_UP_DOUBT      2.2   /* Fitted: so that a forecast takes this many times as much. */
#define NEAR_CEILING        0.8   /* Fitted: above this, garbage is squeezed out as a leak grows. */

/* A level */
#define FEWEST_READINGS     8     /* Meaning: fewer collections prove nothing. */
#define HIDDEN_LEAK_CHANCE  0.1   /* Usual: that a leak is faster than the bound that is given. */
#define SAFE_AGES           1     /* Meaning: `stable` is safe for its uptime again, or more. */
#define NEW_HEIGHT_SHARE    0.1   /* Meaning: of the room, above the floor's earlier peak; */
#define NEW_HEIGHT_FALLS    0.5   /* Meaning: or of the most that tests fell, above their peak. */
#define KEPT_GARBAGE        0.05  /* JVM: of the heap; G1HeapWastePercent and MarkSweepDeadRatio. */
#define MOST_KEPT_GARBAGE   0.2   /* Meaning: the same, of the floor or the room. */
#define LATE_SHARE          0.33  /* Meaning: the last part of a run, in which a low is recent. */
#define TOOTH_HEIGHT        0.25  /* Meaning: of the live set; lower teeth are no `sawtooth`. */
#define UNLIMITED_METASPACE 0x1p30 /* JVM: CompressedClassSpaceSize; the room, with no limit. */

/* The forecast */
#define CYCLE_CORRELATION   0.6   /* Fitted: of the load with itself, to be taken as a cycle. */
#define LOAD_TREND_RATIO    4     /* Usual: an F ratio; a trend in the load counts beyond it. */
#define SLOPE_DRIFT         0.1   /* Fitted: how much even a straight climb's slope changes. */
#define RANGE_DEVIATIONS    1.645 /* Usual: standard deviations in a range that holds 9 in 10. */
#define SUDDEN_END          0.03  /* Fitted: of the heap; one large request can end it so early. */
#define LINGERING           0.03  /* Fitted: of the heap; a full JVM slows down, and so its leak. */
#define LONGEST_LINGERING   0.06  /* Fitted: the same, at the late end of the range. */
#define THRASHING_PER_COST  5     /* Fitted: of the climb, for the share of time spent collecting; */
#define LEAST_THRASHING     0.2   /* Fitted: the range allows for a JVM to last this much longer, */
#define MOST_THRASHING      0.4   /* Fitted: and at most this much. */
#define CONCURRENT_COST     0.25  /* JVM: of a pause's; ConcGCThreads is a quarter of the workers. */
#define GROWING_STEPS       3     /* Meaning: ever larger humongous steps of an array that grows. */

/* The limit */
#define GROWN               1.25  /* Meaning: an area this many times its first size is growing. */
#define WOULD_EXPAND        0.7   /* JVM: past MinHeapFreeRatio, a heap that could would expand. */
/* Where the floor ends, as a share of the limit: low, likely, high. jvm/ has those of the heap. */
#define METASPACE_FULL  {0.75, 0.9, 1}  /* Fitted: if the log does not show what is committed. */
#define METASPACE_DOUBT {0.95, 1, 1.05} /* Fitted: if it does. */
#define MEMORY_FULL     {0.6, 0.9, 1}   /* JVM: a heap commits up to MinHeapFreeRatio beyond it. */
#define HEAP_OF_MEMORY      0.9   /* Meaning: the most of a machine that leaves the JVM its own. */

/* Running out. Shares are of the capacity. */
#define NEARLY_FULL         0.85  /* Fitted: below it an area is not full, whatever failed in it. */
#define BRIMFUL             0.99  /* Fitted: no room is left. */
#define NEXT_TO_NOTHING     0.02  /* JVM: GCHeapFreeLimit, and what GCTimeLimit leaves of time. */
#define NOTHING_FREED       0.002 /* Fitted: by a last resort that failed. */
#define NO_ALLOCATION       0.0002 /* Fitted: between two full collections for one request. */
#define THRASHING_FULLS     5     /* JVM: AdaptiveSizePolicyGCTimeLimitThreshold. */
#define THRASHING_SPACING   0.1   /* Fitted: the program's time between them, in their lengths. */
#define OVERHEAD_FULLS      3     /* Meaning: in a row past GCTimeLimit, with old brimful. */
#define STORM_FULLS         3     /* Meaning: so many full collections in a row are a storm, */
#define STORM_SPACING       10    /* Meaning: if at most so many of their lengths apart. */
#define RECOVERED           0.7   /* Meaning: of what was held at the failure. */
#define EPISODE_GAP         0.25  /* Meaning: of the log; a stage that returns later is new. */
#define FRAGMENTING_SHARE   0.02  /* Fitted: in humongous objects, to split the free space. */
#define SPIKE_HEIGHT        0.33  /* Meaning: a spike takes at least this share of the heap, */
#define SPIKE_LENGTH        0.0625 /* Fitted: in this share of the run's time or work, */
#define SPIKE_RETENTION     0.1   /* Fitted: keeping this much of what it allocates; */
#define BRIEFEST_LEAK       0.001 /* Meaning: or in this share of the run, whatever it keeps. */
#define LONGEST_SPIKE_S     1800  /* Meaning: what takes hours is no spike. */
#define DIRECT_WAIT_S       0.511 /* JVM: java.nio.Bits sleeps 1, 2 ... 256 ms before it throws. */
#define DIRECT_WAIT_SLACK   1.25  /* Fitted: how much longer that takes on a busy machine. */

/* A window */
#define OWN_WINDOW_SHARE    0.1   /* Meaning: of the run, to be judged without its start. */

/* clang-format on */

#endif
