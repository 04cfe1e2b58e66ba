/* The files that a document includes, or may mean to. */
#include <ctype.h>
#include <strings.h>

#include "base/portable.h"
#include "manuscript/regions/lexer.h"

void mcsa_lex_include(mcsa_lexer *lex, const char *end, mcsa_bytes folder, mcsa_bytes path)
{
    while (path.length && strchr(MCSA_SPACE "\"'", path.at[0]))
        path = mcsa_bytes_between(path.at + 1, path.at + path.length);
    while (path.length && strchr(MCSA_SPACE "\"'", path.at[path.length - 1]))
        path.length--;
    if (mcsa_find_inline(path.at + path.length, "mcsa: skip"))
        lex->at = end;
    else
        mcsa_lex_region(lex,
                        (mcsa_region){MCSA_INCLUDE, lex->at, end, path, folder, .opener = lex->at});
}

/* There are many ways to include a file, and more to mistype them. So in a shortcode, and after any
 * word like "include" in other markup, each name of a manuscript's file is followed if it exists.
 */

bool mcsa_means_include(const char *word, size_t length)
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

bool mcsa_lex_named_files(mcsa_lexer *lex, const char *verb, const char *end, mcsa_region_kind kind)
{
    lex->searched_until = end;
    if (mcsa_find_inline(verb, "mcsa: skip") || mcsa_find_inline(end, "mcsa: skip"))
        return true;
    bool is_tex = verb[-1] == '\\', names_file = false;
    for (mcsa_bytes name = {verb, 0}; name.at < end; name.at += mcsa_max(name.length, 1)) {
        name.length = strcspn(name.at, MCSA_SPACE "\r\n{}[]()<>\"'`,=:#%");
        if (name.length && may_be_included(verb, is_tex, name)) {
            mcsa_lex_region(lex,
                            (mcsa_region){kind, lex->at, lex->at, name, .opener = verb - is_tex});
            names_file = true;
        }
    }
    return names_file;
}

void mcsa_lex_mentions(mcsa_lexer *lex, const char *at)
{
    if (at < lex->searched_until)
        return;
    const char *end = lex->searched_until = at + mcsa_rest_of_line(at);
    while (at < end && !mcsa_means_include(at, mcsa_count_letters(at)))
        at += mcsa_max(mcsa_count_letters(at), 1);
    if (at < end)
        mcsa_lex_named_files(lex, at, end, MCSA_MENTION);
}
