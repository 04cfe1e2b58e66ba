#include "manuscript/listing.h"

#include <ctype.h>

#include "base/portable.h"
#include "io/text.h"

enum { LONGEST_ID = 80 };

static bool defines(const mcsa_listing *block, const char *name, size_t length)
{
    for (size_t i = 0; i < block->line_count; i++) {
        const char *text = block->lines[i] + strspn(block->lines[i], MCSA_SPACE);
        text = mcsa_after_keyword(text, "for") ? mcsa_after_keyword(text, "for") : text;
        if (mcsa_name_length(text) == length && strncmp(text, name, length) == 0)
            return true;
    }
    return mcsa_is_among(" k ", name, length);
}

/* Whether a percent sign stands between two operands, and so begins no comment. */
static bool is_remainder(const mcsa_listing *block, const char *line, const char *percent)
{
    if (*percent != '%')
        return false;
    const char *right = percent + 1 + strspn(percent + 1, MCSA_SPACE);
    if (line + strspn(line, MCSA_SPACE) == percent || !mcsa_reads_as_formula(right))
        return false;
    size_t length = mcsa_name_length(right += strspn(right, "(-"));
    return isdigit((unsigned char)*right) ||
           (length && (right[length] == '(' || defines(block, right, length)));
}

/* Blanks whatever stands before the body on its first line, and the marks of a quotation. */
static mcsa_status split_lines(mcsa_arena *arena, const mcsa_region *region, mcsa_listing *block)
{
    const char *start = mcsa_line_start(region->start, region->body.at);
    const char *opening = mcsa_line_start(region->file->text.at, region->start);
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
        size_t margin = is_quoted ? strspn(at, MCSA_SPACE ">") : 0;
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
        size_t number = block->first_line + i, length = mcsa_code_length(line, "#%");
        if (is_remainder(block, line, line + length))
            return mcsa_bad_text(block->file, number, length + 1, "%s",
                                 "write a remainder as mod(a, b); a comment here starts with '#'");
        length = is_latex ? length : mcsa_code_length(line, "#");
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

static mcsa_status add_block(mcsa_arena *arena, const mcsa_region *region, mcsa_listings *found)
{
    const char *file = region->file->name;
    mcsa_listing block = {file, id_of(arena, region), .path = region->file->path,
                          .first_line = mcsa_line_in_file(region, region->body.at)};
    if (found->count == MCSA_MOST_LISTINGS)
        return mcsa_bad_text(file, region->line, 1, "a document may have at most %d blocks",
                             MCSA_MOST_LISTINGS);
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
    MCSA_TRY(mcsa_check_unmarked(region));
    return region->kind == MCSA_LISTING ? add_block(arena, region, found) : mcsa_ok();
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
        whole.body = mcsa_bytes_between(whole.start, whole.end);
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
