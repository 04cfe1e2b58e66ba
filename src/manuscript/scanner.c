#include "manuscript/scanner.h"

uint32_t mcsa_scan_offset(const mcsa_scanner *scan)
{
    return (uint32_t)(scan->at - scan->text->source.at);
}

void mcsa_scan_symbol(mcsa_scanner *scan, uint32_t code, size_t length)
{
    uint32_t start = mcsa_scan_offset(scan);
    scan->at += length;
    scan->text->symbols[scan->text->symbol_count++] =
        (mcsa_symbol){code, start, mcsa_scan_offset(scan)};
    if (code == '^' || code == '_' || code & MCSA_TEX_COMMAND)
        scan->argument_at = scan->at;
}

void mcsa_scan_mark(mcsa_scanner *scan, bool opens, size_t length)
{
    uint32_t start = mcsa_scan_offset(scan);
    scan->at += length;
    scan->text->marks[scan->text->mark_count++] =
        (mcsa_markup){start, mcsa_scan_offset(scan), opens};
}

uint32_t mcsa_name_hash(const char *name, size_t length)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return (hash ^ hash >> 24) & 0xffffff;
}

void mcsa_push_group(mcsa_scanner *scan, size_t symbol)
{
    if (scan->depth == DEEPEST_GROUP)
        scan->depth = 0;
    scan->groups[scan->depth++] = symbol;
}

void mcsa_scan_group(mcsa_scanner *scan, size_t length)
{
    mcsa_push_group(scan, SIZE_MAX);
    mcsa_scan_mark(scan, true, length);
}
