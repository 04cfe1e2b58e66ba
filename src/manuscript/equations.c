/* The audited text had lost most numbered equations, and the checks rest on reconstructions. This
 * finds the author's own, between the words that stood on either side of each. */
#include "manuscript/audit.h"

enum { LONGEST_COMPARED = 400, MOST_DISPLAYS = 16 };

typedef struct {
    mcsa_span span;
    double score; /* 2 for the right tag, 1 for any number, and up to 1 for likeness */
} display;

typedef struct {
    size_t count;
    display displays[MOST_DISPLAYS];
    mcsa_manuscript reconstruction;
} candidates;

static bool overlap(mcsa_span a, mcsa_span b)
{
    return a.first < b.end && b.first < a.end;
}

/* The share of their symbols that lie in the longest common subsequence. */
static double likeness(const mcsa_manuscript *text, mcsa_span span, const mcsa_manuscript *ours)
{
    size_t length = span.end - span.first, common[LONGEST_COMPARED + 1] = {0};
    size_t columns = mcsa_min(ours->symbol_count, LONGEST_COMPARED);
    for (size_t i = span.first; i < span.end; i++)
        for (size_t j = 0, diagonal = 0; j < columns; j++) {
            size_t above = common[j + 1];
            bool same = text->symbols[i].code == ours->symbols[j].code;
            common[j + 1] = same ? diagonal + 1 : mcsa_max(above, common[j]);
            diagonal = above;
        }
    return 2 * (double)common[columns] / (double)(length + ours->symbol_count);
}

/* What would close the display that opens here; NULL if none does. */
static const char *closer_of(mcsa_arena *arena, const char *at)
{
    static const char environments[] =
        " equation align alignat flalign gather multline eqnarray displaymath ";
    if (mcsa_begins(at, "$$") || mcsa_begins(at, "\\["))
        return *at == '$' ? "$$" : "\\]";
    if (mcsa_begins(at, "```math") || mcsa_begins(at, "``` math"))
        return "```";
    const char *name = mcsa_begins(at, "\\begin{") ? at + strlen("\\begin{") : "";
    size_t length = mcsa_count_letters(name);
    return mcsa_is_among(environments, name, length)
               ? mcsa_format(arena, "\\end{%.*s", (int)length, name)
               : NULL;
}

static double numbering(const char *opening, const char *closing, const char *name)
{
    MCSA_SCRATCH(scratch);
    const char *whole = mcsa_format(
        &scratch, "%.*s", (int)(closing - opening + (int)mcsa_rest_of_line(closing)), opening);
    const char *tag =
        mcsa_format(&scratch, "\\tag{%s}", strchr(name, ' ') ? strchr(name, ' ') + 1 : name);
    bool numbers_itself = mcsa_begins(whole, "\\begin{") && whole[strcspn(whole, "*}")] == '}';
    if (strstr(whole, "\\tag{"))
        return strstr(whole, tag) ? 2 : 0;
    return numbers_itself || strstr(whole, "\\label{") || strstr(whole, "{#") ||
           strstr(whole, "(\\#");
}

/* Between its two neighbours, or near the one that is left. */
static mcsa_span gap_between(const mcsa_manuscript *text, mcsa_match before, mcsa_match after)
{
    size_t first = before.span.end, end = after.span.first;
    if (before.likeness == MCSA_ABSENT && after.likeness == MCSA_ABSENT)
        return (mcsa_span){0, 0};
    if (before.likeness == MCSA_ABSENT)
        return (mcsa_span){end - mcsa_min(end, MCSA_PARAGRAPH_REACH), end};
    if (after.likeness == MCSA_ABSENT || end < first)
        end = mcsa_min(first + MCSA_PARAGRAPH_REACH, text->symbol_count);
    return (mcsa_span){first, end};
}

static void find_displays(const mcsa_manuscript *text, mcsa_span gap, const char *name,
                          candidates *found)
{
    MCSA_SCRATCH(scratch);
    const char *source = text->source.at;
    const char *at = source + (gap.first ? text->symbols[gap.first - 1].end : 0);
    for (; gap.first < gap.end && at < source + text->symbols[gap.end - 1].start; at++) {
        const char *closer = closer_of(&scratch, at);
        const char *closing = closer ? strstr(at + 2, closer) : NULL;
        if (!closing) {
            if (closer)
                return;
            at += *at == '\\';
            continue;
        }
        mcsa_span span =
            mcsa_span_of_bytes(text, (size_t)(at - source), (size_t)(closing - source));
        while (span.end > span.first &&
               (text->symbols[span.end - 1].code == ',' || text->symbols[span.end - 1].code == '.'))
            span.end--;
        if (span.end > span.first && found->count < MOST_DISPLAYS)
            found->displays[found->count++] = (display){
                span, numbering(at, closing, name) + likeness(text, span, &found->reconstruction)};
        at = span.end > span.first ? closing + strlen(closer) - 1 : at + 1;
    }
}

