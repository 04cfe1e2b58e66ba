/* The lists, fences, comments and shortcodes of Markdown and Quarto. */
#include <ctype.h>
#include <strings.h>

#include "manuscript/regions/lexer.h"

enum { SHORTEST_FENCE = 3, CODE_INDENT = 4 };

/* As of "- ", "12. ", "(a) ", a definition's ": ", a footnote's "[^1]: " or a note's "!!! ". */
static size_t marker_length(const char *at)
{
    size_t length = 0;
    while ((unsigned char)at[length] > ' ')
        length++;
    if (length == 0 || (at[length] != ' ' && at[length] != '\t') ||
        isalnum((unsigned char)at[length - 1]))
        return 0;
    char last = at[length - 1];
    if (length == 1)
        return strchr("-+*:~", last) != NULL;
    size_t counter = strspn(at + (*at == '('), "0123456789#ivxIVX") + (*at == '(');
    bool is_counter = length <= 2U + (*at == '(') || counter == length - 1 || mcsa_begins(at, "(@");
    bool is_marker = (is_counter && strchr(".)", last)) || (mcsa_begins(at, "[^") && last == ':') ||
                     strspn(at, "!?") >= SHORTEST_FENCE;
    return is_marker ? length : 0;
}

static const char *past_quote_marks(const char *at)
{
    while (*(at = mcsa_past_spaces(at)) == '>')
        at++;
    return at;
}

const char *mcsa_past_markers(const char *line)
{
    const char *at = past_quote_marks(line);
    for (size_t length; (length = marker_length(at));)
        at = past_quote_marks(at + length);
    return at;
}

typedef struct {
    size_t column, quotes;
    size_t quote_indent; /* where the text of the innermost quotation begins */
} margin;

static margin measure_margin(const char *line, const char *text)
{
    margin found = {0};
    for (const char *at = line; at < text; at++) {
        found.column += *at == '\t' ? CODE_INDENT - found.column % CODE_INDENT : 1;
        if (*at == '>')
            found = (margin){found.column, found.quotes + 1, found.column + 1};
    }
    return found;
}

/* 0 unless a fence begins here. Backticks with more of them on the line are inline code. */
static size_t fence_length(const char *at)
{
    if (*at != '~' && *at != '`')
        return 0;
    size_t length = strspn(at, *at == '~' ? "~" : "`");
    bool is_inline = *at == '`' && at[length + strcspn(at + length, "`\r\n")] == '`';
    return length >= SHORTEST_FENCE && !is_inline ? length : 0;
}

/* Whether a fence is marked mcsa, {.mcsa #id}, {#id .mcsa}, or as in knitr {mcsa id}. */
static bool marks_block(const char *at, mcsa_bytes *id)
{
    bool is_ours = false;
    for (size_t word = 0;; word++) {
        while (*(at = mcsa_past_spaces(at)) && strchr("{},", *at))
            at++;
        if (mcsa_ends_line(at))
            return is_ours;
        const char *start = at++;
        while (!strchr("{},#\r\n", *at) && mcsa_past_spaces(at) == at)
            at++;
        mcsa_bytes name = mcsa_bytes_between(start + (*start == '.' || *start == '#'), at);
        bool is_bare = name.at == start && !memchr(name.at, '=', name.length);
        if (*start == '#' || (is_ours && word == 1 && is_bare))
            *id = name;
        else if ((*start == '.' || word == 0) && name.length == strlen("mcsa"))
            is_ours |= strncasecmp(name.at, "mcsa", name.length) == 0;
    }
}

/* The line that closes a fence. There is none if its list item ends first, or if a line that might
 * have closed it opens more code. */
