#include "algebra/real.h"

#include <stdlib.h>

#include "io/number.h"

typedef struct {
    size_t count;
    mcsa_real at[];
} real_array;

static void release(void *object)
{
    real_array *array = object;
    for (size_t i = 0; i < array->count; i++)
        mcsa_real_release(&array->at[i]);
    free(array);
}

mcsa_real *mcsa_reals(mcsa_arena *arena, size_t count)
{
    real_array *array =
        mcsa_adopt(arena, calloc(1, sizeof *array + count * sizeof *array->at), release);
    if (!array)
        return NULL;
    for (array->count = 0; array->count < count; array->count++)
        mcsa_real_set_ratio(&array->at[array->count], 0, 1);
    return array->at;
}

void mcsa_real_set_fraction(mcsa_real *out, const fmpq_t fraction)
{
    out->is_rational = true;
    fmpq_set(out->fraction, fraction);
}

void mcsa_real_set_ratio(mcsa_real *out, slong above, ulong below)
{
    out->is_rational = true;
    fmpq_set_si(out->fraction, above, below);
}

void mcsa_real_set_ball(mcsa_real *out, const arb_t ball)
{
    out->is_rational = arb_is_int(ball) && arf_cmpabs_2exp_si(arb_midref(ball), FLINT_BITS) < 0;
    if (out->is_rational)
        arf_get_fmpq(out->fraction, arb_midref(ball));
    else
        arb_set(out->ball, ball);
}

void mcsa_real_set(mcsa_real *out, const mcsa_real *x)
{
    if (x->is_rational)
        mcsa_real_set_fraction(out, x->fraction);
    else
        mcsa_real_set_ball(out, x->ball);
}

static void set_decimal(fmpq_t out, const char *text)
{
    char digits[sizeof(mcsa_digits)], *end = digits;
    long exponent = 0;
    for (bool after_point = false; *text && *text != 'e'; text++) {
        if (*text != '.') {
            *end++ = *text;
            exponent -= after_point;
        }
        after_point |= *text == '.';
    }
    *end = '\0';
    exponent += *text ? strtol(text + 1, NULL, 10) : 0;
    fmpz_t whole;
    fmpz_init(whole);
    fmpz_set_str(whole, digits, 10);
    fmpq_set_si(out, 10, 1);
    fmpq_pow_si(out, out, exponent);
    fmpq_mul_fmpz(out, out, whole);
    fmpz_clear(whole);
}

void mcsa_real_set_literal(mcsa_real *out, double literal, slong precision)
{
    out->is_rational = isfinite(literal) && literal != M_PI && literal != M_E;
    if (out->is_rational) {
        int digits = 15;
        for (double back = NAN; digits < 17; digits++)
            if (mcsa_read_number(mcsa_rounded(literal, digits).text, &back) && back == literal)
                break;
        set_decimal(out->fraction, mcsa_rounded(literal, digits).text);
    } else if (isfinite(literal)) {
        (literal == M_PI ? arb_const_pi : arb_const_e)(out->ball, precision);
    } else {
        arb_indeterminate(out->ball);
    }
}

void mcsa_real_get_ball(arb_t out, const mcsa_real *x, slong precision)
{
    if (x->is_rational)
        arb_set_fmpq(out, x->fraction, precision);
    else
        arb_set(out, x->ball);
}

double mcsa_real_midpoint(const mcsa_real *x)
{
    MCSA_BALL(ball);
    mcsa_real_get_ball(ball, x, MCSA_PRECISION);
    return arb_is_finite(ball) ? arf_get_d(arb_midref(ball), ARF_RND_NEAR) : NAN;
}

double mcsa_real_radius(const mcsa_real *x)
{
    return x->is_rational ? 0 : mag_get_d(arb_radref(x->ball));
}

int mcsa_real_compare(const mcsa_real *a, const mcsa_real *b, slong precision)
{
    if (a->is_rational && b->is_rational) {
        int order = fmpq_cmp(a->fraction, b->fraction);
        return (order > 0) - (order < 0);
    }
    MCSA_BALL(x);
    MCSA_BALL(y);
    mcsa_real_get_ball(x, a, precision);
    mcsa_real_get_ball(y, b, precision);
    if (arb_overlaps(x, y))
        return arb_eq(x, y) ? 0 : MCSA_SIGN_UNKNOWN;
    return arb_gt(x, y) ? 1 : -1;
}

