#include "io/layout.h"

#include <string.h>

#include "io/number.h"

enum { LINES_JUDGED = 200 };

/* For a single column: a character that separates nothing. */
enum { NO_SEPARATOR = '\x1f' };

/* In order of preference. */
static const char separators[] = {'\t', ';', ',', '|', NO_SEPARATOR, ' ', '\0'};

bool mcsa_layout_peek(mcsa_row *row, bool *comment)
{
    while (row->lines.number < LINES_JUDGED && mcsa_lines_next(&row->lines)) {
        if ((*comment = mcsa_is_comment(row->lines.text))) {
            if (row->lines.text[0] != '#')
                continue;
            row->lines.text[0] = ' ';
        }
        if (mcsa_row_split(row) && row->count > 0)
            return true;
        row->lines.status.code = MCSA_OK;
    }
    return false;
}

static void rewind_to(mcsa_row *row, mcsa_lines preview, char separator)
{
    row->lines = preview;
    row->separator = separator;
}

/* A number, or what stands where one is lacking: NA, Inf, #DIV/0! and so on. */
static bool is_datum(const char *cell)
{
    double value;
    return mcsa_read_quantity(cell, &value) || (*cell && mcsa_cell_is_missing(cell)) ||
           (*cell == '#' && strpbrk(cell, "!?"));
}

static bool holds_data(const mcsa_row *row)
{
    for (size_t c = 0; c < row->count; c++)
        if (is_datum(row->cells[c]))
            return true;
    return false;
}

/* The separator that splits most rows of data, or 0. It takes twice as many to beat a preferred
 * one, since decimal commas split rows too. */
static char likely_separator(mcsa_row *row, mcsa_lines preview)
{
    char best = 0;
    size_t most = 0;
    for (const char *separator = separators; *separator; separator++) {
        size_t rows = 0;
        rewind_to(row, preview, *separator);
        for (bool comment; mcsa_layout_peek(row, &comment);)
            rows += !comment && holds_data(row) && (row->width > 1 || *separator == NO_SEPARATOR);
        if (rows > 2 * most) {
            most = rows;
            best = *separator;
        }
    }
    return best;
}

static mcsa_layout by_names(mcsa_row *row, mcsa_lines preview, const char *const *expected,
                            char likely)
{
    mcsa_layout best = {.separator = (char)(likely ? likely : ',')};
    size_t most = 1;
    for (const char *separator = separators; *separator; separator++) {
        /* Spaces would find names inside any sentence. */
        if (*separator == ' ' && likely && likely != ' ')
            break;
        rewind_to(row, preview, *separator);
        for (bool comment; mcsa_layout_peek(row, &comment);) {
            size_t score = row->width > 1 && *separator != ' ' && !comment;
            for (const char *const *name = expected; *name; name++) {
                size_t c = 0;
                while (c < row->count &&
                       !(*row->cells[c] && mcsa_names_match(row->cells[c], *name)))
                    c++;
                score += c < row->count ? 2 : 0;
            }
            if (score > most) {
                most = score;
                best = (mcsa_layout){*separator, row->lines.number, false};
            }
        }
    }
    return best;
}

/* pandas heads columns that have no names ",0,1". */
static bool is_numbered_header(const mcsa_row *row)
{
    double value;
    for (size_t c = 1; c < row->count; c++)
        if (!mcsa_read_number(row->cells[c], &value) || value != (double)c - 1)
            return false;
    return !*row->cells[0];
}

/* Such as "12kg" or "about 1.5", which must not be dropped as if it were a heading. */
static bool is_spoilt_number(const char *cell, bool follows_heading)
{
    const char *last_word = strrchr(cell, ' ');
    if (last_word && is_datum(last_word + 1) && (follows_heading || strchr(last_word, '.')))
        return true;
    bool full_width_digit = strncmp(cell, "\uff10", 3) >= 0 && strncmp(cell, "\uff19", 3) <= 0;
    /* A title, which has several words, may start with a number. */
    return (follows_heading || !last_word) &&
           (full_width_digit || strspn(cell + strspn(cell, "+-.$<>~('"), "0123456789") > 0);
}

