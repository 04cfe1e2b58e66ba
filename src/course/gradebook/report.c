#include "course/gradebook/gradebook.h"

#include <math.h>
#include <string.h>

mcsa_status course_sheet(mcsa_arena *arena, course_gradebook book, bool always_late,
                         mcsa_sheet *sheet)
{
    const course_rubric *rubric = book.rubric;
    size_t rows = book.count, late_column = COURSE_FIRST_PART + rubric->count;
    mcsa_column *columns = MCSA_NEW(arena, mcsa_column, late_column + 1);
    const char **students = MCSA_NEW(arena, const char *, rows);
    const char **statuses = MCSA_NEW(arena, const char *, rows);
    const char **late = MCSA_NEW(arena, const char *, rows);
    double *scores = MCSA_NEW(arena, double, rows), *totals = MCSA_NEW(arena, double, rows);
    double *points = MCSA_NEW(arena, double, rows * rubric->count);
    if (!columns || !students || !statuses || !late || !scores || !totals || !points)
        return mcsa_no_memory();
    bool any_late = always_late;
    for (size_t row = 0; row < rows; row++) {
        const course_entry *entry = &book.entries[row];
        students[row] = entry->student;
        scores[row] = course_score_of(rubric, entry);
        totals[row] = rubric->total;
        statuses[row] = course_status_of(entry);
        late[row] = entry->work.late ? "late" : NULL;
        any_late |= entry->work.late;
        for (size_t part = 0; part < rubric->count; part++)
            points[part * rows + row] = isnan(scores[row]) ? NAN : entry->marks[part].points;
    }
    columns[COURSE_STUDENT] = (mcsa_column){"student", .texts = students};
    columns[COURSE_SCORE] = (mcsa_column){"score", .numbers = scores};
    columns[COURSE_MAX_SCORE] = (mcsa_column){"max_score", .numbers = totals};
    columns[COURSE_STATUS] = (mcsa_column){"status", .texts = statuses};
    for (size_t part = 0; part < rubric->count; part++)
        columns[COURSE_FIRST_PART + part] =
            (mcsa_column){rubric->parts[part].name, .numbers = points + part * rows};
    columns[late_column] = (mcsa_column){"late", .texts = late};
    *sheet = (mcsa_sheet){.rows = rows, .column_count = late_column + any_late, .columns = columns};
    return mcsa_ok();
}

/* Counted by student, since one mistake may spoil several functions. */
void course_print_commonest_mistakes(FILE *out, course_gradebook book)
{
    enum { MOST_SHOWN = 5 };
    json_auto_t *tally = json_object();
    for (const course_entry *entry = book.entries; entry < book.entries + book.count; entry++)
        for (size_t i = 0; i < book.rubric->functions; i++) {
            const char *hint = entry->marks[i].mistake;
            if (hint && !json_object_get(tally, hint))
                json_object_set_new(tally, hint, json_object());
            if (hint && !json_object_get(json_object_get(tally, hint), entry->student))
                json_object_set_new(json_object_get(tally, hint), entry->student,
                                    json_string(book.rubric->parts[i].name));
        }
    if (json_object_size(tally))
        fputs("\nThe commonest mistakes, by the number of students:\n", out);
    for (size_t shown = 0; shown < MOST_SHOWN && json_object_size(tally); shown++) {
        const char *hint, *commonest = NULL;
        json_t *students, *most = NULL;
        json_object_foreach(tally, hint, students)
        {
            if (json_object_size(students) > json_object_size(most)) {
                commonest = hint;
                most = students;
            }
        }
        fprintf(out, "%5zu  %s: %s\n", json_object_size(most),
                json_string_value(json_object_iter_value(json_object_iter(most))), commonest);
        json_object_del(tally, commonest);
    }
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
    for (size_t i = rubric->functions; i < rubric->count; i++)
        json_object_set_new(teacher_marks, rubric->parts[i].name,
                            mcsa_json_number(entry->marks[i].points));
    const char *path = entry->work.path, *choice = entry->choice ? entry->choice : "";
    const char *output = entry->remark ? entry->remark : choice;
    return json_pack("{ss ss? so sf ss sb ss ss so so}", "student", entry->student, "path",
                     path ? mcsa_plain(&scratch, path, strlen(path)) : NULL, "score",
                     mcsa_json_number(course_score_of(rubric, entry)), "max_score", rubric->total,
                     "status", course_status_of(entry), "late", entry->work.late, "output", output,
                     "output_format", "text", "tests", tests, "teacher_marks", teacher_marks);
}
