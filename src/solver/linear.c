/* The values of a chain of any size, by van der Vorst's BiCGSTAB.
 *
 * A chain that mixes quickly needs nothing more. When progress stalls, elimination (factors.h)
 * preconditions the iteration, with more effort each time it stalls again. */
#include "solver/chain.h"

#include <float.h>
#include <math.h>

#include "stats/moments.h"

enum { FEW_STATES = 100, PATIENCE = 12, MOST_PASSES = 40, ORDINARY_EPISODE = 1 << 16 };
/* How many roundings a residual may amount to, and count as solved. */
enum { ROUNDINGS_IF_SHRINKING = 2, ROUNDINGS_IF_STALLED = 64 };
enum { RESIDUAL, SHADOW, CORRECTION, DIRECTION, IMAGE, STEP, STEP_IMAGE };

/* The median size of the numbers that are not 0, rounded down to a power of 2. */
static double median_size(size_t count, const double *x)
{
    enum { EXPONENTS = 2048, BIAS = 1023, FRACTION_BITS = 52 };
    uint32_t by_exponent[EXPONENTS] = {0}, nonzero = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, x + i, sizeof bits);
        by_exponent[(bits >> FRACTION_BITS) % EXPONENTS] += x[i] != 0;
        nonzero += x[i] != 0;
    }
    int exponent = 0;
    for (uint32_t below = by_exponent[0]; 2 * below < nonzero;)
        below += by_exponent[++exponent];
    return ldexp(1, exponent - BIAS);
}

mcsa_status mcsa_linear_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                             mcsa_linear_solver *linear)
{
    size_t n = mdp->shape.states;
    *linear = (mcsa_linear_solver){mcsa_chain_open(arena, mdp, workers),
                                   .effort = n <= FEW_STATES ? MCSA_MOST_EFFORT : 0};
    linear->median_reward = median_size(mdp->shape.pairs, mdp->mean_reward);
    linear->rounded = MCSA_NEW(arena, float, n);
    for (size_t i = 0; i < MCSA_LINEAR_VECTORS; i++)
        linear->vectors[i] = MCSA_NEW(arena, double, n);
    MCSA_TRY(mcsa_arena_status(arena));
    /* The usual shadow, the first residual, breaks down when few states have a reward. */
    uint64_t counter = 0;
    for (size_t s = 0; s < n; s++)
        linear->vectors[SHADOW][s] = mcsa_word_to_signed(mcsa_splitmix(&counter));
    return mcsa_ok();
}

MCSA_KERNEL static double dot(size_t n, const double *x, const double *y)
{
    double lanes[MCSA_LANES] = {0};
    size_t i = 0;
    for (; i + MCSA_LANES <= n; i += MCSA_LANES)
        for (size_t lane = 0; lane < MCSA_LANES; lane++)
            lanes[lane] += x[i + lane] * y[i + lane];
    for (; i < n; i++)
        lanes[0] += x[i] * y[i];
    return mcsa_sum(MCSA_LANES, lanes);
}

/* y = a x + b y */
MCSA_KERNEL static void combine(size_t n, double a, const double *x, double b, double *y)
{
    for (size_t i = 0; i < n; i++)
        y[i] = a * x[i] + b * y[i];
}

MCSA_KERNEL static void shorten(size_t n, const double *x, float *rounded)
{
    for (size_t i = 0; i < n; i++)
        rounded[i] = (float)x[i];
}

typedef struct {
    const mcsa_chain *chain;
    const mcsa_factors *factors;
    double lift;
    float *rounded;
} preconditioner;

/* Without factors, it undoes only A's slowest mode, in which all the values move together. */
static preconditioner level_shift(const mcsa_linear_solver *linear)
{
    const mcsa_chain *chain = &linear->chain;
    preconditioner m = {chain, .rounded = linear->rounded};
    for (size_t s = 0; s < chain->states; s++)
        if (chain->first[s] == chain->first[s + 1])
            return m;
    m.lift = chain->mdp->gamma / (1 - chain->mdp->gamma) / (double)chain->states;
    return m;
}

