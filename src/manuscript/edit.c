#include "manuscript/audit.h"

/* The first mark that begins at or after a byte. */
static const mcsa_markup *mark_from(const mcsa_manuscript *text, size_t offset)
{
    return text->marks +
           mcsa_count_below(&text->marks->start, text->mark_count, sizeof(mcsa_markup), offset);
}

static size_t start_with_markup(const mcsa_manuscript *text, size_t symbol)
{
    size_t start = text->symbols[symbol].start, limit = symbol ? text->symbols[symbol - 1].end : 0;
    for (const mcsa_markup *mark = mark_from(text, start);
         mark > text->marks && mark[-1].opens && mark[-1].start >= limit; mark--)
        start = mark[-1].start;
    return start;
}

static size_t end_with_markup(const mcsa_manuscript *text, size_t symbol)
{
    size_t end = text->symbols[symbol].end;
    size_t limit =
        symbol + 1 < text->symbol_count ? text->symbols[symbol + 1].start : text->source.length;
    for (const mcsa_markup *mark = mark_from(text, end);
         mark < text->marks + text->mark_count && !mark->opens && mark->end <= limit; mark++)
        end = mark->end;
    return end;
}

mcsa_replacement mcsa_source_of(const mcsa_manuscript *text, mcsa_span span)
{
    return (mcsa_replacement){start_with_markup(text, span.first),
                              end_with_markup(text, span.end - 1), ""};
}

/* Whether the nearest inline formula is written \(so\) rather than $so$. */
static bool uses_parentheses(const mcsa_manuscript *text, size_t offset)
{
    size_t nearest = SIZE_MAX;
    bool parentheses = false;
    for (const mcsa_markup *mark = text->marks; mark < text->marks + text->mark_count; mark++) {
        const char *at = text->source.at + mark->start;
        size_t away = mark->start > offset ? mark->start - offset : offset - mark->start;
        if (away < nearest &&
            (mcsa_begins(at, "\\(") || (*at == '$' && mark->end == mark->start + 1))) {
            nearest = away;
            parentheses = *at != '$';
        }
    }
    return parentheses;
}

/* Whether the passage is in a quoted YAML string, as a caption in a Quarto cell is. */
static bool doubles_backslashes(const mcsa_manuscript *text, mcsa_span passage)
{
    for (size_t i = passage.first; i < passage.end; i++)
        if (text->symbols[i].code & MCSA_TEX_COMMAND) {
            const char *at = text->source.at + text->symbols[i].start;
            return !text->is_latex && at > text->source.at && at[-1] == '\\';
        }
    return false;
}

static const char *in_authors_notation(mcsa_arena *arena, const mcsa_manuscript *text,
                                       mcsa_span passage, const char *words)
{
    bool parentheses = uses_parentheses(text, text->symbols[passage.first].start);
    bool doubled = doubles_backslashes(text, passage), in_formula = false;
    char *written = MCSA_NEW(arena, char, 3 * strlen(words) + 1), *at = written;
    for (; written && *words; words++) {
        bool is_delimiter = *words == '$' && parentheses;
        in_formula ^= *words == '$';
        if (doubled && (is_delimiter || *words == '\\'))
            *at++ = '\\';
        if (is_delimiter)
            at = stpcpy(at, in_formula ? "\\(" : "\\)");
        else
            *at++ = *words;
    }
    return written ? written : "";
}

/* Markup with only one side among the replaced bytes goes round the new words. */
static const char *with_unpaired_markup(mcsa_arena *arena, const mcsa_manuscript *text,
                                        mcsa_replacement change)
{
    const mcsa_markup *first = mark_from(text, change.start), *end = mark_from(text, change.end);
    ptrdiff_t excess = 0;
    for (const mcsa_markup *mark = first; mark < end; mark++)
        excess += mark->opens ? 1 : -1;
    const char *words = change.text;
    ptrdiff_t depth = 0;
    for (const mcsa_markup *mark = first; excess < 0 && mark < end; mark++)
        if ((depth += mark->opens ? 1 : -1) < 0) {
            words = mcsa_format(arena, "%s%.*s", words, (int)(mark->end - mark->start),
                                text->source.at + mark->start);
            depth = 0;
            excess++;
        }
    for (const mcsa_markup *mark = end; excess > 0 && mark-- > first;)
        if ((depth += mark->opens ? -1 : 1) < 0) {
            words = mcsa_format(arena, "%.*s%s", (int)(mark->end - mark->start),
                                text->source.at + mark->start, words);
            depth = 0;
            excess--;
        }
    return words;
}

/* Takes in the markup next to the replaced bytes, where its other side is among them. */
static void widen_to_pairs(const mcsa_manuscript *text, mcsa_span removed, mcsa_replacement *change)
{
    const mcsa_markup *first = mark_from(text, change->start), *end = mark_from(text, change->end);
    mcsa_replacement widest = mcsa_source_of(text, removed);
    size_t unopened = 0, unclosed = 0;
    for (const mcsa_markup *mark = first; mark < end; mark++) {
        unopened += !mark->opens && unclosed == 0;
        unclosed = mark->opens ? unclosed + 1 : unclosed - (unclosed > 0);
    }
    for (; unopened > 0 && change->start > widest.start; unopened--)
        change->start = (--first)->start;
    for (; unclosed > 0 && change->end < widest.end; unclosed--)
        change->end = (end++)->end;
}

mcsa_replacement mcsa_change_for(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_span passage,
                                 mcsa_edit edit)
{
    size_t first = passage.first + edit.at;
    const char *words = in_authors_notation(arena, text, passage, edit.insert);
    if (edit.remove == 0) {
        size_t after = end_with_markup(text, first - 1);
        return (mcsa_replacement){after, after, words};
    }
    mcsa_replacement change = {text->symbols[first].start,
                               text->symbols[first + edit.remove - 1].end, words};
    widen_to_pairs(text, (mcsa_span){first, first + edit.remove}, &change);
    change.text = with_unpaired_markup(arena, text, change);
    return change;
}

const char *mcsa_changed_source(mcsa_arena *arena, mcsa_bytes source, size_t start, size_t end,
                                size_t count, const mcsa_replacement *changes)
{
    size_t room = end - start + 1;
    for (size_t i = 0; i < count; i++)
        room += strlen(changes[i].text);
    char *changed = MCSA_NEW(arena, char, room), *at = changed;
    if (!changed)
        return "";
    for (const mcsa_replacement *change = changes; change < changes + count; change++) {
        memcpy(at, source.at + start, change->start - start);
        at = stpcpy(at + (change->start - start), change->text);
        start = change->end;
    }
    memcpy(at, source.at + start, end - start);
    return changed;
}
