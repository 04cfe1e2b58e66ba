#include "mdp/evaluation.h"

#include <gsl/gsl_linalg.h>

#include "mdp/bellman.h"

/* [exact-evaluation] */
mcsa_status mcsa_evaluate(const mcsa_mdp *mdp, const mcsa_policy *policy, double *v)
{
    if (mdp->gamma >= 1)
        return mcsa_bad_input("exact evaluation needs a discount below 1");
    MCSA_SCRATCH(scratch);
    size_t n = mdp->shape.states;
    double *a = MCSA_NEW(&scratch, double, (n * n));
    gsl_permutation pivots = {n, MCSA_NEW(&scratch, size_t, n)};
    MCSA_TRY(mcsa_arena_status(&scratch));

    /* (I - gamma P_pi) v = r_pi */
    for (size_t s = 0; s < n; s++) {
        mcsa_policy_transition(mdp, policy, s, a + s * n);
        for (size_t next = 0; next < n; next++)
            a[s * n + next] = (s == next) - mdp->gamma * a[s * n + next];
    }
    mcsa_policy_average(policy, mdp->mean_reward, v);
    gsl_matrix_view matrix = gsl_matrix_view_array(a, n, n);
    gsl_vector_view values = gsl_vector_view_array(v, n);
    int sign;
    gsl_linalg_LU_decomp(&matrix.matrix, &pivots, &sign);
    gsl_linalg_LU_svx(&matrix.matrix, &pivots, &values.vector);
    return mcsa_ok();
}
/* [/exact-evaluation] */

mcsa_status mcsa_evaluate_q(const mcsa_mdp *mdp, const mcsa_policy *policy, double *q)
{
    MCSA_SCRATCH(scratch);
    double *v = MCSA_NEW(&scratch, double, mdp->shape.states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_evaluate(mdp, policy, v));
    mcsa_action_values(mdp, v, q);
    return mcsa_ok();
}
