/* Theorem 2.2 promises convergence on each path, and not in mean.
 *
 * With uniformly bounded sums, a start that has a mean gives convergence in mean too. But nothing
 * is assumed of the start. Let it be a Cauchy draw C, with both steps 1/(k+1) and fair signs as
 * noise. Then every hypothesis holds, and d[k+1] = (C + S[k]) / (k+1) for a sum S[k] of k signs. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

enum { EARLY_STEPS = 16, PATHS = 64 };
static const mcsa_tube LATE = {10000, 100000, NULL, 0.06};

/* The first sample becomes the start. */
static void step_from_random_start(const void *error, const mcsa_paths *paths)
{
    const mcsa_process *process = error;
    for (size_t p = 0; paths->k == 1 && p < paths->count; p++)
        paths->w[p] = paths->sample[p];
    process->step(process->recursion, paths);
}

static mcsa_process from_cauchy_start(mcsa_check *check)
{
    mcsa_dvoretzky error = {.steps = mcsa_power_steps(1, 1, 1),
                            .sample = mcsa_law_of(MCSA_CAUCHY, 0, 1)};
    mcsa_process process = random_step_error(check, sign_noise, error);
    return with_update(process, step_from_random_start, KEEP(check, process));
}

static double cauchy_above(double level)
{
    return atan2(1, level) / M_PI;
}

/* The chance that |d| >= radius after the early steps. It falls only as 1/radius. */
static double chance_beyond(double radius)
{
    double chance = 0;
    for (unsigned heads = 0; heads <= EARLY_STEPS; heads++) {
        double sum = 2.0 * heads - EARLY_STEPS;
        chance += gsl_ran_binomial_pdf(heads, 0.5, EARLY_STEPS) * 2 *
                  cauchy_above(radius * (EARLY_STEPS + 1) - sum);
    }
    return chance;
}

/* The chance that |d[k]| >= radius for some k >= n. Either |C|/n is above a third of the radius, or
 * some |S[k]|/k is above the rest, which Hoeffding's maximal inequality bounds. */
static double chance_of_straying(uint64_t n, double radius)
{
    double steps = (double)n - 1, rest = 2 * radius / 3;
    return 2 * cauchy_above(steps * radius / 3) + 2 * exp(-steps * rest * rest / 2);
}

static void judge_late_paths(mcsa_check *check, mcsa_process process)
{
    mcsa_ensemble ensemble = {process, mcsa_arm_source(check), mcsa_samples(check, PATHS)};
    uint64_t exits;
    mcsa_must(check, mcsa_count_leaving(ensemble, LATE, &exits));
    mcsa_test_rare_event(check, "share of paths 0.06 or more away, k from 10000 to 100000", exits,
                         ensemble.paths, chance_of_straying(LATE.first_k, LATE.radius));
}

static void as_not_mean(mcsa_check *check)
{
    static const double radii[] = {0.1, 1, 10};
    const double bias = 0.08, claimed = chance_of_straying(LATE.first_k, LATE.radius);
    mcsa_process error = from_cauchy_start(check);

    mcsa_support(check, "pathwise", "from a Cauchy start, whole tails of paths stay close to 0");
    judge_late_paths(check, error);

    mcsa_support(check, "no-mean",
                 "yet ten times the error is only ten times rarer, so its mean is infinite");
    for (size_t i = 0; i < MCSA_COUNT(radii); i++)
        test_share(check,
                   leaving(error, (mcsa_tube){EARLY_STEPS + 1, EARLY_STEPS + 1, NULL, radii[i]}),
                   (chance_claim){MCSA_EQUAL, .chance = chance_beyond(radii[i])});

    mcsa_control(check, "rare-ones",
                 "the reverse: values that are 1 with chance 1/k converge in mean, not pathwise");
    double no_one = (double)(LATE.first_k - 2) / (double)(LATE.last_k - 1);
    mcsa_departs(check, MCSA_RATE, 1 - no_one - claimed);
    judge_late_paths(check, rare_ones(check));

    mcsa_control(check, "nearest-limit", "a small bias moves the limit by 0.08");
    note_limit_resolution(check, bias);
    double margin = bias * (1 - 1 / (double)LATE.last_k) - LATE.radius;
    mcsa_departs(check, MCSA_RATE, 1 - chance_of_straying(LATE.last_k, margin) - claimed);
    judge_late_paths(check, with_bias(&(biased_process){error, bias, .first_k = 1}));
}

static const mcsa_claim claims[] = {
    {
        .id = "as-not-mean",
        .summary = "The error converges path by path, not always in mean",
        .experiment = "Run Equation 2.11 with fixed steps 1/(k+1) from a start that is a Cauchy "
                      "draw. Watch whole tails, and count very large errors.",
        .oracle = "The error is the start plus a sum of signs, over k + 1. That gives its exact "
                  "tail, and Hoeffding's inequality bounds the chance of ever straying again.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c src/sa/measure.c",
        .recorded = MCSA_HOLDS,
        .check = as_not_mean,
        .figure = "almost-sure",
    },
};

const mcsa_claim_table ch02_thm_2_2_random_start = MCSA_CLAIMS("2.3", "Theorem 2.2", claims);
