/* What other commands show of the class histograms. */
#ifndef CLI_REPORT_CLASSES_H
#define CLI_REPORT_CLASSES_H

#include "render/screen.h"

#include <jansson.h>

/* Under a heading: the run's suspects, or if its heap is in trouble, how to get histograms. */
void put_suspects(const struct screen *screen, json_t *run);

/* If the document has one run, and that has no histograms, the saved ones stand in for them. */
void lend_saved_histograms(json_t *document);

#endif
