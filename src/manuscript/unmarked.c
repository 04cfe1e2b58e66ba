/* Statements that stand in no block. A line is judged by its look alone, since a statement whose
 * fence was mistyped may well be mistyped too. */
#include <ctype.h>
#include <strings.h>

#include "manuscript/listing.h"

/* Only so much of a statement or a definition is looked at. */
enum { LONGEST_STATEMENT = 500, KEYWORD_START = 4 };

typedef struct {
    char text[LONGEST_STATEMENT + 1];
} excerpt;

bool mcsa_reads_as_formula(const char *at)
{
    static const char connectives[] =
        " all almost always and at converges distribution eventually for in infinitely mean not "
        "often or probability square surely ";
    const char *end = at + mcsa_code_length(at, "#%;");
    bool after_operand = false, is_finished = false;
    while ((at = mcsa_past_spaces(at)) < end) {
        size_t length = mcsa_name_length(at);
        bool is_operand = length > 0 && !mcsa_is_among(connectives, at, length);
        if ((is_operand && after_operand) || strchr("$\\`", *at))
            return false;
        after_operand = is_operand;
        is_finished = length > 0 || *at == ')' || *at == ']';
        at += mcsa_max(length, 1);
    }
    return is_finished;
}

const char *mcsa_after_keyword(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    if (strncasecmp(line, keyword, length) != 0 || mcsa_name_length(line + length))
        return NULL;
    return mcsa_past_spaces(line + length + strspn(line + length, ":*" MCSA_SPACE));
}

static const char *after_verb(const char *at)
{
    const char *claimed = mcsa_after_keyword(at, "claim");
    return claimed ? claimed : mcsa_after_keyword(at, "refute");
}

/* Where a keyword may next begin, in any case; failing that, `end`. This is the only pass over most
 * of a book, so it compares four letters at once. */
static const char *find_keyword(const char *at, const char *end)
{
    static const union {
        char letters[KEYWORD_START];
        uint32_t bits;
    } claim = {{'c', 'l', 'a', 'i'}}, refute = {{'r', 'e', 'f', 'u'}},
      plot = {{'p', 'l', 'o', 't'}};
    const uint32_t lower_case = 0x20202020;
    for (uint32_t next; end - at >= KEYWORD_START; at++) {
        memcpy(&next, at, sizeof next);
        next |= lower_case;
        if (next == claim.bits || next == refute.bits || next == plot.bits)
            return at;
    }
    return end;
}

/* From here to the end of the line, or to `end` if that comes first. */
static excerpt excerpt_at(const char *at, const char *end)
{
    excerpt copy;
    size_t length = 0;
    for (; length < LONGEST_STATEMENT && at < end && *at != '\n' && *at != '\r'; length++)
        copy.text[length] = *at++;
    copy.text[length] = '\0';
    return copy;
}

static bool looks_like_definition(const char *line)
{
    if (mcsa_begins(line, "model "))
        return mcsa_reads_as_formula(line + strlen("model ")) || strchr(line, '"');
    bool has_sides = mcsa_name_length(line) && line[mcsa_code_length(line, "=~")];
    return (has_sides || mcsa_begins(line, "for ")) && mcsa_reads_as_formula(line);
}

/* The clause that says at which steps; NULL if there is none. */
static const char *find_steps(const char *text)
{
    return strstr(text, " at k") ? strstr(text, " at k") : strstr(text, " for k");
}

/* "The claim for k = 1" has no relation of its own. */
static bool has_relation(const char *statement)
{
    const char *sign = statement + mcsa_code_length(statement, "=<>"),
               *steps = find_steps(statement);
    return *sign && (!steps || sign < steps);
}

/* Prose may well say "Claim: x > 0". So that counts only among our other lines. */
static bool looks_like_statement(const char *line, bool follows_ours)
{
    const char *plotted = mcsa_after_keyword(line, "plot"), *claimed = after_verb(line);
    if (plotted)
        return strstr(plotted, " for ") && strstr(plotted, "..") && mcsa_reads_as_formula(plotted);
    const char *after = line + mcsa_name_length(line);
    if (!claimed || claimed == after || strchr("=<>~,.[&", *claimed) ||
        mcsa_begins(claimed, "->") || mcsa_begins(claimed, "| "))
        return false;
    bool is_plain = islower((unsigned char)*line) && has_relation(line);
    if (follows_ours && is_plain && !claimed[mcsa_code_length(claimed, "$\\`")])
        return true;
    return (follows_ours || (is_plain && *after != ':')) && mcsa_reads_as_formula(claimed);
}

