/* A typed system in exact algebra, and the means that can be taken of it. */
#ifndef MCSA_TYPED_RECURSION_H
#define MCSA_TYPED_RECURSION_H

#include "algebra/expression.h"
#include "typed/language/ranges.h"

/* The states that are marked finite have at most so many values together. */
enum { MCSA_MOST_FINITE_VALUES = 32 };

typedef struct {
    mcsa_expr symbol, start, next;
    bool is_finite; /* it takes few values, whatever the other states do */
} mcsa_exact_state;

typedef struct {
    mcsa_expr symbol;
    mcsa_expr chance; /* of an event, within [0, 1] */
    mcsa_noise noise;
    mcsa_expr degrees; /* of Student's t; NULL for any other law */
} mcsa_exact_draw;

typedef struct {
    mcsa_algebra *algebra;
    size_t state_count, draw_count;
    mcsa_exact_state *states;
    mcsa_exact_draw *draws;
    mcsa_expr any_step; /* the name for any_steps(), or NULL */

    /* Of one that was read from a system. */
    const mcsa_system *system;
    const mcsa_expr *parameters;
    mcsa_translation translation;
} mcsa_recursion;

/* Translation (recursion.c). */

/* How many names an algebra needs for the system, its copy and their changes of variable. */
size_t mcsa_names_needed(const mcsa_system *system);

/* The graph must be exact. It gives up unless every update is shown to be defined at every step. */
mcsa_recursion mcsa_recursion_of(mcsa_algebra *algebra, const mcsa_system *system,
                                 const mcsa_expr *parameters);

static inline mcsa_expr mcsa_node_expression(const mcsa_recursion *r, node_id id)
{
    return mcsa_translated(r->translation, id);
}

mcsa_expr mcsa_draw_symbol(mcsa_algebra *algebra, size_t j, mcsa_noise noise);

/* Whether the chance of some event depends on any of these. */
bool mcsa_chances_depend_on(const mcsa_recursion *r, unsigned depends);

/* f at the next step, or at the first. It may not have this step's draws. */
mcsa_expr mcsa_one_step_on(const mcsa_recursion *r, mcsa_expr f);
mcsa_expr mcsa_at_start(const mcsa_recursion *r, mcsa_expr f);

/* E[f(k + 1) | past] = factor(k) f + rest. The factor is the one that cancels the first term of f.
 */
typedef struct {
    mcsa_expr factor, rest;
} mcsa_expected_step;

mcsa_expected_step mcsa_mean_step_of(const mcsa_recursion *r, mcsa_expr f);

/* Whether f >= 0 at every step, and f <= 1 too if `bounded`, by induction. */
bool mcsa_is_invariant(const mcsa_recursion *r, mcsa_expr f, bool bounded, bool strictly);

/* The recursion of each state less its offset. `change` writes the old states in the new. */
mcsa_recursion mcsa_recentred(const mcsa_recursion *r, const mcsa_expr *offsets,
                              mcsa_substitution *change);

/* The recursion beside an independent copy. *f becomes the copy's f less its own. */
mcsa_recursion mcsa_with_copy(const mcsa_recursion *r, mcsa_expr *f);

/* The recursion with one more state, which has the mean of *f at every step and takes its place.
 * Terms that cancel in f, as those of an invariant do, then never become moments. */
mcsa_recursion mcsa_with_own_moment(const mcsa_recursion *r, mcsa_expr *f);

/* Whether the node is shown to be defined, almost surely, for these k (definedness.c). A box, if
 * given, narrows the states. */
bool mcsa_is_defined(const mcsa_recursion *r, node_id id, mcsa_interval k, mcsa_box box);

/* Room for the ranges of the system's states and nodes. */
mcsa_domain mcsa_domain_of(const mcsa_recursion *r, mcsa_interval k);

/* Means over the draws (expectation.c). `given` has already been applied to x, and is applied to
 * the chances. It gives up where there is no closed form, or no mean. */
mcsa_expr mcsa_mean_given(const mcsa_recursion *r, mcsa_expr x, mcsa_substitution given);

static inline mcsa_expr mcsa_mean_over_draws(const mcsa_recursion *r, mcsa_expr x)
{
    return mcsa_mean_given(r, x, (mcsa_substitution){NULL});
}

/* The i-th value of a discrete draw, and its probability. */
mcsa_expr mcsa_draw_value(const mcsa_exact_draw *draw, size_t i);
mcsa_expr mcsa_draw_probability(const mcsa_exact_draw *draw, size_t i, mcsa_substitution given);

/* Whether x plainly has every moment in what `depends` names, as long as the states do. */
bool mcsa_has_every_moment(const mcsa_recursion *r, mcsa_expr x, unsigned depends);
bool mcsa_states_have_every_moment(const mcsa_recursion *r);

/* The moments of a draw are finite below this order. It is rounded, but never across a whole
 * number. */
double mcsa_moments_below(mcsa_noise noise);

/* The finite states, as a Markov chain (modes.c). A mode is a value for each of them. */
typedef struct {
    mcsa_expr probability; /* it may depend on k and on the other states */
    size_t to;
    mcsa_substitution given; /* the mode that is left, and the draws that decide the move */
} mcsa_mode_move;

typedef struct {
    mcsa_expr *values;       /* by state; NULL for one that is not finite */
    mcsa_substitution given; /* the same */
    size_t count;
    mcsa_mode_move *transitions;
} mcsa_mode;

typedef struct {
    size_t count;
    mcsa_mode start; /* it has only transitions */
    mcsa_mode *modes;
} mcsa_modes;

/* It gives up past `most` modes. With no finite state there is one. */
mcsa_modes mcsa_modes_of(const mcsa_recursion *r, size_t most);

/* Marks each state that has at most so many values, along with those that it depends on. */
void mcsa_find_finite_states(mcsa_recursion *r, size_t most);

/* Closed moments (closure.c). */
typedef struct {
    size_t count, *moments;
    mcsa_expr *coefficients; /* in k */
} mcsa_linear_form;

/* The mean of a product of functions of the states, on the event that the mode is this one. Mode 0
 * stands for no restriction, so that the chances of the modes are not bound to add up to 1. */
typedef struct {
    mcsa_expr monomial, start;
    size_t mode, depth, parent; /* the last is the moment that first needed it */
    mcsa_linear_form next;      /* its value at k + 1, from the moments at k */
} mcsa_moment;

/* Moment 0 is the constant 1. */
typedef struct {
    const mcsa_recursion *recursion;
    mcsa_modes modes;
    size_t count, closed, most;
    bool tame; /* every state plainly has every moment */
    mcsa_moment *moments;
} mcsa_closure;

mcsa_closure mcsa_closure_open(const mcsa_recursion *r, size_t most_moments);

/* sin(x + c) = sin(x) cos(c) + cos(x) sin(c), where x has the states and c has none; in each wave
 * that also `depends` on these. */
mcsa_expr mcsa_with_waves_split(mcsa_expr f, unsigned depends);

/* Whether f plainly has every moment. */
bool mcsa_is_tame(const mcsa_closure *c, mcsa_expr f);

/* E[f] at step k. It adds the moments that it needs. */
mcsa_linear_form mcsa_mean_form(mcsa_closure *c, mcsa_expr f);

/* Adds moments until none is missing, or until the rest matter only after so many steps. Every
 * moment is then known to exist. */
void mcsa_close(mcsa_closure *c, uint64_t steps);

#endif
