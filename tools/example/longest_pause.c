/* Prints the longest pause in some GC logs, and where it is. */
#include <gclog/gclog.h>

#include <stdio.h>

struct longest {
    long count;
    int64_t duration_ns;
    char place[256];
};

static bool note_event(void *context, const gclog_event *event)
{
    struct longest *longest = context;
    if (event->type != GCLOG_EVENT_PAUSE || !gclog_known(event->pause.duration_ns))
        return true;
    longest->count++;
    if (event->pause.duration_ns > longest->duration_ns) {
        longest->duration_ns = event->pause.duration_ns;
        /* An event's strings last only as long as this call. */
        snprintf(longest->place, sizeof longest->place, "%s:%lld", event->file,
                 (long long)event->line);
    }
    return true;
}

int main(int count, char **words)
{
    if (count < 2) {
        fputs("Usage: longest_pause LOG...\n", stderr);
        return 2;
    }
    struct longest longest = {0};
    gclog_sink sink = {.context = &longest, .event = note_event};
    gclog_error error;
    if (gclog_read((const char *const *)words + 1, (size_t)count - 1, &sink, &error) != GCLOG_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%ld pauses\n", longest.count);
    if (longest.count > 0)
        printf("The longest took %s, at %s\n",
               gclog_format_time((double)longest.duration_ns / 1e9).text, longest.place);
    return 0;
}