static void withdraw(size_t count, candidates *all, mcsa_span taken)
{
    for (candidates *each = all; each < all + count; each++)
        for (size_t i = 0; i < each->count; i++)
            if (overlap(each->displays[i].span, taken))
                each->displays[i].score = -1;
}

/* Several equations may share a gap, so the best pairs are made first. */
static void assign(size_t count, candidates *all, mcsa_occurrence *occurrences)
{
    for (size_t round = 0; round < count; round++) {
        display best = {.score = -1};
        size_t owner = count;
        for (size_t e = 0; e < count; e++)
            for (size_t i = 0; i < all[e].count; i++)
                if (all[e].displays[i].score > best.score) {
                    best = all[e].displays[i];
                    owner = e;
                }
        if (owner == count)
            return;
        occurrences[owner].span = best.span;
        all[owner].count = 0;
        withdraw(count, all, best.span);
    }
}

/* An equation that is absent, as from the audited text, is no fault unless it was once there. */
static bool judge(const mcsa_manuscript *text, const mcsa_manuscript *ours,
                  const mcsa_confirmation *entry, mcsa_occurrence *seen)
{
    size_t length = seen->span.end - seen->span.first;
    if (length == 0) {
        seen->state = MCSA_MISSING;
        seen->confirmed = entry && entry->state == MCSA_MISSING;
        return entry && !seen->confirmed;
    }
    seen->state = likeness(text, seen->span, ours) == 1 ? MCSA_UNCHANGED : MCSA_REWORDED;
    seen->confirmed = entry && entry->wording.length == length &&
                      mcsa_fingerprint_fits(&entry->wording, text, seen->span.first);
    return mcsa_awaits_confirmation(seen->state, seen->confirmed);
}

mcsa_status mcsa_find_equations(mcsa_arena *arena, const mcsa_passages *passages, size_t span_count,
                                const mcsa_span *spans, mcsa_audit *audit)
{
    MCSA_SCRATCH(scratch);
    const mcsa_manuscript *text = &audit->text;
    size_t count = audit->coverage.equation_count = passages->equation_count;
    candidates *all = MCSA_NEW(&scratch, candidates, count);
    mcsa_fingerprint *neighbours = MCSA_NEW(&scratch, mcsa_fingerprint, 2 * count);
    mcsa_match *matches = MCSA_NEW(&scratch, mcsa_match, 2 * count);
    audit->equations = MCSA_NEW(arena, mcsa_occurrence, count);
    audit->coverage.equations = MCSA_NEW(arena, mcsa_lost_equation, count);
    if (!all || !neighbours || !matches || !audit->equations || !audit->coverage.equations)
        return mcsa_no_memory();
    for (size_t i = 0; i < 2 * count; i++)
        neighbours[i] = passages->equations[i / 2].passages[i % 2];
    MCSA_TRY(mcsa_locate(text, 2 * count, neighbours, matches));
    for (size_t i = 0; i < count; i++) {
        const mcsa_claim_passages *lost = &passages->equations[i];
        const char *formula = mcsa_format(&scratch, "$%s$", lost->reconstruction);
        MCSA_TRY(mcsa_manuscript_from(&scratch, (mcsa_bytes){formula, strlen(formula)}, true,
                                      &all[i].reconstruction));
        find_displays(text, gap_between(text, matches[2 * i], matches[2 * i + 1]), lost->place,
                      &all[i]);
    }
    for (size_t i = 0; i < span_count; i++)
        withdraw(count, all, spans[i]);
    assign(count, all, audit->equations);
    for (size_t i = 0; i < count; i++) {
        const mcsa_claim_passages *lost = &passages->equations[i];
        bool awaits = judge(text, &all[i].reconstruction, mcsa_lock_find(&audit->lock, lost->id, 0),
                            &audit->equations[i]);
        mcsa_span span = audit->equations[i].span;
        mcsa_finding found = mcsa_finding_of(arena, text, audit->equations[i]);
        if (found.quoted) /* without the display's opening */
            found.quoted = mcsa_changed_source(arena, text->source, text->symbols[span.first].start,
                                               mcsa_source_of(text, span).end, 0, NULL);
        audit->coverage.equations[i] =
            (mcsa_lost_equation){lost->id, lost->place, lost->reconstruction, found, awaits};
    }
    return mcsa_arena_status(arena);
}
