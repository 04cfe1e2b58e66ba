#include "manuscript/listing.h"

#include <ctype.h>
#include <strings.h>

#include "base/nearest.h"
#include "base/portable.h"
#include "io/text.h"

#define SPACE " \t"

enum { LONGEST_ID = 80, LONGEST_LINE = 4000 };

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Up to the end of the line or the first of the marks, but for those in a quoted string. */
static size_t code_length(const char *line, const char *marks)
{
    size_t length = 0;
    for (bool quoted = false; !strchr("\r\n", line[length]); length++) {
        quoted ^= line[length] == '"';
        if (!quoted && strchr(marks, line[length]))
            break;
    }
    return length;
}

/* What tells a formula from prose: no two words stand side by side unless one is the language's
 * own, and there is neither TeX nor closing punctuation. */
static bool reads_as_formula(const char *at)
{
    static const char connectives[] =
        " all almost always and at converges distribution eventually for in infinitely mean not "
        "often or probability square surely ";
    const char *end = at + code_length(at, "#%;");
    bool after_operand = false, is_finished = false;
    while ((at += strspn(at, SPACE)) < end) {
        size_t length = name_length(at);
        bool is_operand = length > 0 && !mcsa_is_among(connectives, at, length);
        if ((is_operand && after_operand) || strchr("$\\`", *at))
            return false;
        after_operand = is_operand;
        is_finished = length > 0 || *at == ')' || *at == ']';
        at += mcsa_max(length, 1);
    }
    return is_finished;
}

/* Past a keyword, in any case and with any colon. NULL if the line does not begin with it. */
static const char *after_keyword(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    if (name_length(line) != length || strncasecmp(line, keyword, length) != 0)
        return NULL;
    return line + length + strspn(line + length, ":" SPACE);
}

static bool line_has(const char *line, const char *wanted)
{
    for (const char *end = line + mcsa_rest_of_line(line); line < end; line++)
        if (mcsa_begins(line, wanted))
            return true;
    return false;
}

static bool looks_like_definition(const char *line)
{
    if (mcsa_begins(line, "model "))
        return reads_as_formula(line + strlen("model ")) || line_has(line, "\"");
    if (mcsa_begins(line, "for "))
        return reads_as_formula(line);
    size_t left = code_length(line, "=~");
    return name_length(line) && line[left] && strchr("=~", line[left]) && reads_as_formula(line);
}

/* Prose may well say "Claim: x > 0". So that counts only among our other lines. */
static bool looks_like_statement(const char *line, bool follows_ours)
{
    const char *plotted = after_keyword(line, "plot"), *claimed = after_keyword(line, "claim");
    if (plotted)
        return line_has(plotted, " for ") && line_has(plotted, "..") && reads_as_formula(plotted);
    claimed = claimed ? claimed : after_keyword(line, "refute");
    if (!claimed || !strchr(":" SPACE, claimed[-1]) || strchr("=<>~,.", *claimed) ||
        mcsa_begins(claimed, "->"))
        return false;
    bool is_exact = islower((unsigned char)*line) && line[name_length(line)] != ':';
    bool has_relation = code_length(claimed, "=<>") < mcsa_rest_of_line(claimed);
    if (follows_ours && islower((unsigned char)*line) && has_relation &&
        code_length(claimed, "$\\`") == mcsa_rest_of_line(claimed))
        return true;
    return (follows_ours || (is_exact && has_relation)) && reads_as_formula(claimed);
}

/* Whether markup has our name in it, give or take a swap of two letters. */
static bool names_us(const char *markup)
{
    for (const char *end = markup + mcsa_rest_of_line(markup); markup < end; markup++) {
        char word[sizeof "mcsa" + 2] = "";
        size_t length = mcsa_count_letters(markup);
        memcpy(word, markup, length < sizeof word ? length : 0);
        mcsa_nearest nearest = {.typed = word};
        mcsa_nearest_offer(&nearest, "mcsa");
        if (nearest.distance <= 2)
            return true;
        markup += length;
    }
    return false;
}

