#include "io/doubts.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "io/number.h"

enum { LONGEST_LABEL = 32 };

typedef struct {
    size_t row, line;
    double value;
    char label[LONGEST_LABEL];
} sample;

typedef struct {
    double lowest, next; /* the two lowest values that differ */
    size_t line;         /* of the lowest */
} low_end;

struct mcsa_doubts {
    size_t count, used, nonzero, column;
    double sum, largest; /* of the first column in use, as are the samples */
    sample first, last;
    bool last_is_sum;     /* of the rows above it, and not by chance */
    bool first_is_apart;  /* it may be a heading, and nothing like it has followed */
    bool first_is_hashed; /* its row starts with '#' */
    size_t title_line;    /* of a lone cell below a blank line, or 0 */
    low_end *low;         /* for each column, of its values and then of their negatives */
};

mcsa_doubts *mcsa_doubts_new(mcsa_arena *arena, size_t count)
{
    mcsa_doubts *doubts = MCSA_NEW(arena, mcsa_doubts, 1);
    low_end *low = MCSA_NEW(arena, low_end, 2 * count + 1);
    if (!doubts || !low)
        return NULL;
    *doubts = (mcsa_doubts){.count = count, .low = low};
    return doubts;
}

static mcsa_lines *at_line(mcsa_table *table, size_t line)
{
    table->row.lines.number = line;
    return &table->row.lines;
}

bool mcsa_is_year(double number)
{
    return number >= 1800 && number <= 2200 && number == floor(number);
}

static bool fail_on_heading(mcsa_table *table, size_t line)
{
    return mcsa_lines_fail(at_line(table, line),
                           "this may be a heading or a row of data. If the data start lower, add "
                           "--skip %zu; to keep this row, put a header above it",
                           mcsa_max(line, table->lines_to_skip));
}

bool mcsa_doubt_first_row(mcsa_table *table)
{
    const mcsa_row *row = &table->row;
    size_t numbers = 0, in_sequence = 0, years = 0, words = 0;
    double first = 0, value;
    for (size_t c = 0; c < row->count; c++) {
        words += table->numeric[c] && mcsa_cell_is_word(row->cells[c]);
        if (!mcsa_read_quantity(row->cells[c], &value))
            continue;
        bool whole = !strpbrk(row->cells[c], ".,");
        first = numbers ? first : value;
        years += whole && mcsa_is_year(value);
        in_sequence += whole && value == first + (double)numbers;
        numbers++;
    }
    bool dated = years == numbers && years > 0 && row->count > 1;
    bool numbered = in_sequence == row->count && first == 0;
    table->doubts->first_is_apart = dated || numbered || (in_sequence == 1 && row->count == 1);
    bool surely = in_sequence == numbers && ((dated && numbers > 1) || (numbered && numbers > 2));
    return numbers == 0 || (words == 0 && !surely) || fail_on_heading(table, row->lines.number);
}

bool mcsa_doubt_heading(mcsa_table *table, size_t column)
{
    const char *first = table->names[0], *last = table->names[table->columns - 1];
    bool is_factor = isdigit((unsigned char)*first) && *last && last[strlen(last) - 1] == '*';
    return !is_factor ||
           mcsa_lines_fail(at_line(table, table->header_line),
                           "this may be a heading, or a factor of every number below it. Save the "
                           "numbers in full; to read them as they are, add --skip %zu --column %zu",
                           table->header_line, column + 1);
}

static bool is_summary_word(const char *label)
{
    static const char *const words[] = {
        "total",  "totals",         "grand total", "subtotal",   "sum",   "mean",    "average",
        "avg",    "median",         "sd",          "std",        "stdev", "std dev", "summe",
        "gesamt", "gesamtergebnis", "insgesamt",   "mittelwert", "somme", "moyenne", "suma",
        "soma",   "promedio",       "totale",      "totaal",     "Итого", "合計",    "合计"};
    while (*label == '*')
        label++;
    /* This may be asked of every row, so most words are ruled out by their first two letters. */
    for (size_t i = 0; *label && i < MCSA_COUNT(words); i++)
        if ((label[0] | ' ') == (words[i][0] | ' ') && (label[1] | ' ') == (words[i][1] | ' ') &&
            mcsa_names_match(label, words[i]))
            return true;
    return false;
}

