/* Policy iteration among epsilon-greedy policies: where it leads, and what epsilon costs. */
#include "proofs_checks/support/mdp/experiments.h"

static const double EPSILON = 0.2;

/* One step from the case's policy, once `softness` is mixed in. */
static void judge_step(mcsa_check *check, const mdp_case *cases, double softness, bool toward_worst)
{
    comparison gain = comparing("a value after the step, against before", MCSA_AT_LEAST);
    for (const mdp_case *c = cases; c->mdp; c++) {
        mcsa_policy before = softened(check, c->policy, softness);
        values q = evaluated_q(check, c->mdp, before);
        mcsa_policy after =
            epsilon_greedy_for(check, before.shape, toward_worst ? negated(check, q) : q, EPSILON);
        compare_each(&gain, oracle_v(check, c->mdp, after), oracle_v(check, c->mdp, before),
                     value_tolerance(c->mdp));
    }
    expect_throughout(check, gain);
}

static void eps_greedy_improves(mcsa_check *check)
{
    need_discounting(check);
    judge_step(
        check,
        support_on_models(check, MANY_MODELS,
                          "from a policy that gives each action epsilon / m, no state loses"),
        EPSILON, false);

    const mdp_case *greedy = under_first_actions(check, two_arms(check, 1, 0, 0.9), 0);
    mcsa_without_condition(check, "from-greedy",
                           "from the best greedy policy, the step loses value");
    judge_step(check, greedy, 0, false);

    mcsa_repair(check, "from-soft", "from the same policy made epsilon-greedy, it does not");
    judge_step(check, greedy, EPSILON, false);

    mcsa_control(check, "argmin", "the greedy share goes to the worst action");
    judge_step(check, greedy, EPSILON, true);
}

/* Ways to arrive at an epsilon-greedy policy. */
typedef mcsa_policy method(mcsa_check *check, const mdp_case *c);

static mcsa_policy soft_iteration(mcsa_check *check, const mdp_case *c)
{
    return softened(check, solved(check, c->mdp, EPSILON).greedy, EPSILON);
}

static mcsa_policy quick_solver(mcsa_check *check, const mdp_case *c)
{
    return softened(check, solved_quickly(check, c->mdp, EPSILON).greedy, EPSILON);
}

static mcsa_policy softened_optimum(mcsa_check *check, const mdp_case *c)
{
    return softened(check, solved(check, c->mdp, 0).greedy, EPSILON);
}

static mcsa_policy a_hair_too_soft(mcsa_check *check, const mdp_case *c)
{
    return softened(check, solved(check, c->mdp, EPSILON).greedy, EPSILON + HAIR);
}

static mcsa_policy iterate_on_episodes(mcsa_check *check, const mdp_case *c, uint64_t horizon)
{
    enum { SWEEPS = 10, EPISODES = 100 };
    for (int k = 0; k < SWEEPS; k++) {
        values q = estimated_q(check, c, horizon, EPISODES);
        c = under_policy(check, c, epsilon_greedy_for(check, &c->mdp->shape, q, EPSILON));
    }
    return c->policy;
}

static mcsa_policy short_episodes(mcsa_check *check, const mdp_case *c)
{
    return iterate_on_episodes(check, c, 1);
}

static mcsa_policy whole_episodes(mcsa_check *check, const mdp_case *c)
{
    return iterate_on_episodes(check, c, endless_horizon(c->mdp));
}

/* Returns the error in the final value that would have gone unnoticed. */
static double judge_best_in_class(mcsa_check *check, const mdp_case *cases, method *arrive)
{
    comparison end =
        comparing("the final value, against the best epsilon-greedy policy's", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++)
        compare_each(&end, evaluated_v(check, c->mdp, arrive(check, c)),
                     oracle_best(check, c->mdp, EPSILON), value_tolerance(c->mdp));
    expect_throughout(check, end);
    return end.coarsest;
}

/* Behind the door, each unit of epsilon costs 5: it is shut once 0.9 (1 - 5 epsilon) < 0.5. */
static void judge_door(mcsa_check *check, const mcsa_mdp *door)
{
    const double turning_point = 4.0 / 45;
    mdp_solution below = solved(check, door, turning_point - HAIR);
    mdp_solution above = solved(check, door, turning_point + HAIR);
    mcsa_expect(check, "the first action, just below epsilon 4/45",
                (double)mcsa_policy_action(&below.greedy, 0), MCSA_EQUAL, 1, 0);
    mcsa_expect(check, "the first action, just above it",
                (double)mcsa_policy_action(&above.greedy, 0), MCSA_EQUAL, 0, 0);
}

