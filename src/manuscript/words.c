#include "manuscript/words.h"

#include <ctype.h>

#include "base/nearest.h"

#define NO_BREAK_SPACE "\xc2\xa0"

enum { LONGEST_WORD = 24 };

bool mcsa_is_among(const char *list, const char *word, size_t length)
{
    for (const char *at = list; length && (at = strchr(at + 1, *word));)
        if (at[-1] == ' ' && strncmp(at, word, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

size_t mcsa_count_letters(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]))
        length++;
    return length;
}

size_t mcsa_count_below(const void *key, size_t count, size_t item_size, size_t bound)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (*(const uint32_t *)((const char *)key + middle * item_size) < bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void *mcsa_grow(mcsa_arena *arena, void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0; /* the room is the next power of two */
    return is_full ? mcsa_resize(arena, items, 2 * count + 1, size) : items;
}

bool mcsa_is_near(const char *word, size_t length, const char *known, size_t edits)
{
    char copy[LONGEST_WORD + 1] = "";
    if (length > LONGEST_WORD || length > strlen(known) + edits || length + edits < strlen(known))
        return false;
    mcsa_nearest nearest = {.typed = memcpy(copy, word, length)};
    mcsa_nearest_offer(&nearest, known);
    return nearest.distance <= edits;
}

const char *mcsa_past_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t' || mcsa_begins(at, NO_BREAK_SPACE))
        at += *at == *NO_BREAK_SPACE ? strlen(NO_BREAK_SPACE) : 1;
    return at;
}

size_t mcsa_name_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

size_t mcsa_code_length(const char *line, const char *marks)
{
    size_t length = 0;
    for (bool quoted = false; !strchr("\r\n", line[length]); length++) {
        quoted ^= line[length] == '"';
        if (!quoted && strchr(marks, line[length]))
            break;
    }
    return length;
}

size_t mcsa_bracketed(const char *at, char open, char close)
{
    if (*at != open)
        return 0;
    for (size_t i = 0, depth = 0; at[i] && i < MCSA_LONGEST_MARKUP; i++) {
        depth += at[i] == open;
        if (at[i] == close && --depth == 0)
            return i + 1;
    }
    return 0;
}
