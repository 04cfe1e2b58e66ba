#include "diagnose/problem.h"

#include <stdlib.h>
#include <strings.h>

#include "io/columns.h"

#define QUOTES "\"'`"

static bool is_in_word(char c)
{
    bool letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    return letter || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

/* Of a quoted name, a word, or else a single character. */
static size_t token_length(const char *text)
{
    if (strchr(QUOTES, *text))
        return (size_t)(strchr(text + 1, *text) + 1 - text);
    size_t length = 0;
    while (is_in_word(text[length]))
        length++;
    return mcsa_max(1, length);
}

/* The formula has been parsed once, so its quotation marks are in pairs. */
static const char *substitute(mcsa_arena *arena, const char *formula, const char *sum)
{
    const char *done = "", *rest = formula;
    for (const char *at = formula; *at;) {
        size_t length = token_length(at);
        if (length == strlen(MCSA_LINEAR_NAME) && strncasecmp(at, MCSA_LINEAR_NAME, length) == 0) {
            done = mcsa_format(arena, "%s%.*s(%s)", done, (int)(at - rest), rest, sum);
            rest = at + length;
        }
        if (strlen(done) > MCSA_FORMULA_MOST_BYTES)
            break;
        at += length;
    }
    return mcsa_format(arena, "%s%s", done, rest);
}

static char quote_for(const char *name)
{
    const char *quote = QUOTES;
    while (quote[1] && strchr(name, *quote))
        quote++;
    return *quote;
}

static bool is_predictor(const mcsa_table *table, size_t column)
{
    return (table->amounts[column] || table->logical[column]) &&
           !mcsa_column_is_index(table, column);
}

static const char *list_left_out(mcsa_arena *arena, const mcsa_table *table, const bool *named)
{
    enum { MOST_LISTED = 20 };
    const char *list = NULL;
    for (size_t c = 0, listed = 0; c < table->columns && listed <= MOST_LISTED; c++) {
        if (named[c] || is_predictor(table, c))
            continue;
        const char *item =
            mcsa_format(arena, "%s (%s)", *table->names[c] ? table->names[c] : "the unnamed column",
                        table->amounts[c] ? "an index" : "not numbers");
        item = listed++ < MOST_LISTED ? item : "and more";
        list = list ? mcsa_format(arena, "%s, %s", list, item) : item;
    }
    return list;
}

mcsa_status mcsa_linear_expand(mcsa_arena *arena, const char *formula, mcsa_formula_uses uses,
                               const mcsa_table *table, const bool *named, mcsa_linear *linear)
{
    size_t own = uses.unknown_count;
    if (own > 0 && !uses.unknowns[0][1])
        return mcsa_bad_input("beside '" MCSA_LINEAR_NAME "', write w1 in place of w");
    long number = own > 0 ? strtol(uses.unknowns[own - 1] + 1, NULL, 10) + 1 : 0;
    *linear = (mcsa_linear){.sum = mcsa_format(arena, "w%ld", number), .first = own};
    for (size_t c = 0; c < table->columns; c++) {
        if (named[c] || !is_predictor(table, c))
            continue;
        if (own + 1 + linear->count >= MCSA_FORMULA_MOST_UNKNOWNS)
            return mcsa_bad_input("'" MCSA_LINEAR_NAME "' needs an unknown for each other column, "
                                  "and there may be at most %d unknowns",
                                  MCSA_FORMULA_MOST_UNKNOWNS);
        char quote = quote_for(table->names[c]);
        linear->columns[linear->count++] = table->names[c];
        linear->sum = mcsa_format(arena, "%s + w%ld*%c%s%c", linear->sum, ++number, quote,
                                  table->names[c], quote);
    }
    linear->left_out = list_left_out(arena, table, named);
    linear->formula = substitute(arena, formula, linear->sum);
    return mcsa_arena_status(arena);
}
