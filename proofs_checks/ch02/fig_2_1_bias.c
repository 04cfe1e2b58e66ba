/* Figure 2.1, left: the bias that is left by ending every episode at T. */
#include <math.h>

#include "mdp/truncation.h"
#include "proofs_checks/support/mdp/experiments.h"

/* What the caption asserts. */
enum { HORIZON = 200, EPISODES_FOR_A_DIGIT = 100 };
static const double FAST = 0.9, SLOW = 0.99;

static const double MEAN_REWARD = 1;

static double printed_bias(double gamma, uint64_t horizon, double reward)
{
    return pow(gamma, (double)horizon + 1) * reward / (1 - gamma);
}

static mcsa_mdp *steady(mcsa_check *check, double gamma)
{
    return reward_loop(check, certain(MEAN_REWARD), gamma);
}

static double bias_tolerance(const mcsa_mdp *mdp)
{
    return return_tolerance(mdp, endless_horizon(mdp));
}

/* The rewards are certain, so one episode shows the bias with no sampling error. */
static double shortfall(mcsa_check *check, const mcsa_mdp *valued, const mcsa_mdp *sampled,
                        uint64_t horizon)
{
    const mdp_case *c = case_of(check, sampled);
    return *evaluated_q(check, valued, c->policy).at - *estimated_q(check, c, horizon, 1).at;
}

static double bias_of(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon)
{
    return shortfall(check, mdp, mdp, horizon);
}

static const char *const BIAS = "the bias", *const BIAS_SIZE = "the size of the bias";

/* Episodes end `steps_short` early, and are paid `excess` too much. The last horizon is so long
 * that the formula gives 0. Returns the error that would have gone unnoticed. */
static double judge_formula(mcsa_check *check, double gamma, uint64_t steps_short, double excess)
{
    const mcsa_mdp *mdp = steady(check, gamma);
    const mcsa_mdp *sampled = reward_loop(check, certain(MEAN_REWARD + excess), gamma);
    const uint64_t horizons[] = {1, 2, 3, 10, 50, HORIZON, endless_horizon(mdp)};
    comparison bias = comparing(BIAS, MCSA_EQUAL);
    for (size_t i = 0; i < MCSA_COUNT(horizons); i++)
        compare(&bias, shortfall(check, mdp, sampled, horizons[i] - steps_short),
                printed_bias(gamma, horizons[i], MEAN_REWARD), bias_tolerance(mdp));
    expect_throughout(check, bias);
    return bias.coarsest;
}

static void judge_bound(mcsa_check *check, const mdp_case *cases)
{
    comparison within = comparing(BIAS_SIZE, MCSA_AT_MOST);
    comparison reported = comparing("the bound that the library reports", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++) {
        values q = oracle_q(check, c->mdp, c->policy);
        double largest_reward = max_norm(oracle_reward(check, c->mdp));
        for (uint64_t horizon = 0; horizon <= 40; horizon = 3 * horizon + 1) {
            values bias = difference(check, q, truncated(check, c->mdp, c->policy, horizon).mean);
            double bound = printed_bias(c->mdp->gamma, horizon, largest_reward);
            compare(&within, max_norm(bias), bound, value_tolerance(c->mdp));
            compare(&reported, mcsa_truncation_bound(c->mdp, horizon), bound,
                    value_tolerance(c->mdp));
        }
    }
    expect_throughout(check, within);
    expect_throughout(check, reported);
}

