/* Exploring starts: what a greedy policy cannot find out for itself. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"

enum { STEPS = 8, SWEEPS = 100 };
static const period AFTER_THE_START = {1, STEPS};
static const char *const KEPT_TO_IT = "share of episodes that try no other action";

static void exploring_starts(mcsa_check *check)
{
    need_a_choice(check);
    for (const mdp_case *c = support_on_models(
             check, FEW_MODELS, "after its first step, a greedy episode tries nothing else");
         c->mdp; c++) {
        mcsa_policy greedy = improved(check, c->policy, mean_rewards(c->mdp), 0);
        event faithful =
            avoiding(check, on_case(check, c, KEPT_TO_IT), under_policy(check, c, greedy),
                     pairs_left_out(check, greedy), AFTER_THE_START);
        test_chances(check, faithful, all_equal_to(check, c->probes, 1),
                     probe_resolution(c, MCSA_FINE_RATE));
    }

    mcsa_support(check, "greedy-learner",
                 "a learner that trusts only what it has tried keeps to a poor action");
    learner stubborn =
        from_one_start(check, two_arms(check, -2, -1, 0), STEPS, (epsilon_schedule){0});
    stubborn.plan.untried = -INFINITY;
    expect_each(check, "a probability in its policy",
                probabilities(learned_policy(check, after_episodes(check, stubborn, SWEEPS))),
                VALUES(1, 0), 0);

    mcsa_control(check, "soft-policy", "with epsilon 0.01 the other actions do get tried");
    const mdp_case *soft = under_first_actions(check, stay_or_switch(check), 0.01);
    const bool *others = pairs_left_out(check, numbered_policy(check, &soft->mdp->shape, 0, 0));
    reject_chance(check, avoiding(check, KEPT_TO_IT, soft, others, AFTER_THE_START),
                  (chance_claim){MCSA_EQUAL, 1, MCSA_FINE_RATE},
                  *chance_of_avoiding(check, soft, others, AFTER_THE_START).at);
}

/* A greedy learner, which has tried only the first action of each state. Returns the error in its
 * final value that would have gone unnoticed. */
static double judge_greedy_learner(mcsa_check *check, const mcsa_mdp *mdp, mcsa_start_rule start)
{
    learner greedy = {case_of(check, mdp), {.horizon = STEPS, .start = start}, .prejudiced = true};
    const mcsa_control *learned = after_episodes(check, greedy, SWEEPS * mdp->shape.pairs);
    expect_each(check, "the learned policy's value, against the best",
                oracle_v(check, mdp, learned_policy(check, learned)), oracle_best(check, mdp, 0),
                value_tolerance(mdp));
    if (start == MCSA_START_EVERY_PAIR) {
        comparison tries = comparing("returns seen by the least tried pair", MCSA_AT_LEAST);
        compare_each_to(&tries, returns_seen(check, learned), SWEEPS, 0);
        expect_throughout(check, tries);
    }
    return value_tolerance(mdp);
}

static void starts_do_the_exploring(mcsa_check *check)
{
    mcsa_support(check, "every-pair", "started from each pair in turn, it finds the best policy");
    judge_greedy_learner(check, combination_lock(check), MCSA_START_EVERY_PAIR);

    mcsa_support(check, "close-call", "it does so where the best action is better by only 1e-9");
    note_limit_resolution(
        check, judge_greedy_learner(check, better_by_a_hair(check), MCSA_START_EVERY_PAIR));

    mcsa_support(check, "whole-life",
                 "for a million episodes the pairs take their turns, and every other choice is "
                 "greedy");
    judge_learner(check, MCSA_START_EVERY_PAIR, MCSA_EVERY_VISIT, (epsilon_schedule){0}, 0);

    mcsa_control(check, "one-start",
                 "started from one state, it repeats the first thing that paid");
    judge_greedy_learner(check, combination_lock(check), MCSA_START_ONE_STATE);

    mcsa_control(check, "nearest-limit",
                 "started from any state, but free to choose, it misses that 1e-9");
    judge_greedy_learner(check, better_by_a_hair(check), MCSA_START_ANY_STATE);
}

static const mcsa_claim claims[] = {
    {
        .id = "exploring-starts",
        .summary = "A greedy policy gives no data on other actions",
        .experiment = "Episodes follow a greedy policy, and are watched for any other action.",
        .oracle = "The number that take one is binomial with probability 0.",
        .modules = "src/mdp/policy.c src/mdp/rollouts.c",
        .recorded = MCSA_HOLDS,
        .check = exploring_starts,
        .takes_model = true,
    },
    {
        .id = "starts-do-the-exploring",
        .summary = "Exploring starts does all of the exploring",
        .experiment = "A learner that always acts greedily, on two models where the first actions "
                      "that it tried pay less than the best.",
        .oracle = "The best policy, found by trying them all.",
        .modules = "src/mc/control.c src/mc/returns.c",
        .recorded = MCSA_HOLDS,
        .check = starts_do_the_exploring,
    },
};

const mcsa_claim_table ch02_alg_mc_basic_starts = MCSA_CLAIMS("2.2", "MC Basic", claims);
