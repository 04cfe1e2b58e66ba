/* MC Basic.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* For each pair, the average return of the episodes that start with it. */
Table start_values(Episodes episodes, int states, int actions, double gamma)
{
    TODO(episodes, states, actions, gamma);
    return new_table(0, 0);
}

/* A policy that puts all the probability of each state on its best action. */
Table greedy_policy(Table q)
{
    TODO(q);
    return new_table(0, 0);
}

/* One iteration: estimate q for every pair under the policy, and be greedy for it. */
Table improve(Model step, Table policy, double gamma, int horizon, int episodes)
{
    TODO(step, policy, gamma, horizon, episodes);
    return new_table(0, 0);
}

/* The policy after so many iterations. */
Table mc_basic(Model step, Table policy, double gamma, int horizon, int episodes, int iterations)
{
    TODO(step, policy, gamma, horizon, episodes, iterations);
    return new_table(0, 0);
}
