#include "io/readers.h"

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

typedef struct mcsa_screen {
    size_t count, used, nonzero, column;
    double sum, largest; /* of the first column in use, as are the samples */
    sample first, last;
    bool last_is_sum;     /* of the rows above it, and not by chance */
    bool first_is_apart;  /* it may be a heading, and nothing like it has followed */
    bool first_is_hashed; /* its row starts with '#' */
    size_t title_line;    /* of a lone cell below a blank line, or 0 */
    low_end *low;         /* for each column, of its values and then of their negatives */
} screen;

screen *mcsa_screen_new(mcsa_arena *arena, size_t count, size_t column)
{
    screen *seen = MCSA_NEW(arena, screen, 1);
    low_end *low = MCSA_NEW(arena, low_end, 2 * count + 1);
    if (!seen || !low)
        return NULL;
    *seen = (screen){.count = count, .column = column, .low = low};
    return seen;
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

/* With --rows the user has said that every row is data, unless no header stands above this one. */
static bool refuse_above(mcsa_table *table, size_t line, const char *what)
{
    bool headed = table->header_line && table->header_line < line;
    return (headed && table->most_rows) ||
           mcsa_lines_fail(at_line(table, line),
                           "this may be a heading, %s. If the data start lower, add --skip %zu "
                           "--column %zu; if not, %s",
                           what, table->header_line ? line : mcsa_max(line, table->lines_to_skip),
                           table->screen->column + 1,
                           headed ? "give --rows a large number"
                                  : "put a header above plain numbers");
}

static bool refuse_below(mcsa_table *table, size_t line, size_t rows_above)
{
    return table->most_rows ||
           mcsa_lines_fail(
               at_line(table, line),
               "this row may be a sample, a total or average of those above it, or the start of "
               "another table. To "
               "stop before it, add --rows %zu; to keep it, give --rows a larger number",
               rows_above);
}

/* With no header, the first row may still be one: of counts and words, of years, or 0, 1, 2. A
 * header may be a factor of every number, as MATLAB's "1.0e+03 *" is. */
bool mcsa_screen_first_row(mcsa_table *table)
{
    const mcsa_row *row = &table->row;
    const char *star = strrchr(table->names[table->columns - 1], '*');
    if (table->header_line)
        return !isdigit((unsigned char)*table->names[0]) || !star || star[1] ||
               refuse_above(table, table->header_line, "or a factor of every number below it");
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
    table->screen->first_is_apart = dated || numbered || (in_sequence == 1 && row->count == 1);
    bool surely = in_sequence == numbers && ((dated && numbers > 1) || (numbered && numbers > 2));
    return numbers == 0 || (words == 0 && !surely) ||
           refuse_above(table, row->lines.number, "or a row of data");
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

static bool is_near(double value, double target, double tolerance)
{
    return fabs(value - target) <= tolerance * fabs(target);
}

static const double rounding = 1e-9, as_displayed = 5e-3;

/* A row is a summary if its label and its value both say so. For the last row either is enough. So
 * are two such labels running near the top, as in pandas's describe() and R's summary(). */
static bool screen_summary(mcsa_table *table, const sample *before, double value)
{
    enum { NEAR_THE_TOP = 5 };
    screen *seen = table->screen;
    const sample *row = &seen->last;
    const char *label = row->label;
    if (seen->used < NEAR_THE_TOP && is_summary_word(label) && is_summary_word(before->label) &&
        !refuse_below(table, before->line, before->row - 1))
        return false;
    /* A blank line or a rule sets a row apart. A row with a missing value does not. */
    bool apart = row->line - before->line > row->row - before->row;
    double above = (double)seen->used++, sum = seen->sum;
    bool is_sum = seen->nonzero > 1 && is_near(value, sum, as_displayed);
    bool is_mean = above > 1 && is_near(value * above, sum, as_displayed);
    bool stands_out = apart || (*seen->first.label && !*label);
    seen->last_is_sum = is_sum && fabs(value) > seen->largest &&
                        (stands_out || (seen->nonzero > 2 && is_near(value, sum, rounding)));
    seen->sum += value;
    seen->nonzero += value != 0;
    seen->largest = fabs(value) > seen->largest ? fabs(value) : seen->largest;
    bool labelled = is_mean && *label && is_summary_word(label);
    for (size_t c = 0; is_sum && c < table->row.count; c++)
        labelled |= hints_at_total(table->row.cells[c]);
    return !labelled || refuse_below(table, row->line, row->row - 1);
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
static bool screen_hash(mcsa_table *table)
{
    screen *seen = table->screen;
    const char *cell = table->row.cells[0];
    bool hashed = *cell == '#' && !mcsa_cell_is_missing(cell);
    if (seen->used == 0)
        seen->first_is_hashed = hashed;
    return hashed == seen->first_is_hashed || table->most_rows ||
           mcsa_lines_fail(at_line(table, hashed ? table->row.lines.number : seen->first.line),
                           "this row may be a sample, or a comment. To leave it out, put a space "
                           "after the '#'; to keep it, give --rows a large number");
}

bool mcsa_screen_sample(mcsa_table *table, const double *values)
{
    screen *seen = table->screen;
    const mcsa_row *row = &table->row;
    const sample before = seen->last;
    if ((seen->title_line && !refuse_below(table, seen->title_line, before.row)) ||
        !screen_hash(table))
        return false;
    for (size_t i = 0; i < seen->count; i++) {
        note_low(&seen->low[2 * i], values[i], row->lines.number);
        note_low(&seen->low[2 * i + 1], -values[i], row->lines.number);
    }
    seen->last.row = table->rows;
    seen->last.line = row->lines.number;
    seen->last.value = values[0];
    copy_label(table, seen->last.label);
    if (seen->used == 0) {
        seen->first = seen->last;
        seen->first_is_apart &= table->rows == 1;
    } else if (seen->first_is_apart) {
        seen->first_is_apart = table->columns > 1 && mcsa_is_year(seen->first.value)
                                   ? !mcsa_is_year(values[0])
                                   : strpbrk(row->cells[seen->column], ".,") != NULL;
    }
    return screen_summary(table, &before, values[0]);
}

bool mcsa_screen_gap(mcsa_table *table)
{
    screen *seen = table->screen;
    const mcsa_row *row = &table->row;
    size_t line = row->lines.number;
    if (row->count > 1 || !mcsa_cell_is_word(row->cells[0]) || seen->column == 0 || seen->used == 0)
        return true;
    if (!seen->title_line && line > seen->last.line + table->rows - seen->last.row)
        seen->title_line = line;
    /* pandas names its index below several rows of headings, which may be numbers. */
    return table->rows > 2 || *table->names[0] || table->columns < 3 || table->most_rows ||
           refuse_above(table, line, "like the row above it");
}

/* -99, 999.9 and the like, far beyond every other value. */
static bool screen_code(mcsa_table *table, low_end low, bool negated)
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

bool mcsa_screen_end(mcsa_table *table)
{
    const screen *seen = table->screen;
    const sample *first = &seen->first;
    if (seen->used == 0)
        return mcsa_lines_fail(at_line(table, 0), "there are no rows of numbers%s",
                               table->skipped ? ": each has a missing value" : "");
    /* Above a single column, a whole number is a heading only as pandas's 0 or a count of rows. */
    bool heads = table->columns > 1 || first->value == 0 ||
                 (seen->used > 3 && first->value == (double)seen->used - 1);
    if (seen->used > 2 && seen->first_is_apart && heads)
        return refuse_above(table, first->line, "or a row of data");
    for (size_t i = 0; i < 2 * seen->count; i++)
        if (seen->used > 1 && !screen_code(table, seen->low[i], i % 2))
            return false;
    if (seen->used == 1 || table->most_rows)
        return true;
    if ((seen->last_is_sum && table->header_line) || is_summary_word(seen->last.label))
        return refuse_below(table, seen->last.line, seen->last.row - 1);
    return seen->nonzero < 3 || !hints_at_total(first->label) ||
           !is_near(first->value, seen->sum - first->value, as_displayed) ||
           refuse_above(table, first->line, "a sample, or the total of those below it");
}
