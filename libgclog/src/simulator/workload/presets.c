/* Ready-made scenarios. */
#include "base/common.h"

#include <gclog/generate.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MINUTE (60 * NS_PER_S)
#define HOUR (60 * MINUTE)

#define SMALL_HEAP "-Xms512m", "-Xmx512m"
#define CHURN "rate=100m,size=16..1024"
#define SESSIONS "rate=4m,size=256,life=20s,type=com.example.Session"
#define LEAK "rate=256k,size=512,life=forever,type=com.example.Listener"
#define SERVICE .duration_ns = HOUR, .live_bytes = 64 * MIB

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
     "A large array finds no run of free regions (fatal on JDK 17 only)",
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
