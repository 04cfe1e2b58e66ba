/* A three-way merge of the saved gradebook, the record of what mcsa wrote, and the new marks.
 *
 * Each cell that is still as recorded is emptied, so what remains is the teacher's. Their marks go
 * to the entries, and the empty cells of our columns are then filled afresh. Nothing else is
 * touched: rows and columns keep their places. */
#include <math.h>
#include <string.h>

#include "course/gradebook/gradebook.h"
#include "io/number.h"
#include "io/output.h"
#include "io/table.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define ENTRY "" /* the key of a fresh row's place among the entries, which no column has */
static const double ROUNDING = 0.00501; /* of a spreadsheet that saves two decimals */

struct course_merge {
    mcsa_arena *arena;
    course_gradebook book;
    const char *path;
    mcsa_sheet fresh; /* mcsa's own marks, in all the columns that it may write */
    size_t place[COURSE_FIRST_PART + COURSE_MOST_PARTS + 1]; /* of each of those in the file */
    json_t *rows, *header, **row_of_entry;                   /* a row is a list of texts */
    size_t width, first_below_header;
    bool has_new_total;
    bool has_byte_order_mark; /* without which Excel misreads UTF-8 */
};

static const char *cell_at(const json_t *row, size_t place)
{
    const char *text = json_string_value(json_array_get(row, place));
    return text ? text : "";
}

static void set_cell(json_t *row, size_t place, const char *text)
{
    for (size_t c = json_array_size(row); place != MCSA_NO_COLUMN && c <= place; c++)
        json_array_append_new(row, json_string(""));
    json_string_set_nocheck(json_array_get(row, place), text);
}

static json_t *new_row(course_merge *m)
{
    json_array_append_new(m->rows, json_array());
    return json_array_get(m->rows, json_array_size(m->rows) - 1);
}

/* Titles and comments too, which the table's own reader passes over. */
static mcsa_status read_rows(course_merge *m, const mcsa_table *table)
{
    MCSA_SCRATCH(scratch);
    mcsa_lines lines;
    mcsa_row row;
    MCSA_TRY(mcsa_lines_open(&scratch, m->path, &lines));
    MCSA_TRY(mcsa_row_start(&scratch, lines, table->row.separator, &row));
    while (mcsa_lines_next(&row.lines)) {
        bool is_header = row.lines.number == table->header_line;
        if (strncmp(row.lines.text, "sep=", 4) == 0 || !mcsa_row_split(&row) || !row.count)
            continue;
        json_t *cells = new_row(m);
        for (size_t c = 0; c < row.count; c++)
            set_cell(cells, c, row.cells[c]);
        if (is_header) {
            m->header = cells;
            m->first_below_header = json_array_size(m->rows);
        }
        m->width = mcsa_max(m->width, row.count);
    }
    return row.lines.status;
}

static size_t our_column_at(const course_merge *m, size_t place)
{
    for (size_t c = 0; c < m->fresh.column_count; c++)
        if (m->place[c] == place)
            return c;
    return MCSA_NO_COLUMN;
}

/* A column of ours that is gone may have been renamed, unless the file has no other. */
static mcsa_status find_columns(course_merge *m, const mcsa_table *table)
{
    const char *gone = NULL;
    size_t found = 0, late = m->fresh.column_count - 1;
    for (size_t c = 0; c <= late; c++) {
        const char *name = m->fresh.columns[c].name;
        if (c == COURSE_STUDENT || mcsa_table_has(table, name))
            MCSA_TRY(mcsa_table_find(table, name, &m->place[c]));
        else if (c != late)
            gone = name;
        found += m->place[c] != MCSA_NO_COLUMN;
    }
    if (gone && found < m->width)
        return mcsa_bad_input("%s has no column '%s'. If you renamed it, change it back; if it is "
                              "new, add it; or save to another file",
                              m->path, gone);
    return mcsa_ok();
}

static bool is_as_recorded(const char *cell, const json_t *recorded)
{
    double value;
    if (json_is_string(recorded))
        return strcasecmp(cell, json_string_value(recorded)) == 0;
    return !json_is_null(recorded) && !strpbrk(cell, "/%") && mcsa_read_quantity(cell, &value) &&
           fabs(value - json_real_value(recorded)) <= ROUNDING;
}

