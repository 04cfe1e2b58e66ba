#include <inttypes.h>
#include <string.h>

#include "cli/course_options.h"
#include "course/grading/grading.h"
#include "io/terminal.h"

static json_t *assignment_json(const course_rubric *rubric)
{
    return json_pack("{ss ss sf so}", "name", rubric->assignment.name, "title",
                     rubric->assignment.title, "max_score", rubric->total, "rubric",
                     course_rubric_json(rubric));
}

static void print_rubric(const course_rubric *rubric)
{
    printf("%s: %s, %g points\n", rubric->assignment.name, rubric->assignment.title, rubric->total);
    for (const course_part *part = rubric->parts; part < rubric->parts + rubric->count; part++)
        printf("  %-18s %2g  %s%s\n", part->name, part->points, part->criterion,
               part->by_teacher ? " (you mark it)" : "");
}

static mcsa_status list(cli_call *call)
{
    json_auto_t *all = json_array();
    size_t count;
    course_assignment *assignments;
    MCSA_TRY(course_builtin_assignments(call->arena, &count, &assignments));
    for (size_t i = 0; i < count; i++) {
        course_rubric rubric;
        MCSA_TRY(course_rubric_load(call->arena, assignments[i], NULL, &rubric));
        json_array_append_new(all, assignment_json(&rubric));
        if (!call->json) {
            fputs(i ? "\n" : "", stdout);
            print_rubric(&rubric);
        }
    }
    return call->json ? cli_print_json(json_pack("{sO}", "assignments", all)) : mcsa_ok();
}

static mcsa_status announce(const cli_call *call, const course_rubric *rubric, const char *out,
                            const char *news)
{
    if (call->json)
        return cli_print_json(
            json_pack("{so so?}", "assignment", assignment_json(rubric), "out", json_string(out)));
    mcsa_print_plain(stdout, news);
    putchar('\n');
    return mcsa_ok();
}

static mcsa_status load_with_out(const cli_call *call, course_rubric *rubric, const char **out)
{
    *out = cli_text(call, "out");
    if (!*out || !**out)
        return mcsa_bad_input("assignment %s needs --out; see 'mcsa assignment --help'",
                              call->operands[0]);
    return cli_load_rubric(call, call->operands[1], rubric);
}

static mcsa_status ask(const cli_call *call, const course_rubric *rubric, json_t *request,
                       json_t **reply)
{
    course_python *python;
    mcsa_adopt_json(call->arena, request);
    MCSA_TRY(course_python_start(call->arena, rubric, &python));
    return course_ask_python(call->arena, python, json_incref(request), 0, NULL, reply);
}

static mcsa_status hand_out(cli_call *call)
{
    course_rubric rubric;
    course_roster roster;
    const char *out, *typed = cli_has(call, "language") ? cli_text(call, "language") : "";
    const char *language = strcasecmp(typed, "c") == 0 ? "c" : "python";
    MCSA_TRY(load_with_out(call, &rubric, &out));
    if (strcasecmp(typed, language) != 0)
        return mcsa_bad_input("assignment new needs --language c or --language python");
    MCSA_TRY(cli_load_class(call, &roster));
    if (!mcsa_is_utf8(out, strlen(out)))
        return mcsa_bad_input("the path of a handout must be UTF-8");
    const char *student = cli_has(call, "student") ? cli_text(call, "student") : "";
    json_t *folders = roster.count ? json_object() : json_pack("{ss}", student, out), *reply;
    for (size_t i = 0; i < roster.count; i++)
        json_object_set_new(folders, roster.students[i].id,
                            json_sprintf("%s/%s", out, roster.students[i].id));
    json_t *request =
        json_pack("{ss ss so}", "action", "hand_out", "language", language, "folders", folders);
    MCSA_TRY(ask(call, &rubric, request, &reply));
    return announce(call, &rubric, out,
                    roster.count
                        ? mcsa_format(call->arena, "Wrote a folder in %s for each of %zu students.",
                                      out, roster.count)
                        : mcsa_format(call->arena, "Wrote %s. Start with handout.html.", out));
}

static mcsa_status pack(cli_call *call)
{
    course_rubric rubric;
    const char *out;
    uint64_t seed;
    MCSA_TRY(load_with_out(call, &rubric, &out));
    MCSA_TRY(cli_secret_seed(call, NULL, &seed));
    MCSA_TRY(course_save_autograder(&rubric, seed, out));
    return announce(call, &rubric, out,
                    mcsa_format(call->arena,
                                "Wrote %s. It holds the secret seed, so keep it from students.",
                                out));
}

