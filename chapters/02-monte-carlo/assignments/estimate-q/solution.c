/* Estimating action values.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* The sum of gamma^t times rewards[t]. */
double discounted_return(List rewards, double gamma)
{
    TODO(rewards, gamma);
    return NAN;
}

/* The average discounted return of the episodes, one on each row. */
double average_return(Table rewards, double gamma)
{
    TODO(rewards, gamma);
    return NAN;
}

/* The most that the rewards after t = horizon can add to a return. */
double truncation_bound(double gamma, int horizon, double largest)
{
    TODO(gamma, horizon, largest);
    return NAN;
}

/* Equation 2.7 for every state and action, as a table shaped like the policy. */
Table estimate_q(Model step, Table policy, double gamma, int horizon, int episodes)
{
    TODO(step, policy, gamma, horizon, episodes);
    return new_table(0, 0);
}
