#include "store/format.h"

#include "store/collections/stored_collections.h"

#include <inttypes.h>

extern const char schema_sql[], upgrade_1_sql[], views_sql[];

static const char *const steps[] = {upgrade_1_sql};
const struct format current_format = {schema_sql, steps, COUNT_OF(steps) + 1};

gclog_status format_check(int64_t *version, gclog_db *db, const struct format *format,
                          gclog_error *error)
{
    /* One statement, so that a writer who creates the database meanwhile is seen whole or not. */
    TRY(db_integer(
        version, db, error,
        "SELECT CASE WHEN application_id = %d AND user_version > 0 THEN user_version"
        " WHEN application_id = 0 AND NOT EXISTS (SELECT * FROM sqlite_schema) THEN 0 END"
        " FROM pragma_application_id, pragma_user_version",
        APPLICATION_ID));
    if (!gclog_known(*version))
        return FAIL(error, GCLOG_EFORMAT,
                    "%s: a SQLite database, but not one of gclog's; it was left as it is",
                    db->name);
    if (*version > format->version)
        return FAIL(error, GCLOG_EFORMAT,
                    "%s: written by a newer gclog, in format %" PRId64
                    "; this one (%s) reads up to format %" PRId64,
                    db->name, *version, gclog_version(), format->version);
    return GCLOG_OK;
}

static gclog_status take_steps(gclog_db *db, const struct format *format, gclog_error *error)
{
    int64_t version;
    TRY(format_check(&version, db, format, error));
    /* Another writer may have been quicker, or this is a copy of a file that needs no step. */
    if (version == format->version)
        return db->temporary ? collections_define(db, error) : GCLOG_OK;
    if (version == 0)
        TRY(db_exec(db, error, "%s", format->schema));
    for (; version > 0 && version < format->version; version++)
        TRY(db_exec(db, error, "%s", format->steps[version - 1]));
    TRY(db_exec(db, error, "%s PRAGMA application_id = %d; PRAGMA user_version = %lld", views_sql,
                APPLICATION_ID, (long long)format->version));
    TRY(collections_define(db, error));
    return collections_commit(db, error);
}

gclog_status format_upgrade(gclog_db *db, const struct format *format, gclog_error *error)
{
    TRY(db_begin(db, error));
    return db_end(db, take_steps(db, format, error), error);
}
