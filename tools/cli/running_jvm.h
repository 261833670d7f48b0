/* --pid: a running JVM in place of an input. */
#ifndef CLI_RUNNING_JVM_H
#define CLI_RUNNING_JVM_H

#include "command.h"

#include <gclog/process.h>

#define PID_OPTION                                                                                 \
    {                                                                                              \
        "pid", 0, "PID", "The logs of this running JVM, in place of an INPUT"                      \
    }

/*
 * Gives each --pid its `jvm`, and adds their logs to the operands. What it finds, and a failure,
 * has been reported.
 */
enum exit_status find_running_jvms(struct arguments *arguments);
/* The JVM of --pid, if that is the only input. */
const gclog_process *lone_jvm(const struct arguments *arguments);
/* Fills in the limits that neither the user nor the log has given. `jvm` may be NULL. */
void take_jvm_limits(gclog_analysis_options *options, const gclog_process *jvm);
/* After a failure: tells of --pid if an operand is a number and no file. */
void hint_at_pid(const struct arguments *arguments);

#endif
