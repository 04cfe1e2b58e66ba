#include "proofs_checks/support/single_paths.h"

enum { PATHS = 20 };

static single_path open_paths(mcsa_check *check, mcsa_process process, size_t steps, uint64_t count)
{
    return (single_path){.w = MCSA_ARRAY(check, double, steps + 2),
                         .noise = MCSA_ARRAY(check, double, steps + 1),
                         .sample = MCSA_ARRAY(check, double, steps + 1),
                         .steps = steps,
                         .check = check,
                         .process = process,
                         .left = count};
}

single_path some_paths(mcsa_check *check, mcsa_process process, size_t steps)
{
    return open_paths(check, process, steps, mcsa_samples(check, PATHS));
}

static mcsa_status record(single_path *path)
{
    MCSA_SCRATCH(scratch);
    mcsa_simulation *simulation;
    MCSA_TRY(mcsa_simulation_open(&scratch, &path->process, mcsa_arm_source(path->check),
                                  path->left, 1, &simulation));
    path->w[1] = *mcsa_advance_to(simulation, 1)->w;
    for (size_t k = 1; k <= path->steps; k++) {
        const mcsa_paths *now = mcsa_advance_to(simulation, k + 1);
        path->w[k + 1] = *now->w;
        path->noise[k] = *now->noise;
        path->sample[k] = *now->sample;
    }
    return mcsa_ok();
}

bool next_path(single_path *path)
{
    if (path->left == 0)
        return false;
    path->left--;
    mcsa_must(path->check, record(path));
    return true;
}

const double *only_path(mcsa_check *check, mcsa_process process, size_t steps)
{
    single_path path = open_paths(check, process, steps, 1);
    next_path(&path);
    return path.w;
}
