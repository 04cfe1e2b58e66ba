/* x(k + 1) - x(k) = B(k) x(k) + f(k), for large k.
 *
 * Chung's lemma (1954, Lemmas 1 to 4): if x(k + 1) = (1 - c/k^s) x(k) + d/k^t with c > 0, then x
 * follows d / (c k^(t-s)) for s < 1. For s = 1 it follows d / ((c - t + 1) k^(t-1)) if c > t - 1,
 * d log(k) / k^c if c = t - 1, and is O(k^-c) otherwise.
 *
 * In general x is the sum of three parts. A formal solution is found term by term, each from the
 * largest term of what is left of f. The response to the rest of f is bounded by the Stolz-Cesaro
 * theorem, since every order is monotone in the end. The start adds a multiple of the homogeneous
 * solution, which is the product of the factors 1 + B, and the multiple may be 0.
 *
 * For a matrix B = gamma(k) (B0 + o(1)), that product is at most C exp(lambda sum gamma), for any
 * lambda to the right of B0's eigenvalues, by Lyapunov's norm; so Jordan blocks need no care. If B0
 * is singular there is a slower time scale, and Chang's change of variables separates the two. */
#include "algebra/matrix.h"
#include "algebra/series.h"

/* Halvings of the search for lambda. It starts RATE_SPAN wide. */
enum { RATE_HALVINGS = 10, RATE_SPAN = 4 };

typedef struct {
    mcsa_algebra *algebra;
    size_t rows, columns;
    mcsa_asymptotic *entries;
} table;

static table zeros(mcsa_algebra *algebra, size_t rows, size_t columns)
{
    table t = {algebra, rows, columns, MCSA_TAKE(algebra, mcsa_asymptotic, rows * columns)};
    for (size_t i = 0; i < rows * columns; i++)
        t.entries[i].algebra = algebra;
    return t;
}

static table single(mcsa_asymptotic x)
{
    table t = zeros(x.algebra, 1, 1);
    *t.entries = x;
    return t;
}

static table part_of(table a, size_t first_row, size_t rows, size_t first_column, size_t columns)
{
    table t = zeros(a.algebra, rows, columns);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            MCSA_ENTRY(t, i, j) = MCSA_ENTRY(a, first_row + i, first_column + j);
    return t;
}

static table times_order(mcsa_exact_matrix m, mcsa_order order)
{
    table t = zeros(m.algebra, m.rows, m.columns);
    for (size_t i = 0; i < m.rows * m.columns; i++)
        t.entries[i] = mcsa_series_of(m.entries[i], order);
    return t;
}

static table combined(mcsa_asymptotic (*operate)(mcsa_asymptotic, mcsa_asymptotic), table a,
                      table b)
{
    table t = zeros(a.algebra, a.rows, a.columns);
    for (size_t i = 0; i < a.rows * a.columns; i++)
        t.entries[i] = operate(a.entries[i], b.entries[i]);
    return t;
}

static table plus(table a, table b)
{
    return combined(mcsa_series_plus, a, b);
}

static table minus(table a, table b)
{
    return combined(mcsa_series_minus, a, b);
}

static table times(table a, table b)
{
    table t = zeros(a.algebra, a.rows, b.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t l = 0; l < a.columns; l++)
            for (size_t j = 0; j < b.columns && mcsa_size_of(MCSA_ENTRY(a, i, l)); j++)
                MCSA_ENTRY(t, i, j) =
                    mcsa_series_plus(MCSA_ENTRY(t, i, j),
                                     mcsa_series_times(MCSA_ENTRY(a, i, l), MCSA_ENTRY(b, l, j)));
    return t;
}

static table give_or_take(table a, mcsa_order error)
{
    table t = zeros(a.algebra, a.rows, a.columns);
    for (size_t i = 0; i < a.rows * a.columns; i++)
        t.entries[i] = mcsa_series_plus(a.entries[i], mcsa_big_o(a.algebra, error));
    return t;
}

static mcsa_order size_of(table a)
{
    mcsa_order size = NULL;
    for (size_t i = 0; i < a.rows * a.columns; i++)
        size = mcsa_larger_order(size, mcsa_size_of(a.entries[i]));
    return size;
}

/* The coefficients of the largest order. There are none if a remainder is as large. */
static mcsa_exact_matrix leading(table a, mcsa_order size)
{
    mcsa_exact_matrix m = mcsa_zero_matrix(a.algebra, a.rows, a.columns);
    for (size_t i = 0; m.entries && i < a.rows * a.columns; i++)
        if (mcsa_order_compare(a.entries[i].remainder, size) < 0)
            m.entries[i] = mcsa_coefficient_of(a.entries[i], size);
        else
            m.entries = NULL;
    return m;
}

