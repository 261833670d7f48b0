#include "faults/failing_malloc.h"

#include <errno.h>
#include <execinfo.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The dynamic loader allocates before the sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define EXPORTED __attribute__((visibility("default")))

/* The allocator underneath is AddressSanitizer's, if that is there, and otherwise glibc's. */
void *libc_malloc(size_t) __asm__("__libc_malloc");
void *libc_calloc(size_t, size_t) __asm__("__libc_calloc");
void *libc_realloc(void *, size_t) __asm__("__libc_realloc");
EXPORTED __attribute__((weak)) void *asan_malloc(size_t) __asm__("__interceptor_malloc");
EXPORTED __attribute__((weak)) void *asan_calloc(size_t, size_t) __asm__("__interceptor_calloc");
EXPORTED __attribute__((weak)) void *asan_realloc(void *, size_t) __asm__("__interceptor_realloc");

extern const char program_start[] __asm__("__executable_start"), program_end[] __asm__("etext");

enum {
    MOST_SURVEYED = 1 << 20,
    MOST_FRAMES = 128,
    FRAMES_HERE = 3,
    SERIES_STRIDE = 499
};

/* Other threads are spared: their order varies, and the sanitizer allocates as it starts one. */
static _Thread_local enum {
    IDLE,
    SURVEYING,
    FAILING
} mode;
static size_t count;
static size_t doomed;
static void *doomed_frames[MOST_FRAMES];
static int doomed_frame_count;
static uint64_t callers[MOST_SURVEYED];

static bool is_own(const void *frame)
{
    return (uintptr_t)frame >= (uintptr_t)program_start &&
           (uintptr_t)frame < (uintptr_t)program_end;
}

/* A hash of the frames on the stack that are the program's own, but for those of this file. */
__attribute__((noinline)) static uint64_t own_callers(void)
{
    void *frames[MOST_FRAMES];
    uint64_t hash = 0;
    for (int i = backtrace(frames, MOST_FRAMES); i-- > FRAMES_HERE;)
        if (is_own(frames[i]))
            hash = hash * 1000003 + (uintptr_t)frames[i];
    return hash;
}

EARLY __attribute__((noinline)) static bool fails(void)
{
    if (mode == IDLE)
        return false;
    size_t number = count++;
    if (mode == SURVEYING && number < MOST_SURVEYED)
        callers[number] = own_callers();
    if (mode != FAILING || number != doomed)
        return false;
    doomed_frame_count = backtrace(doomed_frames, MOST_FRAMES);
    errno = ENOMEM;
    return true;
}

EARLY EXPORTED void *malloc(size_t size)
{
    return fails() ? NULL : (asan_malloc ? asan_malloc : libc_malloc)(size);
}

EARLY EXPORTED void *calloc(size_t items, size_t size)
{
    return fails() ? NULL : (asan_calloc ? asan_calloc : libc_calloc)(items, size);
}

EARLY EXPORTED void *realloc(void *old, size_t size)
{
    return fails() ? NULL : (asan_realloc ? asan_realloc : libc_realloc)(old, size);
}

void allocations_survey(void)
{
    own_callers(); /* The first backtrace loads a library, and so allocates. */
    count = 0;
    mode = SURVEYING;
}

void allocations_fail(size_t number)
{
    doomed = number;
    count = 0;
    mode = FAILING;
}

size_t allocations_stop(void)
{
    mode = IDLE;
    return count;
}

void allocations_print_callers(void)
{
    fputs("addr2line -fipe PROGRAM", stderr);
    for (int i = FRAMES_HERE - 1; i < doomed_frame_count; i++)
        if (is_own(doomed_frames[i]))
            fprintf(stderr, " %tx", (const char *)doomed_frames[i] - program_start - 1);
    fputc('\n', stderr);
}

bool allocation_is_distinct(size_t number)
{
    if (number < 2 || number + 1 >= MOST_SURVEYED || number % SERIES_STRIDE == 0)
        return true;
    uint64_t own = callers[number];
    return callers[number - 1] != own || callers[number - 2] != own || callers[number + 1] != own;
}
