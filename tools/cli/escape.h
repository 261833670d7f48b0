/* Text from a log stays text: on a terminal, and in CSV, XML and JSON. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <stdio.h>

/* Writes `text` with control characters and invalid UTF-8 shown as \xNN. Returns its columns. */
size_t put_safe(FILE *out, const char *text);
/* The columns that put_safe() would take. */
size_t safe_width(const char *text);
/*
 * One CSV cell, quoted as needed. Text that a spreadsheet would run as a formula stays text, and
 * escapes and invalid UTF-8 are spelled out as put_safe() does.
 */
void put_csv_text(FILE *out, const char *text);
/* For an element or a "quoted" attribute. What XML cannot hold is spelled as put_safe() does. */
void put_xml_text(FILE *out, const char *text);
/* A JSON string, with U+FFFD in place of invalid UTF-8. */
void put_json_text(FILE *out, const char *text);

#endif