static const char *find_closing_fence(mcsa_lexer *lex, margin opening, bool is_ours)
{
    if (mcsa_is_swallowed(lex))
        return NULL;
    size_t length = fence_length(lex->at);
    const char *line = mcsa_next_line(lex->at);
    for (bool after_blank = false; *line; line = mcsa_next_line(line)) {
        const char *first = past_quote_marks(line), *text = mcsa_past_markers(line);
        if (!is_ours && after_blank && !mcsa_ends_line(first) &&
            measure_margin(line, first).column < lex->item_indents[lex->list_depth])
            break;
        after_blank = mcsa_ends_line(first);
        if (*text != *lex->at || fence_length(text) < length)
            continue;
        margin closing = measure_margin(line, text);
        if (closing.quotes > opening.quotes ||
            (!is_ours && closing.column >= opening.column + CODE_INDENT))
            continue;
        if (!mcsa_ends_line(text + fence_length(text)))
            break;
        if (text == first)
            return line;
    }
    mcsa_leave_unclosed(lex, mcsa_next_line(line));
    return NULL;
}

/* The value in knitr's {r child="part.Rmd"} or "#| child: part.Rmd". NULL for any other line. */
static const char *child_option(const char *line)
{
    if (*line != '{' && !mcsa_begins(line, "#|"))
        return NULL;
    const char *at = line + (*line == '{' ? 1 + mcsa_count_letters(line + 1) : strlen("#|"));
    for (; !mcsa_ends_line(at); at += mcsa_code_length(at, ",")) {
        at += strspn(at, MCSA_SPACE ",");
        const char *sign = mcsa_begins(at, "child") ? mcsa_past_spaces(at + strlen("child")) : "";
        if ((*sign == '=' || *sign == ':') && !mcsa_begins(mcsa_past_spaces(sign + 1), "NULL"))
            return mcsa_past_spaces(sign + 1);
    }
    return NULL;
}

/* A chunk that is run, or is raw output, may bring in other files. */
static void search_chunk(mcsa_lexer *lex, const char *line, const char *closing)
{
    for (; line < closing; line = mcsa_past_spaces(mcsa_next_line(line))) {
        const char *child = child_option(line);
        if (!child)
            mcsa_lex_mentions(lex, line);
        else if (strchr("\"'", *child) ||
                 !mcsa_lex_named_files(lex, child, child + mcsa_rest_of_line(child), MCSA_INCLUDE))
            mcsa_lex_include(lex, lex->at, (mcsa_bytes){0},
                             (mcsa_bytes){child, strcspn(child, ",}\r\n")});
    }
}

static void read_fence(mcsa_lexer *lex, margin opening)
{
    const char *marking = mcsa_past_spaces(lex->at + fence_length(lex->at));
    const char *body = mcsa_next_line(marking);
    mcsa_bytes id = {marking, 0};
    /* Quarto shows a chunk whose braces are doubled. */
    bool is_shown =
        lex->in_indented_code || (mcsa_begins(marking, "{{") && mcsa_find_inline(marking, "}}"));
    bool is_ours = !is_shown && marks_block(marking, &id);
    const char *closing = find_closing_fence(lex, opening, is_ours);
    if (!closing) {
        if (is_ours)
            mcsa_lex_region(lex,
                            (mcsa_region){MCSA_UNCLOSED, lex->at, body, .opener = lex->unclosed});
        lex->at = body;
        return;
    }
    mcsa_region region = {MCSA_CODE, lex->at, mcsa_next_line(closing),
                          mcsa_bytes_between(marking, marking + mcsa_rest_of_line(marking)),
                          .body = mcsa_bytes_between(body, closing)};
    if (is_shown) {
        region.kind = MCSA_EXAMPLE;
    } else if (is_ours) {
        region.kind = MCSA_LISTING;
        region.label = id;
    } else if (*marking == '{' && !strchr(".#", marking[1])) {
        search_chunk(lex, marking, closing);
    } else {
        mcsa_lex_mentions(lex, marking);
    }
    mcsa_lex_region(lex, region);
}

