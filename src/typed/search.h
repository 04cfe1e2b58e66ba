/* Judges a statement over a block's parameters: at each listed value, and across each range. */
#ifndef MCSA_TYPED_SEARCH_H
#define MCSA_TYPED_SEARCH_H

#include "typed/theorems/theorems.h"

typedef struct {
    double values[MCSA_MOST_PARAMETERS];
    mcsa_verdict verdict;
    double
        measure; /* for a picture: the exponent of an order, or else the last point of the curve */
} mcsa_tried_point;

typedef struct {
    const mcsa_listing *listing;
    size_t statement_number;
    mcsa_statement statement; /* its nodes are no longer valid */
    bool is_general;          /* its block has any_steps() or any_noise() */
    size_t parameter_count, range_count;
    mcsa_parameter parameters[MCSA_MOST_PARAMETERS];

    /* The judgement that decides, and where it was made: the simplest counterexample, or else the
     * first that is inconclusive, or else the one with the coarsest resolution. */
    mcsa_judgement judgement;
    double values[MCSA_MOST_PARAMETERS];
    mcsa_partition partition; /* of the ranges, if they were decided as a whole */
    size_t attempt_count;
    mcsa_tried_point *attempts;
    const char *figure; /* the path of its picture; NULL if none was drawn */
} mcsa_typed_claim;

/* Reads the block, refuses it if it is wrong or too much work, and adds a claim that is still to
 * be made for each of its statements. */
mcsa_status mcsa_add_claims(mcsa_arena *arena, const mcsa_listing *listing,
                            mcsa_typed_settings settings, size_t *count, mcsa_typed_claim **claims);

mcsa_status mcsa_judge_claim(mcsa_arena *arena, mcsa_typed_claim *claim,
                             mcsa_typed_settings settings);

/* The claim's statement at these values, with the randomness that belongs to them. */
mcsa_status mcsa_open_trial(mcsa_arena *arena, const mcsa_typed_claim *claim, const double *values,
                            mcsa_typed_settings settings, mcsa_trial *trial);

/* These are trial.c's. The second takes the listed values, and leaves the ranges open. */
mcsa_status mcsa_judge_as_written(const mcsa_typed_claim *claim, const double *values,
                                  mcsa_typed_settings settings, mcsa_judgement *judgement);
mcsa_status mcsa_judge_ranges(mcsa_arena *arena, const mcsa_typed_claim *claim,
                              const double *values, mcsa_typed_settings settings,
                              mcsa_partition *partition);

/* As the first, but it also looks for steps or noise that break a general statement (any.c). */
mcsa_status mcsa_judge_at(const mcsa_typed_claim *claim, const double *values,
                          mcsa_typed_settings settings, mcsa_judgement *judgement);

#endif
