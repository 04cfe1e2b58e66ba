#include "course/gradebook/gradebook.h"

#include <math.h>
#include <string.h>

#include "io/output.h"

enum { STUDENT, SCORE, MAX_SCORE, STATUS, FIRST_PART };

mcsa_status course_sheet(mcsa_arena *arena, course_gradebook book, mcsa_sheet *sheet)
{
    const course_rubric *rubric = book.rubric;
    size_t rows = book.count, late_column = FIRST_PART + rubric->count;
    mcsa_column *columns = MCSA_NEW(arena, mcsa_column, late_column + 1);
    const char **students = MCSA_NEW(arena, const char *, rows);
    const char **statuses = MCSA_NEW(arena, const char *, rows);
    const char **late = MCSA_NEW(arena, const char *, rows);
    double *scores = MCSA_NEW(arena, double, rows), *totals = MCSA_NEW(arena, double, rows);
    double *points = MCSA_NEW(arena, double, rows * rubric->count);
    if (!columns || !students || !statuses || !late || !scores || !totals || !points)
        return mcsa_no_memory();
    bool any_late = false;
    for (size_t row = 0; row < rows; row++) {
        const course_entry *entry = &book.entries[row];
        students[row] = entry->student;
        scores[row] = course_score_of(rubric, entry);
        totals[row] = rubric->total;
        statuses[row] = course_status_of(entry);
        late[row] = entry->work.late ? "late" : NULL;
        any_late |= entry->work.late;
        for (size_t part = 0; part < rubric->count; part++)
            points[part * rows + row] = entry->marks[part].points;
    }
    columns[STUDENT] = (mcsa_column){"student", .texts = students};
    columns[SCORE] = (mcsa_column){"score", .numbers = scores};
    columns[MAX_SCORE] = (mcsa_column){"max_score", .numbers = totals};
    columns[STATUS] = (mcsa_column){"status", .texts = statuses};
    for (size_t part = 0; part < rubric->count; part++)
        columns[FIRST_PART + part] =
            (mcsa_column){rubric->parts[part].name, .numbers = points + part * rows};
    columns[late_column] = (mcsa_column){"late", .texts = late};
    *sheet = (mcsa_sheet){.rows = rows, .column_count = late_column + any_late, .columns = columns};
    return mcsa_ok();
}

/* Indented, so that nothing that a program printed can pass for a mark. */
static void write_indented(FILE *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        fprintf(out, "  %.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void course_write_feedback(FILE *out, const course_rubric *rubric, const course_entry *entry)
{
    fprintf(out, "%s, %s: %g of %g points (%s%s)\n", rubric->assignment.title, entry->student,
            course_score_of(rubric, entry), rubric->total, course_status_of(entry),
            entry->work.late ? ", late" : "");
    if (entry->remark)
        write_indented(out, entry->remark);
    for (size_t i = entry->remark ? rubric->functions : 0; i < rubric->count; i++) {
        const course_part *part = &rubric->parts[i];
        const course_mark *mark = &entry->marks[i];
        if (isnan(mark->points))
            fprintf(out, "\n%s: not yet marked, of %g\n", part->name, part->points);
        else
            fprintf(out, "\n%s: %g of %g\n", part->name, mark->points, part->points);
        write_indented(out, mark->feedback ? mark->feedback : part->criterion);
    }
}

mcsa_status course_save_feedback(course_gradebook book, const char *folder)
{
    const course_entry *end = book.entries + book.count;
    for (const course_entry *entry = book.entries; entry < end; entry++) {
        MCSA_SCRATCH(scratch);
        FILE *draft;
        MCSA_TRY(mcsa_draft_open(&scratch, &draft));
        for (const course_entry *same = book.entries; same < end; same++)
            if (strcmp(same->student, entry->student) == 0) {
                fputs(ftell(draft) > 0 ? "\n\n" : "", draft);
                course_write_feedback(draft, book.rubric, same);
            }
        MCSA_TRY(course_save_draft(
            draft, folder, mcsa_format(&scratch, "%.*s.txt", COURSE_LONGEST_ID, entry->student)));
    }
    return mcsa_ok();
}

static json_t *function_json(const course_part *part, const course_mark *mark, const char *remark)
{
    const char *fault = remark ? remark : mark->feedback;
    return json_pack("{ss sf sf ss ss ss ss ss?}", "name", part->name, "score", mark->points,
                     "max_score", part->points, "status", fault ? "failed" : "passed", "output",
                     fault ? fault : part->criterion, "output_format", "text", "visibility",
                     "visible", "mistake", mark->mistake);
}

json_t *course_entry_json(const course_rubric *rubric, const course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    json_t *tests = json_array(), *teacher_marks = json_object();
    for (size_t i = 0; i < rubric->functions; i++)
        json_array_append_new(tests,
                              function_json(&rubric->parts[i], &entry->marks[i], entry->remark));
    for (size_t i = rubric->functions; i < rubric->count; i++) {
        double points = entry->marks[i].points;
        json_object_set_new(teacher_marks, rubric->parts[i].name,
                            isnan(points) ? json_null() : json_real(points));
    }
    const char *path = entry->work.path;
    return json_pack("{ss ss? sf sf ss sb ss ss so so}", "student", entry->student, "path",
                     path ? mcsa_plain(&scratch, path, strlen(path)) : NULL, "score",
                     course_score_of(rubric, entry), "max_score", rubric->total, "status",
                     course_status_of(entry), "late", entry->work.late, "output",
                     entry->remark ? entry->remark : "", "output_format", "text", "tests", tests,
                     "teacher_marks", teacher_marks);
}
