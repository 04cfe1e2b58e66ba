/* MC Basic from one sweep to the next: whether it settles, and what each sweep costs. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"
#include "stats/tails.h"

enum { SWEEPS = 3, FIXED_BATCH = 4, STALLED_BATCH = 12 };

/* The conclusion is that the policy is optimal from some sweep on. So few runs may err late. */
static const period LATE = {101, 200};
static const double LATE_SWEEPS = 100;
static const chance_claim SETTLED = {MCSA_AT_MOST, 0.05, 0.23};

static uint64_t fixed_batch(uint64_t k)
{
    (void)k;
    return FIXED_BATCH;
}

static uint64_t root_batch(uint64_t k)
{
    return (uint64_t)ceil(3 * sqrt((double)k));
}

static uint64_t log_squared_batch(uint64_t k)
{
    return (uint64_t)ceil(pow(log((double)k + 1), 2));
}

static uint64_t stalled_batch(uint64_t k)
{
    return mcsa_min(log_squared_batch(k), STALLED_BATCH);
}

/* Two actions 1 apart, so the chance of the wrong one is also what a sweep is expected to lose. */
static mcsa_mdp *noisy_choice(mcsa_check *check)
{
    return with_noise(two_arms(check, 0, 1, 0), mcsa_normal(0, 1));
}

/* Two averages of N standard normal rewards differ by noise of variance 2 / N. Over the late
 * sweeps these chances add up to 0.02 for the slower of the growing batches, and to less for the
 * other. */
static double chance_of_wrong_choice(uint64_t episodes)
{
    return mcsa_normal_tails(sqrt((double)episodes / 2)).at_least;
}

static void reject_steady_batch(mcsa_check *check, batch_size *batch)
{
    double actual = 1 - pow(1 - chance_of_wrong_choice(batch(LATE.first)), LATE_SWEEPS);
    reject_chance(check, erring(check, noisy_choice(check), 0, batch, LATE), SETTLED, actual);
}

static void judge_batch_sizes(mcsa_check *check)
{
    const mcsa_mdp *choice = noisy_choice(check);
    mcsa_support(check, "one-sweep", "a sweep of 4 episodes errs as often as the normal law says");
    test_chance(check, erring(check, choice, 0, fixed_batch, (period){1, 1}),
                (chance_claim){MCSA_EQUAL, chance_of_wrong_choice(FIXED_BATCH), MCSA_FINE_RATE});

    mcsa_without_condition(check, "fixed-batches", "with 4 in every sweep, the errors never stop");
    reject_steady_batch(check, fixed_batch);

    mcsa_repair(check, "growing-batches", "with 3 sqrt k episodes in sweep k, they die out");
    test_chance(check, erring(check, choice, 0, root_batch, LATE), SETTLED);

    mcsa_repair(check, "slowly-growing", "so they do with only log^2 k");
    test_chance(check, erring(check, choice, 0, log_squared_batch, LATE), SETTLED);
    note_limit_resolution(check,
                          1 - pow(1 - least_chance_rejected(check, SETTLED), 1 / LATE_SWEEPS));

    /* The closer call is 0.4 against noise of variance 0.25^2 (2 + 0.9^2) / N, which is easier
     * than that of the two arms. */
    mcsa_repair(check, "two-decisions", "and where one choice is right only once another is");
    const mcsa_mdp *door = with_noise(risky_door(check), mcsa_normal(0, 0.25));
    test_chance(check, erring(check, door, 1, log_squared_batch, LATE), SETTLED);

    mcsa_control(check, "nearest-limit", "the batches stop growing at 12, and 0.7% of sweeps err");
    reject_steady_batch(check, stalled_batch);
}

static void judge_patience(mcsa_check *check, uint64_t horizon, uint64_t episodes)
{
    const mdp_case *c = case_of(check, delayed_reward(check));
    mcsa_policy learned = after_sweeps(check, c, by_episodes(check, c, horizon, episodes), SWEEPS);
    expect_each(check, "the learned policy's value, against the best",
                oracle_v(check, c->mdp, learned), oracle_best(check, c->mdp, 0),
                value_tolerance(c->mdp));
}

/* As many episodes a pair as the model's size allows. */
static uint64_t ample_episodes(mcsa_check *check, const mdp_case *c, uint64_t horizon)
{
    const double most_steps = 2e7, enough = c->mdp == mcsa_check_model(check) ? 1e5 : 1e3;
    double affordable = most_steps / (double)(c->mdp->shape.pairs * (horizon + 1));
    if (affordable < 1)
        mcsa_not_applicable(check, "one episode from each pair would take too long");
    return mcsa_samples(check, fmin(affordable, enough));
}

/* On any model, the argument has two premises: each sweep's estimates centre on the values of the
 * policy that it follows, and the next policy is greedy for them. */
static void judge_premises(mcsa_check *check, const mdp_case *cases)
{
    comparison greedy = comparing("the chosen action's estimate, against the largest", MCSA_EQUAL);
    for (const mdp_case *c = cases; c->mdp; c++) {
        uint64_t horizon = endless_horizon(c->mdp) / 5,
                 episodes = ample_episodes(check, c, horizon);
        mcsa_policy followed = c->policy;
        for (uint64_t k = 1; k <= SWEEPS; k++) {
            mc_basic_sweep done =
                sweep(check, by_episodes(check, c, horizon, episodes), k, followed);
            const char *label =
                mcsa_format(mcsa_check_arena(check), "an estimate in sweep %d", (int)k);
            test_averages(check, on_case(check, c, label), under_policy(check, c, followed),
                          horizon, episodes, done.q);
            compare_each(&greedy, oracle_average(check, done.next, done.q),
                         oracle_max(check, &c->mdp->shape, done.q), value_tolerance(c->mdp));
            followed = done.next;
        }
    }
    expect_throughout(check, greedy);
}

