#include "io/row.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

#include "io/number.h"

static const char digits[] = "0123456789";

/* libcsv splits the rows that need a parser: those with a quote or a line break inside a cell.
 * Sending plain rows through it too makes `mcsa mean` take 1.6 times as long. */
struct mcsa_unquoter {
    struct csv_parser parser;
    bool row_ended;
    size_t used;
};

static void free_parser(void *parser)
{
    csv_free(parser);
}

mcsa_status mcsa_row_start(mcsa_arena *arena, mcsa_lines lines, char separator, mcsa_row *row)
{
    *row = (mcsa_row){.lines = lines,
                      .separator = separator,
                      .cells = MCSA_NEW(arena, const char *, MCSA_MOST_COLUMNS + 1),
                      .unquoter = MCSA_NEW(arena, struct mcsa_unquoter, 1),
                      .room = MCSA_NEW(arena, char, MCSA_LINE_ROOM)};
    if (!row->cells || !row->unquoter || !row->room)
        return mcsa_no_memory();
    for (size_t c = 0; c <= MCSA_MOST_COLUMNS; c++)
        row->cells[c] = "";
    csv_init(&row->unquoter->parser, CSV_STRICT);
    mcsa_adopt(arena, &row->unquoter->parser, free_parser);
    return mcsa_arena_status(arena);
}

/* Spaces, tabs and no-break spaces. */
static void trim(char **start, char **end)
{
    while (*start < *end && (**start == ' ' || **start == '\t' || !strncmp(*start, "\u00a0", 2)))
        *start += **start == '\xc2' ? 2 : 1;
    while (*start < *end && ((*end)[-1] == ' ' || (*end)[-1] == '\t' ||
                             (*end - *start > 1 && !strncmp(*end - 2, "\u00a0", 2))))
        *end -= (*end)[-1] == '\xa0' ? 2 : 1;
    **end = '\0';
}

static inline void add_cell(mcsa_row *row, char *start, char *end)
{
    *end = '\0';
    if (start < end && ((signed char)*start <= ' ' || (signed char)end[-1] <= ' '))
        trim(&start, &end);
    if (start == end && row->separator == ' ')
        return;
    if (row->width++ >= MCSA_MOST_COLUMNS || start == end)
        return;
    row->cells[row->width - 1] = start;
    row->count = row->width;
}

static void keep_cell(void *cell, size_t size, void *context)
{
    mcsa_row *row = context;
    char *kept = row->room + row->unquoter->used;
    if (size > 0)
        memcpy(kept, cell, size);
    row->unquoter->used += size + 1;
    add_cell(row, kept, kept + size);
}

static void end_row(int ending, void *unquoting_row)
{
    (void)ending;
    ((mcsa_row *)unquoting_row)->unquoter->row_ended = true;
}

static bool split_quoted(mcsa_row *row)
{
    mcsa_lines *lines = &row->lines;
    struct mcsa_unquoter *unquoter = row->unquoter;
    csv_fini(&unquoter->parser, NULL, NULL, NULL);
    csv_set_delim(&unquoter->parser, (unsigned char)row->separator);
    unquoter->row_ended = false;
    unquoter->used = 0;
    size_t first_line = lines->number, total = 0;
    do {
        size_t size = lines->length + 1;
        lines->text[lines->length] = '\n';
        if ((total += size) > MCSA_LONGEST_LINE + 1 ||
            csv_parse(&unquoter->parser, lines->text, size, keep_cell, end_row, row) != size)
            break;
        if (unquoter->row_ended)
            return true;
    } while (mcsa_lines_next(lines));
    size_t last_line = lines->number;
    lines->number = first_line;
    mcsa_lines_fail(lines, "a quoted cell is not closed where it should be");
    lines->number = last_line;
    return false;
}

static void clear(mcsa_row *row)
{
    while (row->count > 0)
        row->cells[--row->count] = "";
    row->width = 0;
}

/* Gives up at a quoted cell that does more than enclose plain text. The cells are cut out of a copy
 * of the line, since searching memory that has just been written is slow. */
static bool split_plain(mcsa_row *row, const char *line)
{
    size_t length = row->lines.length;
    char *copy = memcpy(row->room, line, length);
    for (size_t start = 0; start <= length;) {
        while (start < length && line[start] == ' ')
            start++;
        bool quoted = start < length && line[start] == '"';
        start += quoted;
        const char *found = memchr(line + start, quoted ? '"' : row->separator, length - start);
        size_t end = found ? (size_t)(found - line) : length;
        if (quoted && (!found || (end + 1 < length && line[end + 1] != row->separator)))
            return false;
        add_cell(row, copy + start, copy + end);
        start = end + quoted + 1;
    }
    return true;
}

static bool split(mcsa_row *row, const char *line)
{
    for (char *tab = row->lines.text; row->separator == ' ' && (tab = strchr(tab, '\t'));) {
        *tab = ' ';
        line = row->lines.text;
    }
    clear(row);
    if (!split_plain(row, line)) {
        clear(row);
        if (!split_quoted(row))
            return false;
    }
    return row->width <= MCSA_MOST_COLUMNS ||
           mcsa_lines_fail(&row->lines, "a row may hold at most %d cells", MCSA_MOST_COLUMNS);
}

bool mcsa_row_split(mcsa_row *row)
{
    return split(row, row->lines.text);
}

static bool starts_as_number(const char *text)
{
    char first = text[*text == '-'];
    return first >= '0' && first <= '9';
}

