#include <math.h>
#include <sys/stat.h>
#include <time.h>

#include "cli/command.h"
#include "cli/course_options.h"
#include "course/gradebook/gradebook.h"
#include "course/grading/grading.h"
#include "io/output.h"
#include "io/terminal.h"

enum { MOST_SECONDS = 3600, FEWEST_MEGABYTES = 64, MOST_MEGABYTES = 1 << 20 };

static mcsa_status read_limits(const cli_call *call, course_limits *limits)
{
    double seconds = cli_number(call, "time-limit");
    uint64_t megabytes = cli_count(call, "memory-limit");
    if (!COURSE_CAN_GRADE)
        return mcsa_failure("grading needs Linux, to limit and confine other people's code. Grade "
                            "in a virtual machine, or see 'mcsa assignment gradescope'");
    if (!(seconds > 0 && seconds <= MOST_SECONDS))
        return mcsa_bad_input("--time-limit must be above 0, and at most %d seconds", MOST_SECONDS);
    if (megabytes < FEWEST_MEGABYTES || megabytes > MOST_MEGABYTES)
        return mcsa_bad_input("--memory-limit must be from %d to %d megabytes", FEWEST_MEGABYTES,
                              MOST_MEGABYTES);
    *limits = (course_limits){.confined = !cli_has(call, "no-sandbox"),
                              .seconds = (uint64_t)ceil(seconds),
                              .megabytes = megabytes};
    return mcsa_ok();
}

/* Or will be one, as opposed to a pipe or a device. */
static bool is_file(const char *path)
{
    struct stat about;
    return strncmp(path, "/dev/std", 8) != 0 && (stat(path, &about) != 0 || S_ISREG(about.st_mode));
}

/* marks.csv has marks.seed, marks-feedback and marks.record beside it. With no gradebook they are
 * beside the upload file. A pipe or a device has nothing. */
static const char *beside_gradebook(const cli_call *call, const char *ending)
{
    const char *path = cli_text(call, cli_has(call, "csv") ? "csv" : "upload");
    if (!path || !is_file(path))
        return NULL;
    const char *dot = strrchr(path, '.');
    size_t stem = dot && strcasecmp(dot, ".csv") == 0 ? (size_t)(dot - path) : strlen(path);
    return mcsa_format(call->arena, "%.*s%s", (int)stem, path, ending);
}

static mcsa_status save_results(const cli_call *call, course_gradebook book, double seconds)
{
    json_auto_t *results = course_entry_json(book.rubric, book.entries);
    json_object_set_new(results, "execution_time", json_real(seconds));
    return mcsa_json_save(results, cli_text(call, "gradescope"));
}

static mcsa_status print_json(course_gradebook book, const course_upload *upload)
{
    json_t *submissions = json_array(), *uploaded = NULL;
    for (size_t i = 0; i < book.count; i++)
        json_array_append_new(submissions, course_entry_json(book.rubric, &book.entries[i]));
    if (upload->roster)
        uploaded = json_pack("{so? sf sI sI}", "column", json_string(upload->heading), "max_score",
                             upload->maximum, "filled", (json_int_t)upload->filled, "held_back",
                             (json_int_t)upload->held_back);
    return cli_print_json(json_pack("{ss so so* sO}", "assignment", book.rubric->assignment.name,
                                    "submissions", submissions, "upload", uploaded, "notes",
                                    book.notes));
}

