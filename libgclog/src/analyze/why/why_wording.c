#include "analyze/why/why_wording.h"

#include "analyze/remedies.h"

/* Stops that are shorter, or take less of the time, are not what a user felt. */
#define FELT_NS 50e6
#define FELT_SHARE 0.1
#define MANY_WORKERS 4

#define TIME_NS(ns) TIME((ns) / 1e9)

static struct prose name_of(const struct placed_stop *placed)
{
    double duration_ns = placed->stop.figures[FIGURE_DURATION];
    switch (placed->stop.kind) {
    case STOP_OF_REACHING:
        return phrase("a wait of %s for threads to stop", TIME_NS(duration_ns));
    case STOP_OF_OPERATION:
        return phrase("a safepoint of %s%s%.100s", TIME_NS(duration_ns),
                      placed->name ? " for " : "", placed->name ? placed->name : "");
    case STOP_AROUND_PAUSE:
        return phrase("%s of a safepoint around a pause", TIME_NS(duration_ns));
    case STOP_OF_STALL:
        return phrase("a stall of %s", TIME_NS(duration_ns));
    default:
        return phrase("a pause of %s (%s%s%.100s)", TIME_NS(duration_ns),
                      stop_kind_name(placed->stop.kind), placed->cause ? ", " : "",
                      placed->cause ? placed->cause : "");
    }
}

static struct prose against_usual(const struct stop *usual, size_t figure)
{
    if (!usual || isnan(usual->figures[figure]))
        return (struct prose){0};
    double value = usual->figures[figure];
    return phrase(", against the usual %s",
                  figure == FIGURE_COPIED_BYTES ? SIZE(value) : TIME_NS(value));
}

static void tell_phase(struct prose *evidence, const struct stop *stop, const struct stop *usual,
                       enum stop_cause cause, enum pause_work work)
{
    tell(evidence, "In it, %s took %s%s.", stop_cause_title(cause), TIME_NS(stop->figures[work]),
         against_usual(usual, work).text);
}

static void tell_survivors(struct prose *evidence, const struct stop *stop,
                           const struct stop *usual)
{
    if (!isnan(stop->figures[FIGURE_COPIED_BYTES]))
        tell(evidence, "%s survived it%s.", SIZE(stop->figures[FIGURE_COPIED_BYTES]),
             against_usual(usual, FIGURE_COPIED_BYTES).text);
}

static void tell_cpu(struct prose *evidence, const struct stop *stop)
{
    const double *figures = stop->figures;
    if (isnan(figures[FIGURE_USER]))
        return;
    struct prose workers = {0};
    if (figures[FIGURE_WORKERS] > 1)
        workers = phrase(", with %.0f workers", figures[FIGURE_WORKERS]);
    tell(evidence, "It used %s of user and %s of system time%s.", TIME_NS(figures[FIGURE_USER]),
         TIME_NS(figures[FIGURE_SYS]), workers.text);
}

static void tell_evidence(struct loss *loss, const struct stop *usual)
{
    static const enum pause_work works[STOP_CAUSE_COUNT] = {
        [STOP_OBJECT_COPY] = WORK_COPYING,     [STOP_REFERENCE_PROCESSING] = WORK_REFERENCES,
        [STOP_ROOT_SCANNING] = WORK_ROOTS,     [STOP_REMEMBERED_SETS] = WORK_REMEMBERED_SETS,
        [STOP_CLASS_UNLOADING] = WORK_CLASSES,
    };
    const struct stop *stop = &loss->worst.stop;
    struct prose *evidence = &loss->evidence;
    enum pause_work work = works[loss->cause];
    tell(evidence, "%s %s.",
         loss->typical     ? "A typical one is"
         : loss->count > 1 ? "The worst was"
                           : "That was",
         name_of(&loss->worst).text);
    if (work != WORK_UNKNOWN && stop->figures[work] > 0)
        tell_phase(evidence, stop, usual, loss->cause, work);
    if (loss->cause == STOP_OBJECT_COPY || loss->cause == STOP_UNEXPLAINED)
        tell_survivors(evidence, stop, usual);
    if (loss->cause == STOP_CPU_STARVED || loss->cause == STOP_KERNEL_TIME ||
        loss->cause == STOP_UNEXPLAINED)
        tell_cpu(evidence, stop);
}

