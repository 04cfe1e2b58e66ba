#include "course/grading/grading.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"

mcsa_status course_check_seed(uint64_t seed)
{
    if (seed == MCSA_DEFAULT_SEED)
        return mcsa_bad_input(
            "everyone knows the default seed; leave out --seed to have a secret one drawn");
    return mcsa_ok();
}

static mcsa_status read_seed(const char *path, uint64_t *seed)
{
    MCSA_SCRATCH(scratch);
    mcsa_bytes text;
    char *end;
    MCSA_TRY(course_read(&scratch, path, &text));
    errno = 0;
    *seed = strtoull(text.at, &end, 10);
    if (errno != 0 || end == text.at || end[strspn(end, " \r\n")])
        return mcsa_bad_input("%s should hold the secret seed: one whole number", path);
    return course_check_seed(*seed);
}

mcsa_status course_secret_seed(const char *path, uint64_t *seed)
{
    MCSA_SCRATCH(scratch);
    FILE *draft;
    if (path && access(path, F_OK) == 0)
        return read_seed(path, seed);
    if (getentropy(seed, sizeof *seed) != 0)
        return mcsa_system_error("cannot draw a secret seed");
    if (!path)
        return mcsa_ok();
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    fprintf(draft, "%" PRIu64 "\n", *seed);
    return course_save_privately(draft, path);
}

mcsa_status course_save_privately(FILE *draft, const char *path)
{
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    mcsa_status status = mcsa_draft_save(draft, path);
    umask(usual);
    return status;
}