static void print_next_steps(const cli_call *call, course_gradebook book,
                             const course_upload *upload)
{
    size_t unmarked = 0, unknown = 0, unread = 0;
    for (const course_entry *entry = book.entries; entry < book.entries + book.count; entry++) {
        unmarked += course_awaits_teacher(book.rubric, entry);
        unknown += entry->enrolment == COURSE_UNKNOWN;
        unread += entry->ending == COURSE_UNREADABLE;
    }
    if (unread && book.count > 1)
        printf("Submissions that could not be read, and so have 0: %zu.\n", unread);
    if (unknown)
        printf("Submissions that match nobody on the roster: %zu.\n", unknown);
    if (unmarked && cli_has(call, "csv"))
        printf("Submissions with parts for you to mark: %zu. Type those marks into the gradebook, "
               "and run this again.\n",
               unmarked);
    for (size_t i = 0; i < json_array_size(book.notes); i++)
        puts(json_string_value(json_array_get(book.notes, i)));
    if (!upload->roster)
        return;
    mcsa_print_plain(stdout,
                     mcsa_format(call->arena, "%s has marks out of %g in the column '%s'",
                                 cli_text(call, "upload"), upload->maximum, upload->heading));
    printf(": %zu filled in, %zu left as they were.\n", upload->filled, upload->held_back);
}

/* An upload file is replaced whole, so it must be as mcsa left it. */
static mcsa_status check_upload_file(const cli_call *call, course_folders folders,
                                     const char *record_name)
{
    const char *path = cli_text(call, "upload"), *recorded, *present = "";
    MCSA_TRY(course_read_if_any(call->arena, folders.record, record_name, &recorded));
    if (*recorded && is_file(path))
        MCSA_TRY(course_read_if_any(call->arena, NULL, path, &present));
    if (*present && strcmp(present, recorded) != 0)
        return mcsa_bad_input("%s has been edited since mcsa wrote it. Type your changes into the "
                              "gradebook and delete it, or choose another --upload",
                              path);
    return mcsa_ok();
}

/* Whatever may be refused comes before anything is written. */
static mcsa_status save(const cli_call *call, course_gradebook book, course_upload *upload)
{
    course_folders folders = {beside_gradebook(call, "-feedback"),
                              beside_gradebook(call, ".record"),
                              beside_gradebook(call, "-feedback-replaced")};
    course_merge *merge = NULL;
    const char *path = cli_text(call, "upload");
    const char *copy = mcsa_format(call->arena, "uploads/%s", path ? mcsa_file_name(path) : "");
    if (cli_has(call, "csv"))
        MCSA_TRY(course_merge_open(call->arena, book, cli_text(call, "csv"), folders, &merge));
    if (path && folders.record)
        MCSA_TRY(check_upload_file(call, folders, copy));
    if (path) {
        FILE *draft;
        MCSA_TRY(course_upload_fill(call->arena, upload, book));
        MCSA_TRY(mcsa_draft_open(call->arena, &draft));
        fputs(upload->text, draft);
        MCSA_TRY(mcsa_draft_save(draft, path));
    }
    if (path && folders.record)
        MCSA_TRY(course_save_text(upload->text, folders.record, copy));
    if (merge)
        MCSA_TRY(course_merge_save(merge));
    for (size_t i = 0; folders.record && i < book.count; i++)
        MCSA_TRY(course_save_feedback(book, folders, book.entries[i].student));
    return mcsa_ok();
}

static mcsa_status print_report(const cli_call *call, course_gradebook book,
                                const course_upload *upload)
{
    mcsa_sheet sheet;
    const char *feedback = beside_gradebook(call, "-feedback");
    cli_clear_progress();
    if (book.count == 1) {
        fputs(course_feedback(call->arena, book, book.entries->student), stdout);
        print_next_steps(call, book, upload);
        return mcsa_ok();
    }
    MCSA_TRY(course_sheet(call->arena, book, false, &sheet));
    mcsa_sheet_print(stdout, sheet, SIZE_MAX);
    if (feedback)
        printf("\nEach student's feedback is in %s.\n", feedback);
    else
        puts("\nAdd --csv FILE to save the gradebook, with feedback for each student.");
    print_next_steps(call, book, upload);
    course_print_commonest_mistakes(stdout, book);
    return mcsa_ok();
}

