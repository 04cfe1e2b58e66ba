/* Records the symbols, marks and groups that the scanner finds. */
#include "manuscript/scanner.h"

static uint32_t offset_of(const mcsa_scanner *scan)
{
    return (uint32_t)(scan->at - scan->text->source.at);
}

void mcsa_scan_symbol(mcsa_scanner *scan, uint32_t code, size_t length)
{
    uint32_t start = offset_of(scan);
    scan->at += length;
    scan->text->symbols[scan->text->symbol_count++] = (mcsa_symbol){code, start, offset_of(scan)};
    if (code == '^' || code == '_' || code & MCSA_TEX_COMMAND)
        scan->argument_at = scan->at;
}

void mcsa_scan_mark(mcsa_scanner *scan, bool opens, size_t length)
{
    uint32_t start = offset_of(scan);
    scan->at += length;
    scan->text->marks[scan->text->mark_count++] = (mcsa_markup){start, offset_of(scan), opens};
}

uint32_t mcsa_name_hash(const char *name, size_t length)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return (hash ^ hash >> 24) & 0xffffff;
}

static void push_group(mcsa_scanner *scan, size_t symbol)
{
    if (scan->depth == DEEPEST_GROUP)
        scan->depth = 0;
    scan->groups[scan->depth++] = symbol;
}

void mcsa_scan_group(mcsa_scanner *scan, size_t length)
{
    push_group(scan, SIZE_MAX);
    mcsa_scan_mark(scan, true, length);
}

void mcsa_scan_open_brace(mcsa_scanner *scan)
{
    if (scan->at != scan->argument_at) {
        mcsa_scan_group(scan, 1);
        return;
    }
    push_group(scan, scan->text->symbol_count);
    mcsa_scan_symbol(scan, '{', 1);
}

/* Braces count in w_{k+1}, and not in w_{k}. */
void mcsa_scan_close_brace(mcsa_scanner *scan)
{
    mcsa_manuscript *text = scan->text;
    size_t brace = scan->depth ? scan->groups[--scan->depth] : SIZE_MAX;
    if (brace >= text->symbol_count) {
        mcsa_scan_mark(scan, false, 1);
        return;
    }
    if (text->symbol_count - brace > 2) {
        mcsa_scan_symbol(scan, '}', 1);
    } else {
        text->symbols[brace].code = text->symbols[--text->symbol_count].code;
        scan->at++;
        text->symbols[brace].end = offset_of(scan);
    }
    scan->argument_at = scan->at;
}