/* step is roughly A^-1 x, and image = A step. */
static void advance(preconditioner m, const double *x, double *step, double *image)
{
    if (m.factors) {
        mcsa_factors_solve(m.factors, x, step);
        mcsa_chain_apply(m.chain, step, image);
    } else {
        shorten(m.chain->states, x, m.rounded);
        mcsa_chain_apply_short(m.chain, m.rounded, m.lift * mcsa_sum(m.chain->states, x), step,
                               image);
    }
}

/* Solves A correction = residual, which has size 1, until what is left is within `goal` or it has
 * gone `patience` iterations without shrinking tenfold. Returns the size that is left. */
static double bicgstab(const mcsa_linear_solver *linear, preconditioner m, double goal,
                       size_t patience)
{
    size_t n = linear->chain.states;
    double *const *vector = linear->vectors;
    double *r = vector[RESIDUAL], *x = vector[CORRECTION], *p = vector[DIRECTION];
    double *image = vector[IMAGE], *step = vector[STEP], *t = vector[STEP_IMAGE];
    double rho = dot(n, vector[SHADOW], r), left = 1, milestone = 1;
    memset(x, 0, n * sizeof *x);
    memcpy(p, r, n * sizeof *p);
    for (size_t waited = 0; waited < patience; waited++) {
        advance(m, p, step, image);
        double alpha = rho / dot(n, vector[SHADOW], image);
        combine(n, alpha, step, 1, x);
        combine(n, -alpha, image, 1, r);
        left = mcsa_max_norm(n, r);
        if (left <= goal)
            break;
        advance(m, r, step, t);
        double omega = dot(n, t, r) / dot(n, t, t), before = rho;
        combine(n, omega, step, 1, x);
        combine(n, -omega, t, 1, r);
        left = mcsa_max_norm(n, r);
        if (left <= goal || isinf(left))
            break;
        rho = dot(n, vector[SHADOW], r);
        combine(n, -omega, image, 1, p);
        combine(n, 1, r, rho / before * alpha / omega, p);
        if (left < milestone / 10) {
            milestone = left;
            waited = 0;
        }
    }
    return left;
}

/* A thousand times what a usual reward would add up to. Penalties may be most of the rewards that
 * this policy meets, or most of those in the model, but seldom both. */
static double ordinary_size(const mcsa_linear_solver *linear)
{
    const mcsa_chain *chain = &linear->chain;
    double steps = chain->mdp->gamma < 1 ? 1 / (1 - chain->mdp->gamma) : ORDINARY_EPISODE;
    return 1024 * steps * fmin(median_size(chain->states, chain->reward), linear->median_reward);
}

/* Sets the residual to r - A v, and returns its size. A value beyond the ordinary, such as a
 * penalty of 1e30, is left alone once it is right to its own rounding, so as not to blur the rest.
 */
static double find_residual(mcsa_linear_solver *linear, const double *v, double ordinary)
{
    const mcsa_chain *chain = &linear->chain;
    double *residual = linear->vectors[RESIDUAL], largest = mcsa_max_norm(chain->states, v);
    mcsa_chain_apply(chain, v, residual);
    combine(chain->states, 1, chain->reward, -1, residual);
    for (size_t s = 0; largest > ordinary && s < chain->states; s++)
        if (fabs(v[s]) > ordinary &&
            fabs(residual[s]) <= 4 * DBL_EPSILON * (fabs(v[s]) + fabs(chain->reward[s])))
            residual[s] = 0;
    linear->rounding = DBL_EPSILON * fmin(largest, ordinary);
    return mcsa_max_norm(chain->states, residual);
}

/* The factors by which one pass is asked to shrink the residual: the last, and any other at most.
 */
static const double last_reduction = 0x1p-8, greatest_reduction = 0x1p-44;
/* A reduction smaller than this may be reported and not be real. */
static const double trusted_reduction = 0x1p-40;
/* A last correction of more roundings than this is magnified noise. */
static const double largest_last_correction = 0x1p30;

