/* What each simulated path does in each half-decade.
 *
 * A few paths show what happens late, and many show it precisely. So there are three independent
 * samples: each stops a decade earlier than the one before, and has more paths. */
#ifndef MCSA_TYPED_SURVEY_H
#define MCSA_TYPED_SURVEY_H

#include "typed/judgement.h"
#include "typed/sampled/trend.h"

enum { MCSA_DEEP, MCSA_MIDDLE, MCSA_WIDE, MCSA_SAMPLES };

/* The last few steps of a window are kept one by one, so that a short cycle cannot hide. */
enum { MCSA_PHASES = 6 };

typedef struct {
    node_id subject, averaged;
    bool extremes;  /* of the subject */
    double breadth; /* scales the numbers of paths */
} mcsa_watch;

/* Each table has a row of paths for each window. */
typedef struct {
    mcsa_windows windows; /* none if the sample has not been taken, or would be too short */
    size_t paths;
    double *low, *high, *average, *phases[MCSA_PHASES];
} mcsa_sample;

typedef struct {
    mcsa_trial *trial;
    mcsa_watch watch;
    mcsa_sample samples[MCSA_SAMPLES];
    /* Set if some path's subject was not finite. Nothing else may be read then. */
    bool failed, blown_up;
} mcsa_survey;

/* Adds to the judgement's cost and method. On a failure, it gives the judgement a verdict too. */
mcsa_status mcsa_take_sample(mcsa_survey *survey, size_t which, mcsa_judgement *judgement);

/* The means in a further sample like one already taken, of which nothing else is kept. `batch`
 * counts from 1. The trend has no windows if a path was lost. */
mcsa_status mcsa_sample_again(const mcsa_survey *survey, size_t which, size_t batch,
                              mcsa_trend *means, double *cost);

/* Sets the judgement's method. `paths`, if not NULL, is the size to which each sample has grown. */
void mcsa_describe_samples(const mcsa_survey *survey, const double *paths,
                           mcsa_judgement *judgement);

/* The value of a table that has this share of the paths below it. */
double mcsa_sample_quantile(mcsa_arena *arena, const mcsa_sample *sample, const double *table,
                            size_t window, double share);

/* The mean of a table in each window, without the given shares of its least and greatest values. */
mcsa_trend mcsa_sample_trend(mcsa_arena *arena, const mcsa_sample *sample, const double *table,
                             double low_share, double high_share);

/* A reason to distrust the mean of the averages, which may rest on rare paths; or NULL. */
const char *mcsa_doubt_of_mean(const mcsa_survey *survey);

#endif
