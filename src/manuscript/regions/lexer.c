/* Records regions, and finds where they end. */
#include "manuscript/regions/lexer.h"

bool mcsa_ends_line(const char *at)
{
    return strchr("\r\n", *mcsa_past_spaces(at)) != NULL;
}

const char *mcsa_find_inline(const char *at, const char *wanted)
{
    for (size_t i = 0; i < LONGEST_INLINE && at[i] && at[i] != '\n' && at[i] != '\r'; i++)
        if (at[i] == *wanted && mcsa_begins(at + i, wanted))
            return at + i;
    return NULL;
}

static void append(mcsa_lexer *lex, mcsa_region region)
{
    mcsa_region *longer = mcsa_grow(lex->arena, lex->regions, lex->count, sizeof region);
    region.file = lex->file;
    if (longer) {
        lex->regions = longer;
        longer[lex->count++] = region;
    }
}

void mcsa_lex_region(mcsa_lexer *lex, mcsa_region region)
{
    if (region.start > lex->prose_start)
        append(lex, (mcsa_region){MCSA_PROSE, lex->prose_start, .end = region.start});
    if (region.end > region.start || region.kind >= MCSA_INCLUDE)
        append(lex, region);
    lex->at = lex->prose_start = region.end;
}

bool mcsa_is_swallowed(const mcsa_lexer *lex)
{
    return lex->at < lex->unclosed_until;
}

void mcsa_leave_unclosed(mcsa_lexer *lex, const char *until)
{
    lex->unclosed = lex->at;
    lex->unclosed_until = until;
}

const char *mcsa_find_closer(mcsa_lexer *lex, const char *opener, const char *closer)
{
    if (mcsa_is_swallowed(lex))
        return NULL;
    const char *at = lex->at + 1;
    while ((at = strchr(at, *opener == '<' ? '-' : '\\'))) {
        if (mcsa_begins(at, closer))
            return at;
        const char *start = at - strcspn(opener, "-\\");
        if (start > lex->at && mcsa_begins(start, opener))
            break;
        at++;
    }
    mcsa_leave_unclosed(lex, at ? at - strcspn(opener, "-\\") : lex->file_end);
    return NULL;
}
