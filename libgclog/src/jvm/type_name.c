#include "jvm/type_name.h"

#include "base/ascii.h"
#include "base/common.h"

#include <stdio.h>
#include <string.h>

static const char *primitive_name(const char *element)
{
    static const char codes[] = "BCDFIJSZ";
    static const char *const names[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    const char *code = element[0] && !element[1] ? strchr(codes, element[0]) : NULL;
    return code ? names[code - codes] : NULL;
}

struct type_name readable_name(const char *printed)
{
    struct type_name name;
    size_t dimensions = strspn(printed, "[");
    const char *element = printed + dimensions, *primitive = primitive_name(element);
    size_t length = strlen(element);
    if (dimensions > 0 && primitive) {
        snprintf(name.text, sizeof name.text, "%s", primitive);
    } else if (dimensions > 0 && element[0] == 'L' && element[length - 1] == ';') {
        snprintf(name.text, sizeof name.text, "%.*s", (int)length - 2, element + 1);
    } else {
        snprintf(name.text, sizeof name.text, "%s", printed);
        return name;
    }
    for (size_t end = strlen(name.text); dimensions > 0 && end + sizeof "[]" <= sizeof name.text;
         dimensions--, end += strlen("[]"))
        memcpy(name.text + end, "[]", sizeof "[]");
    return name;
}

bool is_jdk_type(const char *printed)
{
    /* Before JDK 8, the JVM's own structures are listed too, as "<methodKlass>". */
    static const char *const prefixes[] = {"java.", "javax.", "jdk.", "sun.", "com.sun.", "<"};
    const char *element = printed + strspn(printed, "[");
    if (element > printed && *element++ != 'L')
        return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (has_prefix(element, prefixes[i]))
            return true;
    return false;
}