/* Whether markup has our name in it, give or take a swap of two letters. */
static bool names_us(const char *markup)
{
    for (size_t length; *markup; markup += mcsa_max(length, 1)) {
        length = mcsa_count_letters(markup);
        if (mcsa_is_near(markup, length, "mcsa", 2))
            return true;
    }
    return false;
}

static bool announces_block(const char *line)
{
    return (strspn(line, "\\<") > 0 || strspn(line, ":`~'") > 1) && names_us(line);
}

/* Ends a statement at the border of its cell, the markup that closes it, or a full stop. */
static void cut_to_statement(char *text)
{
    char *at = text;
    bool is_related = false;
    for (int depth = 0; *at && !strchr("\\}`$", *at); at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        bool is_stop = mcsa_begins(at, ". ") && at[-1] != '.';
        bool is_border = strchr("|&", *at) || mcsa_begins(at, "   ");
        if (is_stop || (is_border && depth == 0 && is_related) || mcsa_begins(at, "</"))
            break;
        is_related |= strchr("=<>", *at) != NULL;
    }
    while (at > text && !isalnum((unsigned char)at[-1]) && !strchr(")]", at[-1]))
        at--;
    *at = '\0';
}

/* Whether \verb, \texttt, <code> or the like opens just before this. */
static bool is_typewritten(const char *line, const char *at)
{
    const char *name = at - (at > line);
    while (name > line && isalpha((unsigned char)name[-1]))
        name--;
    return name > line && strchr("\\<", name[-1]) &&
           mcsa_is_among(" verb lstinline texttt code kbd ", name, mcsa_count_letters(name));
}

/* A statement within a line. After a word the keyword may be a verb, and in a table a noun, so it
 * takes more of our language to tell. Inline code only shows one, unless it is marked as ours. */
static bool is_inline_statement(const char *line, const char *at, const char *end, bool in_code)
{
    excerpt copy = excerpt_at(at, end);
    cut_to_statement(copy.text);
    if (!looks_like_statement(copy.text, false))
        return false;
    const char *before = at, *after = at + strlen(copy.text);
    while (before > line && strchr(MCSA_SPACE "}", before[-1]))
        before--;
    const char *word = before - mcsa_min((size_t)(before - line), strlen("mcsa"));
    if (announces_block(excerpt_at(line, at).text) || mcsa_begins(word, "mcsa") ||
        (mcsa_begins(after, "`{") && names_us(excerpt_at(after, end).text)))
        return true;
    if (in_code || is_typewritten(line, at))
        return false;
    bool follows_word = before > line && (isalnum((unsigned char)before[-1]) || before[-1] == ',');
    bool has_our_notation =
        strchr(copy.text, '[') || strstr(copy.text, "->") || strstr(copy.text, " always");
    return find_steps(copy.text) || (has_our_notation && !follows_word);
}

static bool holds_statement(const char *line, const char *end, bool is_latex)
{
    size_t open_ticks = 0;
    for (const char *at = line; at < end && !(is_latex && *at == '%');) {
        size_t ticks = *at == '`' ? strspn(at, "`") : 0, length = mcsa_count_letters(at);
        if (open_ticks == 0 || open_ticks == ticks)
            open_ticks = ticks - open_ticks;
        if (after_verb(at) && is_inline_statement(line, at, end, open_ticks > 0))
            return true;
        at += mcsa_begins(at, "\\%") ? 2 : mcsa_max(ticks + length, 1);
    }
    return false;
}

static bool is_blank_or_comment(const char *text)
{
    return strchr("#%\r\n", *text) != NULL;
}