/* x(k + 1) - x(k) - B x(k) = x(k) times this, for x of that order. */
static table operator_on(table B, mcsa_order order)
{
    table change = zeros(B.algebra, B.rows, B.rows);
    mcsa_asymptotic relative = mcsa_relative_change(order);
    for (size_t i = 0; i < B.rows; i++)
        MCSA_ENTRY(change, i, i) = relative;
    table M = minus(change, B);
    if (B.rows == 1)
        *M.entries = mcsa_settled(*M.entries);
    return M;
}

typedef struct {
    mcsa_order order;
    table action;
} response;

/* The order of x that answers a term of f. Usually it is f over the operator's size. At resonance
 * it is k f, or else k f log k, and so on. */
static response response_to(table B, mcsa_order f)
{
    mcsa_algebra *algebra = B.algebra;
    mcsa_order rate = size_of(operator_on(B, f)), resonant = f;
    for (size_t tried = 0; tried < MCSA_LEVELS; tried++) {
        mcsa_order divisor = tried == 0 ? rate : size_of(B);
        if (tried >= 2)
            resonant = mcsa_order_times(resonant, mcsa_order_power(tried - 2, algebra->one));
        else if (!divisor)
            continue;
        response r = {.order = tried >= 2 ? resonant : mcsa_order_over(f, divisor)};
        r.action = operator_on(B, r.order);
        mcsa_order size = size_of(r.action);
        if (mcsa_order_compare(mcsa_order_times(r.order, size), f) == 0 &&
            leading(r.action, size).entries)
            return r;
    }
    mcsa_give_up(algebra, "a term is lost in a remainder");
}

typedef struct {
    table terms;
    mcsa_order left; /* of f */
    size_t count;
    mcsa_order *orders;
} formal_solution;

static formal_solution solve_formally(table B, table f)
{
    mcsa_algebra *algebra = B.algebra;
    formal_solution x = {zeros(algebra, B.rows, 1),
                         .orders = MCSA_TAKE(algebra, mcsa_order, (size_t)algebra->series_terms)};
    for (; (x.left = size_of(f)) && x.count < (size_t)algebra->series_terms; x.count++) {
        mcsa_exact_matrix wanted = leading(f, x.left);
        if (!wanted.entries)
            break;
        response r = response_to(B, x.left);
        mcsa_exact_matrix found = mcsa_matrix_solve(leading(r.action, size_of(r.action)), wanted);
        if (!found.entries)
            break;
        x.orders[x.count] = r.order;
        x.terms = plus(x.terms, times_order(found, r.order));
        f = minus(f, times(r.action, times_order(found, r.order)));
    }
    return x;
}

static mcsa_order error_of(table B, formal_solution x)
{
    return x.left ? response_to(B, x.left).order : NULL;
}

/* The error is bounded with |1 + b|, which `size_less_one` gives. */
static mcsa_asymptotic particular(mcsa_asymptotic b, mcsa_asymptotic size_less_one,
                                  mcsa_asymptotic f)
{
    formal_solution x = solve_formally(single(b), single(f));
    return *give_or_take(x.terms, error_of(single(size_less_one), x)).entries;
}

mcsa_asymptotic mcsa_particular_solution(mcsa_asymptotic b, mcsa_asymptotic f)
{
    return particular(b, b, f);
}

static mcsa_asymptotic indefinite_sum(mcsa_asymptotic f)
{
    return mcsa_particular_solution(mcsa_big_o(f.algebra, NULL), f);
}

mcsa_asymptotic mcsa_homogeneous_solution(mcsa_asymptotic b)
{
    return mcsa_series_exp(
        indefinite_sum(mcsa_series_log(mcsa_series_plus(mcsa_series_constant(b.algebra->one), b))));
}

/* x / h moves by f / h. So if x is on the side of 0 to which f pushes it, x / h stays off 0. */
static mcsa_interval range_of_constant(mcsa_asymptotic f, mcsa_interval x)
{
    if (x.low < 0 && x.high > 0)
        return mcsa_between(-INFINITY, INFINITY);
    int side = x.low >= 0 ? 1 : -1, push = mcsa_final_sign(f);
    mcsa_interval range = side == 1 ? mcsa_between(0, INFINITY) : mcsa_between(-INFINITY, 0);
    range.nonzero = push == side || (push == 0 && x.nonzero);
    return range;
}

