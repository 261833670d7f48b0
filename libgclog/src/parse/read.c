/* Sources to the parser. */
#include "parse/parser_state.h"

#include "base/common.h"

#include <string.h>

enum {
    SNIFFED_BYTES = 16384,
    /* Truncation leaves a run of NULs in a log; only binary data has them all over. */
    MOST_NUL_RUNS = 32
};

static bool is_binary(const char *bytes, size_t length)
{
    length = length < SNIFFED_BYTES ? length : SNIFFED_BYTES;
    if (!memchr(bytes, '\0', length))
        return false;
    size_t runs = 0;
    for (size_t i = 1; i < length; i++)
        runs += bytes[i] == '\0' && bytes[i - 1] != '\0';
    return runs > MOST_NUL_RUNS;
}

static const char *name_binary(const char *bytes)
{
    /* Every other byte a NUL is ASCII in UTF-16. */
    if (bytes[0] ? !bytes[1] && bytes[2] && !bytes[3] : bytes[1] && !bytes[2] && bytes[3])
        return "not a GC log, or UTF-16 without a byte-order mark; convert that with iconv";
    return "not a GC log: it holds binary data";
}

static bool opens_with(const char *bytes, size_t length, const char *magic)
{
    return length >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* The same banner goes to standard output, but without the sections. */
static bool is_crash_report(const char *bytes, size_t length)
{
    static const char section[] = "  T H R E A D  ---";
    return opens_with(bytes, length, "#") && memmem(bytes, length, section, strlen(section));
}

/* Files that lie beside logs and quote them, or are not worth reading to their end. Else NULL. */
static const char *name_other_file(const char *bytes, size_t length)
{
    if (opens_with(bytes, length, "SQLite format 3"))
        return "a database, which is read only as a plain file that is named as an input";
    if (opens_with(bytes, length, "\x37\x7f\x06"))
        return "not a GC log: it is a database's write-ahead log";
    if (is_crash_report(bytes, length))
        return "not a GC log: it is a JVM's crash report";
    return is_binary(bytes, length) ? name_binary(bytes) : NULL;
}

gclog_status parser_read_source(gclog_parser *parser, struct source *source, block_observer observe,
                                void *context, gclog_error *error)
{
    for (;;) {
        const char *bytes;
        size_t length;
        gclog_status status = source_read(source, &bytes, &length, error);
        if (status != GCLOG_OK)
            return parser->status = status;
        if (length == 0)
            break;
        if (parser->edges.position == 0 && (parser->not_a_log = name_other_file(bytes, length)))
            break;
        if (observe)
            observe(context, bytes, length);
        TRY(gclog_parser_feed(parser, bytes, length, error));
    }
    return gclog_parser_finish(parser, error);
}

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