static void advise_on_full(struct prose *advice, const struct summary *run, enum cause trigger)
{
    if (trigger == CAUSE_METADATA)
        advise_on_metadata(advice, run);
    else if (trigger == CAUSE_CODE_CACHE)
        tell_advice(advice, run, ADVICE_LARGER_CODE_CACHE);
    else if (trigger == CAUSE_PERIODIC)
        tell_advice(advice, run, ADVICE_OWN_TIMER);
    else if (trigger == CAUSE_UNKNOWN && has_timed_requests(run))
        tell_advice(advice, run, ADVICE_REQUEST_TIMER);
    else
        advise_on_full_collections(advice, run);
}

static void advise_on_unexplained(struct prose *advice, const struct summary *run,
                                  const struct stop *stop, const struct stop *usual)
{
    if (stop->kind == STOP_AROUND_PAUSE) {
        tell(advice, "The JVM was held outside the collector's own timing, by a log that blocks, a "
                     "heap that was resized, or threads that were slow to stop.");
        tell_advice(advice, run, ADVICE_CPU_STARVED);
        return;
    }
    double threads =
        (stop->figures[FIGURE_USER] + stop->figures[FIGURE_SYS]) / stop->figures[FIGURE_DURATION];
    if (heap_is_the_cause(run)) {
        tell(advice, FOLLOWS_FROM_THE_HEAP);
        return;
    }
    if (threads >= MANY_WORKERS && usual &&
        stop->figures[FIGURE_COPIED_BYTES] < 2 * usual->figures[FIGURE_COPIED_BYTES]) {
        tell(advice, "Many workers used CPU with no more to copy. They spin while they wait for "
                     "one that has lost its CPU, or that has a long job.");
        tell_advice(advice, run, ADVICE_FEWER_WORKERS);
        return;
    }
    if (threads < 2 && stop->figures[FIGURE_WORKERS] >= MANY_WORKERS)
        tell(advice,
             "About one thread was at work, which points to reference processing or a CPU quota.");
    /* One pause may have copied too little to show in a log that has the phases. */
    if (stop->figures[WORK_COPYING] > 0 || (usual && usual->figures[WORK_COPYING] > 0))
        tell(advice, "`gclog pauses` shows the phases that the log names.");
    else
        tell_advice(advice, run, ADVICE_LOG_PHASES);
}

static void tell_remedy(struct loss *loss, const struct summary *run, const struct stop *usual)
{
    static const enum advice plain[STOP_CAUSE_COUNT] = {
        [STOP_OBJECT_COPY] = ADVICE_SHORTER_YOUNG,
        [STOP_REFERENCE_PROCESSING] = ADVICE_FEWER_REFERENCES,
        [STOP_ROOT_SCANNING] = ADVICE_FEWER_ROOTS,
        [STOP_REMEMBERED_SETS] = ADVICE_REMEMBERED_SETS,
        [STOP_CLASS_UNLOADING] = ADVICE_FIND_CLASS_LEAK,
        [STOP_CPU_STARVED] = ADVICE_CPU_STARVED,
        [STOP_KERNEL_TIME] = ADVICE_KERNEL_TIME,
        [STOP_TIME_TO_SAFEPOINT] = ADVICE_LATE_THREAD,
    };
    const struct placed_stop *worst = &loss->worst;
    struct prose *advice = &loss->advice;
    if (loss->cause == STOP_ROOT_SCANNING && (int)worst->stop.kind == GCLOG_PAUSE_REMARK)
        tell_advice(advice, run, ADVICE_SHORTER_REMARK);
    else if (plain[loss->cause] != ADVICE_END)
        tell_advice(advice, run, plain[loss->cause]);
    else if (loss->cause == STOP_FULL_COLLECTION)
        advise_on_full(advice, run, worst->trigger);
    else if (loss->cause == STOP_EXPLICIT_GC && worst->trigger == CAUSE_DIAGNOSTIC)
        tell(advice, "A tool asked for it: a heap dump, a histogram or an agent.");
    else if (loss->cause == STOP_EXPLICIT_GC)
        advise_on_requests(advice, run);
    else if (loss->cause == STOP_OTHER_SAFEPOINT)
        advise_on_operation(advice, run, worst->name);
    else if (loss->cause == STOP_UNEXPLAINED)
        advise_on_unexplained(advice, run, &worst->stop, usual);
    else
        advise_headroom(advice, run);
}