static mcsa_asymptotic solve_scalar(mcsa_asymptotic b, mcsa_asymptotic f, mcsa_interval sign_of_x)
{
    mcsa_algebra *algebra = b.algebra;
    mcsa_asymptotic factor = mcsa_settled(mcsa_series_plus(mcsa_series_constant(algebra->one), b));
    int sign = mcsa_final_sign(factor);
    mcsa_asymptotic size_less_one = b;
    if (sign == -1)
        size_less_one = mcsa_series_minus(mcsa_series_constant(mcsa_integer(algebra, -1)), factor);
    if (sign == MCSA_SIGN_UNKNOWN) { /* a factor that vanishes is at most 1/2 in the end */
        MCSA_REQUIRE(algebra, mcsa_order_trend(factor.remainder) < 0, "a coefficient has no limit");
        size_less_one = mcsa_series_constant(mcsa_ratio(algebra, -1, 2));
    }
    mcsa_asymptotic x = particular(b, size_less_one, f);
    if (sign == 0)
        return x;
    mcsa_asymptotic h = mcsa_homogeneous_solution(size_less_one);
    if (sign != 1 || h.count == 0 || mcsa_order_compare(mcsa_size_of(h), x.remainder) <= 0)
        return mcsa_series_plus(x, mcsa_big_o(algebra, mcsa_size_of(h)));
    bool dominates = mcsa_order_compare(mcsa_size_of(h), mcsa_size_of(x)) > 0;
    mcsa_interval range =
        dominates ? range_of_constant(f, sign_of_x) : mcsa_between(-INFINITY, INFINITY);
    return mcsa_series_plus(x, mcsa_series_scaled(mcsa_enclosed(algebra, NULL, range), h));
}

/* With steps that do not shrink, lambda is a factor less 1, and a circle takes the line's place. */
static bool is_above_spectrum(mcsa_monic p, bool geometric, mcsa_expr lambda)
{
    if (!geometric)
        return mcsa_roots_left_of(p, lambda) > 0;
    mcsa_expr radius = mcsa_plus_integer(lambda, 1);
    return mcsa_sign(radius) > 0 &&
           mcsa_roots_within(mcsa_shifted(p, mcsa_integer(lambda->algebra, -1)), radius) > 0;
}

/* The least lambda that is tried and serves: 0, or the rate of a term of the formal solution. With
 * parameters, any other would only cut their range where nothing happens. */
static mcsa_expr homogeneous_rate(mcsa_exact_matrix B0, mcsa_order gamma, formal_solution x)
{
    mcsa_algebra *algebra = B0.algebra;
    mcsa_monic p = mcsa_characteristic(B0);
    bool geometric = mcsa_order_trend(gamma) == 0, fixed = true;
    mcsa_expr lambda = is_above_spectrum(p, geometric, algebra->zero) ? algebra->zero : NULL;
    for (size_t i = 0; i < x.count; i++) {
        mcsa_asymptotic change = mcsa_relative_change(x.orders[i]);
        if (mcsa_order_compare(mcsa_size_of(change), gamma) != 0)
            continue;
        mcsa_expr rate = mcsa_coefficient_of(change, gamma);
        if ((!lambda || mcsa_compare(rate, lambda) < 0) && is_above_spectrum(p, geometric, rate))
            lambda = rate;
    }
    MCSA_REQUIRE(algebra, lambda, "the matrix of the moments is not stable");
    for (size_t i = 0; i < p.degree; i++)
        fixed &= !p.coefficients[i]->depends;
    mcsa_expr step = mcsa_ratio(algebra, geometric ? 1 : RATE_SPAN, 2);
    for (int i = 0; fixed && !lambda->depends && i < RATE_HALVINGS;
         i++, step = mcsa_scaled(step, 1, 2))
        if (is_above_spectrum(p, geometric, mcsa_minus(lambda, step)))
            lambda = mcsa_minus(lambda, step);
    return lambda;
}

/* Let t be the sum of gamma. As lambda is strictly beyond the eigenvalues, the product is
 * O(exp((lambda - epsilon) t)), and so O(exp(lambda t - sqrt(t))). */
