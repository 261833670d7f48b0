#include "escape.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

/* Its length, or 0 for invalid UTF-8. Not the C library's, as a container may have no locale. */
static size_t read_character(int32_t *character, const char *text, size_t bytes)
{
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)bytes, character);
    return length > 0 ? (size_t)length : 0;
}

/* -1 for what cannot be shown. */
static int width_of(int32_t character)
{
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return -1;
    default:
        return utf8proc_charwidth(character);
    }
}

static size_t render_safe(FILE *out, const char *text, size_t bytes)
{
    size_t columns = 0;
    for (size_t left = bytes; left > 0;) {
        int32_t character;
        size_t length = read_character(&character, text, left);
        int width = length > 0 ? width_of(character) : -1;
        if (width < 0) {
            length = 1;
            width = 4;
            if (out)
                fprintf(out, "\\x%02x", (unsigned char)*text);
        } else if (out) {
            fwrite(text, 1, length, out);
        }
        columns += (size_t)width;
        text += length;
        left -= length;
    }
    return columns;
}

size_t put_safe(FILE *out, const char *text)
{
    return render_safe(out, text, strlen(text));
}

size_t safe_width(const char *text)
{
    return render_safe(NULL, text, strlen(text));
}

static bool needs_no_quotes(const char *text)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || *text == ',' || *text == '"')
            return false;
    return true;
}

void put_csv_text(FILE *out, const char *text)
{
    bool formula = text[0] && strchr("=+-@\t\r", text[0]);
    if (text[0] && !formula && needs_no_quotes(text)) {
        fputs_unlocked(text, out);
        return;
    }
    fputs(formula ? "\"'" : "\"", out);
    for (;;) {
        size_t length = strcspn(text, "\"\t\r\n");
        render_safe(out, text, length);
        text += length;
        if (!*text)
            break;
        if (*text == '"')
            fputc('"', out);
        fputc(*text++, out);
    }
    fputc('"', out);
}

void put_xml_text(FILE *out, const char *text)
{
    for (;;) {
        size_t length = strcspn(text, "<>&\"");
        render_safe(out, text, length);
        text += length;
        if (!*text)
            return;
        fputs(*text == '<'   ? "&lt;"
              : *text == '>' ? "&gt;"
              : *text == '&' ? "&amp;"
                             : "&quot;",
              out);
        text++;
    }
}

/* Not jansson's: an object for each of millions of rows is slow, and it refuses invalid UTF-8. */
void put_json_text(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        unsigned char byte = (unsigned char)*text;
        length = byte < 0x80 ? 1 : read_character(&(int32_t){0}, text, left);
        if (length == 0) {
            length = 1;
            fputs("\\ufffd", out);
        } else if (byte == '"' || byte == '\\') {
            fprintf(out, "\\%c", byte);
        } else if (byte < ' ' || byte == 0x7f) {
            fprintf(out, "\\u%04x", byte);
        } else if (byte == 0xc2 && (unsigned char)text[1] < 0xa0) {
            /* U+0080 to U+009F are controls too. */
            fprintf(out, "\\u%04x", (unsigned char)text[1]);
        } else if (length == 1) {
            putc_unlocked(byte, out);
        } else {
            fwrite(text, 1, length, out);
        }
    }
    putc_unlocked('"', out);
}
