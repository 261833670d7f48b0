/* What a JVM says about itself as it starts. */
#include "parse/unified/unified.h"

#include <strings.h>

static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"CPUs", offsetof(gclog_jvm, cpus)},
    {"Memory", offsetof(gclog_jvm, memory_bytes)},
    {"Heap Initial Capacity", offsetof(gclog_jvm, heap_initial_bytes)},
    {"Initial Capacity", offsetof(gclog_jvm, heap_initial_bytes)},
    {"Heap Max Capacity", offsetof(gclog_jvm, heap_max_bytes)},
    {"Max Capacity", offsetof(gclog_jvm, heap_max_bytes)},
    {"Heap Region Size", offsetof(gclog_jvm, region_bytes)},
};

static void learn_setting(gclog_jvm *jvm, const gclog_setting *setting)
{
    static const char available[] = " total, ";
    const char *value = strstr(setting->value, available);
    value = value ? value + strlen(available) : setting->value;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (strcasecmp(setting->name, figures[i].name) == 0)
            scan_size(value, (int64_t *)((char *)jvm + figures[i].offset));
    if (strcmp(setting->name, "Version") == 0) {
        scan_integer(value, &jvm->jdk);
        COPY_SPAN(jvm->version, ((struct decorator_span){value, strcspn(value, " ")}));
    }
    if (strstr(setting->name, "Young Generation") ||
        (strcmp(setting->name, "Mode") == 0 && strcmp(value, "Generational") == 0))
        jvm->generational = true;
}

static enum line_fate apply_setting(struct unified *unified, const struct match *match)
{
    struct decorator_span tags = unified->decorators.tags;
    bool in_header = tags.text ? tags_are(tags, "gc,init") || match->rule->where & AT_LAUNCH
                               : !unified->past_header && unified->context->jvm.starts_at_launch;
    if (!in_header)
        return LINE_FOREIGN;
    char name[MAX_NAME], value[256];
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_SETTING);
    event.setting = (gclog_setting){COPY_SPAN(name, name_from_start(match)),
                                    COPY_SPAN(value, text_of(match, FIELD_TEXT))};
    learn_setting(&unified->context->jvm, &event.setting);
    return raise_event(unified, &event);
}

static enum line_fate apply_collector(struct unified *unified, const struct match *match)
{
    unified->context->jvm.collector = match->rule->collector;
    return LINE_PARSED;
}

static enum line_fate apply_heap_sizes(struct unified *unified, const struct match *match)
{
    gclog_jvm *jvm = &unified->context->jvm;
    jvm->heap_initial_bytes = known_or(jvm->heap_initial_bytes, size_of(match, FIELD_SIZE));
    jvm->heap_max_bytes = known_or(jvm->heap_max_bytes, size_of(match, FIELD_LIMIT));
    return LINE_PARSED;
}

static enum line_fate apply_region_size(struct unified *unified, const struct match *match)
{
    unified->context->jvm.region_bytes = size_of(match, FIELD_SIZE);
    return LINE_PARSED;
}

#define FIRST_LINE (WITHOUT_ID | AT_LAUNCH | UNMISTAKABLE)
#define USING(name, collector)                                                                     \
    {                                                                                              \
        "Using " name, "(?: GC)?$", apply_collector, 0, FIRST_LINE, collector, "Using " name       \
    }
#define VALUE "(?<name>): (?<text>.*)"

static const struct rule rules[] = {
    USING("Serial", GCLOG_SERIAL),
    USING("Parallel", GCLOG_PARALLEL),
    USING("Concurrent Mark Sweep", GCLOG_CMS),
    USING("G1", GCLOG_G1),
    USING("The Z Garbage Collector", GCLOG_ZGC),
    USING("Shenandoah", GCLOG_SHENANDOAH),
    USING("Epsilon", GCLOG_EPSILON),
    {"Initializing The Z Garbage Collector", .where = FIRST_LINE, .collector = GCLOG_ZGC,
     .sample = "Initializing The Z Garbage Collector"},
    {"-XX:+PrintGC", "\\w*+ is deprecated\\. Will use", .where = FIRST_LINE,
     .sample = "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead."},
    {"-Xloggc is deprecated. Will use", .where = FIRST_LINE,
     .sample = "-Xloggc is deprecated. Will use -Xlog:gc:gc.log instead."},
    {"CardTable entry size", VALUE, apply_setting, .where = FIRST_LINE,
     .sample = "CardTable entry size: 512"},
    {"Heap region size", VALUE, apply_setting, .where = FIRST_LINE,
     .sample = "Heap region size: 1M"},
    {"Minimum heap ", "\\d+ +Initial heap " NUMBER_AS(size) " +Maximum heap " NUMBER_AS(limit),
     apply_heap_sizes, .where = FIRST_LINE | ANY_LEVEL,
     .sample = "Minimum heap 2097152  Initial heap 33554432  Maximum heap 2147483648"},
    {"Heap address: ", "\\w+, size: (?<limit>\\d+ M)B", apply_heap_sizes,
     .where = WITHOUT_ID | ANY_LEVEL,
     .sample = "Heap address: 0x0000000700000000, size: 4096 MB, Compressed Oops mode: Zero based"},
    {"Initialize Shenandoah heap: ", SIZE_AS(size) " initial, " ANY_SIZE " min, " SIZE_AS(limit),
     apply_heap_sizes, .where = WITHOUT_ID,
     .sample = "Initialize Shenandoah heap: 512M initial, 512M min, 8192M max"},
    {"region size ", SIZE_AS(size) ",", apply_region_size, .where = ANY_LEVEL,
     .collector = GCLOG_G1, .sample = "  region size 1024K, 1 young (1024K), 0 survivors (0K)"},
    {"", "(?<name>[A-Z][\\w -]*+): ++(?<text>.+)", apply_setting, .where = WITHOUT_ID,
     .sample = "Heap Max Capacity: 2G"},
    {"",
     "CDS |Compressed class space|Narrow klass|Encoding Range|Klass (?:ID )?Range|Protection zone|"
     "UseCompressedClassPointers|UseCompactObjectHeaders|(?:\\d: )?Minimum (?:young|old) |Serial "
     "collector |"
     "(?:Non-r|R)esizeable heap|Using TLAB|Elastic TLAB|GC request for ",
     .where = WITHOUT_ID, .sample = "Narrow klass pointer bits 32, Max shift 3"},
};

const struct rule_table jvm_rules = {rules, COUNT_OF(rules)};
