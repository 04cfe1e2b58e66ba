/* Roots of a mean field: exact where a simple value is one, and otherwise enclosed in a ball. */
#include <gsl/gsl_linalg.h>

#include "typed/theorems/proof.h"

/* Fewer bits than a ball has, so that the sign of g is known at each midpoint. */
enum {
    ROOT_BITS = 90,
    MOST_DOUBLINGS = 200,
    MOST_HALVINGS = 600,
    NEWTON_STEPS = 60,
    SIMPLE_BITS = 32
};

static int sign_at(mcsa_expr g, mcsa_expr w, const mcsa_real *x)
{
    slong precision = 2 * (MCSA_PRECISION + (slong)fmpq_height_bits(x->fraction));
    const mcsa_real *value = mcsa_value_at(g, 1, &w, x, precision);
    MCSA_REAL(zero);
    return mcsa_real_is_finite(value) ? mcsa_real_compare(value, &zero, precision)
                                      : MCSA_SIGN_UNKNOWN;
}

/* The simplest fraction in the ball, if it is short; or NULL. */
static mcsa_expr simple_value_in(mcsa_algebra *algebra, const mcsa_real *x)
{
    mcsa_real *ends = mcsa_take_reals(algebra, 3);
    arb_get_lbound_arf(arb_midref(ends[0].ball), x->ball, MCSA_PRECISION);
    arb_get_ubound_arf(arb_midref(ends[1].ball), x->ball, MCSA_PRECISION);
    arf_get_fmpq(ends[0].fraction, arb_midref(ends[0].ball));
    arf_get_fmpq(ends[1].fraction, arb_midref(ends[1].ball));
    fmpq_simplest_between(ends[2].fraction, ends[0].fraction, ends[1].fraction);
    return fmpq_height_bits(ends[2].fraction) <= SIMPLE_BITS
               ? mcsa_rational(algebra, ends[2].fraction)
               : NULL;
}

static void set_double(mcsa_real *out, double x)
{
    arb_set_d(out->ball, x);
    arf_get_fmpq(out->fraction, arb_midref(out->ball));
    out->is_rational = true;
}

/* Narrow beside the root itself, and clear of a claimed value that is no root. */
static bool is_narrow(const mcsa_real *ends, mcsa_expr claimed)
{
    MCSA_REAL(width);
    fmpq_sub(width.fraction, ends[1].fraction, ends[0].fraction);
    bool holds_claim = mcsa_is_rational(claimed) &&
                       fmpq_cmp(ends[0].fraction, claimed->fraction) <= 0 &&
                       fmpq_cmp(claimed->fraction, ends[1].fraction) <= 0;
    return !holds_claim &&
           ldexp(fmpq_get_d(width.fraction), ROOT_BITS) <= fabs(fmpq_get_d(ends[0].fraction));
}

/* Bisection. A midpoint whose sign is not known is as good as the root, and is stepped around. */
static const mcsa_real *bisected(mcsa_proof *p, mcsa_expr g, mcsa_expr w, mcsa_interval where)
{
    mcsa_real *ends = mcsa_take_reals(p->algebra, 3), *middle = &ends[2];
    double origin = fmin(fmax(0, where.low), where.high);
    for (int side = 0; side < 2; side++) {
        double end = side ? where.high : where.low, outward = side ? 1 : -1;
        for (int n = 0;; n++) {
            set_double(&ends[side], isfinite(end) ? end : origin + ldexp(outward, n));
            if (sign_at(g, w, &ends[side]) == (int)outward)
                break;
            MCSA_REQUIRE(p->algebra, isinf(end) && n < MOST_DOUBLINGS, "g does not rise through 0");
        }
    }
    for (int n = 0; n < MOST_HALVINGS && !is_narrow(ends, p->claimed); n++) {
        fmpq_add(middle->fraction, ends[0].fraction, ends[1].fraction);
        fmpq_div_2exp(middle->fraction, middle->fraction, 1);
        int sign = sign_at(g, w, middle);
        if (sign == 0)
            return middle;
        if (sign == MCSA_SIGN_UNKNOWN) {
            fmpq_add(middle->fraction, middle->fraction, ends[1].fraction);
            fmpq_div_2exp(middle->fraction, middle->fraction, 1);
            sign = sign_at(g, w, middle);
        }
        MCSA_HYPOTHESIS(p, abs(sign) == 1);
        mcsa_real_set(&ends[sign > 0], middle);
    }
    for (int side = 0; side < 2; side++)
        mcsa_real_get_ball(ends[side].ball, &ends[side], MOST_HALVINGS + MCSA_PRECISION);
    arb_union(middle->ball, ends[0].ball, ends[1].ball, MOST_HALVINGS + MCSA_PRECISION);
    middle->is_rational = false;
    return middle;
}

