/* Figure 2.1, right: the error that is left by averaging only N episodes. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"

/* What the caption asserts. */
enum { HORIZON = 200 };
static const double SLOPE = -0.5, GAMMA = 0.9, OTHER_GAMMA = 0.99;

static const char *const SQUARED_ERROR = "mean squared error";

/* One state whose rewards are independent and normal, with mean 1 and variance 1. */
static q_estimate noisy_loop(mcsa_check *check, double gamma, uint64_t horizon, uint64_t episodes)
{
    return loop_estimate(check, mcsa_normal(1, 1), gamma, horizon, episodes);
}

/* The law that the caption's slope gives to the estimate, from that of one return. */
static normal_law by_the_slope(mcsa_check *check, q_estimate estimate)
{
    double n = (double)estimate.episodes;
    estimate.episodes = 1;
    normal_law one = exact_moments(check, estimate);
    return (normal_law){one.mean, one.variance * pow(n, 2 * SLOPE)};
}

static void judge_exact_law(mcsa_check *check, q_estimate estimate, double resolution)
{
    const char *label =
        mcsa_format(mcsa_check_arena(check), "%s at N = %d", SQUARED_ERROR, (int)estimate.episodes);
    test_spread(check, label, estimate, by_the_slope(check, estimate), resolution);
}

/* On the pair whose return varies most. */
static void judge_any_returns(mcsa_check *check, const mdp_case *c)
{
    enum { SHORT_HORIZON = 4 };
    values variance = oracle_return_variance(check, c->mdp, c->policy, SHORT_HORIZON);
    if (mcsa_check_model(check) &&
        sqrt(max_norm(variance)) <= return_tolerance(c->mdp, SHORT_HORIZON))
        mcsa_not_applicable(check, "short returns do not vary, so there is no sampling error");
    for (uint64_t n = 1; n <= 9; n *= 3)
        test_squared_error(check,
                           (q_estimate){c, index_of_max(variance), SHORT_HORIZON, n, IN_A_BATCH});
}

/* The rate rests on episodes that are independent and alike. */
static void judge_lanes(mcsa_check *check, const mcsa_mdp *mdp)
{
    const double resolution = 0.07;
    const mdp_case *c = case_of(check, mdp);
    event early = lane_coins_at_first_step(c), late = lane_coins_at_late_steps(c);
    values fair = all_equal_to(check, early.cells, 0.5);
    test_chances(check, early, fair, resolution);
    test_chances(check, late, fair, resolution);
}

/* An error that stopped falling would show as an excess in the mean squared error at a large N. */
static void judge_limit(mcsa_check *check)
{
    enum { MANY = 2048 };
    const double resolution = M_SQRT2 - 1;
    const q_estimate deep = noisy_loop(check, GAMMA, 0, MANY),
                     stalled = noisy_loop(check, GAMMA, 0, MANY / 2);
    normal_law claimed = by_the_slope(check, deep);
    mcsa_support(check, "many-episodes", "the error is still falling at N = 2,048");
    test_spread(check, SQUARED_ERROR, deep, claimed, resolution);
    note_limit_resolution(check, sqrt(least_variance_rejected(check, claimed, resolution)));

    mcsa_control(check, "nearest-limit", "episodes after the 1,024th add nothing");
    reject_spread(check, SQUARED_ERROR, stalled, claimed, exact_moments(check, stalled).variance);
}

static void control_reused_episode(mcsa_check *check, q_estimate estimate)
{
    mcsa_control(check, "episodes-reused", "one episode is counted N times, so the slope is 0");
    reject_error_slope_of_one_episode(check, estimate, SLOPE);
}

