/* A real number: a fraction while that takes no more bits than the precision, and otherwise a ball
 * that contains it. A ball that is not finite stands for "undefined, or not known". */
#ifndef MCSA_ALGEBRA_REAL_H
#define MCSA_ALGEBRA_REAL_H

#include "algebra/flint.h"
#include "formula/graph.h"

typedef struct {
    bool is_rational;
    fmpq_t fraction;
    arb_t ball;
} mcsa_real;

/* In bits: 38 digits, which is far beyond any claim, and two machine words. */
enum { MCSA_PRECISION = 128 };

/* Declares a ball, at first 0, that is released when its scope ends. */
static inline void mcsa_ball_release(arb_t *ball)
{
    arb_clear(*ball);
}
#define MCSA_BALL(name)                                                                            \
    __attribute__((cleanup(mcsa_ball_release))) arb_t name;                                        \
    arb_init(name)

/* The same for a real number. */
static inline void mcsa_real_release(mcsa_real *x)
{
    fmpq_clear(x->fraction);
    arb_clear(x->ball);
}
#define MCSA_REAL(name)                                                                            \
    __attribute__((cleanup(mcsa_real_release)))                                                    \
    mcsa_real name = {.is_rational = true, .fraction = {{0, 1}}}

/* Zeros, which the arena releases. NULL if memory has run out. */
mcsa_real *mcsa_reals(mcsa_arena *arena, size_t count);

void mcsa_real_set(mcsa_real *out, const mcsa_real *x);
void mcsa_real_set_fraction(mcsa_real *out, const fmpq_t fraction);
void mcsa_real_set_ratio(mcsa_real *out, slong above, ulong below);
void mcsa_real_set_ball(mcsa_real *out, const arb_t ball);

/* What a constant of an exact graph stands for. */
void mcsa_real_set_literal(mcsa_real *out, double literal, slong precision);

/* As mcsa_operate. `out` may be an operand. A comparison that cannot be told is the ball [0, 1]. */
void mcsa_real_operate(mcsa_real *out, formula_op op, uint32_t which, const mcsa_real *a,
                       const mcsa_real *b, slong precision);
void mcsa_ball_operate(arb_t out, formula_op op, uint32_t which, const arb_t a, const arb_t b,
                       slong precision);

/* For each node of an exact graph, its value if it depends on nothing, and else 0. NULL if memory
 * has run out. */
mcsa_real *mcsa_constant_values(mcsa_arena *arena, const formula_graph *graph);

/* sum += a b */
void mcsa_real_add_product(mcsa_real *sum, const mcsa_real *a, const mcsa_real *b, slong precision);

void mcsa_real_get_ball(arb_t out, const mcsa_real *x, slong precision);
double mcsa_real_midpoint(const mcsa_real *x);
double mcsa_real_radius(const mcsa_real *x);

static inline bool mcsa_real_is_zero(const mcsa_real *x)
{
    return x->is_rational && fmpq_is_zero(x->fraction);
}

static inline bool mcsa_real_is_finite(const mcsa_real *x)
{
    return x->is_rational || arb_is_finite(x->ball);
}

/* The sign of a - b: -1, 0, 1, or this if the balls overlap. */
enum { MCSA_SIGN_UNKNOWN = 2 };
int mcsa_real_compare(const mcsa_real *a, const mcsa_real *b, slong precision);

#endif
