/* Means at stated steps, with no sampling and no extrapolation: each is a fraction, or a ball that
 * is sure to contain it. The systems here have exact graphs. */
#ifndef MCSA_TYPED_EXACT_H
#define MCSA_TYPED_EXACT_H

#include "algebra/real.h"
#include "typed/judgement.h"

enum { MCSA_MOST_TARGETS = 5 };

typedef struct {
    size_t target_count;
    node_id targets[MCSA_MOST_TARGETS];
    uint64_t first_k, last_k;
    slong precision;
    double budget; /* about a tenth of a microsecond each */

    mcsa_real *values;  /* a row of targets for each step from first_k */
    uint64_t reached;   /* the last step that was worked out; 0 for none */
    const char *method; /* by which */
    double spent;
} mcsa_exact_means;

static inline mcsa_real *mcsa_means_at(const mcsa_exact_means *means, uint64_t k)
{
    return means->values + (k - means->first_k) * means->target_count;
}

/* The two oracles. Each is given values that are 0, and fills in as many steps as it can. */
mcsa_status mcsa_run_moments(const mcsa_system *system, mcsa_exact_means *means);
mcsa_status mcsa_follow_law(const mcsa_system *system, mcsa_exact_means *means);

/* Makes room for the values, and takes the oracle that gets further. */
mcsa_status mcsa_find_exact_means(mcsa_arena *arena, const mcsa_system *system,
                                  mcsa_exact_means *means);

/* Sets the early means of the statement's subject against a simulation. It adds to the judgement's
 * method or, if they disagree, takes its verdict away. */
mcsa_status mcsa_cross_check(const mcsa_trial *trial, uint64_t last_k, mcsa_judgement *judgement);

/* For a statement about stated steps, or a counterexample to one about all of them. It may leave
 * the judgement as it was. */
mcsa_status mcsa_judge_exactly(const mcsa_trial *trial, mcsa_judgement *judgement);

#endif
