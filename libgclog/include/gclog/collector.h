/*
 * A garbage-collected heap that follows HotSpot's Serial, Parallel, G1 or generational ZGC, or
 * SmartEiffel's collector.
 *
 * Objects have a header, fields and direct references, and live for as long as a handle reaches
 * them. Any call that allocates, collects or lets time pass may move or free objects: across such
 * a call, keep an object in a handle, not in a pointer. Time is virtual. The heap prints nothing;
 * it tells a listener what it does. One heap is for one thread of the calling program at a time.
 */
#ifndef GCLOG_COLLECTOR_H
#define GCLOG_COLLECTOR_H

#include <gclog/events.h>

/* What one worker needs for a piece of work. To scale a cost, multiply all three. */
typedef struct {
    double fixed_ns;
    double ns_per_object;
    double ns_per_kib;
} gclog_cost;

typedef struct {
    gclog_cost young;   /* Objects and bytes copied by a young or mixed pause. */
    gclog_cost full;    /* Objects marked and bytes moved by a full collection. */
    gclog_cost marking; /* Objects and bytes found by concurrent marking. ZGC's other phases cost
                           multiples of it. */
    double noise;       /* The standard deviation of the logarithm of a duration. */
} gclog_costs;

/* The collectors that are simulated, from place 0 on, and then the unknown one. */
GCLOG_API gclog_collector gclog_simulated_collector(size_t place);

/*
 * The flags of Parallel's adaptive size policy. Those that a heap's configuration also has stand
 * here again because Parallel has other defaults for them; a flag sets both.
 */
typedef struct {
    bool enabled;
    bool heeds_system_gc;
    bool scavenge_before_full;
    bool overhead_limit;
    int64_t time_limit_percent; /* The overhead limit's two conditions. */
    int64_t free_limit_percent;
    int64_t weight_percent;
    int64_t pause_goal_ms; /* 0 for none. */
    int64_t min_free_percent;
    int64_t max_free_percent;
    int64_t initial_tenuring_threshold; /* -1 leaves it to ergonomics. */
    int64_t survivor_ratio;             /* 0 leaves this and the rest to ergonomics. */
    int64_t initial_survivor_ratio;
    int64_t min_survivor_ratio;
    int64_t young_min_bytes;
} gclog_adaptive_sizing;

/* The JVM's flags. A size or count of 0 leaves the choice to the JVM's ergonomics. */
typedef struct {
    gclog_collector collector; /* A simulated one, or unknown. */
    int64_t jdk;               /* 8, 11, 17, 21 or 25. */
    uint64_t seed;
    gclog_costs costs;

    int64_t cpus;
    int64_t memory_bytes;
    int64_t parallel_workers;
    int64_t concurrent_workers;
    double max_ram_percent;
    double initial_ram_percent;

    int64_t heap_min_bytes;
    int64_t heap_initial_bytes;
    int64_t heap_max_bytes;
    int64_t young_initial_bytes;
    int64_t young_max_bytes;
    int64_t new_ratio;
    int64_t survivor_ratio;
    int64_t target_survivor_percent;
    int64_t max_tenuring_threshold;
    int64_t min_free_percent;
    int64_t max_free_percent;
    int64_t gc_time_ratio;
    gclog_adaptive_sizing sizing;
    int64_t soft_ms_per_free_mib; /* SoftRefLRUPolicyMSPerMB, where 0 means 0. */

    int64_t metaspace_threshold_bytes;
    int64_t metaspace_max_bytes;
    int64_t class_space_bytes;

    int64_t region_bytes;
    int64_t pause_goal_ms;
    int64_t ihop_percent;
    int64_t reserve_percent;
    int64_t young_min_percent;
    int64_t young_max_percent;
    int64_t heap_waste_percent;
    int64_t mixed_count_target;
    int64_t mixed_live_percent;
    int64_t expand_percent;
    int64_t periodic_gc_ms;
    bool periodic_gc_concurrent;
    bool adaptive_ihop;
    bool eager_reclaim;

    int64_t soft_max_bytes; /* ZGC's, as is the rest of this group. */
    int64_t uncommit_delay_s;
    double minor_interval_s;
    double major_interval_s;
    double spike_tolerance;
    double young_fragmentation_percent;
    double old_fragmentation_percent;
    bool generational; /* It must be: JDK 21 needs -XX:+ZGenerational. */
    bool intervals_only;
    bool proactive;
    bool uncommit;

    bool explicit_gc_disabled;
    bool explicit_gc_concurrent;
    bool compressed_references;
    bool compact_headers;
    bool archived_objects; /* The heap starts with the megabyte that class data sharing maps. */
    bool experimental_unlocked;
    bool diagnostic_unlocked;
    bool unrecognized_ignored;

    bool class_histograms; /* Full collections carry a census from before and after. */
    bool stress;           /* Collect at every allocation. */
} gclog_heap_config;

