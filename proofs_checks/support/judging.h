/* What the checks of every section share: lists of numbers, and the tests of what is observed. */
#ifndef PROOFS_CHECKS_SUPPORT_JUDGING_H
#define PROOFS_CHECKS_SUPPORT_JUDGING_H

#include "check/check.h"
#include "check/exact.h"
#include "check/statistical.h"

/* A number for each state or each pair, and comparisons of such numbers that should hold to within
 * rounding. Everything lives until the check ends. */

typedef struct {
    size_t count;
    double *at;
} values;

/* Written out. Unlike the rest, these last only to the end of the enclosing block. */
#define VALUES(...)                                                                                \
    ((values){sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__}})

static inline values mean_rewards(const mcsa_mdp *mdp)
{
    return (values){mdp->shape.pairs, mdp->mean_reward};
}

values zeros(mcsa_check *check, size_t count);
values all_equal_to(mcsa_check *check, size_t count, double x);

/* Between -1 and 1, and such that no two different selections of them have the same sum. */
values unrelated_values(mcsa_check *check, size_t count);

values negated(mcsa_check *check, values x);
values difference(mcsa_check *check, values x, values y);

/* Gives each pair its state's number. */
values for_each_pair(mcsa_check *check, const mcsa_shape *shape, values by_state);

/* One number wherever x is largest, and another elsewhere. */
values where_largest(mcsa_check *check, values x, double there, double elsewhere);

/* max |x|, and where x is largest. The first is NaN if any entry is. */
double max_norm(values x);
size_t index_of_max(values x);

double sum_of(values x);
bool same_values(values x, values y);

/* Many comparisons of one kind, which the worst of them speaks for. */
typedef struct {
    const char *label;
    mcsa_worst worst;
    double coarsest; /* the largest tolerance so far */
} comparison;

comparison comparing(const char *label, mcsa_relation relation);
void compare(comparison *all, double observed, double expected, double tolerance);
void compare_each(comparison *all, values observed, values expected, double tolerance);
void compare_each_to(comparison *all, values observed, double expected, double tolerance);
void expect_throughout(mcsa_check *check, comparison all);

/* The same at one stroke, for equality. */
void expect_each(mcsa_check *check, const char *label, values observed, values expected,
                 double tolerance);

/* repeats.c: Independent continuous draws do not recur. A repeat shows that two parts of a job
 * shared their randomness, which would leave every average centred and only its error too large. */

/* More blocks than the parallel loop runs in one wave, and more than 2^20 items. */
enum { MANY_BLOCKS = 4400 };

/* Numbers with at least 64 random bits between them, so that the chance of any accidental repeat
 * among MANY_BLOCKS fingerprints is below 1e-12. */
enum { NUMBERS_IN_A_PRINT = 4 };
typedef struct {
    double numbers[NUMBERS_IN_A_PRINT];
} fingerprint;

/* Sorts them. */
void expect_no_repeats(mcsa_check *check, const char *label, size_t count, fingerprint *prints);

/* Tests of what is random.
 *
 * test_... is for an arm that should agree with the claim. reject_... is for one that should not,
 * and also takes the truth about that arm, in order to size its sample. Both make the same test. */

/* The steps, sweeps or episodes from `first` to `last`, both included. */
typedef struct {
    uint64_t first, last;
} period;

/* One event in independent trials, or several that are watched for together, each in a cell. */
typedef struct {
    const char *label;
    size_t cells;
    /* Makes at least so many trials, adds up each cell's count, and says how many it made. */
    uint64_t (*count)(mcsa_check *check, const void *plan, uint64_t trials, uint64_t *counts);
    const void *plan;
} event;

/* The resolution is the departure that a test must detect. If one is given, a control never gets
 * more trials than the claim, so whatever it is sure to reject the claim's own test would too. */
typedef struct {
    mcsa_relation relation;
    double chance, resolution;
} chance_claim;

/* Both return the share of trials in which it happened. `actual` may be a bound on the side nearer
 * the claim. */
double test_chance(mcsa_check *check, event seen, chance_claim claimed);
double reject_chance(mcsa_check *check, event seen, chance_claim claimed, double actual);

/* The least chance above the claimed one that test_chance is sure to reject. */
double least_chance_rejected(mcsa_check *check, chance_claim claimed);

/* That each cell has its own chance. `departure` is that of the cell furthest from its claim. */
void test_chances(mcsa_check *check, event seen, values claimed, double resolution);
void reject_chances(mcsa_check *check, event seen, values claimed, double departure);

typedef struct {
    double mean, variance;
} normal_law;

/* The median size of a standard normal draw. */
#define NORMAL_QUARTILE 0.6744897501960817

/* A number that can be drawn again and again. A moment with no label is not tested. */
typedef struct {
    const char *mean_label, *variance_label;
    mcsa_moments (*sample)(mcsa_check *check, const void *plan, uint64_t size);
    const void *plan;
} variable;

/* The resolution is in sds of the mean, or as a ratio less 1 if only the variance is tested. A
 * control's sample resolves a variance at least as finely as `coarsest`. */
void test_normal_law(mcsa_check *check, variable seen, normal_law claimed, double resolution);
void reject_normal_law(mcsa_check *check, variable seen, normal_law claimed, normal_law actual,
                       double coarsest);

/* For a claim about a limit: the smallest error in it that the check is sure to notice. The second
 * also opens the control whose limit is that far off. */
void note_limit_resolution(mcsa_check *check, double error);
void open_nearest_limit(mcsa_check *check, double error);

/* A copy that lasts until the check ends. */
void *keep(mcsa_check *check, const void *value, size_t size);
#define KEEP(check, variable) keep(check, &(variable), sizeof(variable))

#endif
