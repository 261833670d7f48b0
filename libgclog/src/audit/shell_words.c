#include "audit/shell_words.h"

#include "base/ascii.h"

/* That at the start of a file, and the no-break space of a web page. */
static const char byte_order_mark[] = "\uFEFF", no_break_space[] = "\u00A0";

static size_t continuation_length(const char *at)
{
    return has_prefix(at, "\\\n") ? 2 : has_prefix(at, "\\\r\n") ? 3 : 0;
}

static size_t space_length(const char *at)
{
    if (is_blank(*at) || *at == '\r' || *at == '\n')
        return 1;
    if (has_prefix(at, no_break_space))
        return strlen(no_break_space);
    return has_prefix(at, byte_order_mark) ? strlen(byte_order_mark) : continuation_length(at);
}

static void pass_space(struct word_cutter *cutter, size_t length)
{
    cutter->mid_line &= *cutter->at != '\n';
    cutter->at += length;
    cutter->line_breaks += cutter->at[-1] == '\n';
}

static void pass_spaces_and_comments(struct word_cutter *cutter)
{
    for (size_t length; (length = space_length(cutter->at)) || *cutter->at == '#';) {
        if (length)
            pass_space(cutter, length);
        else
            cutter->at += strcspn(cutter->at, "\n");
    }
}

/* An apostrophe in a value has no partner on its line. Double quotes may span lines. */
static bool opens_quote(const char *at)
{
    if (*at == '\'')
        return at[1 + strcspn(at + 1, "'\n")] == '\'';
    return *at == '"' && strchr(at + 1, '"');
}

/* A backslash before anything else belongs to a path of Windows. */
static bool is_escape(const char *at)
{
    return *at == '\\' && at[1] && strchr("\"' \\", at[1]);
}

/* From after the opening quote to after the closing one. Returns the new end of the word. */
static char *copy_quoted(struct word_cutter *cutter, char *end)
{
    char quote = *cutter->at++;
    while (*cutter->at && *cutter->at != quote) {
        size_t continuation = continuation_length(cutter->at);
        cutter->line_breaks += continuation || *cutter->at == '\n';
        cutter->at += continuation ? continuation : quote == '"' && is_escape(cutter->at);
        if (!continuation)
            *end++ = *cutter->at++;
    }
    cutter->at += *cutter->at != '\0';
    return end;
}

bool next_shell_word(struct word_cutter *cutter, struct shell_word *word)
{
    pass_spaces_and_comments(cutter);
    if (!*cutter->at)
        return false;
    cutter->at += has_prefix(cutter->at, "[\"");
    char *start = cutter->at, *end = start;
    *word = (struct shell_word){start, cutter->line_breaks + 1, !cutter->mid_line, false};
    cutter->mid_line = true;
    while (*cutter->at && !space_length(cutter->at)) {
        if (!opens_quote(cutter->at)) {
            cutter->at += is_escape(cutter->at);
            *end++ = *cutter->at++;
            continue;
        }
        word->value_quoted |= cutter->at > start;
        end = copy_quoted(cutter, end);
        /* An element of a JSON array ends here. */
        if (!word->value_quoted && (*cutter->at == ',' || *cutter->at == ']'))
            *cutter->at = ' ';
    }
    if (*cutter->at)
        pass_space(cutter, space_length(cutter->at));
    *end = '\0';
    return true;
}
