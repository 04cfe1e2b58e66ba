/* The Robbins-Monro algorithm.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* The steps scale / (k + offset)^power, for k = 1, ..., count. */
List step_sizes(double scale, double offset, double power, int count)
{
    TODO(scale, offset, power, count);
    return new_list(0);
}

/* Whether the steps 1 / k^power meet condition 2 of Theorem 2.1. */
int steps_qualify(double power)
{
    TODO(power);
    return -1;
}

/* The path w[1], ..., w[n+1] of Equation 2.10, beginning with the start. */
List robbins_monro(Curve g, double start, List alpha, List eta)
{
    TODO(g, start, alpha, eta);
    return new_list(0);
}

/* Where each of many independent paths ends, with normal noise that you draw. */
List final_iterates(Curve g, double start, double scale, double sigma, int steps, int paths)
{
    TODO(g, start, scale, sigma, steps, paths);
    return new_list(0);
}
