/* Figure 2.1: the two errors of Equation 2.7, on a model with one state and one action whose
 * rewards are independent and normal, with mean r. Its action value is q = r / (1 - gamma). */
#include <gsl/gsl_fit.h>
#include <math.h>

#include "base/elementary.h"
#include "figures/figure.h"
#include "mc/action_values.h"
#include "mdp/simulator.h"
#include "mdp/truncation.h"

enum { MOST_SIZES = 16, CUTS = 10 };

typedef struct {
    mcsa_mdp *mdp;
    mcsa_policy policy;
    const mcsa_policy_sampler *follower;
} loop;

static mcsa_status open_loop(figure_run *run, double gamma, double sigma, loop *model)
{
    mcsa_transition stay = {.probability = 1, .reward = figure_number(run, "r")};
    mcsa_mdp_spec spec = {.states = 1, .transition_count = 1, .transitions = &stay, .gamma = gamma};
    spec.reward_noise = mcsa_normal(0, sigma);
    const mcsa_sampler *sampler;
    MCSA_TRY(mcsa_mdp_build(run->arena, spec, &model->mdp));
    MCSA_TRY(mcsa_policy_uniform(run->arena, &model->mdp->shape, &model->policy));
    MCSA_TRY(mcsa_sampler_open(run->arena, model->mdp, &sampler));
    return mcsa_policy_sampler_open(run->arena, sampler, &model->policy, &model->follower);
}

/* Without noise, one episode falls short of q by exactly the bias. */
static mcsa_status truncation_bias(figure_run *run, double gamma, const char *which)
{
    loop model;
    MCSA_TRY(open_loop(run, gamma, 0, &model));
    size_t last = figure_count(run, "T"), cuts = mcsa_min(CUTS, last);
    double q = figure_number(run, "r") / (1 - gamma), bias = q;
    for (size_t i = 0; i <= cuts; i++) {
        mcsa_episode_plan plan = {gamma, last * i / cuts, 1};
        mcsa_moments episode;
        MCSA_TRY(mcsa_estimate_from(model.follower, plan, run->source, 1, NULL, &episode));
        bias = q * mcsa_pow(gamma, (double)plan.horizon + 1);
        double shortfall = q - episode.mean, rounding = 1e-15 * q * (double)(plan.horizon + 1);
        figure_add(run, figure_name(run, "T", which), (double)plan.horizon);
        figure_add(run, figure_name(run, "bias", which), shortfall > rounding ? shortfall : NAN);
        figure_add(run, figure_name(run, "exact_bias", which), bias);
    }
    figure_result(run, figure_name(run, "last_bias", which), bias);
    figure_result(run, figure_name(run, "relative_bias", which), bias / q);
    /* n significant digits are correct when the relative error is at most 10^-n / 2. */
    double digits = -(double)(last + 1) * log10(gamma) - log10(2);
    figure_result(run, figure_name(run, "digits", which), fmax(0, digits));
    return mcsa_ok();
}

/* The root mean square error of R estimates about q_T, for N = 1, 3, 10, 30, ... episodes each. */
static mcsa_status sampling_error(figure_run *run, double gamma, const char *which)
{
    loop model;
    size_t replicates = figure_count(run, "R"), last = figure_count(run, "N"), sizes = 0;
    size_t *start = MCSA_NEW(run->arena, size_t, replicates);
    mcsa_moments *estimates = MCSA_NEW(run->arena, mcsa_moments, replicates);
    MCSA_TRY(mcsa_arena_status(run->arena));
    MCSA_TRY(open_loop(run, gamma, figure_number(run, "sigma"), &model));
    mcsa_episode_plan plan = {gamma, figure_count(run, "T"), 0};
    double q_T, variance, log_n[MOST_SIZES], log_error[MOST_SIZES];
    MCSA_TRY(mcsa_truncated_return(model.mdp, &model.policy, plan.horizon, &q_T, &variance));

    for (size_t n = 1; plan.episodes < last; n = n % 3 ? 3 * n : n / 3 * 10, sizes++) {
        plan.episodes = mcsa_min(n, last);
        mcsa_source source = mcsa_source_numbered(mcsa_source_named(run->source, which), n);
        MCSA_TRY(mcsa_estimate_from(model.follower, plan, source, replicates, start, estimates));
        double squares = 0, episodes = (double)plan.episodes;
        for (size_t i = 0; i < replicates; i++)
            squares += (estimates[i].mean - q_T) * (estimates[i].mean - q_T);
        double error = sqrt(squares / (double)replicates);
        figure_add(run, figure_name(run, "N", which), episodes);
        figure_add(run, figure_name(run, "error", which), error);
        figure_add(run, figure_name(run, "exact_error", which), sqrt(variance / episodes));
        log_n[sizes] = log(episodes);
        log_error[sizes] = log(error);
    }
    double intercept, slope, cov00, cov01, cov11, residual;
    gsl_fit_linear(log_n, 1, log_error, 1, sizes, &intercept, &slope, &cov00, &cov01, &cov11,
                   &residual);
    figure_result(run, figure_name(run, "slope", which), slope);
    figure_result(run, figure_name(run, "slope_error", which), sqrt(cov11));
    figure_result(run, figure_name(run, "sd", which), sqrt(variance));
    return mcsa_ok();
}

