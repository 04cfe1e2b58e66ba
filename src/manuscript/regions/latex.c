/* The environments and includes of LaTeX, which may also stand in Markdown. */
#include <ctype.h>

#include "manuscript/regions/lexer.h"

/* Takes an argument if there is one; otherwise its `at` is NULL. */
static mcsa_bytes take_argument(const char **at, const char *opener, const char *closer)
{
    const char *start = mcsa_past_spaces(*at);
    const char *end = *start == *opener ? mcsa_find_inline(start, closer) : NULL;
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

static void read_environment(mcsa_lexer *lex, const char *at)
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
    const char *end = mcsa_find_closer(lex, opener, closer), *marking = at;
    mcsa_bytes id = take_argument(&at, "[", "]");
    lex->arena->failed |= scratch.failed;
    if (end && end >= at) {
        bool names_us = mcsa_find_inline(marking, "=mcsa") ||
                        mcsa_find_inline(marking, "={mcsa}") || mcsa_begins(marking, "{mcsa}");
        mcsa_region region = {names_us ? MCSA_CODE : MCSA_EXAMPLE, lex->at, end + strlen(closer),
                              id, .body = mcsa_bytes_between(at, end)};
        if (is_ours)
            region.kind = MCSA_LISTING;
        else
            region.label = mcsa_bytes_between(marking, marking);
        if (region.kind == MCSA_CODE || mcsa_ends_line(at))
            region.body =
                mcsa_bytes_between(mcsa_next_line(at) < end ? mcsa_next_line(at) : end, end);
        mcsa_lex_region(lex, region);
    } else if (is_ours) {
        mcsa_lex_region(lex, (mcsa_region){MCSA_UNCLOSED, lex->at, at,
                                           .opener = end ? lex->at : lex->unclosed});
    } else {
        lex->at = at;
    }
}

static void read_input(mcsa_lexer *lex, const char *at, bool has_folder)
{
    at += *at == '*';
    if (mcsa_ends_line(at) && *mcsa_past_spaces(mcsa_next_line(at)) == '{')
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
        mcsa_lex_include(lex, at, folder, path);
    else
        lex->at = at;
}

void mcsa_lex_command(mcsa_lexer *lex)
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
    } else if (mcsa_is_among(" verb lstinline url href ", name, length) && !mcsa_ends_line(after)) {
        after += *after == '*' && !mcsa_ends_line(after + 1);
        const char *end = mcsa_find_inline(after + 1, *after == '{' ? "}" : (char[]){*after, '\0'});
        lex->at = end ? end + 1 : after;
    } else {
        if (strchr("{[*", *mcsa_past_spaces(after)) && name >= lex->searched_until &&
            mcsa_means_include(name, length))
            mcsa_lex_named_files(lex, name, past_arguments(after + (*after == '*')), MCSA_MENTION);
        lex->at = after;
    }
}
