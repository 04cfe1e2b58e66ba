/* Equations 2.3 to 2.6: Howard's policy iteration, and the action values that it compares. */
#include "proofs_checks/support/mdp/answers.h"

typedef howard_round iteration(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);

static howard_round step_toward(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                                values q, double tie)
{
    mcsa_policy next = improved(check, policy, q, tie);
    return (howard_round){evaluated_v(check, mdp, policy), next, !same_policy(next, policy)};
}

static howard_round argmin(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return step_toward(check, mdp, policy, negated(check, evaluated_q(check, mdp, policy)), 0);
}

static howard_round myopic(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return step_toward(check, mdp, policy, mean_rewards(mdp), 0);
}

static howard_round easily_satisfied(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return step_toward(check, mdp, policy, evaluated_q(check, mdp, policy), 2 * HAIR);
}

/* The error shrinks by gamma in each round, so the rounds need not outlast an endless horizon.
 * Returns the error in the final value that would have gone unnoticed. */
static double judge_iteration(mcsa_check *check, const mdp_case *cases, iteration *step)
{
    comparison ends = comparing("the final value, against the best of any policy", MCSA_EQUAL);
    comparison climbs = comparing("a value, against the round before", MCSA_AT_LEAST);
    comparison stops = comparing("whether the last round changed the policy", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++) {
        howard_round round = step(check, c->mdp, c->policy);
        uint64_t rounds = 0;
        do {
            values before = round.v;
            round = step(check, c->mdp, round.next);
            compare_each(&climbs, round.v, before, value_tolerance(c->mdp));
        } while (round.changed && rounds++ <= endless_horizon(c->mdp));
        compare_each(&ends, round.v, oracle_best(check, c->mdp, 0), value_tolerance(c->mdp));
        compare(&stops, round.changed, false, 0);
    }
    expect_throughout(check, ends);
    expect_throughout(check, climbs);
    expect_throughout(check, stops);
    return ends.coarsest;
}

static void policy_iteration(mcsa_check *check)
{
    need_discounting(check);
    const mdp_case *cases =
        support_on_models(check, MANY_MODELS, "no round loses value, and the last is optimal");
    note_limit_resolution(check, judge_iteration(check, cases, howard_step));

    mcsa_support(check, "larger-model", "the same with 300 states and 4 actions");
    judge_iteration(check, case_of(check, large_random_mdp(check, 300, 4)), howard_step);

    const mdp_case *close = under_first_actions(check, better_by_a_hair(check), 0);
    mcsa_support(check, "close-call", "it leaves an action that is worse by only 1e-9");
    judge_iteration(check, close, howard_step);

    mcsa_control(check, "nearest-limit", "a gain that small is taken for a tie");
    judge_iteration(check, close, easily_satisfied);

    mcsa_control(check, "myopic",
                 "the next reward is maximised, and a later, larger one is missed");
    judge_iteration(check, case_of(check, delayed_reward(check)), myopic);

    mcsa_control(check, "argmin", "the worst action is taken in place of the best");
    judge_iteration(check, case_of(check, delayed_reward(check)), argmin);
}

typedef mcsa_policy improvement(mcsa_check *check, mcsa_policy policy, values q, double tie);

static mcsa_policy first_state_decides(mcsa_check *check, mcsa_policy policy, values q, double tie)
{
    mcsa_policy chosen = improved(check, policy, q, tie);
    for (size_t s = 1; s < policy.shape->states; s++)
        mcsa_policy_choose(&chosen, s, mcsa_policy_action(&chosen, 0));
    return chosen;
}