/* 4, 4/5 or 80%. Out of anything but `most`, 1/2 could be half a point or half the marks. */
static bool read_mark(const char *cell, double most, double *points)
{
    const char *slash = strchr(cell, '/');
    double divisor = most;
    if (!mcsa_read_quantity(cell, points) ||
        (slash && !mcsa_read_quantity(slash + 1 + strspn(slash + 1, " "), &divisor)))
        return false;
    if (strpbrk(cell, "/%"))
        *points = round(*points * most * 1e9) / 1e9;
    return divisor == most && *points >= 0 && *points <= most;
}

/* A part that the record lacks was given 0, unless the teacher marks it. A score that is only the
 * sum of the teacher's marks and ours is left to follow them. */
static void empty_our_cells(const course_merge *m, json_t *row, const json_t *recorded)
{
    const course_rubric *rubric = m->book.rubric;
    double sum = 0, points;
    bool has_typed_part = false;
    for (size_t c = COURSE_SCORE; c < m->fresh.column_count; c++) {
        const char *cell = cell_at(row, m->place[c]);
        size_t part = c - COURSE_FIRST_PART;
        bool is_part = c >= COURSE_FIRST_PART && part < rubric->count;
        if (is_part && read_mark(cell, rubric->parts[part].points, &points))
            sum += points;
        if (!(is_part && rubric->parts[part].by_teacher) &&
            is_as_recorded(cell, json_object_get(recorded, m->fresh.columns[c].name)))
            set_cell(row, m->place[c], "");
        else
            has_typed_part |= is_part && *cell;
    }
    json_auto_t *total = json_real(sum);
    if (has_typed_part && !json_is_null(json_object_get(recorded, "score")) &&
        is_as_recorded(cell_at(row, m->place[COURSE_SCORE]), total))
        set_cell(row, m->place[COURSE_SCORE], "");
}

/* `part` is the rubric's, or stands for the score. */
static mcsa_status take_mark(course_merge *m, json_t *row, size_t column, course_part part,
                             const course_entry *entry, course_mark *mark)
{
    const char *cell = cell_at(row, m->place[column]);
    double ours = mark->points;
    if (!*cell)
        return mcsa_ok();
    if (!read_mark(cell, part.points, &mark->points))
        return mcsa_bad_input(
            "%s: for %s, %s must be from 0 to %g, as in %g, %g/%g or 50%%, but is "
            "'%.40s'",
            m->path, entry->student, part.name, part.points, part.points / 2, part.points / 2,
            part.points, cell);
    mark->overridden = !part.by_teacher;
    if (mark->overridden)
        course_note(m->book, "%s keeps your %s of %s; mcsa gives %s.", entry->student, part.name,
                    cell, isnan(ours) ? "none" : mcsa_rounded(ours, 6).text);
    if (!strpbrk(cell, "/%")) /* for the sake of a decimal comma */
        set_cell(row, m->place[column], mcsa_in_full(mark->points).text);
    return mcsa_ok();
}

static mcsa_status take_marks(course_merge *m, json_t *row, course_entry *entry)
{
    const course_rubric *rubric = m->book.rubric;
    json_auto_t *most = json_real(rubric->total);
    const char *max_score = cell_at(row, m->place[COURSE_MAX_SCORE]);
    if (*max_score && !is_as_recorded(max_score, most))
        return mcsa_bad_input("%s: the max_score of %s is '%.40s', but the rubric's is %g; change "
                              "the points with --rubric, or empty the cell",
                              m->path, entry->student, max_score, rubric->total);
    for (size_t i = 0; i < rubric->count; i++)
        MCSA_TRY(
            take_mark(m, row, COURSE_FIRST_PART + i, rubric->parts[i], entry, &entry->marks[i]));
    entry->total.points = course_score_of(rubric, entry);
    entry->has_typed_status = *cell_at(row, m->place[COURSE_STATUS]) != '\0';
    return take_mark(m, row, COURSE_SCORE, (course_part){"score", .points = rubric->total}, entry,
                     &entry->total);
}

/* In the points for how many functions. */
static size_t difference(const course_merge *m, const json_t *row, const json_t *version)
{
    size_t count = 0;
    for (size_t c = COURSE_FIRST_PART; c < COURSE_FIRST_PART + m->book.rubric->functions; c++)
        count += !is_as_recorded(cell_at(row, m->place[c]),
                                 json_object_get(version, m->fresh.columns[c].name));
    return count;
}

/* Which version each of a student's rows is of, or null. Duplicates may have been sorted, deleted
 * or handed in since, so their order says little: the most alike are paired first. */
