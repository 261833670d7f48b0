#include "parse/openj9/xml_tag.h"

#include <expat.h>
#include <stdlib.h>

enum {
    LONGEST_TAG = 4096, /* OpenJ9 cuts the values that could be long to 128 bytes. */
    /* Expat remembers every attribute's name, so it is started afresh now and then. */
    TAGS_IN_A_DOCUMENT = 4096
};

struct xml_tags {
    XML_Parser parser;
    xml_tag_fn receive;
    void *context;
    int tags_left; /* In this document. */
    bool taken;
};

struct xml_tags *xml_tags_new(xml_tag_fn receive, void *context)
{
    struct xml_tags *tags = malloc(sizeof *tags);
    if (tags)
        *tags = (struct xml_tags){.receive = receive, .context = context};
    return tags;
}

void xml_tags_free(struct xml_tags *tags)
{
    if (tags)
        XML_ParserFree(tags->parser);
    free(tags);
}

static void XMLCALL start_element(void *data, const XML_Char *name, const XML_Char **attributes)
{
    struct xml_tags *tags = data;
    (void)name;
    tags->taken = true;
    tags->receive(tags->context, attributes);
}

static bool start_document(struct xml_tags *tags)
{
    static const char root[] = "<log>";
    XML_ParserFree(tags->parser);
    /* Threads' names come in any encoding. In this one no byte is an error. */
    tags->parser = XML_ParserCreate("ISO-8859-1");
    if (!tags->parser || XML_Parse(tags->parser, root, sizeof root - 1, false) != XML_STATUS_OK)
        return false;
    XML_SetUserData(tags->parser, tags);
    XML_SetStartElementHandler(tags->parser, start_element);
    tags->tags_left = TAGS_IN_A_DOCUMENT;
    return true;
}

bool xml_tag_read(struct xml_tags *tags, struct text tag)
{
    static const char end[] = {'/', '>'};
    size_t length = text_length(tag) - (tag.end[-1] == '/');
    if (length > LONGEST_TAG || (tags->tags_left == 0 && !start_document(tags)))
        return false;
    char *buffer = XML_GetBuffer(tags->parser, (int)(length + sizeof end));
    tags->taken = false;
    if (buffer) {
        memcpy(mempcpy(buffer, tag.at, length), end, sizeof end);
        XML_ParseBuffer(tags->parser, (int)(length + sizeof end), false);
    }
    /* After an error, or within a quote that was never closed, expat cannot go on. */
    tags->tags_left = tags->taken ? tags->tags_left - 1 : 0;
    return tags->taken;
}

const char *xml_text(xml_attributes attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (**attributes == *name && strcmp(*attributes, name) == 0)
            return attributes[1];
    return "";
}

bool xml_is(xml_attributes attributes, const char *name, const char *value)
{
    return strcmp(xml_text(attributes, name), value) == 0;
}

int64_t xml_number(xml_attributes attributes, const char *name, int64_t unit)
{
    int64_t value;
    return *scan_decimal(xml_text(attributes, name), unit, &value) ? GCLOG_UNKNOWN : value;
}
