/*
 * What a GC log says, as values. The parser raises these events, and a database replays them.
 * Every int64_t field is GCLOG_UNKNOWN where the log does not tell. Strings and arrays belong to
 * the library and last only as long as the callback that receives them.
 */
#ifndef GCLOG_EVENTS_H
#define GCLOG_EVENTS_H

#include <gclog/base.h>

typedef enum {
    GCLOG_COLLECTOR_UNKNOWN,
    GCLOG_SERIAL,
    GCLOG_PARALLEL,
    GCLOG_CMS,
    GCLOG_G1,
    GCLOG_ZGC,
    GCLOG_SHENANDOAH,
    GCLOG_EPSILON,
    GCLOG_CHUNK,  /* SmartEiffel's, known from its -gc_info blocks. */
    GCLOG_GENCON, /* The five policies of OpenJ9. */
    GCLOG_BALANCED,
    GCLOG_OPTTHRUPUT,
    GCLOG_OPTAVGPAUSE,
    GCLOG_METRONOME,
    GCLOG_NATIVE_SERIAL /* That of a GraalVM native image. */
} gclog_collector;

/* Which clock places the events of a run in time: the best one that its log prints. */
typedef enum {
    GCLOG_CLOCK_NONE,
    GCLOG_CLOCK_UPTIME,
    GCLOG_CLOCK_WALL,
    GCLOG_CLOCK_MONOTONIC
} gclog_clock;

/* The way in which a log is written. */
typedef enum {
    GCLOG_FORMAT_LEGACY,      /* HotSpot up to JDK 8. */
    GCLOG_FORMAT_UNIFIED,     /* HotSpot's -Xlog. */
    GCLOG_FORMAT_OPENJ9,      /* Its verbose GC XML. */
    GCLOG_FORMAT_NATIVE_IMAGE /* GraalVM's -XX:+PrintGC and -XX:+VerboseGC. */
} gclog_format;

/* What a log tells of the JVM that wrote it. */
typedef struct {
    gclog_collector collector;
    gclog_clock clock;
    gclog_format format;
    bool generational;     /* ZGC or Shenandoah in generational mode. */
    bool starts_at_launch; /* The log has the JVM's first lines. */
    bool exited;           /* The log has the heap summary that the JVM prints as it exits. */
    int64_t jdk;           /* Major version. */
    int64_t pid;
    int64_t cpus;
    int64_t memory_bytes;
    int64_t heap_initial_bytes;
    int64_t heap_max_bytes;
    int64_t metaspace_max_bytes;
    int64_t region_bytes;
    int64_t inferred_region_bytes; /* From G1's region counts, for a log without its header. */
    int64_t utc_offset_s;
    char version[64]; /* Empty if unknown, as are the next two. */
    char host[64];
    char source[256]; /* The label of the stream that held its lines, such as a pod's name. */
} gclog_jvm;

/* Used bytes around a collection, and the committed bytes after it. */
typedef struct {
    int64_t before;
    int64_t after;
    int64_t capacity;
} gclog_pool;

typedef enum {
    GCLOG_PAUSE_YOUNG,
    GCLOG_PAUSE_MIXED,
    GCLOG_PAUSE_FULL,         /* Also a young pause that encloses a full collection. */
    GCLOG_PAUSE_DEGENERATED,  /* Shenandoah finishing a cycle with the application stopped. */
    GCLOG_PAUSE_INITIAL_MARK, /* Initial Mark, Init Mark, Mark Start. */
    GCLOG_PAUSE_REMARK,       /* Remark, Final Mark, Mark End. */
    GCLOG_PAUSE_CLEANUP,
    GCLOG_PAUSE_RELOCATE, /* Relocate Start, Init and Final Update Refs. */
    GCLOG_PAUSE_OTHER
} gclog_pause_kind;

enum {
    GCLOG_STARTS_MARKING = 1 << 0, /* G1's Concurrent Start, or initial-mark. */
    GCLOG_PREPARES_MIXED = 1 << 1,
    GCLOG_EVACUATION_FAILED = 1 << 2, /* To-space exhausted, to-space overflow. */
    GCLOG_EVACUATION_PINNED = 1 << 3, /* Pinned objects stayed put: no sign of a full heap. */
    GCLOG_PROMOTION_FAILED = 1 << 4,
    GCLOG_CONCURRENT_MODE_FAILED = 1 << 5,
    GCLOG_ESCALATED = 1 << 6,   /* Began as young or degenerated, and became a full collection. */
    GCLOG_LAST_RESORT = 1 << 7, /* Announced as the one that clears soft references. */
    GCLOG_IN_REGIONS = 1 << 8,  /* The young, survivor, old and humongous pools count regions. */
    GCLOG_OLD_GENERATION = 1 << 9,   /* Part of a cycle of ZGC's or Shenandoah's old generation. */
    GCLOG_YOUNG_GENERATION = 1 << 10 /* The same for the young one. */
};