static void truncation_bias(mcsa_check *check)
{
    need_discounting(check);
    mcsa_repair(check, "steady-reward", "when every step pays the same, the formula is exact");
    note_limit_resolution(check, judge_formula(check, FAST, 0, 0));
    judge_formula(check, SLOW, 0, 0);

    judge_bound(check, support_on_models(check, MANY_MODELS,
                                         "with the largest mean reward in it, it is a bound"));

    const double peak = 2 * MEAN_REWARD;
    const mcsa_mdp *alternating = ring(check, 2, 1, VALUES(peak, 0), FAST);
    mcsa_without_condition(check, "alternating-rewards",
                           "rewards of 2 and 0 in turn average 1, but leave another bias at T = 1");
    mcsa_expect(check, BIAS, bias_of(check, alternating, 1), MCSA_EQUAL,
                printed_bias(FAST, 1, MEAN_REWARD), bias_tolerance(alternating));

    mcsa_support(check, "as-a-bound", "that bias is at most the formula with the larger reward");
    judge_bound(check, case_of(check, alternating));

    mcsa_control(check, "one-step-short", "episodes end at T - 1, so the exponent is T");
    judge_formula(check, FAST, 1, 0);

    mcsa_control(check, "nearest-limit", "rewards are 1e-10 too high, so a bias of 1e-9 remains");
    judge_formula(check, FAST, 0, HAIR * (1 - FAST));
}

static double relative_bias(mcsa_check *check, double gamma, uint64_t horizon)
{
    return bias_of(check, steady(check, gamma), horizon) * (1 - gamma) / MEAN_REWARD;
}

/* The usual rule is that n digits are correct if the relative error is at most 10^-n / 2. */
static double significant_digits(mcsa_check *check, double gamma, uint64_t horizon)
{
    return -log10(2 * relative_bias(check, gamma, horizon));
}

static double decimal_places(mcsa_check *check, double gamma, uint64_t horizon)
{
    return -log10(bias_of(check, steady(check, gamma), horizon));
}

static void expect_between(mcsa_check *check, const char *label, double observed, double low,
                           double high)
{
    mcsa_expect(check, label, observed, MCSA_AT_LEAST, low, 0);
    mcsa_expect(check, label, observed, MCSA_AT_MOST, high, 0);
}

/* "Eight" is read as eight whole digits and not nine, and "barely one" as what rounds to one. */
static void judge_digits(mcsa_check *check, double (*digits)(mcsa_check *, double, uint64_t),
                         uint64_t horizon)
{
    expect_between(check, "digits at 0.9", digits(check, FAST, horizon), 8, 9);
    expect_between(check, "digits at 0.99", digits(check, SLOW, horizon), 0.5, 1.5);
}

static void judge_relative_bias(mcsa_check *check, double gamma, const char *note)
{
    double observed = relative_bias(check, gamma, HORIZON);
    mcsa_expect(check, mcsa_format(mcsa_check_arena(check), "the relative bias at %g", gamma),
                observed, MCSA_EQUAL, pow(gamma, HORIZON + 1),
                bias_tolerance(steady(check, gamma)) * (1 - gamma));
    mcsa_note_number(check, note, observed);
}

static void digits_at_200(mcsa_check *check)
{
    mcsa_support(check, "significant-digits", "counted as significant digits, both are fair");
    judge_digits(check, significant_digits, HORIZON);
    mcsa_note_number(check, "digits-at-90", significant_digits(check, FAST, HORIZON));
    mcsa_note_number(check, "digits-at-99", significant_digits(check, SLOW, HORIZON));

    mcsa_without_condition(check, "decimal-places",
                           "counted as decimal places, the first is right and the second is not");
    judge_digits(check, decimal_places, HORIZON);
    mcsa_note_number(check, "bias-at-99", bias_of(check, steady(check, SLOW), HORIZON));

    mcsa_repair(check, "the-biases", "for a reward of 1, they round to 6.3e-9 and 13");
    expect_between(check, "the bias at 0.9", bias_of(check, steady(check, FAST), HORIZON), 6.25e-9,
                   6.35e-9);
    expect_between(check, "the bias at 0.99", bias_of(check, steady(check, SLOW), HORIZON), 12.5,
                   13.5);

    mcsa_support(check, "relative-errors", "the bias over the value is gamma^201");
    judge_relative_bias(check, FAST, "relative-bias-at-90");
    judge_relative_bias(check, SLOW, "relative-bias-at-99");

    mcsa_control(check, "twenty-steps-short", "episodes end at T = 180");
    judge_digits(check, significant_digits, HORIZON - 20);
}