/* The defaults of that JDK, on a machine with 4 CPUs and 16 GiB. */
GCLOG_API void gclog_heap_config_init(gclog_heap_config *config, int64_t jdk);
/*
 * Applies one flag of a java command line. GCLOG_EARGUMENT if the JVM would refuse it, or if it
 * picks a collector that is not here. *modelled is false for a flag that has no effect here.
 */
GCLOG_API gclog_status gclog_heap_config_apply(gclog_heap_config *config, const char *flag,
                                               bool *modelled, gclog_error *error);
/* Makes the choices left to ergonomics, and refuses flags that contradict each other. */
GCLOG_API gclog_status gclog_heap_config_resolve(gclog_heap_config *config, gclog_error *error);

typedef struct {
    int64_t used;
    int64_t capacity; /* Committed. Of G1's eden the target, of its survivors the cap. */
    int64_t regions;  /* G1 only. */
    int64_t address;  /* Of the whole heap, and of Serial's and Parallel's spaces. */
} gclog_usage;

typedef struct {
    gclog_usage heap;
    gclog_usage eden;
    gclog_usage survivor;
    gclog_usage spare_survivor; /* To-space. */
    gclog_usage old;
    gclog_usage humongous;
    gclog_usage archive; /* G1 on JDK 17. */
    gclog_usage metaspace;
    gclog_usage class_space; /* Part of metaspace. */
    int64_t metaspace_threshold;
    int64_t young_committed; /* By Serial or Parallel, with to-space. */
} gclog_heap_state;

typedef struct {
    int64_t objects;
    int64_t bytes;
} gclog_tally;

typedef struct {
    const char *name;
    bool array;
    gclog_tally created;
    gclog_tally live;       /* Reachable. */
    gclog_tally freed;      /* What is neither live nor freed is garbage not yet collected. */
    gclog_tally last_freed; /* By the last collection. Chunk collector only, as is the next. */
    int64_t store_left;
} gclog_type_census;

typedef enum {
    GCLOG_CAUSE_NONE,
    GCLOG_CAUSE_ALLOCATION_FAILURE,
    GCLOG_CAUSE_EVACUATION,
    GCLOG_CAUSE_PREVENTIVE,
    GCLOG_CAUSE_HUMONGOUS,
    GCLOG_CAUSE_COMPACTION,
    GCLOG_CAUSE_SYSTEM_GC,
    GCLOG_CAUSE_METADATA,
    GCLOG_CAUSE_METADATA_LAST_RESORT,
    GCLOG_CAUSE_EXIT,
    GCLOG_CAUSE_ERGONOMICS,
    GCLOG_CAUSE_PERIODIC,
    GCLOG_CAUSE_WARMUP,
    GCLOG_CAUSE_ALLOCATION_RATE,
    GCLOG_CAUSE_HIGH_USAGE,
    GCLOG_CAUSE_PROACTIVE,
    GCLOG_CAUSE_TIMER,
    GCLOG_CAUSE_ALLOCATION_STALL
} gclog_cause;

typedef struct {
    int64_t region;
    int64_t address;
    int64_t bytes;
    bool primitive_array;
    bool candidate;
    bool reclaimed;
} gclog_humongous_object;

