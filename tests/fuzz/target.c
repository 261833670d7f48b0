#include "target.h"

#include <gclog/parser.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define LONGEST_PIECE 97
#define FNV_PRIME UINT64_C(0x100000001b3)

static void mix(uint64_t *digest, int64_t value)
{
    *digest = (*digest ^ (uint64_t)value) * FNV_PRIME;
}

/* Reading a string to its end also lets the sanitizer see that it is alive and terminated. */
static void mix_text(uint64_t *digest, const char *text)
{
    for (; text && *text; text++)
        mix(digest, *text);
}

static void mix_pause(uint64_t *digest, const gclog_pause *pause)
{
    mix_text(digest, pause->name);
    mix_text(digest, pause->cause);
    mix(digest, pause->duration_ns);
    mix(digest, pause->heap.before);
    mix(digest, pause->heap.after);
    for (size_t i = 0; i < pause->age_count; i++)
        mix(digest, pause->age_bytes[i]);
    for (size_t i = 0; i < pause->phase_count; i++)
        mix_text(digest, pause->phases[i].name);
}

static const char *text_of(const gclog_event *event)
{
    switch (event->type) {
    case GCLOG_EVENT_CYCLE:
        return event->cycle.name;
    case GCLOG_EVENT_CONCURRENT_PHASE:
        return event->concurrent_phase.name;
    case GCLOG_EVENT_SAFEPOINT:
        return event->safepoint.operation;
    case GCLOG_EVENT_STALL:
        return event->stall.thread;
    case GCLOG_EVENT_NOTICE:
        return event->notice.text;
    case GCLOG_EVENT_SETTING:
        return event->setting.value;
    case GCLOG_EVENT_CLASS_COUNT:
        return event->class_count.name;
    case GCLOG_EVENT_UNRECOGNIZED:
        return event->unrecognized;
    default:
        return NULL;
    }
}

static bool mix_event(void *digest, const gclog_event *event)
{
    mix(digest, event->type);
    mix(digest, event->line);
    mix(digest, event->clock_ns);
    mix_text(digest, text_of(event));
    if (event->type == GCLOG_EVENT_PAUSE)
        mix_pause(digest, &event->pause);
    return true;
}

static uint64_t digest_in_pieces(const uint8_t *bytes, size_t length, size_t piece)
{
    uint64_t digest = 0;
    gclog_parser *parser;
    gclog_status status =
        gclog_parser_new(&parser, "input", &(gclog_sink){&digest, mix_event}, NULL);
    for (size_t at = 0; at < length && status == GCLOG_OK; at += piece)
        status =
            gclog_parser_feed(parser, bytes + at, length - at < piece ? length - at : piece, NULL);
    if (status == GCLOG_OK)
        status = gclog_parser_finish(parser, NULL);
    gclog_parser_free(parser);
    mix(&digest, status);
    return digest;
}

/* Only a file goes through the archives and UTF-16. */
static void read_as_file(const uint8_t *bytes, size_t length)
{
    int fd = memfd_create("input", 0);
    if (fd < 0 || write(fd, bytes, length) != (ssize_t)length)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    uint64_t digest = 0;
    gclog_read((const char *[]){path}, 1, &(gclog_sink){&digest, mix_event}, &(gclog_error){0});
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    read_as_file(bytes, length);
    if (digest_in_pieces(bytes, length, length) !=
        digest_in_pieces(bytes, length, 1 + length % LONGEST_PIECE))
        abort();
    return 0;
}
