/* A command of gclog: its help, its options, and what it was given. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <gclog/store.h>

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE
};

struct option_spec {
    const char *name;
    char letter;       /* 0 if it has no short form. */
    const char *value; /* What --help calls its value, such as SIZE; NULL for a switch. */
    const char *help;
};

/* The default format, and the others, such as "json|csv". */
#define FORMAT_OPTION(first, others)                                                               \
    {                                                                                              \
        "format", 0, first "|" others, "How to write the result (default: " first ")"              \
    }

struct given_option {
    const struct option_spec *spec;
    const char *value;
    size_t operands_before;
    struct gclog_process *jvm; /* Of --pid. */
};

struct arguments {
    const struct command *command;
    struct given_option *options; /* In the order given. */
    size_t option_count;
    const char **operands;
    size_t operand_count;
    const char **jvm_flags;
    size_t jvm_flag_count;
};

enum {
    MAX_OPTION_GROUPS = 4
};

struct command {
    const char *name;
    const char *summary;  /* One line. */
    const char *usage;    /* What follows "gclog NAME". */
    const char *details;  /* Paragraphs for --help. */
    const char *examples; /* One a line. */
    /* Each group ends with an entry without a name. Commands may share a group. */
    const struct option_spec *options[MAX_OPTION_GROUPS];
    bool takes_jvm_flags;         /* Arguments such as -Xmx4g go to `jvm_flags`. */
    bool takes_java_command;      /* Every word that is no option of ours is an operand. */
    bool keeps_jvms_apart;        /* The logs of --pid are not added to the operands. */
    void (*more_help)(FILE *out); /* Optional: help that comes from a table. */
    enum exit_status (*run)(const struct arguments *arguments);
};

/* Every command, in the order of --help, and then NULL. */
extern const struct command *const commands[];

extern const struct command report_command; /* The default. */

const struct command *command_named(const char *name); /* NULL if there is none. */
/* Parses the words, of which the first is the command's name, and runs it. */
enum exit_status run_command(const struct command *command, int count, char **words);
/* `status`, unless Jansson has run out of memory during the command, which is then reported. */
enum exit_status unless_json_failed(enum exit_status status);

/* The caller frees `arguments`, also after a failure, which has been reported. */
enum exit_status arguments_parse(struct arguments *arguments, const struct command *command,
                                 int count, char **words);
void arguments_free(struct arguments *arguments);

/* The last value given, "" for a switch, or NULL. */
const char *option_value(const struct arguments *arguments, const char *name);
/* These leave *out alone if the option is absent, and report a bad value and return false. */
bool option_size(const struct arguments *arguments, const char *name, int64_t *out);
bool option_time(const struct arguments *arguments, const char *name, int64_t *out);
bool option_count(const struct arguments *arguments, const char *name, int64_t *out);
/* *out is the value's place in `choices`, which ends with NULL. */
bool option_choice(const struct arguments *arguments, const char *name, const char *const *choices,
                   int *out);

/* One of the first three, where the library would take 0 for an option that was not given. */
bool option_positive(const struct arguments *arguments, const char *name, int64_t *out,
                     bool (*read)(const struct arguments *, const char *, int64_t *));

/* A number from 0 to 100. The first returns what follows it, or NULL; the second allows a %. */
const char *read_percent(double *percent, const char *text);
bool parse_percent(double *percent, const char *text);

extern const char general_help[]; /* What holds for every command. */
void print_overview(FILE *out);
void print_help(FILE *out, const struct command *command);

#endif
