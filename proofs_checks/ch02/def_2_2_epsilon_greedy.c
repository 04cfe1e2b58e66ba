/* Definition 2.2: the probabilities of an epsilon-greedy policy. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"

enum { MOST_ACTIONS = 8 };
static const double EPSILONS[] = {0.1, 0, 0.5, 0.9, 1};

/* From the action values of one state to its probabilities. */
typedef values action_rule(mcsa_check *check, values q, double epsilon);

static values ties_share(mcsa_check *check, values q, double epsilon)
{
    return probabilities(epsilon_greedy_for(check, &bandit(check, q, 0)->shape, q, epsilon));
}

static values first_of_the_tied(mcsa_check *check, values q, double epsilon)
{
    mcsa_policy greedy = improved(check, case_of(check, bandit(check, q, 0))->policy, q, 0);
    return probabilities(softened(check, greedy, epsilon));
}

static values as_printed(mcsa_check *check, values q, double epsilon)
{
    double m = (double)q.count;
    return where_largest(check, q, 1 - epsilon / m * (m - 1), epsilon / m);
}

static values greedy_share_short(mcsa_check *check, values q, double epsilon)
{
    return where_largest(check, q, 1 - epsilon, epsilon / (double)q.count);
}

static values explores_others_only(mcsa_check *check, values q, double epsilon)
{
    return where_largest(check, q, 1 - epsilon, epsilon / (double)(q.count - 1));
}

/* Distinct action values, with the largest at `best`. */
static values peaked_at(mcsa_check *check, size_t best, size_t actions)
{
    values q = zeros(check, actions);
    for (size_t a = 0; a < actions; a++)
        q.at[a] = -1 - fabs((double)a - (double)best + 0.25);
    return q;
}

static const char *const TOTAL = "the total probability";

static void judge_formula(mcsa_check *check, action_rule *rule)
{
    comparison total = comparing(TOTAL, MCSA_EQUAL);
    comparison each = comparing("a probability, against the printed formula", MCSA_EQUAL);
    for (size_t e = 0; e < MCSA_COUNT(EPSILONS); e++)
        for (size_t actions = MOST_ACTIONS; actions > 0; actions--)
            for (size_t best = 0; best < actions; best++) {
                values q = peaked_at(check, best, actions), pi = rule(check, q, EPSILONS[e]);
                compare(&total, sum_of(pi), 1, mcsa_rounding(MOST_ACTIONS, 1));
                compare_each(&each, pi, as_printed(check, q, EPSILONS[e]), mcsa_rounding(4, 1));
            }
    expect_throughout(check, total);
    expect_throughout(check, each);
}

static double judge_tie(mcsa_check *check, action_rule *rule)
{
    double total = sum_of(rule(check, zeros(check, 4), EPSILONS[0]));
    mcsa_expect(check, TOTAL, total, MCSA_EQUAL, 1, mcsa_rounding(4, 1));
    return total;
}

static void judge_whole_policies(mcsa_check *check, const mdp_case *cases)
{
    comparison total = comparing("the total probability in a state", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++) {
        const mcsa_shape *shape = &c->mdp->shape;
        mcsa_policy policy = epsilon_greedy_for(check, shape, mean_rewards(c->mdp), EPSILONS[0]);
        values ones = all_equal_to(check, shape->pairs, 1);
        compare_each(&total, oracle_average(check, policy, ones), oracle_max(check, shape, ones),
                     mcsa_rounding(4 * (double)shape->pairs, 1));
    }
    expect_throughout(check, total);
}

static void eps_greedy_def(mcsa_check *check)
{
    mcsa_support(check, "one-best-action", "with a single best action, the formula adds up to 1");
    judge_formula(check, ties_share);

    mcsa_without_condition(check, "four-way-tie",
                           "as printed, each tied action takes the greedy share");
    mcsa_note_number(check, "mass-with-ties", judge_tie(check, as_printed));

    mcsa_repair(check, "one-of-the-tied", "it adds up to 1 if just one of them does");
    judge_tie(check, first_of_the_tied);
    judge_formula(check, first_of_the_tied);

    mcsa_repair(check, "ties-share", "or if they divide it");
    judge_tie(check, ties_share);

    judge_whole_policies(
        check, support_on_models(check, MANY_MODELS, "that rule gives a policy in every state"));

    mcsa_control(check, "greedy-share-short", "the best action gets 1 - epsilon and no more");
    judge_formula(check, greedy_share_short);
}

static const double EPSILON = 0.3;

/* Enough episodes to try every action, but for a chance below 1e-30; and a long life. */
enum { PRACTICE = 1000, LONG_LIFE = 1000000 };

/* Its rewards are certain and its discount is 0, so one try tells it an action's value. */
static learner chooser(mcsa_check *check, values q, double epsilon)
{
    return (learner){case_of(check, bandit(check, q, 0)),
                     {.start = MCSA_START_ONE_STATE},
                     .epsilon = {.scale = epsilon}};
}

static void judge_choices(mcsa_check *check, event choices, values q)
{
    test_chances(check, choices, ties_share(check, q, EPSILON), MCSA_FINE_RATE);
}

