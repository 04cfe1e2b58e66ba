/* Experiments with episodes, and with the algorithms that learn from them. */
#ifndef PROOFS_CHECKS_SUPPORT_MDP_EXPERIMENTS_H
#define PROOFS_CHECKS_SUPPORT_MDP_EXPERIMENTS_H

#include "mc/control.h"
#include "mc/mc_basic.h"
#include "proofs_checks/support/mdp/answers.h"

/* episodes.c: Events in episodes that follow a case's policy, with their exact chances. An episode
 * takes one of the case's probes at t = 0, and each probe has cells of its own. */

/* Sets of pairs to watch for. */
const bool *only_pair(mcsa_check *check, const mdp_case *c, size_t pair);
const bool *pairs_left_out(mcsa_check *check, mcsa_policy policy);
#define FIRST_PAIR_AGAIN NULL

/* That an episode takes none of the watched pairs in these steps, which begin at t = 1 or later. */
event avoiding(mcsa_check *check, const char *label, const mdp_case *c, const bool *watched,
               period steps);
values chance_of_avoiding(mcsa_check *check, const mdp_case *c, const bool *watched, period steps);

/* Where an episode is after the policy has taken so many steps. So that a test has few cells, a
 * large model's states are put into classes. In the second, an episode draws an action for each
 * state once, with equal chances, and keeps to it. */
event state_after(mcsa_check *check, const mdp_case *c, uint64_t steps);
event state_after_holding_actions(mcsa_check *check, const mdp_case *c, uint64_t steps);
values chance_of_state_after(mcsa_check *check, const mdp_case *c, uint64_t steps);

/* Where one action, drawn from the policy, leads from a probe's state. Its chances are those of the
 * library's averaged transitions. */
event next_state(mcsa_check *check, const mdp_case *c);
values averaged_chance_of_next_state(mcsa_check *check, const mdp_case *c);

/* estimates.c: Estimates of action values by Equation 2.7, under a case's policy, and tests of
 * their laws. */

/* One estimate for every pair: from a batch of episodes, or by a learner that averages as it goes.
 * The learner follows the uniform policy. */
values estimated_q(mcsa_check *check, const mdp_case *c, uint64_t horizon, uint64_t episodes);
values estimated_online(mcsa_check *check, const mdp_case *c, uint64_t horizon, uint64_t episodes);

/* That such estimates centre on the expected return, by Bernstein's inequality. The second makes
 * its own, for the case's probes, and enough of them to detect a shift of `resolution` sd. */
void test_averages(mcsa_check *check, const char *label, const mdp_case *c, uint64_t horizon,
                   uint64_t episodes, values q);
void test_probe_averages(mcsa_check *check, const mdp_case *c, uint64_t horizon, double resolution);

/* An estimate of one pair's value, which can be made again and again. */
typedef struct {
    const mdp_case *c;
    size_t pair;
    uint64_t horizon, episodes;
    enum {
        IN_A_BATCH,
        BESIDE_OTHER_PAIRS, /* whose episodes share its blocks */
        ONLINE              /* each repeat is the next stretch of one learner's run */
    } made;
} q_estimate;

/* For one state, with one action that pays a draw from `reward`. */
q_estimate loop_estimate(mcsa_check *check, mcsa_law reward, double gamma, uint64_t horizon,
                         uint64_t episodes);

normal_law exact_moments(mcsa_check *check, q_estimate estimate);

/* Of independent repeats, and of their squared errors about `centre`. */
typedef struct {
    mcsa_moments estimates, squared_errors;
} replicates;

replicates replicate(mcsa_check *check, q_estimate estimate, uint64_t repeats, double centre);

/* For an estimate that the claim makes normal. A resolution is what must be detected: in sds for
 * the mean, and as a ratio less 1 for the variance. test_normal looks at both, in one sample. */
void test_normal(mcsa_check *check, q_estimate estimate, double resolution);
void test_centre(mcsa_check *check, q_estimate estimate, normal_law claimed, double resolution);
void test_spread(mcsa_check *check, const char *label, q_estimate estimate, normal_law claimed,
                 double resolution);
void reject_spread(mcsa_check *check, const char *label, q_estimate estimate, normal_law claimed,
                   double actual_variance);

/* The least error in the mean that test_centre is sure to reject, and the least excess of variance
 * that test_spread is. */
double least_bias_rejected(mcsa_check *check, normal_law claimed, double resolution);
double least_variance_rejected(mcsa_check *check, normal_law claimed, double resolution);

/* error_rate.c: How the error of an estimate falls as its episodes grow in number. */

/* That the least-squares slope of log error against log N, over N = 1, 8 and 64, is `claimed`. The
 * returns must be normal. The estimate's own episodes are ignored. In the second, a single episode
 * is counted N times. */
mcsa_evidence test_error_slope(mcsa_check *check, q_estimate estimate, double claimed,
                               double repeats);
void reject_error_slope_of_one_episode(mcsa_check *check, q_estimate estimate, double claimed);

/* That the mean squared error is the variance of one return over N, for any bounded returns. */
void test_squared_error(mcsa_check *check, q_estimate estimate);

/* lanes.c: Episodes run side by side in the lanes of a block. An average over them would hide a
 * fault in one lane, so these look at each lane by itself, in a full block and in a partial one. */

