/* Divides a file into prose, code, comments, includes and blocks of claims.
 *
 * This is no full parser of Markdown or TeX. Where it is unsure it errs toward reading a block or
 * calling it prose, since each statement there is then either judged or objected to. */
#include <ctype.h>
#include <strings.h>

#include "base/portable.h"
#include "manuscript/document.h"

/* No look along a line goes further than LONGEST_INLINE, which keeps the pass linear. */
enum { SHORTEST_FENCE = 3, CODE_INDENT = 4, LONGEST_INLINE = 1000, DEEPEST_LIST = 16 };

typedef struct {
    mcsa_arena *arena;
    const mcsa_source_file *file;
    const char *at, *prose_start, *file_end;
    const char *searched_until;            /* for mentions of files */
    const char *unclosed, *unclosed_until; /* the last opening that had no end, and its reach */
    size_t list_depth, item_indents[DEEPEST_LIST + 1]; /* where each open item's text began */
    bool after_blank, after_tag, in_indented_code;
    size_t count;
    mcsa_region *regions;
} lexer;

bool mcsa_is_notebook(const mcsa_source_file *file)
{
    return mcsa_has_extension(file->path, ".ipynb");
}

static bool ends_line(const char *at)
{
    return strchr("\r\n", *mcsa_past_spaces(at)) != NULL;
}

/* NULL unless it is a little further along this line. */
static const char *find_inline(const char *at, const char *wanted)
{
    for (size_t i = 0; i < LONGEST_INLINE && at[i] && at[i] != '\n' && at[i] != '\r'; i++)
        if (at[i] == *wanted && mcsa_begins(at + i, wanted))
            return at + i;
    return NULL;
}

static void append(lexer *lex, mcsa_region region)
{
    mcsa_region *longer = mcsa_grow(lex->arena, lex->regions, lex->count, sizeof region);
    region.file = lex->file;
    if (longer) {
        lex->regions = longer;
        longer[lex->count++] = region;
    }
}

/* Adds the prose before a region, and the region, and moves past them. */
static void add(lexer *lex, mcsa_region region)
{
    if (region.start > lex->prose_start)
        append(lex, (mcsa_region){MCSA_PROSE, lex->prose_start, .end = region.start});
    if (region.end > region.start || region.kind >= MCSA_INCLUDE)
        append(lex, region);
    lex->at = lex->prose_start = region.end;
}

/* Whether what opens here lies within the reach of something that was never closed. */
static bool is_swallowed(const lexer *lex)
{
    return lex->at < lex->unclosed_until;
}

static void leave_unclosed(lexer *lex, const char *until)
{
    lex->unclosed = lex->at;
    lex->unclosed_until = until;
}

/* The end of a comment or an environment. If a second opens first, the first was never closed. */
static const char *find_closer(lexer *lex, const char *opener, const char *closer)
{
    if (is_swallowed(lex))
        return NULL;
    const char *at = lex->at + 1;
    while ((at = strchr(at, *opener == '<' ? '-' : '\\'))) {
        if (mcsa_begins(at, closer))
            return at;
        const char *start = at - strcspn(opener, "-\\");
        if (start > lex->at && mcsa_begins(start, opener))
            break;
        at++;
    }
    leave_unclosed(lex, at ? at - strcspn(opener, "-\\") : lex->file_end);
    return NULL;
}

static void add_include(lexer *lex, const char *end, mcsa_bytes folder, mcsa_bytes path)
{
    while (path.length && strchr(MCSA_SPACE "\"'", path.at[0]))
        path = mcsa_bytes_between(path.at + 1, path.at + path.length);
    while (path.length && strchr(MCSA_SPACE "\"'", path.at[path.length - 1]))
        path.length--;
    if (find_inline(path.at + path.length, "mcsa: skip"))
        lex->at = end;
    else
        add(lex, (mcsa_region){MCSA_INCLUDE, lex->at, end, path, folder, .opener = lex->at});
}

/* There are many ways to include a file, and more to mistype them. So in a shortcode, and after any
 * word like "include" in other markup, each name of a manuscript's file is followed if it exists.
 */

static bool means_include(const char *word, size_t length)
{
    static const char *const verbs[] = {"include", "input", "import", "subfile",
                                        "child",   "embed", "mcsa"};
    for (size_t v = 0; length >= strlen("incl") && v < MCSA_COUNT(verbs); v++) {
        size_t verb_length = strlen(verbs[v]);
        for (size_t i = 0; i + verb_length <= length; i++)
            if (tolower(word[i]) == *verbs[v] && strncasecmp(word + i, verbs[v], verb_length) == 0)
                return true;
        if (tolower(*word) == *verbs[v] && mcsa_is_near(word, length, verbs[v], 2))
            return true;
    }
    return false;
}

