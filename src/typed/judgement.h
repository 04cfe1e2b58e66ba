/* One statement on trial, for one value of each parameter, and what was found. */
#ifndef MCSA_TYPED_JUDGEMENT_H
#define MCSA_TYPED_JUDGEMENT_H

#include "typed/language/language.h"

typedef struct {
    mcsa_source source;
    uint64_t steps;        /* the last k at which a limit is read */
    double effort;         /* scales the paths and the budgets */
    bool may_read_further; /* by one decade, if an exact verdict is unclear */
} mcsa_typed_settings;

typedef struct {
    mcsa_arena *arena;
    mcsa_system
        *system; /* as much of the block's as the statement needs; the judge may add to it */
    mcsa_statement statement;
    mcsa_typed_settings settings;
} mcsa_trial;

/* From the strongest to the weakest. */
typedef enum {
    MCSA_BASIS_THEOREM,
    MCSA_BASIS_EXACT,
    MCSA_BASIS_BOUNDED,
    MCSA_BASIS_TREND
} mcsa_basis;

enum { MCSA_CURVE_POINTS = 64 };

typedef struct {
    mcsa_verdict verdict;
    mcsa_basis basis;
    double resolution; /* of a verdict that holds; infinite if no change would have been refuted */
    bool withheld;     /* inconclusive for a reason that another run would not change */
    bool confirmed;    /* a sampled refutation was repeated on fresh randomness */
    char reason[1500], method[300];
    size_t entry; /* of an array: the one that decides */
    double cost;  /* in the units of mcsa_step_cost */

    /* For a picture: the mean that was judged, the ends of its interval, and what was claimed. */
    size_t points;
    double k[MCSA_CURVE_POINTS], value[MCSA_CURVE_POINTS], claimed[MCSA_CURVE_POINTS];
    double low[MCSA_CURVE_POINTS], high[MCSA_CURVE_POINTS];
    double exponent; /* of k in the mean, over the last decade; NaN unless an order was claimed */
} mcsa_judgement;

/* Sets the verdict and its reason. It gives mcsa_ok(), so that a judge can return it. */
mcsa_status mcsa_conclude(mcsa_judgement *judgement, mcsa_verdict verdict, const char *format, ...)
    MCSA_PRINTF(3);
mcsa_status mcsa_withhold(mcsa_judgement *judgement, const char *reason);
void mcsa_set_method(mcsa_judgement *judgement, mcsa_basis basis, const char *format, ...)
    MCSA_PRINTF(3);
void mcsa_add_point(mcsa_judgement *judgement, double k, double value, double error,
                    double claimed);

/* The least change from `smallest` up that is refuted, to within a few percent. */
double mcsa_least_refuted(bool (*refutes)(const void *context, double change), const void *context,
                          double smallest);

/* `usual` paths, scaled by the effort. */
uint64_t mcsa_paths_for(const mcsa_trial *trial, double usual);

/* What an exact oracle may spend at effort 1, in the units of mcsa_step_cost. */
#define MCSA_EXACT_BUDGET 6e8

/* The judges. */
mcsa_status mcsa_judge_by_sampling(mcsa_trial *trial, mcsa_judgement *judgement);

#endif
