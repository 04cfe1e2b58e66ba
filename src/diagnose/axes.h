/* The principal axes of a symmetric matrix, such as a Hessian. */
#ifndef MCSA_DIAGNOSE_AXES_H
#define MCSA_DIAGNOSE_AXES_H

#include "diagnose/expectation.h"

MCSA_BEGIN_DECLS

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

MCSA_END_DECLS

#endif