/* TeX adds its own extension. What it merely prints or draws is an example, unless it is a block.
 */
static bool may_be_included(const char *verb, bool is_tex, mcsa_bytes name)
{
    static const char printing[] = " lstinputlisting verbatiminput VerbatimInput inputminted "
                                   "includegraphics includepdf includesvg includeonly ";
    const char *dot = mcsa_last_byte(name.at, '.', name.length);
    bool is_printed = mcsa_is_among(printing, verb, mcsa_count_letters(verb));
    if (!dot)
        return is_tex && !is_printed && name.at[-1] == '{' && name.at[name.length] == '}';
    return mcsa_is_among(is_printed ? " .mcsa " : " .mcsa .md .qmd .Rmd .rmd .Rnw .tex ", dot,
                         (size_t)(name.at + name.length - dot));
}

/* The files that are named after a verb go where the lexer stands. False if there is no such name.
 */
static bool add_named_files(lexer *lex, const char *verb, const char *end, mcsa_region_kind kind)
{
    lex->searched_until = end;
    if (find_inline(verb, "mcsa: skip") || find_inline(end, "mcsa: skip"))
        return true;
    bool is_tex = verb[-1] == '\\', names_file = false;
    for (mcsa_bytes name = {verb, 0}; name.at < end; name.at += mcsa_max(name.length, 1)) {
        name.length = strcspn(name.at, MCSA_SPACE "\r\n{}[]()<>\"'`,=:#%");
        if (name.length && may_be_included(verb, is_tex, name)) {
            add(lex, (mcsa_region){kind, lex->at, lex->at, name, .opener = verb - is_tex});
            names_file = true;
        }
    }
    return names_file;
}

static void search_line(lexer *lex, const char *at)
{
    if (at < lex->searched_until)
        return;
    const char *end = lex->searched_until = at + mcsa_rest_of_line(at);
    while (at < end && !means_include(at, mcsa_count_letters(at)))
        at += mcsa_max(mcsa_count_letters(at), 1);
    if (at < end)
        add_named_files(lex, at, end, MCSA_MENTION);
}

/* Markdown. */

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
        if (ends_line(at))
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
static const char *find_closing_fence(lexer *lex, margin opening, bool is_ours)
{
    if (is_swallowed(lex))
        return NULL;
    size_t length = fence_length(lex->at);
    const char *line = mcsa_next_line(lex->at);
    for (bool after_blank = false; *line; line = mcsa_next_line(line)) {
        const char *first = past_quote_marks(line), *text = mcsa_past_markers(line);
        if (!is_ours && after_blank && !ends_line(first) &&
            measure_margin(line, first).column < lex->item_indents[lex->list_depth])
            break;
        after_blank = ends_line(first);
        if (*text != *lex->at || fence_length(text) < length)
            continue;
        margin closing = measure_margin(line, text);
        if (closing.quotes > opening.quotes ||
            (!is_ours && closing.column >= opening.column + CODE_INDENT))
            continue;
        if (!ends_line(text + fence_length(text)))
            break;
        if (text == first)
            return line;
    }
    leave_unclosed(lex, mcsa_next_line(line));
    return NULL;
}

/* The value in knitr's {r child="part.Rmd"} or "#| child: part.Rmd". NULL for any other line. */
static const char *child_option(const char *line)
{
    if (*line != '{' && !mcsa_begins(line, "#|"))
        return NULL;
    const char *at = line + (*line == '{' ? 1 + mcsa_count_letters(line + 1) : strlen("#|"));
    for (; !ends_line(at); at += mcsa_code_length(at, ",")) {
        at += strspn(at, MCSA_SPACE ",");
        const char *sign = mcsa_begins(at, "child") ? mcsa_past_spaces(at + strlen("child")) : "";
        if ((*sign == '=' || *sign == ':') && !mcsa_begins(mcsa_past_spaces(sign + 1), "NULL"))
            return mcsa_past_spaces(sign + 1);
    }
    return NULL;
}

/* A chunk that is run, or is raw output, may bring in other files. */
static void search_chunk(lexer *lex, const char *line, const char *closing)
{
    for (; line < closing; line = mcsa_past_spaces(mcsa_next_line(line))) {
        const char *child = child_option(line);
        if (!child)
            search_line(lex, line);
        else if (strchr("\"'", *child) ||
                 !add_named_files(lex, child, child + mcsa_rest_of_line(child), MCSA_INCLUDE))
            add_include(lex, lex->at, (mcsa_bytes){0},
                        (mcsa_bytes){child, strcspn(child, ",}\r\n")});
    }
}

