/* The scan itself, with the punctuation that every format shares. */
#include "manuscript/scanner.h"

#include <ctype.h>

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
        mcsa_scan_open_brace(scan);
    } else if (*at == '}') {
        mcsa_scan_close_brace(scan);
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
