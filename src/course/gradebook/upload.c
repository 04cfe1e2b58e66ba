#include "course/gradebook/gradebook.h"

#include <math.h>
#include <string.h>

#include "io/number.h"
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
    bool has_marks = false;
    for (size_t i = 0; i < roster->count; i++)
        has_marks |= *roster->rows[roster->students[i].row][last] != '\0';
    if (count > 1 || (count == 1 && (wanted || has_marks)))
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
static double number_in(const char *cell)
{
    MCSA_SCRATCH(scratch);
    char *text = (char *)mcsa_format(&scratch, "%s", cell), *comma = strchr(text, ',');
    double number;
    if (comma && strchr(text, '.'))
        memmove(comma, comma + 1, strlen(comma));
    else if (comma)
        *comma = '.';
    return mcsa_read_number(text, &number) ? number : NAN;
}

mcsa_status course_upload_plan(const course_roster *roster, const course_rubric *rubric,
                               const char *heading, course_upload *upload)
{
    size_t maximum_column = course_roster_column(roster, "maximum grade");
    if (roster->is_worksheet && maximum_column == roster->columns)
        return mcsa_bad_input("%s has a Scale in place of a Maximum Grade, so Moodle would ignore "
                              "numbers; set the assignment's grade type to Point, and download "
                              "the worksheet again",
                              roster->path);
    const char *usual = roster->is_worksheet ? "Grade" : rubric->assignment.name;
    const char *name = heading ? heading : usual;
    size_t column = column_called(roster, name);
    if (column == roster->columns && !heading)
        column = column_called(roster, rubric->assignment.title);
    if (column == roster->columns && roster->is_canvas)
        MCSA_TRY(choose_canvas_column(roster, heading, &column));
    const char *maximum = roster->rows[roster->students->row][maximum_column];
    for (size_t row = 0; row < roster->row_count; row++)
        if (is_points_row(roster, row))
            maximum = roster->rows[row][column];
    if (*maximum && isnan(number_in(maximum)))
        return mcsa_bad_input("%s: the most points for '%s' must be a number, but are '%.40s'",
                              roster->path, roster->names[column], maximum);
    *upload =
        (course_upload){roster, column, course_roster_column(roster, "feedback comments"),
                        column < roster->columns ? roster->names[column] : name,
                        .maximum = number_in(maximum) > 0 ? number_in(maximum) : rubric->total};
    return mcsa_ok();
}

/* Canvas imports every column, so any but these would bring back the marks of an old export. */
static bool goes_back(const course_upload *upload, size_t column)
{
    static const char *const identity[] = {
        "student",      "last name",      "first name",   "id",      "sis user id",
        "sis login id", "integration id", "root account", "section", NULL};
    return !upload->roster->is_canvas || column == upload->column ||
           mcsa_name_is_among(upload->roster->names[column], identity);
}

/* The other cells go back as they came, since the system that wrote them must know them again. */
static void write_row(FILE *out, const course_upload *upload, const char *const *cells,
                      const char *mark, const char *comment)
{
    for (size_t c = 0, written = 0; c < mcsa_max(upload->roster->columns, upload->column + 1);
         c++) {
        if (!goes_back(upload, c))
            continue;
        fputs(written++ ? "," : "", out);
        if (c == upload->column && mark)
            mcsa_cell_write(out, mark);
        else
            mcsa_cell_write(out, c == upload->comments && comment ? comment : cells[c]);
    }
    fputc('\n', out);
}

/* Whether a comment is only the feedback from an earlier upload. */
static bool is_feedback(mcsa_arena *arena, const char *comment)
{
    const char *inside = comment + mcsa_min(strlen("<pre>"), strlen(comment));
    const char *own = course_lines_like_feedback(arena, inside);
    return strcmp(comment, mcsa_format(arena, "<pre>%s</pre>", own)) == 0;
}

