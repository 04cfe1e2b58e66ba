/* Robbins and Siegmund for vectors, with a quadratic Lyapunov function.
 *
 * Let all the states take the same steps, which meet condition 2 of Theorem 2.1, and let g and the
 * noise be O(1 + |w|). If g is continuous, and P J + J' P >= c I for one positive definite P and
 * for the Jacobian J at every point, then g has one root, and w tends to it almost surely: V = (w -
 * root)' P (w - root). A bias that is o(alpha) (1 + |w|) does no harm.
 *
 * The Jacobian is enclosed in a matrix of intervals. P is the identity, or else solves Lyapunov's
 * equation for the midpoints. Eigenvalues in the right half-plane at each point would not be
 * enough. */
#include "algebra/matrix.h"
#include "typed/theorems/proof.h"

enum { MOST_STATES = 12, MOST_STATES_FOR_P = 6, MARGIN_HALVINGS = 20 };

static mcsa_expr near(mcsa_algebra *algebra, double x)
{
    enum { STEPS = 1 << 20 };
    MCSA_REQUIRE(algebra, fabs(x) < STEPS, "a slope is not bounded");
    return mcsa_ratio(algebra, lround(x * STEPS), STEPS);
}

/* P M + M' P = I, entry by entry. */
static mcsa_exact_matrix lyapunov_solution(mcsa_proof *p, mcsa_exact_matrix M)
{
    size_t n = M.rows;
    mcsa_exact_matrix equations = mcsa_zero_matrix(p->algebra, n * n, n * n),
                      identity = mcsa_identity(p->algebra, n);
    for (size_t i = 0, row = 0; i < n; i++)
        for (size_t j = 0; j < n; j++, row++)
            for (size_t l = 0; l < n; l++) {
                MCSA_ENTRY(equations, row, i * n + l) =
                    mcsa_plus(MCSA_ENTRY(equations, row, i * n + l), MCSA_ENTRY(M, l, j));
                MCSA_ENTRY(equations, row, l * n + j) =
                    mcsa_plus(MCSA_ENTRY(equations, row, l * n + j), MCSA_ENTRY(M, l, i));
            }
    mcsa_exact_matrix P =
        mcsa_matrix_solve(equations, (mcsa_exact_matrix){p->algebra, n * n, 1, identity.entries});
    MCSA_HYPOTHESIS(p, P.entries);
    return (mcsa_exact_matrix){p->algebra, n, n, P.entries};
}

/* Whether a symmetric matrix has every eigenvalue above the bound. */
static bool exceeds(mcsa_exact_matrix S, mcsa_expr bound)
{
    mcsa_exact_matrix negative = mcsa_zero_matrix(S.algebra, S.rows, S.rows);
    for (size_t i = 0; i < S.rows * S.rows; i++)
        negative.entries[i] = mcsa_negated(S.entries[i]);
    return mcsa_roots_left_of(mcsa_characteristic(negative), mcsa_negated(bound)) > 0;
}

/* Rounded midpoints of the entries. Gives a bound on the norm of what that leaves out. */
static double midpoints(mcsa_exact_matrix exact, mcsa_exact_matrix middle)
{
    double norm = 0;
    for (size_t i = 0; i < exact.rows; i++) {
        double row = 0;
        for (size_t j = 0; j < exact.rows; j++) {
            mcsa_interval x = mcsa_enclose(MCSA_ENTRY(exact, i, j), MCSA_EVERYWHERE);
            MCSA_REQUIRE(exact.algebra, mcsa_is_bounded(x), "a slope is not bounded");
            MCSA_ENTRY(middle, i, j) = near(exact.algebra, (x.low + x.high) / 2);
            row += (x.high - x.low) / 2 + 1e-5;
        }
        norm = fmax(norm, row);
    }
    return norm;
}

/* A c > 0 with P J + J' P >= c I everywhere; or 0. */
static double margin_with(mcsa_exact_matrix P, mcsa_exact_matrix J)
{
    size_t n = P.rows;
    mcsa_exact_matrix product = mcsa_matrix_product(P, J), S = mcsa_zero_matrix(P.algebra, n, n),
                      middle = mcsa_zero_matrix(P.algebra, n, n);
    for (size_t i = 0; i < n * n; i++)
        S.entries[i] = mcsa_plus(product.entries[i], MCSA_ENTRY(product, i % n, i / n));
    double radius = midpoints(S, middle);
    for (int halvings = 0; halvings < MARGIN_HALVINGS; halvings += 4)
        if (exceeds(middle, near(P.algebra, radius + ldexp(1, -halvings))))
            return ldexp(1, -halvings);
    return 0;
}

mcsa_asymptotic mcsa_path_by_lyapunov(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    mcsa_mean_field field = mcsa_mean_field_of(p, state);
    size_t n = field.count;
    MCSA_HYPOTHESIS(p, n > 1 && n <= MOST_STATES && mcsa_meets_conditions(&field));
    for (size_t i = 0; i < n; i++)
        MCSA_HYPOTHESIS(p, mcsa_order_compare(field.alpha_order[i], *field.alpha_order) == 0);
    mcsa_exact_matrix J = {p->algebra, n, n, (mcsa_expr *)mcsa_jacobian(&field)},
                      P = mcsa_identity(p->algebra, n);
    double margin = margin_with(P, J), size_of_P = 0;
    if (margin == 0 && n <= MOST_STATES_FOR_P) {
        midpoints(J, P);
        P = lyapunov_solution(p, P);
        margin = exceeds(P, p->algebra->zero) ? margin_with(P, J) : 0;
    }
    MCSA_HYPOTHESIS(p, margin > 0);
    for (size_t i = 0; i < n * n; i++)
        size_of_P += fabs(fmpq_get_d(P.entries[i]->fraction));
    /* c |x - y|^2 <= 2 (x - y)' P (g(x) - g(y)), and the norms differ by at most sqrt(n). */
    double least_slope = margin / (2 * size_of_P * sqrt((double)n));
    mcsa_expr root = mcsa_field_root(p, &field, J.entries, least_slope);
    mcsa_argue(p, "Robbins-Siegmund",
               "By Robbins-Siegmund, for %zu states: the mean step lowers a quadratic form "
               "everywhere, and g has a slope of at least %.3g; %s. At the root, %s is %s.",
               n, least_slope, mcsa_describe_conditions(&field), mcsa_text_of(*field.w),
               mcsa_text_of(root));
    return mcsa_series_plus(mcsa_series_constant(root), mcsa_little_o(mcsa_order_one(p->algebra)));
}