typedef struct {
    size_t count;
    const mcsa_expr *g, *w, *values;
} candidate;

static void require_root(void *context)
{
    const candidate *c = context;
    mcsa_algebra *algebra = (*c->g)->algebra;
    mcsa_substitution there = mcsa_substitution_open(algebra);
    for (size_t i = 0; i < c->count; i++) {
        MCSA_REQUIRE(algebra, c->values[i], "there is no simple root");
        mcsa_let(there, c->w[i], c->values[i]);
    }
    for (size_t i = 0; i < c->count; i++)
        MCSA_REQUIRE(algebra, mcsa_sign(mcsa_substituted(there, c->g[i])) == 0, "it is no root");
}

static bool is_root(mcsa_expr g, mcsa_expr w, mcsa_expr value, mcsa_interval where)
{
    mcsa_interval at = value ? mcsa_enclose(value, MCSA_EVERYWHERE) : where;
    return at.low >= where.low && at.high <= where.high &&
           mcsa_attempt(g->algebra, require_root, &(candidate){1, &g, &w, &value});
}

/* A statement about the error, such as sqrt(k) (w - log(2)), names the root. NULL if this one does
 * not. */
static mcsa_expr zero_of_subject(mcsa_proof *p)
{
    for (size_t i = 0; i < p->recursion->state_count; i++) {
        mcsa_expr w = p->recursion->states[i].symbol, f = p->subject,
                  slope = mcsa_linear_slope(f, w);
        if (!slope)
            slope = mcsa_linear_slope(f = mcsa_derivative(f, w), w);
        if (slope && mcsa_sign_if_known(slope) != 0) {
            mcsa_expr zero = mcsa_minus(w, mcsa_over(f, slope));
            return mcsa_is_constant(zero) ? zero : NULL;
        }
    }
    return NULL;
}

mcsa_expr mcsa_scalar_root(mcsa_proof *p, mcsa_expr g, mcsa_expr w, mcsa_interval where)
{
    mcsa_expr slope = mcsa_linear_slope(g, w);
    mcsa_expr guesses[] = {
        slope && !mcsa_is_zero(slope) ? mcsa_minus(w, mcsa_over(g, slope)) : NULL,
        mcsa_is_constant(p->claimed) ? p->claimed : NULL, p->algebra->zero, zero_of_subject(p)};
    for (size_t i = 0; i < MCSA_COUNT(guesses); i++)
        if (is_root(g, w, guesses[i], where))
            return guesses[i];
    const mcsa_real *root = bisected(p, g, w, where);
    mcsa_expr simple = root->is_rational ? NULL : simple_value_in(p->algebra, root);
    if (is_root(g, w, simple, where))
        return simple;
    MCSA_HYPOTHESIS(p, root->is_rational || mcsa_is_continuous(g, ON_UNKNOWNS));
    return mcsa_enclosed(p->algebra, root, where);
}

/* An upper bound on max |g|, at the point. The values go to `residual`. */
static double residual_at(const mcsa_mean_field *field, const mcsa_real *point, double *residual)
{
    double largest = 0;
    for (size_t i = 0; i < field->count; i++) {
        mcsa_interval value = mcsa_real_interval(
            mcsa_value_at(field->g[i], field->count, field->w, point, MCSA_PRECISION));
        residual[i] = value.low;
        largest = fmax(largest, fmax(-value.low, value.high));
    }
    return largest;
}

