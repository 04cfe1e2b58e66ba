#include "proofs_checks/support/sa/experiments.h"

#include <math.h>

enum { PATHS = 20, STEPS_COMPARED = 200, OPERATIONS_IN_A_STEP = 16 };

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

void judge_same_paths(mcsa_check *check, const char *label, mcsa_process one, mcsa_process other)
{
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    single_path a = some_paths(check, one, STEPS_COMPARED);
    single_path b = some_paths(check, other, STEPS_COMPARED);
    while (next_path(&a) && next_path(&b)) {
        double tolerance = 0;
        for (size_t k = 1; k <= STEPS_COMPARED; k++) {
            tolerance += mcsa_rounding(OPERATIONS_IN_A_STEP, 1 + fabs(b.w[k]) + fabs(b.sample[k]));
            mcsa_worst_offer(&worst, a.w[k + 1], b.w[k + 1], tolerance);
        }
    }
    mcsa_expect_worst(check, label, worst);
}