void word_loss(struct loss *loss, const struct summary *run, const struct stop *usual)
{
    usual = usual ? &usual[loss->worst.stop.kind] : NULL;
    tell_evidence(loss, usual);
    tell_remedy(loss, run, usual);
}

static const char *whose_fault(enum stop_cause cause)
{
    switch (cause) {
    case STOP_TIME_TO_SAFEPOINT:
    case STOP_OTHER_SAFEPOINT:
        return "It was the JVM, but not GC.";
    case STOP_CPU_STARVED:
    case STOP_KERNEL_TIME:
        return "It was GC, slowed down by the machine.";
    default:
        return "It was GC.";
    }
}

static void tell_summary(struct prose *summary, const struct summary *run)
{
    const struct why_summary *why = &run->why;
    if (why->longest_count == 0) {
        tell(summary,
             run->pauses.logged && run->gap_count == 0 && !run->traits->logs_longest_pauses_only
                 ? "It was not GC: the log shows no stop in this time."
                 : "The log cannot tell what stopped the application in this time.");
        return;
    }
    const struct placed_stop *longest = &why->longest->placed;
    if (run->traits->logs_longest_pauses_only) {
        tell(summary,
             "The longest stop was %s. The log has only the longest pause of each second, so it "
             "cannot tell how long the application was held in all.",
             name_of(longest).text);
        return;
    }
    bool felt = longest->stop.figures[FIGURE_DURATION] >= FELT_NS ||
                why->stopped_ns >= FELT_SHARE * known_or_nan(run->covered_ns);
    if (!felt) {
        tell(summary, "%s The longest stop was %s, and all together took %s.",
             run->pauses.logged && run->gap_count == 0
                 ? "It was not GC, unless stops this short matter."
                 : "What the log shows is harmless.",
             name_of(longest).text, TIME_NS(why->stopped_ns));
    } else if (why->loss_count == 0) {
        tell(summary,
             "It was GC, but no worse than usual. The application stood still for %s; the longest "
             "stop was %s.",
             TIME_NS(why->stopped_ns), name_of(longest).text);
    } else {
        const struct loss *main = why->losses;
        tell(summary,
             "%s The application was held for %s, which is %s more than usual, and %s of that went "
             "to %s.",
             whose_fault(main->cause), TIME_NS(why->stopped_ns), TIME_NS(why->lost_ns),
             main->lost_ns >= 0.995 * why->lost_ns ? "all" : TIME_NS(main->lost_ns),
             stop_cause_title(main->cause));
    }
}

void word_why(struct summary *run)
{
    struct why_summary *why = &run->why;
    tell_summary(&why->summary, run);
    if (run->gap_count > 0)
        tell(&why->caveat, "Part of the log is missing.");
    if (!run->pauses.logged)
        tell(&why->caveat, "The log has no pauses. %s",
             advice_for(&run->run->jvm, ADVICE_LOG_DETAIL));
    else if (why->usual_counts[STOP_OF_REACHING] + why->usual_counts[STOP_OF_OPERATION] +
                 why->usual_counts[STOP_AROUND_PAUSE] ==
             0)
        tell(&why->caveat,
             "The log has no safepoints, so the JVM may have stopped for something else. %s",
             advice_for(&run->run->jvm, ADVICE_LOG_SAFEPOINTS));
}