static void ball_function(arb_t out, mcsa_function f, const arb_t a, slong precision)
{
    static void (*const functions[])(arb_t, const arb_t, slong) = {
        [MCSA_SIN] = arb_sin,     [MCSA_COS] = arb_cos,          [MCSA_EXP] = arb_exp,
        [MCSA_EXPM1] = arb_expm1, [MCSA_LOG] = arb_log,          [MCSA_LOG1P] = arb_log1p,
        [MCSA_TAN] = arb_tan,     [MCSA_ASIN] = arb_asin,        [MCSA_ACOS] = arb_acos,
        [MCSA_ATAN] = arb_atan,   [MCSA_SINH] = arb_sinh,        [MCSA_COSH] = arb_cosh,
        [MCSA_TANH] = arb_tanh,   [MCSA_ERFC] = arb_hypgeom_erfc};
    if (f == MCSA_LOG2 || f == MCSA_LOG10) {
        arb_log_base_ui(out, a, f == MCSA_LOG2 ? 2 : 10, precision);
    } else if (f == MCSA_CBRT && arb_is_zero(a)) { /* Arb leaves it undefined */
        arb_zero(out);
    } else if (f == MCSA_CBRT) {
        slong sign = arb_is_negative(a) ? -1 : 1;
        arb_mul_si(out, a, sign, precision);
        arb_root_ui(out, out, 3, precision);
        arb_mul_si(out, out, sign, precision);
    } else {
        functions[f](out, a, precision);
    }
}

static void set_truth(arb_t out, bool surely, bool surely_not)
{
    if (surely || surely_not)
        arb_set_si(out, surely);
    else
        arb_unit_interval(out);
}

static void ball_choice(arb_t out, bool when, const arb_t condition, const arb_t value,
                        slong precision)
{
    MCSA_BALL(zero);
    if (!arb_is_zero(condition) && !arb_is_nonzero(condition))
        arb_union(out, value, zero, precision);
    else
        arb_set(out, (arb_is_nonzero(condition) != 0) == when ? value : zero);
}

void mcsa_ball_operate(arb_t out, formula_op op, uint32_t which, const arb_t a, const arb_t b,
                       slong precision)
{
    static void (*const binary[OP_LESS])(arb_t, const arb_t, const arb_t, slong) = {
        [OP_ADD] = arb_add,   [OP_MULTIPLY] = arb_mul, [OP_DIVIDE] = arb_div,
        [OP_POWER] = arb_pow, [OP_MIN] = arb_min,      [OP_MAX] = arb_max};
    if (!arb_is_finite(a) || (op < OP_WHEN && !arb_is_finite(b)) ||
        (op > OP_UNLESS && op < OP_ABS)) {
        arb_indeterminate(out);
        return;
    }
    switch (op) {
    case OP_LESS:
        set_truth(out, arb_lt(a, b), arb_ge(a, b));
        break;
    case OP_AT_MOST:
        set_truth(out, arb_le(a, b), arb_gt(a, b));
        break;
    case OP_EQUAL:
        set_truth(out, arb_eq(a, b), arb_ne(a, b));
        break;
    case OP_WHEN:
    case OP_UNLESS:
        ball_choice(out, op == OP_WHEN, a, b, precision);
        break;
    case OP_ABS:
        arb_abs(out, a);
        break;
    case OP_SIGN:
        arb_sgn(out, a);
        break;
    case OP_FLOOR:
        arb_floor(out, a, precision);
        break;
    case OP_SQRT:
        arb_sqrt(out, a, precision);
        break;
    case OP_SIGMOID:
        arb_neg(out, a);
        arb_exp(out, out, precision);
        arb_add_ui(out, out, 1, precision);
        arb_inv(out, out, precision);
        break;
    case OP_SOFTPLUS:
        arb_exp(out, a, precision);
        arb_log1p(out, out, precision);
        break;
    case OP_FUNCTION:
        ball_function(out, (mcsa_function)which, a, precision);
        break;
    default:
        binary[op](out, a, b, precision);
    }
}

/* a^(above / below), if that is a fraction of a size that is worth keeping. */
static bool rational_power(fmpq_t out, const fmpq_t a, const fmpz_t above, const fmpz_t below,
                           slong precision)
{
    if (fmpz_bits(above) > 16 || fmpz_bits(below) > 16)
        return false;
    slong p = fmpz_get_si(above), q = fmpz_get_si(below);
    if ((q > 1 && fmpq_sgn(a) < 0) || (p < 0 && fmpq_is_zero(a)) ||
        ((slong)fmpq_height_bits(a) - 1) * labs(p) > q * precision)
        return false;
    fmpq_t root, back;
    fmpq_init(root);
    fmpq_init(back);
    fmpz_root(fmpq_numref(root), fmpq_numref(a), q);
    fmpz_root(fmpq_denref(root), fmpq_denref(a), q);
    fmpq_pow_si(back, root, q);
    bool exact = fmpq_equal(back, a);
    if (exact)
        fmpq_pow_si(out, root, p);
    fmpq_clear(root);
    fmpq_clear(back);
    return exact;
}

