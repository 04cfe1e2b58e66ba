/* Soft policies: whether one long episode can stand in for exploring starts. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"

static const double EPSILON = 0.1, LATE_RESOLUTION = 0.025;
static const period LATE = {701, 1000};
enum { EARLY = 12 };

/* The conclusion is that every pair keeps coming, the rarest included. With a way back, at least
 * every other step has chance epsilon / 2 of being "go". */
static chance_claim keeps_coming(void)
{
    double steps = (double)(LATE.last - LATE.first + 1);
    return (chance_claim){MCSA_AT_MOST, pow(1 - EPSILON / 2, steps / 2), LATE_RESOLUTION};
}

static event no_late_go(mcsa_check *check, const mdp_case *c)
{
    return avoiding(check, "share of episodes that never take \"go\" in steps 701 to 1000", c,
                    only_pair(check, c, GO), LATE);
}

static void reject_late_visits(mcsa_check *check, const mdp_case *c)
{
    reject_chance(check, no_late_go(check, c), keeps_coming(),
                  *chance_of_avoiding(check, c, only_pair(check, c, GO), LATE).at);
}

static void judge_share_at_step_12(mcsa_check *check, const char *label, const mdp_case *c,
                                   size_t pair, double share)
{
    test_chance(check, avoiding(check, label, c, only_pair(check, c, pair), (period){EARLY, EARLY}),
                (chance_claim){MCSA_EQUAL, 1 - share, MCSA_FINE_RATE});
}

static void judge_return_times(mcsa_check *check, const mdp_case *c)
{
    const period soon = {1, EARLY};
    const char *label = "share of episodes not back at their first pair in 12 steps";
    test_chances(check, avoiding(check, label, c, FIRST_PAIR_AGAIN, soon),
                 chance_of_avoiding(check, c, FIRST_PAIR_AGAIN, soon),
                 probe_resolution(c, MCSA_FINE_RATE));
}

static void soft_visits_all(mcsa_check *check)
{
    const mdp_case *own = readers_case(check);
    need_irreducible(check);
    const mdp_case *trap = under_first_actions(check, stay_or_go(check, 1), EPSILON);
    const mdp_case *loop = under_first_actions(check, stay_or_go(check, 0), EPSILON);

    mcsa_counterexample(check, "no-way-back",
                        "both states can be reached, but the second is a trap");
    reject_late_visits(check, trap);

    mcsa_support(check, "time-before-trap",
                 "the first state is left for good at the predicted rate");
    judge_share_at_step_12(check, "share of episodes that do not take \"stay\" at step 12", trap,
                           STAY, pow(1 - EPSILON / 2, EARLY));

    mcsa_repair(check, "way-back",
                "if each state leads to the other, the rarest pair keeps coming");
    test_chance(check, no_late_go(check, loop), keeps_coming());
    note_limit_resolution(check, least_chance_rejected(check, keeps_coming()));

    /* The chain forgets its start by a factor epsilon / 2 a step: below rounding after 12. */
    mcsa_repair(check, "long-run-share", "it then takes its share d(s) pi(a|s) of the steps");
    judge_share_at_step_12(check, "share of episodes that do not take \"go\" at step 12", loop, GO,
                           EPSILON / 2 / (1 + EPSILON / 2));

    mcsa_repair(check, own ? "your-model" : "return-times",
                "every state leads to every other, and pairs recur at the predicted rate");
    judge_return_times(check, own ? own : case_of(check, stay_or_switch(check)));

    mcsa_control(check, "greedy", "with epsilon 0 the way back is no help");
    reject_late_visits(check, under_first_actions(check, loop->mdp, 0));

    mcsa_control(check, "nearest-limit", "the way back ends in a trap one time in 600");
    reject_late_visits(check, under_first_actions(check, stay_or_go(check, 1.0 / 600), EPSILON));
}

static mcsa_mdp *circle_of(mcsa_check *check, uint32_t states)
{
    return ring(check, states, 1, VALUES(1.1, -2.3, 4.7), 0.9);
}