static void mc_basic_converges(mcsa_check *check)
{
    need_discounting(check);
    judge_premises(check, support_on_models(check, FEW_MODELS,
                                            "each sweep is greedy for estimates that are centred"));
    judge_batch_sizes(check);

    mcsa_without_condition(check, "short-episodes",
                           "1,000 episodes that stop at T = 1 all miss a late reward");
    judge_patience(check, 1, 1000);

    mcsa_repair(check, "long-episodes", "where nothing is random, one that reaches it is enough");
    judge_patience(check, 2, 1);
}

enum { EPISODES = 3, HORIZON = 4 };

/* An episode that reaches a terminal state may stop early, but draws at least one reward. */
static void judge_rewards_drawn(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator)
{
    static const uint64_t numbers[SWEEPS] = {1, 1000, 1000000};
    mcsa_policy policy = c->policy;
    for (size_t i = 0; i < SWEEPS; i++)
        policy = sweep(check, evaluator, numbers[i], policy).next;
    const char *label = on_case(check, c, "rewards drawn in sweeps 1, 1e3 and 1e6");
    double drawn = (double)mcsa_rewards_drawn(c->sampler);
    double episodes = (double)c->mdp->shape.pairs * SWEEPS * EPISODES;
    bool may_stop = has_terminal_state(c->mdp);
    mcsa_expect(check, label, drawn, may_stop ? MCSA_AT_MOST : MCSA_EQUAL, episodes * (HORIZON + 1),
                0);
    if (may_stop)
        mcsa_expect(check, label, drawn, MCSA_AT_LEAST, episodes, 0);
}

/* Each estimate is the average of two standard normal rewards. */
static void judge_independence(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator)
{
    uint64_t needed = mcsa_samples_for_variance(check, MCSA_FINE_VARIANCE);
    mcsa_test_normal_variance(check, "variance of an estimate's change between sweeps",
                              changes_between_sweeps(check, c, evaluator, needed), 0, 0.5 + 0.5);
}

static void mc_basic_cost(mcsa_check *check)
{
    for (const mdp_case *c =
             support_on_models(check, FEW_MODELS, "a sweep draws N (T + 1) rewards for every pair");
         c->mdp; c++)
        judge_rewards_drawn(check, c, by_episodes(check, c, HORIZON, EPISODES));

    const mdp_case *many = case_of(check, copies_of(check, noisy_choice(check), MCSA_BLOCK));
    mcsa_support(check, "nothing-kept", "the errors of successive sweeps are independent");
    judge_independence(check, many, by_episodes(check, many, 0, 2));

    /* Sixteen continuous estimates do not all recur by chance. */
    const mdp_case *few = case_of(check, copies_of(check, noisy_choice(check), 8));
    mcsa_support(check, "never-replayed", "no sweep in 2,000 replays an earlier one");
    mcsa_expect(check, "sweeps that repeat an earlier one's estimates",
                (double)repeated_sweeps(check, few, by_episodes(check, few, 0, 2), 2000),
                MCSA_EQUAL, 0, 0);

    mcsa_control(check, "cached-batch", "a policy that has not changed is not evaluated again");
    const mdp_case *settled = under_first_actions(check, two_arms(check, 0, 1, 0.9), 0);
    judge_rewards_drawn(check, settled,
                        with_cache(check, settled, by_episodes(check, settled, HORIZON, EPISODES)));

    mcsa_control(check, "pooled-batches",
                 "new estimates are averaged with the old, which halves the change");
    mcsa_departs(check, MCSA_VARIANCE, 2 * 2 - 1);
    judge_independence(check, many, with_memory(check, many, by_episodes(check, many, 0, 2)));
}

static const mcsa_claim claims[] = {
    {
        .id = "mc-basic-converges",
        .summary = "With enough episodes, MC Basic converges",
        .experiment = "Many runs of 200 sweeps on a choice between two noisy actions 1 apart, with "
                      "fixed and growing batches, are watched for a late error.",
        .oracle = "The chance of a wrong choice is a normal tail, Q(sqrt(N/2)). On other models, "
                  "Bernstein's inequality for every estimate.",
        .modules = "src/mc/mc_basic.c src/mc/action_values.c",
        .recorded = MCSA_QUALIFIED,
        .check = mc_basic_converges,
        .reconstructed = "Equation 2.7",
        .figure = "mc-basic-grid",
        .takes_model = true,
    },
    {
        .id = "mc-basic-cost",
        .summary = "Every sweep collects all of its episodes afresh",
        .experiment = "The sampler counts the rewards it gives out, and the estimates of "
                      "successive sweeps are subtracted.",
        .oracle = "Pairs times N times (T + 1) rewards a sweep. Independent errors have variances "
                  "that add.",
        .modules = "src/mc/mc_basic.c src/mdp/rollouts.c",
        .recorded = MCSA_HOLDS,
        .check = mc_basic_cost,
        .takes_model = true,
    },
};

const mcsa_claim_table ch02_alg_mc_basic_sweeps = MCSA_CLAIMS("2.2", "MC Basic", claims);
