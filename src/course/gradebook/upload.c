#include "course/gradebook/gradebook.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/number.h"
#include "io/output.h"
#include "io/row.h"

/* Canvas heads an assignment's column with its name and its number: "Homework 3 (5501)". This is
 * the length of the name, or 0 for another column. */
static size_t canvas_name_length(const char *heading)
{
    const char *open = strrchr(heading, '(');
    size_t digits = open ? strspn(open + 1, "0123456789") : 0;
    return digits && strcmp(open + 1 + digits, ")") == 0 ? (size_t)(open - heading) : 0;
}

/* By its heading, or by the name in one Canvas heading alone. */
static size_t column_called(const course_roster *roster, const char *name)
{
    MCSA_SCRATCH(scratch);
    size_t exact = course_roster_column(roster, name), found = exact, matches = 0;
    for (size_t c = 0; exact == roster->columns && c < roster->columns; c++) {
        int length = (int)canvas_name_length(roster->names[c]);
        const char *short_name = mcsa_format(&scratch, "%.*s", length, roster->names[c]);
        if (length && mcsa_names_match(short_name, name)) {
            found = c;
            matches++;
        }
    }
    return matches == 1 ? found : exact;
}

static mcsa_status choose_canvas_column(const course_roster *roster, const char *wanted,
                                        size_t *column)
{
    MCSA_SCRATCH(scratch);
    const char *all = "";
    size_t count = 0, last = roster->columns;
    for (size_t c = 0; c < roster->columns; c++)
        if (canvas_name_length(roster->names[c])) {
            all = mcsa_format(&scratch, "%s%s'%s'", all, count++ ? ", " : "", roster->names[c]);
            last = c;
        }
    if (count > 1 || (count == 1 && wanted))
        return mcsa_bad_input(
            "say which column of %s takes the marks, with --upload-column: %.300s", roster->path,
            all);
    *column = last;
    return mcsa_ok();
}

static bool is_points_row(const course_roster *roster, size_t row)
{
    bool found = false;
    for (size_t c = 0; roster->is_canvas && row < roster->students->row && c < roster->columns; c++)
        found |= strstr(roster->rows[row][c], "Possible") != NULL;
    return found;
}

/* Either system may write a decimal comma. */
static double maximum_in(const char *cell, double otherwise)
{
    MCSA_SCRATCH(scratch);
    char *text = (char *)mcsa_format(&scratch, "%s", cell), *comma = strchr(text, ',');
    double maximum;
    if (comma && strchr(text, '.'))
        memmove(comma, comma + 1, strlen(comma));
    else if (comma)
        *comma = '.';
    return mcsa_read_number(text, &maximum) && maximum > 0 ? maximum : otherwise;
}

mcsa_status course_upload_plan(const course_roster *roster, const course_rubric *rubric,
                               const char *heading, course_upload *upload)
{
    size_t maximum_column = course_roster_column(roster, "maximum grade");
    bool is_worksheet = maximum_column < roster->columns;
    const char *name = heading ? heading : is_worksheet ? "Grade" : rubric->assignment.name;
    size_t column = column_called(roster, name);
    if (column == roster->columns && !heading)
        column = column_called(roster, rubric->assignment.title);
    if (column == roster->columns && roster->is_canvas)
        MCSA_TRY(choose_canvas_column(roster, heading, &column));
    const char *maximum = roster->rows[roster->students->row][maximum_column];
    for (size_t row = 0; row < roster->row_count; row++)
        if (is_points_row(roster, row))
            maximum = roster->rows[row][column];
    *upload =
        (course_upload){roster, column, column < roster->columns ? roster->names[column] : name,
                        .maximum = maximum_in(maximum, rubric->total)};
    return mcsa_ok();
}

/* An empty comment, or just the feedback from an earlier upload. */
static bool is_ours_to_replace(const char *comment)
{
    const char *end = strstr(comment, "</pre>");
    return !*comment || (strstr(comment, "<pre>") == comment && strstr(comment, " points (") &&
                         end && strcmp(end, "</pre>") == 0);
}

/* The other cells go back as they came, since the system that wrote them must know them again. */
static void write_row(FILE *out, const course_upload *upload, const char *const *cells,
                      const char *mark, const char *comment)
{
    const course_roster *roster = upload->roster;
    size_t comment_column = course_roster_column(roster, "feedback comments");
    for (size_t c = 0; c < mcsa_max(roster->columns, upload->column + 1); c++) {
        const char *cell = cells[c];
        if (c == upload->column && mark)
            cell = mark;
        else if (c == comment_column && comment && is_ours_to_replace(cell))
            cell = comment;
        fputs(c ? "," : "", out);
        if (strpbrk(cell, ",\"\r\n"))
            csv_fwrite(out, cell, strlen(cell));
        else
            fputs(cell, out);
    }
    fputc('\n', out);
}

/* Moodle shows a comment as HTML. */
static const char *comment_for(mcsa_arena *arena, const course_rubric *rubric,
                               const course_entry *entry)
{
    char *plain = NULL, *page = NULL;
    size_t size;
    FILE *out = open_memstream(&plain, &size);
    if (!out)
        return NULL;
    course_write_feedback(out, rubric, entry);
    fclose(out);
    if (!mcsa_adopt(arena, plain, free) || !(out = open_memstream(&page, &size)))
        return NULL;
    fputs("<pre>", out);
    mcsa_write_markup(out, plain);
    fputs("</pre>", out);
    fclose(out);
    return mcsa_adopt(arena, page, free);
}

static void write_student(FILE *out, course_upload *upload, const course_rubric *rubric,
                          const course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const char **cells = upload->roster->rows[entry->work.student->row];
    if (entry->enrolment == COURSE_DUPLICATE || course_awaits_teacher(rubric, entry) ||
        (entry->enrolment == COURSE_MISSING && *cells[upload->column])) {
        upload->held_back++;
        write_row(out, upload, cells, NULL, NULL);
        return;
    }
    double share = rubric->total > 0 ? course_score_of(rubric, entry) / rubric->total : 0;
    double hundredths = round(100 * share * upload->maximum);
    upload->filled++;
    write_row(out, upload, cells, mcsa_format(&scratch, "%.10g", hundredths / 100),
              comment_for(&scratch, rubric, entry));
}

mcsa_status course_upload_save(course_upload *upload, course_gradebook book, const char *path)
{
    MCSA_SCRATCH(scratch);
    const course_roster *roster = upload->roster;
    const course_entry *entry = book.entries, *end = book.entries + book.count;
    FILE *out;
    MCSA_TRY(mcsa_draft_open(&scratch, &out));
    write_row(out, upload, roster->names, upload->heading, NULL);
    for (size_t row = 0; row < roster->row_count; row++) {
        while (entry < end && entry->work.student && entry->work.student->row < row)
            entry++;
        bool needs_points = is_points_row(roster, row) && upload->column == roster->columns;
        if (entry < end && entry->work.student && entry->work.student->row == row)
            write_student(out, upload, book.rubric, entry);
        else
            write_row(out, upload, roster->rows[row],
                      needs_points ? mcsa_format(&scratch, "%g", upload->maximum) : NULL, NULL);
    }
    return mcsa_draft_save(out, path);
}