/* With no heading above it, a row may be the header though a cell starts like a number, as "5km"
 * does. It takes a cell with no letters, such as "1,234.5", to rule that out. */
static bool holds_spoilt_number(const mcsa_row *row, bool below_heading)
{
    for (size_t c = 0; c < row->count; c++) {
        const char *cell = row->cells[c];
        if (is_spoilt_number(cell, false) && !is_datum(cell) &&
            (below_heading || !cell[strspn(cell, "+-$()0123456789,.\u00a0")]))
            return true;
    }
    return false;
}

typedef struct {
    size_t line, width, count;
    bool comment, sentence;
    size_t faulty_rows; /* that follow it directly */
} heading;

static bool is_next(const mcsa_row *row, heading above)
{
    return row->lines.number == above.line + above.faulty_rows + 1;
}

/* Whether a row with no numbers is the header, rather than the heading above it. If the two have
 * the same shape, the lower may be a faulty row of data, and is left to be reported as one. */
static bool supersedes(const mcsa_row *row, bool comment, heading above)
{
    bool typed = above.line && !above.comment;
    bool alike = typed && is_next(row, above) && row->width == above.width;
    if (comment)
        return !typed;
    if (row->width == 1)
        return !is_spoilt_number(row->cells[0], alike) && (!alike || above.sentence);
    return (typed && row->count > above.count) || (!alike && !holds_spoilt_number(row, typed));
}

static size_t line_above_numbers(mcsa_row *row)
{
    heading header = {0};
    size_t widest = 0;
    bool seen_data = false;
    for (bool comment; mcsa_layout_peek(row, &comment); widest = mcsa_max(widest, row->count)) {
        bool data = !comment && holds_data(row) && (seen_data || !is_numbered_header(row));
        /* Numbers above a wider heading were details such as "Year,2024". */
        if (!data &&
            (seen_data ? !comment && row->count > widest : supersedes(row, comment, header))) {
            header = (heading){row->lines.number,
                               row->width,
                               row->count,
                               comment,
                               strchr(row->cells[0], ' ') != NULL,
                               0};
            seen_data = false;
        } else if (!data && is_next(row, header)) {
            header.faulty_rows++;
        }
        seen_data = seen_data || data;
    }
    return header.line;
}

/* Compares the header with the row below it. Right under a single heading, commas are decimal. */
static void fit_header(mcsa_row *row, mcsa_layout *layout)
{
    bool comment, header_is_comment = false;
    while (row->lines.number < layout->header_line && mcsa_layout_peek(row, &header_is_comment))
        continue;
    size_t headings = row->width;
    do {
        if (!mcsa_layout_peek(row, &comment))
            return;
    } while (comment);
    layout->row_names = row->width == headings + 1 && strcmp(row->cells[0], "1") == 0 &&
                        (row->separator == '\t' || row->lines.text[0] == '"');
    bool adjacent = row->lines.number == layout->header_line + 1;
    if (header_is_comment && row->width != headings)
        layout->header_line = 0;
    else if (!layout->row_names && headings == 1 && (adjacent || row->width == 1))
        layout->separator = NO_SEPARATOR;
}

mcsa_layout mcsa_layout_find(mcsa_row *row, mcsa_lines preview, const char *const *expected)
{
    char likely = likely_separator(row, preview);
    mcsa_layout layout = {.separator = (char)(likely ? likely : ',')};
    rewind_to(row, preview, layout.separator);
    if (expected)
        layout = by_names(row, preview, expected, likely);
    else
        layout.header_line = line_above_numbers(row);
    rewind_to(row, preview, layout.separator);
    if (layout.header_line)
        fit_header(row, &layout);
    return layout;
}
