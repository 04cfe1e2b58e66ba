#include "proofs_checks/support/mdp/answers.h"

#include <math.h>

enum { MOST_POLICIES_TRIED = 100, MOST_WORK_FOR_EACH = 100000 };

/* sum_s' p(s'|s,a) (paid * reward + gamma v(s')), for every pair. */
static void expect_next(const mcsa_mdp *mdp, double paid, values v, values by_pair)
{
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
        double sum = 0;
        for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
            sum += mdp->probability[t] * (paid * mdp->reward[t] + mdp->gamma * v.at[mdp->next[t]]);
        by_pair.at[pair] = sum;
    }
}

static void average(mcsa_policy policy, values by_pair, values by_state)
{
    const size_t *first = policy.shape->first_pair;
    for (size_t s = 0; s < policy.shape->states; s++) {
        double sum = 0;
        for (size_t pair = first[s]; pair < first[s + 1]; pair++)
            sum += policy.probability[pair] * by_pair.at[pair];
        by_state.at[s] = sum;
    }
}

static void soft_max(const mcsa_shape *shape, values q, double epsilon, values v)
{
    for (size_t s = 0; s < shape->states; s++) {
        double best = -INFINITY, sum = 0, actions = (double)mcsa_action_count(shape, s);
        for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++) {
            best = q.at[pair] > best ? q.at[pair] : best;
            sum += q.at[pair];
        }
        v.at[s] = actions > 0 ? (1 - epsilon) * best + epsilon * sum / actions : 0;
    }
}

values oracle_average(mcsa_check *check, mcsa_policy policy, values by_pair)
{
    values by_state = zeros(check, policy.shape->states);
    average(policy, by_pair, by_state);
    return by_state;
}

values oracle_max(mcsa_check *check, const mcsa_shape *shape, values by_pair)
{
    values by_state = zeros(check, shape->states);
    soft_max(shape, by_pair, 0, by_state);
    return by_state;
}

values oracle_reward(mcsa_check *check, const mcsa_mdp *mdp)
{
    return oracle_look_ahead(check, mdp, zeros(check, mdp->shape.states));
}

values oracle_look_ahead(mcsa_check *check, const mcsa_mdp *mdp, values v)
{
    values q = zeros(check, mdp->shape.pairs);
    expect_next(mdp, 1, v, q);
    return q;
}

values oracle_return(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy, uint64_t horizon)
{
    values sum = zeros(check, mdp->shape.pairs), term = zeros(check, mdp->shape.pairs);
    values by_state = zeros(check, mdp->shape.states);
    for (uint64_t t = 0; t <= horizon; t++) {
        expect_next(mdp, t == 0, by_state, term);
        for (size_t pair = 0; pair < sum.count; pair++)
            sum.at[pair] += term.at[pair];
        average(policy, term, by_state);
    }
    return sum;
}

/* The law of total variance, over the outcome of a pair. The return from the next state has mean v
 * and variance w. */
static double variance_of_pair(const mcsa_mdp *mdp, size_t pair, double q, values v, values w)
{
    double variance = mcsa_law_variance(mdp->reward_noise), gamma = mdp->gamma;
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++) {
        double deviation = mdp->reward[t] + gamma * v.at[mdp->next[t]] - q;
        variance +=
            mdp->probability[t] * (deviation * deviation + gamma * gamma * w.at[mdp->next[t]]);
    }
    return variance;
}

values oracle_return_variance(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                              uint64_t horizon)
{
    const mcsa_shape *shape = &mdp->shape;
    values q = zeros(check, shape->pairs), variance = zeros(check, shape->pairs);
    values v = zeros(check, shape->states), w = zeros(check, shape->states);
    for (uint64_t t = 0; t <= horizon; t++) {
        expect_next(mdp, 1, v, q);
        for (size_t pair = 0; pair < shape->pairs; pair++)
            variance.at[pair] = variance_of_pair(mdp, pair, q.at[pair], v, w);
        /* The same law again, over the policy's choice of pair. */
        average(policy, q, v);
        average(policy, variance, w);
        for (size_t s = 0; s < shape->states; s++)
            for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++)
                w.at[s] += policy.probability[pair] * pow(q.at[pair] - v.at[s], 2);
    }
    return variance;
}

