#include "io/sheet.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/output.h"
#include "io/terminal.h"

enum { DIGITS_SHOWN = 6 };

static const char *shown(mcsa_column column, size_t row, mcsa_digits *space)
{
    if (column.texts)
        return column.texts[row] ? column.texts[row] : "-";
    double value = column.numbers[row];
    *space = mcsa_rounded(value, value == floor(value) && fabs(value) < 1e15 ? 15 : DIGITS_SHOWN);
    return isnan(value) ? "-" : space->text;
}

/* Line 0 is the header. Texts stand to the left and numbers to the right. */
static void print_line(FILE *out, mcsa_sheet sheet, size_t line, const size_t *width)
{
    for (size_t c = 0; c < sheet.column_count; c++) {
        mcsa_digits space;
        mcsa_column column = sheet.columns[c];
        const char *cell = line ? shown(column, line - 1, &space) : column.name;
        int padding = (int)(width[c] - mcsa_text_width(cell));
        fprintf(out, "%*s", (c ? 2 : 0) + (column.texts ? 0 : padding), "");
        mcsa_print_plain(out, cell);
        fprintf(out, "%*s", column.texts && c + 1 < sheet.column_count ? padding : 0, "");
    }
    fputc('\n', out);
}

void mcsa_sheet_print(FILE *out, mcsa_sheet sheet, size_t most_rows)
{
    size_t rows = mcsa_min(sheet.rows, most_rows), width[sheet.column_count + 1];
    for (size_t c = 0; c < sheet.column_count; c++) {
        mcsa_digits space;
        width[c] = mcsa_text_width(sheet.columns[c].name);
        for (size_t row = 0; row < rows; row++)
            width[c] = mcsa_max(width[c], mcsa_text_width(shown(sheet.columns[c], row, &space)));
    }
    for (size_t line = 0; line <= rows; line++)
        print_line(out, sheet, line, width);
    if (rows < sheet.rows)
        fprintf(out, "... and %zu more rows; --csv or --json gives them all\n", sheet.rows - rows);
}

/* Looking past apostrophes keeps the guard reversible. */
static bool looks_like_formula(const char *text)
{
    double number;
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text) && !mcsa_read_number(text, &number);
}

const char *mcsa_cell_unguarded(const char *cell)
{
    return cell + (*cell == '\'' && looks_like_formula(cell));
}

const char *mcsa_cell_guarded(mcsa_arena *arena, const char *text)
{
    return looks_like_formula(text) ? mcsa_format(arena, "'%s", text) : text;
}

void mcsa_cell_write(FILE *out, const char *cell)
{
    if (strpbrk(cell, ",;\"\t\r\n#`"))
        csv_fwrite(out, cell, strlen(cell));
    else
        fputs(cell, out);
}

static void write_text(FILE *out, const char *text)
{
    MCSA_SCRATCH(scratch);
    mcsa_cell_write(out, mcsa_cell_guarded(&scratch, text));
}

void mcsa_sheet_write_header(FILE *out, mcsa_sheet sheet)
{
    for (size_t c = 0; c < sheet.column_count; c++) {
        write_text(out, sheet.columns[c].name);
        fputc(c + 1 < sheet.column_count ? ',' : '\n', out);
    }
}

void mcsa_sheet_write_rows(FILE *out, mcsa_sheet sheet)
{
    /* Numbers are gathered first, since a call to stdio costs as much as making one. */
    char pending[1 << 12];
    size_t used = 0;
    for (size_t row = 0; row < sheet.rows; row++)
        for (size_t c = 0; c < sheet.column_count; c++) {
            mcsa_column column = sheet.columns[c];
            if (column.texts || used + sizeof(mcsa_digits) >= sizeof pending) {
                fwrite(pending, 1, used, out);
                used = 0;
            }
            if (column.texts && column.texts[row]) {
                write_text(out, column.texts[row]);
            } else if (column.numbers && !isnan(column.numbers[row])) {
                char *end = stpcpy(pending + used, mcsa_in_full(column.numbers[row]).text);
                used = (size_t)(end - pending);
            }
            pending[used++] = c + 1 < sheet.column_count ? ',' : '\n';
        }
    fwrite(pending, 1, used, out);
}

mcsa_status mcsa_sheet_save(mcsa_sheet sheet, const char *path)
{
    MCSA_SCRATCH(scratch);
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    mcsa_sheet_write_header(draft, sheet);
    mcsa_sheet_write_rows(draft, sheet);
    return mcsa_draft_save(draft, path);
}

static json_t *cell_json(const mcsa_column *column, size_t row)
{
    if (column->texts)
        return mcsa_json_text(column->texts[row]);
    double value = column->numbers[row];
    return column->counts ? json_integer((json_int_t)value) : mcsa_json_number(value);
}

json_t *mcsa_sheet_json(mcsa_sheet sheet)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < sheet.rows; row++) {
        json_t *object = json_object();
        for (const mcsa_column *c = sheet.columns; c < sheet.columns + sheet.column_count; c++)
            json_object_set_new(object, c->name, cell_json(c, row));
        json_array_append_new(rows, object);
    }
    return rows;
}