static void read_fence(lexer *lex, margin opening)
{
    const char *marking = mcsa_past_spaces(lex->at + fence_length(lex->at));
    const char *body = mcsa_next_line(marking);
    mcsa_bytes id = {marking, 0};
    /* Quarto shows a chunk whose braces are doubled. */
    bool is_shown =
        lex->in_indented_code || (mcsa_begins(marking, "{{") && find_inline(marking, "}}"));
    bool is_ours = !is_shown && marks_block(marking, &id);
    const char *closing = find_closing_fence(lex, opening, is_ours);
    if (!closing) {
        if (is_ours)
            add(lex, (mcsa_region){MCSA_UNCLOSED, lex->at, body, .opener = lex->unclosed});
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
        search_line(lex, marking);
    }
    add(lex, region);
}

static void open_items(lexer *lex, const char *line)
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
static bool read_markdown_line(lexer *lex)
{
    const char *line = lex->at, *first = past_quote_marks(line), *text = mcsa_past_markers(line);
    if (ends_line(first)) {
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
        search_line(lex, text);
    if (fence_length(text) == 0)
        return false;
    lex->at = text;
    read_fence(lex, inner);
    return true;
}

static void skip_inline_code(lexer *lex)
{
    if (mcsa_begins(lex->at, "`r ") || mcsa_begins(lex->at, "`{r}")) /* which knitr runs */
        search_line(lex, lex->at);
    size_t length = strspn(lex->at, "`");
    const char *opening_end = lex->at += length;
    for (const char *at = opening_end;
         at < opening_end + LONGEST_INLINE && (at = find_inline(at, "`")); at += strspn(at, "`"))
        if (strspn(at, "`") == length) {
            lex->at = at + length;
            return;
        }
}

static void read_comment(lexer *lex)
{
    const char *closer = find_closer(lex, "<!--", "-->");
    if (closer)
        add(lex, (mcsa_region){MCSA_EXAMPLE, lex->at, .end = closer + strlen("-->")});
    else
        lex->at++;
}

/* Quarto's {{< include FILE >}}. A third brace or a comment's marks make it an example. */
static void read_shortcode(lexer *lex)
{
    size_t braces = strspn(lex->at, "{");
    const char *name = lex->at[braces] == '<' ? mcsa_past_spaces(lex->at + braces + 1) : "";
    if (braces != 2 || !mcsa_is_among(" include ", name, mcsa_count_letters(name))) {
        bool is_shortcode = braces == 2 || (braces == 1 && strchr("<%", lex->at[1]));
        const char *end = is_shortcode && *name != '/' ? find_inline(lex->at, "}") : NULL;
        if (end && lex->at >= lex->searched_until)
            add_named_files(lex, lex->at + braces, end, MCSA_MENTION);
        lex->at += braces;
        return;
    }
    const char *path = name + strlen("include"), *end = find_inline(path, ">}}");
    add_include(lex, end ? end + strlen(">}}") : path, (mcsa_bytes){0},
                mcsa_bytes_between(path, end ? end : path));
}

/* LaTeX, which may also stand in Markdown. */

/* Takes an argument if there is one; otherwise its `at` is NULL. */
static mcsa_bytes take_argument(const char **at, const char *opener, const char *closer)
{
    const char *start = mcsa_past_spaces(*at);
    const char *end = *start == *opener ? find_inline(start, closer) : NULL;
    if (!end)
        return (mcsa_bytes){0};
    *at = end + 1;
    return mcsa_bytes_between(start + 1, end);
}

static const char *past_arguments(const char *at)
{
    for (size_t length = 1; length; at += length) {
        at = mcsa_past_spaces(at);
        length = mcsa_bracketed(at, '[', ']') + mcsa_bracketed(at, '{', '}');
    }
    return at;
}

static void read_environment(lexer *lex, const char *at)
{
    MCSA_SCRATCH(scratch);
    static const char shown[] = " verbatim verbatim* Verbatim lstlisting minted alltt comment ";
    mcsa_bytes name = take_argument(&at, "{", "}");
    bool is_ours = mcsa_is_among(" mcsa ", name.at, name.length);
    if (!is_ours && !mcsa_is_among(shown, name.at, name.length)) {
        lex->at = at;
        return;
    }
    const char *opener = mcsa_format(&scratch, "\\begin{%.*s}", (int)name.length, name.at);
    const char *closer = mcsa_format(&scratch, "\\end{%.*s}", (int)name.length, name.at);
    const char *end = find_closer(lex, opener, closer), *marking = at;
    mcsa_bytes id = take_argument(&at, "[", "]");
    lex->arena->failed |= scratch.failed;
    if (end && end >= at) {
        bool names_us = find_inline(marking, "=mcsa") || find_inline(marking, "={mcsa}") ||
                        mcsa_begins(marking, "{mcsa}");
        mcsa_region region = {names_us ? MCSA_CODE : MCSA_EXAMPLE, lex->at, end + strlen(closer),
                              id, .body = mcsa_bytes_between(at, end)};
        if (is_ours)
            region.kind = MCSA_LISTING;
        else
            region.label = mcsa_bytes_between(marking, marking);
        if (region.kind == MCSA_CODE || ends_line(at))
            region.body =
                mcsa_bytes_between(mcsa_next_line(at) < end ? mcsa_next_line(at) : end, end);
        add(lex, region);
    } else if (is_ours) {
        add(lex,
            (mcsa_region){MCSA_UNCLOSED, lex->at, at, .opener = end ? lex->at : lex->unclosed});
    } else {
        lex->at = at;
    }
}

static void read_input(lexer *lex, const char *at, bool has_folder)
{
    at += *at == '*';
    if (ends_line(at) && *mcsa_past_spaces(mcsa_next_line(at)) == '{')
        at = mcsa_next_line(at);
    mcsa_bytes folder = has_folder ? take_argument(&at, "{", "}") : (mcsa_bytes){0};
    mcsa_bytes path = take_argument(&at, "{", "}");
    bool is_name = isalnum((unsigned char)*mcsa_past_spaces(at)) || *mcsa_past_spaces(at) == '.';
    if (!path.at && is_name && lex->file->is_latex &&
        mcsa_begins(lex->at, "\\input")) { /* \input FILE */
        path =
            (mcsa_bytes){mcsa_past_spaces(at), strcspn(mcsa_past_spaces(at), MCSA_SPACE "%}\r\n")};
        at = path.at + path.length;
    }
    if (!path.at &&
        *mcsa_past_spaces(at) == '{') /* one that runs over a line's end is not followed */
        path = (mcsa_bytes){at, 0};
    if (path.at)
        add_include(lex, at, folder, path);
    else
        lex->at = at;
}

static void read_command(lexer *lex)
{
    const char *name = lex->at + 1;
    size_t length = mcsa_count_letters(name);
    const char *after = name + length;
    if (length < strlen("url")) {
        lex->at = after + (length == 0 && ispunct((unsigned char)*name));
    } else if (mcsa_is_among(" begin ", name, length)) {
        read_environment(lex, after);
    } else if (mcsa_is_among(" input include subfile ", name, length) && *after != '@') {
        read_input(lex, after, false);
    } else if (mcsa_is_among(" import subimport inputfrom subinputfrom includefrom subincludefrom ",
                             name, length)) {
        read_input(lex, after, true);
    } else if (mcsa_is_among(" verb lstinline url href ", name, length) && !ends_line(after)) {
        after += *after == '*' && !ends_line(after + 1);
        const char *end = find_inline(after + 1, *after == '{' ? "}" : (char[]){*after, '\0'});
        lex->at = end ? end + 1 : after;
    } else {
        if (strchr("{[*", *mcsa_past_spaces(after)) && name >= lex->searched_until &&
            means_include(name, length))
            add_named_files(lex, name, past_arguments(after + (*after == '*')), MCSA_MENTION);
        lex->at = after;
    }
}

static void read_next(lexer *lex)
{
    const char *at = lex->at;
    if (*at == '\\')
        read_command(lex);
    else if (*at == '%')
        lex->at += mcsa_rest_of_line(at);
    else if (*at == '`')
        skip_inline_code(lex);
    else if (*at == '{')
        read_shortcode(lex);
    else if (mcsa_begins(at, "<!--"))
        read_comment(lex);
    else
        lex->at++;
}

mcsa_status mcsa_find_regions(mcsa_arena *arena, const mcsa_source_file *file, size_t *count,
                              mcsa_region **regions)
{
    const char *start = file->text.at, *end = start + file->text.length;
    start += mcsa_begins(start, "\xef\xbb\xbf") ? strlen("\xef\xbb\xbf") : 0;
    lexer lex = {
        arena, file, start, start, end, start, .unclosed_until = start, .after_blank = true};
    if (mcsa_has_extension(file->path, ".mcsa"))
        add(&lex, (mcsa_region){MCSA_LISTING, start, end, .body = mcsa_bytes_between(start, end)});
    while (*lex.at && !mcsa_is_notebook(file)) {
        if (!file->is_latex && read_markdown_line(&lex))
            continue;
        if (file->is_latex && mcsa_begins(lex.at, "<<")) /* a chunk of Sweave */
            search_line(&lex, lex.at);
        const char *notable = file->is_latex ? "\\%\r\n" : "\\`{<\r\n";
        while (!strchr("\r\n", *(lex.at += strcspn(lex.at, notable))))
            read_next(&lex);
        lex.at = mcsa_next_line(lex.at);
    }
    add(&lex, (mcsa_region){MCSA_PROSE, end, .end = end});
    *count = lex.count;
    *regions = lex.regions;
    return mcsa_arena_status(arena);
}
