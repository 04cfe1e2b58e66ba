/* Polynomials in a system's states and draws, whose coefficients are any functions of k.
 *
 * The variables are the states, then the draws, then each function of k that has been met. Keeping
 * those as variables lets terms cancel exactly, as the squares do in the mean of Polya's urn.
 * Two random functions are kept so too, until the draws are averaged: the root of a sum of squares
 * of states, as in an ARCH process, and the exponential of a normal draw. */
#ifndef MCSA_TYPED_POLYNOMIAL_H
#define MCSA_TYPED_POLYNOMIAL_H

#include "typed/language/system.h"

enum { MCSA_MOST_VARIABLES = 56 };

typedef struct {
    uint8_t power[MCSA_MOST_VARIABLES];
    double coefficient;
} mcsa_monomial;

/* The terms are in the order of their powers. */
typedef struct {
    size_t count;
    mcsa_monomial *terms;
} mcsa_polynomial;

typedef struct {
    mcsa_arena *arena;
    const mcsa_system *system;
    size_t variable_count, terms_made;
    node_id variables[MCSA_MOST_VARIABLES];
    mcsa_polynomial *expansions; /* of each node, once found */
    bool failed;       /* something was not a polynomial, or grew too large; results are then 0 */
    bool lacks_moment; /* a draw's moment did not exist, and stands as MCSA_NO_MOMENT */
} mcsa_algebra;

#define MCSA_NO_MOMENT 1e100

/* It serves for the nodes that the system's graph has now. */
mcsa_algebra mcsa_algebra_open(mcsa_arena *arena, const mcsa_system *system);

mcsa_polynomial mcsa_expand(mcsa_algebra *algebra, node_id id);
mcsa_polynomial mcsa_polynomial_sum(mcsa_algebra *algebra, mcsa_polynomial a, mcsa_polynomial b);
mcsa_polynomial mcsa_polynomial_product(mcsa_algebra *algebra, mcsa_polynomial a,
                                        mcsa_polynomial b);

/* The mean over the continuous draws. */
mcsa_polynomial mcsa_average_draws(mcsa_algebra *algebra, mcsa_polynomial a);

/* A term without its states, as a node. */
node_id mcsa_coefficient_node(const mcsa_algebra *algebra, const mcsa_monomial *term);

#endif
