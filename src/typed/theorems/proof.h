/* An argument in progress, and the theorems that it can call on.
 *
 * A theorem either gives the verdict or gives up. A hypothesis that fails refutes nothing: a
 * statement is refuted only by showing what does happen. */
#ifndef MCSA_TYPED_PROOF_H
#define MCSA_TYPED_PROOF_H

#include "algebra/series.h"
#include "typed/exact/recursion.h"
#include "typed/judgement.h"

/* A recursion whose states have had the limits of their means taken off. */
typedef struct {
    mcsa_recursion recursion;
    mcsa_substitution change;
} mcsa_centred;

typedef struct {
    mcsa_algebra *algebra;
    const mcsa_recursion *recursion;
    const mcsa_statement *statement;
    mcsa_expr subject, claimed, tolerance, spread, spread_tolerance;
    bool is_defined; /* the subject is, from some k on */

    const char *argument, *theorems;
    mcsa_verdict verdict;
    double resolution, exponent;
    size_t entry; /* of an array that is judged whole: the one to show */

    bool thorough;     /* longer series are kept, and constants are given their signs */
    bool nearly;       /* a thorough try might succeed */
    bool *in_progress; /* by state, against circular arguments */
    mcsa_centred *centred;
} mcsa_proof;

/* What is true from this k on is true eventually. */
#define MCSA_LATE 1e15

/* Arguing (proof.c). */

/* Adds a sentence, and the name of the theorem that it uses, unless that is NULL. */
void mcsa_argue(mcsa_proof *p, const char *theorem, const char *format, ...) MCSA_PRINTF(3);

/* An attempt whose sentences and resolution are taken back if it gives up. */
bool mcsa_try(mcsa_proof *p, void (*body)(mcsa_proof *p, void *context), void *context);

#define MCSA_HYPOTHESIS(p, condition) MCSA_REQUIRE((p)->algebra, condition, "a hypothesis fails")

/* Whether the statement is about a limit or an order of E, Var or P. */
bool mcsa_is_about_late_mean(const mcsa_statement *statement);

/* Whether it is about a limit of the paths, of any kind but a law. */
bool mcsa_is_about_path_limit(const mcsa_statement *statement);

/* The only state that x has. It gives up if there are more, or none. */
size_t mcsa_only_state(const mcsa_recursion *r, mcsa_expr x);

/* An order, or some terms, as a formula in k. */
mcsa_expr mcsa_order_formula(mcsa_order order);
mcsa_expr mcsa_terms_formula(mcsa_asymptotic a);

/* o(order) */
mcsa_asymptotic mcsa_little_o(mcsa_order order);

/* Verdicts (conclusions.c). */
void mcsa_decide(mcsa_proof *p, bool holds);

/* Otherwise it gives up, and asks for a thorough try. */
void mcsa_require_known(mcsa_proof *p, bool known, const char *what);

/* Whether the value is within the tolerance of the claimed one. It gives up if that is not known.
 */
bool mcsa_agrees(mcsa_proof *p, mcsa_expr value, mcsa_expr claimed, mcsa_expr tolerance);

/* Whether a sequence with this expansion has the claimed limit, finite or not. */
bool mcsa_has_claimed_limit(mcsa_proof *p, mcsa_asymptotic sequence);

/* Says what the subject's expansion is or, if it is its own, what it tends to. */
void mcsa_state_expansion(mcsa_proof *p, mcsa_asymptotic a, const char *ending);

/* From the expansion of the mean or variance that the statement is about. */
void mcsa_conclude_from_mean(mcsa_proof *p, mcsa_asymptotic mean);

/* The subject, less this mean and over this deviation, tends to the standard normal law. */
void mcsa_conclude_from_normal(mcsa_proof *p, mcsa_asymptotic mean, mcsa_asymptotic variance);

/* The same is true of x. This gives E[f], where f is made of jumps in x or, if x is `integrable`
 * uniformly, of kinks too. */
mcsa_asymptotic mcsa_mean_by_normal(mcsa_proof *p, mcsa_expr f, mcsa_expr x, mcsa_asymptotic mean,
                                    mcsa_asymptotic variance, bool integrable);

/* Closed moments (chung.c). */
const mcsa_centred *mcsa_centre(mcsa_proof *p);
void mcsa_closed_means(mcsa_proof *p, const mcsa_recursion *r, size_t count, const mcsa_expr *f,
                       mcsa_asymptotic *means);

/* Of the statement's own recursion. The second is half the mean square of a copy's distance. */
mcsa_asymptotic mcsa_closed_mean(mcsa_proof *p, mcsa_expr f);
mcsa_asymptotic mcsa_closed_variance(mcsa_proof *p, mcsa_expr f);

/* It gives up unless E[f] is shown to be 0 at every k (mean_identity.c). */
void mcsa_require_zero_mean(mcsa_proof *p, const mcsa_recursion *r, mcsa_expr f);

/* Stochastic approximation (mean_field.c, roots.c). A step of state i is
 *
 *     -alpha[i](k) g[i](w) + bias[i](k, w) + noise,
 *
 * where the noise has mean 0 given the past. */
