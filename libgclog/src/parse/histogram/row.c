#include "parse/histogram/row.h"

gclog_histogram_kind histogram_kind_in(struct text title)
{
    if (contains(title, "before"))
        return GCLOG_HISTOGRAM_BEFORE_FULL;
    return contains(title, "after") ? GCLOG_HISTOGRAM_AFTER_FULL : GCLOG_HISTOGRAM_SAVED;
}

bool is_histogram_heading(struct text text)
{
    skip_spaces(&text);
    return starts_with(text, "num") && contains(text, "#instances") && contains(text, "#bytes");
}

static bool take_column(struct text *text, int64_t *value)
{
    *value = take_integer(text);
    return gclog_known(*value) && is_blank(*text->at);
}

bool histogram_read_row(struct parse_context *context, gclog_event *event, struct text text)
{
    gclog_class_count *row = &event->class_count;
    row->rank = take_integer(&text);
    if (row->rank < 1 || !take(&text, ":") || !take_column(&text, &row->instances) ||
        !take_column(&text, &row->bytes))
        return false;
    skip_spaces(&text);
    /* The module names the JDK's version, which would make one class two after an update. */
    const char *module = memmem(text.at, text_length(text), " (", 2);
    if (module)
        text.end = module;
    if (text.at == text.end)
        return false;
    char name[CLASS_NAME_SIZE];
    copy_text(name, sizeof name, text);
    row->name = name;
    context_emit(context, event);
    row->name = NULL;
    return true;
}
