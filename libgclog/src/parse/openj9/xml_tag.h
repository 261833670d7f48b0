/*
 * Start tags to attributes, through expat. A log is cut, joined and interrupted by other output, so
 * it is seldom one document: expat is given each start tag as an empty element of an endless one.
 * It thus never sees a DOCTYPE, and there are no entities but XML's own five.
 */
#ifndef OPENJ9_XML_TAG_H
#define OPENJ9_XML_TAG_H

#include "parse/line_text.h"

/* Names and values in turn, and then NULL. */
typedef const char *const *xml_attributes;
typedef void (*xml_tag_fn)(void *context, xml_attributes attributes);

struct xml_tags;

struct xml_tags *xml_tags_new(xml_tag_fn receive, void *context); /* NULL without memory. */
void xml_tags_free(struct xml_tags *tags);

/* `tag` reaches from "<" to just before ">". False, and no call, if it is malformed. */
bool xml_tag_read(struct xml_tags *tags, struct text tag);

/* An attribute that is missing is empty, or unknown. */
const char *xml_text(xml_attributes attributes, const char *name);
bool xml_is(xml_attributes attributes, const char *name, const char *value);
/* A decimal number, times `unit`. */
int64_t xml_number(xml_attributes attributes, const char *name, int64_t unit);

#endif