static void judge_improvement(mcsa_check *check, const mdp_case *cases, improvement *improve)
{
    comparison entry =
        comparing("an entry of r + gamma P v, against any other policy's", MCSA_AT_LEAST);
    for (const mdp_case *c = cases; c->mdp; c++) {
        mcsa_policy chosen = improve(check, c->policy, evaluated_q(check, c->mdp, c->policy), 0);
        values q = oracle_look_ahead(check, c->mdp, oracle_v(check, c->mdp, c->policy));
        for (size_t number = 0; (double)number < policy_count(chosen.shape); number++) {
            mcsa_policy rival = numbered_policy(check, chosen.shape, number, 0);
            compare_each(&entry, oracle_average(check, chosen, q), oracle_average(check, rival, q),
                         value_tolerance(c->mdp));
        }
    }
    expect_throughout(check, entry);
}

static void improvement_is_greedy(mcsa_check *check)
{
    judge_improvement(check,
                      support_on_models(check, MANY_MODELS,
                                        "each state's best action maximises every entry at once"),
                      improved);

    mcsa_control(check, "one-action-everywhere", "the first state's choice is used in all states");
    judge_improvement(check, case_of(check, stay_or_switch(check)), first_state_decides);
}

typedef values action_values(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);

static values undiscounted(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    mcsa_mdp patient = *mdp;
    patient.gamma = 1;
    return oracle_look_ahead(check, &patient, evaluated_v(check, mdp, policy));
}

static values first_action_ignored(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return for_each_pair(check, &mdp->shape, evaluated_v(check, mdp, policy));
}

static void judge_action_values(mcsa_check *check, const mdp_case *cases, action_values *observe)
{
    comparison q = comparing("the look-ahead, against the expected return", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++)
        compare_each(&q, observe(check, c->mdp, c->policy), oracle_q(check, c->mdp, c->policy),
                     value_tolerance(c->mdp));
    expect_throughout(check, q);
}

static void q_two_forms(mcsa_check *check)
{
    need_discounting(check);
    judge_action_values(check,
                        support_on_models(check, MANY_MODELS,
                                          "one step plus the next state's value is the whole sum"),
                        evaluated_q);

    const mdp_case *c = case_of(check, stay_or_switch(check));
    mcsa_control(check, "discount-dropped", "the next state's value is not discounted");
    judge_action_values(check, c, undiscounted);

    mcsa_control(check, "first-action-ignored", "the first action is drawn from the policy too");
    judge_action_values(check, c, first_action_ignored);
}

static const mcsa_claim claims[] = {
    {
        .id = "policy-iteration",
        .summary = "Policy iteration improves, and ends at the optimum",
        .experiment = "Howard's iteration from a stochastic policy, one round at a time.",
        .oracle = "The best deterministic policy, found by trying them all (by value iteration, "
                  "where they are too many).",
        .modules = "src/mdp/policy_iteration.c src/mdp/evaluation.c src/mdp/policy.c",
        .recorded = MCSA_HOLDS,
        .check = policy_iteration,
        .reconstructed = "Equation 2.3",
        .takes_model = true,
    },
    {
        .id = "improvement-is-greedy",
        .summary = "Improvement picks the best action state by state",
        .experiment = "One greedy step on each of a family of small models.",
        .oracle = "The vector r + gamma P v of every deterministic policy in turn.",
        .modules = "src/mdp/policy.c src/mdp/bellman.h",
        .recorded = MCSA_HOLDS,
        .check = improvement_is_greedy,
        .reconstructed = "Equations 2.3 and 2.4",
    },
    {
        .id = "q-two-forms",
        .summary = "One-step look-ahead equals the expected return",
        .experiment = "A policy's values are solved for, and each action looks one step ahead.",
        .oracle = "The expected reward at each time, discounted and added up term by term.",
        .modules = "src/mdp/bellman.h src/mdp/evaluation.c",
        .recorded = MCSA_HOLDS,
        .check = q_two_forms,
        .reconstructed = "Equations 2.5 and 2.6",
        .takes_model = true,
    },
};

const mcsa_claim_table ch02_eq_2_3_policy_iteration = MCSA_CLAIMS("2.2", "Equation 2.3", claims);
