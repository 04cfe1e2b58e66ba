#include "course/gradebook/gradebook.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static void free_arena(void *arena)
{
    mcsa_arena_free(arena);
}

static void add_entry(mcsa_arena *arena, course_gradebook *book, course_entry entry)
{
    const course_rubric *rubric = book->rubric;
    entry.marks = MCSA_NEW(arena, course_mark, rubric->count);
    for (size_t part = rubric->functions; entry.marks && part < rubric->count; part++)
        entry.marks[part].points = NAN;
    book->entries[book->count] = entry;
    mcsa_adopt(arena, &book->entries[book->count++].arena, free_arena);
}

static void add_student(mcsa_arena *arena, course_gradebook *book, const course_student *student,
                        course_works works)
{
    size_t first = book->count;
    course_entry entry = {student->id, student->id, .work.student = student};
    for (size_t i = 0; i < works.count; i++)
        if (works.at[i].student == student) {
            entry.work = works.at[i];
            entry.work.late |= student->late;
            add_entry(arena, book, entry);
        }
    if (book->count == first) {
        entry.enrolment = COURSE_MISSING;
        entry.remark = "Nothing was handed in.";
        add_entry(arena, book, entry);
    }
    for (size_t e = first; book->count > first + 1 && e < book->count; e++)
        book->entries[e].enrolment = COURSE_DUPLICATE;
}

mcsa_status course_gradebook_open(mcsa_arena *arena, const course_rubric *rubric, size_t count,
                                  const char *const *paths, const char *student,
                                  const course_roster *roster, course_gradebook *book)
{
    course_works works;
    MCSA_TRY(course_collect(arena, count, paths, roster, student != NULL, &works));
    *book =
        (course_gradebook){rubric, 0, MCSA_NEW(arena, course_entry, works.count + roster->count),
                           mcsa_adopt_json(arena, json_array())};
    if (!book->entries)
        return mcsa_no_memory();
    for (size_t place = 0; place < roster->count; place++)
        add_student(arena, book, &roster->students[place], works);
    size_t enrolled = book->count;
    for (const course_work *work = works.at; work < works.at + works.count; work++) {
        const char *name = student ? student : work->name;
        if (!work->student)
            add_entry(
                arena, book,
                (course_entry){name, student || roster->count ? name : "", *work,
                               .enrolment = roster->count ? COURSE_UNKNOWN : COURSE_IN_ORDER});
    }
    if (roster->count && works.count && book->count - enrolled == works.count)
        return mcsa_bad_input(
            "no submission matches a student of %s: the first is called '%.100s', "
            "and the first ID is '%.100s'. Is it this assignment's roster? "
            "--id-column chooses another column",
            roster->path, works.at->name, roster->students->id);
    return mcsa_arena_status(arena);
}

void course_note(course_gradebook book, const char *format, ...)
{
    MCSA_SCRATCH(scratch);
    char note[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    json_array_append_new(book.notes, json_string(mcsa_plain(&scratch, note, strlen(note))));
}

const char *course_pending(const course_entry *entry)
{
    const course_student *student = entry->work.student;
    if (student && student->is_draft)
        return "draft";
    return student && student->has_extension && !entry->work.path ? "extension" : NULL;
}

const char *course_status_of(const course_entry *entry)
{
    static const char *const enrolments[] = {[COURSE_MISSING] = "missing",
                                             [COURSE_DUPLICATE] = "duplicate",
                                             [COURSE_UNKNOWN] = "unknown"};
    static const char *const endings[] = {
        [COURSE_FINISHED] = "graded",         [COURSE_CRASHED] = "crashed",
        [COURSE_TIMEOUT] = "timeout",         [COURSE_OUT_OF_MEMORY] = "out-of-memory",
        [COURSE_FLOODED] = "too-much-output", [COURSE_NOT_COMPILED] = "does-not-compile",
        [COURSE_UNREADABLE] = "unreadable",   [COURSE_KILLED] = "killed"};
    if (course_pending(entry))
        return course_pending(entry);
    if (entry->enrolment != COURSE_IN_ORDER)
        return enrolments[entry->enrolment];
    return entry->choice ? "ambiguous" : endings[entry->ending];
}

double course_score_of(const course_rubric *rubric, const course_entry *entry)
{
    if (entry->total.overridden)
        return entry->total.points;
    double score = 0;
    for (size_t part = 0; part < rubric->count; part++)
        score += isnan(entry->marks[part].points) ? 0 : entry->marks[part].points;
    return score == 0 && course_pending(entry) && !entry->work.path ? NAN : score;
}

bool course_awaits_teacher(const course_rubric *rubric, const course_entry *entry)
{
    bool unmarked = false;
    for (size_t part = rubric->functions; part < rubric->count; part++)
        unmarked |= isnan(entry->marks[part].points);
    return unmarked && entry->work.path && !entry->total.overridden;
}
