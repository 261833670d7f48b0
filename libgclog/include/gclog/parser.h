/* Logs to events, without a database. */
#ifndef GCLOG_PARSER_H
#define GCLOG_PARSER_H

#include <gclog/events.h>

typedef struct {
    void *context;
    /* Events of one type come in the order of the log. A pause comes once it is known to be over.
     */
    gclog_event_fn event;
    /* Optional. Follows the last event of each JVM. Returning false stops the parser. */
    bool (*run_ended)(void *context, const gclog_jvm *jvm);
} gclog_sink;

/*
 * Parses the logs under `inputs` (files, folders, archives or "-"), each file on its own. Putting
 * rotated files in order and dropping what was seen twice takes a database: see gclog_ingest().
 * Fails if there is no GC log among them.
 */
GCLOG_API gclog_status gclog_read(const char *const *inputs, size_t count, const gclog_sink *sink,
                                  gclog_error *error);

/* A parser for one stream of UTF-8, fed in pieces of any size. */
typedef struct gclog_parser gclog_parser;

/*
 * The caller frees *out, which is NULL on failure. `name` is for events and messages, and must
 * outlive the parser. The sink is copied.
 */
GCLOG_API gclog_status gclog_parser_new(gclog_parser **out, const char *name,
                                        const gclog_sink *sink, gclog_error *error);
/* After a failure, the parser can only be freed. */
GCLOG_API gclog_status gclog_parser_feed(gclog_parser *parser, const void *bytes, size_t length,
                                         gclog_error *error);
/* Ends the stream. GCLOG_EFORMAT if it held no line of a GC log. */
GCLOG_API gclog_status gclog_parser_finish(gclog_parser *parser, gclog_error *error);
GCLOG_API void gclog_parser_free(gclog_parser *parser); /* Accepts NULL. */

#endif
