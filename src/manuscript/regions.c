/* Divides a file into prose, code, comments, includes and blocks of claims.
 *
 * This is no full parser of Markdown or TeX. Where it is unsure it errs toward reading a block or
 * calling it prose, since each statement there is then either judged or objected to. */
#include "manuscript/regions/lexer.h"

bool mcsa_is_notebook(const mcsa_source_file *file)
{
    return mcsa_has_extension(file->path, ".ipynb");
}

static void read_next(mcsa_lexer *lex)
{
    const char *at = lex->at;
    if (*at == '\\')
        mcsa_lex_command(lex);
    else if (*at == '%')
        lex->at += mcsa_rest_of_line(at);
    else if (*at == '`')
        mcsa_lex_inline_code(lex);
    else if (*at == '{')
        mcsa_lex_shortcode(lex);
    else if (mcsa_begins(at, "<!--"))
        mcsa_lex_comment(lex);
    else
        lex->at++;
}

mcsa_status mcsa_find_regions(mcsa_arena *arena, const mcsa_source_file *file, size_t *count,
                              mcsa_region **regions)
{
    const char *start = file->text.at, *end = start + file->text.length;
    start += mcsa_begins(start, "\xef\xbb\xbf") ? strlen("\xef\xbb\xbf") : 0;
    mcsa_lexer lex = {
        arena, file, start, start, end, start, .unclosed_until = start, .after_blank = true};
    if (mcsa_has_extension(file->path, ".mcsa"))
        mcsa_lex_region(
            &lex, (mcsa_region){MCSA_LISTING, start, end, .body = mcsa_bytes_between(start, end)});
    while (*lex.at && !mcsa_is_notebook(file)) {
        if (!file->is_latex && mcsa_lex_markdown_line(&lex))
            continue;
        if (file->is_latex && mcsa_begins(lex.at, "<<")) /* a chunk of Sweave */
            mcsa_lex_mentions(&lex, lex.at);
        const char *notable = file->is_latex ? "\\%\r\n" : "\\`{<\r\n";
        while (!strchr("\r\n", *(lex.at += strcspn(lex.at, notable))))
            read_next(&lex);
        lex.at = mcsa_next_line(lex.at);
    }
    mcsa_lex_region(&lex, (mcsa_region){MCSA_PROSE, end, .end = end});
    *count = lex.count;
    *regions = lex.regions;
    return mcsa_arena_status(arena);
}
