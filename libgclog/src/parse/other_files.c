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

/* The same banner goes to standard output, but without the sections. */
static bool is_crash_report(const char *bytes, size_t length)
{
    static const char section[] = "  T H R E A D  ---";
    return opens_with(bytes, length, "#") && memmem(bytes, length, section, strlen(section));
}

const char *name_other_file(const char *bytes, size_t length)
{
    if (opens_with(bytes, length, "SQLite format 3"))
        return "a database, which is read only as a plain file that is named as an input";
    if (opens_with(bytes, length, "\x37\x7f\x06"))
        return "not a GC log: it is a database's write-ahead log";
    if (is_crash_report(bytes, length))
        return "not a GC log: it is a JVM's crash report";
    return is_binary(bytes, length) ? name_binary(bytes) : NULL;
}
