#include "proofs_checks/support/sa/experiments.h"

static void follow(const single_path *path, const curve *g, mcsa_worst *worst,
                   void (*compare)(mcsa_worst *, proof_step))
{
    proof_step step = {.g = g};
    for (size_t k = 1; k <= path->steps; k++) {
        step.k = (double)k;
        step.alpha = 1 / step.k;
        step.eta = path->noise[k];
        step.error = path->w[k] - ROOT;
        step.next_error = path->w[k + 1] - ROOT;
        step.effective = step.alpha * curve_chord(g, step.error);
        step.sum += step.effective;
        step.square_sum += step.effective * step.effective;
        compare(worst, step);
    }
}

void expect_at_every_step(mcsa_check *check, const char *label, proof_paths paths,
                          mcsa_relation relation, void (*compare)(mcsa_worst *, proof_step))
{
    mcsa_worst worst = {.relation = relation};
    for (const curve *g = paths.curves; g < paths.curves + paths.curve_count; g++)
        for (size_t kind = 0; kind < HISTORY_DEPENDENT; kind++) {
            mcsa_process search =
                root_finding(check, *g, noise_family[kind], mcsa_harmonic_steps(), paths.distance);
            for (single_path path = some_paths(check, search, paths.steps); next_path(&path);)
                follow(&path, g, &worst, compare);
        }
    mcsa_expect_worst(check, label, worst);
}
