/* Matrices and polynomials that are built from their answers. */
#include "algebra/matrix.h"
#include "tests/algebra/leaks.h"

#include <complex.h> /* after FLINT, which has names that it defines */

enum { LARGEST = 6 };

/* Fractions go to FLINT, and anything else takes our own route. */
static mcsa_expr any_entry(example *e, bool rational)
{
    mcsa_expr entry = mcsa_integer(e->algebra, whole_between(e, -2, 2));
    return rational || whole_between(e, 0, 1) ? entry : mcsa_times(entry, expression(e, "pi"));
}

/* The rows of a product of two unit triangular matrices, shuffled. So it has an inverse. */
static mcsa_exact_matrix any_invertible(example *e, size_t n, bool rational)
{
    mcsa_exact_matrix lower = mcsa_identity(e->algebra, n), upper = mcsa_identity(e->algebra, n),
                      shuffle = mcsa_zero_matrix(e->algebra, n, n);
    size_t shift = mcsa_next_index(e->stream, n);
    for (size_t i = 0; i < n; i++) {
        MCSA_ENTRY(shuffle, i, (i + shift) % n) = e->algebra->one;
        for (size_t j = 0; j < i; j++) {
            MCSA_ENTRY(lower, i, j) = any_entry(e, rational);
            MCSA_ENTRY(upper, j, i) = any_entry(e, true);
        }
    }
    return mcsa_matrix_product(shuffle, mcsa_matrix_product(lower, upper));
}

static void solves(void *context)
{
    example *e = context;
    size_t n = 1 + e->number % 4, rank = mcsa_next_index(e->stream, n), pivots[LARGEST];
    bool rational = whole_between(e, 0, 1);
    mcsa_exact_matrix a = any_invertible(e, n, rational), x = mcsa_zero_matrix(e->algebra, n, 2);
    for (size_t i = 0; i < 2 * n; i++)
        x.entries[i] = any_entry(e, rational);
    mcsa_exact_matrix found = mcsa_matrix_solve(a, mcsa_matrix_product(a, x));
    assert_non_null(found.entries);
    for (size_t i = 0; i < 2 * n; i++)
        assert_true(mcsa_same(found.entries[i], x.entries[i]));

    mcsa_exact_matrix singular = mcsa_zero_matrix(e->algebra, n, n);
    for (size_t i = 0; i < rank; i++)
        MCSA_ENTRY(singular, i, n - 1 - i) = e->algebra->one;
    singular = mcsa_matrix_product(a, mcsa_matrix_product(singular, any_invertible(e, n, true)));
    assert_null(mcsa_matrix_solve(singular, x).entries);
    assert_int_equal(mcsa_row_reduce(singular, pivots), rank);
    for (size_t r = 0; r < rank; r++)
        for (size_t i = 0; i < n; i++)
            assert_true(
                mcsa_same(MCSA_ENTRY(singular, i, pivots[r]), mcsa_integer(e->algebra, i == r)));
    e->checked++;
}

TEST(systems_are_solved_and_ranks_are_found)
{
    assert_often(solves, 120, 120);
}

/* Real roots and conjugate pairs, in quarters, so that some lie on the boundaries. */
typedef struct {
    size_t count;
    double complex roots[LARGEST];
    mcsa_exact_matrix blocks; /* which has them as its eigenvalues */
    mcsa_monic polynomial;
} spectrum;

static spectrum any_spectrum(example *e, size_t n)
{
    spectrum s = {n, .blocks = mcsa_zero_matrix(e->algebra, n, n)};
    for (size_t i = 0; i < n; i++) {
        int re = whole_between(e, -5, 3), im = i + 1 < n ? whole_between(e, 0, 4) : 0;
        s.roots[i] = re / 4.0 + im / 4.0 * I;
        MCSA_ENTRY(s.blocks, i, i) = mcsa_ratio(e->algebra, re, 4);
        if (im == 0)
            continue;
        s.roots[i + 1] = conj(s.roots[i]);
        MCSA_ENTRY(s.blocks, i + 1, i + 1) = MCSA_ENTRY(s.blocks, i, i);
        MCSA_ENTRY(s.blocks, i, i + 1) = mcsa_ratio(e->algebra, im, 4);
        MCSA_ENTRY(s.blocks, i + 1, i) = mcsa_ratio(e->algebra, -im, 4);
        i++;
    }
    double complex c[LARGEST + 1] = {1}; /* these small products do not round */
    for (size_t i = 0; i < n; i++)
        for (size_t j = i + 2; j-- > 0;)
            c[j] = (j ? c[j - 1] : 0) - s.roots[i] * c[j];
    s.polynomial = (mcsa_monic){n, MCSA_TAKE(e->algebra, mcsa_expr, n + 1)};
    for (size_t j = 0; j <= n; j++)
        s.polynomial.coefficients[j] =
            mcsa_rational(e->algebra, exactly(e, 1, (double[]){creal(c[j])})->fraction);
    return s;
}

