#include "render/values.h"

#include <gclog/base.h>

#include <stdlib.h>
#include <string.h>

#define SLOW_BYTES_PER_S 10240

json_t *value_at(json_t *root, const char *path)
{
    while (root && *path) {
        char key[64];
        size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10))
                                   : json_object_get(root, key);
        path += length + (path[length] == '.');
    }
    return json_is_null(root) ? NULL : root;
}

double number_at(json_t *root, const char *path)
{
    json_t *value = value_at(root, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_at(json_t *root, const char *path)
{
    return json_string_value(value_at(root, path));
}

bool text_at_is(json_t *root, const char *path, const char *expected)
{
    const char *text = text_at(root, path);
    return text && strcmp(text, expected) == 0;
}

/* Near either end, the distance from it is what matters. */
static int percent_decimals(double percent)
{
    double distance = fmin(fabs(percent), fabs(100 - percent));
    if (distance == 0 || distance >= 20)
        return 0;
    return distance >= 1 ? 1 : distance >= 0.01 ? 2 : 3;
}

struct shown show_number(double number, enum unit unit)
{
    struct shown shown = {"-"};
    if (isnan(number))
        return shown;
    bool slow = number != 0 && fabs(number) < SLOW_BYTES_PER_S;
    switch (unit) {
    case UNIT_BYTES:
        snprintf(shown.text, sizeof shown.text, "%s", gclog_format_size(number).text);
        break;
    case UNIT_BYTES_PER_S:
        snprintf(shown.text, sizeof shown.text, "%s/%s",
                 gclog_format_size(slow ? number * 3600 : number).text, slow ? "h" : "s");
        break;
    case UNIT_MS:
    case UNIT_SECONDS:
        snprintf(shown.text, sizeof shown.text, "%s",
                 gclog_format_time(unit == UNIT_MS ? number / 1000 : number).text);
        break;
    case UNIT_PERCENT:
        snprintf(shown.text, sizeof shown.text, "%.*f%%", percent_decimals(number), number);
        break;
    default:
        snprintf(shown.text, sizeof shown.text, "%.12g", number);
    }
    return shown;
}

static struct shown show_date(const char *date)
{
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%.*s", (int)strcspn(date, "."), date);
    char *separator = strchr(shown.text, 'T');
    if (separator)
        *separator = ' ';
    return shown;
}

static struct shown show_place(json_t *moment)
{
    struct shown shown = {"-"};
    const char *file = text_at(moment, "file");
    if (file && value_at(moment, "line"))
        snprintf(shown.text, sizeof shown.text, "%.200s:%.0f", basename(file),
                 number_at(moment, "line"));
    return shown;
}

struct shown show(json_t *root, const char *path, enum unit unit)
{
    json_t *value = value_at(root, path);
    if (unit == UNIT_PLACE)
        return show_place(value);
    if (unit == UNIT_WHEN)
        return text_at(value, "date") ? show_date(text_at(value, "date"))
                                      : show_number(number_at(value, "time_s"), UNIT_SECONDS);
    if (!json_is_string(value))
        return show_number(number_at(value, ""), unit);
    if (unit == UNIT_DATE)
        return show_date(json_string_value(value));
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%s", json_string_value(value));
    return shown;
}
