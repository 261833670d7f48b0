#include "simulator/workload/key_values.h"
#include "base/common.h"

#include <gclog/generate.h>

#include <string.h>

static bool read_time(void *field, char *text)
{
    return gclog_parse_time(field, text);
}

static bool read_positive_time(void *field, char *text)
{
    return gclog_parse_time(field, text) && *(int64_t *)field > 0;
}

static bool read_percent(void *field, char *text)
{
    size_t digits = strspn(text, "0123456789");
    int64_t percent;
    if (strcmp(text + digits, "%") != 0)
        return false;
    text[digits] = '\0';
    if (!gclog_parse_size(&percent, text))
        return false;
    *(double *)field = (double)percent / 100;
    return true;
}

const struct value_kind time_value = {read_time, "a time such as 10m"};
const struct value_kind positive_time_value = {read_positive_time, "a time above 0, such as 10m"};
const struct value_kind percent_value = {read_percent, "a percentage such as 80%"};

static gclog_status refuse_key(const struct value_key *keys, const char *pair, int length,
                               gclog_error *error)
{
    char names[sizeof error->message] = "";
    for (const struct value_key *key = keys; key->name; key++) {
        size_t used = strlen(names);
        const char *separator = key[1].name ? ", " : " and ";
        snprintf(names + used, sizeof names - used, "%s%s", used ? separator : "", key->name);
    }
    return FAIL(error, GCLOG_EARGUMENT, "'%.*s' is not KEY=VALUE with one of the keys %s", length,
                pair, names);
}

static gclog_status read_pair(void *target, const struct value_key *keys, const char *pair,
                              int length, gclog_error *error)
{
    char value[2 * GCLOG_TYPE_NAME_SIZE];
    for (const struct value_key *key = keys; key->name; key++) {
        int start = (int)strlen(key->name) + 1;
        if (strncmp(pair, key->name, (size_t)start - 1) != 0 || pair[start - 1] != '=')
            continue;
        snprintf(value, sizeof value, "%.*s", length - start, pair + start);
        if (key->kind->read((char *)target + key->offset, value))
            return GCLOG_OK;
        return FAIL(error, GCLOG_EARGUMENT, "%s takes %s, not '%.*s'", key->name, key->kind->takes,
                    length - start, pair + start);
    }
    return refuse_key(keys, pair, length, error);
}

gclog_status read_key_values(void *target, const struct value_key *keys, const char *text,
                             gclog_error *error)
{
    do {
        size_t length = strcspn(text, ",");
        TRY(read_pair(target, keys, text, (int)length, error));
        text += length;
    } while (*text++);
    return GCLOG_OK;
}
