/* Reading condition 2 of Theorem 2.1: what each of the two sums of the steps does. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

static mcsa_process on_line(mcsa_check *check, noise_model noise, mcsa_steps steps, double distance)
{
    return root_finding(check, straight_line(1), noise, steps, distance);
}

/* The product of 1 - 1/(j+1) over the first k steps is 1/(k+1), however far away the start. */
static double judge_share_left(mcsa_check *check, mcsa_steps rule, double distance)
{
    const size_t steps = 9999;
    double left =
        (only_path(check, on_line(check, no_noise, rule, distance), steps)[steps + 1] - ROOT) /
        distance;
    mcsa_expect(check, "share of the first error left after 9999 steps", left, MCSA_EQUAL,
                1 / (double)(steps + 1), mcsa_rounding(4 * (double)steps, 1));
    return left;
}

static void divergent_sum_reach(mcsa_check *check)
{
    const double very_far = 1e9;
    const uint64_t k = 31;
    const noise_model normal = noise_family[GAUSSIAN];
    mcsa_steps divergent = mcsa_power_steps(1, 1, 1), summable = mcsa_power_steps(1, 1, 2);

    mcsa_support(check, "any-start", "steps 1/(k+1) wear down a start 4 away, or a billion away");
    judge_share_left(check, divergent, DISTANCE);
    judge_share_left(check, divergent, -very_far);

    mcsa_support(check, "with-noise", "noise spreads the paths, but their mean travels as far");
    reading noisy = value_at(on_line(check, normal, divergent, very_far / 1000), k);
    normal_law travelled = estimate_law(very_far / 1000, divergent, k);
    test_law(check, noisy, travelled);
    reject_shifted_law(check, noisy, travelled, 1 - 1 / (double)k);

    mcsa_control(check, "summable-steps", "steps 1/(k+1)^2 stall with half of the error left");
    mcsa_note_number(check, "share-left", judge_share_left(check, summable, DISTANCE));
}

/* Twins: spike noise and normal noise give w[k] the same mean and variance at every k. */
static void square_sum_settles(mcsa_check *check)
{
    const mcsa_tube tail = {1000, 10000, &ROOT, 0.5};
    const noise_model normal = noise_family[GAUSSIAN];
    mcsa_steps slow = mcsa_power_steps(1, 0, 0.5), harmonic = mcsa_harmonic_steps();
    reading spiked = leaving(on_line(check, spike_noise, slow, DISTANCE), tail);
    chance_claim settled = settles(family_envelope(DISTANCE, harmonic), tail);

    mcsa_support(check, "square-summable", "steps 1/k tame even rare, ever larger spikes");
    test_share(check, leaving(on_line(check, spike_noise, harmonic, DISTANCE), tail), settled);

    mcsa_control(check, "spike-noise",
                 "steps 1/sqrt(k) have no finite square sum, and such spikes keep paths jumping");
    mcsa_note_number(check, "spike-share",
                     reject_share(check, spiked, settled, spike_chance(slow, tail)));

    mcsa_support(check, "normal-twin", "with normal noise, steps 1/sqrt(k) settle after all");
    mcsa_note_number(
        check, "gaussian-share",
        test_share(check, leaving(on_line(check, normal, slow, DISTANCE), tail),
                   (chance_claim){MCSA_AT_MOST, .chance = union_bound(DISTANCE, slow, tail)}));
    mcsa_note_number(check, "common-mean-square",
                     estimate_law(DISTANCE, slow, tail.last_k).variance);

    mcsa_support(check, "slower-steps", "steps k^-0.75 have a finite square sum, and close in");
    convergence claimed =
        claim_convergence(check, long_root_finding(check, curve_family[LOPSIDED], normal,
                                                   mcsa_power_steps(1, 0, 0.75), DEEP));
    test_convergence(check, &claimed);
    reject_nearest_limit(check, &claimed);
}