static void sampling_rate(mcsa_check *check)
{
    const q_estimate captioned = noisy_loop(check, GAMMA, HORIZON, 1);
    mcsa_support(check, "fitted-slope", "at discount 0.9 and T = 200, the error falls as N^-1/2");
    mcsa_evidence slope = test_error_slope(check, captioned, SLOPE, 3000);
    mcsa_note_number(check, "slope", slope.observed);
    mcsa_note_number(check, "slope-low", slope.low);
    mcsa_note_number(check, "slope-high", slope.high);

    mcsa_support(check, "exact-law", "with normal rewards, squared errors follow a chi-square law");
    for (uint64_t n = 1; n <= 16; n *= 4)
        judge_exact_law(check, noisy_loop(check, GAMMA, 1, n), MCSA_FINE_VARIANCE);

    for (const mdp_case *c = support_on_models(
             check, FEW_MODELS, "the mean squared error is the return's variance over N");
         c->mdp; c++)
        judge_any_returns(check, c);

    mcsa_support(check, "independent-noise",
                 "episodes that run side by side have noise of their own");
    const mcsa_mdp *noisy = reward_loop(check, mcsa_normal(0, 1), GAMMA);
    judge_lanes(check, noisy);
    judge_fresh_episodes(check, case_of(check, noisy));

    mcsa_support(check, "independent-moves", "and moves of their own");
    /* The rare prizes share the columns of their alias table with the common ones. */
    const mcsa_mdp *uneven =
        lottery(check, VALUES(-1, -0.25, 0.25, 1, 2, 3, 4), VALUES(4, 4, 4, 1, 1, 1, 1));
    judge_lanes(check, uneven);
    const values prizes = unrelated_values(check, 64);
    judge_fresh_episodes(
        check, case_of(check, lottery(check, prizes, all_equal_to(check, prizes.count, 1))));

    mcsa_support(check, "large-model", "also where the model outgrows the processor's cache");
    judge_lanes(check, copies_of(check, uneven, 2500));

    judge_limit(check);
    control_reused_episode(check, captioned);

    /* The error is Cauchy with this scale for every N, and so exceeds a normal one of that sd. */
    mcsa_control(check, "cauchy-rewards", "rewards with no variance do not average out");
    const q_estimate tame = noisy_loop(check, GAMMA, 1, 16);
    const double scale = geometric_sum(GAMMA, tame.horizon);
    reject_spread(
        check, SQUARED_ERROR,
        loop_estimate(check, mcsa_law_of(MCSA_CAUCHY, 1, 1), GAMMA, tame.horizon, tame.episodes),
        by_the_slope(check, tame), scale * scale);
}

static void sampling_gamma_free(mcsa_check *check)
{
    const char *const size = "variance of a return, against that at 0.9";
    const q_estimate near = noisy_loop(check, GAMMA, HORIZON, 1),
                     far = noisy_loop(check, OTHER_GAMMA, HORIZON, 1);
    const normal_law at_90 = exact_moments(check, near), at_99 = exact_moments(check, far);

    mcsa_support(check, "size-at-90", "at discount 0.9 the error has the size that is expected");
    test_spread(check, size, near, at_90, 0.1);

    mcsa_without_condition(check, "same-size", "at 0.99 it is three times as large");
    reject_spread(check, size, far, (normal_law){at_99.mean, at_90.variance}, at_99.variance);
    mcsa_note_number(check, "sd-at-90", sqrt(at_90.variance));
    mcsa_note_number(check, "sd-at-99", sqrt(at_99.variance));
    mcsa_note_number(check, "episode-ratio", at_99.variance / at_90.variance);

    mcsa_repair(check, "same-slope", "but it falls as N^-1/2 there too");
    test_error_slope(check, far, SLOPE, 2000);

    control_reused_episode(check, far);
}

static const mcsa_claim claims[] = {
    {
        .id = "sampling-rate",
        .summary = "Sampling error falls as one over the root of N",
        .experiment = "Many independent estimates at each of several N, with errors measured from "
                      "the truncated value.",
        .oracle = "With normal rewards the squared errors are chi-square, and the slope has an "
                  "exact F law. For other rewards, Bernstein's inequality.",
        .modules = "src/mc/action_values.c src/mdp/rollouts.c",
        .recorded = MCSA_HOLDS,
        .check = sampling_rate,
        .reconstructed = "Equation 2.7",
        .figure = "fig-2-1",
        .takes_model = true,
    },
    {
        .id = "sampling-gamma-free",
        .summary = "Sampling error does not depend on the discount",
        .experiment = "Estimates from normal rewards at discount 0.99, set against the law at 0.9.",
        .oracle = "A return's variance is 1 + gamma^2 + ... + gamma^(2T) times a reward's.",
        .modules = "src/mc/action_values.c",
        .recorded = MCSA_QUALIFIED,
        .check = sampling_gamma_free,
        .reconstructed = "Equation 2.7",
        .figure = "fig-2-1",
    },
};

const mcsa_claim_table ch02_fig_2_1_sampling = MCSA_CLAIMS("2.2", "Figure 2.1", claims);
