/* The words and marks of a prefix. */
#ifndef INPUT_WRAPPING_TOKEN_H
#define INPUT_WRAPPING_TOKEN_H

#include "input/lines/characters.h"

/* A word, a number or one mark of punctuation. Empty at the end of the text. */
struct token {
    const char *text;
    size_t length;
    bool has_digits;
};

static inline const char *after_padding(const char *at, const char *end)
{
    while (at < end && (is_blank(*at) || *at == ESCAPE))
        at = *at == ESCAPE ? after_escape(at, end) : at + 1;
    return at;
}

/*
 * "db", "orders-7d9f-a" and "eu.prod_17" are each one word, so that one shape fits them all. So is
 * a number with its fraction, which some clocks leave out when it is zero.
 */
static inline bool joins_words(const char *at, const char *end)
{
    return (*at == '-' || *at == '.' || *at == '_' || *at == '/') && at + 1 < end &&
           is_word_character(at[1]);
}

static inline struct token next_token(const char **cursor, const char *end)
{
    const char *at = after_padding(*cursor, end);
    struct token token = {.text = at};
    if (at < end && !is_word_character(*at))
        at++;
    else
        for (; at < end && (is_word_character(*at) || joins_words(at, end)); at++)
            token.has_digits |= is_digit(*at);
    token.length = (size_t)(at - token.text);
    *cursor = at;
    return token;
}

static inline bool token_is(struct token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.text, word, token.length) == 0;
}

#endif