/* Moodle shows a comment as HTML. NULL to keep the one that is there. */
static const char *comment_for(mcsa_arena *arena, const course_upload *upload,
                               course_gradebook book, const course_entry *entry)
{
    course_text page;
    const char *present = upload->roster->rows[entry->work.student->row][upload->comments];
    bool is_free = !*present || (upload->replaces && is_feedback(arena, present));
    if (upload->comments == upload->roster->columns || !is_free || !course_text_open(arena, &page))
        return NULL;
    fputs("<pre>", page.out);
    mcsa_write_markup(page.out, course_feedback(arena, book, entry->student));
    fputs("</pre>", page.out);
    return course_text_close(arena, &page);
}

/* Why the student's cell must stay as it is, or NULL. */
static const char *reason_to_hold(const course_upload *upload, const course_rubric *rubric,
                                  const course_entry *entry, double mark)
{
    const char **cells = upload->roster->rows[entry->work.student->row];
    const char *present = cells[upload->column];
    bool is_settled = entry->total.overridden;
    if (entry->enrolment == COURSE_DUPLICATE)
        return "there are duplicates";
    if (course_awaits_teacher(rubric, entry))
        return "you have parts to mark";
    if (course_pending(entry) && !is_settled)
        return entry->work.student->is_draft ? "the work is a draft" : "they have an extension";
    if (entry->work.student->has_submitted && !entry->work.path && !is_settled)
        return "Moodle has work that is not in this download";
    if (entry->has_typed_status && !is_settled)
        return "you typed a status, and no score";
    if (mcsa_names_match(cells[course_roster_column(upload->roster, "grade can be changed")], "no"))
        return "Moodle has locked it";
    if (!*present || number_in(present) == mark)
        return NULL;
    if (isnan(number_in(present)))
        return "it is not a number";
    if (entry->enrolment == COURSE_MISSING && !is_settled)
        return "nothing was handed in";
    return upload->replaces ? NULL : "it differs, and --replace-marks would replace it";
}

static void write_student(FILE *out, course_upload *upload, course_gradebook book,
                          const course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const course_rubric *rubric = book.rubric;
    const char **cells = upload->roster->rows[entry->work.student->row];
    double share = rubric->total > 0 ? course_score_of(rubric, entry) / rubric->total : 0;
    double mark = round(100 * share * upload->maximum) / 100;
    const char *reason = reason_to_hold(upload, rubric, entry, mark);
    if (!reason) {
        upload->filled++;
        write_row(out, upload, cells, mcsa_rounded(mark, 10).text,
                  comment_for(&scratch, upload, book, entry));
        return;
    }
    upload->held_back++;
    if (!upload->roster->is_canvas) /* which would take an old export's cell for a new mark */
        write_row(out, upload, cells, NULL, NULL);
    if (*cells[upload->column])
        course_note(book, "%s keeps '%.40s' in the upload: %s.", entry->student,
                    cells[upload->column], reason);
    else if (!course_awaits_teacher(rubric, entry))
        course_note(book, "%s has no mark in the upload: %s.", entry->student, reason);
}

mcsa_status course_upload_fill(mcsa_arena *arena, course_upload *upload, course_gradebook book)
{
    const course_roster *roster = upload->roster;
    const course_entry *entry = book.entries, *end = book.entries + book.count;
    course_text text;
    if (!course_text_open(arena, &text))
        return mcsa_no_memory();
    write_row(text.out, upload, roster->names, upload->heading, NULL);
    for (size_t row = 0; row < roster->row_count; row++) {
        while (entry < end && entry->work.student && entry->work.student->row < row)
            entry++;
        bool needs_points = is_points_row(roster, row) && upload->column == roster->columns;
        if (entry < end && entry->work.student && entry->work.student->row == row)
            write_student(text.out, upload, book, entry);
        else
            write_row(text.out, upload, roster->rows[row],
                      needs_points ? mcsa_rounded(upload->maximum, 6).text : NULL, NULL);
    }
    upload->text = course_text_close(arena, &text);
    return mcsa_arena_status(arena);
}