values oracle_q(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return oracle_return(check, mdp, policy, endless_horizon(mdp));
}

values oracle_v(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    return oracle_average(check, policy, oracle_q(check, mdp, policy));
}

/* The return from t to T is the value at t, less the discounted value at T + 1. */
values oracle_visit_averages(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon,
                             bool every_visit)
{
    values v = oracle_v(check, mdp, numbered_policy(check, &mdp->shape, 0, 0));
    values sum = zeros(check, v.count), visits = zeros(check, v.count);
    size_t end = 0;
    for (uint64_t t = 0; t <= horizon; t++)
        end = mdp->next[end];
    for (size_t t = 0, s = 0; t <= horizon; t++, s = mdp->next[s])
        if (every_visit || visits.at[s] == 0) {
            sum.at[s] += v.at[s] - pow(mdp->gamma, (double)(horizon + 1 - t)) * v.at[end];
            visits.at[s]++;
        }
    for (size_t s = 0; s < v.count; s++)
        sum.at[s] /= visits.at[s];
    return sum;
}

double policy_count(const mcsa_shape *shape)
{
    double count = 1;
    for (size_t s = 0; s < shape->states; s++)
        count *= (double)mcsa_max(1, mcsa_action_count(shape, s));
    return count;
}

mcsa_policy numbered_policy(mcsa_check *check, const mcsa_shape *shape, size_t number,
                            double epsilon)
{
    mcsa_policy policy = {shape, MCSA_ARRAY(check, double, shape->pairs)};
    for (size_t s = 0; s < shape->states; s++) {
        size_t actions = mcsa_action_count(shape, s);
        for (size_t a = 0; a < actions; a++)
            policy.probability[shape->first_pair[s] + a] =
                epsilon / (double)actions + (a == number % actions ? 1 - epsilon : 0);
        number /= mcsa_max(1, actions);
    }
    return policy;
}

static values best_by_trying(mcsa_check *check, const mcsa_mdp *mdp, double epsilon)
{
    values best = all_equal_to(check, mdp->shape.states, -INFINITY);
    for (size_t number = 0; (double)number < policy_count(&mdp->shape); number++) {
        values v = oracle_v(check, mdp, numbered_policy(check, &mdp->shape, number, epsilon));
        for (size_t s = 0; s < best.count; s++)
            best.at[s] = fmax(best.at[s], v.at[s]);
    }
    return best;
}

values oracle_best(mcsa_check *check, const mcsa_mdp *mdp, double epsilon)
{
    uint64_t horizon = endless_horizon(mdp);
    if (policy_count(&mdp->shape) <= MOST_POLICIES_TRIED &&
        transition_count(mdp) * horizon <= MOST_WORK_FOR_EACH)
        return best_by_trying(check, mdp, epsilon);
    values v = zeros(check, mdp->shape.states), q = zeros(check, mdp->shape.pairs);
    for (uint64_t t = 0; t <= horizon; t++) {
        expect_next(mdp, 1, v, q);
        soft_max(&mdp->shape, q, epsilon, v);
    }
    return v;
}

static void spread(const mcsa_mdp *mdp, size_t pair, double mass, values law)
{
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
        law.at[mdp->next[t]] += mass * mdp->probability[t];
}

values oracle_next_state(mcsa_check *check, const mcsa_mdp *mdp, size_t pair)
{
    values law = zeros(check, mdp->shape.states);
    spread(mdp, pair, 1, law);
    return law;
}

void oracle_advance(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy, const bool *taboo,
                    uint64_t steps, values law)
{
    const size_t *first = mdp->shape.first_pair;
    values before = zeros(check, law.count);
    for (uint64_t t = 0; t < steps; t++) {
        memcpy(before.at, law.at, law.count * sizeof *law.at);
        for (size_t s = 0; s < law.count; s++)
            law.at[s] = first[s] == first[s + 1] ? before.at[s] : 0;
        for (size_t s = 0; s < law.count; s++)
            for (size_t pair = first[s]; before.at[s] > 0 && pair < first[s + 1]; pair++)
                if (!taboo || !taboo[pair])
                    spread(mdp, pair, before.at[s] * policy.probability[pair], law);
    }
}