/* A learner goes round a circle of states, twice from the same start. Before the second
 * time it is told that it has played a billion episodes, which should change nothing. */
static void judge_circuit(mcsa_check *check, uint32_t states, mcsa_control_plan plan,
                          mcsa_visit_rule claimed)
{
    const mcsa_mdp *circle = circle_of(check, states);
    values averages =
        oracle_visit_averages(check, circle, plan.horizon, claimed == MCSA_EVERY_VISIT);
    plan.start = MCSA_START_ONE_STATE;
    mcsa_control *learning =
        after_episodes(check, (learner){case_of(check, circle), .plan = plan}, 0);
    comparison q = comparing("a pair's average return", MCSA_EQUAL);
    for (int episode = 0; episode < 2; episode++) {
        play(check, learning, 1);
        compare_each(&q, learned_q(learning), averages, value_tolerance(circle));
        learning->episodes = learning->returns.episodes = 1000000000;
    }
    expect_throughout(check, q);
}

enum { SMALL = 3, SHORT_HORIZON = 7, LARGE = 5000, LONG_HORIZON = 1000000 };

static void judge_rule(mcsa_check *check, mcsa_visit_rule rule)
{
    judge_circuit(check, SMALL, (mcsa_control_plan){.horizon = SHORT_HORIZON, .visit = rule}, rule);
    judge_circuit(check, LARGE, (mcsa_control_plan){.horizon = LONG_HORIZON, .visit = rule}, rule);
}

static void one_episode_many_pairs(mcsa_check *check)
{
    mcsa_support(check, "first-visit", "each pair gets the return that follows its first visit");
    judge_rule(check, MCSA_FIRST_VISIT);

    mcsa_support(check, "every-visit", "or the average of the returns that follow all its visits");
    judge_rule(check, MCSA_EVERY_VISIT);

    mcsa_support(check, "tail", "if the last three steps only complete returns, five visits count");
    learner cautious = {case_of(check, circle_of(check, SMALL)),
                        .plan = {.horizon = SHORT_HORIZON,
                                 .tail = 3,
                                 .visit = MCSA_EVERY_VISIT,
                                 .start = MCSA_START_ONE_STATE}};
    expect_each(check, "returns that a pair has had",
                returns_seen(check, after_episodes(check, cautious, 1)), VALUES(2, 2, 1), 0);

    mcsa_control(check, "start-only", "only the first pair is given a return, as in MC Basic");
    judge_circuit(check, SMALL,
                  (mcsa_control_plan){.horizon = SHORT_HORIZON, .tail = SHORT_HORIZON},
                  MCSA_FIRST_VISIT);

    mcsa_control(check, "rules-confused", "every visit is counted where only the first should be");
    judge_circuit(check, SMALL,
                  (mcsa_control_plan){.horizon = SHORT_HORIZON, .visit = MCSA_EVERY_VISIT},
                  MCSA_FIRST_VISIT);
}

static const mcsa_claim claims[] = {
    {
        .id = "soft-visits-all",
        .summary = "If all states are reachable, one episode covers all",
        .experiment = "Long episodes of a soft policy on two states, with and without a way back, "
                      "are watched for the rarest pair.",
        .oracle = "A geometric bound on the chance of missing it, the stationary law, and powers "
                  "of the transition matrix with that pair left out.",
        .modules = "src/mdp/rollouts.c",
        .recorded = MCSA_REFUTED,
        .check = soft_visits_all,
        .figure = "no-way-back",
        .takes_model = true,
    },
    {
        .id = "one-episode-many-pairs",
        .summary = "One episode gives data on every pair that it visits",
        .experiment = "A learner goes round a circle of states from one start: 3 states for 8 "
                      "steps, and 5,000 for 1,000,001.",
        .oracle = "The return that follows a visit is the value there, less the discounted value "
                  "where the episode ends.",
        .modules = "src/mc/returns.c src/mc/control.c",
        .recorded = MCSA_HOLDS,
        .check = one_episode_many_pairs,
    },
};

const mcsa_claim_table ch02_def_2_2_soft_visits = MCSA_CLAIMS("2.2", "Definition 2.2", claims);
