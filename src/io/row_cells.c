/* What a cell means: a number, a missing value or a name. */
#include <ctype.h>
#include <string.h>

#include "io/number.h"
#include "io/row.h"

static bool could_mark_thousands(const char *cell, const char *mark)
{
    cell += strcspn(cell, "0123456789");
    return *cell != '0' && mark > cell && mark - cell <= 3 && strspn(mark + 1, "0123456789") == 3 &&
           !mark[4];
}

/* A file has one decimal mark. The comma goes with semicolons and the point with anything else;
 * the other is believed once some number shows that it does not separate thousands. */
static bool accept_mark(mcsa_row *row, const char *cell, const char *what)
{
    const char *mark = cell;
    while (*mark && *mark != '.' && *mark != ',')
        mark++;
    if (!*mark)
        return true;
    if (row->marks.decimal && row->marks.decimal != *mark)
        return mcsa_lines_fail(&row->lines,
                               "%s is '%.40s', but earlier numbers have '%c' as their decimal "
                               "mark; use one mark, and no thousands separators",
                               what, cell, row->marks.decimal);
    row->marks.decimal = *mark;
    row->marks.clear = row->marks.clear || (*mark == ',') == (row->separator == ';') ||
                       !could_mark_thousands(cell, mark);
    if (!row->doubtful_line)
        row->doubtful_line = row->lines.number;
    return true;
}

bool mcsa_row_number(mcsa_row *row, size_t cell, const char *what, double *value)
{
    const char *text = row->cells[cell];
    if (row->marks.decimal != ',' && mcsa_read_padded_number(text, value))
        return row->marks.clear || accept_mark(row, text, what);
    if (mcsa_read_quantity(text, value))
        return accept_mark(row, text, what);
    if (!*text)
        return mcsa_lines_fail(&row->lines, "%s is missing", what);
    return mcsa_lines_check_text(&row->lines, text) &&
           mcsa_lines_fail(
               &row->lines, "%s is '%.40s', which is not a finite number%s", what, text,
               strpbrk(text, "123456789")
                   ? "; write it plainly, as in -1234.5, with no units or thousands separators"
                   : "");
}

bool mcsa_cell_is_missing(const char *cell)
{
    static const char *const marks[] = {"NA", "NaN", "null", "None", "Inf", "Infinity", NULL};
    return !*cell ||
           (!isdigit((unsigned char)cell[*cell == '-']) && mcsa_name_is_among(cell, marks));
}

/* An apostrophe counts, as in s and s'. */
static const char *skip_punctuation(const char *text)
{
    while (*text && (unsigned char)*text < 0x80 && !isalnum((unsigned char)*text) && *text != '\'')
        text++;
    return text;
}

bool mcsa_names_match(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_punctuation(a);
        b = skip_punctuation(b);
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

bool mcsa_name_is_among(const char *name, const char *const *list_ending_in_null)
{
    for (const char *const *each = list_ending_in_null; *each; each++)
        if (mcsa_names_match(name, *each))
            return true;
    return false;
}
