/* Each submission is copied to a private folder and prepared there. Then each function gets a run
 * of its own, so that a crash or a loop in one costs only its points. */
#include "course/grading/grading.h"

#include <stdatomic.h>
#include <string.h>

#include "io/data_path.h"
#include "io/output.h"

enum { COMPILER_SECONDS = 20, COMPILER_MEGABYTES = 1024 };

typedef struct {
    course_gradebook book;
    course_limits limits;
    mcsa_source secret;
    atomic_size_t *next_entry;
} grading;

/* Any edit brings new hidden numbers, so those in feedback are of no use in a resubmission. */
static mcsa_status hidden_secret(mcsa_arena *arena, mcsa_source secret, const course_entry *entry,
                                 const course_submission *work, const char **text)
{
    mcsa_source source = mcsa_source_named(secret, entry->student);
    for (const course_content *file = work->files; file < work->files + work->count; file++)
        for (size_t i = 0; i < file->bytes.length; i++)
            source = mcsa_source_numbered(source, (unsigned char)file->bytes.at[i]);
    mcsa_stream *stream = mcsa_stream_open(arena, source, 0, 1);
    if (!stream)
        return mcsa_no_memory();
    *text = mcsa_format(arena, "%a", mcsa_next_uniform(stream));
    return mcsa_arena_status(arena);
}

static mcsa_status prepare(course_limits limits, const course_language *language,
                           const char *folder, course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    course_run run;
    if (!*language->prepare)
        return mcsa_ok();
    if (language->compiled) {
        limits.seconds = COMPILER_SECONDS;
        limits.megabytes = COMPILER_MEGABYTES;
    }
    MCSA_TRY(course_execute(
        &scratch, limits,
        (course_command){language->prepare, folder, .keeps_files = language->compiled}, &run));
    if (run.ending == COURSE_FINISHED)
        return mcsa_ok();
    MCSA_TRY(
        course_probe(limits, *language->prepare)); /* a missing tool is not the student's fault */
    entry->ending =
        language->compiled || run.ending == COURSE_CRASHED ? COURSE_NOT_COMPILED : run.ending;
    entry->remark = course_ending_text(
        &entry->arena, language->compiled ? "The compiler" : "While loading, the solution", &run,
        language->compiled);
    return mcsa_ok();
}

static mcsa_status run_function(mcsa_arena *arena, course_limits limits, course_command command,
                                const json_t *calls, course_run *run)
{
    MCSA_SCRATCH(scratch);
    MCSA_TRY(mcsa_draft_open(&scratch, &command.input));
    fwrite(json_string_value(calls), 1, json_string_length(calls), command.input);
    return course_execute(arena, limits, command, run);
}

static void record_mark(course_entry *entry, size_t part, double points, const json_t *verdict,
                        const course_run *run)
{
    mcsa_arena *arena = &entry->arena;
    const char *feedback = course_reply_text(arena, verdict, "feedback");
    const char *hint = course_reply_text(arena, verdict, "hint");
    if (json_is_true(json_object_get(verdict, "unanswered"))) {
        feedback =
            mcsa_format(arena, "%s%s", feedback,
                        course_ending_text(arena, "No answer came. The program", run, false));
        if (entry->ending == COURSE_FINISHED)
            entry->ending = run->ending == COURSE_FINISHED ? COURSE_CRASHED : run->ending;
    }
    entry->marks[part] = (course_mark){*feedback ? 0 : points, *feedback ? feedback : NULL,
                                       .mistake = *hint ? hint : NULL};
}

static mcsa_status examine(const grading *job, course_python *python,
                           const course_language *language, const char *folder, const json_t *calls,
                           course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const course_rubric *rubric = job->book.rubric;
    course_command command = {.words = language->run, .folder = folder};
    course_run runs[COURSE_MOST_PARTS];
    mcsa_bytes outputs[COURSE_MOST_PARTS];
    json_t *reply;
    for (size_t part = 0; part < rubric->functions; part++) {
        MCSA_TRY(
            run_function(&scratch, job->limits, command, json_array_get(calls, part), &runs[part]));
        outputs[part] = runs[part].output;
        if (part == 0 && runs->ending != COURSE_FINISHED && !language->compiled)
            MCSA_TRY(prepare(job->limits, language, folder, entry)); /* does it load? */
        if (entry->remark)
            return mcsa_ok();
    }
    json_t *request = json_pack("{ss}", "action", "mark");
    MCSA_TRY(course_ask_python(&scratch, python, request, rubric->functions, outputs, &reply));
    for (size_t part = 0; part < rubric->functions; part++)
        record_mark(entry, part, rubric->parts[part].points,
                    json_array_get(json_object_get(reply, "marks"), part), &runs[part]);
    return mcsa_arena_status(&scratch);
}