/* The chunk collector's books. */
typedef struct {
    int64_t roots;
    int64_t table_capacity;
    int64_t fixed_chunks;
    int64_t free_fixed_chunks;
    int64_t fixed_ceiling;
    int64_t array_chunks;
    int64_t array_ceiling;
} gclog_chunk_counts;

typedef struct gclog_heap_cycle gclog_heap_cycle;

enum {
    GCLOG_COLLECTION_PHASES = 5
};

typedef struct {
    gclog_pause_kind kind;
    unsigned flags; /* Those of gclog_pause. */
    gclog_cause cause;
    bool skipped;  /* Serial judged this young collection unsafe, and did nothing. */
    bool upgraded; /* G1 had no free region after a pause that served no allocation. */
    int64_t workers;
    size_t phase_count;
    int64_t phase_ns[GCLOG_COLLECTION_PHASES];
    int64_t cpu_ns;
    gclog_heap_state before;
    gclog_heap_state after;
    int64_t copied_bytes;
    int64_t promoted_bytes;
    int64_t
        stranded_bytes; /* Of young regions that a failed evacuation made old, garbage and all. */
    int64_t tenuring_threshold;
    int64_t desired_survivor_bytes;
    int64_t age_bytes[GCLOG_MAX_AGE]; /* [0] is age 1. */
    size_t humongous_count;
    const gclog_humongous_object *humongous;
    size_t type_count; /* Under `class_histograms`. The chunk collector always has the second. */
    const gclog_type_census *census_before;
    const gclog_type_census *census_after;
    gclog_chunk_counts chunks;
    const gclog_heap_cycle *cycle; /* Of which a pause of ZGC's is a part. Else NULL. */
} gclog_collection;

typedef enum {
    GCLOG_STEP_MARK_CYCLE,
    GCLOG_STEP_UNDO_CYCLE,
    GCLOG_STEP_CLEAR_CLAIMS,
    GCLOG_STEP_SCAN_ROOTS,
    GCLOG_STEP_MARK,
    GCLOG_STEP_MARK_FROM_ROOTS,
    GCLOG_STEP_PRECLEAN,
    GCLOG_STEP_REBUILD,
    GCLOG_STEP_CLEAR_BITMAP,
    GCLOG_STEP_FREE_REGIONS,
    GCLOG_STEP_MARK_FREE,
    GCLOG_STEP_NON_STRONG,
    GCLOG_STEP_RESET_RELOCATION_SET,
    GCLOG_STEP_SELECT_RELOCATION_SET,
    GCLOG_STEP_REMAP,
    GCLOG_STEP_RELOCATE
} gclog_concurrent_step;

/* ZGC's minor collection is a young cycle. A major one is one or two of them, and an old cycle. */
typedef enum {
    GCLOG_CYCLE_MINOR,
    GCLOG_CYCLE_MAJOR,
    GCLOG_CYCLE_YOUNG,
    GCLOG_CYCLE_PROMOTE_ALL, /* The two young cycles of a major collection that must be thorough. */
    GCLOG_CYCLE_COLLECT_ROOTS,
    GCLOG_CYCLE_OLD
} gclog_cycle_scope;

typedef enum {
    GCLOG_AT_MARK_START,
    GCLOG_AT_MARK_END,
    GCLOG_AT_RELOCATE_START,
    GCLOG_AT_RELOCATE_END,
    GCLOG_CYCLE_POINTS
} gclog_cycle_point;

/* Bytes at one point of a cycle. */
typedef struct {
    int64_t capacity;
    int64_t used;
    int64_t generation_used;
    int64_t allocated; /* In that generation since Mark Start, as are the next three. */
    int64_t reclaimed;
    int64_t promoted;
    int64_t compacted; /* Moved within it. */
    bool stalled;
} gclog_cycle_moment;

typedef enum {
    GCLOG_PAGE_SMALL,
    GCLOG_PAGE_MEDIUM,
    GCLOG_PAGE_LARGE,
    GCLOG_PAGE_TYPES
} gclog_page_type;

typedef struct {
    int64_t candidates;
    int64_t selected;
    int64_t in_place; /* Compacted into themselves, for want of a free page. */
    int64_t bytes;
    int64_t empty_bytes;
    int64_t live_bytes;
    int64_t relocated_bytes;
} gclog_page_counts;

