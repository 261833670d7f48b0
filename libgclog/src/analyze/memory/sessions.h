/*
 * The part of a floor that comes and goes with the load. By Little's law, objects of one lifetime,
 * such as sessions, take up a share of what was allocated within that lifetime. Where that explains
 * most of a floor's ups and downs, a leak that they would hide is plain once they are evened out.
 */
#ifndef ANALYZE_MEMORY_SESSIONS_H
#define ANALYZE_MEMORY_SESSIONS_H

#include "analyze/memory/trend.h"

/*
 * Changes `observed` to the floor as it would be if the load were always at its usual peak, which
 * then lies in `room`. It does nothing if the floor from `from` on does not follow the load.
 * `cycle` is that of the load, or 0.
 */
void even_out_sessions(struct observations *observed, struct series *room, double from,
                       double cycle);

#endif
