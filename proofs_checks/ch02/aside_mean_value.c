/* The mean value theorem in several dimensions: no one point serves, but an average does. */
#include <math.h>

#include "proofs_checks/support/sa/processes.h"

/* The curve (w^2, w^3) rises by 1 in each coordinate as w goes from 0 to 1. */
static void judge_points(mcsa_check *check, const mcsa_field slope[2], const double point[2])
{
    double seen[] = {scalar_at(slope[0], point[0], 0), scalar_at(slope[1], point[1], 0)};
    mcsa_expect_all(check, "a coordinate's slope at the point, against its rise", 2, seen,
                    MCSA_EQUAL, (double[]){1, 1}, mcsa_rounding(8, 1));
}

static void mvt_scalar_only(mcsa_check *check)
{
    enum { GRID = 10000 };
    const mcsa_field slope[] = {typed_gradient(check, "w^2"), typed_gradient(check, "w^3")};
    double best = 0, least = INFINITY;
    for (int i = 0; i <= GRID; i++) {
        double t = (double)i / GRID;
        double miss =
            fmax(fabs(scalar_at(slope[0], t, 0) - 1), fabs(scalar_at(slope[1], t, 0) - 1));
        best = miss < least ? t : best;
        least = fmin(least, miss);
    }

    /* The larger miss is least where 2t - 1 = 1 - 3t^2, and changes by at most 6 per unit of t. */
    mcsa_support(check, "no-common-point", "every point between 0 and 1 misses in some coordinate");
    mcsa_expect(check, "the least miss", least, MCSA_EQUAL, (2 * sqrt(7) - 5) / 3, 6.0 / GRID);

    mcsa_support(check, "a-point-each", "each coordinate has its own: 1/2 and 1 / sqrt 3");
    judge_points(check, slope, (double[]){0.5, 1 / sqrt(3)});

    mcsa_control(check, "one-point", "the best single point is used for both");
    judge_points(check, slope, (double[]){best, best});
}

static const char *const FIELD[2] = {"w1^3 + w1*w2^2 - w2", "w1^2*w2^4 + 2*w1"};

static double field_value(size_t i, const double w[2])
{
    return i == 0 ? pow(w[0], 3) + w[0] * w[1] * w[1] - w[1]
                  : pow(w[0] * w[1] * w[1], 2) + 2 * w[0];
}

/* The Jacobian is averaged by this rule over the segment between two points of the unit square. */
static void judge_increments(mcsa_check *check, gauss_rule rule)
{
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (size_t i = 0; i < 2; i++) {
        mcsa_field jacobian_row = typed_gradient(check, FIELD[i]);
        for (int n = 1; n <= 50; n++) {
            double from[] = {sin(n), cos(2 * n)}, to[] = {cos(3 * n), sin(5 * n)}, rise = 0;
            double delta[] = {to[0] - from[0], to[1] - from[1]}, row[2];
            for (size_t p = 0; p < GAUSS_POINTS; p++) {
                double w[] = {from[0] + rule.point[p] * delta[0],
                              from[1] + rule.point[p] * delta[1]};
                evaluate_at(jacobian_row, 2, w, 0, row);
                rise += rule.weight[p] * (row[0] * delta[0] + row[1] * delta[1]);
            }
            /* No entry of the Jacobian is above 4, and no entry of delta above 2. */
            mcsa_worst_offer(&worst, rise, field_value(i, to) - field_value(i, from),
                             mcsa_rounding(32, 2 * 4 * 2));
        }
    }
    mcsa_expect_worst(check, "the Jacobian times the step, against the change in g", worst);
}

static void integral_mvt(mcsa_check *check)
{
    mcsa_support(check, "averaged", "the Jacobian, averaged along the segment, gives the change");
    judge_increments(check, uniform_rule());

    mcsa_control(check, "end-point", "the Jacobian is taken at the end of the segment alone");
    judge_increments(check, (gauss_rule){{1}, {1}});
}

static const mcsa_claim claims[] = {
    {
        .id = "mvt-scalar-only",
        .summary = "One intermediate point serves only in one dimension",
        .experiment = "The slope of the curve (w^2, w^3) at 10,001 points between 0 and 1.",
        .oracle = "The first coordinate needs the point 1/2, and the second 1 / sqrt 3.",
        .modules = "src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = mvt_scalar_only,
    },
    {
        .id = "integral-mvt",
        .summary = "The averaged Jacobian gives the change in g",
        .experiment = "A polynomial field in the plane, on 50 segments. Gauss's three-point rule "
                      "averages its Jacobian exactly.",
        .oracle = "The field's values at the two ends.",
        .modules = "src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = integral_mvt,
    },
};

const mcsa_claim_table ch02_aside_mean_value = MCSA_CLAIMS("2.3", "Note on dimension", claims);
