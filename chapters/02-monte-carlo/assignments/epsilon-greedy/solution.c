/* Epsilon-greedy control.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* The probabilities of Definition 2.2, for one state with action values q. */
List epsilon_greedy(List q, double epsilon)
{
    TODO(q, epsilon);
    return new_list(0);
}

/* The value of that state under the epsilon-greedy policy. */
double soft_value(List q, double epsilon)
{
    TODO(q, epsilon);
    return NAN;
}

/* So many independent actions from the epsilon-greedy policy. */
List draw_actions(List q, double epsilon, int count)
{
    TODO(q, epsilon, count);
    return new_list(0);
}

/* For each pair, the average return after its first visit in each episode. */
Table first_visit_q(Episodes episodes, int states, int actions, double gamma)
{
    TODO(episodes, states, actions, gamma);
    return new_table(0, 0);
}

/* For each pair, the average return after all of its visits. */
Table every_visit_q(Episodes episodes, int states, int actions, double gamma)
{
    TODO(episodes, states, actions, gamma);
    return new_table(0, 0);
}

/* The table q after so many episodes of epsilon-greedy Monte Carlo control. */
Table control(Model step, int states, int actions, double gamma, double epsilon, int episodes)
{
    TODO(step, states, actions, gamma, epsilon, episodes);
    return new_table(0, 0);
}
