/* For the tests of orders, series and recurrences: values at a given k, and tables of answers.
 *
 * A remainder has no stated constant. So the test of a value is that its error, in units of the
 * remainder, does not grow from an early k to a much later one. */
#ifndef TESTS_ALGEBRA_EXPANSIONS_H
#define TESTS_ALGEBRA_EXPANSIONS_H

#include "algebra/series.h"
#include "tests/algebra/examples.h"

static inline void constant_ball(arb_t out, mcsa_expr x, slong bits)
{
    mcsa_real_get_ball(out, mcsa_value_at(x, 0, NULL, NULL, bits), bits);
}

/* From the definition: the exponential of a sum of products of powers of k, log k, ... */
static inline void order_at(arb_t out, mcsa_order order, const arb_t k, slong bits)
{
    MCSA_BALL(product);
    MCSA_BALL(logarithm);
    MCSA_BALL(power);
    arb_zero(out);
    for (size_t i = 0; order && i < order->count; i++) {
        constant_ball(product, order->scales[i].coefficient, bits);
        arb_set(logarithm, k);
        for (size_t level = 0; level < MCSA_LEVELS - 1; level++) {
            constant_ball(power, order->scales[i].powers[level], bits);
            arb_pow(power, logarithm, power, bits);
            arb_mul(product, product, power, bits);
            arb_log(logarithm, logarithm, bits);
        }
        arb_add(out, out, product, bits);
    }
    arb_exp(out, out, bits);
    arb_mul_si(out, out, order != NULL, bits);
}

/* At least how many remainders the value is from the sum of the terms. */
static inline double error_in_remainders(mcsa_asymptotic series, const arb_t value, const arb_t k,
                                         slong bits)
{
    MCSA_BALL(error);
    MCSA_BALL(size);
    MCSA_BALL(coefficient);
    arb_set(error, value);
    for (size_t i = 0; i < series.count; i++) {
        constant_ball(coefficient, series.terms[i].coefficient, bits);
        order_at(size, series.terms[i].order, k, bits);
        arb_submul(error, coefficient, size, bits);
    }
    if (!series.remainder)
        return arb_is_nonzero(error) ? INFINITY : 0;
    order_at(size, series.remainder, k, bits);
    arb_div(error, error, size, bits);
    arb_get_abs_lbound_arf(arb_midref(size), error, bits);
    return arb_is_finite(error) ? arf_get_d(arb_midref(size), ARF_RND_DOWN) : 0;
}

/* It is 0, but the algebra cannot tell. */
#define HIDDEN_ZERO "(sin(2) - 2*sin(1)*cos(1))"

static inline mcsa_asymptotic series_of(example *e, const char *text)
{
    return mcsa_expansion(expression(e, text));
}

static inline mcsa_order order_of(example *e, const char *text)
{
    return mcsa_size_of(series_of(e, text));
}

static inline const char *whole_text(mcsa_asymptotic a)
{
    mcsa_arena *arena = a.algebra->arena;
    const char *text = "";
    for (size_t i = 0; i < a.count; i++)
        text = mcsa_joined(arena, text, mcsa_order_text(a.terms[i].coefficient, a.terms[i].order));
    if (a.remainder)
        text = mcsa_joined(arena, text, mcsa_bound_text(a.remainder));
    return *text ? text : "0";
}

/* So a term with a factor c is still there, but is not what it seems. */
static inline void put_c_at_zero(example *e)
{
    mcsa_real *zero = mcsa_reals(e->arena, 1);
    e->algebra->cell = (mcsa_cell){{{.value = zero}}, {{.value = zero}}};
}

typedef struct {
    example *e;
    const char *(*answer)(example *e);
    const char *text;
} question;

static inline void ask(void *context)
{
    question *q = context;
    q->text = q->answer(q->e);
}

/* Counts a check if the answer at c = 0, or else the reason for giving up, is as expected. */
static inline void expect_answer(example *e, const char *(*answer)(example *e),
                                 const char *expected)
{
    question q = {e, answer, .text = e->algebra->reason};
    put_c_at_zero(e);
    mcsa_attempt(e->algebra, ask, &q);
    if (strcmp(q.text, expected) == 0)
        e->checked++;
    else
        print_error("row %zu is \"%s\", not \"%s\"\n", e->number, q.text, expected);
}

#endif
