/* What the names of a record's fields say: which holds the text, and which tell who wrote it. */
#ifndef INPUT_LABELS_RECORD_FIELDS_H
#define INPUT_LABELS_RECORD_FIELDS_H

#include "input/labels/label.h"

enum field_role {
    FIELD_NAMESPACE,
    FIELD_POD,
    FIELD_HOST,
    FIELD_SERVICE,
    FIELD_CONTAINER,
    FIELD_INSTANCE,
    FIELD_FILE,
    FIELD_PID,
    NAMING_ROLES,
    FIELD_TAGS = NAMING_ROLES, /* More fields, as "name:value,name:value". */
    FIELD_MESSAGE,
    FIELD_OTHER
};

struct field_meaning {
    enum field_role role;
    unsigned rank; /* Of two fields in one role, that of the lower rank counts. */
};

/* `name` is a heading or a path of keys: "Pod Name", "kubernetes.pod_name", "logStreamName". */
struct field_meaning field_meaning_of(const char *name, size_t length);

struct naming_fields {
    unsigned roles; /* A bit for each that is filled. */
    struct naming_field {
        unsigned rank;
        size_t length;
        char value[LABEL_SIZE];
    } fields[NAMING_ROLES];
};

/* Takes note of a field, if it names a source. Set `roles` to 0 first. */
void naming_fields_take(struct naming_fields *naming, struct field_meaning meaning,
                        const char *value, size_t length);
/* Adds them to a label. Of `count` sets, each for a record within the one before, the last wins. */
void label_add_fields(struct label *label, const struct naming_fields *sets, size_t count);

#endif