/* Iterative refinement: correct v for its true residual, again and again. With factors the chain
 * may be ill-conditioned, and one more pass after the residual is down to rounding still helps,
 * unless it would change v so much that it must be magnified rounding. */
static bool refine(mcsa_linear_solver *linear, preconditioner m, double target, double *v)
{
    size_t n = linear->chain.states;
    size_t patience = linear->effort == MCSA_MOST_EFFORT ? 1000 : PATIENCE + 2 * linear->effort;
    double ordinary = linear->one_scale ? INFINITY : ordinary_size(linear);
    double rewards = mcsa_max_norm(n, linear->chain.reward), before = INFINITY;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double size = find_residual(linear, v, ordinary);
        linear->noise = size;
        double rounding = linear->rounding + DBL_EPSILON * fmin(rewards, ordinary);
        bool shrinking = size < before / 2;
        bool last = size <= (shrinking ? ROUNDINGS_IF_SHRINKING : ROUNDINGS_IF_STALLED) * rounding;
        if (size <= fmax(target, DBL_MIN) || (last && !m.factors))
            return true;
        if (!last && !linear->one_scale && (size > before / 2 || pass == MOST_PASSES - 1)) {
            linear->one_scale = true;
            return refine(linear, m, target, v);
        }
        double goal =
            last ? last_reduction : fmax(fmax(target, rounding / 2) / size, greatest_reduction);
        combine(n, 0, v, 1 / size, linear->vectors[RESIDUAL]);
        double left = bicgstab(linear, m, goal, last ? PATIENCE : patience);
        double change = size * mcsa_max_norm(n, linear->vectors[CORRECTION]);
        if (left < 1 && (!last || change < largest_last_correction * rounding))
            combine(n, size, linear->vectors[CORRECTION], 1, v);
        linear->noise = fmin(left, 1) * size;
        linear->rounding = DBL_EPSILON * fmin(mcsa_max_norm(n, v), ordinary);
        if (last || (linear->noise <= target && goal > trusted_reduction && !m.factors))
            return true;
        if (left > goal && (linear->effort < MCSA_MOST_EFFORT || left >= 1))
            return false;
        before = size;
    }
    return false;
}

/* Clears values that are nothing but noise, and says whether all are finite. */
static bool tidy(const mcsa_linear_solver *linear, double *v)
{
    double noise = fmin(linear->noise, linear->rounding);
    for (size_t s = 0; s < linear->chain.states; s++)
        v[s] = fabs(v[s]) < noise ? 0 : v[s];
    return isfinite(mcsa_max_norm(linear->chain.states, v));
}

mcsa_status mcsa_linear_solve(mcsa_linear_solver *linear, double target, double *v)
{
    const mcsa_chain *chain = &linear->chain;
    bool pays = mcsa_max_norm(chain->states, chain->reward) > 0;
    for (size_t s = 0; s < chain->states; s++)
        v[s] = pays && chain->first[s] < chain->first[s + 1] ? v[s] : 0;
    for (;; linear->effort = mcsa_max(MCSA_LEAST_EFFORT, 4 * linear->effort)) {
        MCSA_SCRATCH(scratch);
        preconditioner m = level_shift(linear);
        if (linear->effort > 0)
            MCSA_TRY(mcsa_factorise(&scratch, chain, linear->effort, &m.factors));
        /* Where the factors are exact this is the answer, however ill-conditioned the chain, and a
         * value of 0 comes out as just that. */
        if (linear->effort == MCSA_MOST_EFFORT)
            mcsa_factors_solve(m.factors, chain->reward, v);
        if (refine(linear, m, target, v) && tidy(linear, v))
            return mcsa_ok();
        if (linear->effort == MCSA_MOST_EFFORT)
            return mcsa_bad_input("the values cannot be found in double precision: the rewards are "
                                  "too large, or episodes last too long for this discount");
    }
}
