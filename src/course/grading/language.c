#include "course/grading/grading.h"

#include <string.h>

/* With no calls to answer, it only loads the solution. */
#define PYTHON_RUNNER(file)                                                                        \
    {                                                                                              \
        "python3", "-I", "-B", "-X", "utf8", "-c",                                                 \
            "import sys; sys.path.append('.'); from support import runner; runner.serve('" file    \
            "')"                                                                                   \
    }

static const course_language languages[] = {
    {"python", "solution.py", ".py", "def ", "raise NotImplementedError",
     .prepare = PYTHON_RUNNER("solution.py"), .run = PYTHON_RUNNER("solution.py")},
    {"c", "solution.c", ".c", " ", "TODO(", .compiled = true,
     .prepare = {"cc", "-O1", "-w", "-Wfatal-errors", "-o", "support/serve", "support/calls.c",
                 "support/runner.c", "support/clock.c", "support/serve.c", "-lm"},
     .run = {"support/serve"}},
    {"other", "run", .run = {"./run"}},
    {"notebook", "solution.ipynb", ".ipynb", "def ", "raise NotImplementedError",
     .prepare = PYTHON_RUNNER("solution.ipynb"), .run = PYTHON_RUNNER("solution.ipynb")},
};

const course_language *course_language_of(const char *path)
{
    for (const course_language *each = languages; each < languages + MCSA_COUNT(languages); each++)
        if (each->extension ? mcsa_has_extension(path, each->extension)
                            : strcmp(mcsa_file_name(path), each->file) == 0)
            return each;
    return NULL;
}

bool course_has_standard_name(const char *path)
{
    const course_language *language = course_language_of(path);
    return language && strcasecmp(mcsa_file_name(path), language->file) == 0;
}
