/* Judging what should agree to within rounding. NaN is always rejected. */
#ifndef MCSA_CHECK_EXACT_H
#define MCSA_CHECK_EXACT_H

#include "check/check.h"

MCSA_BEGIN_DECLS

/* A bound on the rounding error of so many operations on numbers up to `scale`. */
double mcsa_rounding(double operations, double scale);

void mcsa_expect(mcsa_check *check, const char *label, double observed, mcsa_relation relation,
                 double expected, double tolerance);

/* Compares entry by entry, and records the worst. */
void mcsa_expect_all(mcsa_check *check, const char *label, size_t count, const double *observed,
                     mcsa_relation relation, const double *expected, double tolerance);

/* Keeps the worst of many comparisons, each with a tolerance of its own. Start with {relation}. */
typedef struct {
    mcsa_relation relation;
    uint64_t count;
    double observed, expected, tolerance;
} mcsa_worst;

void mcsa_worst_offer(mcsa_worst *worst, double observed, double expected, double tolerance);
void mcsa_expect_worst(mcsa_check *check, const char *label, mcsa_worst worst);

MCSA_END_DECLS

#endif
