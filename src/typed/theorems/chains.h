/* Finite Markov chains, and the theorems for blocks that have a model. */
#ifndef MCSA_TYPED_CHAINS_H
#define MCSA_TYPED_CHAINS_H

#include "typed/language/table.h"
#include "typed/theorems/proof.h"

/* Chains (markov.c). Where a move's probability depends on a table or on k, it is NULL. The move is
 * then `sure` if its probabilities at the visits to its vertex have an infinite sum. */
typedef struct mcsa_exact_edge {
    size_t from, to;
    mcsa_expr probability;
    bool sure;
    const struct mcsa_exact_edge *next_out, *next_in;
} mcsa_exact_edge;

#define MCSA_TRANSIENT SIZE_MAX

typedef struct {
    const mcsa_exact_edge *out, *in;
    bool reached;
    size_t class; /* one member of its recurrent class, or MCSA_TRANSIENT */
} mcsa_vertex;

typedef struct {
    mcsa_algebra *algebra;
    size_t count, class_count;
    bool is_controlled; /* some move has no fixed probability */
    mcsa_vertex start, *vertices;
} mcsa_exact_chain;

/* A move is from the start if `from` is SIZE_MAX. */
void mcsa_add_edge(mcsa_exact_chain *chain, mcsa_exact_edge move);

/* A path ends in one of the classes, and makes each sure move there infinitely often. It
 * gives up on a controlled chain, unless that has one class which no move leaves. */
void mcsa_find_classes(mcsa_exact_chain *chain);

/* With its classes found (finite_chain.c). */
mcsa_exact_chain mcsa_chain_of_modes(mcsa_algebra *algebra, mcsa_modes modes);

/* Of a function of the vertices. It gives up if a class is periodic. */
mcsa_expr mcsa_limit_of_mean(const mcsa_exact_chain *chain, const mcsa_expr *f);

/* Whether a condition is as the statement says, from the vertices where it can hold and can fail.
 */
bool mcsa_chain_satisfies(mcsa_proof *p, const mcsa_exact_chain *chain, const bool *can_hold,
                          const bool *can_fail);

/* The steps of a block with a model (outcomes.c). A mode is a value for each state that is not a
 * table. An outcome makes each draw when a formula first needs it. */
typedef struct {
    mcsa_algebra *algebra;
    const mcsa_system *system;
    const mcsa_expr *mode; /* NULL at the start */
    struct mcsa_draws_made *draws;

    size_t depth;          /* how many draws have been made */
    size_t shared;         /* how many of them are as in the outcome before */
    mcsa_expr probability; /* of those draws, as for a move */
    bool sure;
    bool fades;     /* one of them explores less and less */
    bool has_faded; /* in any outcome so far. If not, a sure move has a positive frequency. */
} mcsa_step_outcome;

mcsa_step_outcome mcsa_outcomes_open(mcsa_algebra *algebra, const mcsa_system *system);
void mcsa_first_outcome(mcsa_step_outcome *o, const mcsa_expr *mode);
bool mcsa_next_outcome(mcsa_step_outcome *o);

/* These give up on what is undefined, or depends on k or on the values in a table that varies. */
mcsa_expr mcsa_value_in(mcsa_step_outcome *o, node_id id);
bool mcsa_is_true_in(mcsa_step_outcome *o, node_id id); /* not 0, whatever the rounding */
size_t mcsa_place_in(mcsa_step_outcome *o, node_id id);
mcsa_expr mcsa_entry_in(mcsa_step_outcome *o, node_id table, size_t place);

/* The pairs of the state at that place. It gives up if there are none. */
typedef struct {
    size_t first, end;
} mcsa_exact_row;
mcsa_exact_row mcsa_row_at(mcsa_algebra *algebra, const mcsa_typed_model *model, size_t state);

/* It gives up unless epsilon, a formula in the visits to the state at that place, is shown to keep
 * exploring (exploration.c). By state, `first_counts` has the start of each count of the visits to
 * this place, and otherwise NULL. */
void mcsa_require_exploration(const mcsa_step_outcome *o, node_id epsilon, node_id place,
                              const mcsa_expr *first_counts);

/* model_modes.c */
typedef struct {
    mcsa_exact_chain chain;
    const mcsa_expr **modes; /* by vertex */
    bool fades;
} mcsa_model_chain;

mcsa_model_chain mcsa_model_chain_of(const mcsa_proof *p);

/* If the node is the `next` of a move that may start afresh anywhere, its `done`; and else ZERO. */
node_id mcsa_done_of(const formula_graph *graph, node_id next);

/* If the state is a table that adds 1 to one entry at each step, that entry's place. */
#define MCSA_NO_COUNT UINT32_MAX
node_id mcsa_counted_place(const mcsa_system *system, size_t state);

static inline bool mcsa_is_visit_count(const mcsa_system *system, size_t state)
{
    return mcsa_counted_place(system, state) != MCSA_NO_COUNT;
}

/* A table that learns (learner.c). The entry x that is visited moves by
 *
 *     step * (constant + sum of coefficient * reading - pull * x + noise),
 *
 * where the noise has mean 0, given the past and the choice of entry. */
typedef struct mcsa_reading {
    size_t which, place; /* TABLE_ENTRY at a place, or TABLE_ROW_MAX or _MIN at a state's */
    mcsa_expr coefficient;
    struct mcsa_reading *next;
} mcsa_reading;

typedef struct {
    mcsa_expr constant, pull;
    mcsa_reading *readings;
    double size; /* at least the mean of |constant|, whose rounding is in proportion to it */
} mcsa_target;

typedef enum { MCSA_NEVER_VISITED, MCSA_PERHAPS_VISITED, MCSA_VISITED_FOR_EVER } mcsa_visits;

typedef struct {
    size_t state, size;
    mcsa_expr step; /* in k, which counts the entry's own visits if `by_visits` */
    bool by_visits, is_noisy, exploration_fades;
    bool stays_bounded; /* no outcome leads out of a large box, once step * pull <= 1 */
    mcsa_expr greatest_pull;
    mcsa_visits *visits;
    mcsa_target *targets;
} mcsa_table_learner;

/* It gives up unless the table is of that form, and is defined at every step. */
mcsa_table_learner mcsa_learner_of(const mcsa_proof *p, const mcsa_model_chain *c, size_t state);

/* Where each entry tends, almost surely (table_contraction.c). The interval is `undefined` for one
 * that may be visited just a few times. */
mcsa_interval *mcsa_limits_by_contraction(mcsa_proof *p, const mcsa_table_learner *learner);

/* A model's numbers are doubles, each a few roundings from what was meant (on_models.c). */
#define MCSA_MODEL_ROUNDING 0x1p-50

/* The most that those roundings do to a formula's value in this outcome. */
double mcsa_rounding_in(mcsa_step_outcome *o, node_id id);

/* As mcsa_value_in, for a state to hold. It gives up if the formula magnifies them. */
mcsa_expr mcsa_value_to_keep(mcsa_step_outcome *o, node_id id);

/* As mcsa_agrees, for a value that is known up to that rounding, among numbers of this scale. */
bool mcsa_agrees_to_rounding(mcsa_proof *p, mcsa_interval value, mcsa_interval claimed,
                             mcsa_interval tolerance, double scale);

/* The last learner has size 0. */
typedef void mcsa_model_theorem(mcsa_proof *p, const mcsa_model_chain *chain,
                                const mcsa_table_learner *learners);
mcsa_model_theorem mcsa_by_table_limits, mcsa_by_model_chain;

#endif
