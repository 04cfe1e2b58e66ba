/* The markup of Markdown and Quarto. */
#include <ctype.h>

#include "manuscript/scanner.h"

static bool is_space(char c)
{
    return c == '\0' || isspace((unsigned char)c);
}

/* "-", "1.", "#." or "(a)", and a space. A line of a paragraph may begin so by chance, and so only
 * the first number can start a list there. */
static size_t list_marker_length(const mcsa_scanner *scan)
{
    const char *at = scan->at;
    if (*at && strchr("-+*", *at))
        return at[1] == ' ' || at[1] == '\t';
    size_t opening = *at == '(', counter = strspn(at + opening, "0123456789#");
    if (opening && counter == 0)
        counter = at[1] >= 'a' && at[1] <= 'h' ? 1 : strspn(at + 1, "ivx");
    const char *ending = at + opening + counter;
    if (counter == 0 || counter > 3 || (*ending != ')' && *ending != '.') || !is_space(ending[1]))
        return 0;
    bool is_first = counter == 1 && strchr("1#ai", at[opening]);
    bool may_interrupt = (scan->in_list || is_first) && !mcsa_follows_kind(scan->text);
    return scan->after_break || may_interrupt ? opening + counter + 1 : 0;
}

static void skip_prefix(mcsa_scanner *scan, size_t length)
{
    scan->at += length;
    scan->at += strspn(scan->at, " \t");
}

void mcsa_scan_line_start(mcsa_scanner *scan)
{
    bool is_indented = scan->at > scan->text->source.at && strchr(" \t", scan->at[-1]);
    scan->in_block_quote = *scan->at == '>' && (scan->in_block_quote || !scan->in_formula);
    if (scan->in_block_quote)
        skip_prefix(scan, strspn(scan->at, "> "));
    if (mcsa_begins(scan->at, ":::") || mcsa_begins(scan->at, "```") || is_space(*scan->at)) {
        scan->in_formula = mcsa_begins(scan->at, "```math") || mcsa_begins(scan->at, "``` math");
        scan->at += mcsa_rest_of_line(scan->at);
        scan->after_break = true;
        return;
    }
    scan->in_cell_option = mcsa_begins(scan->at, "#|");
    size_t hashes = strspn(scan->at, "#"), marker = scan->in_formula ? 0 : list_marker_length(scan);
    if (scan->in_cell_option)
        skip_prefix(scan, 2);
    else if (hashes && is_space(scan->at[hashes]))
        skip_prefix(scan, hashes);
    else
        skip_prefix(scan, marker);
    scan->in_list = marker || (scan->in_list && (is_indented || !scan->after_break));
    scan->after_break = false;
}

/* Stars and underscores that are not those of w^*, 2 * 3 or w_k. */
static bool scan_emphasis(mcsa_scanner *scan)
{
    const char *at = scan->at;
    size_t length = 1;
    while (length < 3 && at[length] == *at)
        length++;
    char before = (char)(at > scan->text->source.at ? at[-1] : ' ');
    const char *after = at + length;
    bool opens = is_space(before) || strchr("([\"*_", before) ||
                 (before & 0x80 && isalpha((unsigned char)*after));
    bool is_subscript = *at == '_' && (isalnum((unsigned char)*after) || *after == '{' ||
                                       (*after == '\\' && isalpha((unsigned char)after[1])));
    if (before == '^' || before == '{' || (is_space(before) && is_space(*after)) ||
        (is_subscript && !opens))
        return false;
    mcsa_scan_mark(scan, opens && !is_space(*after), length);
    return true;
}

static bool scan_html(mcsa_scanner *scan)
{
    static const char *const tags[] = {"em>", "strong>", "i>", "b>", "u>", "span>", "span "};
    if (mcsa_begins(scan->at, "<!--") && !scan->comments_ended) {
        const char *end = strstr(scan->at, "-->");
        scan->comments_ended = !end;
        scan->at = end ? end + 3 : scan->at + 4;
        return true;
    }
    bool closes = scan->at[1] == '/';
    for (size_t i = 0; i < MCSA_COUNT(tags); i++)
        if (mcsa_begins(scan->at + 1 + closes, tags[i]) && mcsa_bracketed(scan->at, '<', '>')) {
            mcsa_scan_mark(scan, !closes, mcsa_bracketed(scan->at, '<', '>'));
            return true;
        }
    return false;
}

static size_t attributes_length(const char *at)
{
    bool named = at[0] == '{' && (at[1] == '#' || at[1] == '.') && isalpha((unsigned char)at[2]);
    return named ? mcsa_bracketed(at, '{', '}') : 0;
}

/* At the end of [words](target), [words]{.class} or [Theorem @thm-a], only the words stay. */
static bool scan_link_end(mcsa_scanner *scan)
{
    mcsa_manuscript *text = scan->text;
    size_t target = mcsa_bracketed(scan->at + 1, '(', ')') + attributes_length(scan->at + 1);
    bool is_cited =
        text->symbol_count && text->symbols[text->symbol_count - 1].code & MCSA_BY_LABEL;
    size_t reach = mcsa_min(text->symbol_count, target ? MCSA_LONGEST_MARKUP : is_cited ? 2 : 0);
    for (size_t back = 1, depth = 1; back <= reach; back++) {
        mcsa_symbol *bracket = &text->symbols[text->symbol_count - back];
        depth += bracket->code == ']';
        if (bracket->code != '[' || --depth > 0)
            continue;
        if (back == 1)
            return false;
        bracket[1].start = bracket->start;
        memmove(bracket, bracket + 1, (back - 1) * sizeof *bracket);
        scan->at += 1 + target;
        text->symbols[--text->symbol_count - 1].end = (uint32_t)(scan->at - text->source.at);
        mcsa_absorb_kinds(text);
        return true;
    }
    return false;
}

/* A citation, [@key], or what pandoc makes of \ref: [1](#label){reference-type="ref" ...}. */
static bool scan_citation(mcsa_scanner *scan)
{
    const char *at = scan->at;
    size_t words = mcsa_bracketed(at, '[', ']');
    if (words && at[1] == '@' && !mcsa_label_length(at + 2)) {
        scan->at += words;
        return true;
    }
    size_t target = words && at[words] == '(' ? mcsa_bracketed(at + words, '(', ')') : 0;
    const char *attributes = at + words + target;
    if (target <= strlen("(#)") || !mcsa_begins(attributes, "{reference-type="))
        return false;
    mcsa_scan_labelled(scan, words + target + mcsa_bracketed(attributes, '{', '}'),
                       at + words + strlen("(#"), target - strlen("(#)"));
    return true;
}

bool mcsa_scan_markdown(mcsa_scanner *scan)
{
    const char *at = scan->at;
    size_t sign = *at == '@' ? 1 : mcsa_begins(at, "-@") ? 2 : 0;
    size_t label = sign ? mcsa_label_length(at + sign) : 0;
    size_t unseen = mcsa_begins(at, "&nbsp;") ? strlen("&nbsp;") : attributes_length(at);
    if (label)
        mcsa_scan_labelled(scan, sign + label, at + sign, label);
    scan->at += unseen;
    if (label || unseen)
        return true;
    if (*at == '<')
        return scan_html(scan);
    if (scan->in_formula)
        return false;
    if (mcsa_begins(at, "~~")) { /* words that are struck out are not mere emphasis */
        mcsa_scan_symbol(scan, '~', 2);
        return true;
    }
    if (*at == '[')
        return scan_citation(scan);
    return *at == ']' ? scan_link_end(scan) : (*at == '*' || *at == '_') && scan_emphasis(scan);
}
