/* Experiments on the paths of a random recursion. */
#ifndef PROOFS_CHECKS_SUPPORT_SA_EXPERIMENTS_H
#define PROOFS_CHECKS_SUPPORT_SA_EXPERIMENTS_H

#include "proofs_checks/support/sa/oracles.h"

/* readings.c: What to look at in many paths of a process. */

typedef struct {
    const char *label; /* of the quantity */
    mcsa_process process;
    mcsa_tube window;
    /* The reading is this field's largest value in the window: 0 or 1 for an event. Without it, a
     * law is that of w[last_k], and the event is leaving the tube. */
    mcsa_field quantity;
} reading;

reading value_at(mcsa_process process, uint64_t k);
reading quantity_at(const char *label, mcsa_field quantity, mcsa_process process, uint64_t k);
reading leaving(mcsa_process process, mcsa_tube tube);

mcsa_moments take_reading(mcsa_check *check, reading seen, uint64_t paths);

variable as_variable(mcsa_check *check, reading seen);
event as_event(mcsa_check *check, reading seen);

/* The tests of judging.h, on a reading. */
static inline void test_law(mcsa_check *check, reading seen, normal_law claimed)
{
    test_normal_law(check, as_variable(check, seen), claimed, MCSA_FINE_MEAN);
}

static inline void reject_law(mcsa_check *check, reading seen, normal_law claimed,
                              normal_law actual)
{
    reject_normal_law(check, as_variable(check, seen), claimed, actual, 0.5);
}

static inline double test_share(mcsa_check *check, reading seen, chance_claim claimed)
{
    return test_chance(check, as_event(check, seen), claimed);
}

static inline double reject_share(mcsa_check *check, reading seen, chance_claim claimed,
                                  double actual)
{
    return reject_chance(check, as_event(check, seen), claimed, actual);
}

/* Opens a control in which a bias shifts the reading by a twentieth of its sd. The process must be
 * linear with slope 1, so that the bias is also the error in the limit, which is noted as
 * `limit_resolution`. A bias of 1 would shift the reading by `gain`. */
void reject_shifted_law(mcsa_check *check, reading seen, normal_law claimed, double gain);

/* The chance of leaving the tube, for any process within the envelope. */
static inline chance_claim settles(envelope known, mcsa_tube tube)
{
    return (chance_claim){MCSA_AT_MOST, .chance = ville_bound(known, tube)};
}

/* single_paths.c: Whole paths of a scalar process, one at a time, for identities that must hold at
 * every step.
 *
 *     for (single_path path = some_paths(check, process, 100); next_path(&path);)
 *         ... path.w[k] ...
 */

typedef struct {
    /* Indexed from 1, as in the text: step k takes w[k] to w[k+1] with noise[k] and sample[k]. */
    double *w, *noise, *sample;
    size_t steps;

    mcsa_check *check;
    mcsa_process process;
    uint64_t left;
} single_path;

single_path some_paths(mcsa_check *check, mcsa_process process, size_t steps);
bool next_path(single_path *path);

/* For a process with nothing random in it: its w, indexed from 1. */
const double *only_path(mcsa_check *check, mcsa_process process, size_t steps);

/* Judges whether two scalar processes take the same paths on the same samples. Neither may
 * magnify a difference in w, so that rounding errors only add up. */
void judge_same_paths(mcsa_check *check, const char *label, mcsa_process one, mcsa_process other);

/* proof_steps.c: The quantities in the proof of Theorem 2.1, at every step of real paths with steps
 * 1/k. */

typedef struct {
    const curve *g;
    double k, alpha, eta;
    double error, next_error; /* w[k] - ROOT and w[k+1] - ROOT */
    double effective;         /* alpha * g(w[k]) / error: the proof's alpha with a bar */
    double sum, square_sum;   /* of the effective steps up to this one */
} proof_step;

/* Each of the curves is run under each kind of independent noise. */
typedef struct {
    const curve *curves;
    size_t curve_count;
    double distance;
    size_t steps;
} proof_paths;

static const proof_paths FAMILY_PATHS = {curve_family, CURVES, 4, 100};

/* Makes the comparison at every step, and records the worst. */
void expect_at_every_step(mcsa_check *check, const char *label, proof_paths paths,
                          mcsa_relation relation, void (*compare)(mcsa_worst *, proof_step));

/* spot_checks.c: Single steps at any depth, for the forms of an algorithm that no long run takes. A
 * step depends only on what it is shown, so it can be shown step 1e9 without the steps before. */

/* Gives the process uniform values in (-1, 1) as its state and draws, at k = 1, 3, 9, ... past 1e9,
 * in a full block, in part of one and alone. `plain` is the oracle: what coordinate j of path p
 * should become. */
void judge_any_step(mcsa_check *check, mcsa_process process,
                    double (*plain)(const mcsa_paths *before, size_t j, size_t p));

/* ensembles.c: What every test of many paths takes on trust: that each path is simulated once, on
 * fresh draws, and is counted once. A fault in one block of thousands would be lost in any average.
 */

/* Takes one step on over a million paths, the last in a partial block. Each must begin at the
 * start, no block may repeat another, and the library's moments and counts must be those of plain
 * sums. */
void judge_every_path(mcsa_check *check);

/* Runs a narrow block for a million steps in one leap, with a vector of noise and a batch of
 * samples. Every step must be shown its own k, its own size and the next draws of its streams. */
void judge_every_draw(mcsa_check *check);

/* late_draws.c: The samplers, lane by lane, as far into a stream as the longest run goes. A plain
 * recursion reads the same draws as the real one, so it cannot see a fault in them. */