static table solve_one_scale(table B, mcsa_exact_matrix B0, mcsa_order gamma, table f)
{
    mcsa_algebra *algebra = B.algebra;
    formal_solution x = solve_formally(B, f);
    mcsa_order start = mcsa_order_one(algebra);
    if (!mcsa_is_summable(gamma)) {
        mcsa_expr lambda = homogeneous_rate(B0, gamma, x);
        if (mcsa_order_trend(gamma) == 0)
            lambda = mcsa_function_of(MCSA_LOG, mcsa_plus_integer(lambda, 1));
        mcsa_series_term t = *indefinite_sum(mcsa_series_of(algebra->one, gamma)).terms;
        start = mcsa_order_times(
            mcsa_order_exponential(mcsa_times(lambda, t.coefficient), t.order),
            mcsa_order_exponential(mcsa_integer(algebra, -1),
                                   mcsa_order_raised(t.order, mcsa_ratio(algebra, 1, 2))));
    }
    return give_or_take(x.terms, mcsa_larger_order(error_of(B, x), start));
}

/* Of a finite sum of terms. */
static table difference_of(table L)
{
    table t = zeros(L.algebra, L.rows, L.columns);
    for (size_t i = 0; i < L.rows * L.columns; i++)
        for (const mcsa_series_term *term = L.entries[i].terms;
             term < L.entries[i].terms + L.entries[i].count; term++)
            t.entries[i] = mcsa_series_plus(
                t.entries[i], mcsa_series_times(mcsa_series_of(term->coefficient, term->order),
                                                mcsa_relative_change(term->order)));
    return t;
}

static table solve(table B, table f, const mcsa_interval *signs);

/* The first n unknowns, u, are fast, and the rest, v, are slow. Then y = u - L v is free of v if
 *
 *     B11 L + B12 - (L(k + 1) - L(k)) - L(k + 1) (B21 L + B22) = 0.
 *
 * L is found term by term. The fast part is stable, so a true L is within the residual over gamma,
 * as long as that bound itself changes more slowly than the fast part. */
static table solve_two_scales(table B, size_t n, mcsa_order gamma, table f)
{
    mcsa_algebra *algebra = B.algebra;
    size_t m = B.rows - n;
    table B11 = part_of(B, 0, n, 0, n), B12 = part_of(B, 0, n, n, m), B21 = part_of(B, n, m, 0, n),
          B22 = part_of(B, n, m, n, m);
    mcsa_exact_matrix fast = leading(B11, gamma);
    MCSA_REQUIRE(
        algebra,
        is_above_spectrum(mcsa_characteristic(fast), mcsa_order_trend(gamma) == 0, algebra->zero),
        "the matrix of the moments is not stable");
    table L = zeros(algebra, n, m), later;
    mcsa_order error = NULL;
    for (int terms = 0;; terms++) {
        table change = difference_of(L);
        later = plus(L, change);
        table residual =
            minus(minus(plus(times(B11, L), B12), change), times(later, plus(times(B21, L), B22)));
        mcsa_order size = size_of(residual);
        error = size ? mcsa_order_over(size, gamma) : NULL;
        if (!size || terms + 1 == algebra->series_terms || !leading(residual, size).entries)
            break;
        L = minus(L, times_order(mcsa_matrix_solve(fast, leading(residual, size)), error));
    }
    MCSA_REQUIRE(algebra, mcsa_order_trend(error) < 0, "the time scales do not separate");
    if (!error || !mcsa_order_exponent(error))
        error = mcsa_order_power(0, mcsa_integer(algebra, -algebra->series_terms));
    L = give_or_take(L, error);
    later = give_or_take(later, error);
    table f2 = part_of(f, n, m, 0, 1), x = zeros(algebra, n + m, 1);
    table y =
        solve(minus(B11, times(later, B21)), minus(part_of(f, 0, n, 0, 1), times(later, f2)), NULL);
    table v = solve(plus(B22, times(B21, L)), plus(f2, times(B21, y)), NULL),
          u = plus(y, times(L, v));
    for (size_t i = 0; i < n + m; i++)
        x.entries[i] = i < n ? u.entries[i] : v.entries[i - n];
    return x;
}

/* Columns that span the range of B0, and then columns that span its kernel. Gives the rank. */
static size_t fast_and_slow_basis(mcsa_exact_matrix B0, mcsa_exact_matrix basis)
{
    size_t n = B0.rows, *pivots = MCSA_TAKE(B0.algebra, size_t, n);
    mcsa_exact_matrix reduced = mcsa_matrix_product(mcsa_identity(B0.algebra, n), B0);
    size_t rank = mcsa_row_reduce(reduced, pivots);
    for (size_t column = 0, fast = 0, slow = rank; column < n; column++) {
        if (fast < rank && pivots[fast] == column) {
            for (size_t i = 0; i < n; i++)
                MCSA_ENTRY(basis, i, fast) = MCSA_ENTRY(B0, i, column);
            fast++;
            continue;
        }
        for (size_t r = 0; r < fast; r++)
            MCSA_ENTRY(basis, pivots[r], slow) = mcsa_negated(MCSA_ENTRY(reduced, r, column));
        MCSA_ENTRY(basis, column, slow++) = B0.algebra->one;
    }
    return rank;
}

