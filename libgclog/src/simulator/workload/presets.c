/* Ready-made scenarios. */
#include "base/common.h"

#include <gclog/generate.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MINUTE (60 * NS_PER_S)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define LOADS(list) .loads = (list), .load_count = COUNT_OF(list)

#define SMALL_HEAP "-Xms512m", "-Xmx512m"
#define CHURN "rate=100m,size=16..1024"
#define SESSIONS "rate=4m,size=256,life=20s,type=com.example.Session"
#define LEAK "rate=256k,size=512,life=forever,type=com.example.Listener"
#define SERVICE .duration_ns = HOUR, .live_bytes = 64 * MIB

static const gclog_load uneven_hour[] = {
    {GCLOG_LOAD_NOISE, .every_ns = MINUTE, .swing = 0.3},
    {GCLOG_LOAD_BURST, .every_ns = 5 * MINUTE, .lasting_ns = 20 * NS_PER_S, .level = 3},
    {GCLOG_LOAD_BURST, .every_ns = 20 * MINUTE, .lasting_ns = 3 * MINUTE, .level = 0.1},
    {GCLOG_LOAD_STEP, .from_ns = 35 * MINUTE, .level = 1.5},
};

/* The default launch is on a Monday. */
static const gclog_load working_week[] = {
    {GCLOG_LOAD_WAVE, .every_ns = DAY, .swing = 0.8},
    {GCLOG_LOAD_STEP, .from_ns = 5 * DAY, .every_ns = 7 * DAY, .lasting_ns = 2 * DAY, .level = 0.4},
    {GCLOG_LOAD_NOISE, .every_ns = 3 * HOUR, .swing = 0.2},
    {GCLOG_LOAD_BURST, .every_ns = 8 * HOUR, .lasting_ns = 10 * MINUTE, .level = 2},
};

#define WEEKS_OF_WORK                                                                              \
    "rate=60m,size=16..1024", "rate=200k,size=256,life=30m,type=com.example.Session",              \
        "rate=20k,size=512,keyspace=400m,type=com.example.CacheEntry",                             \
        "rate=200k,size=128,life=20m,from=2h,period=24h,for=30m,follows=clock,type=com.example."   \
        "Row"
#define TWO_WEEKS                                                                                  \
    .duration_ns = 14 * DAY, .live_bytes = 500 * MIB, .metaspace_bytes = 90 * MIB,                 \
    LOADS(working_week)

