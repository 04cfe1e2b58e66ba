/* One statement on trial, for one value of each parameter, and what was found. */
#ifndef MCSA_TYPED_JUDGEMENT_H
#define MCSA_TYPED_JUDGEMENT_H

#include "typed/language/language.h"

typedef struct {
    mcsa_source source;
    uint64_t steps; /* the last k at which a limit is read */
    double effort;  /* scales the paths and the budgets */
    bool theorems;  /* they may be used */
    bool without_sampling;
    size_t first_theorem; /* those before it are passed over, for a second opinion */
} mcsa_typed_settings;

typedef struct mcsa_trial {
    mcsa_arena *arena;
    mcsa_system
        *system; /* as much of the block's as the statement needs; the judge may add to it */
    mcsa_statement statement;
    mcsa_typed_settings settings;
    bool is_general;          /* its block has any_steps() or any_noise() */
    struct mcsa_trial *exact; /* the same, in an exact graph; NULL if it is not to be had */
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
    bool too_large;    /* for the theorems' budget */
    bool fault;        /* two of our own methods disagree */
    char reason[1500], method[300];
    size_t entry;        /* of an array: the one that decides */
    size_t next_theorem; /* after the one that decided; 0 if there is no other to ask */
    double cost;         /* in the units of mcsa_step_cost */

    /* For a picture: the mean that was judged, the ends of its interval, and what was claimed. */
    size_t points;
    double k[MCSA_CURVE_POINTS], value[MCSA_CURVE_POINTS], claimed[MCSA_CURVE_POINTS];
    double low[MCSA_CURVE_POINTS], high[MCSA_CURVE_POINTS];
    double exponent; /* of k in the mean, over the last decade; NaN unless an order was claimed */
} mcsa_judgement;

/* Sets the verdict and its reason. It gives mcsa_ok(), so that a judge can return it. */
mcsa_status mcsa_conclude(mcsa_judgement *judgement, mcsa_verdict verdict, const char *format, ...)
    MCSA_PRINTF(3);
/* Inconclusive, for a reason that another run would not change. */
mcsa_status mcsa_cannot_tell(mcsa_judgement *judgement, const char *reason);

void mcsa_set_method(mcsa_judgement *judgement, mcsa_basis basis, const char *format, ...)
    MCSA_PRINTF(3);
void mcsa_add_to_method(mcsa_judgement *judgement, const char *format, ...) MCSA_PRINTF(2);
void mcsa_add_point(mcsa_judgement *judgement, double k, double value, double error,
                    double claimed);

/* A unit of exact algebra's work, in those of mcsa_step_cost. */
#define MCSA_COST_OF_WORK 100

/* Of an exact graph (misreading.c). The first checks the constants that the reader relied on, or
 * else all of them, for a simulation. */
mcsa_status mcsa_find_misreading(const formula_graph *exact, bool to_simulate, bool *found);

/* A constant such as v_star("a") comes from the solver, whose 10 may be 10.000000000000002. */
bool mcsa_has_constants_that_nearly_tie(const formula_graph *exact);

mcsa_status mcsa_judge_by_sampling(mcsa_trial *trial, mcsa_judgement *judgement);

#endif