/* Whether a statement follows markup on its line. It cuts off any markup after that. */
static bool holds_statement(char *line)
{
    for (char *at = line + 1; *at; at++) {
        if (name_length(at - 1) || !(after_keyword(at, "claim") || after_keyword(at, "refute")))
            continue;
        at[strcspn(at, "\\}`")] = '\0';
        if (strstr(at, "</"))
            *strstr(at, "</") = '\0';
        if (looks_like_statement(at, false))
            return true;
    }
    return false;
}

typedef struct {
    const char *statement; /* the first; NULL if there is none */
    bool starts_as_ours, ends_as_ours;
} resemblance;

static resemblance compare_with_block(const char *line, const char *end, bool is_announced)
{
    resemblance found = {0};
    for (bool is_first = true; line < end; line++) {
        char copy[LONGEST_LINE + 1]; /* a region may end within a line */
        const char *start = line;
        while (line < end && *line != '\n' && *line != '\r')
            line++;
        size_t length = mcsa_min((size_t)(line - start), LONGEST_LINE);
        memcpy(copy, start, length);
        copy[length] = '\0';
        char *text = (char *)mcsa_past_markers(copy);
        if (strchr("#%", *text))
            continue;
        bool is_markup = strchr("\\<", *text) || strspn(text, ":`~'") > 1;
        bool announces = is_markup && names_us(text);
        bool is_statement = announces
                                ? holds_statement(text)
                                : looks_like_statement(text, found.ends_as_ours || is_announced);
        if (is_statement && !found.statement)
            found.statement = start;
        found.ends_as_ours = is_statement || looks_like_definition(text);
        found.starts_as_ours |= is_first && found.ends_as_ours;
        is_announced = announces;
        is_first = false;
    }
    return found;
}

static mcsa_status check_prose(const mcsa_region *prose)
{
    const char *statement = compare_with_block(prose->start, prose->end, false).statement;
    if (!statement)
        return mcsa_ok();
    return mcsa_bad_text(prose->file->name, mcsa_line_in_file(prose, statement), 1,
                         "this looks like a statement, but is in no block; %s",
                         prose->file->is_latex
                             ? "put it in \\begin{mcsa}, or in \\begin{verbatim} to only show it"
                             : "fence it with ```{.mcsa}, or with ```text to only show it");
}

/* Code that has other lines on both sides of ours, as a script or a page of Markdown has, only
 * shows them. */
static mcsa_status check_code(const mcsa_region *code)
{
    const char *marking = code->label.at ? code->label.at + strspn(code->label.at, SPACE "{.") : "";
    if (mcsa_is_among(" text txt plain plaintext console ", marking, name_length(marking)))
        return mcsa_ok();
    resemblance found =
        compare_with_block(code->body.at, code->body.at + code->body.length, names_us(marking));
    bool is_bare = found.statement && (found.starts_as_ours || found.ends_as_ours);
    if (!is_bare)
        return mcsa_ok();
    return mcsa_bad_text(code->file->name, code->line, 1,
                         "this looks like a block of claims, but is not marked as one; %s",
                         *code->start == '\\'
                             ? "use \\begin{mcsa}, or \\begin{verbatim} to only show it"
                             : "mark it with {.mcsa}, or with 'text' to only show it");
}

static bool defines(const mcsa_listing *block, const char *name, size_t length)
{
    for (size_t i = 0; i < block->line_count; i++) {
        const char *text = block->lines[i] + strspn(block->lines[i], SPACE);
        text = after_keyword(text, "for") ? after_keyword(text, "for") : text;
        if (name_length(text) == length && strncmp(text, name, length) == 0)
            return true;
    }
    return mcsa_is_among(" k ", name, length);
}