static mcsa_status plan_upload(const cli_call *call, const course_rubric *rubric,
                               const course_roster *roster, course_upload *upload)
{
    *upload = (course_upload){0};
    const char *path = cli_text(call, "upload");
    if (!path && (cli_has(call, "upload-column") || cli_has(call, "replace-marks")))
        return mcsa_bad_input("--upload-column and --replace-marks need --upload");
    if (!path)
        return mcsa_ok();
    if (!roster->count)
        return mcsa_bad_input("--upload needs the --roster that it fills in");
    MCSA_TRY(course_upload_plan(roster, rubric, cli_text(call, "upload-column"), upload));
    upload->replaces = cli_has(call, "replace-marks");
    return mcsa_ok();
}

static mcsa_status grade(cli_call *call)
{
    course_limits limits;
    course_rubric rubric;
    course_roster roster;
    course_upload upload;
    course_gradebook book;
    uint64_t seed;
    time_t began = time(NULL);
    MCSA_TRY(read_limits(call, &limits));
    MCSA_TRY(cli_load_rubric(call, call->operands[0], &rubric));
    MCSA_TRY(cli_load_class(call, &roster));
    MCSA_TRY(plan_upload(call, &rubric, &roster, &upload));
    MCSA_TRY(course_gradebook_open(call->arena, &rubric, call->operand_count - 1,
                                   call->operands + 1, cli_text(call, "student"), &roster, &book));
    if (cli_has(call, "gradescope") && book.count != 1)
        return mcsa_bad_input("--gradescope reports on one submission, not on a class");
    MCSA_TRY(cli_secret_seed(call,
                             cli_has(call, "seed-file") ? cli_text(call, "seed-file")
                                                        : beside_gradebook(call, ".seed"),
                             &seed));
    mcsa_source secret = mcsa_source_seeded(seed);
    secret.workers = call->source.workers;
    MCSA_TRY(course_grade(book, limits, secret));
    if (cli_has(call, "gradescope"))
        MCSA_TRY(save_results(call, book, difftime(time(NULL), began)));
    for (const course_entry *entry = book.entries; entry < book.entries + book.count; entry++)
        if (entry->choice && book.count > 1)
            course_note(book, "%s: %s", entry->student, entry->choice);
    MCSA_TRY(save(call, book, &upload));
    return call->json ? print_json(book, &upload) : print_report(call, book, &upload);
}

static const cli_option options[] = {
    CLI_COURSE_OPTIONS,
    {"seed-file", CLI_TEXT, "FILE", NULL,
     "where that seed is kept; otherwise beside the gradebook"},
    {"csv", CLI_TEXT, "FILE", NULL, "save the gradebook, with feedback and the seed beside it"},
    {"upload", CLI_TEXT, "FILE", NULL, "save the roster with the marks filled in, to import"},
    {"upload-column", CLI_TEXT, "NAME", NULL, "the column to fill in; otherwise the evident one"},
    {"replace-marks", CLI_FLAG, NULL, NULL,
     "let the upload replace different marks in that column"},
    {"gradescope", CLI_TEXT, "FILE", NULL, "save one submission's results.json"},
    {"time-limit", CLI_NUMBER, "S", "10", "seconds of processor time for each function"},
    {"memory-limit", CLI_COUNT, "MB", "1024", "address space for each process"},
    {"threads", CLI_COUNT, "N", NULL, "submissions to grade at once; otherwise one a core"},
    {"no-sandbox", CLI_FLAG, NULL, NULL, "run without bubblewrap: only for code that you trust"},
    {0},
};

const cli_command grade_command = {
    .name = "grade",
    .operands = "NAME SUBMISSION...",
    .summary = "grade submissions of an assignment",
    .description =
        "NAME is a built-in assignment, or the folder of your own. A submission is a Python or C "
        "file, a notebook, or a folder or zip that holds one. It may also be a whole class, as "
        "Canvas, Moodle or GitHub Classroom delivers it. Work is judged by its behaviour on public "
        "and hidden cases, in a sandbox. Low marks do not change the exit status.",
    .examples = "mcsa grade mc-basic solution.py\n"
                "mcsa grade sgd handed-in/* --roster class.csv --csv marks.csv\n"
                "mcsa grade sgd submissions.zip --roster grades.csv --upload upload.csv",
    .position = 51,
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = grade,
};