/* A whole collection has only the first group. The second is complete when a cycle has ended. */
struct gclog_heap_cycle {
    gclog_cycle_scope scope;
    gclog_cause cause;
    bool major;
    int64_t used_before;
    int64_t used_after;

    gclog_concurrent_step step; /* The last that has ended. */
    bool last_resort;           /* An old cycle that clears every soft reference. */
    int64_t workers;
    int64_t former_workers; /* While they are being changed in the midst of a phase. Else 0. */
    int64_t used_high;
    int64_t used_low;
    int64_t live_bytes;
    int64_t forwarding_bytes;
    int64_t tenuring_threshold;
    gclog_cycle_moment moments[GCLOG_CYCLE_POINTS];
    gclog_page_counts pages[GCLOG_MAX_AGE][GCLOG_PAGE_TYPES]; /* By age: eden first, old last. */
};

typedef enum {
    GCLOG_FOR_ALLOCATION,
    GCLOG_FOR_FULL_COLLECTION,
    GCLOG_FOR_METADATA,
    GCLOG_FOR_MARKING,
    GCLOG_FOR_REMARK,
    GCLOG_FOR_CLEANUP,
    GCLOG_FOR_YOUNG_MARK_START,
    GCLOG_FOR_MAJOR_MARK_START,
    GCLOG_FOR_YOUNG_MARK_END,
    GCLOG_FOR_OLD_MARK_END,
    GCLOG_FOR_YOUNG_RELOCATION,
    GCLOG_FOR_OLD_RELOCATION
} gclog_safepoint_reason;

typedef struct {
    gclog_safepoint_reason reason;
    int64_t since_last_ns;
    int64_t reach_ns;
    int64_t cleanup_ns;
    int64_t leave_ns;
} gclog_safepoint_times;

typedef enum {
    GCLOG_MEMORY_NONE,
    GCLOG_MEMORY_HEAP,
    GCLOG_MEMORY_METASPACE,
    GCLOG_MEMORY_CLASS_SPACE
} gclog_memory_area;

typedef enum {
    GCLOG_HEAP_STARTED,
    GCLOG_HEAP_COLLECTED,
    GCLOG_HEAP_STEP_BEGAN,
    GCLOG_HEAP_STEP_ENDED,
    GCLOG_HEAP_MARKING_ABORTED,
    GCLOG_HEAP_SAFEPOINT,
    GCLOG_HEAP_EXHAUSTED, /* An OutOfMemoryError. */
    GCLOG_HEAP_EXITED,
    /* The rest are ZGC's. The first four have a `cycle`. */
    GCLOG_HEAP_CYCLE_BEGAN,
    GCLOG_HEAP_CYCLE_STEPPED, /* A concurrent phase has ended. */
    GCLOG_HEAP_WORKERS_SET,
    GCLOG_HEAP_CYCLE_ENDED,
    GCLOG_HEAP_STALLED, /* The program has waited for memory. */
    GCLOG_HEAP_UNCOMMITTED
} gclog_heap_event_type;

typedef struct {
    gclog_heap_event_type type;
    int64_t gc_id;
    int64_t start_ns; /* Uptime. Events come in the order in which they end. */
    int64_t duration_ns;
    union {
        const gclog_collection *collection;
        gclog_concurrent_step step;
        gclog_memory_area exhausted;
        gclog_safepoint_times safepoint;
        const gclog_heap_cycle *cycle;
        int64_t uncommitted_bytes;
    };
} gclog_heap_event;

typedef struct gclog_heap gclog_heap;

/* It may inspect the heap but not change it. Returning false stops the heap: GCLOG_STOPPED. */
typedef bool (*gclog_heap_listener)(void *context, gclog_heap *heap, const gclog_heap_event *event);

/* The caller frees *out, which is NULL on failure. `listener` may be NULL. */
GCLOG_API gclog_status gclog_heap_new(gclog_heap **out, const gclog_heap_config *config,
                                      gclog_heap_listener listener, void *context,
                                      gclog_error *error);