/* As Markdown and SQL clients draw under a header. */
static bool is_rule(const char *line)
{
    size_t strokes = 0;
    for (; *line; line++)
        if (*line == '-' || *line == '=' || *line == '_')
            strokes++;
        else if (*line != '|' && *line != '+' && *line != ':' && *line != ' ')
            return false;
    return strokes >= 3;
}

bool mcsa_is_comment(const char *line)
{
    if (starts_as_number(line))
        return false;
    if (line[0] == '#')
        return line[1] == ' ' || !line[1];
    return is_rule(line) || (line[0] == '`' && !strncmp(line, "```", 3)) ||
           (line[0] == 's' && line[1] == 'e' && !strncmp(line, "sep=", 4) && strlen(line) == 5);
}

bool mcsa_row_next(mcsa_row *row)
{
    while (mcsa_lines_next(&row->lines))
        if (!mcsa_is_comment(row->lines.text) && split(row, row->lines.source) && row->count > 0)
            return true;
    return mcsa_row_end(row);
}

bool mcsa_row_end(mcsa_row *row)
{
    if (row->decimals.ambiguous_line && !row->decimals.is_clear) {
        row->lines.number = row->decimals.ambiguous_line;
        mcsa_lines_fail(&row->lines,
                        "the '%c' in numbers such as 1%c234 may mark decimals or thousands; save "
                        "with commas between cells, decimal points and no thousands separators",
                        row->decimals.mark, row->decimals.mark);
    }
    return false;
}

static bool could_mark_thousands(const char *cell, const char *mark)
{
    cell += strcspn(cell, digits);
    return *cell != '0' && mark > cell && mark - cell <= 3 && strspn(mark + 1, digits) == 3 &&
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
    if (row->decimals.mark && row->decimals.mark != *mark)
        return mcsa_lines_fail(&row->lines,
                               "%s is '%.40s', but earlier numbers have '%c' as their decimal "
                               "mark; use one mark, and no thousands separators",
                               what, cell, row->decimals.mark);
    row->decimals.mark = *mark;
    row->decimals.is_clear = row->decimals.is_clear || (*mark == ',') == (row->separator == ';') ||
                             !could_mark_thousands(cell, mark);
    if (!row->decimals.ambiguous_line)
        row->decimals.ambiguous_line = row->lines.number;
    return true;
}

bool mcsa_row_number(mcsa_row *row, size_t cell, const char *what, double *value)
{
    const char *text = row->cells[cell];
    if (row->decimals.mark != ',' && mcsa_read_number(text, value))
        return row->decimals.is_clear || accept_mark(row, text, what);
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

/* As R, pandas, SQL, SAS, Weka and spreadsheets write them. "Na" is sodium, and "-" is an
 * accountant's zero. */
bool mcsa_cell_is_missing(const char *cell)
{
    static const char *const marks[] = {"",     "NA",   "na",  "N/A",  "n/a", "#N/A",
                                        "<NA>", "NaN",  "nan", "-nan", "NAN", "NULL",
                                        "null", "None", ".",   "?",    "\\N"};
    if (starts_as_number(cell))
        return false;
    for (size_t i = 0; i < MCSA_COUNT(marks); i++)
        if (strcmp(cell, marks[i]) == 0)
            return true;
    return false;
}

/* Past digits in groups, and their decimals: 1,234.5 or 1 234,5, but not all of 02.01.2024. */
static const char *skip_grouped_number(const char *text)
{
    for (text += strspn(text, digits);;) {
        const char *group = text + strspn(text, ".,' \u00a0\u202f\u2019");
        size_t length = strspn(group, digits);
        bool lakhs = length == 2 && group[length] == ',';
        if (length == 0)
            return text;
        text = group + length;
        if (length != 3 && !lakhs)
            return text;
    }
}

bool mcsa_cell_is_amount(const char *cell)
{
    static const char *const infinities[] = {"Inf", "Infinity", NULL};
    double value;
    const char *number =
        cell + strspn(cell, "+-.$<>~(' \u00a0\u2212\u00a3\u00a5\u20ac\u20b9\u20a9\u20bd");
    bool formula_error = *cell == '#' && strpbrk(cell, "!?");
    bool full_width = strncmp(cell, "\uff10", 3) >= 0 && strncmp(cell, "\uff19", 3) <= 0;
    const char *last_word = strrchr(cell, ' ');
    bool ends_in_decimals =
        last_word && strpbrk(last_word, ".,") && mcsa_read_quantity(last_word + 1, &value);
    if (formula_error || full_width || ends_in_decimals || mcsa_read_quantity(cell, &value) ||
        mcsa_name_is_among(cell, infinities))
        return true;
    return isdigit((unsigned char)*number) && !strpbrk(skip_grouped_number(number), digits);
}

bool mcsa_cell_is_logical(const char *cell)
{
    return strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0;
}

bool mcsa_read_flag(const char *cell, bool *flag)
{
    double value;
    if (mcsa_read_quantity(cell, &value)) {
        *flag = value == 1;
        return value == 0 || value == 1;
    }
    *flag = !strcasecmp(cell, "true") || !strcasecmp(cell, "yes") || !strcasecmp(cell, "x");
    return *flag || !strcasecmp(cell, "false") || !strcasecmp(cell, "no");
}

bool mcsa_cell_is_word(const char *cell)
{
    return !mcsa_cell_is_missing(cell) && !mcsa_cell_is_amount(cell);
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
