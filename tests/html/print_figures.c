/* Prints figures as the text reports do, a line for each: its unit, its value and its text. */
#include "render/values.h"

#include <stdio.h>

static void print_in_every_unit(double value)
{
    static const struct {
        const char *name;
        enum unit unit;
    } units[] = {{"_bytes", UNIT_BYTES},
                 {"_bytes_per_s", UNIT_BYTES_PER_S},
                 {"_ms", UNIT_MS},
                 {"_s", UNIT_SECONDS},
                 {"_percent", UNIT_PERCENT}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        printf("%s\t%.17g\t%s\n", units[i].name, value, show_number(value, units[i].unit).text);
}

int main(void)
{
    /* Sixteenths are exact, and so land on the halves where two ways of rounding part. */
    for (int sixteenths = -64; sixteenths <= 2400; sixteenths++) {
        print_in_every_unit(sixteenths / 16.0);
        print_in_every_unit(sixteenths * 65536.0);
    }
    for (int step = -1600; step < 3600; step++)
        print_in_every_unit(exp(step / 100.0));
    return 0;
}
