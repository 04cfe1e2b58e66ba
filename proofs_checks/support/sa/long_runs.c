#include "proofs_checks/support/sa/experiments.h"

#include <math.h>

static noise_tails tails_of(noise_model noise)
{
    mcsa_family family = noise.law.family;
    if (noise.eta.evaluate)
        return FINITE_VARIANCE;
    if (family == MCSA_NORMAL)
        return EXACTLY_NORMAL;
    return family == MCSA_UNIFORM || family == MCSA_SIGN ? SUB_GAUSSIAN : FINITE_VARIANCE;
}

/* `sign` is that of the noise in the recursion. */
static long_run describe(mcsa_check *check, mcsa_process process, curve g, noise_model noise,
                         double sign, uint64_t depth)
{
    bool drawn_directly = !noise.eta.evaluate;
    double sd = drawn_directly ? sqrt(mcsa_law_variance(noise.law)) : 1;
    envelope known = family_envelope(LONG_RUN_DISTANCE, process.steps);
    known.kick.scale *= sd;
    if (!g.bend)
        known.c1 = known.c2 = g.linear;
    return (long_run){.process = process,
                      .limit = &ROOT,
                      .known = known,
                      .g = KEEP(check, g),
                      .tails = tails_of(noise),
                      .plain.gain = drawn_directly ? sign / sd : 0,
                      .depth = depth,
                      .paths = FEW_PATHS};
}

long_run long_root_finding(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                           uint64_t depth)
{
    mcsa_process search = root_finding(check, g, noise, steps, LONG_RUN_DISTANCE);
    return describe(check, search, g, noise, -1, depth);
}

long_run long_mean(mcsa_check *check, noise_model deviation, mcsa_steps steps, uint64_t depth)
{
    mcsa_process mean = mean_estimation(check, deviation.law, steps, LONG_RUN_DISTANCE);
    long_run run = describe(check, mean, straight_line(1), deviation, 1, depth);
    run.plain.draws_sample = true;
    run.plain.mean = ROOT;
    return run;
}

long_run long_error(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps, uint64_t depth)
{
    mcsa_process error = proof_error(check, g, noise, steps, LONG_RUN_DISTANCE);
    long_run run = describe(check, error, g, noise, 1, depth);
    run.limit = NULL;
    return run;
}

long_run long_descent(mcsa_check *check, const char *loss, curve g, noise_model sample,
                      mcsa_steps steps, uint64_t depth)
{
    mcsa_process descent = sgd_on(check, loss, sample.law, steps, ROOT + LONG_RUN_DISTANCE);
    long_run run = describe(check, descent, g, sample, -1, depth);
    run.plain.draws_sample = true;
    return run;
}
