#include "io/readers.h"

#include <ctype.h>
#include <string.h>

#include "io/number.h"

enum { LINES_JUDGED = 200 };

/* For a single column: a character that separates nothing. */
enum { NO_SEPARATOR = '\x1f' };

/* In order of preference. */
static const char separators[] = {'\t', ';', ',', '|', NO_SEPARATOR, ' ', '\0'};

/* What is known of one row. */
typedef struct {
    size_t line, width, count;
    size_t names; /* how many of the expected ones it has */
    bool comment;
    bool number;    /* it has one, or a mark for a missing one */
    bool data;      /* the same, or a cell such as $10 */
    bool with_unit; /* a cell such as "5 km" may be a heading or a number */
    bool sentence;  /* its last cell has several words */
    bool quoted;    /* it starts with a quote */
    double first;   /* its first cell, or -1 if that is no number */
} outline;

typedef struct {
    char separator;
    size_t count;
    outline rows[LINES_JUDGED];
} page;

static const outline *end_of(const page *top)
{
    return top->rows + top->count;
}

static bool peek(mcsa_row *row, size_t lines_above, bool *comment, bool *quoted)
{
    while (row->lines.number < lines_above + LINES_JUDGED && mcsa_lines_next(&row->lines)) {
        *quoted = row->lines.text[0] == '"';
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

bool mcsa_dialect_peek(mcsa_row *row, mcsa_lines preview, bool *comment)
{
    bool quoted;
    return peek(row, preview.number, comment, &quoted);
}

static bool has_name(const mcsa_row *row, const char *name)
{
    for (size_t c = 0; c < row->count; c++)
        if (*row->cells[c] && mcsa_names_match(row->cells[c], name))
            return true;
    return false;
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

static bool has_letter(const char *cell)
{
    while (*cell && !isalpha((unsigned char)*cell))
        cell++;
    return *cell != '\0';
}

static void note_cell(outline *row, const char *cell)
{
    double value;
    if (mcsa_read_quantity(cell, &value) || (*cell && mcsa_cell_is_missing(cell))) {
        row->data = row->number = true;
    } else if (mcsa_cell_is_amount(cell)) {
        bool unit = strpbrk(cell, "0123456789") && *cell != '#' && has_letter(cell);
        row->with_unit |= unit;
        row->data |= !unit;
    }
}

static void read_page(mcsa_row *row, mcsa_lines preview, char separator,
                      const char *const *expected, page *top)
{
    row->lines = preview;
    row->separator = top->separator = separator;
    top->count = 0;
    bool seen_data = false;
    for (bool comment, quoted; peek(row, preview.number, &comment, &quoted);) {
        outline *seen = &top->rows[top->count++];
        *seen = (outline){row->lines.number,
                          row->width,
                          row->count,
                          .comment = comment,
                          .sentence = strchr(row->cells[row->count - 1], ' ') != NULL,
                          .quoted = quoted};
        if (!mcsa_read_number(row->cells[0], &seen->first))
            seen->first = -1;
        for (const char *const *name = expected; name && *name; name++)
            seen->names += has_name(row, *name);
        if (comment || (!seen_data && is_numbered_header(row)))
            continue;
        for (size_t c = 0; c < row->count; c++)
            note_cell(seen, row->cells[c]);
        seen_data |= seen->data;
    }
}

/* The separator that splits most rows of data, or 0. It takes twice as many to beat a preferred
 * one, since decimal commas split rows too. */
static char likely_separator(mcsa_row *row, mcsa_lines preview, page *top)
{
    char best = 0;
    size_t most = 0;
    for (const char *separator = separators; *separator; separator++) {
        size_t split = 0;
        read_page(row, preview, *separator, NULL, top);
        for (const outline *each = top->rows; each < end_of(top); each++)
            split += each->number && (each->width > 1 || *separator == NO_SEPARATOR);
        if (split > 2 * most) {
            most = split;
            best = *separator;
        }
    }
    return best;
}

/* Numbers above a wider heading, with wider data below it, are details such as "Year,2024". */
static const outline *first_data(const page *top)
{
    const outline *first = end_of(top);
    size_t widest = 0;
    bool wider_heading = false;
    for (const outline *each = top->rows; each < end_of(top); each++) {
        bool wider = each->count > widest && !each->comment;
        if (!each->data) {
            wider_heading |= wider;
            continue;
        }
        if (widest == 0 || (wider && wider_heading))
            first = each;
        widest = mcsa_max(widest, each->count);
        wider_heading = false;
    }
    return first;
}

/* The row with most of the expected names, under any separator. Leaves that one's page in `top`. */
static const outline *header_by_names(mcsa_row *row, mcsa_lines preview,
                                      const char *const *expected, char likely, page *top)
{
    char best = top->separator;
    const outline *header = NULL;
    size_t most = 1;
    /* Spaces would find names inside any sentence. */
    const char *last = strchr(separators, likely && likely != ' ' ? ' ' : '\0');
    for (const char *separator = separators; separator < last; separator++) {
        read_page(row, preview, *separator, expected, top);
        const outline *data = first_data(top);
        for (const outline *each = top->rows; each < end_of(top); each++) {
            bool looks_like_table = each->width > 1 && *separator != ' ' && !each->comment;
            size_t score = 2 * each->names + looks_like_table;
            /* A title may use a column's name too. */
            bool nearer = each + 1 == data && data < end_of(top) && each->width > 1 && each->names;
            if (score > most || (score == most && nearer && *separator == best)) {
                most = score;
                best = *separator;
                header = each;
            }
        }
    }
    read_page(row, preview, best, expected, top);
    return header;
}

/* The most cells that are filled in any row from this one on. */
static size_t widest_from(const page *top, const outline *first)
{
    size_t widest = 0;
    for (const outline *each = first; each < end_of(top); each++)
        widest = each->comment ? widest : mcsa_max(widest, each->count);
    return widest;
}

/* Of two rows that head as many columns, the lower is the header only if the upper is set apart as
 * a title, or may be any prose, as it may between spaces. Otherwise it is left to be read as a row,
 * so that no fault in it is hidden. */
static bool is_title(const outline *upper, const outline *lower, bool apart)
{
    bool one_phrase = upper->sentence && upper->count == 1;
    return !lower->with_unit && (apart || one_phrase || upper->width != lower->width);
}

/* The row above the data that heads most of its columns; or else a comment, as NumPy writes. */
static const outline *header_above_data(const page *top)
{
    const outline *data = first_data(top), *header = NULL;
    size_t columns = widest_from(top, data < end_of(top) ? data : top->rows), most = 0;
    bool gap = false;
    for (const outline *each = top->rows; each < data; each++) {
        gap |= each > top->rows && each->line > each[-1].line + 1;
        if (each->comment || each->data || (each->with_unit && each->count == 1))
            continue;
        size_t headed = mcsa_min(each->count, columns);
        /* Decimal commas split the numbers under a lone heading, and a comma splits a title. */
        bool lone = top->separator == ',' && each->width == 1 && each + 1 == data && columns == 2;
        if (!header || headed > most || (lone && header->sentence) ||
            (headed == most && is_title(header, each, gap || top->separator == ' '))) {
            header = each;
            most = headed;
            gap = false;
        }
    }
    return !header && data > top->rows && data[-1].comment ? data - 1 : header;
}

/* Whether every row has one cell more than the header, and whether those cells count the rows. */
static bool has_extra_column(const page *top, const outline *header, bool *counts)
{
    double rows = 0, first = 0;
    *counts = true;
    for (const outline *each = header + 1; each < end_of(top); each++) {
        if (each->comment)
            continue;
        if (each->width != header->width + 1)
            return false;
        first = rows > 0 ? first : each->first;
        *counts = *counts && each->first == first + rows;
        rows++;
    }
    *counts = *counts && rows > 1 && (first == 0 || first == 1);
    return true;
}

/* The line above the run of equal rows that ends the page. */
static size_t line_above_last_run(const page *top)
{
    const outline *first = end_of(top) - 1;
    while (first > top->rows && first[-1].data && first[-1].width == first->width)
        first--;
    return first->line - 1;
}

/* Compares the header with the rows below it. */
static bool fit_header(const page *top, const outline *header, mcsa_lines *lines,
                       mcsa_dialect *dialect)
{
    const outline *below = header + 1;
    while (below < end_of(top) && below->comment)
        below++;
    dialect->header_line = lines->number = header->line;
    if (below == end_of(top))
        return true;
    if (header->comment && header->width != below->width) {
        dialect->header_line = 0;
        return true;
    }
    bool counts, extra = has_extra_column(top, header, &counts);
    /* A separator at the end of every row adds no column. */
    extra = extra && widest_from(top, below) > header->width;
    bool inside_number = top->separator == ',' || (top->separator == ' ' && header->width == 1);
    dialect->row_names = extra && (below->quoted || (!inside_number && below->first == 1));
    if (dialect->row_names)
        return true;
    if (extra && counts && header->width == 1 && top->separator == ',')
        return mcsa_lines_fail(lines,
                               "below this heading, a comma may follow a row number or mark "
                               "decimals. For row numbers, add --skip %zu --column 2; for "
                               "decimals, write them with points",
                               header->line);
    if (header->width == 1 && (below->line == header->line + 1 || below->width == 1))
        dialect->separator = NO_SEPARATOR;
    if (dialect->separator != ' ' || header->width == below->width ||
        header->width == widest_from(top, below))
        return true;
    return mcsa_lines_fail(lines,
                           "these %zu words do not match the cells below, so they may be prose or "
                           "a header. If the numbers start on line %zu, add --skip %zu and choose "
                           "a column by its position",
                           header->width, dialect->lines_to_skip + 1, dialect->lines_to_skip);
}

mcsa_status mcsa_dialect_find(mcsa_row *row, mcsa_lines preview, const char *const *expected,
                              mcsa_dialect *dialect)
{
    page top;
    char likely = likely_separator(row, preview, &top);
    read_page(row, preview, (char)(likely ? likely : ','), NULL, &top);
    const outline *header =
        expected ? header_by_names(row, preview, expected, likely, &top) : header_above_data(&top);
    *dialect =
        (mcsa_dialect){top.separator, .lines_to_skip = top.count ? line_above_last_run(&top) : 0};
    if (header)
        fit_header(&top, header, &preview, dialect);
    return preview.status;
}
