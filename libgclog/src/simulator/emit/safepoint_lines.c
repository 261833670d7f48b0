/* What each JDK logs of a safepoint. Up to JDK 11 it does so at both ends. */
#include "simulator/emit/legacy_log.h"

#include <inttypes.h>

static const char *operation_name(const gclog_writer *writer, gclog_safepoint_reason reason)
{
    return reason == GCLOG_FOR_METADATA ? "CollectForMetadataAllocation"
                                        : writer->log->operation_name(reason, writer->config->jdk);
}

/* JDK 8 and 11 have the same words for these. */
static void write_time(gclog_writer *writer, enum legacy_switch what, const char *message)
{
    if (writer->config->jdk > LEGACY_JDK) {
        log_info(writer, TAGS_SAFEPOINT, "%s", message);
    } else if (prints(writer, what)) {
        log_print_stamps(writer);
        log_print(writer, "%s\n", message);
    }
}

static void write_entry(gclog_writer *writer, const char *operation)
{
    char message[80];
    snprintf(message, sizeof message, "Application time: %s seconds",
             log_seconds(max_i64(writer->now_ns - writer->resumed_ns, 0)).text);
    write_time(writer, PRINT_RUNNING_TIME, message);
    log_info(writer, TAGS_SAFEPOINT, "Entering safepoint region: %s", operation);
}

void write_safepoint_start(gclog_writer *writer, const gclog_heap_event *safepoint)
{
    if (writer->config->jdk > FIRST_UNIFIED_JDK || writer->in_safepoint)
        return;
    writer->in_safepoint = true;
    writer_move_to(writer, safepoint->start_ns);
    write_entry(writer, operation_name(writer, safepoint->safepoint.reason));
    if (writer->config->jdk == LEGACY_JDK)
        legacy_rotate_if_full(writer);
}

void write_last_safepoint(gclog_writer *writer)
{
    if (writer->config->jdk <= FIRST_UNIFIED_JDK)
        write_entry(writer, "Halt");
}

static void write_stopped_time(gclog_writer *writer, const gclog_heap_event *event)
{
    char message[192];
    snprintf(message, sizeof message,
             "Total time for which application threads were stopped: %s seconds, Stopping threads "
             "took: %s seconds",
             log_seconds(event->duration_ns).text, log_seconds(event->safepoint.reach_ns).text);
    log_info(writer, TAGS_SAFEPOINT, "Leaving safepoint region");
    write_time(writer, PRINT_STOPPED_TIME, message);
}

static void write_one_line(gclog_writer *writer, const gclog_heap_event *event)
{
    int64_t jdk = writer->config->jdk, at_ns = event->duration_ns - event->safepoint.reach_ns;
    char cleanup[48] = "", leaving[64] = "";
    if (jdk < 25) {
        snprintf(cleanup, sizeof cleanup, "Cleanup: %" PRId64 " ns, ", event->safepoint.cleanup_ns);
        at_ns -= event->safepoint.cleanup_ns;
    }
    if (jdk > 17) {
        snprintf(leaving, sizeof leaving, "Leaving safepoint: %" PRId64 " ns, ",
                 event->safepoint.leave_ns);
        at_ns -= event->safepoint.leave_ns;
    }
    log_info(writer, TAGS_SAFEPOINT,
             "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64
             " ns, %sAt safepoint: %" PRId64 " ns, %sTotal: %" PRId64 " ns%s",
             operation_name(writer, event->safepoint.reason), event->safepoint.since_last_ns,
             event->safepoint.reach_ns, cleanup, at_ns, leaving, event->duration_ns,
             jdk >= 25 ? ", Threads: 0 runnable, 10 total" : "");
}

void write_safepoint_end(gclog_writer *writer, const gclog_heap_event *event)
{
    write_safepoint_start(writer, event);
    writer->in_safepoint = false;
    writer->resumed_ns = event->start_ns + event->duration_ns;
    writer_move_to(writer, writer->resumed_ns);
    (writer->config->jdk > FIRST_UNIFIED_JDK ? write_one_line : write_stopped_time)(writer, event);
}
