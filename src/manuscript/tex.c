/* What follows a backslash, in LaTeX and in the mathematics of the other formats. */
#include <ctype.h>

#include "manuscript/scanner.h"

/* Each list has a space on both sides of every name. */
static const char UNSEEN[] =
    " quad qquad big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr left right displaystyle "
    "textstyle nonumber notag noindent par smallskip medskip bigskip newline linebreak allowbreak "
    "centering tightlist protect em it bf itshape bfseries item ";
static const char TYPEFACES[] =
    " emph textit textbf textsl textsc texttt textrm textsf textup textnormal underline text mbox "
    "ensuremath enquote caption paragraph ";
/* The argument of these is not read either, and the last few have a second that is. */
static const char UNSEEN_WITH_ARGUMENT[] =
    " label tag index vspace hspace href hyperlink hypertarget hyperref textcolor ";
static const char REFERENCES[] = " ref eqref cref Cref autoref vref ";
static const char DISPLAYS[] = " equation align gather multline displaymath math ";
static const char *const SYNONYMS[][2] = {
    {"le", "leq"},     {"ge", "geq"},     {"ne", "neq"},     {"dfrac", "frac"},
    {"tfrac", "frac"}, {"ldots", "dots"}, {"cdots", "dots"}, {"rightarrow", "to"},
    {"lVert", "|"},    {"rVert", "|"},    {"Vert", "|"},     {"lbrace", "{"},
    {"rbrace", "}"}};

static uint32_t command_code(const char *name, size_t length)
{
    for (size_t i = 0; i < MCSA_COUNT(SYNONYMS); i++)
        if (strncmp(name, SYNONYMS[i][0], length) == 0 && !SYNONYMS[i][0][length])
            return MCSA_TEX_COMMAND | mcsa_name_hash(SYNONYMS[i][1], strlen(SYNONYMS[i][1]));
    return MCSA_TEX_COMMAND | mcsa_name_hash(name, length);
}

/* Only the environments that draw brackets are symbols. */
static void scan_environment(mcsa_scanner *scan, const char *argument, size_t argument_length)
{
    const char *name = argument + 1, *end = argument + argument_length;
    size_t length = mcsa_count_letters(name);
    bool begins = scan->at[1] == 'b';
    if (mcsa_is_among(" cases bmatrix pmatrix vmatrix ", name, length)) {
        mcsa_scan_symbol(scan, command_code(name, length), (size_t)(end - scan->at));
    } else if (mcsa_is_among(DISPLAYS, name, length)) {
        if (begins)
            scan->in_inner_display = scan->in_formula;
        scan->in_formula = begins || scan->in_inner_display;
        mcsa_scan_mark(scan, begins, (size_t)(end - scan->at));
    } else if (begins && mcsa_is_among(" comment ", name, length)) {
        const char *last = strstr(end, "\\end{comment}");
        scan->at = last ? last : end + strlen(end);
    } else {
        scan->at = end + (scan->in_formula ? 0 : mcsa_bracketed(end, '[', ']'));
    }
}

static void scan_command(mcsa_scanner *scan)
{
    const char *name = scan->at + 1;
    size_t length = mcsa_count_letters(name);
    const char *after = name + length;
    size_t argument = mcsa_bracketed(after, '{', '}'), option = mcsa_bracketed(after, '[', ']');
    if (argument && mcsa_is_among(" begin end ", name, length))
        scan_environment(scan, after, argument);
    else if (argument && mcsa_is_among(REFERENCES, name, length))
        mcsa_scan_labelled(scan, 1 + length + argument, after + 1, argument - 2);
    else if (*after == '{' && mcsa_is_among(TYPEFACES, name, length))
        mcsa_scan_group(scan, length + 2);
    else if (mcsa_is_among(" cite citep parencite autocite ", name, length))
        scan->at = after + option + mcsa_bracketed(after + option, '{', '}');
    else if (mcsa_is_among(UNSEEN_WITH_ARGUMENT, name, length))
        scan->at = after + argument + option;
    else if (mcsa_is_among(UNSEEN, name, length))
        scan->at = after + (mcsa_is_among(" item ", name, length) ? option : 0);
    else if (mcsa_is_among(" vert lvert rvert ", name, length))
        mcsa_scan_symbol(scan, '|', 1 + length);
    else if (mcsa_is_among(" def newcommand renewcommand setcounter setlength ", name, length))
        scan->at = after + mcsa_rest_of_line(after);
    else
        mcsa_scan_symbol(scan, command_code(name, length), 1 + length);
}

void mcsa_scan_backslash(mcsa_scanner *scan)
{
    if (scan->in_cell_option && scan->at[1] == '\\') /* as a quoted YAML string has it */
        scan->at++;
    const char *at = scan->at;
    size_t bookdown = mcsa_begins(at, "\\@ref") ? mcsa_bracketed(at + 5, '(', ')') : 0;
    if (isalpha((unsigned char)at[1])) {
        scan_command(scan);
    } else if (bookdown) {
        mcsa_scan_labelled(scan, 5 + bookdown, at + 6, bookdown - 2);
    } else if (!isgraph((unsigned char)at[1])) {
        scan->at++;
    } else if (strchr("([])", at[1])) {
        scan->in_formula = at[1] == '(' || at[1] == '[';
        mcsa_scan_mark(scan, scan->in_formula, 2);
    } else if (at[1] == '\\') {
        bool has_height = at[2] == '[' && isdigit((unsigned char)at[3]);
        scan->at += 2 + (has_height ? mcsa_bracketed(at + 2, '[', ']') : 0);
    } else if (strchr(",;:!/-@&\"", at[1])) {
        scan->at += 2;
    } else if (strchr("{}|", at[1])) {
        mcsa_scan_symbol(scan, command_code(at + 1, 1), 2);
    } else {
        mcsa_scan_symbol(scan, (unsigned char)at[1], 2);
    }
}