GCLOG_API void gclog_heap_free(gclog_heap *heap); /* Accepts NULL. */
/* GCLOG_OK until the listener stops the heap or this process has no memory; then it only fails. */
GCLOG_API gclog_status gclog_heap_status(const gclog_heap *heap);

/* Types. A heap numbers them from 0, and copies the name. Each returns -1 without memory. */

typedef enum {
    GCLOG_FIELD_BYTE,
    GCLOG_FIELD_SHORT,
    GCLOG_FIELD_INT,
    GCLOG_FIELD_LONG,
    GCLOG_FIELD_REFERENCE
} gclog_field_kind;

GCLOG_API int gclog_heap_define_class(gclog_heap *heap, const char *name,
                                      const gclog_field_kind *fields, size_t field_count);
GCLOG_API int gclog_heap_define_array(gclog_heap *heap, const char *name, gclog_field_kind element);
/* Where the JVM would put that field of a class, or that element of an array. */
GCLOG_API int64_t gclog_heap_field_offset(const gclog_heap *heap, int type, size_t field);

/* Allocation. NULL or 0 means an OutOfMemoryError, unless gclog_heap_status() tells otherwise. */

typedef struct gclog_object gclog_object;

enum {
    GCLOG_MAX_THREADS = 256
};

/* Whose allocation buffer the following calls use; below GCLOG_MAX_THREADS. */
GCLOG_API void gclog_heap_switch_thread(gclog_heap *heap, size_t thread);
/* A zeroed instance, or an array of `length` elements. */
GCLOG_API gclog_object *gclog_heap_allocate(gclog_heap *heap, int type, uint32_t length);

/* The two fields of a crowd, whatever its type. */
enum {
    GCLOG_CROWD_LINK, /* A reference. */
    GCLOG_CROWD_NOTE  /* A long. */
};

/*
 * A crowd: one object that stands for up to *count objects of `size` bytes, which live and die
 * together and whose contents nobody reads. *count becomes the number that fitted in one place,
 * at least 1. Later the collector divides a crowd wherever it would divide its members.
 */
GCLOG_API gclog_object *gclog_heap_allocate_crowd(gclog_heap *heap, int type, int64_t size,
                                                  int64_t *count);
/*
 * Makes the members of `other` members of `crowd`, which must have been allocated by the last such
 * call. Nothing else may refer to `other` after this, and its link must be empty. Data that only
 * grows is cheapest this way, as the collector joins neighbours of one type and size.
 */
GCLOG_API void gclog_crowd_absorb(gclog_heap *heap, gclog_object *crowd, gclog_object *other);
/* Allocates objects that nothing will ever refer to. Returns how many it could. */
GCLOG_API int64_t gclog_heap_allocate_garbage(gclog_heap *heap, int type, int64_t size,
                                              int64_t count);
/* Commits metaspace for classes that stay loaded. False for an OutOfMemoryError. */
GCLOG_API bool gclog_heap_load_classes(gclog_heap *heap, int64_t bytes);

/* Objects. `field` counts a class's fields as they were defined, or an array's elements. */

GCLOG_API gclog_object *gclog_object_load(const gclog_heap *heap, const gclog_object *object,
                                          size_t field);
/* With the write barrier. `value` may be NULL. */
GCLOG_API void gclog_object_store(gclog_heap *heap, gclog_object *object, size_t field,
                                  gclog_object *value);
/* A primitive field keeps as many low bytes as it has, and reads back without a sign. */
GCLOG_API uint64_t gclog_object_get(const gclog_heap *heap, const gclog_object *object,
                                    size_t field);
GCLOG_API void gclog_object_set(const gclog_heap *heap, gclog_object *object, size_t field,
                                uint64_t value);
/* The identity hash: drawn when first asked for, then kept in the mark word. */
GCLOG_API uint32_t gclog_object_hash(gclog_heap *heap, gclog_object *object);
GCLOG_API void gclog_object_set_locked(gclog_object *object, bool locked);

typedef struct {
    int type;
    uint32_t length;
    int64_t address;
    int64_t size; /* With header and padding; of one member, for a crowd. */
    int age;
    bool young;
    bool locked;
} gclog_object_info;

