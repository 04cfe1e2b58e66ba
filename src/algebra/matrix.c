#include "algebra/matrix.h"

mcsa_exact_matrix mcsa_zero_matrix(mcsa_algebra *algebra, size_t rows, size_t columns)
{
    mcsa_exact_matrix m = {algebra, rows, columns, MCSA_TAKE(algebra, mcsa_expr, rows * columns)};
    for (size_t i = 0; i < rows * columns; i++)
        m.entries[i] = algebra->zero;
    return m;
}

mcsa_exact_matrix mcsa_identity(mcsa_algebra *algebra, size_t n)
{
    mcsa_exact_matrix m = mcsa_zero_matrix(algebra, n, n);
    for (size_t i = 0; i < n; i++)
        MCSA_ENTRY(m, i, i) = algebra->one;
    return m;
}

mcsa_exact_matrix mcsa_matrix_product(mcsa_exact_matrix a, mcsa_exact_matrix b)
{
    mcsa_exact_matrix m = mcsa_zero_matrix(a.algebra, a.rows, b.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t l = 0; l < a.columns; l++)
            for (size_t j = 0; j < b.columns && !mcsa_is_zero(MCSA_ENTRY(a, i, l)); j++)
                MCSA_ENTRY(m, i, j) = mcsa_plus(
                    MCSA_ENTRY(m, i, j), mcsa_times(MCSA_ENTRY(a, i, l), MCSA_ENTRY(b, l, j)));
    return m;
}

/* FLINT's own matrices are much faster, but hold only fractions. */
static void release_fractions(void *matrix)
{
    fmpq_mat_clear(matrix);
}

static fmpq_mat_struct *as_fractions(mcsa_exact_matrix a)
{
    ulong bits = 1;
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        if (!mcsa_is_rational(a.entries[i]))
            return NULL;
        bits = mcsa_max(bits, fmpq_height_bits(a.entries[i]->fraction));
    }
    /* Multimodular elimination takes n^3 steps for each word of a determinant. */
    double n = (double)a.rows;
    mcsa_spend(a.algebra, n * n * (double)a.columns * (1 + n * (double)bits / FLINT_BITS) / 100);
    fmpq_mat_struct *m = MCSA_TAKE(a.algebra, fmpq_mat_struct, 1);
    fmpq_mat_init(m, (slong)a.rows, (slong)a.columns);
    MCSA_REQUIRE(a.algebra, mcsa_adopt(a.algebra->arena, m, release_fractions), "out of memory");
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            fmpq_set(fmpq_mat_entry(m, (slong)i, (slong)j), MCSA_ENTRY(a, i, j)->fraction);
    return m;
}

/* A fraction is preferred as a pivot, since no value of a parameter makes it 0. */
static size_t pivot_row(mcsa_exact_matrix a, size_t first, size_t column)
{
    for (size_t i = first; i < a.rows; i++)
        if (mcsa_is_rational(MCSA_ENTRY(a, i, column)) && !mcsa_is_zero(MCSA_ENTRY(a, i, column)))
            return i;
    while (first < a.rows && mcsa_sign(MCSA_ENTRY(a, first, column)) == 0)
        first++;
    return first;
}

static void clear_column(mcsa_exact_matrix a, size_t row, size_t from, size_t column)
{
    mcsa_expr pivot = MCSA_ENTRY(a, from, column);
    for (size_t j = column; j < a.columns; j++) {
        mcsa_expr entry = MCSA_ENTRY(a, from, j);
        MCSA_ENTRY(a, from, j) = MCSA_ENTRY(a, row, j);
        MCSA_ENTRY(a, row, j) = mcsa_is_zero(entry) ? entry : mcsa_over(entry, pivot);
    }
    for (size_t i = 0; i < a.rows; i++) {
        mcsa_expr factor = MCSA_ENTRY(a, i, column);
        for (size_t j = column; i != row && !mcsa_is_zero(factor) && j < a.columns; j++)
            if (!mcsa_is_zero(MCSA_ENTRY(a, row, j)))
                MCSA_ENTRY(a, i, j) =
                    mcsa_minus(MCSA_ENTRY(a, i, j), mcsa_times(factor, MCSA_ENTRY(a, row, j)));
    }
}

size_t mcsa_row_reduce(mcsa_exact_matrix a, size_t *pivots)
{
    fmpq_mat_struct *fractions = as_fractions(a);
    if (fractions) {
        fmpq_mat_rref(fractions, fractions);
        for (size_t i = 0; i < a.rows * a.columns; i++) {
            const fmpq *entry =
                fmpq_mat_entry(fractions, (slong)(i / a.columns), (slong)(i % a.columns));
            a.entries[i] = fmpq_is_zero(entry) ? a.algebra->zero : mcsa_rational(a.algebra, entry);
        }
    }
    size_t rank = 0;
    for (size_t column = 0; column < a.columns && rank < a.rows; column++) {
        size_t from = pivot_row(a, rank, column);
        if (from == a.rows)
            continue;
        if (!fractions)
            clear_column(a, rank, from, column);
        pivots[rank++] = column;
    }
    return rank;
}

