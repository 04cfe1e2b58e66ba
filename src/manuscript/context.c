#include "manuscript/audit.h"

#include <ctype.h>

#include "manuscript/scanner.h"

typedef enum { BEFORE = -1, AFTER = 1 } side;

/* Where the audited text's neighbouring words now begin, or end, going from `edge` to `limit`.
 * Gives `edge` if they have been edited, and SIZE_MAX if there is no trace of them. */
static size_t find_neighbour(const mcsa_manuscript *text, const mcsa_fingerprint *print, side way,
                             size_t edge, size_t limit)
{
    const uint32_t *nearest =
        print->anchors +
        (way == BEFORE ? MCSA_CONTEXT_ANCHORS - 1 : print->anchor_count - MCSA_CONTEXT_ANCHORS);
    for (ptrdiff_t at = (ptrdiff_t)edge; at != (ptrdiff_t)limit + way; at += way) {
        uint32_t hash = mcsa_anchor_at(text, way == BEFORE ? at - MCSA_ANCHOR_LENGTH : at);
        for (ptrdiff_t i = 0; hash && i < MCSA_CONTEXT_ANCHORS; i++)
            if (hash == nearest[i * way] && (i == 0 || at != (ptrdiff_t)limit))
                return i == 0 ? (size_t)at : edge;
    }
    return SIZE_MAX;
}

/* As "**Remark.**" or "\paragraph{Remark.}" is. */
static bool is_run_in_heading(const mcsa_manuscript *text, mcsa_span span)
{
    const mcsa_symbol *stop = &text->symbols[span.end - 1];
    const char *at = text->source.at + stop->start;
    return span.end - span.first < MCSA_ANCHOR_LENGTH || (at[1] && strchr("*_}", at[1])) ||
           strchr("*_", at[-1]);
}

/* Whether a symbol comes after a word and a space, on the same line. */
static bool follows_word(const mcsa_manuscript *text, size_t symbol)
{
    const char *end = text->source.at + text->symbols[symbol - 1].end;
    return *end == ' ' && (isalpha((unsigned char)end[-1]) || end[-1] == ',') &&
           end + mcsa_rest_of_line(end) > text->source.at + text->symbols[symbol].start;
}

/* Whole sentences, or words at the start of the passage's own. */
static size_t added_before(const mcsa_manuscript *text, mcsa_occurrence seen, size_t limit)
{
    size_t edge = seen.span.first;
    if (limit >= edge)
        return edge;
    bool are_sentences = mcsa_follows_sentence(text, edge);
    if (!are_sentences && !follows_word(text, edge))
        return edge;
    size_t first = find_neighbour(text, seen.wording, BEFORE, edge, limit);
    if (first == SIZE_MAX)
        first = seen.wording->opens_paragraph ? limit : edge;
    if (first != limit && !mcsa_follows_sentence(text, first))
        return edge;
    return are_sentences && is_run_in_heading(text, (mcsa_span){first, edge}) ? edge : first;
}

static size_t added_after(const mcsa_manuscript *text, mcsa_occurrence seen, size_t limit,
                          bool ended_there)
{
    size_t edge = seen.span.end;
    if (limit <= edge || !mcsa_follows_sentence(text, edge))
        return edge;
    size_t end = find_neighbour(text, seen.wording, AFTER, edge, limit);
    if (end == SIZE_MAX)
        end = ended_there ? limit : edge;
    return mcsa_follows_sentence(text, end) ? end : edge;
}

mcsa_span mcsa_with_added_sentences(const mcsa_manuscript *text, mcsa_occurrence seen)
{
    size_t limit = mcsa_min(seen.span.end + MCSA_PARAGRAPH_REACH, text->symbol_count);
    return (mcsa_span){seen.span.first, added_after(text, seen, limit, false)};
}

/* A theorem, a definition or the like, as a fenced div or an environment. */
static bool is_statement(const mcsa_manuscript *text, const mcsa_part *item)
{
    const char *line = text->source.at + text->line_starts[item->line - 1];
    line += strspn(line, " \t");
    if (!mcsa_begins(line, ":::") && !mcsa_begins(line, "\\begin{"))
        return false;
    const char *kind = line + strcspn(line, "{\r\n");
    kind += strspn(kind, "{#");
    static const char *const kinds[] = {"th", "def", "lem", "cor", "pr", "ex"};
    for (size_t i = 0; i < MCSA_COUNT(kinds); i++)
        if (mcsa_begins(kind, kinds[i]))
            return true;
    return false;
}

/* What is read together with a passage: the statement that it is in, or else its paragraph. */
static mcsa_span setting_of(const mcsa_manuscript *text, const mcsa_coverage *outline,
                            mcsa_span span)
{
    size_t line = mcsa_line_of(text, text->symbols[span.first].start);
    for (size_t i = 0; i < outline->item_count; i++) {
        const mcsa_part *item = &outline->items[i];
        if (item->line <= line && line <= item->last_line && is_statement(text, item))
            return mcsa_span_of_lines(text, item->line, item->last_line);
    }
    return mcsa_paragraph_around(text, span);
}

