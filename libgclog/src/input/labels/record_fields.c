#include "input/labels/record_fields.h"

#include "base/common.h"
#include "input/lines/characters.h"

#include <string.h>

/* The last words of a name. The first row that fits counts, and its place is its rank. */
static const struct {
    const char *ending;
    enum field_role role;
} endings[] = {
    {"namespace_name", FIELD_NAMESPACE},
    {"namespace", FIELD_NAMESPACE},
    {"pod_name", FIELD_POD},
    {"podname", FIELD_POD},
    {"pod", FIELD_POD},
    {"container_name", FIELD_CONTAINER},
    {"containername", FIELD_CONTAINER},
    {"container", FIELD_CONTAINER},
    {"host_name", FIELD_HOST},
    {"hostname", FIELD_HOST},
    {"host", FIELD_HOST},
    {"computer", FIELD_HOST},
    {"server", FIELD_HOST},
    {"node_name", FIELD_HOST},
    {"node", FIELD_HOST},
    {"log_stream_name", FIELD_INSTANCE},
    {"log_stream", FIELD_INSTANCE},
    {"instance_id", FIELD_INSTANCE},
    {"instance", FIELD_INSTANCE},
    {"task_arn", FIELD_INSTANCE},
    {"container_id", FIELD_INSTANCE},
    {"pod_id", FIELD_INSTANCE},
    {"pod_uid", FIELD_INSTANCE},
    {"replica_name", FIELD_INSTANCE},
    {"replica", FIELD_INSTANCE},
    {"dyno", FIELD_INSTANCE},
    {"jvm", FIELD_INSTANCE},
    {"service_name", FIELD_SERVICE},
    {"service", FIELD_SERVICE},
    {"app_name", FIELD_SERVICE},
    {"appname", FIELD_SERVICE},
    {"app", FIELD_SERVICE},
    {"application", FIELD_SERVICE},
    {"systemd_unit", FIELD_SERVICE},
    {"syslog_identifier", FIELD_SERVICE},
    {"job", FIELD_SERVICE},
    {"log_group_name", FIELD_SERVICE},
    {"log_group", FIELD_SERVICE},
    {"attrs_tag", FIELD_SERVICE},
    {"file_path", FIELD_FILE},
    {"filepath", FIELD_FILE},
    {"file_name", FIELD_FILE},
    {"filename", FIELD_FILE},
    {"source", FIELD_FILE},
    {"pid", FIELD_PID},
    {"process_id", FIELD_PID},
    {"procid", FIELD_PID},
    {"tags", FIELD_TAGS},
    {"ddtags", FIELD_TAGS},
    {"message", FIELD_MESSAGE},
    {"raw", FIELD_MESSAGE},
    {"text_payload", FIELD_MESSAGE},
    {"line", FIELD_MESSAGE},
    {"log", FIELD_MESSAGE},
    {"log_entry", FIELD_MESSAGE},
    {"content", FIELD_MESSAGE},
    {"msg", FIELD_MESSAGE},
    {"body", FIELD_MESSAGE},
    {"body_string_value", FIELD_MESSAGE},
    {"text", FIELD_MESSAGE},
};

enum {
    KEPT_OF_NAME = 32 /* More than any ending. */
};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* Writes "_log_stream_name" for "logStreamName", and returns its length. */
static size_t spell_as_words(char *words, const char *name, size_t length)
{
    size_t count = 0;
    for (size_t i = length > KEPT_OF_NAME ? length - KEPT_OF_NAME : 0; i < length; i++) {
        if (!is_word_character(name[i]))
            continue;
        if (i == 0 || !is_word_character(name[i - 1]) ||
            (is_capital(name[i]) && !is_capital(name[i - 1])))
            words[count++] = '_';
        words[count++] = (char)(is_capital(name[i]) ? name[i] - 'A' + 'a' : name[i]);
    }
    return count;
}

struct field_meaning field_meaning_of(const char *name, size_t length)
{
    char words[2 * KEPT_OF_NAME];
    size_t count = spell_as_words(words, name, length);
    for (unsigned i = 0; i < COUNT_OF(endings); i++) {
        size_t wanted = strlen(endings[i].ending);
        if (count > wanted && words[count - wanted - 1] == '_' &&
            memcmp(words + count - wanted, endings[i].ending, wanted) == 0)
            return (struct field_meaning){endings[i].role, i};
    }
    return (struct field_meaning){FIELD_OTHER};
}

static void take_name(struct naming_fields *naming, struct field_meaning meaning, const char *value,
                      size_t length)
{
    /* Datadog quotes a value within its quoted cell. */
    if (length >= 2 && *value == '"' && value[length - 1] == '"') {
        value++;
        length -= 2;
    }
    /* Kibana writes "-" for none, and Docker's drivers call the channel the source. */
    if (meaning.role >= NAMING_ROLES || length == 0 || (length == 1 && *value == '-') ||
        is_channel_name(value, length))
        return;
    struct naming_field *field = &naming->fields[meaning.role];
    if (naming->roles >> meaning.role & 1 && field->rank <= meaning.rank)
        return;
    naming->roles |= 1U << meaning.role;
    if (meaning.role == FIELD_FILE)
        length = length_before_rotation(value, length);
    /* A long path differs from others at its end. */
    field->length = length < sizeof field->value ? length : sizeof field->value;
    memcpy(field->value, value + length - field->length, field->length);
    field->rank = meaning.rank;
}

void naming_fields_take(struct naming_fields *naming, struct field_meaning meaning,
                        const char *value, size_t length)
{
    if (meaning.role != FIELD_TAGS) {
        take_name(naming, meaning, value, length);
        return;
    }
    for (const char *end = value + length, *stop; value < end; value = stop + (stop < end)) {
        stop = find_or_end(value, end, ',');
        const char *colon = find_or_end(value, stop, ':');
        if (colon < stop)
            take_name(naming, field_meaning_of(value, (size_t)(colon - value)), colon + 1,
                      (size_t)(stop - colon - 1));
    }
}

void label_add_fields(struct label *label, const struct naming_fields *sets, size_t count)
{
    unsigned roles = 0;
    for (size_t i = 0; i < count; i++)
        roles |= sets[i].roles;
    /* A pod and its container say all that the others would. */
    bool is_pod = roles >> FIELD_POD & 1;
    if (is_pod)
        roles &= ~(1U << FIELD_HOST | 1U << FIELD_SERVICE);
    if (is_pod && roles >> FIELD_CONTAINER & 1)
        roles &= ~(1U << FIELD_INSTANCE | 1U << FIELD_FILE);
    for (unsigned role = 0; roles >> role; role++) {
        if (!(roles >> role & 1))
            continue;
        const struct naming_fields *set = &sets[count - 1];
        while (!(set->roles >> role & 1))
            set--;
        label_add(label, is_pod && role <= FIELD_CONTAINER ? '/' : ' ', set->fields[role].value,
                  set->fields[role].length);
    }
}
