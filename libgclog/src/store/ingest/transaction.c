#include "store/ingest/ingest.h"

#include "store/collections/stored_collections.h"

#include <stdarg.h>
#include <stdio.h>

void ingest_note(const struct ingest *ingest, const char *format, ...)
{
    if (!ingest->options.note)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ingest->options.note(ingest->options.context, message);
}

gclog_status ingest_outcome(const struct ingest *ingest, gclog_status status, gclog_error *error)
{
    if (ingest->status != GCLOG_OK)
        return FAIL(error, ingest->status, "%s", ingest->error.message);
    return status;
}

gclog_status ingest_begin(struct ingest *ingest, gclog_db *db, const gclog_ingest_options *options,
                          gclog_error *error)
{
    *ingest = (struct ingest){.db = db};
    if (options)
        ingest->options = *options;
    if (db->read_only)
        return FAIL(error, GCLOG_EARGUMENT, "%s: opened for reading only", db->name);
    db_forget(db);
    TRY(db_begin_for(db, options, error));
    db->is_new = false;
    TRY(catalog_load(&ingest->catalog, db, error));
    return recorder_open(&ingest->recorder, db, error);
}

gclog_status ingest_end(struct ingest *ingest, gclog_status status, gclog_error *error)
{
    if (status == GCLOG_OK)
        status = sort_into_runs(ingest, error);
    recorder_close(&ingest->recorder);
    log_reading_free(ingest->reading);
    catalog_free(&ingest->catalog);
    if (status == GCLOG_OK)
        status = collections_commit(ingest->db, error);
    return ingest->db->read_only ? status : db_end(ingest->db, status, error);
}

gclog_status gclog_ingest(gclog_db *db, const char *const *inputs, size_t count,
                          const gclog_ingest_options *options, gclog_error *error)
{
    struct ingest ingest;
    gclog_status status = ingest_begin(&ingest, db, options, error);
    if (status == GCLOG_OK)
        status = walk_inputs(&ingest, inputs, count, NULL, error);
    return ingest_end(&ingest, status, error);
}