/* Whether a percent sign stands between two operands, and so begins no comment. */
static bool is_remainder(const mcsa_listing *block, const char *line, const char *percent)
{
    if (*percent != '%')
        return false;
    const char *right = percent + 1 + strspn(percent + 1, SPACE);
    if (line + strspn(line, SPACE) == percent || !reads_as_formula(right))
        return false;
    size_t length = name_length(right += strspn(right, "(-"));
    return isdigit((unsigned char)*right) ||
           (length && (right[length] == '(' || defines(block, right, length)));
}

/* Blanks whatever stands before the body on its first line, and the marks of a quotation. */
static mcsa_status split_lines(mcsa_arena *arena, const mcsa_region *region, mcsa_listing *block)
{
    const char *start = region->body.at, *opening = region->start, *top = region->file->text.at;
    while (start > region->start && !strchr("\r\n", start[-1]))
        start--;
    while (opening > top && !strchr("\r\n", opening[-1]))
        opening--;
    start = start == region->start && start != region->body.at ? opening : start;
    bool is_quoted = memchr(opening, '>', (size_t)(region->start - opening)) != NULL;
    char *at = (char *)mcsa_format(arena, "%*s%.*s", (int)(region->body.at - start), "",
                                   (int)region->body.length, region->body.at);
    char *text = (char *)mcsa_format(arena, "%s", at);
    block->text = text;
    for (char *next; *at && block->line_count <= MCSA_MOST_LISTING_BYTES; at = next) {
        block->lines = mcsa_grow(arena, block->lines, block->line_count, sizeof at);
        if (!block->lines)
            return mcsa_no_memory();
        block->lines[block->line_count++] = at;
        next = (char *)mcsa_next_line(at);
        at[mcsa_rest_of_line(at)] = '\0';
        size_t margin = is_quoted ? strspn(at, SPACE ">") : 0;
        memset(at, ' ', margin);
        memset(text, ' ', arena->failed ? 0 : margin);
        text += next - at;
    }
    return mcsa_arena_status(arena);
}

static mcsa_status drop_comments(mcsa_listing *block, bool is_latex)
{
    size_t bytes = 0;
    for (size_t i = 0; i < block->line_count; i++) {
        char *line = block->lines[i];
        size_t number = block->first_line + i, length = code_length(line, "#%");
        if (is_remainder(block, line, line + length))
            return mcsa_bad_text(block->file, number, length + 1, "%s",
                                 "write a remainder as mod(a, b); a comment here starts with '#'");
        length = is_latex ? length : code_length(line, "#");
        line[length] = '\0';
        if ((bytes += length + 1) > MCSA_MOST_LISTING_BYTES)
            return mcsa_bad_text(block->file, number, 1,
                                 "a block may have at most %d bytes, not counting comments",
                                 MCSA_MOST_LISTING_BYTES);
        if (!mcsa_is_utf8(line, length))
            return mcsa_bad_text(block->file, number, 1, "%s", "this line is not in UTF-8");
    }
    return mcsa_ok();
}

/* A whole file is called by its name, and a block with no id by its line. */
static const char *id_of(mcsa_arena *arena, const mcsa_region *region)
{
    const char *name = mcsa_file_name(region->file->name);
    if (region->label.length)
        return mcsa_plain(arena, region->label.at, region->label.length);
    if (region->body.at != region->start)
        return mcsa_format(arena, "line-%zu", region->line);
    size_t extension = mcsa_has_extension(name, ".mcsa") ? strlen(".mcsa") : 0;
    return mcsa_format(arena, "%.*s", (int)(strlen(name) - extension), name);
}

/* Neither a statement on the fence's own line would be read, nor a file that an option names. */
static mcsa_status check_fence(const mcsa_region *region)
{
    MCSA_SCRATCH(scratch);
    int length = (int)mcsa_min(mcsa_rest_of_line(region->start), LONGEST_LINE);
    char *fence = (char *)mcsa_format(&scratch, " %.*s", length, region->start);
    MCSA_TRY(mcsa_arena_status(&scratch));
    bool is_empty = strspn(region->body.at, SPACE "\r\n") >= region->body.length;
    if ((is_empty && strchr(fence, '=')) || holds_statement(fence))
        return mcsa_bad_text(region->file->name, region->line, 1, "%s",
                             "each statement needs a line of its own, between the fences");
    return mcsa_ok();
}

