#include "analyze/prose.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct prose phrase(const char *format, ...)
{
    struct prose prose;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prose.text, sizeof prose.text, format, arguments);
    va_end(arguments);
    return prose;
}

void tell(struct prose *prose, const char *format, ...)
{
    size_t length = strlen(prose->text), start = length + (length > 0);
    if (start >= sizeof prose->text)
        return;
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(prose->text + start, sizeof prose->text - start, format, arguments);
    va_end(arguments);
    if (added > 0 && length > 0)
        prose->text[length] = ' ';
}

struct prose counted(int64_t count, const char *noun)
{
    return phrase("%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}
