/* Seed and chain, as in the alignment of sequences: look each position up among the anchors, and
 * join the hits that come in the right order and at about the right distances. */
#include "manuscript/audit.h"

#include <stdlib.h>

enum {
    BUCKETS = 1 << 16,
    RECENT_HITS = 16,
    /* A hit adds this to a chain's score, and each symbol inserted or deleted before it costs 1. */
    HIT_SCORE = 400,
    /* How far an uncertain end of a match may move to reach the end of a clause. */
    CLAUSE_REACH = 40
};

typedef struct {
    uint32_t hash;
    size_t print, anchor;
    size_t next; /* in the bucket, from 1; 0 at the end */
} indexed_anchor;

/* The best chain that ends with one hit. */
typedef struct {
    ptrdiff_t position, offset, score;
    size_t before, inside, after; /* its hits, by where their anchors lie */
    ptrdiff_t first, end;         /* where it puts the passage */
    ptrdiff_t last_inside;        /* the position of its last hit in the passage itself */
    bool first_is_sure, end_is_sure;
} chain;

typedef struct {
    size_t hits;
    chain recent[RECENT_HITS], best;
} candidate;

static chain best_to_extend(const candidate *seen, ptrdiff_t position, ptrdiff_t offset)
{
    chain best = {0};
    for (size_t i = 0; i < mcsa_min(seen->hits, RECENT_HITS); i++) {
        const chain *earlier = &seen->recent[i];
        ptrdiff_t moved = position - earlier->position, expected = offset - earlier->offset;
        ptrdiff_t score = earlier->score - labs(moved - expected);
        if (moved > 0 && expected > 0 && score > best.score) {
            best = *earlier;
            best.score = score;
        }
    }
    return best;
}

static void add_hit(candidate *seen, const mcsa_fingerprint *print, size_t anchor,
                    ptrdiff_t position)
{
    ptrdiff_t offset = mcsa_anchor_offset(print, anchor), length = (ptrdiff_t)print->length;
    chain next = best_to_extend(seen, position, offset);
    if (offset <= 0 || next.before + next.inside + next.after == 0) {
        next.first = position - offset;
        next.first_is_sure = offset == 0 || offset == -MCSA_ANCHOR_LENGTH;
    }
    if (offset < length || (next.after == 0 && !next.end_is_sure)) {
        next.end = position - offset + length;
        next.end_is_sure = offset == length || offset == length - MCSA_ANCHOR_LENGTH;
    }
    next.before += offset < 0;
    next.inside += offset >= 0 && offset < length;
    next.after += offset >= length;
    if (offset >= 0 && offset < length)
        next.last_inside = position;
    next.position = position;
    next.offset = offset;
    next.score += HIT_SCORE;
    seen->recent[seen->hits++ % RECENT_HITS] = next;
    if (next.score > seen->best.score)
        seen->best = next;
}

/* Of several copies, the one with most of its old context is taken. */
static void try_identical(const mcsa_manuscript *text, const mcsa_fingerprint *print, size_t first,
                          mcsa_match *match)
{
    if (!mcsa_fingerprint_fits(print, text, first))
        return;
    ptrdiff_t score = 0;
    for (size_t i = 0; i < print->anchor_count; i++)
        score += print->anchors[i] ==
                 mcsa_anchor_at(text, (ptrdiff_t)first + mcsa_anchor_offset(print, i));
    if (match->likeness != MCSA_IDENTICAL || score > match->score)
        *match = (mcsa_match){MCSA_IDENTICAL, {first, first + print->length}, score};
}

static bool begins_clause(const mcsa_manuscript *text, ptrdiff_t index)
{
    if (index <= 0 || (size_t)index >= text->symbol_count)
        return index == 0 || (size_t)index == text->symbol_count;
    return mcsa_is_stop(text, (size_t)index - 1, ".?!;:");
}

static size_t settle(const mcsa_manuscript *text, ptrdiff_t index, bool is_sure)
{
    for (ptrdiff_t away = 0; !is_sure && away <= CLAUSE_REACH; away++) {
        if (begins_clause(text, index + away))
            return (size_t)(index + away);
        if (begins_clause(text, index - away))
            return (size_t)(index - away);
    }
    return index < 0 ? 0 : mcsa_min((size_t)index, text->symbol_count);
}