static mcsa_status add_block(mcsa_arena *arena, const mcsa_region *region, mcsa_listings *found)
{
    const char *file = region->file->name;
    mcsa_listing block = {file, id_of(arena, region), .path = region->file->path,
                          .first_line = mcsa_line_in_file(region, region->body.at)};
    if (found->count == MCSA_MOST_LISTINGS)
        return mcsa_bad_text(file, region->line, 1, "a document may have at most %d blocks",
                             MCSA_MOST_LISTINGS);
    if (*region->start != '\\' && region->body.at != region->start)
        MCSA_TRY(check_fence(region));
    if (region->label.length > LONGEST_ID)
        return mcsa_bad_text(file, region->line, 1, "an id may have at most %d bytes", LONGEST_ID);
    for (const mcsa_listing *other = found->listings; other < found->listings + found->count;
         other++)
        if (other->file == file && strcmp(other->id, block.id) == 0)
            return mcsa_bad_text(file, region->line, 1, "the block on line %zu is also called '%s'",
                                 other->first_line - 1, block.id);
    MCSA_TRY(split_lines(arena, region, &block));
    MCSA_TRY(drop_comments(&block, *region->start == '\\'));
    found->listings[found->count++] = block;
    return mcsa_ok();
}

static mcsa_status read_region(mcsa_arena *arena, const mcsa_region *region, mcsa_listings *found)
{
    const char *file = region->file->name;
    if (mcsa_is_notebook(region->file))
        return mcsa_bad_text(file, 1, 1, "%s",
                             "a notebook is not read; `quarto convert` makes a .qmd file of it");
    if (region->kind == MCSA_UNCLOSED && region->opener == region->start)
        return mcsa_bad_text(file, region->line, 1, "%s", "this block is never closed");
    if (region->kind == MCSA_UNCLOSED)
        return mcsa_bad_text(file, mcsa_line_in_file(region, region->opener), 1,
                             "what opens here is never closed, and hides the block on line %zu",
                             region->line);
    if (region->kind == MCSA_LISTING)
        return add_block(arena, region, found);
    if (region->kind == MCSA_CODE)
        return check_code(region);
    return region->kind == MCSA_PROSE ? check_prose(region) : mcsa_ok();
}

/* Standard input is one block, unless it has the markup of a document. */
static mcsa_status find_blocks(mcsa_arena *arena, mcsa_listings *found)
{
    const mcsa_document *document = &found->document;
    found->count = 0;
    found->listings = MCSA_NEW(arena, mcsa_listing, MCSA_MOST_LISTINGS);
    if (!found->listings)
        return mcsa_no_memory();
    if (strcmp(document->files[0]->path, "-") == 0 && document->file_count == 1 &&
        document->region_count == 1 && document->regions->kind == MCSA_PROSE) {
        mcsa_region whole = *document->regions;
        whole.body = (mcsa_bytes){whole.start, (size_t)(whole.end - whole.start)};
        return add_block(arena, &whole, found);
    }
    for (size_t i = 0; i < document->region_count; i++)
        MCSA_TRY(read_region(arena, &document->regions[i], found));
    return mcsa_ok();
}

mcsa_status mcsa_listings_read(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_listings *manuscript)
{
    MCSA_TRY(mcsa_document_from(arena, path, text, &manuscript->document));
    return find_blocks(arena, manuscript);
}

mcsa_status mcsa_listings_load(mcsa_arena *arena, const char *path, mcsa_listings *manuscript)
{
    MCSA_TRY(mcsa_document_load(arena, path, &manuscript->document));
    return find_blocks(arena, manuscript);
}
