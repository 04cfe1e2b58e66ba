/* What the judges that simulate have in common. Only mcsa_judge_by_sampling is seen from outside.
 */
#ifndef MCSA_TYPED_SAMPLED_H
#define MCSA_TYPED_SAMPLED_H

#include "typed/judgement.h"
#include "typed/language/table.h"
#include "typed/sampled/simulator.h"

mcsa_status mcsa_judge_always(const mcsa_trial *trial, mcsa_judgement *judgement);
mcsa_status mcsa_judge_at_steps(const mcsa_trial *trial, mcsa_judgement *judgement);
mcsa_status mcsa_judge_limit(const mcsa_trial *trial, mcsa_judgement *judgement);

/* What a judge spends at effort 1, in the units of mcsa_step_cost. */
#define MCSA_SAMPLING_BUDGET 2e8

/* As many paths as the budget buys, between two limits; or one, if there are no draws. */
static inline uint64_t mcsa_affordable_paths(const mcsa_trial *trial, double cost_of_a_path,
                                             double fewest, double most)
{
    if (trial->system->draw_count == 0)
        return 1;
    double affordable = MCSA_SAMPLING_BUDGET / (cost_of_a_path + mcsa_start_cost(trial->system));
    double paths = fmax(fewest, fmin(most, affordable)) * trial->settings.effort;
    return (uint64_t)ceil(paths / MCSA_PATH_MULTIPLE) * MCSA_PATH_MULTIPLE;
}

/* Whether a node of table.h is a place, a state, an action or a move. */
static inline bool mcsa_is_label(formula_node node)
{
    return node.op == OP_TABLE &&
           (node.which == TABLE_STATE_PLACE || node.which == TABLE_PAIR_PLACE ||
            (node.which >= TABLE_ROW_ARGMAX && node.which != TABLE_REWARD));
}

/* bounds.c: what the formulas alone say of a random quantity. */

typedef struct {
    double low, high;
    double moments; /* every moment of a lower order than this is finite */
    bool discrete;  /* it has finitely many values at any one step */
} mcsa_formula_bounds;

/* bounds[i] is for step i + 1, but the last is for every step from there on. */
mcsa_status mcsa_find_bounds(const mcsa_system *system, node_id quantity, size_t count,
                             mcsa_formula_bounds *bounds);

/* Whether the formulas show that the states form a finite Markov chain whose law is free of k. */
bool mcsa_is_finite_chain(const mcsa_system *system);

/* horizon.c: whether a run of so many steps has seen all that the formulas do. */

/* The sizes of the least and the greatest number in the formulas, counting 1 among them. */
typedef struct {
    double least, greatest;
} mcsa_extent;

mcsa_extent mcsa_extent_of_constants(const mcsa_system *system);

/* Of a formula in k alone. */
double mcsa_sequence_at(mcsa_arena *arena, const mcsa_system *system, node_id id, double k);

/* Whether each coefficient is within this factor of its leading term, which is a power of k. */
bool mcsa_coefficients_have_settled(const mcsa_system *system, double k, double factor,
                                    bool allow_logarithms);

/* rounding.c: a system that compares as exact arithmetic would, or knows that it may not. */

enum { MCSA_MOST_WATCHED = 6 };

typedef struct {
    mcsa_system *system;
    node_id nodes[MCSA_MOST_WATCHED];
    node_id error;     /* how far rounding may have moved nodes[0] */
    node_id ambiguity; /* 1 at a step where a tie may be no tie */
} mcsa_error_tracked;

/* It is quicker to find the error from a `typical` size of the states than to follow their history.
 * Give 0 to follow it. */
mcsa_status mcsa_allow_for_rounding(mcsa_arena *arena, const mcsa_system *from, size_t count,
                                    const node_id *nodes, double typical,
                                    mcsa_error_tracked *rounded);

/* trend.c: paths seen through half-decades of k, and the rule that says when they have arrived. */

enum { MCSA_MOST_WINDOWS = 20, MCSA_MOST_CHANNELS = 16, MCSA_SINGLE_STEPS = 6 };

typedef struct {
    enum { MCSA_WINDOW_MEAN, MCSA_WINDOW_MAX, MCSA_WINDOW_END } summary;
    node_id value;
} mcsa_channel;

/* A row of paths for each window. Those of a sample have more rows, for a few single steps after
 * the last window, so that a cycle cannot hide in its average. */
typedef struct {
    size_t windows, paths;
    double *values;
} mcsa_windowed;

typedef struct {
    uint64_t ends[MCSA_MOST_WINDOWS + MCSA_SINGLE_STEPS];
    mcsa_windowed channels[MCSA_MOST_CHANNELS];
} mcsa_sample;

/* A block of paths stops once its first channel is not finite, and its last row is repeated. */
mcsa_status mcsa_take_sample(const mcsa_trial *trial, const mcsa_system *system, size_t count,
                             const mcsa_channel *channels, uint64_t paths, uint64_t last_k,
                             mcsa_sample *sample, double *cost);

typedef struct {
    double value, error; /* a mean over the paths, and its standard error */
} mcsa_estimate;

/* Chance gives this many standard errors once in 2,000 times, and a refutation needs two runs. */
#define MCSA_SIGNIFICANT 3.5

static inline double *mcsa_window_row(mcsa_windowed series, size_t window)
{
    return series.values + window * series.paths;
}

mcsa_estimate mcsa_window_mean(mcsa_windowed series, size_t window);

static inline mcsa_estimate mcsa_last_mean(mcsa_windowed series)
{
    return mcsa_window_mean(series, series.windows - 1);
}

/* The local exponent of k in the mean, over the decade up to each window. It is NaN where the mean
 * cannot be told from 0. */
mcsa_windowed mcsa_local_exponents(mcsa_arena *arena, mcsa_windowed series, double rounding);

typedef struct {
    bool arrived;
    mcsa_estimate at;
    double likely, possible; /* how much further it may move: to pass a claim, and to refute one */
} mcsa_arrival;

mcsa_arrival mcsa_arrival_of(mcsa_windowed series, double rounding);
mcsa_arrival mcsa_arrival_of_exponent(mcsa_windowed exponents);

typedef struct {
    double value, tolerance;
    bool stated; /* the tolerance is the claim's own */
    mcsa_relation relation;
} mcsa_limit_target;

mcsa_verdict mcsa_compare_arrival(mcsa_arrival arrival, mcsa_limit_target target);

/* Whether a mean came nearer to 0 in the last decade, and may yet get there. */
bool mcsa_is_closing(mcsa_windowed gap, double rounding);

/* Whether a positive mean has kept its size over the last decade, or grown. */
bool mcsa_is_steady(mcsa_windowed series);

/* Whether the paths forget where they were a decade ago, or else do not move at all. */
bool mcsa_paths_forget(mcsa_windowed series);

/* Whether one path has over a quarter of the sum of squares. Rarer ones may then matter more. */
static inline bool mcsa_rests_on_few(double largest_deviation, double squares)
{
    return largest_deviation * largest_deviation > squares / 4;
}

/* overflow.c: paths that explode. */

/* Whether f grows on every path that starts far out, at a very late step. */
mcsa_status mcsa_explodes_for_good(const mcsa_trial *trial, const mcsa_system *system, node_id f,
                                   bool *explodes, double *cost);

/* Runs a sample again, for the largest size that f had on a path just before it was lost. */
mcsa_status mcsa_size_when_lost(const mcsa_trial *trial, const mcsa_system *system, node_id f,
                                uint64_t paths, uint64_t last_k, double *size, double *cost);

#endif
