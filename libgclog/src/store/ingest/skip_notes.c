#include "store/ingest/skip_notes.h"

#include <string.h>

enum {
    NAMED_FILES = 5
};

/* NULL if there is no room for another, whose files are then all named. */
static struct skip_reason *reason_of(struct skip_notes *notes, const char *words)
{
    for (size_t i = 0; i < notes->reason_count; i++)
        if (strcmp(notes->reasons[i].words.message, words) == 0)
            return &notes->reasons[i];
    if (notes->reason_count == MOST_SKIP_REASONS)
        return NULL;
    struct skip_reason *reason = &notes->reasons[notes->reason_count++];
    set_error(&reason->words, "%s", words);
    return reason;
}

void skip_notes_add(struct skip_notes *notes, struct ingest *ingest, const char *why)
{
    /* The advice that follows the reason is for someone who has no log at all. */
    const char *advice = strstr(why, ". A JVM");
    gclog_error note;
    set_error(&note, "%.*s", (int)(advice ? (size_t)(advice - why) : strlen(why)), why);
    const char *colon = strstr(note.message, ": ");
    struct skip_reason *reason = colon ? reason_of(notes, colon + strlen(": ")) : NULL;
    if (!reason || ++reason->files <= NAMED_FILES)
        ingest_note(ingest, "skipped %s", note.message);
}

void skip_notes_finish(const struct skip_notes *notes, struct ingest *ingest)
{
    for (size_t i = 0; i < notes->reason_count; i++)
        if (notes->reasons[i].files > NAMED_FILES)
            ingest_note(ingest, "skipped %zu more for this reason: %s",
                        notes->reasons[i].files - NAMED_FILES, notes->reasons[i].words.message);
}
