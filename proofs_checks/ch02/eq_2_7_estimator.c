/* Equation 2.7: the average return of N episodes, as an estimate of an action value. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"

enum { HORIZON = 9, EPISODES = 4, LONG_HORIZON = 20000, LONGEST_HORIZON = 1000000 };
static const double GAMMA = 0.9, PATIENT_GAMMA = 0.9999, REWARD = 1, COARSE_MEAN = 0.15;

static void judge_returns(mcsa_check *check, const mdp_case *c)
{
    test_probe_averages(check, c, HORIZON, probe_resolution(c, MCSA_FINE_MEAN));

    return_moments computed = truncated(check, c->mdp, c->policy, HORIZON);
    expect_each(check, on_case(check, c, "its computed mean"), computed.mean,
                oracle_return(check, c->mdp, c->policy, HORIZON),
                return_tolerance(c->mdp, HORIZON));
    expect_each(check, on_case(check, c, "its computed variance"), computed.variance,
                oracle_return_variance(check, c->mdp, c->policy, HORIZON),
                variance_tolerance(c->mdp, HORIZON));
}

/* Without randomness, any number of episodes gives the sum itself. */
static void compare_with_sum(mcsa_check *check, comparison *estimate, const mcsa_mdp *mdp,
                             uint64_t horizon, uint64_t episodes)
{
    const mdp_case *c = case_of(check, mdp);
    compare_each(estimate, estimated_q(check, c, horizon, episodes),
                 oracle_return(check, mdp, c->policy, horizon),
                 average_tolerance(mdp, horizon, episodes));
}

static void judge_certain_rewards(mcsa_check *check)
{
    const values pays = VALUES(1, -3, 7);
    const mcsa_mdp *circle = ring(check, 3, 1, pays, GAMMA), *ending = delayed_reward(check);
    comparison estimate = comparing("the estimate", MCSA_EQUAL);
    for (uint64_t horizon = 0; horizon <= HORIZON; horizon++)
        for (uint64_t episodes = 1; episodes < 2 * (uint64_t)MCSA_BLOCK; episodes *= 7) {
            compare_with_sum(check, &estimate, circle, horizon, episodes);
            compare_with_sum(check, &estimate, ending, horizon, episodes);
        }
    compare_with_sum(check, &estimate, ring(check, 10000, 1, pays, GAMMA), HORIZON, 1);
    compare_with_sum(check, &estimate,
                     ring(check, MANY_BLOCKS, 1, unrelated_values(check, MANY_BLOCKS), GAMMA), 1,
                     MCSA_BLOCK + 1);
    compare_with_sum(check, &estimate, ring(check, 3, 1, pays, PATIENT_GAMMA), LONG_HORIZON,
                     MCSA_BLOCK / 3 + 1);
    compare_with_sum(check, &estimate, reward_loop(check, certain(REWARD), 1), LONGEST_HORIZON, 1);

    const mdp_case *c = case_of(check, ending);
    compare_each_to(&estimate, returns_of_last_survivor(check, c, LATER, NOW, HORIZON),
                    oracle_q(check, ending, c->policy).at[LATER],
                    return_tolerance(ending, HORIZON));
    expect_throughout(check, estimate);
}

static q_estimate long_estimate(mcsa_check *check)
{
    return loop_estimate(check, mcsa_normal(REWARD, 1), PATIENT_GAMMA, 5000, 1);
}

static void judge_normal_rewards(mcsa_check *check, q_estimate usual)
{
    mcsa_support(check, "normal-rewards", "with normal rewards the estimate is exactly normal");
    test_normal(check, usual, MCSA_FINE_MEAN);

    mcsa_support(check, "long-episodes", "so it is when each episode has 5,000 steps");
    test_normal(check, long_estimate(check), COARSE_MEAN);

    mcsa_support(check, "ended-episodes", "and when it ends at once, while other episodes go on");
    const mdp_case *c = case_of(check, with_noise(delayed_reward(check), mcsa_normal(0, 1)));
    test_normal(check, (q_estimate){c, NOW, HORIZON, 1, BESIDE_OTHER_PAIRS}, COARSE_MEAN);
}

