#include "whatif/fitting.h"

#include "generate/scenario.h"
#include "inputs.h"
#include "messages.h"
#include "report/frame.h"
#include "running_jvm.h"

#include <stdlib.h>

const struct option_spec was_option[] = {
    {"was", 0, "JVM-FLAG",
     "A flag that the JVM ran with and its log does not\nshow; may be repeated"},
    {0},
};

enum exit_status fit_inputs(gclog_fit **fit, const struct arguments *arguments,
                            const gclog_analysis_options *selection)
{
    *fit = NULL;
    const char **was = calloc(arguments->option_count + 1, sizeof *was);
    if (!was)
        return out_of_memory();
    const gclog_process *jvm = lone_jvm(arguments);
    gclog_fit_options options = {*selection, {was, 0}, jvm ? jvm->command_line : NULL};
    for (size_t i = 0; i < arguments->option_count; i++)
        if (arguments->options[i].spec == was_option)
            was[options.was.count++] = arguments->options[i].value;
    gclog_db *db = NULL;
    gclog_error error;
    enum exit_status status =
        load_inputs(&db, arguments->command, arguments->operands, arguments->operand_count);
    if (status == EXIT_DONE)
        status = exit_for(gclog_fit_new(fit, db, &options, &error), &error);
    gclog_db_close(db);
    free(was);
    return status;
}

enum exit_status read_change(gclog_change *change, const struct arguments *arguments)
{
    *change = (gclog_change){.flags = {arguments->jvm_flags, arguments->jvm_flag_count}};
    return option_jdk(arguments, &change->jdk) ? EXIT_DONE : EXIT_USAGE;
}

enum exit_status change_jvm(gclog_heap_config *config, gclog_writer *writer, const gclog_fit *fit,
                            const gclog_change *change, const struct arguments *arguments)
{
    gclog_error error;
    enum exit_status status = exit_for(gclog_fit_config(config, fit, change, &error), &error);
    if (status != EXIT_DONE)
        return status;
    gclog_heap_config scratch;
    gclog_heap_config_init(&scratch, config->jdk);
    return apply_jvm_flags(&scratch, writer, arguments);
}
