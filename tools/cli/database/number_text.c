#include "database/number_text.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    LONGEST_NUMBER = sizeof "9223372036854775807.0"
};

/* Writes at least `least` digits that end at `end`, and returns their start. */
static char *digits_before(char *end, uint64_t number, int least)
{
    char *at = end;
    for (; number > 0 || end - at < least; number /= 10)
        *--at = (char)('0' + number % 10);
    return at;
}

/* NULL unless it is a plain decimal within the 15 digits that SQLite prints, as times are. */
static char *decimal_before(char *end, double number)
{
    if (number != 0 && !(number >= 1e-4 && number < 1e9))
        return NULL;
    int decimals = number < 1e6 ? 9 : 6;
    uint64_t unit = number < 1e6 ? 1000000000 : 1000000;
    uint64_t scaled = (uint64_t)(number * (double)unit + 0.5), fraction = scaled % unit;
    if ((double)scaled / (double)unit != number)
        return NULL;
    for (; decimals > 1 && fraction % 10 == 0; decimals--)
        fraction /= 10;
    char *at = digits_before(end, fraction, decimals);
    *--at = '.';
    return digits_before(at, scaled / unit, 1);
}

void put_sql_number(FILE *out, sqlite3_value *value, int type)
{
    char text[LONGEST_NUMBER], *end = text + sizeof text, *at = NULL;
    if (type == SQLITE_FLOAT) {
        at = decimal_before(end, sqlite3_value_double(value));
    } else {
        int64_t number = sqlite3_value_int64(value);
        at = number >= 0 ? digits_before(end, (uint64_t)number, 1) : NULL;
    }
    const char *other = at ? NULL : (const char *)sqlite3_value_text(value);
    if (other)
        fputs_unlocked(other, out);
    for (; at && at < end; at++)
        putc_unlocked(*at, out);
}