static void judge_sums(mcsa_check *check, mcsa_steps rule)
{
    uint64_t steps = mcsa_samples(check, 10000);
    double sum = 0, to_come = M_PI * M_PI / 6;
    mcsa_worst grows = {.relation = MCSA_AT_LEAST}, above = grows;
    mcsa_worst below = {.relation = MCSA_AT_MOST};
    for (uint64_t k = 1; k <= steps; k++) {
        double n = (double)k, alpha = mcsa_step_at(rule, k);
        sum += alpha;
        to_come -= alpha * alpha;
        mcsa_worst_offer(&grows, sum, log(n + 1), mcsa_rounding(n, sum));
        mcsa_worst_offer(&above, to_come, 1 / (n + 1), mcsa_rounding(n, 2));
        mcsa_worst_offer(&below, to_come, 1 / n, mcsa_rounding(n, 2));
    }
    mcsa_expect_worst(check, "the sum of n steps against ln(n + 1)", grows);
    mcsa_expect_worst(check, "pi^2/6 less the sum of n squares against 1/(n + 1)", above);
    mcsa_expect_worst(check, "the same against 1/n", below);
}

/* The library has a short cut for some powers, so each is compared. */
static void judge_late_steps(mcsa_check *check)
{
    static const double powers[] = {0, 0.5, 0.6, 1, 2};
    enum { COUNT = 2 * MCSA_BLOCK + 5 };
    const uint64_t latest = 100000000000;
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (size_t i = 0; i < MCSA_COUNT(powers); i++)
        for (uint64_t k = 1; k < latest; k *= 3) {
            mcsa_steps rule = mcsa_power_steps(2, 3, powers[i]);
            double alpha[COUNT];
            mcsa_fill_steps(rule, k, COUNT, alpha);
            for (size_t j = 0; j < COUNT; j++)
                mcsa_worst_offer(&worst, alpha[j] / exact_step(rule, k + j), 1,
                                 mcsa_rounding(16, 1));
        }
    mcsa_expect_worst(check, "a step over the formula's, at k up to 1e10", worst);
}

static void harmonic_steps(mcsa_check *check)
{
    mcsa_support(check, "harmonic",
                 "the steps outgrow ln n, while their squares close in on pi^2/6");
    judge_sums(check, mcsa_harmonic_steps());

    mcsa_support(check, "late-steps", "far beyond those sums, the steps still follow their rule");
    judge_late_steps(check);

    mcsa_control(check, "too-slow", "the squares of 1/sqrt(k) pass every bound");
    judge_sums(check, mcsa_power_steps(1, 0, 0.5));

    mcsa_control(check, "too-fast", "the sum of 1/k^2 falls behind the logarithm");
    judge_sums(check, mcsa_power_steps(1, 0, 2));
}

static const mcsa_claim claims[] = {
    {
        .id = "divergent-sum-reach",
        .summary = "Steps with an infinite sum reach the root from anywhere",
        .experiment = "Run Robbins-Monro on g = w - 1 from starts near and very far.",
        .oracle = "The mean error is the first error times the product of 1 - alpha.",
        .modules = "src/sa/robbins_monro.h src/sa/step_size.c",
        .recorded = MCSA_HOLDS,
        .check = divergent_sum_reach,
        .figure = "robbins-monro-hypotheses",
    },
    {
        .id = "square-sum-settles",
        .summary = "A finite sum of squared steps makes it settle",
        .experiment = "Count the paths that stray between steps 1,000 and 10,000, under two kinds "
                      "of noise that give the same mean and variance at every step.",
        .oracle = "For steps 1/k, Ville's bound; for spikes, the chance of at least one; for "
                  "normal noise, the sum of the exact chances at each step.",
        .modules = "src/sa/robbins_monro.h src/sa/step_size.c src/sa/measure.c",
        .recorded = MCSA_HOLDS,
        .check = square_sum_settles,
        .figure = "almost-sure",
    },
    {
        .id = "harmonic-steps",
        .summary = "Steps 1/k have an infinite sum and a finite square sum",
        .experiment = "Add up the first 10,000 steps, and their squares.",
        .oracle = "Integrals: the sum is at least ln(n + 1), and the squares still to come lie "
                  "between 1/(n + 1) and 1/n.",
        .modules = "src/sa/step_size.h src/sa/step_size.c",
        .recorded = MCSA_HOLDS,
        .check = harmonic_steps,
    },
};

const mcsa_claim_table ch02_thm_2_1_step_condition =
    MCSA_CLAIMS("2.3", "Conditions of Theorem 2.1", claims);
