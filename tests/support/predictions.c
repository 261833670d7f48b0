#include "support/predictions.h"

#include <string.h>

json_t *whatif(const char *arguments)
{
    struct outcome outcome = shell("gclog whatif --format json %s", arguments);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    json_t *answer = json_loads(outcome.out, 0, NULL);
    assert_non_null(answer);
    outcome_free(&outcome);
    return answer;
}

bool has_flag(json_t *answer, const char *path, const char *flag)
{
    json_t *flags = member(answer, path);
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (strcmp(json_string_value(json_array_get(flags, i)), flag) == 0)
            return true;
    return false;
}

bool has_note(json_t *answer, const char *id)
{
    json_t *notes = member(answer, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (strcmp(word(json_array_get(notes, i), "id"), id) == 0)
            return true;
    return false;
}
