/* Telling the user of a watch what was skipped or is missing. */
#ifndef WATCH_NOTES_H
#define WATCH_NOTES_H

#include "base/common.h"

#include <gclog/watch.h>

#define WATCH_NOTE(options, ...)                                                                   \
    do {                                                                                           \
        gclog_error told;                                                                          \
        set_error(&told, __VA_ARGS__);                                                             \
        if ((options)->note)                                                                       \
            (options)->note((options)->context, told.message);                                     \
    } while (0)

#endif