/* Weaker than being a summary word: "North total" or "All regions". */
static bool hints_at_total(const char *label)
{
    char copy[LONGEST_LABEL] = "", *rest;
    strncpy(copy, label, sizeof copy - 1);
    for (char *word = strtok_r(copy, " _(", &rest); word; word = strtok_r(NULL, " _(", &rest))
        if (is_summary_word(word) || mcsa_names_match(word, "all") ||
            mcsa_names_match(word, "overall") || mcsa_names_match(word, "world"))
            return true;
    return false;
}

/* The first cell, or the second beside a nameless index, if it starts with a word or Markdown's *.
 */
static void copy_label(const mcsa_table *table, char *label)
{
    const char *cell = table->row.cells[0];
    if (!*table->names[0] && (unsigned char)*cell < 'A' && *cell != '*')
        cell = table->row.cells[1];
    *label = '\0';
    if ((unsigned char)*cell >= 'A' || *cell == '*')
        strncpy(label, cell, LONGEST_LABEL - 1);
}

static bool fail_on_summary(mcsa_table *table)
{
    const sample *last = &table->doubts->last;
    return mcsa_lines_fail(
        at_line(table, last->line),
        "this row may be a sample, or a total or average of those above it. To "
        "stop before it, add --rows %zu; to keep it, give --rows a larger number",
        last->row - 1);
}

static bool is_near(double value, double target, double tolerance)
{
    return fabs(value - target) <= tolerance * fabs(target);
}

static const double rounding = 1e-9, as_displayed = 5e-3;

/* A row is a summary if its label and its value both say so. For the last row either is enough. */
static bool doubt_summary(mcsa_table *table, double value, bool apart)
{
    mcsa_doubts *doubts = table->doubts;
    const char *label = doubts->last.label;
    double above = (double)doubts->used++, sum = doubts->sum;
    bool is_sum = doubts->nonzero > 1 && is_near(value, sum, as_displayed);
    bool is_mean = above > 1 && is_near(value * above, sum, as_displayed);
    bool stands_out = apart || (*doubts->first.label && !*label);
    doubts->last_is_sum = is_sum && fabs(value) > doubts->largest &&
                          (stands_out || (doubts->nonzero > 2 && is_near(value, sum, rounding)));
    doubts->sum += value;
    doubts->nonzero += value != 0;
    doubts->largest = fabs(value) > doubts->largest ? fabs(value) : doubts->largest;
    bool labelled = is_mean && *label && is_summary_word(label);
    for (size_t c = 0; is_sum && c < table->row.count; c++)
        labelled |= hints_at_total(table->row.cells[c]);
    return !labelled || table->most_rows || fail_on_summary(table);
}

static void note_low(low_end *low, double value, size_t line)
{
    if (value >= low->next)
        return;
    if (value < low->lowest)
        *low = (low_end){value, low->lowest, line};
    else if (value > low->lowest)
        low->next = value;
}

/* Some programs take any line that starts with '#' for a comment. */
static bool doubt_hash(mcsa_table *table)
{
    mcsa_doubts *doubts = table->doubts;
    const char *cell = table->row.cells[0];
    bool hashed = *cell == '#' && !mcsa_cell_is_missing(cell);
    if (doubts->used == 0)
        doubts->first_is_hashed = hashed;
    return hashed == doubts->first_is_hashed || table->most_rows ||
           mcsa_lines_fail(at_line(table, hashed ? table->row.lines.number : doubts->first.line),
                           "this row may be a sample, or a comment. To leave it out, put a space "
                           "after the '#'; to keep it, give --rows a large number");
}

/* A table of statistics, as pandas's describe() and R's summary() make, names two of them running
 * near its top. This is asked before the current row becomes the last. */
static bool doubt_statistics(mcsa_table *table)
{
    enum { NEAR_THE_TOP = 5 };
    char label[LONGEST_LABEL] = "";
    if (table->doubts->used >= NEAR_THE_TOP || table->most_rows)
        return true;
    copy_label(table, label);
    return !is_summary_word(label) || !is_summary_word(table->doubts->last.label) ||
           fail_on_summary(table);
}

