/* The scan itself, with the punctuation that every format shares. */
#include "manuscript/scanner.h"

#include <ctype.h>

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

static void open_brace(mcsa_scanner *scan)
{
    if (scan->at != scan->argument_at) {
        mcsa_scan_group(scan, 1);
        return;
    }
    push_group(scan, scan->text->symbol_count);
    mcsa_scan_symbol(scan, '{', 1);
}

/* Braces count in w_{k+1}, and not in w_{k}. */
static void close_brace(mcsa_scanner *scan)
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

static void scan_wide_character(mcsa_scanner *scan)
{
    const unsigned char *bytes = (const unsigned char *)scan->at;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3fU);
    bool is_space = code == 0xa0 || code == 0xad || (code >= 0x2000 && code <= 0x200b) ||
                    code == 0x202f || code == 0xfeff;
    if (is_space || code == U'“' || code == U'”')
        scan->at += length;
    else if (code == U'’')
        mcsa_scan_symbol(scan, '\'', length);
    else if (code == U'−' || (code >= U'‐' && code <= U'—'))
        mcsa_scan_symbol(scan, '-', length);
    else
        mcsa_scan_symbol(scan, code, length);
}

static void scan_line_end(mcsa_scanner *scan)
{
    scan->at += mcsa_begins(scan->at, "\r\n") ? 2 : 1;
    scan->at += strspn(scan->at, " \t");
    if (*scan->at == '\n' || *scan->at == '\r') {
        scan->in_formula = scan->in_double_quotes = false;
        scan->after_break = true;
    } else if (!scan->text->is_latex) {
        mcsa_scan_line_start(scan);
    }
}

/* In $a$$b$ the middle pair is two delimiters, and in $$a$$ each pair is one. */
static void scan_dollars(mcsa_scanner *scan)
{
    if (!scan->in_formula)
        scan->in_display = scan->at[1] == '$';
    scan->in_formula = !scan->in_formula;
    mcsa_scan_mark(scan, scan->in_formula, scan->in_display && scan->at[1] == '$' ? 2 : 1);
}

static void scan_punctuation(mcsa_scanner *scan)
{
    const char *at = scan->at;
    if (*at == '\\') {
        mcsa_scan_backslash(scan);
    } else if (*at == '$') {
        scan_dollars(scan);
    } else if (*at == '{') {
        open_brace(scan);
    } else if (*at == '}') {
        close_brace(scan);
    } else if (*at == '%' && scan->text->is_latex) {
        scan->at += mcsa_rest_of_line(at);
    } else if (*at == '-' && !scan->in_formula) {
        mcsa_scan_symbol(scan, '-', strspn(at, "-"));
    } else if (mcsa_begins(at, "``") || (scan->in_double_quotes && mcsa_begins(at, "''"))) {
        scan->in_double_quotes = *at == '`';
        scan->at += 2;
    } else if (strchr("~&`\"", *at)) {
        scan->at++;
    } else {
        mcsa_scan_symbol(scan, (unsigned char)*at, 1);
    }
}

void mcsa_find_symbols(mcsa_manuscript *text)
{
    mcsa_scanner scan = {.text = text, .at = text->source.at, .after_break = true};
    scan.at += strspn(scan.at, " \t");
    if (!text->is_latex)
        mcsa_scan_line_start(&scan);
    for (unsigned char next; (next = (unsigned char)*scan.at);) {
        if (next == '\n' || next == '\r')
            scan_line_end(&scan);
        else if (next <= ' ')
            scan.at++;
        else if (next > 0x7f)
            scan_wide_character(&scan);
        else if (isalpha(next) || (isdigit(next) && !mcsa_scan_numbered(&scan)))
            mcsa_scan_symbol(&scan, next, 1);
        else if (!isdigit(next) && (text->is_latex || !mcsa_scan_markdown(&scan)))
            scan_punctuation(&scan);
    }
}
