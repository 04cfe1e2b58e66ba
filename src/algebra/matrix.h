/* Matrices of constants, which may depend on the parameters. */
#ifndef MCSA_ALGEBRA_MATRIX_H
#define MCSA_ALGEBRA_MATRIX_H

#include "algebra/expression.h"

typedef struct {
    mcsa_algebra *algebra;
    size_t rows, columns;
    mcsa_expr *entries;
} mcsa_exact_matrix;

#define MCSA_ENTRY(m, i, j) ((m).entries[(i) * (m).columns + (j)])

mcsa_exact_matrix mcsa_zero_matrix(mcsa_algebra *algebra, size_t rows, size_t columns);
mcsa_exact_matrix mcsa_identity(mcsa_algebra *algebra, size_t n);
mcsa_exact_matrix mcsa_matrix_product(mcsa_exact_matrix a, mcsa_exact_matrix b);

/* To reduced echelon form, in place. Gives the rank, and the column of each row's pivot. */
size_t mcsa_row_reduce(mcsa_exact_matrix a, size_t *pivots);

/* The x with a x = b. It has no entries if a is singular. */
mcsa_exact_matrix mcsa_matrix_solve(mcsa_exact_matrix a, mcsa_exact_matrix b);

/* A monic polynomial. The coefficients start from the constant. */
typedef struct {
    size_t degree;
    mcsa_expr *coefficients;
} mcsa_monic;

mcsa_monic mcsa_characteristic(mcsa_exact_matrix a);

/* p(z + shift) */
mcsa_monic mcsa_shifted(mcsa_monic p, mcsa_expr shift);

/* These give 1 if every root is strictly on the stable side, and -1 if some root is strictly on the
 * other. 0 says only that not every root is strictly stable. */
int mcsa_roots_left_of(mcsa_monic p, mcsa_expr line);
int mcsa_roots_within(mcsa_monic p, mcsa_expr radius);

#endif
