#ifndef WATCH_WATCH_STATE_H
#define WATCH_WATCH_STATE_H

#include "watch/watched_folder.h"

struct gclog_watch {
    struct watched_folder *folders; /* A list. */
    struct watch_commons commons;
};

#endif