/* The last line before this that has more than a comment; empty if there is none. */
static excerpt line_before(const char *top, const char *at)
{
    for (const char *end = at; end > top; end = at) {
        at = mcsa_line_start(top, end - 1);
        if (!is_blank_or_comment(mcsa_past_markers(at)))
            return excerpt_at(mcsa_past_markers(at), end);
    }
    return excerpt_at(top, top);
}

/* The line of the first statement; NULL if there is none. In code, one must open its line. */
static const char *find_statement(const mcsa_region *region, mcsa_bytes text, bool is_announced)
{
    const char *end = text.at + text.length;
    for (const char *at = text.at; (at = find_keyword(at, end)) < end;) {
        const char *line = mcsa_line_start(text.at, at), *first = mcsa_past_markers(line);
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        if (is_blank_or_comment(first))
            continue;
        excerpt before = line_before(text.at, line), own = excerpt_at(first, at);
        bool follows_ours = looks_like_definition(before.text) || announces_block(before.text) ||
                            (is_announced && !*before.text);
        bool looks_within = region->kind == MCSA_PROSE || announces_block(own.text);
        if (looks_like_statement(own.text, follows_ours) ||
            (looks_within && holds_statement(first, at, region->file->is_latex)))
            return line;
    }
    return NULL;
}

static mcsa_status check_prose(const mcsa_region *prose)
{
    const char *statement =
        find_statement(prose, mcsa_bytes_between(prose->start, prose->end), false);
    if (!statement)
        return mcsa_ok();
    return mcsa_bad_text(prose->file->name, mcsa_line_in_file(prose, statement), 1,
                         "this looks like a statement, but is in no block; %s",
                         prose->file->is_latex
                             ? "put it in \\begin{mcsa}, or in \\verb or verbatim to only show it"
                             : "fence it with ```{.mcsa}, or put it in backticks to only show it");
}

static bool looks_like_ours(excerpt line)
{
    return looks_like_definition(line.text) || looks_like_statement(line.text, true);
}

/* Code that has other lines on both sides of ours, as a script or a page of Markdown has, only
 * shows them. Raw output, marked {=latex} or the like, is no example. */
static mcsa_status check_code(const mcsa_region *code)
{
    excerpt label = excerpt_at(code->label.at, code->label.at + code->label.length);
    const char *marking = label.text + strspn(label.text, MCSA_SPACE "{.");
    if (mcsa_is_among(" text txt plain plaintext console ", marking, mcsa_name_length(marking)) ||
        !find_statement(code, code->body, names_us(marking)))
        return mcsa_ok();
    const char *first = code->body.at, *end = first + code->body.length;
    while (is_blank_or_comment(mcsa_past_markers(first)))
        first = mcsa_next_line(first);
    if (*marking != '=' && !names_us(marking) &&
        !looks_like_ours(excerpt_at(mcsa_past_markers(first), end)) &&
        !looks_like_ours(line_before(first, end)))
        return mcsa_ok();
    return mcsa_bad_text(code->file->name, code->line, 1,
                         "this looks like a block of claims, but is not marked as one; %s",
                         *code->start == '\\'
                             ? "use \\begin{mcsa}, or \\begin{verbatim} to only show it"
                             : "mark it with {.mcsa}, or with 'text' to only show it");
}

/* Neither a statement on the fence's own line would be read, nor a file that an option names. */
static mcsa_status check_fence(const mcsa_region *block)
{
    const char *fence = block->start, *end = fence + mcsa_rest_of_line(fence);
    if (*fence == '\\' || block->body.at == fence)
        return mcsa_ok();
    bool is_empty = strspn(block->body.at, MCSA_SPACE "\r\n") >= block->body.length;
    if ((is_empty && memchr(fence, '=', (size_t)(end - fence))) ||
        holds_statement(fence, end, false))
        return mcsa_bad_text(block->file->name, block->line, 1, "%s",
                             "each statement needs a line of its own, between the fences");
    return mcsa_ok();
}

mcsa_status mcsa_check_unmarked(const mcsa_region *region)
{
    if (region->kind == MCSA_LISTING)
        return check_fence(region);
    if (region->kind == MCSA_CODE)
        return check_code(region);
    return region->kind == MCSA_PROSE ? check_prose(region) : mcsa_ok();
}
