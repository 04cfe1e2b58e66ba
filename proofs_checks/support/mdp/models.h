/* The models that the Monte Carlo claims are tried on. */
#ifndef PROOFS_CHECKS_SUPPORT_MDP_MODELS_H
#define PROOFS_CHECKS_SUPPORT_MDP_MODELS_H

#include "check/check.h"
#include "check/statistical.h"
#include "mdp/sampler.h"
#include "proofs_checks/support/judging.h"

/* instances.c: Small decision problems, each built to show one thing. The discount is 0.9 unless it
 * is given. */

static inline mcsa_law certain(double reward)
{
    return mcsa_law_of(MCSA_CONSTANT, reward, 0);
}

/* Adds noise to every reward, and returns the same model. */
mcsa_mdp *with_noise(mcsa_mdp *mdp, mcsa_law noise);

/* Many copies of a model, with no way from one to another. Their pairs are numbered in turn. */
mcsa_mdp *copies_of(mcsa_check *check, const mcsa_mdp *mdp, size_t copies);

/* One state that is never left. It has one action, which pays a draw from `reward`; or an action
 * for each of these rewards; or one action that pays any of them, as often as its weight says. */
mcsa_mdp *reward_loop(mcsa_check *check, mcsa_law reward, double gamma);
mcsa_mdp *bandit(mcsa_check *check, values rewards, double gamma);
mcsa_mdp *two_arms(mcsa_check *check, double first, double second, double gamma);
mcsa_mdp *lottery(mcsa_check *check, values prizes, values weights);

/* Two actions, of which the second is better by the least that the exact tests should notice. */
#define HAIR 1e-9
mcsa_mdp *better_by_a_hair(mcsa_check *check);

/* States in a circle, with one action that moves on by `stride`. They pay these rewards in turn. */
mcsa_mdp *ring(mcsa_check *check, uint32_t states, uint32_t stride, values rewards, double gamma);

/* Two states. Action 0 stays and action 1 changes state; only staying in state 1 pays. */
mcsa_mdp *stay_or_switch(mcsa_check *check);

/* In state 0, "stay" loops and "go" leads to state 1. From there the one action leads back, or with
 * chance `trap` to a state that is never left. If that is certain, state 1 is itself that state. */
enum { STAY, GO };
mcsa_mdp *stay_or_go(mcsa_check *check, double trap);

/* One action of state 0 leads to a state that pays for ever, and the other to one that never does.
 */
mcsa_mdp *fork_in_the_road(mcsa_check *check, uint32_t good_action);

/* Action 0 takes 1 now. Action 1 waits for 2 at t = 2, which is worth 1.62. */
enum { NOW, LATER };
mcsa_mdp *delayed_reward(mcsa_check *check);

/* Action 0 takes 0.5 now. Action 1 opens a door to a choice between 1 and -9, which is worth 0.9
 * to someone who never slips. */
mcsa_mdp *risky_door(mcsa_check *check);

/* Action 0 takes 1 now. Action 1 leads to a second choice, between 0.5 and 3. So the prize, which
 * is the last pair, takes two second actions in a row. */
enum { PRIZE = 3 };
mcsa_mdp *combination_lock(mcsa_check *check);

/* Every action of a state before LEFT leads to LEFT or RIGHT, with the same chances, and from there
 * every action ends the episode. States have from 2 to 18 actions. Most of a state's are worth the
 * same, so their estimates keep changing places. No reward is random or above 1 in size. */
enum { LEFT = 4, RIGHT };
#define CHANCE_OF_LEFT 0.3
mcsa_mdp *two_decisions(mcsa_check *check);

/* The 5 by 5 grid of Zhao's book, whose moves are certain; and a large random model. */
mcsa_mdp *zhao_grid(mcsa_check *check);
mcsa_mdp *large_random_mdp(mcsa_check *check, uint32_t states, uint32_t actions);

/* Everything irregular at once: a terminal state, states with one, two and three actions, two
 * identical actions, and two transitions that differ only in their reward. */
mcsa_mdp *ragged_mdp(mcsa_check *check);

