/* Dvoretzky's process (Equation 2.11): an error that is shrunk and then kicked at every step.
 *
 *     delta[k+1] = (1 - alpha[k]) * delta[k] + beta[k] * eta[k],    k = 1, 2, ...
 *
 * The steps may differ from path to path. Theorem 2.2 needs them fixed before eta[k] is drawn;
 * nothing here enforces that, so that the other case can be shown to fail. */
#ifndef MCSA_SA_DVORETZKY_H
#define MCSA_SA_DVORETZKY_H

#include "sa/process.h"

MCSA_BEGIN_DECLS

/* [dvoretzky-step] */
MCSA_INLINE double mcsa_dvoretzky_step(double delta, double alpha, double beta, double eta)
{
    return (1 - alpha) * delta + beta * eta;
}
/* [/dvoretzky-step] */

/* The fields are evaluated in the order alpha, beta, eta, and see delta as paths->w. */
typedef struct {
    double start;
    mcsa_steps steps;
    mcsa_field alpha, beta; /* optional: each is otherwise the step from `steps` */
    mcsa_law noise, sample;
    mcsa_field eta; /* optional: otherwise the noise */
    size_t memory_rows;
} mcsa_dvoretzky;

mcsa_process mcsa_dvoretzky_process(const mcsa_dvoretzky *error);

MCSA_END_DECLS

#endif
