/* What is known about a problem without running it. */
#ifndef MCSA_DIAGNOSE_STUDY_H
#define MCSA_DIAGNOSE_STUDY_H

#include "diagnose/minimum.h"
#include "diagnose/problem.h"
#include "diagnose/roots.h"
#include "io/number.h"

MCSA_BEGIN_DECLS

/* The problem at one point. */
typedef struct {
    mcsa_point w, g;
    mcsa_point sd;            /* of one sample of g, without any added noise */
    double loss, loss_sd;     /* if there is a loss */
    const double *derivative; /* of g: the Hessian of a loss */
    mcsa_point slopes;        /* its eigenvalues, rising */
    const double *directions; /* its eigenvectors, one in each row */
    bool rises;               /* in every direction */
    double stiffness;         /* steps much above 1 / stiffness overshoot */
} mcsa_study_point;

typedef struct {
    mcsa_problem *problem;
    size_t dimension;
    mcsa_objective objective;     /* if there is a loss */
    mcsa_study_point start, root; /* root.w is NaN if none was found */
    bool no_mean;                 /* at the start */
    mcsa_scan scan;               /* along one axis */
    mcsa_roots roots;             /* for one unknown only */
    mcsa_point origin;            /* the scan passes through it */
    size_t axis;
} mcsa_study;

/* Fails if g is undefined or infinite at the start. */
mcsa_status mcsa_study_begin(mcsa_problem *problem, mcsa_study *study);

/* Replaces the root by one near w, if that finds one. */
mcsa_status mcsa_study_root_near(mcsa_study *study, const double *w);

/* Where g jumps, its derivative says nothing. This puts the chord to w in its place at the root. */
void mcsa_study_slope_by_chord(mcsa_study *study, const double *w);

/* Scans coordinate `axis` of g along that axis, through w. */
void mcsa_study_scan(mcsa_study *study, const double *w, size_t axis);

/* The mean and, optionally, the variance of g. */
static inline void mcsa_study_g(const mcsa_study *study, const double *w, double *mean,
                                double *variance)
{
    mcsa_population_mean(&study->problem->population, mcsa_formula_field(study->problem->g),
                         study->dimension, w, mean, variance);
}

static inline bool mcsa_study_has_root(const mcsa_study *study)
{
    return !isnan(study->root.w[0]);
}

/* How far the loss at the start is above the minimum. */
static inline double mcsa_study_excess(const mcsa_study *study)
{
    return fmax(0, study->start.loss - study->root.loss);
}

/* The excess loss of an estimate from a single sample. If `squared_steps`, their sum, is finite,
 * it is no more than the excess that the noise of those steps could cause. */
double mcsa_study_loss_noise(const mcsa_study *study, double squared_steps);

/* An excess loss that is large on the problem's own scale, wherever the descent starts. For least
 * squares it is the variance of the residuals. */
double mcsa_study_loss_unit(const mcsa_study *study);

/* With little or no noise, coordinate j need come no nearer to the root than this. */
double mcsa_close_enough(const mcsa_study *study, size_t j);

/* Euclidean. NULL stands for the origin. */
double mcsa_study_distance(const mcsa_study *study, const double *a, const double *b);

/* Whether no sample moves a path from the start. */
static inline bool mcsa_study_is_stuck(const mcsa_study *study)
{
    return mcsa_study_distance(study, study->start.g, NULL) == 0 &&
           mcsa_study_distance(study, study->start.sd, NULL) == 0;
}

/* Of g, from the start to the root. */
static inline double mcsa_study_average_slope(const mcsa_study *study)
{
    return mcsa_study_distance(study, study->start.g, NULL) /
           mcsa_study_distance(study, study->start.w, study->root.w);
}

/* The k0 at which the steps c/(k+k0) do not overshoot. */
double mcsa_safe_offset(const mcsa_study *study, double c);

/* Sets the steps to c/(k+k0). */
void mcsa_set_steps(mcsa_arena *arena, double c, double k0, mcsa_run_settings *settings);

/* Short numbers read well, and keep the last bits of a search out of the paths. */
double mcsa_to_digits(double value, int digits);

/* For a sentence. It lasts until the end of the statement. */
#define BRIEF(value) (mcsa_rounded(value, 4).text)

MCSA_END_DECLS

#endif