GCLOG_API gclog_object_info gclog_object_describe(const gclog_object *object);

/* Roots. A handle starts out empty; -1 without memory. */

GCLOG_API int gclog_handle_new(gclog_heap *heap);
GCLOG_API void gclog_handle_free(gclog_heap *heap, int handle);
GCLOG_API gclog_object *gclog_handle_get(const gclog_heap *heap, int handle);
GCLOG_API void gclog_handle_set(gclog_heap *heap, int handle, gclog_object *object);
/*
 * Makes the handle a SoftReference that has just been used. If nothing else reaches its object, a
 * collection empties it once it has gone unused for `soft_ms_per_free_mib`, and the last one
 * before an OutOfMemoryError does so in any case. The chunk collector never does.
 */
GCLOG_API void gclog_handle_use_softly(gclog_heap *heap, int handle);

/* Time and collections. */

GCLOG_API int64_t gclog_heap_uptime_ns(const gclog_heap *heap);
/* The program runs for so long. Pauses that fall in that time come on top. */
GCLOG_API void gclog_heap_run(gclog_heap *heap, int64_t ns);
GCLOG_API void gclog_heap_system_gc(gclog_heap *heap);
/* Raises GCLOG_HEAP_EXITED. The chunk collector first collects one last time. */
GCLOG_API void gclog_heap_exit(gclog_heap *heap);

/* How far off the next collection is, for a caller that allocates in bulk. */
typedef struct {
    int64_t room_bytes;           /* Small objects that fit before it. */
    int64_t eden_bytes;           /* The same, right after one. */
    int64_t metaspace_room_bytes; /* Classes that fit before it. */
    int64_t quiet_ns;             /* Running time until concurrent work takes its next step. */
    int64_t timer_ns;             /* Running time until a timer may bring it on, or INT64_MAX. */
    int64_t large_bytes;          /* A larger object may bring it on at any time. */
} gclog_heap_outlook;

GCLOG_API gclog_heap_outlook gclog_heap_look_ahead(const gclog_heap *heap);

/* Inspection. */

GCLOG_API const gclog_heap_config *gclog_heap_resolved_config(const gclog_heap *heap);
GCLOG_API gclog_heap_state gclog_heap_measure(const gclog_heap *heap);
/* What G1 uses a region for: E, S, O, H or A(rchive), '.' if free, ' ' if not committed. */
GCLOG_API char gclog_heap_region_letter(const gclog_heap *heap, size_t region);
/* Traces the heap. A row for each type, which lasts until the heap is next used. */
GCLOG_API const gclog_type_census *gclog_heap_census(gclog_heap *heap, size_t *count);

typedef struct {
    int64_t young_count; /* Mixed ones too. */
    int64_t mixed_count;
    int64_t full_count;
    int64_t pause_count;
    int64_t pause_ns;
    int64_t max_pause_ns;
    int64_t allocated_bytes;
    int64_t consumed_bytes; /* With the unused ends of allocation buffers and regions. */
    int64_t allocated_bytes_at_last_gc;
    int64_t consumed_bytes_at_last_gc;
    int64_t promoted_bytes; /* Copied to old by young-only collections, */
    int64_t stranded_bytes; /* and made old in place by those. */
    int64_t
        other_promoted_bytes;    /* By mixed ones, and by young ones that escalate to a full one. */
    gclog_memory_area exhausted; /* The first OutOfMemoryError. */
    int64_t exhausted_ns;
    bool overhead_limit_exceeded; /* That error came from Parallel's overhead limit. */
    int64_t minor_count;          /* ZGC's collections that have ended. The rest are its own too. */
    int64_t major_count;
    int64_t stall_count;
    int64_t stall_ns;
    int64_t max_stall_ns;
    int64_t concurrent_cpu_ns;
} gclog_heap_totals;

GCLOG_API const gclog_heap_totals *gclog_heap_running_totals(const gclog_heap *heap);
/* Checks every invariant of the heap. GCLOG_EFORMAT names the first that is broken. */
GCLOG_API gclog_status gclog_heap_verify(gclog_heap *heap, gclog_error *error);

#endif