static json_t *pair_rows(const course_merge *m, const json_t *rows, json_t *versions)
{
    json_auto_t *left = json_copy(versions);
    json_t *partners = json_array();
    for (size_t r = 0; r < json_array_size(rows); r++)
        json_array_append_new(partners, json_null());
    for (size_t allowed = 0; allowed <= m->book.rubric->functions; allowed++)
        for (size_t r = 0; r < json_array_size(rows); r++)
            for (size_t v = 0; v < json_array_size(left); v++)
                if (json_is_null(json_array_get(partners, r)) &&
                    difference(m, json_array_get(rows, r), json_array_get(left, v)) <= allowed) {
                    json_array_set(partners, r, json_array_get(left, v));
                    json_array_remove(left, v);
                }
    return partners;
}

/* Whatever is left in a row that mcsa wrote must be something that can be kept. */
static mcsa_status check_remains(const course_merge *m, const char *student, const json_t *row,
                                 const json_t *recorded, const course_entry *entry)
{
    for (size_t c = 0; c < m->width; c++) {
        const char *name = cell_at(m->header, c);
        size_t ours = our_column_at(m, c);
        if (!*cell_at(row, c) || ours == COURSE_STUDENT)
            continue;
        if (ours == MCSA_NO_COLUMN && json_object_get(recorded, name))
            return mcsa_bad_input("%s: the marks for %s would no longer count; give the --rubric "
                                  "that has it, or rename the column",
                                  m->path, name);
        if (!entry)
            return mcsa_bad_input("%s: your entry under '%s' for %s would be lost, since this run "
                                  "has no such row; grade the whole class, delete the row, or "
                                  "save to another file",
                                  m->path, name, student);
        if (json_is_null(recorded) && ours < COURSE_FIRST_PART + m->book.rubric->functions)
            return mcsa_bad_input("%s: the %s of %s would change, and without the feedback beside "
                                  "it nothing shows whether you typed it; empty the cell, or save "
                                  "to another file",
                                  m->path, name, student);
    }
    return mcsa_ok();
}

static course_entry *entry_of(const course_merge *m, const json_t *fresh)
{
    const json_t *place = json_object_get(fresh, ENTRY);
    return place ? &m->book.entries[json_integer_value(place)] : NULL;
}

/* With no record of a row that mcsa wrote, only what this run gives too is known to be ours. */
static mcsa_status merge_row(course_merge *m, const char *student, json_t *row,
                             const json_t *recorded, const json_t *fresh)
{
    course_entry *entry = entry_of(m, fresh);
    if (!json_is_null(recorded) || *cell_at(row, m->place[COURSE_STATUS])) {
        empty_our_cells(m, row, json_is_null(recorded) ? fresh : recorded);
        MCSA_TRY(check_remains(m, student, row, recorded, entry));
        if (!entry)
            json_array_clear(row);
    }
    if (!entry)
        return mcsa_ok();
    m->row_of_entry[entry - m->book.entries] = row;
    const json_t *old_total = json_object_get(recorded, "max_score");
    m->has_new_total |=
        old_total && fabs(json_real_value(old_total) - m->book.rubric->total) > ROUNDING;
    return take_marks(m, row, entry);
}

/* Work under an unknown ID is expected to go, once its file is renamed. */
static bool has_earned_marks(const course_rubric *rubric, const json_t *recorded)
{
    double earned = 0;
    for (size_t i = 0; i < rubric->functions; i++)
        earned += json_real_value(json_object_get(recorded, rubric->parts[i].name));
    return earned > 0 && !is_as_recorded("unknown", json_object_get(recorded, "status"));
}

static mcsa_status merge_student(course_merge *m, course_folders folders, const char *student,
                                 const json_t *rows, json_t *fresh)
{
    json_auto_t *record = json_array();
    MCSA_TRY(course_recorded_rows(folders, student, record));
    json_auto_t *old = pair_rows(m, rows, record), *new = pair_rows(m, rows, fresh);
    const course_entry *first = entry_of(m, json_array_get(fresh, 0));
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const json_t *recorded = json_array_get(old, r);
        MCSA_TRY(merge_row(m, student, json_array_get(rows, r), recorded, json_array_get(new, r)));
        if (has_earned_marks(m->book.rubric, recorded) && !(first && first->work.path))
            return mcsa_bad_input("%s has marks for %s, whose work is not in this run; grade the "
                                  "whole class, delete the row, or save to another file",
                                  m->path, student);
    }
    return mcsa_ok();
}

static void add_to_group(json_t *groups, const char *student, json_t *row)
{
    if (!json_object_get(groups, student))
        json_object_set_new_nocheck(groups, student, json_array());
    json_array_append(json_object_get(groups, student), row);
}

