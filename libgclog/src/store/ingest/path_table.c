#include "store/ingest/path_table.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

void *path_table_get(struct path_table *table, const char *path)
{
    size_t count = table->paths.count;
    if (!reserve(&table->records, &table->capacity, count + 1, table->record_size))
        return NULL;
    const struct interned_string *key = string_set_intern(&table->paths, path, strlen(path));
    if (!key)
        return NULL;
    void *record = (char *)table->records + key->number * table->record_size;
    if (key->number == count) {
        memset(record, 0, table->record_size);
        *(const char **)record = key->text;
    }
    return record;
}

void path_table_free(struct path_table *table)
{
    string_set_free(&table->paths);
    free(table->records);
}
