/* Paths to events, without a database. */
#include "parse/log_parser.h"

#include "base/common.h"

struct log_search {
    gclog_parser *parser;
    bool found_log;
};

static gclog_status read_source(void *context, struct source *source, gclog_error *error)
{
    struct log_search *reading = context;
    parser_restart(reading->parser, source->name);
    gclog_status status = parser_read_source(reading->parser, source, NULL, NULL, error);
    reading->found_log |= status == GCLOG_OK;
    return !source->named && parser_found_no_log(reading->parser) ? GCLOG_OK : status;
}

gclog_status gclog_read(const char *const *inputs, size_t count, const gclog_sink *sink,
                        gclog_error *error)
{
    struct log_search reading = {0};
    TRY(gclog_parser_new(&reading.parser, "", sink, error));
    struct source_visitor visitor = {.context = &reading, .visit = read_source};
    gclog_status status = source_walk(inputs, count, &visitor, error);
    gclog_parser_free(reading.parser);
    if (status == GCLOG_OK && !reading.found_log)
        return FAIL(error, GCLOG_EFORMAT, "%s: no GC log in it", count ? inputs[0] : "no input");
    return status;
}