static void eps_best_in_class(mcsa_check *check)
{
    need_discounting(check);
    const mdp_case *cases = support_on_models(
        check, MANY_MODELS, "with exact evaluation, it ends at the best of its class");
    note_limit_resolution(check, judge_best_in_class(check, cases, soft_iteration));

    mcsa_support(check, "quick-solver", "so does the solver that is used for large models");
    judge_best_in_class(check, random_cases(check, MANY_MODELS), quick_solver);

    const mdp_case *door = case_of(check, risky_door(check));
    mcsa_support(check, "risky-door", "that policy avoids a state where exploring is costly");
    judge_best_in_class(check, door, soft_iteration);
    judge_door(check, door->mdp);

    const mdp_case *delayed = case_of(check, delayed_reward(check));
    mcsa_without_condition(check, "short-episodes",
                           "with values from episodes that stop at T = 1, it ends elsewhere");
    judge_best_in_class(check, delayed, short_episodes);

    mcsa_repair(check, "exact-values", "with whole episodes, which are exact there, it does not");
    judge_best_in_class(check, delayed, whole_episodes);

    mcsa_control(check, "softened-optimum", "the optimal policy is found first, and then softened");
    judge_best_in_class(check, door, softened_optimum);

    mcsa_control(check, "nearest-limit", "the final policy explores 1e-9 more than it must");
    judge_best_in_class(check, door, a_hair_too_soft);
}

/* Softening the optimal policy gives away at most epsilon (v* - mean q*) in each step. */
static void judge_gaps(mcsa_check *check, const mdp_case *cases, bool reversed)
{
    static const double epsilons[] = {0, 0.01, 0.2, 0.5, 1};
    comparison falls = comparing("the best value, against that at a smaller epsilon", MCSA_AT_MOST);
    comparison gap = comparing("the gap, against a bound proportional to epsilon", MCSA_AT_MOST);
    for (const mdp_case *c = cases; c->mdp; c++) {
        values best = oracle_best(check, c->mdp, 0), before = best;
        mcsa_policy uniform = numbered_policy(check, &c->mdp->shape, 0, 1);
        values at_random = oracle_average(check, uniform, oracle_look_ahead(check, c->mdp, best));
        double regret = max_norm(difference(check, best, at_random));
        for (size_t e = 0; e < MCSA_COUNT(epsilons); e++) {
            values v = solved_quickly(check, c->mdp, reversed ? 1 - epsilons[e] : epsilons[e]).v;
            compare_each(&falls, v, before, value_tolerance(c->mdp));
            compare(&gap, max_norm(difference(check, best, v)),
                    epsilons[e] * regret / (1 - c->mdp->gamma), value_tolerance(c->mdp));
            before = v;
        }
    }
    expect_throughout(check, falls);
    expect_throughout(check, gap);
}

static void eps_gap_monotone(mcsa_check *check)
{
    need_discounting(check);
    judge_gaps(check,
               support_on_models(check, MANY_MODELS,
                                 "no state gains as epsilon rises, and the gap starts from 0"),
               false);

    mcsa_control(check, "reversed", "1 - epsilon is used in place of epsilon");
    judge_gaps(check, case_of(check, risky_door(check)), true);
}

static const mcsa_claim claims[] = {
    {
        .id = "eps-greedy-improves",
        .summary = "An epsilon-greedy step still improves the policy",
        .experiment = "One step with epsilon 0.2, from soft policies and from a greedy one.",
        .oracle = "The values before and after, each summed as a series.",
        .modules = "src/mdp/epsilon_greedy.c src/mdp/evaluation.c",
        .recorded = MCSA_QUALIFIED,
        .check = eps_greedy_improves,
        .takes_model = true,
    },
    {
        .id = "eps-best-in-class",
        .summary = "The limit is the best epsilon-greedy policy",
        .experiment = "Policy iteration in which each policy is softened with epsilon 0.2.",
        .oracle = "Every epsilon-greedy policy in turn or, where they are too many, the fixed "
                  "point of v = (1 - epsilon) max q + epsilon mean q.",
        .modules = "src/mdp/policy_iteration.c src/mdp/policy.c src/solver/solve.c",
        .recorded = MCSA_QUALIFIED,
        .check = eps_best_in_class,
        .figure = "epsilon-cost",
        .takes_model = true,
    },
    {
        .id = "eps-gap-monotone",
        .summary = "The gap to the optimum grows with epsilon",
        .experiment = "The best epsilon-greedy values are found for five epsilons from 0 to 1.",
        .oracle = "The classes of soft policies are nested, and the gap is at most "
                  "epsilon max(v* - mean q*) / (1 - gamma).",
        .modules = "src/solver/solve.c",
        .recorded = MCSA_HOLDS,
        .check = eps_gap_monotone,
        .figure = "epsilon-cost",
        .takes_model = true,
    },
};

const mcsa_claim_table ch02_def_2_2_improvement = MCSA_CLAIMS("2.2", "Definition 2.2", claims);
