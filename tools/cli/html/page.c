#include "html/page.h"

#include "render/run_shelf.h"

#include <string.h>

/* Embedded at build time: see page.cmake. */
extern const char page_html[], page_css[], page_js[], uplot_license[];

/* No text from a log can end the script element, or open a comment in it, without a '<'. */
static int put_without_markup(const char *json, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (json[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(json[i], out);
    }
    return 0;
}

/* Writes the template up to `slot`, and returns what follows that. */
static const char *put_up_to(FILE *out, const char *template, const char *slot)
{
    const char *at = strstr(template, slot);
    fwrite(template, 1, (size_t)(at - template), out);
    return at + strlen(slot);
}

void write_html(const struct screen *screen, json_t *document)
{
    /* In the order of the template. */
    const struct {
        const char *slot;
        const char *text;
    } parts[] = {
        {"{{license}}", uplot_license},
        {"{{styles}}", page_css},
        {"{{scripts}}", page_js},
        {"{{command}}", screen->arguments->command->name},
    };
    const char *rest = page_html;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        rest = put_up_to(screen->out, rest, parts[i].slot);
        fputs(parts[i].text, screen->out);
    }
    rest = put_up_to(screen->out, rest, "{{report}}");
    dump_report(document, put_without_markup, screen->out, 0);
    fputs(rest, screen->out);
}
