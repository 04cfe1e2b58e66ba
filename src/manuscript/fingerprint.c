#include "manuscript/audit.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HASH_BITS = 24, HASH_DIGITS = HASH_BITS / 4, DIGEST_DIGITS = 16 };
static const char HEXADECIMAL[] = "0123456789abcdef";

static uint64_t digest_of(const mcsa_symbol *symbols, size_t count)
{
    uint64_t hash = 14695981039346656037U; /* FNV-1a, a symbol at a time */
    /* All references hash alike, as any of them may be written with a label. */
    for (const mcsa_symbol *at = symbols; at < symbols + count; at++)
        hash = (hash ^ (at->code & MCSA_REFERENCE ? MCSA_REFERENCE : at->code)) * 1099511628211U;
    return hash;
}

uint32_t mcsa_anchor_at(const mcsa_manuscript *text, ptrdiff_t first)
{
    if (first < 0 || (size_t)first + MCSA_ANCHOR_LENGTH > text->symbol_count)
        return 0;
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15; /* spreads the last symbol to the top bits */
    return (uint32_t)(digest_of(text->symbols + first, MCSA_ANCHOR_LENGTH) * golden_ratio >>
                      (64 - HASH_BITS));
}

static size_t anchors_for(size_t length)
{
    return (length + MCSA_ANCHOR_LENGTH - 1) / MCSA_ANCHOR_LENGTH +
           2 * (size_t)MCSA_CONTEXT_ANCHORS;
}

/* The last anchor inside the passage ends where it does, and so may overlap the one before. */
ptrdiff_t mcsa_anchor_offset(const mcsa_fingerprint *print, size_t anchor)
{
    ptrdiff_t from_start = (ptrdiff_t)anchor - MCSA_CONTEXT_ANCHORS;
    ptrdiff_t from_end = (ptrdiff_t)anchor - (ptrdiff_t)print->anchor_count + MCSA_CONTEXT_ANCHORS;
    if (from_start <= 0 || from_end < -1)
        return from_start * MCSA_ANCHOR_LENGTH;
    return (ptrdiff_t)print->length + from_end * MCSA_ANCHOR_LENGTH;
}

static uint32_t reference_hash(mcsa_symbol symbol)
{
    return symbol.code & MCSA_BY_LABEL ? 0 : symbol.code & ((1U << HASH_BITS) - 1);
}

mcsa_status mcsa_fingerprint_of(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_span span,
                                mcsa_fingerprint *print)
{
    size_t length = span.end - span.first;
    *print = (mcsa_fingerprint){.length = length,
                                .digest = digest_of(text->symbols + span.first, length),
                                .anchor_count = anchors_for(length),
                                .anchors = MCSA_NEW(arena, uint32_t, anchors_for(length)),
                                .references = MCSA_NEW(arena, uint32_t, length + 1)};
    if (!print->anchors || !print->references)
        return mcsa_no_memory();
    if (length < text->symbol_count) { /* a statement on its own has no paragraph */
        mcsa_span paragraph = mcsa_paragraph_around(text, span);
        print->opens_paragraph = paragraph.first == span.first;
        print->closes_paragraph = paragraph.end == span.end;
    }
    for (size_t i = 0; i < print->anchor_count; i++)
        print->anchors[i] =
            mcsa_anchor_at(text, (ptrdiff_t)span.first + mcsa_anchor_offset(print, i));
    for (size_t i = span.first; i < span.end; i++)
        if (text->symbols[i].code & MCSA_REFERENCE)
            print->references[print->reference_count++] = reference_hash(text->symbols[i]);
    return mcsa_ok();
}

bool mcsa_fingerprint_fits(const mcsa_fingerprint *print, const mcsa_manuscript *text, size_t first)
{
    const mcsa_symbol *symbols = text->symbols + first;
    if (print->length > text->symbol_count - first ||
        digest_of(symbols, print->length) != print->digest)
        return false;
    for (size_t i = 0, seen = 0; i < print->length && seen < print->reference_count; i++) {
        if (!(symbols[i].code & MCSA_REFERENCE))
            continue;
        uint32_t was = print->references[seen++], is = reference_hash(symbols[i]);
        if (was && is && was != is)
            return false;
    }
    return true;
}

static const char *hashes_text(mcsa_arena *arena, const uint32_t *hashes, size_t count)
{
    char *text = MCSA_NEW(arena, char, count *HASH_DIGITS + 1);
    for (size_t i = 0; text && i < count; i++)
        snprintf(text + i * HASH_DIGITS, HASH_DIGITS + 1, "%06" PRIx32, hashes[i] & 0xffffff);
    return text ? text : "";
}

const char *mcsa_fingerprint_text(mcsa_arena *arena, const mcsa_fingerprint *print)
{
    return mcsa_format(arena, "%zu-%016" PRIx64 "-%s-%s%s%s", print->length, print->digest,
                       hashes_text(arena, print->anchors, print->anchor_count),
                       hashes_text(arena, print->references, print->reference_count),
                       print->opens_paragraph ? "-o" : "", print->closes_paragraph ? "-c" : "");
}

/* Reads a hyphen and the hashes after it. NULL if they are not there. */
static uint32_t *parse_hashes(mcsa_arena *arena, const char **at, size_t *count)
{
    if (**at != '-')
        return NULL;
    *count = strspn(++*at, HEXADECIMAL) / HASH_DIGITS;
    uint32_t *hashes = MCSA_NEW(arena, uint32_t, *count + 1);
    for (size_t i = 0; hashes && i < *count; i++, *at += HASH_DIGITS) {
        char digits[HASH_DIGITS + 1] = {0};
        memcpy(digits, *at, HASH_DIGITS);
        hashes[i] = (uint32_t)strtoul(digits, NULL, 16);
    }
    return hashes;
}

static bool parse_flag(const char **at, const char *flag)
{
    bool is_set = mcsa_begins(*at, flag);
    *at += is_set ? strlen(flag) : 0;
    return is_set;
}

bool mcsa_fingerprint_parse(mcsa_arena *arena, const char *word, mcsa_fingerprint *print)
{
    char *end;
    *print = (mcsa_fingerprint){.length = strtoul(word, &end, 10)};
    if (print->length == 0 || print->length > MCSA_MOST_DOCUMENT_BYTES || *end != '-' ||
        strspn(end + 1, HEXADECIMAL) != DIGEST_DIGITS)
        return false;
    print->digest = strtoull(end + 1, &end, 16);
    const char *at = end;
    print->anchors = parse_hashes(arena, &at, &print->anchor_count);
    print->references = parse_hashes(arena, &at, &print->reference_count);
    print->opens_paragraph = parse_flag(&at, "-o");
    print->closes_paragraph = parse_flag(&at, "-c");
    return print->anchors && print->references && *at == '\0' &&
           print->anchor_count == anchors_for(print->length);
}
