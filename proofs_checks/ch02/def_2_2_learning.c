/* Learning with a soft policy from one start, with a fixed or a shrinking epsilon.
 *
 * The learner has tried only the action that pays 1. The other pays 2, and one try reveals that, so
 * everything turns on when it first explores. Its share of errors is also its loss in an episode.
 */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"
#include "stats/tails.h"

enum { WORSE, BETTER };
static const double RESOLUTION = 0.02;

static learner mistaken(mcsa_check *check, epsilon_schedule epsilon)
{
    return from_one_start(check, two_arms(check, 1, 2, 0), 0, epsilon);
}

static void judge_discovery(mcsa_check *check, epsilon_schedule epsilon, uint64_t episodes)
{
    test_chance(
        check, never_trying(check, mistaken(check, epsilon), BETTER, episodes),
        (chance_claim){MCSA_EQUAL, chance_of_never_exploring(epsilon, 1, episodes), RESOLUTION});
}

/* With epsilon 1, a learner's first pair shows where it was started. */
static void judge_starts(mcsa_check *check, mcsa_control_plan plan, values chances)
{
    learner who = {case_of(check, ragged_mdp(check)), plan, .epsilon = {.scale = 1}};
    test_chances(check, choices_by_episode(check, who, 0), chances, MCSA_FINE_RATE);
}

static void soft_replaces_starts(mcsa_check *check)
{
    enum { EARLY = 4, LATE = 40 };
    const epsilon_schedule soft = {.scale = 0.5}, tiring = {.scale = 0.5, .stop = 11}, greedy = {0};
    const chance_claim found = {MCSA_AT_MOST, chance_of_never_exploring(soft, 1, LATE), RESOLUTION};

    mcsa_support(check, "soft", "with epsilon 0.5, the chance of missing it falls geometrically");
    judge_discovery(check, soft, EARLY);
    test_chance(check, never_trying(check, mistaken(check, soft), BETTER, LATE), found);
    note_limit_resolution(check, least_chance_rejected(check, found));

    /* The states that are not terminal have three actions, one and two. */
    mcsa_support(check, "one-start", "a learner starts where it is told to");
    judge_starts(check, (mcsa_control_plan){.start = MCSA_START_ONE_STATE, .start_state = 3},
                 VALUES(0, 0, 0, 0, 1.0 / 2, 1.0 / 2));

    mcsa_support(check, "random-start", "or evenly among the states that are not terminal");
    judge_starts(check, (mcsa_control_plan){.start = MCSA_START_ANY_STATE},
                 VALUES(1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 3, 1.0 / 6, 1.0 / 6));

    mcsa_control(check, "greedy", "with epsilon 0 it is never found");
    reject_chance(check, never_trying(check, mistaken(check, greedy), BETTER, LATE), found, 1);

    mcsa_control(check, "nearest-limit", "exploring stops after 11 episodes, and 4% never find it");
    reject_chance(check, never_trying(check, mistaken(check, tiring), BETTER, LATE), found,
                  chance_of_never_exploring(tiring, 1, LATE));
}

/* The conclusion is that the loss tends to 0, so few learners may lose much in late episodes. How
 * much depends on the rate. With k^-1/4 they err in at most 6% of these episodes. With 1/k, 0.8% of
 * learners have yet to explore, and 0.5% more err three times. */
static const period LATE = {5001, 10000};
static const double LOOSE = 0.075, STRICT = 0.0005;
static const chance_claim FEW = {MCSA_AT_MOST, 0.02, 0.165};

static const epsilon_schedule QUARTER_POWER = {.scale = 1, .power = 0.25},
                              HARMONIC = {.scale = 1, .power = 1},
                              SUMMABLE = {.scale = 1, .power = 2};

static event losing(mcsa_check *check, epsilon_schedule epsilon, double loss)
{
    return taking_more_than(check, mistaken(check, epsilon), WORSE, loss, LATE);
}

static uint64_t late_episodes(void)
{
    return LATE.last - LATE.first + 1;
}

static uint64_t too_many_errors(void)
{
    return (uint64_t)(STRICT * (double)late_episodes()) + 1;
}