static mcsa_status grade_work(const grading *job, course_python *python,
                              const course_submission *work, course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const char *secret, *folder;
    json_t *posed;
    MCSA_TRY(hidden_secret(&scratch, job->secret, entry, work, &secret));
    MCSA_TRY(course_folder_open(&scratch, &folder));
    MCSA_TRY(course_submission_stage(work, folder));
    json_t *request = json_pack("{ss ss ss ss ss}", "action", "pose", "student", entry->numbers_of,
                                "secret", secret, "language", work->language->name, "out", folder);
    MCSA_TRY(course_ask_python(&scratch, python, request, 0, NULL, &posed));
    MCSA_TRY(course_folder_hand_over(folder));
    if (work->language->compiled)
        MCSA_TRY(prepare(job->limits, work->language, folder, entry));
    return entry->remark ? mcsa_ok()
                         : examine(job, python, work->language, folder,
                                   json_object_get(posed, "calls"), entry);
}

/* A fault in what was handed in is the student's, and does not stop the class. */
static mcsa_status mark_unreadable(course_entry *entry, mcsa_status cause)
{
    entry->ending = COURSE_UNREADABLE;
    entry->remark = mcsa_plain(&entry->arena, cause.message, strlen(cause.message));
    return cause.code == MCSA_NO_MEMORY ? cause : mcsa_ok();
}

/* Afresh, with only the entry's memory and the teacher's parts carried over. */
static mcsa_status grade_file(const grading *job, course_python *python,
                              const course_file *solution, course_files files, course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const course_rubric *rubric = job->book.rubric;
    course_submission work;
    course_mark *marks = MCSA_NEW(&entry->arena, course_mark, rubric->count);
    if (!marks)
        return mcsa_no_memory();
    for (size_t part = rubric->functions; part < rubric->count; part++)
        marks[part] = entry->marks[part];
    entry->marks = marks;
    entry->ending = COURSE_FINISHED;
    entry->remark = NULL;
    mcsa_status read = course_submission_read(&scratch, solution, files, &work);
    return read.code == MCSA_OK ? grade_work(job, python, &work, entry)
                                : mark_unreadable(entry, read);
}

static bool passed_all(const course_rubric *rubric, const course_entry *entry)
{
    bool passed = !entry->remark;
    for (size_t part = 0; part < rubric->functions; part++)
        passed &= !entry->marks[part].feedback;
    return passed;
}

/* Each file that could be the solution is graded, and the best counts. The choice is reported
 * unless the names alone would have led to the same score. */
static mcsa_status grade_entry(const grading *job, course_python *python, course_entry *entry)
{
    MCSA_SCRATCH(scratch);
    const course_rubric *rubric = job->book.rubric;
    course_candidates found;
    mcsa_status read = course_find_candidates(&scratch, rubric, entry->work.files, &found);
    if (read.code != MCSA_OK)
        return mark_unreadable(entry, read);
    course_entry best = *entry;
    const char *scores = "";
    bool matters = false;
    for (size_t i = 0; i < found.count; i++) {
        const course_file *file = found.at[i];
        if (i >= found.equals && passed_all(rubric, &best))
            break;
        MCSA_TRY(grade_file(job, python, file, found.files, entry));
        double score = course_score_of(rubric, entry),
               gain = score - course_score_of(rubric, &best);
        matters |= i > 0 && (gain > 0 || (gain < 0 && i < found.equals));
        if (i == 0 || gain > 0)
            best = *entry;
        const char *name = file->numbered ? file->numbered : file->name;
        scores = mcsa_format(&scratch, "%s%s%s gets %g", scores, i ? ", " : "",
                             mcsa_plain(&scratch, name, strlen(name)), score);
    }
    best.arena = entry->arena;
    *entry = best;
    if (matters)
        entry->choice = mcsa_format(
            &entry->arena, "More than one file could be the solution, and the best counts: %s.",
            scores);
    return mcsa_arena_status(&entry->arena);
}

/* A thread's first block takes entries until none is left, so that one Python serves them all. */
static mcsa_status grade_entries(const void *context, const mcsa_block *block)
{
    const grading *job = context;
    course_python *python = NULL;
    mcsa_status status = mcsa_ok();
    size_t count = job->book.count, next;
    while (status.code == MCSA_OK && (next = atomic_fetch_add(job->next_entry, 1)) < count) {
        if (block->progress)
            block->progress((double)next / (double)count);
        if (!python)
            status = course_python_start(block->arena, job->book.rubric, &python);
        if (status.code == MCSA_OK && job->book.entries[next].work.path)
            status = grade_entry(job, python, &job->book.entries[next]);
    }
    atomic_store(job->next_entry, count); /* after a failure, the other threads stop too */
    return status;
}

mcsa_status course_grade(course_gradebook book, course_limits limits, mcsa_source secret)
{
    MCSA_SCRATCH(scratch);
    const char *data;
    MCSA_TRY(mcsa_data_path(&scratch, "", &data));
    MCSA_TRY(course_full_path(&scratch, data, &limits.hidden[0]));
    if (strncmp(book.rubric->assignment.folder, data, strlen(data)) != 0)
        limits.hidden[1] = book.rubric->assignment.folder;
    MCSA_TRY(course_sandbox_prepare(&limits));
    atomic_size_t next_entry = 0;
    grading job = {book, limits, secret, &next_entry};
    return mcsa_run_blocks(
        secret.workers,
        (mcsa_job){.items = book.count, .block_size = 1, .run = grade_entries, .context = &job});
}