static void eps_greedy_mixture(mcsa_check *check)
{
    const values one_best = VALUES(-3, -4, -1, -2), three_best = VALUES(2, 1, 2, 2);
    mcsa_support(check, "coin-flip",
                 "after a million episodes, a learner still flips the coin fairly");
    judge_choices(check, choices_by_episode(check, chooser(check, one_best, EPSILON), LONG_LIFE),
                  one_best);

    mcsa_support(check, "every-step", "it flips it afresh at every step of a long episode");
    judge_choices(check, choices_in_one_episode(check, chooser(check, one_best, EPSILON), one_best),
                  one_best);

    mcsa_support(check, "tied-actions", "where the best actions tie, it takes them equally often");
    judge_choices(check, choices_by_episode(check, chooser(check, three_best, EPSILON), PRACTICE),
                  three_best);

    comparison same = comparing("a probability", MCSA_EQUAL);
    for (const mdp_case *c = support_on_models(
             check, MANY_MODELS, "mixing the greedy and uniform policies gives the definition");
         c->mdp; c++) {
        values q = probabilities(c->policy); /* any values without ties will do */
        mcsa_policy mixed = softened(check, improved(check, c->policy, q, 0), EPSILON);
        compare_each(&same, probabilities(mixed),
                     probabilities(epsilon_greedy_for(check, mixed.shape, q, EPSILON)),
                     mcsa_rounding(4, 1));
    }
    expect_throughout(check, same);

    /* To explore among the other m - 1 actions is to use an epsilon larger by m / (m - 1). */
    mcsa_control(check, "others-only", "the random choice leaves out the greedy action");
    const double m = (double)one_best.count;
    learner restless = chooser(check, one_best, EPSILON * m / (m - 1));
    reject_chances(check, choices_by_episode(check, restless, PRACTICE),
                   ties_share(check, one_best, EPSILON), EPSILON / m);
}

static void judge_limits(mcsa_check *check, action_rule *rule)
{
    comparison lead = comparing("the greedy action's lead, against 1 - epsilon", MCSA_EQUAL);
    comparison least = comparing("a probability, against epsilon / m", MCSA_AT_LEAST);
    comparison ends = comparing("a probability at epsilon 0 or 1", MCSA_EQUAL);
    const double tolerance = mcsa_rounding(4, 1);
    const size_t best = 1, other = 0;
    for (size_t actions = 2; actions <= MOST_ACTIONS; actions++) {
        values q = peaked_at(check, best, actions);
        double even = 1 / (double)actions;
        for (size_t e = 0; e < MCSA_COUNT(EPSILONS); e++) {
            values pi = rule(check, q, EPSILONS[e]);
            compare(&lead, pi.at[best] - pi.at[other], 1 - EPSILONS[e], tolerance);
            compare_each_to(&least, pi, EPSILONS[e] * even, tolerance);
        }
        compare_each(&ends, rule(check, q, 0), where_largest(check, q, 1, 0), tolerance);
        compare_each_to(&ends, rule(check, q, 1), even, tolerance);
    }
    expect_throughout(check, lead);
    expect_throughout(check, least);
    expect_throughout(check, ends);
}

static void eps_greedy_limits(mcsa_check *check)
{
    mcsa_support(check, "two-to-eight-actions",
                 "the greedy action leads, none falls below the floor, and the two ends are greedy "
                 "and uniform");
    judge_limits(check, ties_share);

    mcsa_control(check, "others-only", "epsilon is divided among the other m - 1 actions");
    judge_limits(check, explores_others_only);
}

static const mcsa_claim claims[] = {
    {
        .id = "eps-greedy-def",
        .summary = "The epsilon-greedy formula is a distribution",
        .experiment = "The policy is worked out for one to eight actions and five values of "
                      "epsilon, with and without ties.",
        .oracle = "The formula as printed, and a total of 1.",
        .modules = "src/mdp/epsilon_greedy.h src/mdp/epsilon_greedy.c",
        .recorded = MCSA_QUALIFIED,
        .check = eps_greedy_def,
        .takes_model = true,
    },
    {
        .id = "eps-greedy-mixture",
        .summary = "It is a coin flip between greedy and uniform",
        .experiment = "A learner chooses among four actions many times, with epsilon 0.3.",
        .oracle = "Each action's count is binomial, at the probability in the definition.",
        .modules = "src/mc/control.c src/mdp/epsilon_greedy.h src/mdp/policy.c",
        .recorded = MCSA_HOLDS,
        .check = eps_greedy_mixture,
        .takes_model = true,
    },
    {
        .id = "eps-greedy-limits",
        .summary = "The greedy action leads, and every action has a floor",
        .experiment = "The policy is worked out for two to eight actions, from epsilon 0 to 1.",
        .oracle = "A lead of 1 - epsilon, and a floor of epsilon / m.",
        .modules = "src/mdp/epsilon_greedy.h",
        .recorded = MCSA_HOLDS,
        .check = eps_greedy_limits,
    },
};

const mcsa_claim_table ch02_def_2_2_epsilon_greedy = MCSA_CLAIMS("2.2", "Definition 2.2", claims);
