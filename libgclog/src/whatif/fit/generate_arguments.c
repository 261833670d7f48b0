/* A fitted workload and its JVM as arguments of `gclog generate`. */
#include "base/common.h"
#include "whatif/fit/fit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Exact, in seconds. */
static gclog_figure time_text(int64_t ns)
{
    gclog_figure figure;
    int length = snprintf(figure.text, sizeof figure.text, "%" PRId64 ".%09" PRId64, ns / NS_PER_S,
                          ns % NS_PER_S);
    while (figure.text[length - 1] == '0')
        length--;
    length -= figure.text[length - 1] == '.';
    snprintf(figure.text + length, sizeof figure.text - (size_t)length, "s");
    return figure;
}

static void put_stream(FILE *out, const gclog_stream *stream)
{
    gclog_stream usual;
    gclog_stream_parse(&usual, "rate=0", NULL);
    if (stream->every_ns > 0)
        fprintf(out, "--alloc=every=%s", time_text(stream->every_ns).text);
    else
        fprintf(out, "--alloc=rate=%s", flag_size(llround(stream->bytes_per_s)).text);
    if (stream->min_size != usual.min_size || stream->max_size != usual.max_size) {
        fprintf(out, ",size=%s", flag_size(stream->min_size).text);
        if (stream->max_size != stream->min_size)
            fprintf(out, "..%s", flag_size(stream->max_size).text);
    }
    if (stream->life_ns > 0)
        fprintf(out, ",life=%s",
                stream->life_ns == GCLOG_FOREVER ? "forever" : time_text(stream->life_ns).text);
    if (stream->from_ns > 0)
        fprintf(out, ",from=%s", time_text(stream->from_ns).text);
    if (stream->until_ns > 0)
        fprintf(out, ",until=%s", time_text(stream->until_ns).text);
    if (stream->period_ns > 0)
        fprintf(out, ",period=%s,swing=%.0f%%", time_text(stream->period_ns).text,
                100 * stream->swing);
    if (stream->type[0])
        fprintf(out, ",type=%s", stream->type);
    fputc('\n', out);
}

static void put_size(FILE *out, const char *option, int64_t bytes)
{
    if (bytes > 0)
        fprintf(out, "--%s=%s\n", option, flag_size(bytes).text);
}

static void put_workload(FILE *out, const gclog_workload *workload)
{
    fprintf(out, "--duration=%s\n", time_text(workload->duration_ns).text);
    put_size(out, "live", workload->live_bytes);
    put_size(out, "live-object", workload->live_object_bytes);
    for (size_t i = 0; i < workload->stream_count; i++)
        put_stream(out, &workload->streams[i]);
    if (workload->threads > 1)
        fprintf(out, "--threads=%" PRId64 "\n", workload->threads);
    put_size(out, "metaspace", workload->metaspace_bytes);
    put_size(out, "metaspace-leak", llround(workload->metaspace_bytes_per_s));
    if (workload->system_gc_every_ns > 0)
        fprintf(out, "--system-gc-every=%s\n", time_text(workload->system_gc_every_ns).text);
}

gclog_status gclog_fit_arguments(char **text, const gclog_fit *fit, const gclog_change *change,
                                 const gclog_workload *workload, gclog_error *error)
{
    *text = NULL;
    struct flag_list flags;
    TRY(fit_flags(&flags, fit, change, error));
    size_t length;
    FILE *out = open_memstream(text, &length);
    if (!out)
        return FAIL_NO_MEMORY(error);
    fprintf(out, "--jdk=%" PRId64 "\n", jdk_after(fit, change));
    for (size_t i = 0; i < flags.count; i++)
        fprintf(out, "%s\n", flags.flags[i].text);
    put_workload(out, workload);
    if (fclose(out) == 0)
        return GCLOG_OK;
    free(*text);
    *text = NULL;
    return FAIL_NO_MEMORY(error);
}
