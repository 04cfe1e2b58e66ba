/* Functions written as formulas in w (or w1, w2, ...) and a sample x, their derivatives as the
 * library takes them, and descent along those. Results last until the check ends. */
#ifndef MCSA_SUPPORT_GRADIENTS_H
#define MCSA_SUPPORT_GRADIENTS_H

#include "check/check.h"
#include "sa/descent.h"

mcsa_field typed_function(mcsa_check *check, const char *formula);
mcsa_field typed_gradient(mcsa_check *check, const char *formula);

/* A field at one point, and the same for a scalar w. */
void evaluate_at(mcsa_field field, size_t dimension, const double *w, double x, double *out);
double scalar_at(mcsa_field field, double w, double x);

/* The process, with the description and its start copied so that they last. */
mcsa_process descending(mcsa_check *check, mcsa_descent descent);

/* Equation 2.13 on a loss in a scalar w. */
mcsa_process sgd_on(mcsa_check *check, const char *loss, mcsa_law sample, mcsa_steps steps,
                    double start);

/* Three points whose weighted sum gives the exact expectation of any polynomial up to degree 5:
 * Gauss's rules for the uniform law on (0, 1), and for the standard normal law. */
enum { GAUSS_POINTS = 3 };
typedef struct {
    double point[GAUSS_POINTS], weight[GAUSS_POINTS];
} gauss_rule;

gauss_rule uniform_rule(void);
gauss_rule normal_rule(void);

/* Judges whether two scalar processes take the same paths on the same samples. Neither may
 * magnify a difference in w, so that rounding errors only add up. */
void judge_same_paths(mcsa_check *check, const char *label, mcsa_process one, mcsa_process other);

#endif