static void reword(mcsa_occurrence *seen, mcsa_span span)
{
    seen->state = MCSA_REWORDED;
    seen->confirmed = false;
    seen->span = span;
}

static bool ends_a_passage(size_t count, const mcsa_occurrence *occurrences, size_t end)
{
    for (size_t i = 0; i < count; i++)
        if (occurrences[i].span.end == end)
            return true;
    return false;
}

static void widen(mcsa_occurrence *seen, size_t first, size_t end)
{
    if (first < seen->span.first || end > seen->span.end)
        reword(seen, (mcsa_span){first, end});
}

/* A sentence added between two passages goes with the first. */
static void find_additions(const mcsa_manuscript *text, const mcsa_coverage *outline, size_t count,
                           mcsa_occurrence *occurrences)
{
    for (mcsa_occurrence *seen = occurrences; seen < occurrences + count; seen++)
        if (seen->wording) {
            size_t limit = setting_of(text, outline, seen->span).end;
            widen(seen, seen->span.first,
                  added_after(text, *seen, limit, seen->wording->closes_paragraph));
        }
    for (mcsa_occurrence *seen = occurrences; seen < occurrences + count; seen++)
        if (seen->wording && !ends_a_passage(count, occurrences, seen->span.first)) {
            size_t limit = setting_of(text, outline, seen->span).first;
            widen(seen, added_before(text, *seen, limit), seen->span.end);
        }
}

/* A label, where the audited text had a number. */
typedef struct {
    uint32_t number, label;
    size_t symbol;
    mcsa_occurrence *seen;
    bool is_repeat; /* of one in an overlapping passage */
} citation;

/* Other labels, such as those of a list's items, need not keep to one number. */
static bool labels_an_item(const mcsa_coverage *outline, uint32_t code)
{
    for (size_t i = 0; code & MCSA_BY_LABEL && i < outline->item_count; i++)
        if (mcsa_labelled_code(outline->items[i].name, strlen(outline->items[i].name)) == code)
            return true;
    return false;
}

static size_t add_citations(const mcsa_manuscript *text, const mcsa_coverage *outline,
                            mcsa_occurrence *seen, citation *all, size_t count)
{
    size_t reference = 0;
    for (size_t at = seen->span.first; at < seen->span.end; at++) {
        uint32_t code = text->symbols[at].code;
        if (!(code & MCSA_REFERENCE) || reference == seen->wording->reference_count)
            continue;
        citation next = {seen->wording->references[reference++], code, at, seen, false};
        for (size_t i = 0; i < count; i++)
            next.is_repeat |= all[i].symbol == at;
        if (next.number && labels_an_item(outline, code))
            all[count++] = next;
    }
    return count;
}

/* Numbers and labels should pair off one to one. */
static bool is_outvoted(citation mine, size_t count, const citation *all)
{
    size_t agree = 0, disagree = 0;
    for (const citation *other = all; other < all + count; other++) {
        bool same_number = other->number == mine.number, same_label = other->label == mine.label;
        agree += !other->is_repeat && same_number && same_label;
        disagree += !other->is_repeat && same_number != same_label;
    }
    return disagree > agree;
}

static mcsa_status find_redirections(const mcsa_manuscript *text, const mcsa_coverage *outline,
                                     size_t count, mcsa_occurrence *occurrences)
{
    MCSA_SCRATCH(scratch);
    size_t room = 1, cited = 0;
    for (size_t i = 0; i < count; i++)
        room += occurrences[i].wording ? occurrences[i].wording->reference_count : 0;
    citation *citations = MCSA_NEW(&scratch, citation, room);
    if (!citations)
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++)
        if (occurrences[i].wording)
            cited = add_citations(text, outline, &occurrences[i], citations, cited);
    for (size_t i = 0; i < cited; i++)
        if (is_outvoted(citations[i], cited, citations))
            reword(citations[i].seen, citations[i].seen->span);
    return mcsa_ok();
}

mcsa_status mcsa_check_context(const mcsa_manuscript *text, const mcsa_coverage *outline,
                               size_t count, mcsa_occurrence *occurrences)
{
    MCSA_TRY(find_redirections(text, outline, count, occurrences));
    find_additions(text, outline, count, occurrences);
    return mcsa_ok();
}

mcsa_replacement mcsa_quotation(const mcsa_manuscript *text, mcsa_span span)
{
    uint32_t opening = text->symbols[span.first].code;
    span.first += span.end - span.first > 1 && opening < 0x80 && strchr(".,;:", (int)opening);
    return mcsa_source_of(text, span);
}

mcsa_finding mcsa_finding_of(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_occurrence seen)
{
    mcsa_finding finding = {.file = text->name, .state = seen.state, .confirmed = seen.confirmed};
    if (seen.state == MCSA_MISSING)
        return finding;
    mcsa_replacement source = mcsa_quotation(text, seen.span);
    finding.file =
        mcsa_file_and_lines(text, source.start, source.end, &finding.line, &finding.last_line);
    finding.is_included = finding.file != text->name;
    finding.quoted = mcsa_changed_source(arena, text->source, source.start, source.end, 0, NULL);
    return finding;
}
