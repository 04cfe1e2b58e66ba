#include "proofs_checks/support/mdp/experiments.h"

#include <math.h>

enum { EPISODES = 1000000, DECISIONS = 2 };

/* They end at a thousandth of the run, a hundredth and so on. */
enum { DECADES = 4, FEWEST_EPISODES = 1000 };

/* What is random in an episode. An innovation is its value less its mean given the past. Each comes
 * at most once in a decision and lies in a range of width 1. Sums of them are martingales, for
 * which Bernstein's inequality holds as it does for independent terms. */
enum { START, WORSE_ACTION, ACTION, MOVE, NOISE, INNOVATIONS };
static const double MOST_VARIANCE = 0.25;

typedef struct {
    uint64_t episodes;
    double innovation[INNOVATIONS], variance[INNOVATIONS]; /* sums; the second is of fixed bounds */
} decade_record;

typedef struct {
    learner who;
    const mcsa_mdp *mdp;
    values believed;    /* the learner's q before this episode */
    values sum, visits; /* of each pair's returns */
    comparison average;
    uint64_t wrong; /* episodes with a wrong epsilon, first pair, length or count of visits */
    decade_record decades[DECADES];
} trace;

static void note_choice(const trace *seen, size_t pair, double epsilon, double *innovation)
{
    const mcsa_shape *shape = &seen->mdp->shape;
    size_t state = mcsa_state_of_pair(shape, pair), first = shape->first_pair[state];
    size_t actions = mcsa_action_count(shape, state), taken = pair - first;
    const double *q = seen->believed.at + first;
    double best = q[0], tied = 0, sum_of_tied = 0, last = (double)actions - 1;
    for (size_t a = 1; a < actions; a++)
        best = q[a] > best ? q[a] : best;
    for (size_t a = 0; a < actions; a++) {
        tied += q[a] == best;
        sum_of_tied += q[a] == best ? (double)a : 0;
    }
    double mean_action = (1 - epsilon) * sum_of_tied / tied + epsilon * last / 2;
    innovation[WORSE_ACTION] += (q[taken] < best) - epsilon * (1 - tied / (double)actions);
    innovation[ACTION] += ((double)taken - mean_action) / last;
}

/* `g` is the return from the next step. The new q shows which way the noise went, and must then be
 * the plain average. Returns the return from this step. */
static double note_update(trace *seen, const mcsa_returns *returns, size_t pair, double g,
                          double *innovation)
{
    double visits = ++seen->visits.at[pair], q = returns->q[pair];
    double noise = seen->mdp->reward_noise.scale;
    g = seen->mdp->mean_reward[pair] + seen->mdp->gamma * g;
    if (noise > 0) {
        double sign = visits * q > seen->sum.at[pair] + g ? 1 : -1;
        g += sign * noise;
        innovation[NOISE] += sign / 2;
    }
    seen->sum.at[pair] += g;
    compare(&seen->average, q, seen->sum.at[pair] / visits,
            mcsa_rounding(4 * visits, DECISIONS * (1 + noise)));
    seen->wrong += (double)returns->visits[pair] != visits;
    seen->believed.at[pair] = q;
    return g;
}

