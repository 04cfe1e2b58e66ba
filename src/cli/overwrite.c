#include "cli/command.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/portable.h"

static const char *const readers[] = {"text",   "passages", "data",   "model",
                                      "policy", "roster",   "rubric", "samples"};
static const char *const writers[] = {"csv",         "gradescope", "junit", "plot",
                                      "plot-policy", "report",     "upload"};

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
    if (access(path, W_OK) != 0)
        return mcsa_system_error("cannot write %s", path);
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

/* Whether two paths lead to one file, which need not exist yet. A device may be written twice. */
static bool is_one_file(const char *a, const char *b)
{
    MCSA_SCRATCH(scratch);
    struct stat about;
    if (stat(a, &about) == 0)
        return S_ISREG(about.st_mode) && is_file(b, &about);
    const char *name_a = mcsa_file_name(a), *name_b = mcsa_file_name(b);
    return strcmp(name_a, name_b) == 0 &&
           stat(mcsa_format(&scratch, "%.*s.", (int)(name_a - a), a), &about) == 0 &&
           is_file(mcsa_format(&scratch, "%.*s.", (int)(name_b - b), b), &about);
}

mcsa_status cli_check_outputs(const cli_call *call)
{
    for (size_t i = 0; i < MCSA_COUNT(writers); i++) {
        const char *path = cli_text(call, writers[i]);
        MCSA_TRY(cli_check_output(call, path));
        for (size_t j = 0; path && j < i; j++)
            if (cli_text(call, writers[j]) && is_one_file(path, cli_text(call, writers[j])))
                return mcsa_bad_input("--%s and --%s would both be saved as %s; give each its own "
                                      "file",
                                      writers[j], writers[i], path);
    }
    return mcsa_ok();
}

mcsa_status cli_check_included(const cli_call *call, const mcsa_document *document)
{
    for (size_t i = 0; i < MCSA_COUNT(writers); i++) {
        const char *path = cli_text(call, writers[i]);
        for (size_t j = 1; path && j < document->file_count; j++)
            if (is_one_file(document->files[j]->path, path))
                return mcsa_bad_input("the result would replace %s, which is an input; save it "
                                      "somewhere else",
                                      path);
    }
    return mcsa_ok();
}
