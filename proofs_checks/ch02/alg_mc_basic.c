/* MC Basic and Table 2.2: policy iteration with its evaluation step replaced by averages. */
#include "proofs_checks/support/mdp/experiments.h"

enum { MOST_ROUNDS = 20 };

typedef mcsa_evaluator evaluation(mcsa_check *check, const mdp_case *c);

static mcsa_evaluator one_long_episode(mcsa_check *check, const mdp_case *c)
{
    return by_episodes(check, c, endless_horizon(c->mdp), 1);
}

/* A sweep depends only on the policy and the number that it is shown, so it can be shown a late
 * number without the sweeps before. The rounds are numbered from 1, from 10 and so on. */
enum { EARLY = 1, LATE = 1000000000 };

/* Both methods take each round from Howard's policy. Either may break a tie its own way, so their
 * choices are compared by value. */
static void judge_rounds(mcsa_check *check, const mdp_case *cases, evaluation *evaluate,
                         uint64_t latest_start)
{
    comparison choice = comparing("the worth of MC Basic's action, against Howard's", MCSA_EQUAL);
    comparison report = comparing("whether it says that its policy changed", MCSA_EQUAL);
    comparison worth = comparing("an action value, against Howard's", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++)
        for (uint64_t start = 1; start <= latest_start; start *= 10) {
            howard_round howard = {.next = c->policy, .changed = true};
            for (uint64_t k = start; howard.changed && k < start + MOST_ROUNDS; k++) {
                mc_basic_sweep basic = sweep(check, evaluate(check, c), k, howard.next);
                compare(&report, basic.changed, !same_policy(basic.next, howard.next), 0);
                howard = howard_step(check, c->mdp, howard.next);
                values q = oracle_look_ahead(check, c->mdp, howard.v);
                compare_each(&worth, basic.q, q, value_tolerance(c->mdp));
                compare_each(&choice, oracle_average(check, basic.next, q),
                             oracle_average(check, howard.next, q), value_tolerance(c->mdp));
            }
        }
    expect_throughout(check, choice);
    expect_throughout(check, report);
    expect_throughout(check, worth);
}

static void mc_basic_is_pi(mcsa_check *check)
{
    need_discounting(check);
    judge_rounds(check,
                 support_on_models(check, MANY_MODELS,
                                   "given exact action values, it chooses as Howard does"),
                 by_solving, EARLY);

    mcsa_support(check, "episodes-only",
                 "on a grid with certain moves, one long episode for each pair does the same, "
                 "and never reads the model");
    judge_rounds(check, under_first_actions(check, zhao_grid(check), 0), one_long_episode, LATE);

    mcsa_support(check, "close-call",
                 "it does so too where two actions are 1e-9 apart, as late as sweep 1e9");
    judge_rounds(check, under_first_actions(check, better_by_a_hair(check), 0), one_long_episode,
                 LATE);

    mcsa_control(check, "wrong-policy", "every round evaluates the first policy, not the latest");
    judge_rounds(check, case_of(check, risky_door(check)), by_solving_first_policy, EARLY);
}

/* The twins differ only in the labels of two actions. A twin's optimal v is turned into a policy by
 * looking ahead in its own model, or else in `assumed`. */
static void judge_twins(mcsa_check *check, const mcsa_mdp *assumed)
{
    comparison value =
        comparing("the value of the policy read from v, against the best", MCSA_EQUAL);
    for (uint32_t good_action = 0; good_action < 2; good_action++) {
        const mdp_case *twin = case_of(check, fork_in_the_road(check, good_action));
        values v = solved(check, twin->mdp, 0).v;
        values q = oracle_look_ahead(check, assumed ? assumed : twin->mdp, v);
        compare_each(&value, oracle_v(check, twin->mdp, improved(check, twin->policy, q, 0)),
                     oracle_best(check, twin->mdp, 0), value_tolerance(twin->mdp));
    }
    expect_throughout(check, value);
}

static void v_needs_model(mcsa_check *check)
{
    const mcsa_mdp *first = fork_in_the_road(check, 0), *second = fork_in_the_road(check, 1);
    mcsa_support(check, "twins",
                 "two models have the same state values, and need each its own look-ahead");
    expect_each(check, "a state's value in one twin, against the other", solved(check, first, 0).v,
                solved(check, second, 0).v, value_tolerance(first));
    judge_twins(check, NULL);

    mcsa_control(check, "v-says-first", "a rule that reads only v must choose alike in both");
    judge_twins(check, first);

    mcsa_control(check, "v-says-second", "the only other such choice does no better");
    judge_twins(check, second);
}

static const mcsa_claim claims[] = {
    {
        .id = "mc-basic-is-pi",
        .summary = "MC Basic is policy iteration with averages for values",
        .experiment = "MC Basic's step is run round by round, with exact action values and with "
                      "episodes from a sampler that hides the model.",
        .oracle = "Howard's step from the same policy.",
        .modules = "src/mc/mc_basic.c src/mdp/sampler.h src/mdp/policy_iteration.c",
        .recorded = MCSA_HOLDS,
        .check = mc_basic_is_pi,
        .reconstructed = "Equations 2.3 and 2.7",
        .figure = "mc-basic-grid",
        .takes_model = true,
    },
    {
        .id = "v-needs-model",
        .summary = "State values alone cannot choose an action",
        .experiment = "Two models that differ only in the labels of two actions are solved.",
        .oracle = "The best policy of each, found by trying them all.",
        .modules = "src/mdp/policy_iteration.c",
        .recorded = MCSA_HOLDS,
        .check = v_needs_model,
    },
};

const mcsa_claim_table ch02_alg_mc_basic = MCSA_CLAIMS("2.2", "MC Basic", claims);