static table solve_block(table B, table f)
{
    mcsa_algebra *algebra = B.algebra;
    mcsa_order gamma = size_of(B), one = mcsa_order_one(algebra);
    mcsa_exact_matrix B0 = leading(B, gamma), basis = mcsa_zero_matrix(algebra, B.rows, B.rows);
    MCSA_REQUIRE(algebra, B0.entries && mcsa_order_trend(gamma) <= 0, "a coefficient has no limit");
    size_t rank = fast_and_slow_basis(B0, basis);
    if (rank == B.rows || mcsa_is_summable(gamma))
        return solve_one_scale(B, B0, gamma, f);
    mcsa_exact_matrix inverse = mcsa_matrix_solve(basis, mcsa_identity(algebra, B.rows));
    MCSA_REQUIRE(algebra,
                 rank > 0 && inverse.entries &&
                     mcsa_order_trend(mcsa_order_times(gamma, mcsa_order_power(0, algebra->one))) >
                         0,
                 "the time scales do not separate");
    table to = times_order(inverse, one), from = times_order(basis, one);
    return times(from, solve_two_scales(times(to, times(B, from)), rank, gamma, times(to, f)));
}

static void mark_needs(table B, size_t i, bool *needs)
{
    needs[i] = true;
    for (size_t j = 0; j < B.rows; j++)
        if (!needs[j] && mcsa_size_of(MCSA_ENTRY(B, i, j)))
            mark_needs(B, j, needs);
}

/* Solves the unknowns that need each other and the first, after all else that they need. */
static void solve_component(table B, table f, const mcsa_interval *signs, const bool *needs,
                            size_t first, mcsa_asymptotic *x)
{
    size_t n = B.rows, count = 0, *members = MCSA_TAKE(B.algebra, size_t, n);
    for (size_t j = 0; j < n; j++)
        if (needs[first * n + j] && needs[j * n + first])
            members[count++] = j;
        else if (needs[first * n + j] && !x[j].algebra)
            solve_component(B, f, signs, needs, j, x);
    table block = zeros(B.algebra, count, count), forcing = zeros(B.algebra, count, 1);
    for (size_t r = 0; r < count; r++) {
        forcing.entries[r] = f.entries[members[r]];
        for (size_t j = 0; j < n; j++)
            if (x[j].algebra)
                forcing.entries[r] = mcsa_series_plus(
                    forcing.entries[r], mcsa_series_times(MCSA_ENTRY(B, members[r], j), x[j]));
        for (size_t c = 0; c < count; c++)
            MCSA_ENTRY(block, r, c) = MCSA_ENTRY(B, members[r], members[c]);
    }
    mcsa_interval sign = signs ? signs[first] : mcsa_between(-INFINITY, INFINITY);
    table solved = count == 1 ? single(solve_scalar(*block.entries, *forcing.entries, sign))
                              : solve_block(block, forcing);
    for (size_t r = 0; r < count; r++)
        x[members[r]] = solved.entries[r];
}

static table solve(table B, table f, const mcsa_interval *signs)
{
    size_t n = B.rows;
    mcsa_spend(B.algebra, (double)(n * n * n) / 64);
    bool *needs = MCSA_TAKE(B.algebra, bool, n *n);
    table x = {B.algebra, n, 1, MCSA_TAKE(B.algebra, mcsa_asymptotic, n)};
    for (size_t i = 0; i < n; i++)
        mark_needs(B, i, needs + i * n);
    for (size_t i = 0; i < n; i++)
        if (!x.entries[i].algebra)
            solve_component(B, f, signs, needs, i, x.entries);
    return x;
}

mcsa_asymptotic *mcsa_solve_recurrence(size_t n, const mcsa_asymptotic *B, const mcsa_asymptotic *f,
                                       const mcsa_interval *signs)
{
    return solve((table){f->algebra, n, n, (mcsa_asymptotic *)B},
                 (table){f->algebra, n, 1, (mcsa_asymptotic *)f}, signs)
        .entries;
}
