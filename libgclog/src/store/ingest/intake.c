/* Reads a file or a round of a pipe, and commits it as it goes. */
#include "store/ingest/committer.h"

#include "base/job_ring.h"

gclog_status intake_source(bool *is_log, struct ingest *ingest, struct source *source,
                           gclog_error *error)
{
    if (!ingest->reading)
        TRY(log_reading_new(&ingest->reading, error));
    ingest->reading->workers = usable_cores();
    struct committer committer;
    committer_start(&committer, ingest, ingest->reading);
    struct early_collections early;
    early_collections_start(&early, ingest->db, &ingest->recorder, source, ingest->reading);
    committer.early = &early;
    gclog_status status = read_log(ingest->reading, source, &ingest->catalog, error);
    early_collections_release(&early);
    TRY(status);
    *is_log = ingest->reading->outcome != READ_NO_LOG;
    return committer_finish(&committer, error);
}

gclog_status intake_reading(struct ingest *ingest, struct log_reading *reading, gclog_error *error)
{
    struct committer committer;
    committer_start(&committer, ingest, reading);
    return committer_finish(&committer, error);
}

gclog_status intake_round(struct ingest *ingest, struct log_reading *pipe, const char *bytes,
                          size_t length, bool is_last, gclog_error *error)
{
    struct committer committer;
    committer_start(&committer, ingest, pipe);
    TRY(read_pipe_round(pipe, bytes, length, is_last, &ingest->catalog, error));
    return committer_finish(&committer, error);
}