mcsa_exact_matrix mcsa_matrix_solve(mcsa_exact_matrix a, mcsa_exact_matrix b)
{
    size_t n = a.rows, *pivots = MCSA_TAKE(a.algebra, size_t, n);
    mcsa_exact_matrix both = mcsa_zero_matrix(a.algebra, n, n + b.columns),
                      x = mcsa_zero_matrix(a.algebra, n, b.columns);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < both.columns; j++)
            MCSA_ENTRY(both, i, j) = j < n ? MCSA_ENTRY(a, i, j) : MCSA_ENTRY(b, i, j - n);
    if (n > 0 && (mcsa_row_reduce(both, pivots) < n || pivots[n - 1] >= n))
        x.entries = NULL;
    for (size_t i = 0; x.entries && i < n; i++)
        for (size_t j = 0; j < b.columns; j++)
            MCSA_ENTRY(x, i, j) = MCSA_ENTRY(both, i, n + j);
    return x;
}

static void release_polynomial(void *polynomial)
{
    fmpq_poly_clear(polynomial);
}

static void characteristic_of_fractions(mcsa_algebra *algebra, const fmpq_mat_t a, mcsa_monic p)
{
    fmpq_poly_struct *found = MCSA_TAKE(algebra, fmpq_poly_struct, 1);
    mcsa_real *coefficient = mcsa_take_reals(algebra, 1);
    fmpq_poly_init(found);
    MCSA_REQUIRE(algebra, mcsa_adopt(algebra->arena, found, release_polynomial), "out of memory");
    fmpq_mat_charpoly(found, a);
    for (size_t i = 0; i < p.degree; i++) {
        fmpq_poly_get_coeff_fmpq(coefficient->fraction, found, (slong)i);
        p.coefficients[i] = mcsa_rational(algebra, coefficient->fraction);
    }
}

/* Faddeev and LeVerrier's method, which never divides by an entry. */
mcsa_monic mcsa_characteristic(mcsa_exact_matrix a)
{
    size_t n = a.rows;
    mcsa_monic p = {n, MCSA_TAKE(a.algebra, mcsa_expr, n + 1)};
    p.coefficients[n] = a.algebra->one;
    const fmpq_mat_struct *fractions = as_fractions(a);
    if (fractions) {
        characteristic_of_fractions(a.algebra, fractions, p);
        return p;
    }
    mcsa_exact_matrix m = mcsa_identity(a.algebra, n);
    for (size_t step = 1; step <= n; step++) {
        m = mcsa_matrix_product(a, m);
        mcsa_expr trace = a.algebra->zero;
        for (size_t i = 0; i < n; i++)
            trace = mcsa_plus(trace, MCSA_ENTRY(m, i, i));
        p.coefficients[n - step] = mcsa_scaled(trace, -1, step);
        for (size_t i = 0; i < n; i++)
            MCSA_ENTRY(m, i, i) = mcsa_plus(MCSA_ENTRY(m, i, i), p.coefficients[n - step]);
    }
    return p;
}

static mcsa_expr *copy_of(mcsa_monic p)
{
    mcsa_expr *copy = MCSA_TAKE(p.coefficients[0]->algebra, mcsa_expr, p.degree + 1);
    for (size_t i = 0; i <= p.degree; i++)
        copy[i] = p.coefficients[i];
    return copy;
}

mcsa_monic mcsa_shifted(mcsa_monic p, mcsa_expr shift)
{
    mcsa_expr *c = copy_of(p);
    for (size_t i = 0; i < p.degree; i++)
        for (size_t j = p.degree; j-- > i;)
            c[j] = mcsa_plus(c[j], mcsa_times(shift, c[j + 1]));
    return (mcsa_monic){p.degree, c};
}

/* Routh's test. Each step lowers the degree by one, and the roots on the right stay as many. */
int mcsa_roots_left_of(mcsa_monic p, mcsa_expr line)
{
    mcsa_expr *c = mcsa_shifted(p, line).coefficients;
    for (size_t n = p.degree; n > 0; n--) {
        int sign = mcsa_sign(c[n - 1]);
        if (sign <= 0)
            return sign;
        mcsa_expr ratio = mcsa_over(c[n], c[n - 1]);
        for (size_t j = n; j >= 3; j -= 2)
            c[j - 2] = mcsa_minus(c[j - 2], mcsa_times(ratio, c[j - 3]));
    }
    return 1;
}

/* Schur and Cohn's test, likewise. */
int mcsa_roots_within(mcsa_monic p, mcsa_expr radius)
{
    mcsa_expr *c = copy_of(p), one = radius->algebra->one;
    for (size_t i = 0; i < p.degree; i++)
        c[i] = mcsa_over(c[i], mcsa_raised(radius, (slong)(p.degree - i)));
    for (size_t n = p.degree; n > 0; n--) {
        mcsa_expr room = mcsa_minus(one, mcsa_raised(c[0], 2));
        int sign = mcsa_sign(room);
        if (sign <= 0)
            return sign;
        mcsa_expr *lower = MCSA_TAKE(radius->algebra, mcsa_expr, n);
        for (size_t i = 0; i < n; i++)
            lower[i] = mcsa_over(mcsa_minus(c[i + 1], mcsa_times(c[0], c[n - 1 - i])), room);
        c = lower;
    }
    return 1;
}
