/* The JVM's names for classes, as a programmer writes them. */
#ifndef JVM_TYPE_NAME_H
#define JVM_TYPE_NAME_H

#include <stdbool.h>

struct type_name {
    char text[1024];
};

/* "[B" is "byte[]", and "[[Ljava.lang.String;" is "java.lang.String[][]". */
struct type_name readable_name(const char *printed);

/* A primitive array, or a class of the JDK's own or an array of one. */
bool is_jdk_type(const char *printed);

#endif