bool mcsa_doubt_sample(mcsa_table *table, size_t column, const double *values)
{
    mcsa_doubts *doubts = table->doubts;
    const mcsa_row *row = &table->row;
    if (doubts->title_line && !table->most_rows)
        return mcsa_lines_fail(at_line(table, doubts->title_line),
                               "another table may start here. To stop before it, add --rows %zu; "
                               "to read on, give --rows a larger number",
                               doubts->last.row);
    if (!doubt_hash(table) || !doubt_statistics(table))
        return false;
    for (size_t i = 0; i < doubts->count; i++) {
        note_low(&doubts->low[2 * i], values[i], row->lines.number);
        note_low(&doubts->low[2 * i + 1], -values[i], row->lines.number);
    }
    /* A blank line or a rule sets a row apart. A row with a missing value does not. */
    bool apart = row->lines.number - doubts->last.line > table->rows - doubts->last.row;
    doubts->last.row = table->rows;
    doubts->last.line = row->lines.number;
    doubts->last.value = values[0];
    copy_label(table, doubts->last.label);
    if (doubts->used == 0) {
        doubts->first = doubts->last;
        doubts->column = column;
        doubts->first_is_apart &= table->rows == 1;
    } else if (doubts->first_is_apart) {
        doubts->first_is_apart = table->columns > 1 && mcsa_is_year(doubts->first.value)
                                     ? !mcsa_is_year(values[0])
                                     : strpbrk(row->cells[column], ".,") != NULL;
    }
    return doubt_summary(table, values[0], apart);
}

bool mcsa_doubt_gap(mcsa_table *table, size_t column)
{
    mcsa_doubts *doubts = table->doubts;
    const mcsa_row *row = &table->row;
    size_t line = row->lines.number;
    if (row->count > 1 || !mcsa_cell_is_word(row->cells[0]) || column == 0 || doubts->used == 0)
        return true;
    if (!doubts->title_line && line > doubts->last.line + table->rows - doubts->last.row)
        doubts->title_line = line;
    /* pandas names its index below several rows of headings, which may be numbers. */
    return table->rows > 2 || *table->names[0] || table->columns < 3 || table->most_rows ||
           mcsa_lines_fail(
               &table->row.lines,
               "the row above may be data or more of the header. To start below this "
               "line, add --skip %zu --column %zu; to keep it, give --rows a large number",
               line, column + 1);
}

/* -99, 999.9 and the like, far beyond every other value. */
static bool doubt_code(mcsa_table *table, low_end low, bool negated)
{
    const double least = negated ? 999.9 : 99;
    mcsa_digits code = mcsa_in_full(negated ? -low.lowest : low.lowest);
    return table->missing || -low.lowest < least || low.next < low.lowest / 2 ||
           code.text[strspn(code.text, "-9.")] ||
           mcsa_lines_fail(at_line(table, low.line),
                           "%s may be a sample, or stand for a missing one. To leave it out, add "
                           "--missing %s; to keep it, add --missing NA",
                           code.text, code.text);
}

bool mcsa_doubt_end(mcsa_table *table)
{
    const mcsa_doubts *doubts = table->doubts;
    const sample *first = &doubts->first;
    if (doubts->used == 0)
        return mcsa_lines_fail(at_line(table, 0), "there are no rows of numbers%s",
                               table->skipped ? ": each has a missing value" : "");
    /* Above a single column, a whole number is a heading only as pandas's 0 or a count of rows. */
    bool heads = table->columns > 1 || first->value == 0 ||
                 (doubts->used > 3 && first->value == (double)doubts->used - 1);
    if (doubts->used > 2 && doubts->first_is_apart && heads)
        return fail_on_heading(table, first->line);
    for (size_t i = 0; i < 2 * doubts->count; i++)
        if (doubts->used > 1 && !doubt_code(table, doubts->low[i], i % 2))
            return false;
    if (doubts->used == 1 || table->most_rows)
        return true;
    if ((doubts->last_is_sum && table->header_line) || is_summary_word(doubts->last.label))
        return fail_on_summary(table);
    return doubts->nonzero < 3 || !hints_at_total(first->label) ||
           !is_near(first->value, doubts->sum - first->value, as_displayed) ||
           mcsa_lines_fail(at_line(table, first->line),
                           "this row may be a sample, or the total of those below it. To start "
                           "below it, add --skip %zu --column %zu; to keep it, give --rows a large "
                           "number",
                           first->line, doubts->column + 1);
}