enum {
    GCLOG_MAX_AGE = 16,
    GCLOG_MAX_PHASES = 64
};

/*
 * A phase within another follows it, and is named by its path: "Evacuate Collection Set > Object
 * Copy". Its time is part of its parent's, so only phases without " > " add up to the pause.
 */
typedef struct {
    const char *name;
    int64_t duration_ns; /* Of a phase that workers share, their mean. */
} gclog_pause_phase;

typedef struct {
    gclog_pause_kind kind;
    unsigned flags;
    const char *name;  /* As printed, less the cause: "Young (Normal)", "Remark", "Full GC". */
    const char *cause; /* NULL if not printed. */
    int64_t duration_ns;
    gclog_pool heap;
    /*
     * Young is eden and survivor together. Under GCLOG_IN_REGIONS these four count regions, which
     * gclog_pause_regions_to_bytes() converts, and young.capacity is the next pause's target.
     */
    gclog_pool young;
    gclog_pool survivor;
    gclog_pool old;
    gclog_pool humongous; /* Has no capacity. */
    gclog_pool metaspace; /* The permanent generation, before JDK 8. */
    int64_t user_ns;
    int64_t sys_ns;
    int64_t real_ns;
    int64_t workers; /* The collector's threads that took part. */
    int64_t tenuring_threshold;
    int64_t max_tenuring_threshold;
    int64_t desired_survivor_bytes;
    size_t age_count;
    const int64_t *age_bytes; /* What survives this pause; [0] is age 1. */
    size_t phase_count;
    const gclog_pause_phase *phases;
} gclog_pause;

/*
 * A concurrent cycle whose end the log announces: G1's marking, or a ZGC collection. Generational
 * ZGC also reports on each generation within a collection; those have `within_collection`, and
 * carry the figures of its heap tables.
 */
typedef struct {
    const char *name; /* "Concurrent Mark Cycle", "Major Collection", "Old Generation". */
    const char *cause;
    unsigned flags; /* GCLOG_OLD_GENERATION or GCLOG_YOUNG_GENERATION. */
    bool within_collection;
    bool aborted;
    int64_t duration_ns;
    gclog_pool heap;
    int64_t heap_before_percent; /* Of the largest heap, which plain -Xlog:gc gives no other way. */
    int64_t live_bytes;          /* Found by marking, in the generation that was collected. */
    int64_t allocated_bytes;     /* While the cycle ran. */
    int64_t reclaimed_bytes;
    int64_t promoted_bytes;
    int64_t generation_after_bytes; /* Used in the generation that was collected. */
    int64_t metaspace_bytes;
    int64_t metaspace_committed_bytes;
    int64_t tenuring_threshold;
} gclog_cycle;

/* One step of a concurrent cycle. */
typedef struct {
    const char *name; /* "Concurrent Mark", "Concurrent cleanup", "CMS-concurrent-sweep". */
    unsigned flags;   /* GCLOG_OLD_GENERATION or GCLOG_YOUNG_GENERATION. */
    int64_t duration_ns;
    gclog_pool heap;
} gclog_concurrent_phase;

typedef struct {
    const char *operation; /* NULL if not printed. */
    int64_t reach_ns;      /* Time to safepoint. */
    int64_t total_ns;
} gclog_safepoint;

/* A thread waited for a concurrent collector. */
typedef struct {
    const char *kind; /* "Allocation Stall", "Relocation Stall". */
    const char *thread;
    int64_t duration_ns;
} gclog_stall;

typedef enum {
    GCLOG_NOTICE_HEAP_OOM,      /* The log proves that the heap refused an allocation. */
    GCLOG_NOTICE_METASPACE_OOM, /* The same for metaspace or the permanent generation. */
    GCLOG_NOTICE_OTHER_OOM,     /* Direct buffers, native threads, an array past the VM's limit. */
    GCLOG_NOTICE_OVERHEAD_LIMIT,
    GCLOG_NOTICE_ALLOCATION_FAILED, /* Shenandoah's "Failed to allocate": pressure only. */
    GCLOG_NOTICE_GC_LOCKER,         /* An allocation gave up waiting for the GC locker. */
    GCLOG_NOTICE_MARKING_ABORTED,
    GCLOG_NOTICE_HEAP_DUMP,
    GCLOG_NOTICE_MESSAGES_DROPPED, /* Asynchronous logging lost lines. */
    GCLOG_NOTICE_LINES_MISSING,    /* GC ids jump, or NUL bytes stand where text was. */
    GCLOG_NOTICE_GC_REQUESTED      /* Shenandoah starts a cycle for System.gc() or for metaspace. */
} gclog_notice_kind;

