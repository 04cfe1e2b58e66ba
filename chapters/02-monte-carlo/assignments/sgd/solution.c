/* Stochastic gradient descent.
 *
 * handout.html explains each function, and gives the command that checks your work.
 * support/course.h explains the types, and offers random numbers. */
#include <math.h>

#include "support/course.h"

/* The gradient in w of the loss on one row of data. */
List gradient(List w, List x, double y)
{
    TODO(w, x, y);
    return new_list(0);
}

/* The weights after one step for each row of the data, in order. */
List sgd(Table x, List y, List start, List alpha)
{
    TODO(x, y, start, alpha);
    return new_list(0);
}

/* The weights after one step for each batch of rows, in order. */
List batch_descent(Table x, List y, List start, List alpha, int batch)
{
    TODO(x, y, start, alpha, batch);
    return new_list(0);
}

/* Where each of many independent paths of Example 2.1 ends, on values that you draw. */
List sampled_sgd(List data, double start, List alpha, int paths)
{
    TODO(data, start, alpha, paths);
    return new_list(0);
}