static void judge_loss(mcsa_check *check)
{
    mcsa_repair(check, "very-slow-decay", "with epsilon k^-1/4, the loss dwindles");
    test_chance(check, losing(check, QUARTER_POWER, LOOSE), FEW);

    mcsa_without_condition(check, "fast-decay",
                           "with epsilon 1/k^2, over a third of learners lose for ever");
    double never = chance_of_never_exploring(SUMMABLE, 1, LATE.last);
    mcsa_note_number(check, "never-explores-rate",
                     reject_chance(check, losing(check, SUMMABLE, LOOSE), FEW, never));
    mcsa_note_number(check, "never-explores-limit", sin(M_PI / M_SQRT2) / (M_PI / M_SQRT2));

    mcsa_repair(check, "slow-decay", "with epsilon 1/k, it is soon below 0.0005");
    test_chance(check, losing(check, HARMONIC, STRICT), FEW);
    note_limit_resolution(check, mcsa_binomial_rate(least_chance_rejected(check, FEW),
                                                    too_many_errors(), late_episodes()));

    mcsa_control(check, "nearest-limit", "epsilon stops shrinking at 0.001, and goes on costing");
    const epsilon_schedule stalled = {.scale = 1, .power = 1, .floor = 0.001};
    reject_chance(
        check, losing(check, stalled, STRICT), FEW,
        mcsa_binomial_tails(too_many_errors(), late_episodes(), stalled.floor / 2).at_least);
}

static void judge_depth(mcsa_check *check)
{
    enum { EPISODES = 1000 };
    const mcsa_mdp *lock = combination_lock(check);
    mcsa_without_condition(
        check, "two-moves-deep",
        "1/k is too fast if the best action takes two exploratory moves in a row");
    reject_chance(check,
                  never_trying(check, from_one_start(check, lock, 1, HARMONIC), PRIZE, EPISODES),
                  FEW, chance_of_never_exploring(HARMONIC, 2, EPISODES));

    mcsa_repair(check, "slow-enough-for-two",
                "k^-1/4 is slow enough, as its squares have no finite sum");
    test_chance(check,
                never_trying(check, from_one_start(check, lock, 1, QUARTER_POWER), PRIZE, EPISODES),
                FEW);
}

/* One lucky return of M + 1/2 from an action that pays 0 keeps its average above 1 for M tries.
 * Any further actions pay -1, and are tried once. */
static void judge_greedy_end(mcsa_check *check, size_t actions)
{
    enum { LUCK = 1000000, AFTERWARDS = 1000 };
    values pays = all_equal_to(check, actions, -1), tries = all_equal_to(check, actions, 1);
    pays.at[WORSE] = 0;
    pays.at[BETTER] = 1;
    tries.at[WORSE] = 1 + LUCK;
    tries.at[BETTER] = AFTERWARDS - (double)(actions - 2);
    learner greedy = {case_of(check, bandit(check, pays, 0)),
                      .plan = {.start = MCSA_START_ONE_STATE, .untried = INFINITY}};
    mcsa_control *learning = after_episodes(check, greedy, 0);
    tell(learning, WORSE, LUCK + 0.5);
    play(check, learning, LUCK + AFTERWARDS);
    expect_each(check, "returns that an action has had", returns_seen(check, learning), tries, 0);
}

static void eps_decay(mcsa_check *check)
{
    mcsa_support(check, "discovery",
                 "with epsilon 1/k, the chance of not yet having explored is a product");
    judge_discovery(check, HARMONIC, 20);

    mcsa_support(check, "at-zero",
                 "at epsilon 0, an action is dropped just when its average falls behind");
    judge_greedy_end(check, 2);
    judge_greedy_end(check, 100);

    mcsa_support(check, "whole-life",
                 "for a million episodes, every update is an average and every choice follows the "
                 "epsilon of its episode");
    judge_learner(check, MCSA_START_ANY_STATE, MCSA_FIRST_VISIT,
                  (epsilon_schedule){.scale = 20, .power = 0.5}, 0.25);

    judge_loss(check);
    judge_depth(check);
}

static const mcsa_claim claims[] = {
    {
        .id = "soft-replaces-starts",
        .summary = "A soft policy makes exploring starts unnecessary",
        .experiment = "Many learners play 40 episodes from one state, each having tried only the "
                      "worse of two actions.",
        .oracle = "After k episodes the better one is still unknown with probability (1 - epsilon "
                  "/ 2)^k.",
        .modules = "src/mc/control.c src/mc/returns.c",
        .recorded = MCSA_HOLDS,
        .check = soft_replaces_starts,
    },
    {
        .id = "eps-decay",
        .summary = "Shrinking epsilon to zero removes the loss",
        .experiment =
            "Many learners play 10,000 episodes with a shrinking epsilon, each having tried only "
            "the worse of two actions. Their errors in the last 5,000 are counted.",
        .oracle =
            "The better one is still unknown with probability equal to the product of the factors "
            "1 - epsilon[k] / 2. Once it is known, episode k errs with probability epsilon[k] / 2.",
        .modules = "src/mc/control.c src/mc/returns.c src/sa/step_size.c",
        .recorded = MCSA_QUALIFIED,
        .check = eps_decay,
    },
};

const mcsa_claim_table ch02_def_2_2_learning = MCSA_CLAIMS("2.2", "Definition 2.2", claims);
