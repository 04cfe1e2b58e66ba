#include "solver/evaluation.h"

#include <math.h>

#include "mdp/bellman.h"
#include "mdp/evaluation.h"
#include "solver/chain.h"

/* Small models take the textbook's way, but not near discount 1, where it loses digits. */
enum { TEXTBOOK_STATES = 64 };
static const double textbook_discount = 0.9999;

static mcsa_status solve_sparsely(mcsa_workers workers, const mcsa_mdp *mdp,
                                  const mcsa_policy *policy, bool all_finite, double *v)
{
    MCSA_SCRATCH(scratch);
    mcsa_linear_solver linear;
    MCSA_TRY(mcsa_linear_open(&scratch, mdp, workers, &linear));
    memset(v, 0, mdp->shape.states * sizeof *v);
    MCSA_TRY(mcsa_chain_follow(&linear.chain, policy->probability));
    mcsa_status status = mcsa_linear_solve(&linear, 0, v);
    for (size_t s = 0; s < mdp->shape.states; s++)
        v[s] = linear.chain.endless[s] || status.code != MCSA_OK ? NAN : v[s];
    if (!all_finite && status.code == MCSA_BAD_INPUT)
        return mcsa_ok();
    MCSA_TRY(status);
    return all_finite ? mcsa_chain_require_finite(&linear.chain) : mcsa_ok();
}

mcsa_status mcsa_evaluate(const mcsa_mdp *mdp, const mcsa_policy *policy, double *v)
{
    if (mdp->shape.states <= TEXTBOOK_STATES && mdp->gamma <= textbook_discount)
        return mcsa_evaluate_discounted(mdp, policy, v);
    return solve_sparsely((mcsa_workers){0}, mdp, policy, true, v);
}

mcsa_status mcsa_evaluate_where_finite(mcsa_workers workers, const mcsa_mdp *mdp,
                                       const mcsa_policy *policy, double *v)
{
    return solve_sparsely(workers, mdp, policy, false, v);
}

mcsa_status mcsa_evaluate_q(const mcsa_mdp *mdp, const mcsa_policy *policy, double *q)
{
    MCSA_SCRATCH(scratch);
    double *v = MCSA_NEW(&scratch, double, mdp->shape.states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_evaluate(mdp, policy, v));
    mcsa_action_values(mdp, v, q);
    return mcsa_ok();
}
