/* The one reader of the flags of a java command line. */
#ifndef JVM_FLAGS_COMMAND_LINE_H
#define JVM_FLAGS_COMMAND_LINE_H

#include <gclog/events.h>

/* The name of the setting whose value is the command line that a log shows. */
#define COMMAND_LINE_SETTING "CommandLine flags"

enum {
    FLAG_NAME_SIZE = 96
};

enum flag_form {
    FLAG_TURNED_ON,  /* -XX:+Name */
    FLAG_TURNED_OFF, /* -XX:-Name */
    FLAG_ASSIGNED,   /* -XX:Name=value */
    FLAG_NAME_ONLY,  /* -XX:Name, which no JVM takes. */
    FLAG_SHORTHAND,  /* -Xmx, -Xms or -Xmn and a value. */
    FLAG_OTHER       /* -Xss1m, -Dkey=value, --add-opens: whatever is no -XX flag. */
};

/* One flag, taken apart. It points into the text that it was read from. */
struct jvm_flag {
    const char *text;
    size_t length;
    enum flag_form form;
    char name[FLAG_NAME_SIZE]; /* "MaxHeapSize", also for -Xmx. Empty under FLAG_OTHER. */
    const char *also;          /* What else a shorthand sets, or NULL. */
    const char *value;         /* Reaches to the end of the flag. */
};

struct jvm_flag flag_read(const char *word);

static inline bool flag_is_switch(const struct jvm_flag *flag)
{
    return flag->form == FLAG_TURNED_ON || flag->form == FLAG_TURNED_OFF;
}

bool flag_sets(const struct jvm_flag *flag, const char *name);
/* `patterns` are those of a shell, with spaces between: of an -XX flag's name, or another's text.
 */
bool flag_matches(const struct jvm_flag *flag, const char *patterns);
/* Each is false for a value that the JVM would not read, such as 1.5g or 512mb. */
bool flag_number(const struct jvm_flag *flag, int64_t *number);
bool flag_fraction(const struct jvm_flag *flag, double *number);

/* With the largest suffix that leaves it whole: "512m". */
gclog_figure flag_size(int64_t bytes);

/* The collector that a flag such as -XX:+UseG1GC turns on or off; else unknown. */
gclog_collector flag_collector(const struct jvm_flag *flag);
/* The flag that chooses a collector, or NULL. */
const char *collector_flag(gclog_collector collector);

/* Flags with blanks between them, as the header of a JDK 8 log has them. */
struct command_line {
    const char *at;
    const char *end;
};

struct command_line command_line_of(const char *text); /* NULL gives an empty one. */
bool command_line_next(struct command_line *rest, struct jvm_flag *flag);

/* In these, the last flag of that name counts, as it does for the JVM. */
bool command_line_find(struct jvm_flag *flag, struct command_line line, const char *name);
/* GCLOG_UNKNOWN if the flag is not there. A switch gives 1 or 0. */
int64_t command_line_number(struct command_line line, const char *name);
gclog_collector command_line_collector(struct command_line line);

#endif