/* A spreadsheet drops an ID's leading zeros, and may give it a capital. */
static const char *student_meant(json_t *students, const char *id)
{
    const char *student, *meant = id;
    size_t alike = 0;
    json_t *rows;
    if (!*id || json_object_get(students, id))
        return id;
    json_object_foreach(students, student, rows)
    {
        if (strcasecmp(student + strspn(student, "0"), id) == 0) {
            meant = student;
            alike++;
        }
    }
    return alike == 1 ? meant : id;
}

static mcsa_status read_saved(course_merge *m, course_folders folders)
{
    MCSA_SCRATCH(scratch);
    static const char *const headers[] = {"student", "score", "max_score", "status", NULL};
    mcsa_table table;
    MCSA_TRY(mcsa_table_open(&scratch, m->path, headers, &table));
    MCSA_TRY(read_rows(m, &table));
    MCSA_TRY(find_columns(m, &table));
    json_auto_t *all = mcsa_sheet_json(m->fresh), *fresh = json_object(), *saved = json_object();
    for (size_t e = 0; e < m->book.count; e++) {
        json_object_set_new(json_array_get(all, e), ENTRY, json_integer((json_int_t)e));
        add_to_group(fresh, m->book.entries[e].student, json_array_get(all, e));
    }
    for (size_t r = m->first_below_header; r < json_array_size(m->rows); r++) {
        json_t *row = json_array_get(m->rows, r);
        const char *id = mcsa_cell_unguarded(cell_at(row, m->place[COURSE_STUDENT]));
        add_to_group(saved, student_meant(fresh, id), row);
    }
    const char *student;
    json_t *rows;
    json_object_foreach(saved, student, rows)
    {
        MCSA_TRY(merge_student(m, folders, student, rows, json_object_get(fresh, student)));
    }
    if (m->has_new_total)
        course_note(m->book, "The rubric's points have changed. Any number that you typed still "
                             "counts as that many points.");
    return mcsa_ok();
}

mcsa_status course_merge_open(mcsa_arena *arena, course_gradebook book, const char *path,
                              course_folders folders, course_merge **merge)
{
    const char *saved = "";
    course_merge *m = *merge = MCSA_NEW(arena, course_merge, 1);
    if (!m)
        return mcsa_no_memory();
    *m = (course_merge){arena, book, path, .rows = mcsa_adopt_json(arena, json_array()),
                        .row_of_entry = MCSA_NEW(arena, json_t *, book.count)};
    for (size_t c = 0; c < MCSA_COUNT(m->place); c++)
        m->place[c] = MCSA_NO_COLUMN;
    MCSA_TRY(course_sheet(arena, book, true, &m->fresh));
    if (folders.record)
        MCSA_TRY(course_read_if_any(arena, NULL, path, &saved));
    m->has_byte_order_mark = strncmp(saved, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    if (*saved)
        return read_saved(m, folders);
    m->header = new_row(m);
    return mcsa_arena_status(arena);
}

static void fill_cell(course_merge *m, json_t *row, size_t column, const char *text)
{
    if (text && !*cell_at(row, m->place[column]))
        set_cell(row, m->place[column], mcsa_cell_guarded(m->arena, text));
}

mcsa_status course_merge_save(course_merge *m)
{
    mcsa_sheet sheet;
    FILE *out;
    MCSA_TRY(course_sheet(m->arena, m->book, false, &sheet));
    for (size_t c = 0; c < sheet.column_count; c++) {
        mcsa_column column = sheet.columns[c];
        if (m->place[c] == MCSA_NO_COLUMN)
            m->place[c] = m->width++;
        fill_cell(m, m->header, c, column.name);
        for (size_t e = 0; e < sheet.rows; e++) {
            json_t *row = m->row_of_entry[e] = m->row_of_entry[e] ? m->row_of_entry[e] : new_row(m);
            if (column.texts)
                fill_cell(m, row, c, column.texts[e]);
            else if (!isnan(column.numbers[e]))
                fill_cell(m, row, c, mcsa_in_full(column.numbers[e]).text);
        }
    }
    MCSA_TRY(mcsa_draft_open(m->arena, &out));
    fputs(m->has_byte_order_mark ? BYTE_ORDER_MARK : "", out);
    for (size_t r = 0; r < json_array_size(m->rows); r++) {
        const json_t *row = json_array_get(m->rows, r);
        for (size_t c = 0; json_array_size(row) && c < m->width; c++) {
            mcsa_cell_write(out, cell_at(row, c));
            fputc(c + 1 < m->width ? ',' : '\n', out);
        }
    }
    return mcsa_draft_save(out, m->path);
}
