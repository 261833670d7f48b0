/* From an area's account to what a report tells of it. */
#ifndef ANALYZE_MEMORY_AREA_SUMMARY_H
#define ANALYZE_MEMORY_AREA_SUMMARY_H

#include "analyze/memory/wording.h"

void summarize_area(struct area_summary *area, const struct account *account);
/* Thins `floor` to about `points` points in `room`, which can hold all of it. */
void chart_area(struct area_chart *chart, const struct account *account, struct span floor,
                size_t points, struct floor_point *room);

#endif