static void note_episode(trace *seen, const mcsa_control *control, uint64_t k,
                         decade_record *decade)
{
    const mcsa_shape *shape = &seen->mdp->shape;
    const size_t *updated = control->returns.updated, length = control->returns.updated_count;
    if (length == 0) {
        seen->wrong++;
        return;
    }
    size_t first = mcsa_min(updated[0], updated[length - 1]);
    size_t last = mcsa_max(updated[0], updated[length - 1]);
    size_t start = mcsa_state_of_pair(shape, first), end = mcsa_state_of_pair(shape, last);
    double epsilon = fmin(1, epsilon_in(&seen->who.epsilon, k)), *innovation = decade->innovation;
    seen->wrong += length != (start < LEFT ? DECISIONS : 1) || end < LEFT;
    bool right_epsilon = fabs(control->epsilon - epsilon) <= mcsa_rounding(8, epsilon);
    seen->wrong += !right_epsilon;

    if (seen->who.plan.start == MCSA_START_EVERY_PAIR) {
        seen->wrong += first != (k - 1) % shape->pairs;
    } else {
        innovation[START] += (double)start / RIGHT - 0.5;
        note_choice(seen, first, epsilon, innovation);
    }
    if (last != first) {
        innovation[MOVE] += (end == LEFT) - CHANCE_OF_LEFT;
        note_choice(seen, last, epsilon, innovation);
    }
    double g = note_update(seen, &control->returns, last, 0, innovation);
    if (last != first)
        note_update(seen, &control->returns, first, g, innovation);

    /* A worse action has a chance below epsilon. The test needs a positive bound. */
    double rare = epsilon > 0 ? epsilon : 1 / (double)k;
    decade->episodes++;
    for (size_t i = 0; i < INNOVATIONS; i++)
        decade->variance[i] += DECISIONS * (i == WORSE_ACTION ? rare : MOST_VARIANCE);
}

static void judge_innovations(mcsa_check *check, const trace *seen)
{
    static const char *const labels[INNOVATIONS] = {
        "where episodes start", "how often a worse action is taken", "which action is taken",
        "where it leads", "the sign of the reward's noise"};
    for (size_t i = 0; i < INNOVATIONS; i++) {
        if ((i == START && seen->who.plan.start == MCSA_START_EVERY_PAIR) ||
            (i == NOISE && seen->mdp->reward_noise.scale == 0))
            continue;
        mcsa_moments observed[DECADES];
        mcsa_bounded_law laws[DECADES];
        for (size_t d = 0; d < DECADES; d++) {
            const decade_record *decade = &seen->decades[d];
            double episodes = (double)decade->episodes;
            observed[d] =
                (mcsa_moments){decade->episodes, .mean = decade->innovation[i] / episodes};
            laws[d] = (mcsa_bounded_law){0, decade->variance[i] / episodes, DECISIONS};
        }
        const char *label =
            mcsa_format(mcsa_check_arena(check), "mean innovation over a decade in %s", labels[i]);
        mcsa_test_bounded_means(check, label, DECADES, observed, laws);
    }
}

void judge_learner(mcsa_check *check, mcsa_start_rule start, mcsa_visit_rule visit,
                   epsilon_schedule epsilon, double noise)
{
    mcsa_law signs = mcsa_law_of(noise > 0 ? MCSA_SIGN : MCSA_CONSTANT, 0, noise);
    const mcsa_mdp *mdp = with_noise(two_decisions(check), signs);
    size_t pairs = mdp->shape.pairs;
    trace seen = {.who = {case_of(check, mdp),
                          {.horizon = DECISIONS, .start = start, .visit = visit},
                          .epsilon = epsilon},
                  .mdp = mdp,
                  .believed = zeros(check, pairs),
                  .sum = zeros(check, pairs),
                  .visits = zeros(check, pairs),
                  .average = comparing("an updated value, against the plain average", MCSA_EQUAL)};

    mcsa_control *watched = after_episodes(check, seen.who, 0);
    decade_record *decade = seen.decades;
    uint64_t episodes = mcsa_max(FEWEST_EPISODES, mcsa_samples(check, EPISODES));
    for (uint64_t k = 1, share = FEWEST_EPISODES; share > 0; share /= 10, decade++)
        for (; k <= episodes / share; k++) {
            play(check, watched, 1);
            note_episode(&seen, watched, k, decade);
        }
    expect_throughout(check, seen.average);
    mcsa_expect(check, "episodes with a wrong epsilon, start, length or count of visits",
                (double)seen.wrong, MCSA_EQUAL, 0, 0);
    judge_innovations(check, &seen);

    mcsa_control *unwatched = after_episodes(check, seen.who, 0);
    play(check, unwatched, episodes);
    expect_each(check, "a last value, when the learner is not watched on the way",
                learned_q(unwatched), seen.believed, 0);
}