static const char *caption(figure_run *run)
{
    const char *first = "", *second =
                                "at $\\gamma = [[gamma]]$ (dots), and the exact law of slope "
                                "$-1/2$ (dashed). The fitted "
                                "slope is $[[slope_1]]$, with standard error $[[slope_error_1]]$.";
    if (figure_count(run, "detailed")) {
        first = " (lines), and the shortfall of one noiseless episode (dots)";
        second =
            "(dots), and the exact law of slope $-1/2$ (dashed). The fitted slopes are "
            "$[[slope_1]]$ and $[[slope_2]]$, with standard errors $[[slope_error_1]]$ and "
            "$[[slope_error_2]]$. The discount leaves the slope alone but sets the level: one "
            "return "
            "has standard deviation $[[sd_1]]$ in the first case and $[[sd_2]]$ in the second.";
    }
    return mcsa_format(
        run->arena,
        "The two errors of Equation 2.7, for independent normal rewards with mean "
        "$\\bar r = [[r]]$ and standard deviation $[[sigma]]$. First panel: the bias "
        "$\\gamma^{T+1}\\bar r/(1-\\gamma)$%s. At $T = [[T]]$ it is $[[last_bias_1]]$ for "
        "$\\gamma = [[gamma]]$ and $[[last_bias_2]]$ for $\\gamma = [[gamma2]]$. These are "
        "relative "
        "errors of $[[relative_bias_1]]$ and $[[relative_bias_2]]$, which leave $[[digits_1]]$ and "
        "$[[digits_2]]$ correct significant digits. Second panel: the root mean square error, "
        "about the truncated value, of $[[R]]$ estimates from $N$ episodes each %s",
        first, second);
}

static mcsa_status make(figure_run *run)
{
    run->caption = caption(run);
    double steps = figure_number(run, "N") * figure_number(run, "R") * figure_number(run, "T");
    MCSA_TRY(figure_afford(run, 3 * steps));
    MCSA_TRY(truncation_bias(run, figure_number(run, "gamma"), "1"));
    MCSA_TRY(truncation_bias(run, figure_number(run, "gamma2"), "2"));
    MCSA_TRY(sampling_error(run, figure_number(run, "gamma"), "1"));
    return sampling_error(run, figure_number(run, "gamma2"), "2");
}

static const figure_key keys[] = {
    {"gamma", FIGURE_REAL, 0.9, 0.01, 0.9999, "the discount in both panels"},
    {"gamma2", FIGURE_REAL, 0.99, 0.01, 0.9999, "the other discount"},
    {"T", FIGURE_WHOLE, 200, 1, 100000, "an episode collects the rewards at t = 0, ..., T"},
    {"r", FIGURE_REAL, 1, 0.001, 1000, "the mean reward"},
    {"sigma", FIGURE_REAL, 1, 0.001, 1000, "the reward's standard deviation"},
    {"N", FIGURE_WHOLE, 10000, 10, 1e7, "the most episodes in one estimate"},
    {"R", FIGURE_WHOLE, 50, 2, 100000, "the estimates behind each dot"},
    {"detailed", FIGURE_WHOLE, 0, 0, 1, "1 adds simulated biases, and gamma2's sampling error"},
    {0},
};

const figure ch02_fig_2_1 = {
    .name = "fig-2-1",
    .title = "Truncation bias and sampling error",
    .source = __FILE__,
    .alt = "Two charts with logarithmic error axes. In the first, bias falls along straight lines "
           "as the horizon grows to [[T]], reaching [[last_bias_1]] at discount [[gamma]] and "
           "[[last_bias_2]] at discount [[gamma2]]. In the second, sampling error falls with the "
           "number of episodes at a slope of minus one half.",
    .panels = 2,
    .height = 3.1,
    .stacked_height = 4.8,
    .smallest = {5, 2.2},
    .keys = keys,
    .make = make,
};
