/* Small steps through source text, which ends in a zero byte, and through arrays. */
#ifndef MCSA_MANUSCRIPT_WORDS_H
#define MCSA_MANUSCRIPT_WORDS_H

#include <string.h>

#include "io/file.h"

#define MCSA_SPACE " \t"

/* No look ahead or back goes further than this, which keeps a scan linear. */
enum { MCSA_LONGEST_MARKUP = 300 };

static inline bool mcsa_begins(const char *text, const char *prefix)
{
    return text[0] == prefix[0] && strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline size_t mcsa_rest_of_line(const char *at)
{
    return strcspn(at, "\r\n");
}

static inline const char *mcsa_next_line(const char *at)
{
    at += mcsa_rest_of_line(at);
    return at + (*at != '\0') + mcsa_begins(at, "\r\n");
}

static inline const char *mcsa_line_start(const char *top, const char *at)
{
    while (at > top && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at;
}

static inline mcsa_bytes mcsa_bytes_between(const char *start, const char *end)
{
    return (mcsa_bytes){start, (size_t)(end - start)};
}

/* Past any spaces, tabs and no-break spaces. */
const char *mcsa_past_spaces(const char *at);

/* Whether so many edits of a letter, or fewer, turn this word into the known one. */
bool mcsa_is_near(const char *word, size_t length, const char *known, size_t edits);

/* Whether a list, which has a space on both sides of each word, has this word. */
bool mcsa_is_among(const char *list, const char *word, size_t length);

size_t mcsa_count_letters(const char *at);
size_t mcsa_name_length(const char *at);

/* Up to the end of the line or the first of the marks, but for those in a quoted string. */
size_t mcsa_code_length(const char *line, const char *marks);

/* The length of a bracketed argument at `at`, brackets included; 0 if there is none. */
size_t mcsa_bracketed(const char *at, char open, char close);

/* How many of these items, which are in order of a uint32_t at `key`, have one below the bound. */
size_t mcsa_count_below(const void *key, size_t count, size_t item_size, size_t bound);

/* Makes room for one more item in an array that only this function has grown. NULL on failure. */
void *mcsa_grow(mcsa_arena *arena, void *items, size_t count, size_t size);

#endif