static void judge_online_averages(mcsa_check *check, q_estimate usual)
{
    mcsa_support(check, "online", "a learner that averages as it goes sees the same law");
    usual.made = ONLINE;
    test_normal(check, usual, 0.03);

    mcsa_support(check, "online-long", "it does so in episodes of 5,000 steps too");
    q_estimate patient = long_estimate(check);
    patient.made = ONLINE;
    test_normal(check, patient, 2 * COARSE_MEAN);

    mcsa_support(check, "online-ragged", "and its averages are centred where moves are random");
    const mdp_case *c =
        case_of(check, with_noise(ragged_mdp(check), mcsa_law_of(MCSA_UNIFORM, 0, 0.5)));
    uint64_t episodes = mcsa_samples(check, 5e4);
    test_averages(check, "average return", c, HORIZON, episodes,
                  estimated_online(check, c, HORIZON, episodes));
}

static q_estimate deep_estimate(mcsa_check *check, double reward)
{
    enum { MANY = 1000000, SHORT_HORIZON = 2 };
    return loop_estimate(check, mcsa_normal(reward, 1), GAMMA, SHORT_HORIZON, MANY);
}

/* The law of large numbers. Two such estimates are enough to detect a shift of 5.3 sd. */
static void judge_limit(mcsa_check *check)
{
    const double resolution = 5.3, excess = 0.005;
    normal_law exact = exact_moments(check, deep_estimate(check, REWARD));
    mcsa_support(check, "many-episodes",
                 "a million episodes leave only the error that is expected");
    test_centre(check, deep_estimate(check, REWARD), exact, resolution);
    note_limit_resolution(check, least_bias_rejected(check, exact, resolution));

    mcsa_control(check, "nearest-limit", "every reward is 0.5% too high");
    mcsa_departs(check, MCSA_MEAN, excess * exact.mean / sqrt(exact.variance));
    test_centre(check, deep_estimate(check, (1 + excess) * REWARD), exact, resolution);
}

static void mc_estimator(mcsa_check *check)
{
    for (const mdp_case *c = support_on_models(
             check, FEW_MODELS, "the average return centres on the value cut off at T = 9");
         c->mdp; c++)
        judge_returns(check, c);

    mcsa_support(check, "large-model", "it does so where the model outgrows the processor's cache");
    test_probe_averages(check, case_of(check, copies_of(check, ragged_mdp(check), 2000)), HORIZON,
                        MCSA_FINE_MEAN);

    mcsa_support(check, "certain-rewards",
                 "with no randomness it is exact, up to a million steps or episodes");
    judge_certain_rewards(check);

    const q_estimate usual = loop_estimate(check, mcsa_normal(REWARD, 1), GAMMA, HORIZON, EPISODES);
    judge_normal_rewards(check, usual);
    judge_online_averages(check, usual);
    judge_limit(check);

    mcsa_control(check, "episode-reused", "one episode is counted N times");
    q_estimate single = usual;
    single.episodes = 1;
    reject_spread(check, "their variance", single, exact_moments(check, usual),
                  exact_moments(check, single).variance);
}

static const mcsa_claim claims[] = {
    {
        .id = "mc-estimator",
        .summary = "The average return estimates the action value",
        .experiment = "Batches of up to a million episodes, and a learner that averages as it "
                      "goes, with bounded, normal and certain rewards.",
        .oracle = "Exact recursions for the mean and the variance of a return. With normal rewards "
                  "they give the estimate's whole law.",
        .modules =
            "src/mc/action_values.c src/mc/returns.c src/mdp/truncation.c src/mdp/rollouts.c",
        .recorded = MCSA_HOLDS,
        .check = mc_estimator,
        .reconstructed = "Equation 2.7",
        .takes_model = true,
    },
};

const mcsa_claim_table ch02_eq_2_7_estimator = MCSA_CLAIMS("2.2", "Equation 2.7", claims);
