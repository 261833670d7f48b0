/* What to use instead of a flag that a JDK refuses, ignores or deprecates. */
#include "audit/flag_review.h"

/* The first row that fits counts. */
struct flag_replacement {
    const char *patterns; /* With spaces between. Of an -XX flag's name, or of another's text. */
    const char *instead;
    int since_jdk, until_jdk; /* 0 for no bound. */
    bool depends_on_build;    /* Builds other than those of the table take it. */
};

#define NOT_NEEDED "Remove it: the JVM does this by itself."

static const struct flag_replacement replacements[] = {
    {"UseConcMarkSweepGC -Xconcgc -Xincgc",
     "Use -XX:+UseG1GC, which is the default on a server, and drop -Xmn, -XX:NewSize and "
     "-XX:NewRatio. For pauses under a millisecond, -XX:+UseZGC.",
     .since_jdk = 17},
    {"UseConcMarkSweepGC -Xconcgc -Xincgc",
     "Use -XX:+UseG1GC, and drop -Xmn, -XX:NewSize and -XX:NewRatio."},
    {"UseParNewGC", "Remove it: it only chose the young collector of CMS."},
    {"CMSInitiatingOccupancyFraction UseCMSInitiatingOccupancyOnly",
     "Remove it: G1 learns when to start marking. Only if it starts too late, set "
     "-XX:InitiatingHeapOccupancyPercent and -XX:-G1UseAdaptiveIHOP.",
     .since_jdk = 14},
    {"CMSClassUnloadingEnabled", "Remove it: G1 unloads classes by itself."},
    {"ExplicitGCInvokesConcurrentAndUnloadsClasses", "Use -XX:+ExplicitGCInvokesConcurrent."},
    {"ParallelCMSThreads", "Use -XX:ConcGCThreads."},
    {"*CMS* ParGC* *OldPLAB*", "Remove it: it tuned CMS."},
    {"UseParallelOldGC", "Use -XX:+UseParallelGC, which includes it."},
    {"MaxPermSize", "Remove it: classes are now in metaspace, which has no limit unless "
                    "-XX:MaxMetaspaceSize sets one."},
    {"PermSize", "Use -XX:MetaspaceSize, the level at which metaspace first causes a collection."},
    {"MaxRAMFraction DefaultMaxRAMFraction",
     "Use -XX:MaxRAMPercentage with 100 divided by the fraction: 50.0 for 2."},
    {"MinRAMFraction", "Use -XX:MinRAMPercentage with 100 divided by the fraction."},
    {"InitialRAMFraction", "Use -XX:InitialRAMPercentage with 100 divided by the fraction."},
    {"UseCGroupMemoryLimitForHeap",
     "Remove it: the JVM sees a container's limit by itself, and -XX:MaxRAMPercentage sets the "
     "heap's share of it."},
    {"MaxGCMinorPauseMillis", "Use -XX:MaxGCPauseMillis."},
    {"ZGenerational", "Remove it: ZGC is generational without it.", .since_jdk = 23},
    {"ZGenerational", "Remove it, or move to JDK 21 or later."},
    {"UseShenandoahGC Shenandoah*", "Some vendors' builds of this JDK have Shenandoah: try yours.",
     .until_jdk = 11, .depends_on_build = true},
    {"UseSVE UseLSE UseNeon UseSIMDFor* UseBranchProtection OnSpinWaitInst*",
     "It is for 64-bit Arm, which gclog has no record of. Other processors refuse it.",
     .depends_on_build = true},
    {"UnlockCommercialFeatures", "Remove it: the flight recorder needs no unlocking.",
     .since_jdk = 11},
    {"UnlockCommercialFeatures *FlightRecord*", "Oracle's build of this JDK has it: try yours.",
     .until_jdk = 10, .depends_on_build = true},
    {"FlightRecorder", "Remove it: -XX:StartFlightRecording or `jcmd PID JFR.start` is enough."},
    {"*BiasedLocking* UseOptoBiasInlining", "Remove it: biased locking was dropped."},
    {"AggressiveOpts", "Remove it. Of what it set, -XX:AutoBoxCacheMax=20000 is still there."},
    {"UseFastAccessorMethods UseFastEmptyMethods UseSplitVerifier UseCompressedClassPointers",
     NOT_NEEDED},
    {"UseStringCache UseCompressedStrings",
     "Remove it. Under G1, -XX:+UseStringDeduplication saves memory on equal strings."},
    {"UseSHM UseHugeTLBFS", "Use -XX:+UseLargePages or -XX:+UseTransparentHugePages."},
    {"UseSharedSpaces RequireSharedSpaces DumpSharedSpaces",
     "Use -Xshare:auto, -Xshare:on, -Xshare:off or -Xshare:dump."},
    {"CreateMinidumpOnCrash", "Use -XX:+CreateCoredumpOnCrash."},
    {"-Xverify:none -noverify", "Remove it. Class data sharing shortens the start, and safely."},
    {"-Xfuture -verify", "Use -Xverify:all."},
    {"-Xdebug -Xnoagent", "Remove it: -agentlib:jdwp is enough."},
    {"-d64 -d32", "Remove it: a JDK is built for one of the two."},
    {"-mx*", "Use -Xmx."},
    {"-ms*", "Use -Xms."},
    {"-ss*", "Use -Xss."},
    {"-verbosegc", "Use -Xlog:gc."},
    {"-noclassgc", "Use -Xnoclassgc."},
    {"-Xbootclasspath/p:* -Xbootclasspath:*",
     "Use --patch-module, or -Xbootclasspath/a to append."},
    {"-Djava.ext.dirs=* -Djava.endorsed.dirs=*", "Put those jars on the class path."},
    {"-Djava.compiler=*", "Remove it. -Xint turns the compiler off."},
    {"-Djava.security.manager*", "Remove it: the security manager cannot be used from JDK 24 on.",
     .since_jdk = 17},
    {"--illegal-access=*", "Use --add-opens for each package that the application reflects on."},
    {"--add-* --patch-module* --module-path*", "Remove it: this JDK has no modules.",
     .until_jdk = 8},
    {"-Xlog -Xlog:*",
     "Use -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps "
     "-XX:+PrintGCApplicationStoppedTime.",
     .until_jdk = 8},
    {"-Xgcpolicy* -Xverbosegclog* -Xshareclasses* -Xtune* -Xquickstart -Xdump* -Xscmx* -Xgc:*",
     "Remove it on HotSpot: it is an option of OpenJ9."},
};