typedef struct {
    size_t count;
    mcsa_expr *w, *increment, *alpha, *g, *bias;
    mcsa_order *alpha_order;
    /* The bias is O(bias_order) (1 + |w|). So is the noise, with its order, in every L^q norm with
     * q < moments_below. g is O(1 + |w|). */
    mcsa_order bias_order, noise_order;
    double moments_below;
    bool bias_is_bounded, identically_drawn, is_subgaussian;
    bool any_steps, any_noise; /* then the orders say only which sums are finite, and no moment
                                  above the second is */
    bool noise_is_plain;       /* it is O(alpha), whatever w is, with a variance */
    /* A lone state may be projected onto an interval after each step. An end is NULL if infinite.
     */
    mcsa_expr ends[2];
    mcsa_interval domain;
} mcsa_mean_field;

/* Of the state and all that it depends on, with that state first. */
mcsa_mean_field mcsa_mean_field_of(mcsa_proof *p, size_t state);

/* The order of g(w) as w goes to either infinity: the greater, or the least if that is known. */
mcsa_order mcsa_order_far_out(mcsa_expr g, mcsa_expr w, bool least);

/* 1, 0 or -1, as the order of the steps is above 1 / k, the same or below. */
int mcsa_pace_of(const mcsa_mean_field *field);

/* Whether the order has a finite sum when it is raised to some power below moments_below, which
 * must be finite. */
bool mcsa_has_summable_power(const mcsa_mean_field *field, mcsa_order order);

/* Whether the steps have an infinite sum, while their squares and the noise's have finite ones. */
bool mcsa_meets_conditions(const mcsa_mean_field *field);
const char *mcsa_describe_conditions(const mcsa_mean_field *field);

/* The root of a g that rises through 0 within the interval. */
mcsa_expr mcsa_scalar_root(mcsa_proof *p, mcsa_expr g, mcsa_expr w, mcsa_interval where);

/* By rows. It gives up if g has a jump. */
const mcsa_expr *mcsa_jacobian(const mcsa_mean_field *field);

/* The first entry of the root of a field with |g(x) - g(y)| >= least_slope |x - y|, in the maximum
 * norm. */
mcsa_expr mcsa_field_root(mcsa_proof *p, const mcsa_mean_field *field, const mcsa_expr *jacobian,
                          double least_slope);

/* One state that finds the root of g (robbins_monro.c). */
typedef struct {
    mcsa_mean_field field;
    mcsa_expr root, e; /* w = root + e; the field is written in e */
    size_t state;
    bool surely;      /* it converges almost surely, and not just in probability */
    mcsa_order rate;  /* of e, in each L^q norm with q < field.moments_below */
    bool has_moments; /* if not, that rate says nothing */
    bool polynomial;  /* some power of k bounds it, though perhaps not a known one */

} mcsa_root_finding;

/* How far from the root g is looked at, for what need only hold near it. */
#define MCSA_NEAR_ROOT 1e-9

mcsa_root_finding mcsa_find_root(mcsa_proof *p, size_t state);

/* Each of these expands the path of a state: with probability 1 if `surely`, and else in
 * probability. Constants that are not known may differ from path to path. */
typedef mcsa_asymptotic mcsa_path_theorem(mcsa_proof *p, size_t state, bool surely);
mcsa_path_theorem mcsa_path_by_robbins_monro, mcsa_path_by_lyapunov, mcsa_path_by_contraction,
    mcsa_path_by_banach, mcsa_path_by_products;

/* The same for any formula, from its closed moments (convergence.c) or as a martingale (doob.c). */
mcsa_asymptotic mcsa_path_by_moments(mcsa_proof *p, mcsa_expr f, bool surely);
mcsa_asymptotic mcsa_path_by_doob(mcsa_proof *p, mcsa_expr f);

/* For a formula in the states of a linear update (linear_markov.c). */
mcsa_asymptotic mcsa_path_by_linear_markov(mcsa_proof *p, mcsa_expr f, bool surely);

/* And from the paths of its states (continuous_mapping.c). */
mcsa_asymptotic mcsa_path_by_states(mcsa_proof *p, mcsa_expr f, bool surely);

/* Whether sum E|E[f(k + 1) | past] - f(k)| is finite. f is a polynomial of that even degree in
 * `base` and the states (convergence.c). */
bool mcsa_has_summable_drift(mcsa_proof *p, mcsa_expr f, mcsa_expr base, slong degree);

/* E[f], where f depends on a state that finds a root (sacks.c). */
mcsa_asymptotic mcsa_mean_near_root(mcsa_proof *p, mcsa_expr f);

/* The theorems. */
typedef void mcsa_theorem(mcsa_proof *p);
mcsa_theorem mcsa_by_induction, mcsa_by_finite_chain, mcsa_by_chung, mcsa_by_moments,
    mcsa_by_continuous_mapping, mcsa_by_sacks, mcsa_by_lindeberg, mcsa_by_doob,
    mcsa_by_characteristic_roots, mcsa_by_borel_cantelli, mcsa_by_paley_zygmund,
    mcsa_by_finite_steps, mcsa_by_heavy_tails, mcsa_by_telescoping, mcsa_by_explosion,
    mcsa_by_growth, mcsa_by_linear_markov;

#endif