static void has_its_characteristic(void *context)
{
    example *e = context;
    size_t n = 1 + e->number % 4;
    spectrum s = any_spectrum(e, n);
    mcsa_exact_matrix basis = any_invertible(e, n, whole_between(e, 0, 1));
    mcsa_monic p =
        mcsa_characteristic(mcsa_matrix_solve(basis, mcsa_matrix_product(s.blocks, basis)));
    assert_int_equal(p.degree, n);
    for (size_t j = 0; j <= n; j++)
        assert_true(mcsa_same(p.coefficients[j], s.polynomial.coefficients[j]));
    e->checked++;
}

TEST(similar_matrices_have_the_polynomial_of_their_eigenvalues)
{
    assert_often(has_its_characteristic, 80, 80);
}

/* `excess` is how far the worst root is beyond the boundary. */
static void expect_answer(example *e, int answer, double excess)
{
    assert_int_equal(answer == 1, excess < 0);
    assert_true(answer != -1 || excess > 0);
    e->checked += answer == -1;
}

static void locates_roots(void *context)
{
    example *e = context;
    spectrum s = any_spectrum(e, 1 + e->number % LARGEST);
    int line = whole_between(e, -2, 4), radius = whole_between(e, 3, 7);
    double rightmost = -INFINITY, largest_square = 0;
    for (size_t i = 0; i < s.count; i++) {
        rightmost = fmax(rightmost, creal(s.roots[i]));
        largest_square = fmax(largest_square, creal(s.roots[i] * conj(s.roots[i])));
    }
    expect_answer(e, mcsa_roots_left_of(s.polynomial, mcsa_ratio(e->algebra, line, 4)),
                  rightmost - line / 4.0);
    expect_answer(e, mcsa_roots_within(s.polynomial, mcsa_ratio(e->algebra, radius, 4)),
                  largest_square - radius * radius / 16.0);
}

TEST(routh_and_schur_cohn_agree_with_known_roots)
{
    assert_often(locates_roots, 1000, 500);
}

/* Its first entry alone may be large, or not a fraction. */
static mcsa_exact_matrix with_corner(example *e, size_t n, const char *corner)
{
    mcsa_exact_matrix a = mcsa_identity(e->algebra, n);
    *a.entries = expression(e, corner);
    return a;
}

static void solves_the_edge_cases(void *context)
{
    example *e = context;
    mcsa_exact_matrix empty = mcsa_identity(e->algebra, 0);
    assert_non_null(mcsa_matrix_solve(empty, empty).entries);
    assert_true(
        mcsa_same(*mcsa_characteristic(with_corner(e, 2, "pi")).coefficients, expression(e, "pi")));
    mcsa_exact_matrix large = with_corner(e, 2, "1e30");
    assert_true(mcsa_same(*mcsa_characteristic(large).coefficients, *large.entries));
}

TEST(an_empty_system_is_solved_and_large_entries_are_released)
{
    assert_no_leak(solves_the_edge_cases);
}

/* For 20 rows and columns: 8000 steps, and as many again for each word that 20 entries of this
 * size would fill. A hundred steps are a unit of work. */
static const struct {
    const char *corner;
    double work;
} ELIMINATIONS[] = {{"1", 105}, {"2^63", 1680}};

static void reduce(void *matrix)
{
    size_t pivots[20];
    mcsa_row_reduce(*(mcsa_exact_matrix *)matrix, pivots);
}

static void asks_for_its_work(void *context)
{
    example *e = context;
    mcsa_exact_matrix a = with_corner(e, 20, ELIMINATIONS[e->number].corner);
    jmp_buf *outer = e->algebra->escape;
    e->algebra->escape = NULL; /* or else a lack of budget would end the example too */
    e->algebra->work_left = 0;
    assert_false(mcsa_attempt(e->algebra, reduce, &a));
    e->algebra->escape = outer;
    assert_close(-e->algebra->work_left, ELIMINATIONS[e->number].work, 1e-9);
    e->checked++;
}

TEST(an_elimination_past_the_budget_is_refused_before_it_starts)
{
    assert_each(asks_for_its_work, ELIMINATIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(systems_are_solved_and_ranks_are_found),
        UNIT(similar_matrices_have_the_polynomial_of_their_eigenvalues),
        UNIT(routh_and_schur_cohn_agree_with_known_roots),
        UNIT(an_empty_system_is_solved_and_large_entries_are_released),
        UNIT(an_elimination_past_the_budget_is_refused_before_it_starts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
