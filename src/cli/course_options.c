#include "cli/course_options.h"

#include "course/grading/grading.h"

mcsa_status cli_load_rubric(const cli_call *call, const char *name, course_rubric *rubric)
{
    course_assignment assignment;
    MCSA_TRY(course_find_assignment(call->arena, name, &assignment));
    return course_rubric_load(call->arena, assignment, cli_text(call, "rubric"), rubric);
}

mcsa_status cli_load_class(const cli_call *call, course_roster *roster)
{
    *roster = (course_roster){0};
    if (cli_has(call, "student") && cli_has(call, "roster"))
        return mcsa_bad_input("give --student or --roster, not both");
    if (cli_has(call, "id-column") && !cli_has(call, "roster"))
        return mcsa_bad_input("--id-column needs --roster");
    if (cli_has(call, "student"))
        return course_check_id(cli_text(call, "student"));
    return cli_has(call, "roster")
               ? course_roster_load(call->arena, cli_text(call, "roster"), cli_count(call, "skip"),
                                    cli_text(call, "id-column"), roster)
               : mcsa_ok();
}

mcsa_status cli_secret_seed(const cli_call *call, const char *path, uint64_t *seed)
{
    *seed = cli_count(call, "seed");
    return cli_has(call, "seed") ? course_check_seed(*seed) : course_secret_seed(path, seed);
}
