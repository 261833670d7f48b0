/* Experiments share nothing but the fit, which they only read, so each gets a thread. */
#include "whatif/experiment.h"

#include <pthread.h>

struct experiment_job {
    struct experiment *experiment;
    pthread_t thread;
    bool has_thread;
    gclog_status status;
    gclog_error error;
};

static void *run_job(void *context)
{
    struct experiment_job *job = context;
    job->status = experiment_run(job->experiment, &job->error);
    return NULL;
}

gclog_status experiments_run(struct experiment *experiments, size_t count, gclog_error *error)
{
    struct experiment_job jobs[MAX_EXPERIMENTS];
    for (size_t i = 0; i < count; i++) {
        struct experiment_job *job = &jobs[i];
        *job = (struct experiment_job){.experiment = &experiments[i]};
        job->has_thread = i + 1 < count && pthread_create(&job->thread, NULL, run_job, job) == 0;
        if (!job->has_thread)
            run_job(job);
    }
    for (size_t i = 0; i < count; i++)
        if (jobs[i].has_thread)
            pthread_join(jobs[i].thread, NULL);
    for (size_t i = 0; i < count; i++)
        if (jobs[i].status != GCLOG_OK)
            return FAIL(error, jobs[i].status, "%s", jobs[i].error.message);
    return GCLOG_OK;
}
