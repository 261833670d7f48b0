#include "parse/other_files.h"

#include <stdbool.h>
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

static bool holds(const char *bytes, size_t length, const char *text)
{
    return memmem(bytes, length, text, strlen(text)) != NULL;
}

/* The same banner goes to standard output, but without the sections. */
static bool is_crash_report(const char *bytes, size_t length)
{
    return opens_with(bytes, length, "#") && holds(bytes, length, "  T H R E A D  ---");
}

/* Its last collections are printed as JDK 8 logs the heap, but without the pauses. */
static bool is_crash_excerpt(const char *bytes, size_t length)
{
    length = length < SNIFFED_BYTES ? length : SNIFFED_BYTES;
    bool has_history = holds(bytes, length, "GC Heap History (") ||
                       holds(bytes, length, "GC Heap Usage History (") ||
                       (holds(bytes, length, "Event: ") && holds(bytes, length, " GC heap before"));
    return has_history && !holds(bytes, length, " secs]") && !holds(bytes, length, "GC(");
}

const char *name_other_file(const char *bytes, size_t length)
{
    if (opens_with(bytes, length, "SQLite format 3"))
        return "a database, which is read only as a plain file that is named as an input";
    if (opens_with(bytes, length, "\x37\x7f\x06"))
        return "not a GC log: it is a database's write-ahead log";
    if (is_crash_report(bytes, length))
        return "not a GC log: it is a JVM's crash report";
    if (is_crash_excerpt(bytes, length))
        return "not a GC log: it is part of a JVM's crash report (hs_err_pid*.log), which has no "
               "pause times. For a log, start the JVM with -Xlog:gc*:file=gc.log or -Xloggc:gc.log";
    if (length > strlen("FLR") && memcmp(bytes, "FLR", sizeof "FLR") == 0)
        return "not a GC log: it is a JFR recording, which `jfr print` reads. " HOW_TO_GET_A_LOG;
    return is_binary(bytes, length) ? name_binary(bytes) : NULL;
}

const char *name_other_text(const char *line, size_t length)
{
    if (holds(line, length, " YGC ") && (holds(line, length, "GCT") || holds(line, length, " FGC")))
        return "not a GC log: it is the output of jstat, which has no single "
               "pauses. " HOW_TO_GET_A_LOG;
    if (holds(line, length, "<verbosegc version=") || holds(line, length, "<af type=\""))
        return "this is IBM's verbose GC format of Java 6 and before, or of "
               "-Xgc:verboseFormat=deprecated; gclog reads the one that replaced it";
    return NULL;
}