/* For a first state that is never left, and whose rewards are symmetric, with NORMAL_QUARTILE as
 * their median size. Each lane has four fair coins: its reward is positive; is above that size; has
 * the sign of the next lane's; has the sign of the first lane's. The trials are the first steps of
 * many blocks, or the steps from t = 20,000 in a full block and from t = 1,000,000 in a partial
 * one. */
event lane_coins_at_first_step(const mdp_case *c);
event lane_coins_at_late_steps(const mdp_case *c);

/* By lane: the return from the pair `longer`, when every other lane begins with `shorter`. */
values returns_of_last_survivor(mcsa_check *check, const mdp_case *c, size_t longer, size_t shorter,
                                uint64_t horizon);

/* That no block of episodes repeats another, in a job of over a million. The first pair's reward
 * must take so many values that two blocks cannot agree by chance. */
void judge_fresh_episodes(mcsa_check *check, const mdp_case *c);

/* learners.c: Monte Carlo control, which learns as it goes: setting a learner up, and events in its
 * run. */

/* In episode k, epsilon is the larger of scale / k^power and `floor`; or 0 after episode `stop`,
 * if that is given. */
typedef struct {
    double scale, power, floor;
    uint64_t stop;
} epsilon_schedule;

double epsilon_in(const epsilon_schedule *epsilon, uint64_t k);

typedef struct {
    const mdp_case *c;
    mcsa_control_plan plan; /* but for its discount and its epsilon */
    epsilon_schedule epsilon;
    /* It has tried each state's first action once, and has seen what that is worth. */
    bool prejudiced;
} learner;

/* A prejudiced learner whose episodes all start in state 0. */
learner from_one_start(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon,
                       epsilon_schedule epsilon);

/* The learner after so many episodes. It can be told of a return, and be made to play on. */
mcsa_control *after_episodes(mcsa_check *check, learner who, uint64_t episodes);
void tell(mcsa_control *control, size_t pair, double seen);
void play(mcsa_check *check, mcsa_control *control, uint64_t episodes);

values learned_q(const mcsa_control *control);
values returns_seen(mcsa_check *check, const mcsa_control *control);
mcsa_policy learned_policy(mcsa_check *check, const mcsa_control *control);

/* Each trial is a new learner. It never tries the pair in so many episodes; or it takes the pair in
 * more than a given share of these episodes. */
event never_trying(mcsa_check *check, learner who, size_t pair, uint64_t episodes);
event taking_more_than(mcsa_check *check, learner who, size_t pair, double share, period episodes);

/* The chance that none of so many episodes makes `depth` exploratory moves in a row, each to the
 * other one of two actions. */
double chance_of_never_exploring(epsilon_schedule epsilon, int depth, uint64_t episodes);

/* The pair that one learner takes. The trials are episodes of one step, after it has played
 * `experience` of them; or a million steps or more of one episode, after it has been told q. */
event choices_by_episode(mcsa_check *check, learner who, uint64_t experience);
event choices_in_one_episode(mcsa_check *check, learner who, values q);

/* learner_trace.c: A learner's whole run, set beside the algorithm written out again apart from
 * src/mc.
 *
 * On the model of two decisions, the pairs that an episode updates tell the whole episode. So each
 * update can be compared with a plain average, and each choice with the chances that Definition 2.2
 * gives it at that moment. A fault is then seen however late it begins. */

/* Follows a million episodes one by one, and then again in one leap. The episodes start from any
 * state or from every pair. `noise` is the size of a fair sign that is added to each reward. */
void judge_learner(mcsa_check *check, mcsa_start_rule start, mcsa_visit_rule visit,
                   epsilon_schedule epsilon, double noise);

/* sweeps.c: Running MC Basic, whose every iteration is a sweep over all the pairs. */

/* Ways to get action values. MC Basic's own is by fresh episodes. */
mcsa_evaluator by_episodes(mcsa_check *check, const mdp_case *c, uint64_t horizon,
                           uint64_t episodes);
mcsa_evaluator by_solving(mcsa_check *check, const mdp_case *c);

/* Ways that keep something from earlier sweeps: the case's own policy, which is evaluated in place
 * of the latest; the last estimates, if the policy has not changed; or, in every second sweep, the
 * last estimates, to be averaged with the new. */
mcsa_evaluator by_solving_first_policy(mcsa_check *check, const mdp_case *c);
mcsa_evaluator with_cache(mcsa_check *check, const mdp_case *c, mcsa_evaluator fresh);
mcsa_evaluator with_memory(mcsa_check *check, const mdp_case *c, mcsa_evaluator fresh);

/* Sweep k: the estimates for the policy that came in, and the next policy. */
typedef struct {
    values q;
    mcsa_policy next;
    bool changed;
} mc_basic_sweep;

mc_basic_sweep sweep(mcsa_check *check, mcsa_evaluator evaluator, uint64_t k, mcsa_policy policy);
mcsa_policy after_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                         uint64_t sweeps);

/* Each trial is a run with batch(k) episodes a pair in sweep k = 1, 2, ... The event is that some
 * sweep in the period leaves a policy that is not optimal. */
typedef uint64_t batch_size(uint64_t k);
event erring(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon, batch_size *batch,
             period sweeps);

/* The changes in the estimates between sweeps 1 and 2, 3 and 4, and so on: at least so many. */
mcsa_moments changes_between_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                                    uint64_t count);

/* How many of the first sweeps give the very same estimates as an earlier one. */
uint64_t repeated_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                         uint64_t sweeps);

#endif
