/* A local minimiser of the mean loss, found without noise, for descent to be judged against.
 *
 * A search proposes a point (minimum.c). It is reported only once the loss itself has been seen to
 * rise all around it (probe.c), since a zero gradient is also found at peaks, saddles and shelves.
 */
#ifndef MCSA_DIAGNOSE_MINIMUM_H
#define MCSA_DIAGNOSE_MINIMUM_H

#include "diagnose/expectation.h"

/* axes.c: the principal axes of a symmetric matrix, such as a Hessian. */

/* With d unknowns, entry (i, j) is at [i * d + j]. */
typedef double mcsa_matrix[MCSA_FORMULA_MOST_UNKNOWNS * MCSA_FORMULA_MOST_UNKNOWNS];

/* The eigenvectors of S M S, where S is diagonal. Where M is not finite, they are the coordinate
 * axes, with NaN for their values. */
typedef struct {
    size_t dimension;
    mcsa_point scale;    /* the diagonal of S */
    mcsa_point values;   /* rising */
    mcsa_matrix vectors; /* one in each row */
} mcsa_axes;

/* S gives the matrix a unit diagonal, so that the answer does not depend on the units of w. */
mcsa_status mcsa_scaled_axes(size_t dimension, const double *matrix, mcsa_axes *axes);

/* S is the identity. */
mcsa_status mcsa_plain_axes(size_t dimension, const double *matrix, mcsa_axes *axes);

/* A scaled value below this is zero, to rounding. */
#define MCSA_FLAT_EIGENVALUE 1e-13

/* Axis i as a direction a in w, for which a' M a is values[i]. */
void mcsa_axis_direction(const mcsa_axes *axes, size_t i, double *direction);

double mcsa_dot(size_t dimension, const double *a, const double *b);

/* out = w + length * direction. It may be w itself. */
void mcsa_move_along(size_t dimension, const double *w, double length, const double *direction,
                     double *out);

/* objective.c: the mean loss J(w) = E f(w, X) and its derivatives, without noise. */

typedef struct {
    mcsa_population *population;
    size_t dimension;
    mcsa_field loss, gradient, hessian; /* of f */
    bool kinked;                        /* the gradient of J may jump */
    bool has_plateaus; /* where J is flat it is exactly so, and is not just levelling off */
} mcsa_objective;

double mcsa_loss_at(const mcsa_objective *objective, const double *w);

/* At w + length * direction. */
double mcsa_loss_along(const mcsa_objective *objective, const double *w, double length,
                       const double *direction);

/* The variance is that of each coordinate for one sample, and may be NULL. */
void mcsa_gradient_at(const mcsa_objective *objective, const double *w, double *gradient,
                      double *variance);

void mcsa_hessian_at(const mcsa_objective *objective, const double *w, double *hessian);

/* E g g', where g is the gradient for one sample. */
void mcsa_gradient_products_at(const mcsa_objective *objective, const double *w, double *products);

/* The losses of the first `count` of `paths` points, in rising order, with infinity for any that is
 * undefined. Coordinate j of point p is points[j * paths + p]. */
void mcsa_sorted_losses(const mcsa_objective *objective, size_t paths, const double *points,
                        size_t count, double *losses);

/* search.c: a search for a minimum: its lowest point so far, and the way that it came. */

enum { MCSA_POINTS_REMEMBERED = 64 };

typedef struct {
    const mcsa_objective *objective;
    mcsa_point start, w;
    double loss;       /* at w */
    mcsa_point extent; /* the largest size that each coordinate has had */
    double start_loss;
    size_t moves; /* that gained more than rounding; the latest are in `past`, as a ring */
    struct {
        mcsa_point w;
        double loss;
    } past[MCSA_POINTS_REMEMBERED];
} mcsa_search;

mcsa_search mcsa_search_from(const mcsa_objective *objective, const double *w);

void mcsa_search_move(mcsa_search *search, const double *w, double loss);

/* Whether the loss has levelled off ahead of the search. */
bool mcsa_search_on_asymptote(const mcsa_search *search);

/* probe.c: whether a point is a minimum: along every line through it, the first change in the loss
 * that is more than rounding must be a rise. */

typedef enum { MCSA_AT_MINIMUM, MCSA_MOVED_LOWER, MCSA_NO_MINIMUM } mcsa_probe_result;

/* Looks both ways along the principal axes and some diagonals, and moves if the loss falls. */
mcsa_status mcsa_probe(mcsa_search *search, mcsa_probe_result *result);

/* Goes downhill from w. Leaves NaN there if it finds no minimiser. */
mcsa_status mcsa_minimise(const mcsa_objective *objective, double *w);

#endif
