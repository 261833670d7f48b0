#include "jvm/flags/flag_table.h"

#include "base/ascii.h"
#include "base/common.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    SHORT_NAME = 12 /* A slip in such a name is one letter, and in a longer one up to three. */
};

/* Comments, and then lines in the order of their bytes. Each ends in a newline. */
extern const char flag_table_txt[];

static const char *next_row(const char *row)
{
    return strchr(row, '\n') + 1;
}

static size_t field_length(const char *field)
{
    return strcspn(field, " \n");
}

/* Returns the field, and moves past it. At the end of the row, fields are empty. */
static const char *take_field(const char **at)
{
    const char *field = *at;
    *at += field_length(field);
    *at += **at == ' ';
    return field;
}

static int take_choice(const char **at, const char *const *choices)
{
    const char *field = take_field(at);
    int choice = 0;
    while (choices[choice + 1] && !has_prefix(field, choices[choice]))
        choice++;
    return choice;
}

/* Not by strtod(), which follows the locale. */
static double take_bound(const char **at, double none)
{
    const char *field = take_field(at);
    bool negative = *field == '-';
    if (!is_digit(field[negative]))
        return none;
    char *rest;
    double bound = (double)strtoll(field + negative, &rest, 10), unit = 1;
    for (rest += *rest == '.'; is_digit(*rest); rest++)
        bound += (*rest - '0') * (unit /= 10);
    return negative ? -bound : bound;
}

/* False if the row speaks of other JDKs. */
static bool read_row(struct flag_facts *facts, const char *at, int64_t jdk)
{
    static const char *const statuses[] = {"ok",      "deprecated", "ignored",
                                           "refused", "unknown",    NULL};
    static const char *const locks[] = {"-", "diagnostic", "experimental", NULL};
    static const char *const types[] = {"any",      "switch", "signed", "unsigned",
                                        "fraction", "text",   NULL};
    take_field(&at);
    double first = take_bound(&at, 0), last = take_bound(&at, 0);
    if ((double)jdk < first || (double)jdk > last)
        return false;
    facts->status = (enum flag_status)take_choice(&at, statuses);
    facts->lock = (enum flag_lock)take_choice(&at, locks);
    facts->type = (enum flag_type)take_choice(&at, types);
    facts->least = take_bound(&at, -INFINITY);
    facts->most = take_bound(&at, INFINITY);
    return true;
}

static bool has_name(const char *row, const char *name, size_t length)
{
    return field_length(row) == length && memcmp(row, name, length) == 0;
}

/* `row` is the first of its flag, or NULL for a flag that no JDK has. */
static struct flag_facts facts_from(const char *row, int64_t jdk)
{
    bool tabled = jdk >= FIRST_TABLED_JDK && jdk <= LAST_TABLED_JDK;
    struct flag_facts facts = {tabled ? FLAG_REFUSED : FLAG_UNKNOWN, LOCK_NONE, TYPE_ANY, -INFINITY,
                               INFINITY};
    for (const char *at = row; at && has_name(at, row, field_length(row)); at = next_row(at))
        if (read_row(&facts, at, jdk))
            break;
    return facts;
}

static const char *find_row(const char *prefix, const char *name)
{
    char start[2 * FLAG_NAME_SIZE];
    if (strlen(name) >= FLAG_NAME_SIZE || strpbrk(name, " \n"))
        return NULL;
    snprintf(start, sizeof start, "\n%s%s ", prefix, name);
    const char *found = strstr(flag_table_txt, start);
    return found ? found + 1 : NULL;
}

/* The other rows are of comments, launcher options and tags. */
static bool is_xx_name(const char *name)
{
    return *name >= 'A' && !memchr(name, ':', field_length(name));
}

struct flag_facts flag_facts_named(const char *name, int64_t jdk)
{
    return facts_from(is_xx_name(name) ? find_row("", name) : NULL, jdk);
}

enum flag_status log_tag_status(const char *tag, int64_t jdk)
{
    char lower[FLAG_NAME_SIZE] = "";
    for (size_t i = 0; tag[i] && i < sizeof lower - 1; i++)
        lower[i] = (char)(tag[i] >= 'A' && tag[i] <= 'Z' ? tag[i] - 'A' + 'a' : tag[i]);
    return facts_from(find_row("tag:", lower), jdk).status;
}

/* How many letters are left of the longer name when what both begin and end with is taken off. */
static size_t unlike_letters(const char *a, size_t a_length, const char *b, size_t b_length)
{
    for (; a_length > 0 && b_length > 0 && strncasecmp(a, b, 1) == 0; a++, b++) {
        a_length--;
        b_length--;
    }
    for (; a_length > 0 && b_length > 0; a_length--, b_length--)
        if (strncasecmp(a + a_length - 1, b + b_length - 1, 1) != 0)
            break;
    return a_length > b_length ? a_length : b_length;
}

bool find_similar_flag(char similar[FLAG_NAME_SIZE], const char *typed, int64_t jdk)
{
    size_t length = strlen(typed), fewest = length < SHORT_NAME ? 2 : 4;
    *similar = '\0';
    for (const char *row = flag_table_txt; *row; row = next_row(row)) {
        struct flag_facts facts;
        size_t unlike = unlike_letters(typed, length, row, field_length(row));
        if (unlike < fewest && is_xx_name(row) && read_row(&facts, row, jdk) &&
            facts.status <= FLAG_DEPRECATED) {
            fewest = unlike;
            snprintf(similar, FLAG_NAME_SIZE, "%.*s", (int)field_length(row), row);
        }
    }
    return *similar != '\0';
}

bool jdk_was_run(int64_t jdk)
{
    return facts_from(find_row("", "jdk:run"), jdk).status == FLAG_OK;
}

/* The row with the longest name that fits. One that ends in a star fits all that begins so. */
static const char *row_of_option(const struct jvm_flag *flag)
{
    const char *best = NULL;
    size_t best_length = 0;
    for (const char *row = flag_table_txt; *row == '#' || *row == '-'; row = next_row(row)) {
        size_t length = field_length(row);
        bool open = row[length - 1] == '*';
        length -= open;
        if ((open ? length <= flag->length : length == flag->length) && length > best_length &&
            *row == '-' && memcmp(row, flag->text, length) == 0) {
            best = row;
            best_length = length;
        }
    }
    return best;
}

struct flag_facts flag_facts_of(const struct jvm_flag *flag, int64_t jdk)
{
    return flag->form == FLAG_OTHER ? facts_from(row_of_option(flag), jdk)
                                    : flag_facts_named(flag->name, jdk);
}

bool is_launcher_option(const char *word)
{
    struct jvm_flag flag = flag_read(word);
    return row_of_option(&flag) != NULL;
}