static const gclog_preset presets[] = {
    {"steady",
     "Short-lived objects over a constant live set",
     LIST(SMALL_HEAP),
     LIST(CHURN),
     {SERVICE}},
    {"sawtooth",
     "Sessions reach the old generation and die there",
     LIST(SMALL_HEAP),
     LIST(CHURN, "rate=4m,size=256,life=30s,type=com.example.Session"),
     {SERVICE}},
    {"warmup",
     "A cache fills half the heap in 20 minutes, then evicts",
     LIST(SMALL_HEAP),
     LIST(CHURN, "rate=160k,size=512,life=20m,type=com.example.CacheEntry"),
     {SERVICE}},
    {"cache",
     "A cache fills ever more slowly as its hits grow, and levels off",
     LIST(SMALL_HEAP),
     LIST(CHURN, "rate=1m,size=512,keyspace=240m,cache=200m,type=com.example.CacheEntry"),
     {SERVICE}},
    {"soft-cache",
     "Soft references fill the heap until the collector clears them",
     LIST(SMALL_HEAP),
     LIST(CHURN, "rate=1m,size=2048,ref=soft,type=com.example.Image"),
     {SERVICE}},
    {"bursty",
     "Sessions under a load with bursts, lulls and a step",
     LIST(SMALL_HEAP),
     LIST("rate=60m,size=16..1024", "rate=1m,size=256,life=30s,type=com.example.Session"),
     {SERVICE, LOADS(uneven_hour)}},
    {"premature",
     "A young generation so small that its survivor spaces overflow",
     LIST(SMALL_HEAP, "-Xmn48m"),
     LIST("rate=20m,size=16..1024", "rate=10m,size=256,life=4s,type=com.example.Request"),
     {SERVICE}},
    {"system-gc",
     "Something calls System.gc() every minute",
     LIST(SMALL_HEAP),
     LIST(CHURN),
     {SERVICE, .system_gc_every_ns = MINUTE}},
    {"humongous-churn",
     "Arrays of 0.6 to 4 MiB that die at once",
     LIST(SMALL_HEAP),
     LIST("rate=20m,size=16..1024", "every=50ms,size=600000..4000000"),
     {SERVICE}},
    {"daily",
     "Three days of a load that peaks at noon",
     LIST("-Xms4g", "-Xmx4g"),
     LIST("rate=150m,size=16..1024,period=24h,swing=80%",
          "rate=1m,size=256,life=10m,period=24h,swing=80%,type=com.example.Session"),
     {.duration_ns = 72 * HOUR, .live_bytes = 600 * MIB, .metaspace_bytes = 90 * MIB}},
    {"weekly",
     "Two weeks of days, weekends, bursts, a cache and a nightly job",
     LIST("-Xms4g", "-Xmx4g"),
     LIST(WEEKS_OF_WORK),
     {TWO_WEEKS}},
    {"weekly-leak",
     "The same two weeks, with a leak that begins on the fifth day",
     LIST("-Xms4g", "-Xmx4g"),
     LIST(WEEKS_OF_WORK, "rate=2k,size=512,life=forever,from=4d,type=com.example.Listener"),
     {TWO_WEEKS}},
    {"leak",
     "Small objects are retained until the heap is full",
     LIST(SMALL_HEAP),
     LIST(CHURN, LEAK),
     {SERVICE}},
    {"leak-sawtooth",
     "The same leak, hidden under sessions",
     LIST(SMALL_HEAP),
     LIST(CHURN, SESSIONS, LEAK),
     {SERVICE}},
    {"humongous-leak",
     "A 2 MB array is retained every 5 seconds",
     LIST(SMALL_HEAP),
     LIST(CHURN, "every=5s,size=2000016,life=forever"),
     {SERVICE}},
    {"metaspace-leak",
     "Class loaders are retained until metaspace is full",
     LIST(SMALL_HEAP, "-XX:MaxMetaspaceSize=128m"),
     LIST(CHURN),
     {SERVICE, .metaspace_bytes_per_s = 64 * KIB}},
    {"spike",
     "Healthy for half an hour, then one query fills the heap",
     LIST(SMALL_HEAP),
     LIST(CHURN, "rate=200m,size=512,life=forever,from=30m,type=com.example.Row"),
     {SERVICE}},
    {"fragmentation",
     "A large array finds no run of free regions (fatal up to JDK 17)",
     LIST(SMALL_HEAP, "-XX:+UseG1GC", "-XX:G1HeapRegionSize=1m"),
     LIST("rate=5m,size=16..1024", "every=250ms,size=900016,life=90s,from=10m,until=680s",
          "every=1s,size=900016,life=forever,from=10m,until=680s",
          "every=1s,size=150m,life=forever,from=15m,until=901.5s"),
     {.duration_ns = HOUR, .live_bytes = 32 * MIB}},
    {"leaky-agent",
     "An agent keeps a 2,000,000-byte string every 10 seconds, in 1 MiB regions",
     LIST("-Xms256m", "-Xmx256m", "-XX:+UseG1GC", "-XX:G1HeapRegionSize=1m"),
     LIST("rate=4m,size=16..1024", "every=10s,size=2000016,life=forever",
          "every=10s,size=24,life=forever,type=java.lang.String"),
     {.duration_ns = HOUR, .live_bytes = 20 * MIB}},
};

const gclog_preset *gclog_presets(size_t *count)
{
    *count = COUNT_OF(presets);
    return presets;
}
