/* Incremental means.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* The mean of the first k samples, for k = 1, ..., n. */
List running_means(List x)
{
    TODO(x);
    return new_list(0);
}

/* The path w[1], ..., w[n+1] of Equation 2.9, beginning with the start. */
List mean_path(List x, List alpha, double start)
{
    TODO(x, alpha, start);
    return new_list(0);
}

/* One step of Equation 2.9, in a form that gives x at alpha = 1 however large w is. */
double careful_step(double w, double alpha, double x)
{
    TODO(w, alpha, x);
    return NAN;
}

/* Where each of many independent paths ends, on normal samples that you draw. */
List final_estimates(double mu, double sigma, double alpha, double start, int steps, int paths)
{
    TODO(mu, sigma, alpha, start, steps, paths);
    return new_list(0);
}
