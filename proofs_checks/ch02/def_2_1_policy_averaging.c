/* Definition 2.1: a stochastic policy averages the reward and the transition, and so turns a
 * decision process into a reward process. */
#include "proofs_checks/support/mdp/experiments.h"

enum { STEPS = 4 };

static void judge_no_gain(mcsa_check *check, const mdp_case *cases)
{
    comparison value =
        comparing("a stochastic policy's value, against the best deterministic one", MCSA_AT_MOST);
    comparison mixture =
        comparing("a mixture of optimal action values, against their maximum", MCSA_AT_MOST);
    for (const mdp_case *c = cases; c->mdp; c++) {
        values best = oracle_best(check, c->mdp, 0), q = oracle_look_ahead(check, c->mdp, best);
        compare_each(&value, evaluated_v(check, c->mdp, c->policy), best, value_tolerance(c->mdp));
        compare_each(&mixture, averaged(check, c->policy, q), best, value_tolerance(c->mdp));
    }
    expect_throughout(check, value);
    expect_throughout(check, mixture);
}

static void stochastic_policy_no_gain(mcsa_check *check)
{
    need_discounting(check);
    judge_no_gain(check, support_on_models(check, MANY_MODELS,
                                           "mixing actions never beats choosing the best one"));

    mcsa_control(check, "heavy-weights", "weights that add up to 1.1 are not a policy, and gain");
    const mdp_case *c = case_of(check, two_arms(check, 1, 1, 0));
    judge_no_gain(check,
                  under_policy(check, c, (mcsa_policy){&c->mdp->shape, (double[]){0.6, 0.5}}));
}

static void policy_averaging(mcsa_check *check)
{
    comparison reward = comparing("the averaged reward", MCSA_EQUAL);
    comparison total = comparing("the sum of a row of averaged transitions", MCSA_EQUAL);
    for (const mdp_case *c = support_on_models(
             check, FEW_MODELS,
             "acting once by the policy gives the averaged transition and reward");
         c->mdp; c++) {
        test_chances(check, next_state(check, c), averaged_chance_of_next_state(check, c),
                     probe_resolution(c, MCSA_FINE_RATE));
        double tolerance = return_tolerance(c->mdp, 0);
        compare_each(&reward, averaged(check, c->policy, mean_rewards(c->mdp)),
                     oracle_average(check, c->policy, oracle_reward(check, c->mdp)), tolerance);
        for (size_t i = 0; i < c->probes; i++)
            compare(&total,
                    sum_of(averaged_transitions(check, c->mdp, c->policy, probe_state(c, i))), 1,
                    tolerance / reward_scale(c->mdp));
    }
    expect_throughout(check, reward);
    expect_throughout(check, total);

    mcsa_control(check, "unweighted", "the actions are taken equally often, whatever the policy");
    const double epsilon = 0.2;
    const mdp_case *lopsided = under_first_actions(check, stay_or_switch(check), epsilon);
    reject_chances(check, next_state(check, under_first_actions(check, lopsided->mdp, 1)),
                   averaged_chance_of_next_state(check, lopsided), (1 - epsilon) / 2);
}

static void induced_mrp(mcsa_check *check)
{
    static const char *const SOLVED = "the solution of v = r + gamma P v";
    need_discounting(check);
    comparison v = comparing(SOLVED, MCSA_EQUAL);
    for (const mdp_case *c = support_on_models(
             check, FEW_MODELS, "episodes move as the averaged chain does, and have its values");
         c->mdp; c++) {
        test_chances(check, state_after(check, c, STEPS), chance_of_state_after(check, c, STEPS),
                     probe_resolution(c, MCSA_FINE_RATE));
        compare_each(&v, evaluated_v(check, c->mdp, c->policy), oracle_v(check, c->mdp, c->policy),
                     value_tolerance(c->mdp));
    }
    expect_throughout(check, v);

    mcsa_control(check, "transposed", "the transition matrix is read the wrong way round");
    const mdp_case *forward = case_of(check, ring(check, 3, 1, VALUES(0, 1, 2), 0.9));
    const mcsa_mdp *backward = ring(check, 3, 2, VALUES(0, 1, 2), 0.9);
    expect_each(check, SOLVED, evaluated_v(check, backward, forward->policy),
                oracle_v(check, forward->mdp, forward->policy), value_tolerance(backward));

    /* From state 0, two of the four ways to hold them stay, one moves for good, and one swings to
     * and fro. After an even number of steps three are at home, where the chain has one half. */
    mcsa_control(check, "action-held", "an action is drawn once for each state, and then held");
    const mdp_case *c = case_of(check, stay_or_switch(check));
    reject_chances(check, state_after_holding_actions(check, c, STEPS),
                   chance_of_state_after(check, c, STEPS), 3.0 / 4 - 1.0 / 2);
}

static const mcsa_claim claims[] = {
    {
        .id = "stochastic-policy-no-gain",
        .summary = "Randomising a policy does not raise the best value",
        .experiment = "Stochastic policies are evaluated exactly on a family of models.",
        .oracle = "The best deterministic policy, found by trying them all (by value iteration, "
                  "where they are too many).",
        .modules = "src/mdp/bellman.c src/mdp/evaluation.c",
        .recorded = MCSA_HOLDS,
        .check = stochastic_policy_no_gain,
        .reconstructed = "Equations 2.1 and 2.2",
        .takes_model = true,
    },
    {
        .id = "policy-averaging",
        .summary = "A policy averages the reward and the transition",
        .experiment = "From one state, an action is drawn from the policy and the model answers; "
                      "this is repeated many times.",
        .oracle = "The number of moves to each state is binomial, at the averaged probability.",
        .modules = "src/mdp/bellman.c src/mdp/simulator.c",
        .recorded = MCSA_HOLDS,
        .check = policy_averaging,
        .takes_model = true,
    },
    {
        .id = "induced-mrp",
        .summary = "A fixed policy makes a Markov reward process",
        .experiment = "Episodes follow a policy for a few steps, and its values are solved for.",
        .oracle = "Powers of the averaged transition matrix: they give the law of the state, and "
                  "the values as a series.",
        .modules = "src/mdp/evaluation.c src/mdp/rollouts.c",
        .recorded = MCSA_HOLDS,
        .check = induced_mrp,
        .reconstructed = "Equation 2.2",
        .takes_model = true,
    },
};

const mcsa_claim_table ch02_def_2_1_policy_averaging = MCSA_CLAIMS("2.1", "Definition 2.1", claims);