static void open_items(mcsa_lexer *lex, const char *line)
{
    const char *at = past_quote_marks(line);
    for (size_t length; lex->list_depth < DEEPEST_LIST && (length = marker_length(at));) {
        lex->item_indents[++lex->list_depth] =
            strchr(":~[!?", *at) ? measure_margin(line, at).column + CODE_INDENT
                                 : measure_margin(line, mcsa_past_spaces(at + length)).column;
        at = past_quote_marks(at + length);
    }
}

/* Follows the indentation of lists, and reads a fence if the line opens one. */
bool mcsa_lex_markdown_line(mcsa_lexer *lex)
{
    const char *line = lex->at, *first = past_quote_marks(line), *text = mcsa_past_markers(line);
    if (mcsa_ends_line(first)) {
        lex->after_blank = true;
        return false;
    }
    margin outer = measure_margin(line, first), inner = measure_margin(line, text);
    while ((lex->after_blank || text > first) && outer.column < lex->item_indents[lex->list_depth])
        lex->list_depth--;
    if (lex->after_tag && lex->list_depth < DEEPEST_LIST &&
        outer.column > lex->item_indents[lex->list_depth]) /* a div may indent what it holds */
        lex->item_indents[++lex->list_depth] = outer.column;
    lex->after_tag = mcsa_begins(text, ":::") || (*text == '<' && isalpha((unsigned char)text[1]));
    size_t indent = mcsa_max(lex->item_indents[lex->list_depth], outer.quote_indent);
    lex->in_indented_code =
        (lex->after_blank || lex->in_indented_code) && outer.column >= indent + CODE_INDENT;
    lex->after_blank = false;
    if (!lex->in_indented_code)
        open_items(lex, line);
    if (*text == '!' && text[1] != '[' && !lex->in_indented_code)
        mcsa_lex_mentions(lex, text);
    if (fence_length(text) == 0)
        return false;
    lex->at = text;
    read_fence(lex, inner);
    return true;
}

void mcsa_lex_inline_code(mcsa_lexer *lex)
{
    if (mcsa_begins(lex->at, "`r ") || mcsa_begins(lex->at, "`{r}")) /* which knitr runs */
        mcsa_lex_mentions(lex, lex->at);
    size_t length = strspn(lex->at, "`");
    const char *opening_end = lex->at += length;
    for (const char *at = opening_end;
         at < opening_end + LONGEST_INLINE && (at = mcsa_find_inline(at, "`"));
         at += strspn(at, "`"))
        if (strspn(at, "`") == length) {
            lex->at = at + length;
            return;
        }
}

void mcsa_lex_comment(mcsa_lexer *lex)
{
    const char *closer = mcsa_find_closer(lex, "<!--", "-->");
    if (closer)
        mcsa_lex_region(lex, (mcsa_region){MCSA_EXAMPLE, lex->at, .end = closer + strlen("-->")});
    else
        lex->at++;
}

/* Quarto's {{< include FILE >}}. A third brace or a comment's marks make it an example. */
void mcsa_lex_shortcode(mcsa_lexer *lex)
{
    size_t braces = strspn(lex->at, "{");
    const char *name = lex->at[braces] == '<' ? mcsa_past_spaces(lex->at + braces + 1) : "";
    if (braces != 2 || !mcsa_is_among(" include ", name, mcsa_count_letters(name))) {
        bool is_shortcode = braces == 2 || (braces == 1 && strchr("<%", lex->at[1]));
        const char *end = is_shortcode && *name != '/' ? mcsa_find_inline(lex->at, "}") : NULL;
        if (end && lex->at >= lex->searched_until)
            mcsa_lex_named_files(lex, lex->at + braces, end, MCSA_MENTION);
        lex->at += braces;
        return;
    }
    const char *path = name + strlen("include"), *end = mcsa_find_inline(path, ">}}");
    mcsa_lex_include(lex, end ? end + strlen(">}}") : path, (mcsa_bytes){0},
                     mcsa_bytes_between(path, end ? end : path));
}