/* cases.c: The models that a claim is tried on: a family of random ones, or the reader's own. */

enum { MANY_MODELS = 24, FEW_MODELS = 3, MOST_PROBES = 64 };

/* A model, ready to be solved or sampled. */
typedef struct {
    const char *name;
    const mcsa_mdp *mdp;
    const mcsa_sampler *sampler;
    mcsa_policy policy;
    /* The pairs that simulation starts from, spread evenly over the model. */
    size_t probes, probe[MOST_PROBES];
} mdp_case;

static inline size_t probe_state(const mdp_case *c, size_t i)
{
    return mcsa_state_of_pair(&c->mdp->shape, c->probe[i]);
}

/* A list of one case: with the uniform policy; with another policy; or starting with the first
 * pair, and favouring the first action of each state as an epsilon-greedy policy does. */
const mdp_case *case_of(mcsa_check *check, const mcsa_mdp *mdp);
const mdp_case *under_policy(mcsa_check *check, const mdp_case *c, mcsa_policy policy);
const mdp_case *under_first_actions(mcsa_check *check, const mcsa_mdp *mdp, double epsilon);

/* Random models with random policies, and then the ragged one. A case with no model ends the list.
 * They differ in size, discount and reward noise, and are small enough to try every policy. */
const mdp_case *random_cases(mcsa_check *check, size_t count);

/* The reader's model with a random policy, as such a list; NULL if none was given. */
const mdp_case *readers_case(mcsa_check *check);

/* Opens an arm in support of the claim, on the reader's model or else on random ones. */
const mdp_case *support_on_models(mcsa_check *check, size_t count, const char *description);

/* What a test of all the probes must detect: `fine`, unless there are so many that it would be
 * slow. */
double probe_resolution(const mdp_case *c, double fine);

/* A label for evidence: "WHAT, on NAME". */
const char *on_case(mcsa_check *check, const mdp_case *c, const char *what);

/* The open arm's randomness for this case: as many independent sources as there are numbers. */
mcsa_source case_source(const mcsa_check *check, const mdp_case *c, uint64_t number);

/* For episodes that follow the case's policy. */
const mcsa_policy_sampler *follower_of(mcsa_check *check, const mdp_case *c);

/* requirements.c: What a claim needs of the reader's model. Each ends the check, saying why, if the
 * model lacks it. With no such model they do nothing. */

/* Infinite-horizon values that the oracles can reach in about a second. */
void need_discounting(mcsa_check *check);

/* A state with two actions or more. */
void need_a_choice(mcsa_check *check);

/* A path from every state to every other. */
void need_irreducible(mcsa_check *check);

/* bounds.c: Sizes and tolerances that follow from a model's rewards and its discount. */

size_t transition_count(const mcsa_mdp *mdp);
bool has_terminal_state(const mcsa_mdp *mdp);

/* The largest |reward| before noise, or 1 if all are 0. */
double reward_scale(const mcsa_mdp *mdp);

/* A horizon T with gamma^(T+1) below the rounding error of 1. */
uint64_t endless_horizon(const mcsa_mdp *mdp);

/* 1 + ratio + ... + ratio^T */
double geometric_sum(double ratio, uint64_t horizon);

/* How far a return up to this horizon can lie from its mean. The noise must be bounded. */
double return_reach(const mcsa_mdp *mdp, uint64_t horizon);

/* For Bernstein's inequality. A return that rarely varies would need endless episodes, so its sd
 * counts as at least 2% of its reach. An upper bound on the variance keeps the test valid. */
mcsa_bounded_law return_law(double mean, double variance, double reach);

/* Bounds on rounding: in an expected return up to a horizon; in an average of so many returns; in a
 * return's variance; and in a value that is solved for. */
double return_tolerance(const mcsa_mdp *mdp, uint64_t horizon);
double average_tolerance(const mcsa_mdp *mdp, uint64_t horizon, uint64_t episodes);
double variance_tolerance(const mcsa_mdp *mdp, uint64_t horizon);
double value_tolerance(const mcsa_mdp *mdp);

#endif
