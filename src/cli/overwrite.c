#include "cli/overwrite.h"

#include <sys/stat.h>

static const char *const readers[] = {"data", "model", "policy", "roster", "rubric", "samples"};
static const char *const writers[] = {"csv",  "gradescope",  "junit",
                                      "plot", "plot-policy", "report"};

static bool is_file(const char *path, const struct stat *file)
{
    struct stat about;
    return path && stat(path, &about) == 0 && about.st_dev == file->st_dev &&
           about.st_ino == file->st_ino;
}

mcsa_status cli_check_output(const cli_call *call, const char *path)
{
    struct stat output;
    if (!path || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return mcsa_ok();
    bool is_input = is_file("/dev/stdin", &output);
    for (size_t i = 0; i < call->operand_count; i++)
        is_input |= is_file(call->operands[i], &output);
    for (size_t i = 0; i < MCSA_COUNT(readers); i++)
        is_input |= is_file(cli_text(call, readers[i]), &output);
    return is_input ? mcsa_bad_input("the result would replace %s, which is an input; save it "
                                     "somewhere else",
                                     path)
                    : mcsa_ok();
}

mcsa_status cli_check_outputs(const cli_call *call)
{
    for (size_t i = 0; i < MCSA_COUNT(writers); i++)
        MCSA_TRY(cli_check_output(call, cli_text(call, writers[i])));
    return mcsa_ok();
}