static mcsa_status start(cli_call *call)
{
    course_rubric rubric;
    const char *folder = call->operands[1];
    if (!*folder)
        return mcsa_bad_input("assignment init needs the name of a folder");
    MCSA_TRY(course_start_assignment(folder));
    const char *path = mcsa_format(call->arena, "%s/", folder);
    MCSA_TRY(cli_load_rubric(call, path, &rubric));
    return announce(call, &rubric, folder,
                    mcsa_format(call->arena,
                                "Wrote %s. Change its five files, and then run: mcsa assignment "
                                "test %s",
                                folder, path));
}

static void print_finding(mcsa_arena *arena, const json_t *finding)
{
    bool ok = json_is_true(json_object_get(finding, "ok"));
    printf("%-4s  %-18s %s %s\n", ok ? "ok" : "FAIL", course_reply_text(arena, finding, "function"),
           course_reply_text(arena, finding, "solution"),
           course_reply_text(arena, finding, "outcome"));
    if (!ok)
        puts(course_reply_text(arena, finding, "detail"));
}

static mcsa_status test(cli_call *call)
{
    course_rubric rubric;
    uint64_t seed;
    json_t *reply;
    MCSA_TRY(cli_load_rubric(call, call->operands[1], &rubric));
    MCSA_TRY(cli_secret_seed(call, NULL, &seed));
    const char *secret = mcsa_format(call->arena, "%" PRIu64, seed);
    MCSA_TRY(ask(call, &rubric, json_pack("{ss ss}", "action", "test", "secret", secret), &reply));
    call->bad_news = !json_is_true(json_object_get(reply, "passed"));
    json_object_set_new(reply, "seed", json_string(secret));
    if (call->json)
        return cli_print_json(json_incref(reply));
    const json_t *findings = json_object_get(reply, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        print_finding(call->arena, json_array_get(findings, i));
    printf("\nA correct solution loses points with probability at most %.2g; the limit is 1e-06.\n",
           json_number_value(json_object_get(reply, "false_alarm_bound")));
    if (call->bad_news)
        printf("The assignment is not ready. --seed %s repeats this run.\n", secret);
    else
        puts("The assignment is ready to hand out.");
    return mcsa_ok();
}

static mcsa_status assignment(cli_call *call)
{
    static const struct {
        const char *name, *operand;
        mcsa_status (*run)(cli_call *call);
    } actions[] = {{"list", NULL, list},
                   {"new", "NAME", hand_out},
                   {"gradescope", "NAME", pack},
                   {"init", "DIR", start},
                   {"test", "DIR", test}};
    for (size_t i = 0; i < MCSA_COUNT(actions); i++) {
        if (strcmp(call->operands[0], actions[i].name) != 0)
            continue;
        if (actions[i].operand && call->operand_count < 2)
            return mcsa_bad_input("assignment %s needs a %s; see 'mcsa assignment --help'",
                                  actions[i].name, actions[i].operand);
        return actions[i].run(call);
    }
    return mcsa_bad_input("assignment takes list, new, gradescope, init or test, not '%s'",
                          call->operands[0]);
}

static const cli_option options[] = {
    {"language", CLI_TEXT, "c|python", NULL, "of the starter code"},
    {"out", CLI_TEXT, "PATH", NULL, "the folder or the zip file to write"},
    CLI_COURSE_OPTIONS,
    {0},
};

const cli_command assignment_command = {
    .name = "assignment",
    .operands = "list | new NAME | gradescope NAME | init DIR | test DIR",
    .summary = "list the course assignments, hand one out, or write your own",
    .description = "'new' writes a handout, starter code and a self-check that needs no mcsa; with "
                   "a roster, one folder for each student, with numbers of their own. 'gradescope' "
                   "writes an autograder to upload. 'init' starts an assignment of your own, whose "
                   "folder then serves as a NAME. 'test' shows that its reference passes, its "
                   "starter scores nothing and its wrong solutions are caught.",
    .examples = "mcsa assignment list\n"
                "mcsa assignment new mc-basic --language python --out mc-basic\n"
                "mcsa assignment gradescope sgd --out autograder.zip\n"
                "mcsa assignment init my-assignment",
    .position = 50,
    .fewest_operands = 1,
    .most_operands = 2,
    .options = options,
    .run = assignment,
};
