#include "io/row.h"

#include <csv.h>
#include <endian.h>
#include <string.h>

/* libcsv splits the rows that need a parser: those with a quote or a line break inside a cell. */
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
    if (!row->cells || !row->unquoter)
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

/* Copies up to the end of the text or the first `stop`, and gives the length. Going eight bytes at
 * a time saves a mispredicted branch on each cell; both buffers have room for the excess. */
static size_t copy_until(char *to, const char *from, uint64_t stop)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    for (size_t length = 0;; length += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, from + length, sizeof word);
        memcpy(to + length, &word, sizeof word);
        uint64_t bytes = le64toh(word), others = bytes ^ (stop * ones);
        /* (x - 1) & ~x has its top bit set only for a zero byte. */
        uint64_t found = (((bytes - ones) & ~bytes) | ((others - ones) & ~others)) & (ones << 7);
        if (found)
            return length + (size_t)__builtin_ctzll(found) / 8;
    }
}

/* Gives up at a quoted cell that does more than enclose plain text. */
static bool split_plain(mcsa_row *row)
{
    char *kept = row->room, separator = row->separator;
    for (const char *text = row->lines.text;; text++) {
        while (*text == ' ')
            text++;
        size_t length;
        if (*text == '"') {
            text += 1 + (length = copy_until(kept, text + 1, '"'));
            if (*text++ != '"' || (*text && *text != separator))
                return false;
        } else {
            text += length = copy_until(kept, text, (unsigned char)separator);
        }
        add_cell(row, kept, kept + length);
        kept += length + 1;
        if (!*text)
            return true;
    }
}

bool mcsa_row_split(mcsa_row *row)
{
    for (char *tab = row->lines.text; row->separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    clear(row);
    if (!split_plain(row)) {
        clear(row);
        if (!split_quoted(row))
            return false;
    }
    return row->width <= MCSA_MOST_COLUMNS ||
           mcsa_lines_fail(&row->lines, "a row may hold at most %d cells", MCSA_MOST_COLUMNS);
}

bool mcsa_is_comment(const char *line)
{
    if (line[0] == '#')
        return line[1] == ' ' || !line[1];
    return (line[0] == '`' && !strncmp(line, "```", 3)) ||
           (line[0] == 's' && line[1] == 'e' && !strncmp(line, "sep=", 4) && strlen(line) == 5);
}

bool mcsa_row_next(mcsa_row *row)
{
    while (mcsa_lines_next(&row->lines))
        if (!mcsa_is_comment(row->lines.text) && mcsa_row_split(row) && row->count > 0)
            return true;
    if (row->doubtful_line && !row->marks.clear) {
        row->lines.number = row->doubtful_line;
        mcsa_lines_fail(&row->lines,
                        "the '%c' in numbers such as 1%c234 may mark decimals or thousands; save "
                        "with commas between cells, decimal points and no thousands separators",
                        row->marks.decimal, row->marks.decimal);
    }
    return false;
}