/* Newton's direction, in floating point. It need only point the right way. */
static void solve_for_step(mcsa_proof *p, const mcsa_mean_field *field, const mcsa_expr *jacobian,
                           const mcsa_real *point, double *step)
{
    size_t n = field->count;
    gsl_matrix_view slopes = gsl_matrix_view_array(MCSA_TAKE(p->algebra, double, n *n), n, n);
    gsl_vector_view x = gsl_vector_view_array(step, n);
    gsl_permutation order = {n, MCSA_TAKE(p->algebra, size_t, n)};
    for (size_t i = 0; i < n * n; i++)
        slopes.matrix.data[i] =
            mcsa_real_midpoint(mcsa_value_at(jacobian[i], n, field->w, point, MCSA_PRECISION));
    int sign;
    gsl_linalg_LU_decomp(&slopes.matrix, &order, &sign);
    for (size_t i = 0; i < n; i++)
        MCSA_HYPOTHESIS(p, isnormal(gsl_matrix_get(&slopes.matrix, i, i)));
    gsl_linalg_LU_svx(&slopes.matrix, &order, &x.vector);
}

/* Damped Newton steps. Gives the bound on the residual. */
static double approach_root(mcsa_proof *p, const mcsa_mean_field *field, const mcsa_expr *jacobian,
                            mcsa_real *point)
{
    size_t n = field->count;
    mcsa_real *next = mcsa_take_reals(p->algebra, n);
    double *step = MCSA_TAKE(p->algebra, double, 2 * n), size = residual_at(field, point, step);
    for (int steps = 0; steps < NEWTON_STEPS && size > ldexp(1, -ROOT_BITS); steps++) {
        solve_for_step(p, field, jacobian, point, step);
        for (int halvings = 0;; halvings++) {
            for (size_t i = 0; i < n; i++) {
                MCSA_HYPOTHESIS(p, isfinite(step[i]));
                set_double(&next[i], -ldexp(step[i], -halvings));
                fmpq_add(next[i].fraction, next[i].fraction, point[i].fraction);
            }
            if (residual_at(field, next, step + n) < size || halvings == NEWTON_STEPS / 4)
                break;
        }
        for (size_t i = 0; i < n; i++)
            mcsa_real_set(&point[i], &next[i]);
        size = residual_at(field, point, step);
    }
    return size;
}

const mcsa_expr *mcsa_jacobian(const mcsa_mean_field *field)
{
    size_t n = field->count;
    mcsa_expr *jacobian = MCSA_TAKE((*field->w)->algebra, mcsa_expr, n * n);
    for (size_t i = 0; i < n * n; i++) {
        MCSA_REQUIRE((*field->w)->algebra, mcsa_is_continuous(field->g[i / n], ON_UNKNOWNS),
                     "g has a jump");
        jacobian[i] = mcsa_derivative(field->g[i / n], field->w[i % n]);
    }
    return jacobian;
}

mcsa_expr mcsa_field_root(mcsa_proof *p, const mcsa_mean_field *field, const mcsa_expr *jacobian,
                          double least_slope)
{
    size_t n = field->count;
    mcsa_expr *values = MCSA_TAKE(p->algebra, mcsa_expr, n);
    for (size_t i = 0; i < n; i++)
        values[i] = p->algebra->zero;
    if (mcsa_attempt(p->algebra, require_root, &(candidate){n, field->g, field->w, values}))
        return *values;
    mcsa_real *point = mcsa_take_reals(p->algebra, n), *error = mcsa_take_reals(p->algebra, 1);
    double distance = 2 * approach_root(p, field, jacobian, point) / least_slope;
    MCSA_HYPOTHESIS(p, isfinite(distance));
    arb_set_d(error->ball, distance + ldexp(1, -ROOT_BITS));
    for (size_t i = 0; i < n; i++) {
        mcsa_real_get_ball(point[i].ball, &point[i], MCSA_PRECISION);
        arb_add_error(point[i].ball, error->ball);
        point[i].is_rational = false;
        values[i] = simple_value_in(p->algebra, &point[i]);
    }
    if (mcsa_attempt(p->algebra, require_root, &(candidate){n, field->g, field->w, values}))
        return *values;
    return mcsa_enclosed(p->algebra, point, field->domain);
}