static void judge_steps_for_a_digit(mcsa_check *check, double gamma, const char *note)
{
    enum { STRIDE = 20, LAST = 100 };
    const mcsa_mdp *mdp = steady(check, gamma);
    const double steps = log(10) / -log(gamma);
    comparison cost = comparing(
        mcsa_format(mcsa_check_arena(check), "steps for a digit at %g", gamma), MCSA_EQUAL);
    for (uint64_t horizon = 0; horizon < LAST; horizon += STRIDE) {
        double before = bias_of(check, mdp, horizon), after = bias_of(check, mdp, horizon + STRIDE);
        /* The error of each bias passes through the logarithm and the division. */
        double slack = 2 * bias_tolerance(mdp) / after;
        compare(&cost, STRIDE / log10(before / after), steps, steps * slack / log(before / after));
    }
    expect_throughout(check, cost);
    mcsa_note_number(check, note, cost.worst.observed);
}

static void digit_cost(mcsa_check *check)
{
    mcsa_support(check, "steps", "each digit of bias takes the same number of further steps");
    judge_steps_for_a_digit(check, FAST, "steps-per-digit-at-90");
    judge_steps_for_a_digit(check, SLOW, "steps-per-digit-at-99");

    const char *const spread = "variance of the estimate, where one episode has 1";
    const normal_law one_digit_more = {MEAN_REWARD, 0.1 * 0.1};
    q_estimate estimate =
        loop_estimate(check, mcsa_normal(MEAN_REWARD, 1), FAST, 0, EPISODES_FOR_A_DIGIT);
    mcsa_support(check, "episodes", "a hundred times the episodes leave a tenth of the error");
    test_spread(check, spread, estimate, one_digit_more, MCSA_FINE_VARIANCE);

    mcsa_control(check, "too-few-episodes", "eighty times the episodes are not enough");
    estimate.episodes = 80;
    reject_spread(check, spread, estimate, one_digit_more, exact_moments(check, estimate).variance);
}

static const mcsa_claim claims[] = {
    {
        .id = "truncation-bias",
        .summary = "Stopping at T leaves a bias geometric in T",
        .experiment = "Episodes with certain rewards, cut off at several horizons; and exact "
                      "truncated values on a family of models.",
        .oracle = "The caption's formula, gamma^(T+1) r / (1 - gamma).",
        .modules = "src/mc/action_values.c src/mdp/truncation.c",
        .recorded = MCSA_QUALIFIED,
        .check = truncation_bias,
        .reconstructed = "Equation 2.7",
        .figure = "fig-2-1",
        .takes_model = true,
    },
    {
        .id = "digits-at-200",
        .summary = "200 steps give eight digits at 0.9, and one at 0.99",
        .experiment = "An episode that pays 1 at every step is cut off at T = 200.",
        .oracle = "Its relative error is gamma^201. It has n significant digits if that is at most "
                  "10^-n / 2.",
        .modules = "src/mc/action_values.c src/mdp/evaluation.c",
        .recorded = MCSA_QUALIFIED,
        .check = digits_at_200,
        .reconstructed = "Equation 2.7",
        .figure = "fig-2-1",
    },
    {
        .id = "digit-cost",
        .summary = "A digit costs fixed steps, or 100 times the episodes",
        .experiment = "The bias at several horizons, and the spread of averages of 100 episodes.",
        .oracle = "ln 10 / -ln gamma steps for a digit; a chi-square law for the spread.",
        .modules = "src/mc/action_values.c",
        .recorded = MCSA_HOLDS,
        .check = digit_cost,
        .reconstructed = "Equation 2.7",
        .figure = "fig-2-1",
    },
};

const mcsa_claim_table ch02_fig_2_1_bias = MCSA_CLAIMS("2.2", "Figure 2.1", claims);
