#include "output.h"

#include "messages.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Why the file must not be replaced, or NULL. */
static const char *worth_keeping(const struct arguments *arguments, const char *path)
{
    struct stat target, input;
    if (stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return NULL;
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (stat(arguments->operands[i], &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return "it is an input";
    return NULL;
}

FILE *output_open(const struct arguments *arguments, const char *path)
{
    if (is_standard_output(path))
        return stdout;
    const char *reason = worth_keeping(arguments, path);
    FILE *out = reason ? NULL : fopen(path, "w");
    if (!out)
        say("%s: not written: %s", path, reason ? reason : strerror(errno));
    return out;
}

enum exit_status output_close(FILE *out, const char *path)
{
    if (is_standard_output(path))
        return EXIT_DONE; /* main() checks it. */
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return EXIT_DONE;
    say("%s: %s", path, strerror(errno));
    return EXIT_FAILED;
}

void put_csv_text(FILE *out, const char *text)
{
    bool formula = text[0] && strchr("=+-@\t\r", text[0]);
    if (text[0] && !formula && !strpbrk(text, ",\"\r\n")) {
        fputs(text, out);
        return;
    }
    fputs(formula ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}
