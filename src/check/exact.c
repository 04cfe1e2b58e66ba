#include "check/exact.h"

#include <float.h>
#include <math.h>

double mcsa_rounding(double operations, double scale)
{
    return operations * DBL_EPSILON * fabs(scale);
}

/* How far the comparison is beyond its tolerance: positive is a rejection. */
static double excess(mcsa_relation relation, double observed, double expected, double tolerance)
{
    double error = observed == expected ? 0 : observed - expected;
    error = relation == MCSA_EQUAL ? fabs(error) : relation == MCSA_AT_MOST ? error : -error;
    return isnan(error) || !isfinite(tolerance) ? INFINITY : error - tolerance;
}

void mcsa_expect(mcsa_check *check, const char *label, double observed, mcsa_relation relation,
                 double expected, double tolerance)
{
    mcsa_record(check, (mcsa_evidence){
                           .label = label,
                           .relation = relation,
                           .observed = observed,
                           .expected = expected,
                           .tolerance = tolerance,
                           .rejected = !(excess(relation, observed, expected, tolerance) <= 0),
                       });
}

void mcsa_worst_offer(mcsa_worst *worst, double observed, double expected, double tolerance)
{
    if (worst->count++ == 0 ||
        excess(worst->relation, observed, expected, tolerance) >
            excess(worst->relation, worst->observed, worst->expected, worst->tolerance))
        *worst = (mcsa_worst){worst->relation, worst->count, observed, expected, tolerance};
}

void mcsa_expect_worst(mcsa_check *check, const char *label, mcsa_worst worst)
{
    if (worst.count == 0)
        mcsa_abandon(check, mcsa_bad_input("'%s' compared nothing", label));
    mcsa_expect(check, label, worst.observed, worst.relation, worst.expected, worst.tolerance);
}

void mcsa_expect_all(mcsa_check *check, const char *label, size_t count, const double *observed,
                     mcsa_relation relation, const double *expected, double tolerance)
{
    mcsa_worst worst = {.relation = relation};
    for (size_t i = 0; i < count; i++)
        mcsa_worst_offer(&worst, observed[i], expected[i], tolerance);
    mcsa_expect_worst(check, label, worst);
}
