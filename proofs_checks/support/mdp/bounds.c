#include "proofs_checks/support/mdp/models.h"

#include <float.h>
#include <math.h>

size_t transition_count(const mcsa_mdp *mdp)
{
    return mdp->first_transition[mdp->shape.pairs];
}

bool has_terminal_state(const mcsa_mdp *mdp)
{
    for (size_t s = 0; s < mdp->shape.states; s++)
        if (mcsa_action_count(&mdp->shape, s) == 0)
            return true;
    return false;
}

double reward_scale(const mcsa_mdp *mdp)
{
    double largest = 0;
    for (size_t t = 0; t < transition_count(mdp); t++)
        largest = fmax(largest, fabs(mdp->reward[t]));
    return largest > 0 ? largest : 1;
}

uint64_t endless_horizon(const mcsa_mdp *mdp)
{
    return (uint64_t)(log(DBL_EPSILON) / log(mdp->gamma));
}

double geometric_sum(double ratio, uint64_t horizon)
{
    double sum = 1;
    for (uint64_t t = 0; t < horizon; t++)
        sum = 1 + ratio * sum;
    return sum;
}

/* An episode that has ended is paid 0. Rounding alone can move a return a little, so the reach is
 * never taken to be below sqrt(DBL_EPSILON) of the rewards' size. */
double return_reach(const mcsa_mdp *mdp, uint64_t horizon)
{
    double low = has_terminal_state(mdp) ? 0 : mdp->reward[0], high = low;
    for (size_t t = 0; t < transition_count(mdp); t++) {
        low = fmin(low, mdp->reward[t]);
        high = fmax(high, mdp->reward[t]);
    }
    double range = high - low + 2 * mdp->reward_noise.scale;
    return fmax(range, sqrt(DBL_EPSILON) * reward_scale(mdp)) * geometric_sum(mdp->gamma, horizon);
}

mcsa_bounded_law return_law(double mean, double variance, double reach)
{
    return (mcsa_bounded_law){mean, fmax(variance, pow(0.02 * reach, 2)), reach};
}

/* The operations in one state's backup, by the library and by an oracle. */
static double backup_operations(const mcsa_mdp *mdp)
{
    const size_t *pair = mdp->shape.first_pair, *transition = mdp->first_transition;
    size_t widest = 0;
    for (size_t s = 0; s < mdp->shape.states; s++)
        widest = mcsa_max(widest, transition[pair[s + 1]] - transition[pair[s]]);
    return 8 * ((double)widest + 1);
}

double return_tolerance(const mcsa_mdp *mdp, uint64_t horizon)
{
    return mcsa_rounding(backup_operations(mdp) * (double)(horizon + 1),
                         reward_scale(mdp) * geometric_sum(mdp->gamma, horizon));
}

double average_tolerance(const mcsa_mdp *mdp, uint64_t horizon, uint64_t episodes)
{
    double largest = reward_scale(mdp) * geometric_sum(mdp->gamma, horizon);
    return return_tolerance(mdp, horizon) + mcsa_rounding((double)episodes, largest);
}

/* A square doubles the relative error of a return, and there are two squares to compare. */
double variance_tolerance(const mcsa_mdp *mdp, uint64_t horizon)
{
    double largest = (double)(horizon + 1) * (reward_scale(mdp) + mdp->reward_noise.scale);
    return 4 * return_tolerance(mdp, horizon) * largest;
}

/* With L = 1 / (1 - gamma), values reach L times the rewards, and an error in every backup grows
 * L-fold. Besides rounding, a backup may take for a tie what an evaluation cannot tell apart,
 * which is L times coarser again. */
double value_tolerance(const mcsa_mdp *mdp)
{
    double l = 1 / (1 - mdp->gamma);
    return mcsa_rounding((backup_operations(mdp) + 64 * l) * l, reward_scale(mdp) * l);
}
