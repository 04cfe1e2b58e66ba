/* What the theory says of a random recursion, computed without running it. */
#ifndef PROOFS_CHECKS_SUPPORT_SA_ORACLES_H
#define PROOFS_CHECKS_SUPPORT_SA_ORACLES_H

#include <math.h>

#include "proofs_checks/support/sa/processes.h"
#include "sa/measure.h"

/* error_laws.c: Oracles: the exact law of a linear recursion with normal noise. They read the three
 * numbers of a step rule, and share no code with src/sa. */

/* scale / (k + offset)^power */
static inline double exact_step(mcsa_steps rule, uint64_t k)
{
    double n = (double)k + rule.offset;
    if (rule.power == 1 || rule.power == 2) /* far cheaper than pow, over a million steps */
        return rule.scale / (rule.power == 1 ? n : n * n);
    return rule.scale * pow(n, -rule.power);
}

/* The law of d[k], where d[1] = start and d[k+1] = (1 - pull[k]) d[k] + kick[k] N(0, 1). */
normal_law error_law(double start, mcsa_steps pull, mcsa_steps kick, uint64_t k);

/* The law of w[k] for g = w - ROOT and N(0, 1) noise, from w[1] = ROOT + distance. It is also
 * that of Equation 2.9 on N(ROOT, 1) samples. */
normal_law estimate_law(double distance, mcsa_steps steps, uint64_t k);

/* The chance that one draw is outside the tube. A path that has this law at any one time in the
 * tube's window leaves with at least that chance. */
double chance_outside(normal_law law, mcsa_tube tube);

/* tail_chances.c: Oracles for whole tails of paths: the chance of leaving a tube at any time in its
 * window. Convergence is almost sure exactly when, for every radius, this chance for the window
 * from n to infinity tends to 0 as n grows. */

/* All that is assumed of an error d[k+1] = (I - steps[k] A[k]) d[k] + e[k]. Given the past, A[k] is
 * known and has eigenvalues in [c1, c2], and e[k] has mean 0 and mean square at most kick[k]^2. */
typedef struct {
    double start; /* |d[1]| */
    double c1, c2;
    mcsa_steps steps, kick;
    double lipschitz; /* 0 if A[k] is symmetric; else a bound on its norm, which replaces c2 */
} envelope;

/* For every curve and noise of the two families. */
envelope family_envelope(double distance, mcsa_steps steps);

/* The most that step k can multiply the squared error by, before the noise. */
static inline double contraction(envelope known, uint64_t k)
{
    double alpha = exact_step(known.steps, k);
    if (known.lipschitz > 0)
        return 1 - 2 * alpha * known.c1 + pow(alpha * known.lipschitz, 2);
    double flat = pow(1 - alpha * known.c1, 2), steep = pow(1 - alpha * known.c2, 2);
    return flat > steep ? flat : steep;
}

/* An upper bound on E |d[k]|^2. */
double mean_square_bound(envelope known, uint64_t k);

/* An upper bound for the window from first_k to infinity; infinite where none can be had. */
double ville_bound(envelope known, mcsa_tube tube);

/* An upper bound for g = d and normal noise: the sum of the chances at each time. */
double union_bound(double distance, mcsa_steps steps, mcsa_tube tube);

/* Lower bounds: for spike noise and a radius of at most 1/2; and for steps 1/k, noise of this
 * variance and a start inside the dead zone. */
double spike_chance(mcsa_steps steps, mcsa_tube tube);
double stranded_chance(double distance, double variance, mcsa_tube tube);

/* Exact, for a sum S[k] of fair signs: the chance that |S[k]| >= wall[k] for some k from 1 to
 * `steps`. NaN if memory runs out. */
double crossing_chance(mcsa_arena *arena, size_t steps, const double *wall);

/* Exact, for Robbins-Monro with fair signs as noise, by following all 2^(last_k - 1) paths. */
double enumerated_chance(const curve *g, double distance, mcsa_steps steps, mcsa_tube tube);

/* funnels.c: Oracles for convergence at depth. A funnel is a radius for each k that shrinks as the
 * theory says, with a bound on the chance that a path which meets the hypotheses is ever outside
 * it. */

/* Up to this k the radius is infinite. */
enum { FUNNEL_OPENS = 100 };

/* The steps from w[first_k] to w[last_k]. No segment straddles a power of ten. */
typedef struct {
    uint64_t first_k, last_k;
    double radius; /* for first_k < k <= last_k */
    double c1, c2; /* bounds on the slope in these steps, for a path that has not yet left */
} segment;

typedef struct {
    envelope known;
    double chance; /* of leaving, within any one decade */
    size_t count;
    segment *segments; /* NULL if memory ran out */
} funnel;

/* For a scalar error whose kicks are sub-Gaussian, with kick[k] in place of the sd: normal, uniform
 * and two-valued noise are. `g` is optional. Its chords must be monotone within 1 of the root on
 * each side, and they narrow c1 and c2 as the funnel closes. The depth is a power of ten. */
funnel sub_gaussian_funnel(mcsa_arena *arena, envelope known, const curve *g, uint64_t depth);

/* For any dimension and any noise of finite variance: Ville's bound, once for each decade. */
funnel finite_variance_funnel(mcsa_arena *arena, envelope known, uint64_t depth);

/* The largest radius for first_k <= k <= last_k. */
double widest_radius(const funnel *walls, uint64_t first_k, uint64_t last_k);

/* What a bias from step `first_k` on does to a path in a sub-Gaussian funnel. The path is outside
 * by the end unless a sub-Gaussian term with this variance cancels bias * gain - room. */
typedef struct {
    double gain, room, variance;
} drift;

drift drift_through(const funnel *walls, uint64_t first_k);

/* A lower bound on the chance of leaving, and the least bias for which it reaches `chance`. */
double chance_drifting_out(drift effect, double bias);
double bias_that_drifts_out(drift effect, double chance);

/* A lower bound on the chance of leaving when the pull and the kick both follow other steps, and
 * the noise is N(0, 1). */
double chance_spreading_out(const funnel *walls, floored_steps steps);

#endif