static bool fits(const struct flag_replacement *row, const struct jvm_flag *flag, int64_t jdk)
{
    if (jdk < row->since_jdk || (row->until_jdk && jdk > row->until_jdk))
        return false;
    return flag_matches(flag, row->patterns);
}

static void suggest(struct judged_flag *flag, const struct flag_review *review)
{
    const struct flag_replacement *row = replacements, *end = row + COUNT_OF(replacements);
    while (row < end && !fits(row, &flag->given->read, review->jdk))
        row++;
    struct prose logging = xlog_replacement(review, flag->given);
    bool absent = facts_in(flag->given, review->jdk)->status == FLAG_REFUSED;
    if (*logging.text) {
        flag->instead = logging;
    } else if (row < end && !row->depends_on_build) {
        flag->instead = phrase("%s", row->instead);
    } else if (row < end && absent && flag->status == FLAG_REFUSED) {
        flag->status = FLAG_UNKNOWN;
        flag->reason = phrase("%s", row->instead);
        flag->instead = (struct prose){""};
    } else if (!*flag->instead.text) {
        flag->instead = phrase("Remove it.");
    }
}

void suggest_replacements(struct flag_review *review)
{
    for (struct judged_flag *flag = review->flags; flag < review->flags + review->count; flag++) {
        const struct given_flag *given = flag->given;
        enum flag_status of_name = facts_in(given, review->jdk)->status;
        bool misspelt = given->after_main || given->typographic_dash ||
                        (of_name <= FLAG_DEPRECATED && flag->status != of_name);
        if (flag->status != FLAG_OK && flag->status != FLAG_UNKNOWN && !misspelt)
            suggest(flag, review);
    }
}
