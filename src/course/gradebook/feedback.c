/* Feedback gives every mark that mcsa gave, so a private copy of it is also the record of what mcsa
 * wrote. Whatever differs from that record, in a feedback file or the gradebook, is the teacher's.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "course/gradebook/gradebook.h"

#define OVERRIDDEN ", set by your teacher"
#define NUMBER "[0-9][0-9.e+-]*"
#define MARK_LINE                                                                                  \
    "^(.+): (" NUMBER "|not yet marked,) of (" NUMBER ")( points \\(([a-z-]+)(, (late))?\\))?"     \
    "(" OVERRIDDEN ")?$"
enum { NAME = 1, POINTS, MOST, OF_WHOLE, STATUS, LATE = 7, IS_OVERRIDDEN, GROUPS };

/* Indented, so that nothing that a program printed can pass for a mark. */
static void write_indented(FILE *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        fprintf(out, "  %.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void write_points(FILE *out, double points, double most)
{
    if (isnan(points))
        fprintf(out, ": not yet marked, of %g", most);
    else
        fprintf(out, ": %g of %g", points, most);
}

static void write_feedback(FILE *out, const course_rubric *rubric, const course_entry *entry)
{
    fprintf(out, "%s, %s", rubric->assignment.title, entry->student);
    write_points(out, course_score_of(rubric, entry), rubric->total);
    fprintf(out, " points (%s%s)%s\n", course_status_of(entry), entry->work.late ? ", late" : "",
            entry->total.overridden ? OVERRIDDEN : "");
    write_indented(out, entry->remark ? entry->remark : "");
    write_indented(out, entry->choice ? entry->choice : "");
    for (size_t i = 0; i < rubric->count; i++) {
        const course_part *part = &rubric->parts[i];
        const course_mark *mark = &entry->marks[i];
        if (entry->remark && !part->by_teacher && !mark->overridden)
            continue;
        fprintf(out, "\n%s", part->name);
        write_points(out, mark->points, part->points);
        fputs(mark->overridden ? OVERRIDDEN "\n" : "\n", out);
        write_indented(out, mark->feedback ? mark->feedback : part->criterion);
    }
}

const char *course_feedback(mcsa_arena *arena, course_gradebook book, const char *student)
{
    course_text text;
    if (!course_text_open(arena, &text))
        return "";
    for (const course_entry *entry = book.entries; entry < book.entries + book.count; entry++)
        if (strcmp(entry->student, student) == 0) {
            fputs(ftell(text.out) > 0 ? "\n\n" : "", text.out);
            write_feedback(text.out, book.rubric, entry);
        }
    return course_text_close(arena, &text);
}

/* Without its ending. NULL at the end of the text. */
static const char *next_line(mcsa_arena *arena, const char **text)
{
    const char *line = *text;
    size_t length = strcspn(line, "\n");
    *text += length + (line[length] == '\n');
    length -= length > 0 && line[length - 1] == '\r';
    return *line ? mcsa_format(arena, "%.*s", (int)length, line) : NULL;
}

const char *course_lines_like_feedback(mcsa_arena *arena, const char *text)
{
    MCSA_SCRATCH(scratch);
    regex_t form;
    course_text like;
    if (!course_pattern(&scratch, &form, "^$|^  |" MARK_LINE) || !course_text_open(arena, &like))
        return "";
    for (const char *line; (line = next_line(&scratch, &text));)
        if (regexec(&form, line, 0, NULL, 0) == 0)
            fprintf(like.out, "%s\n", line);
    return course_text_close(arena, &like);
}

static const char *file_of(mcsa_arena *arena, const char *student)
{
    return mcsa_format(arena, "%.*s.txt", COURSE_LONGEST_ID, student);
}

typedef struct {
    const char *present; /* the student's file */
    const char *record;  /* what mcsa last wrote there */
    bool is_inferred;    /* from the file, since versions before 0.3 kept no copy */
} versions;

static mcsa_status read_versions(mcsa_arena *arena, course_folders folders, const char *student,
                                 versions *old)
{
    MCSA_TRY(course_read_if_any(arena, folders.feedback, file_of(arena, student), &old->present));
    MCSA_TRY(course_read_if_any(arena, folders.record, file_of(arena, student), &old->record));
    old->is_inferred = !*old->record;
    if (old->is_inferred)
        old->record = course_lines_like_feedback(arena, old->present);
    return mcsa_arena_status(arena);
}

/* Adds what one line of feedback says. mcsa gives a function all of its points or none, and its
 * score is their sum, so any other mark is the teacher's even if the feedback has it too. */
static void add_mark(json_t *rows, const char *const *said)
{
    double points = strtod(said[POINTS], NULL), most = strtod(said[MOST], NULL);
    if (*said[OF_WHOLE]) {
        bool gave_score = !*said[IS_OVERRIDDEN] && isdigit((unsigned char)*said[POINTS]);
        json_t *score = gave_score ? json_real(0) : json_null();
        json_array_append_new(rows, json_pack("{so sf ss ss}", "score", score, "max_score", most,
                                              "status", said[STATUS], "late", said[LATE]));
        return;
    }
    json_t *row = json_array_get(rows, json_array_size(rows) - 1);
    json_t *score = json_object_get(row, "score");
    bool is_ours = !*said[IS_OVERRIDDEN] && (points == 0 || points == most);
    json_object_set_new(row, said[NAME], is_ours ? json_real(points) : json_null());
    json_real_set(score, json_real_value(score) + points);
}

mcsa_status course_recorded_rows(course_folders folders, const char *student, json_t *rows)
{
    MCSA_SCRATCH(scratch);
    versions old;
    regex_t form;
    regmatch_t groups[GROUPS];
    MCSA_TRY(read_versions(&scratch, folders, student, &old));
    if (!course_pattern(&scratch, &form, MARK_LINE))
        return mcsa_no_memory();
    for (const char *line; (line = next_line(&scratch, &old.record));) {
        const char *said[GROUPS];
        if (*line == ' ' || regexec(&form, line, GROUPS, groups, 0) != 0)
            continue;
        for (size_t i = 0; i < GROUPS; i++)
            said[i] = course_group(&scratch, line, groups[i]);
        add_mark(rows, said);
    }
    return mcsa_arena_status(&scratch);
}

/* The new feedback, and then the teacher's lines, in their paragraphs. */
static const char *with_notes(mcsa_arena *arena, const char *feedback, versions old)
{
    course_text text;
    const char *recorded = mcsa_format(arena, "\n%s", old.record), *gap = "\n";
    if (!course_text_open(arena, &text))
        return "";
    fputs(feedback, text.out);
    for (const char *line; (line = next_line(arena, &old.present));) {
        bool is_note = *line && !strstr(recorded, mcsa_format(arena, "\n%s\n", line));
        if (is_note)
            fprintf(text.out, "%s%s\n", gap, line);
        gap = is_note ? "" : "\n";
    }
    return course_text_close(arena, &text);
}

mcsa_status course_save_feedback(course_gradebook book, course_folders folders, const char *student)
{
    MCSA_SCRATCH(scratch);
    versions old;
    const char *feedback = course_feedback(&scratch, book, student);
    const char *file = file_of(&scratch, student);
    MCSA_TRY(read_versions(&scratch, folders, student, &old));
    const char *merged = with_notes(&scratch, feedback, old);
    MCSA_TRY(mcsa_arena_status(&scratch));
    bool is_current = strcmp(old.record, feedback) == 0 ||
                      (old.is_inferred && strstr(old.present, feedback) != NULL);
    if (!is_current && old.is_inferred && *old.present) {
        MCSA_TRY(course_save_text(old.present, folders.replaced, file));
        course_note(book, "The earlier feedback for %s is in %s.", student, folders.replaced);
    }
    if (!is_current || !*old.present)
        MCSA_TRY(course_save_text(merged, folders.feedback, file));
    return course_save_text(feedback, folders.record, file);
}