typedef struct {
    gclog_notice_kind kind;
    const char *text;
    int64_t bytes; /* The size of the request. */
} gclog_notice;

typedef enum {
    GCLOG_HEAP_USED,  /* Epsilon's periodic line; the summary at exit. */
    GCLOG_YOUNG_USED, /* Generational Shenandoah, at the end of a cycle. */
    GCLOG_OLD_USED,   /* The same; also CMS after a sweep. */
    GCLOG_METASPACE_USED,
    GCLOG_METASPACE_COMMITTED,
    GCLOG_HUMONGOUS_REQUEST,      /* The size of one humongous allocation. */
    GCLOG_HUMONGOUS_OBJECT,       /* The size of a humongous object that a pause examined. */
    GCLOG_IMMEDIATE_GARBAGE,      /* What Shenandoah frees after marking, without evacuating. */
    GCLOG_COLLECTION_SET_GARBAGE, /* What it frees by evacuating. */
    GCLOG_HEAP_LIMIT /* ZGC could not commit all of -Xmx, and stays below this from now on. */
} gclog_measure;

/* A size that the log gives outside any pause or cycle. */
typedef struct {
    gclog_measure measure;
    int64_t bytes;
} gclog_sample;

/* A line of the JVM's configuration. JDK 8's command line has the name "CommandLine flags". */
typedef struct {
    const char *name;
    const char *value;
} gclog_setting;

typedef enum {
    GCLOG_HISTOGRAM_SAVED, /* jcmd or jmap output, or a histogram that does not say when. */
    GCLOG_HISTOGRAM_BEFORE_FULL,
    GCLOG_HISTOGRAM_AFTER_FULL,
    GCLOG_HISTOGRAM_CUMULATIVE /* -gc_info: all that was ever created, live or not. */
} gclog_histogram_kind;

/* One row of a class histogram. */
typedef struct {
    gclog_histogram_kind kind;
    int64_t rank; /* Counts from 1 within a histogram, so 1 opens the next. */
    const char *name;
    int64_t instances;
    int64_t bytes;
    int64_t store_left;      /* -gc_info only, as are the next two. */
    int64_t freed_instances; /* By the last collection. */
    int64_t freed_bytes;
} gclog_class_count;

typedef enum {
    GCLOG_EVENT_PAUSE,
    GCLOG_EVENT_CYCLE,
    GCLOG_EVENT_CONCURRENT_PHASE,
    GCLOG_EVENT_SAFEPOINT,
    GCLOG_EVENT_STALL,
    GCLOG_EVENT_NOTICE,
    GCLOG_EVENT_SAMPLE,
    GCLOG_EVENT_SETTING,
    GCLOG_EVENT_CLASS_COUNT,
    GCLOG_EVENT_UNRECOGNIZED,
    GCLOG_EVENT_GAP /* Replay only: log is missing from the previous event up to `clock_ns`. */
} gclog_event_type;

typedef struct {
    gclog_event_type type;
    const char *file;
    int64_t line;
    int64_t gc_id;
    /*
     * When it began, on the run's clock. The parser gives the clock's own reading (since launch,
     * the epoch or boot); a replay gives uptime, or else the time since the run's first line.
     */
    int64_t clock_ns;
    int64_t epoch_ms;
    int64_t utc_offset_s; /* Of the date on its line. Daylight saving changes it within a run. */
    union {
        gclog_pause pause;
        gclog_cycle cycle;
        gclog_concurrent_phase concurrent_phase;
        gclog_safepoint safepoint;
        gclog_stall stall;
        gclog_notice notice;
        gclog_sample sample;
        gclog_setting setting;
        gclog_class_count class_count;
        const char *unrecognized;
    };
} gclog_event;

/* Receives each event. Returning false stops the caller with GCLOG_STOPPED. */
typedef bool (*gclog_event_fn)(void *context, const gclog_event *event);

/* An event of that type in which everything is unknown. */
GCLOG_API void gclog_event_init(gclog_event *event, gclog_event_type type);
/* Converts the pools of a pause with GCLOG_IN_REGIONS, and clears the flag. */
GCLOG_API void gclog_pause_regions_to_bytes(gclog_pause *pause, int64_t region_bytes);

/* The names that SQL and JSON use. The unknown collector and no clock have NULL. */
GCLOG_API const char *gclog_collector_name(gclog_collector collector);
GCLOG_API const char *gclog_clock_name(gclog_clock clock);
GCLOG_API const char *gclog_format_name(gclog_format format);
GCLOG_API const char *gclog_pause_kind_name(gclog_pause_kind kind);
GCLOG_API const char *gclog_notice_kind_name(gclog_notice_kind kind);
GCLOG_API const char *gclog_measure_name(gclog_measure measure);
GCLOG_API const char *gclog_histogram_kind_name(gclog_histogram_kind kind);

#endif
