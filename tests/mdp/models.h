/* Small models for the tests of src/mdp and src/mc. */
#ifndef TESTS_MDP_MODELS_H
#define TESTS_MDP_MODELS_H

#include <math.h>

#include "mdp/random_model.h"
#include "mdp/simulator.h"
#include "tests/support/testing.h"

static inline mcsa_mdp *model_from(mcsa_arena *arena, size_t states, double gamma, size_t count,
                                   const mcsa_transition *rows)
{
    mcsa_mdp *mdp;
    assert_ok(mcsa_mdp_build(arena, (mcsa_mdp_spec){states, count, rows, .gamma = gamma}, &mdp));
    return mdp;
}

/* Each row is {state, action, next, probability, reward}. */
#define MODEL(states, gamma, ...)                                                                  \
    model_from(arena, states, gamma, MCSA_COUNT(((mcsa_transition[]){__VA_ARGS__})),               \
               (mcsa_transition[]){__VA_ARGS__})

static inline mcsa_mdp *random_model(mcsa_arena *arena, uint64_t number, uint32_t states,
                                     uint32_t actions, uint32_t successors, double gamma)
{
    mcsa_mdp *mdp;
    mcsa_source source = mcsa_source_numbered(test_source("model"), number);
    assert_ok(mcsa_mdp_random(arena, source, states, actions, successors, gamma, &mdp));
    return mdp;
}

static inline mcsa_policy uniform_policy(mcsa_arena *arena, const mcsa_mdp *mdp)
{
    mcsa_policy policy;
    assert_ok(mcsa_policy_uniform(arena, &mdp->shape, &policy));
    return policy;
}

static inline mcsa_policy random_policy(mcsa_arena *arena, const mcsa_mdp *mdp)
{
    mcsa_policy policy;
    assert_ok(mcsa_policy_random(arena, test_source("policy"), &mdp->shape, &policy));
    return policy;
}

static inline const mcsa_sampler *sampler_of(mcsa_arena *arena, const mcsa_mdp *mdp)
{
    const mcsa_sampler *sampler;
    assert_ok(mcsa_sampler_open(arena, mdp, &sampler));
    return sampler;
}

static inline double *doubles(mcsa_arena *arena, size_t count)
{
    double *numbers = MCSA_NEW(arena, double, count);
    assert_non_null(numbers);
    return numbers;
}

/* Hoeffding: the mean of n values, each within a range of this width, strays further from its
 * expectation with probability under 1e-12. */
static inline double hoeffding(double width, double n)
{
    return width * sqrt(log(2e12) / (2 * n));
}

#endif