/* For every family of laws, compares the share of draws below each of five points with GSL's
 * distribution function: on all lanes together, and on each lane alone. Neighbours must also be
 * independent, both across lanes and in time. */
void judge_late_draws(mcsa_check *check);

/* long_runs.c: A process to follow for a long time, with all that the theory assumes of it. */

/* How far to follow: for a gross fault, for a remark, and for a theorem. */
enum { SHALLOW = 1000, DEEP = 100000, DEEPEST = 1000000 };

/* Enough paths to be sure of a fault that moves three in four of them. */
enum { FEW_PATHS = 16 };

typedef enum { FINITE_VARIANCE, SUB_GAUSSIAN, EXACTLY_NORMAL } noise_tails;

/* The recursion written out again, apart from src/sa. With the envelope's steps and kick,
 *
 *     d[k+1] = d[k] - steps[k] g(d[k]) + kick[k] * gain * (draw[k] - mean)
 */
typedef struct {
    double gain; /* 0 if the process has no such form */
    double mean;
    bool draws_sample;    /* otherwise the draw is the noise */
    bool half_kick_below; /* the kick is halved where d <= 0 */
} plain_recursion;

typedef struct {
    mcsa_process process;
    const double *limit; /* NULL for the origin */
    envelope known;
    const curve *g; /* optional */
    noise_tails tails;
    plain_recursion plain;
    uint64_t depth, paths;
    const char *variant;  /* optional: names it in labels, for an arm that makes several runs */
    bool until_all_leave; /* end once every path has left the funnel in one decade */
} long_run;

enum { LONG_RUN_DISTANCE = 4 };

/* Each starts that far from its limit, and has a few paths. The curve's chords must lie between
 * LEAST_SLOPE and MOST_SLOPE, unless it is straight. */
long_run long_root_finding(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                           uint64_t depth);
long_run long_mean(mcsa_check *check, noise_model deviation, mcsa_steps steps, uint64_t depth);
long_run long_error(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                    uint64_t depth);

/* The gradient of the loss must be g + x, for a sample x of the given law. */
long_run long_descent(mcsa_check *check, const char *loss, curve g, noise_model sample,
                      mcsa_steps steps, uint64_t depth);

/* Another process, of which the same is assumed. It has no plain recursion. */
static inline long_run with_process(long_run run, mcsa_process process)
{
    run.process = process;
    run.plain.gain = 0;
    return run;
}

/* decades.c: One pass over a long run, which gathers all that its tests need. */

enum { MOST_DECADES = 6 };

/* Decade d has 10^d < k <= 10^(d+1).
 *
 * For a straight g and normal noise, the error at the end of a segment is a known multiple of that
 * at its start, plus an independent normal innovation. Here they are scaled to variance 1. */
typedef struct {
    uint64_t exits; /* paths that were outside the funnel */
    double largest_error;
    mcsa_moments innovations;
} decade_tally;

typedef struct {
    uint64_t depth; /* the end of the last decade that was watched */
    decade_tally decades[MOST_DECADES];
    mcsa_worst plain_gap; /* between a step and the plain recursion's */

    /* For each lane of the first block: its last error, and how many of its innovations in the
     * last decade were above the median size, or had the sign of the next lane's. */
    double last_error[MCSA_BLOCK];
    uint64_t innovations, large[MCSA_BLOCK], like_neighbour[MCSA_BLOCK];
} run_record;

bool has_exact_law(const long_run *run);

/* Follows that many paths to the end of the funnel. The result lasts until the check ends. */
const run_record *watch_decades(mcsa_check *check, const long_run *run, const funnel *walls,
                                uint64_t paths);

/* convergence.c: Judging a claim that a process converges almost surely.
 *
 * Every arm goes through one test: in each decade of k, count the paths that are ever outside the
 * funnel that the theory gives the claimed process. */

typedef struct {
    long_run run;
    funnel walls;
} convergence;

/* Abandons the check if the run's steps do not promise convergence. */
convergence claim_convergence(mcsa_check *check, long_run run);

/* Besides the funnel, it compares every step with the plain recursion, if there is one. If the law
 * is exactly normal it tests that in each decade, from both sides. Returns the largest error in the
 * last decade. */
double test_convergence(mcsa_check *check, const convergence *claimed);

/* The same, on every lane of a block. */
double test_on_every_lane(mcsa_check *check, const convergence *claimed);

/* The same, for a run with no control of its own. */
void test_long_run(mcsa_check *check, long_run run);

/* The same, with the noise named in the labels, for an arm that runs through several. */
void test_under_noise(mcsa_check *check, long_run run, const noise_model *noise);

/* A lone path has code of its own. This follows one step by step, and again in one leap. */
void judge_leaps(mcsa_check *check, const convergence *claimed);

/* The narrowest tube that holds the funnel. A path that leaves it has left the funnel. */
mcsa_tube tube_around(const convergence *claimed, uint64_t first_k, uint64_t last_k);

/* Puts another process through the test, as far as k = `depth`. `chance` is a lower bound on its
 * chance of straying in some one decade. */
void reject_convergence(mcsa_check *check, const convergence *claimed, mcsa_process other,
                        uint64_t depth, double chance);

/* Opens three controls, named after `name`: a late bias, a floor under the steps, and summable
 * steps. The run must reach DEEPEST, with N(0, 1) noise and a kick that equals its steps. */
void reject_near_misses(mcsa_check *check, const convergence *claimed, const char *name);

/* Opens a control with the least bias that the test is sure to reject, and notes how far that
 * moves the limit as `limit_resolution`. The noise must be sub-Gaussian. */
void reject_nearest_limit(mcsa_check *check, const convergence *claimed);

#endif