/* False if the result is not a fraction; `out` is then untouched. */
static bool rational_operate(fmpq_t out, formula_op op, const fmpq_t a, const fmpq_t b,
                             slong precision)
{
    static const fmpz_t one = {1}, two = {2};
    switch (op) {
    case OP_ADD:
        fmpq_add(out, a, b);
        return true;
    case OP_MULTIPLY:
        fmpq_mul(out, a, b);
        return true;
    case OP_DIVIDE:
        if (fmpq_is_zero(b))
            return false;
        fmpq_div(out, a, b);
        return true;
    case OP_POWER:
        return rational_power(out, a, fmpq_numref(b), fmpq_denref(b), precision);
    case OP_SQRT:
        return rational_power(out, a, one, two, precision);
    case OP_LESS:
    case OP_AT_MOST:
    case OP_EQUAL:
        fmpq_set_si(out, (slong)mcsa_operate(op, 0, fmpq_cmp(a, b), 0), 1);
        return true;
    case OP_ABS:
        fmpq_abs(out, a);
        return true;
    case OP_SIGN:
        fmpq_set_si(out, fmpq_sgn(a), 1);
        return true;
    case OP_FLOOR:
        fmpz_fdiv_q(fmpq_numref(out), fmpq_numref(a), fmpq_denref(a));
        fmpz_one(fmpq_denref(out));
        return true;
    default:
        return false;
    }
}

/* Where one operand is the result, whatever the other is, it stays exact. NULL elsewhere. */
static const mcsa_real *passed_through(formula_op op, const mcsa_real *a, const mcsa_real *b,
                                       slong precision)
{
    static const mcsa_real zero = {.is_rational = true, .fraction = {{0, 1}}};
    if ((op == OP_WHEN || op == OP_UNLESS) && a->is_rational)
        return mcsa_real_is_zero(a) == (op == OP_UNLESS) ? b : &zero;
    if (op != OP_MIN && op != OP_MAX)
        return NULL;
    int order = mcsa_real_compare(a, b, precision);
    if (order == MCSA_SIGN_UNKNOWN)
        return NULL;
    return (order < 0) == (op == OP_MIN) ? a : b;
}

void mcsa_real_operate(mcsa_real *out, formula_op op, uint32_t which, const mcsa_real *a,
                       const mcsa_real *b, slong precision)
{
    b = op < OP_ABS ? b : a;
    if (a->is_rational && b->is_rational &&
        rational_operate(out->fraction, op, a->fraction, b->fraction, precision)) {
        out->is_rational = (slong)fmpq_height_bits(out->fraction) <= precision;
        if (!out->is_rational)
            arb_set_fmpq(out->ball, out->fraction, precision);
        return;
    }
    const mcsa_real *operand = passed_through(op, a, b, precision);
    if (operand) {
        mcsa_real_set(out, operand);
        return;
    }
    MCSA_BALL(x);
    MCSA_BALL(y);
    mcsa_real_get_ball(x, a, precision);
    mcsa_real_get_ball(y, b, precision);
    mcsa_ball_operate(x, op, which, x, y, precision);
    mcsa_real_set_ball(out, x);
}

void mcsa_real_add_product(mcsa_real *sum, const mcsa_real *a, const mcsa_real *b, slong precision)
{
    if (!sum->is_rational && !a->is_rational && !b->is_rational) {
        arb_addmul(sum->ball, a->ball, b->ball, precision);
        return;
    }
    MCSA_REAL(product);
    mcsa_real_operate(&product, OP_MULTIPLY, 0, a, b, precision);
    mcsa_real_operate(sum, OP_ADD, 0, sum, &product, precision);
}

mcsa_real *mcsa_constant_values(mcsa_arena *arena, const formula_graph *graph)
{
    mcsa_real *values = mcsa_reals(arena, graph->count);
    for (node_id id = 0; values && id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        if (node.op == OP_CONSTANT)
            mcsa_real_set_literal(&values[id], node.value, MCSA_PRECISION);
        else if (!node.depends)
            mcsa_real_operate(&values[id], node.op, node.which, &values[node.a], &values[node.b],
                              MCSA_PRECISION);
    }
    return values;
}
