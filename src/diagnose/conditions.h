/* The hypotheses of Theorem 2.1: on the slope of g, on the steps and on the noise. A numerical
 * probe can show that one is violated, but only the form of the problem can show that it is met. */
#ifndef MCSA_DIAGNOSE_CONDITIONS_H
#define MCSA_DIAGNOSE_CONDITIONS_H

#include "diagnose/study.h"

MCSA_BEGIN_DECLS

enum { MCSA_CONDITIONS = 3 };

typedef struct {
    enum { MCSA_UNKNOWN, MCSA_MET, MCSA_VIOLATED } status;
    const char *reason;
} mcsa_condition;

mcsa_status mcsa_step_condition(mcsa_arena *arena, const char *step, mcsa_condition *found);

/* All three, for steps given as a formula in k. */
mcsa_status mcsa_check_conditions(const mcsa_study *study, const char *step, mcsa_condition *found);

MCSA_END_DECLS

#endif
