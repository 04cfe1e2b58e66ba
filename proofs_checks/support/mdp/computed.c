#include "proofs_checks/support/mdp/answers.h"

#include <math.h>

#include "mdp/bellman.h"
#include "mdp/epsilon_greedy.h"
#include "mdp/policy_iteration.h"
#include "mdp/truncation.h"
#include "solver/evaluation.h"
#include "solver/solve.h"

values evaluated_v(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    values v = zeros(check, mdp->shape.states);
    mcsa_must(check, mcsa_evaluate(mdp, &policy, v.at));
    return v;
}

values evaluated_q(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    values q = zeros(check, mdp->shape.pairs);
    mcsa_must(check, mcsa_evaluate_q(mdp, &policy, q.at));
    return q;
}

return_moments truncated(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                         uint64_t horizon)
{
    return_moments cut = {zeros(check, mdp->shape.pairs), zeros(check, mdp->shape.pairs)};
    mcsa_must(check, mcsa_truncated_return(mdp, &policy, horizon, cut.mean.at, cut.variance.at));
    return cut;
}

values averaged(mcsa_check *check, mcsa_policy policy, values by_pair)
{
    values by_state = zeros(check, policy.shape->states);
    mcsa_policy_average(&policy, by_pair.at, by_state.at);
    return by_state;
}

values averaged_transitions(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                            size_t state)
{
    values row = zeros(check, mdp->shape.states);
    mcsa_policy_transition(mdp, &policy, state, row.at);
    return row;
}

mcsa_policy improved(mcsa_check *check, mcsa_policy policy, values q, double tie)
{
    mcsa_policy greedy = copy_of_policy(check, policy);
    mcsa_policy_improve(&greedy, q.at, tie);
    return greedy;
}

mcsa_policy softened(mcsa_check *check, mcsa_policy policy, double epsilon)
{
    mcsa_policy soft = copy_of_policy(check, policy);
    mcsa_policy_soften(&soft, epsilon);
    return soft;
}

mcsa_policy epsilon_greedy_for(mcsa_check *check, const mcsa_shape *shape, values q, double epsilon)
{
    mcsa_policy policy = {shape, zeros(check, shape->pairs).at};
    mcsa_policy_epsilon_greedy(&policy, q.at, epsilon);
    return policy;
}

mcsa_policy copy_of_policy(mcsa_check *check, mcsa_policy policy)
{
    mcsa_policy copy = {policy.shape, zeros(check, policy.shape->pairs).at};
    memcpy(copy.probability, policy.probability, policy.shape->pairs * sizeof(double));
    return copy;
}

howard_round howard_step(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy)
{
    howard_round round = {zeros(check, mdp->shape.states), .next = copy_of_policy(check, policy)};
    mcsa_must(check, mcsa_howard_step(mdp, 0, &round.next, round.v.at, &round.changed));
    return round;
}

mdp_solution solved(mcsa_check *check, const mcsa_mdp *mdp, double epsilon)
{
    mdp_solution end = {numbered_policy(check, &mdp->shape, 0, 0), zeros(check, mdp->shape.states)};
    mcsa_status status = mcsa_policy_iteration(mdp, epsilon, &end.greedy, end.v.at);
    if (status.code == MCSA_NO_MEMORY)
        mcsa_abandon(check, status);
    if (status.code != MCSA_OK)
        end.v = all_equal_to(check, end.v.count, NAN);
    return end;
}

mdp_solution solved_quickly(mcsa_check *check, const mcsa_mdp *mdp, double epsilon)
{
    mcsa_solution best;
    mcsa_question question = {.epsilon = epsilon, .workers = mcsa_arm_source(check).workers};
    mcsa_must(check, mcsa_solve(mcsa_check_arena(check), mdp, question, &best));
    return (mdp_solution){best.greedy, {mdp->shape.states, best.v}};
}