/* A passage is recognisable if half of it is left, or a quarter of it and some of its context, or
 * if something of a fair size stands between the two sides of its context. */
static bool is_recognisable(const chain *best, const mcsa_fingerprint *print)
{
    size_t whole = print->anchor_count - 2 * (size_t)MCSA_CONTEXT_ANCHORS;
    size_t context = best->before + best->after;
    if (4 * (best->end - best->first) < (ptrdiff_t)print->length)
        return false;
    if (best->before && best->after && context + best->inside > 2)
        return true;
    return context + best->inside > 2 && (context ? 4 : 2) * best->inside >= whole;
}

static mcsa_match similar_match(const mcsa_manuscript *text, const mcsa_fingerprint *print,
                                const chain *best)
{
    mcsa_span span = {settle(text, best->first, best->first_is_sure),
                      settle(text, best->end, best->end_is_sure)};
    if (span.end <= span.first)
        span = (mcsa_span){settle(text, best->first, true), settle(text, best->end, true)};
    bool found = span.first < span.end && is_recognisable(best, print);
    return (mcsa_match){found ? MCSA_SIMILAR : MCSA_ABSENT, span, best->score};
}

/* Whether the passage stands edited in its old context, and the identical words are only a copy. */
static bool outranks_copy(const mcsa_manuscript *text, const chain *best,
                          const mcsa_fingerprint *print, mcsa_match copy)
{
    size_t whole = print->anchor_count - 2 * (size_t)MCSA_CONTEXT_ANCHORS;
    bool is_apart = best->last_inside < (ptrdiff_t)copy.span.first ||
                    best->last_inside >= (ptrdiff_t)copy.span.end;
    return is_apart && 2 * best->inside >= whole &&
           (ptrdiff_t)(whole + best->before + best->after) > copy.score &&
           !mcsa_fingerprint_fits(print, text, settle(text, best->first, true));
}

mcsa_status mcsa_locate(const mcsa_manuscript *text, size_t count, const mcsa_fingerprint *prints,
                        mcsa_match *matches)
{
    MCSA_SCRATCH(scratch);
    size_t total = 1;
    for (size_t p = 0; p < count; p++)
        total += prints[p].anchor_count;
    size_t *buckets = MCSA_NEW(&scratch, size_t, BUCKETS);
    indexed_anchor *index = MCSA_NEW(&scratch, indexed_anchor, total);
    candidate *candidates = MCSA_NEW(&scratch, candidate, count + 1);
    if (!buckets || !index || !candidates)
        return mcsa_no_memory();
    for (size_t p = 0, used = 1; p < count; p++) {
        matches[p] = (mcsa_match){.likeness = MCSA_ABSENT};
        for (size_t a = 0; a < prints[p].anchor_count; a++, used++) {
            uint32_t hash = prints[p].anchors[a];
            index[used] = (indexed_anchor){hash, p, a, buckets[hash % BUCKETS]};
            buckets[hash % BUCKETS] = used;
        }
    }
    for (size_t at = 0; at + MCSA_ANCHOR_LENGTH <= text->symbol_count; at++) {
        uint32_t hash = mcsa_anchor_at(text, (ptrdiff_t)at);
        for (size_t i = buckets[hash % BUCKETS]; i; i = index[i].next) {
            size_t p = index[i].print;
            if (index[i].hash != hash)
                continue;
            if (index[i].anchor == MCSA_CONTEXT_ANCHORS)
                try_identical(text, &prints[p], at, &matches[p]);
            add_hit(&candidates[p], &prints[p], index[i].anchor, (ptrdiff_t)at);
        }
    }
    for (size_t p = 0; p < count; p++)
        if (candidates[p].hits &&
            (matches[p].likeness != MCSA_IDENTICAL ||
             outranks_copy(text, &candidates[p].best, &prints[p], matches[p])))
            matches[p] = similar_match(text, &prints[p], &candidates[p].best);
    return mcsa_ok();
}
