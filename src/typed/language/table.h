/* Tables and models, as nodes of a system's graph. A system has none of these unless it has a
 * `model`, so that is the one test that scalar algebra needs.
 *
 * Every node here has the operation OP_TABLE, and a `which` from the list below. There are three
 * kinds of value besides numbers.
 *
 * A *place* counts the model's states, or its pairs, from 0 as mdp/policy.h does. It is NaN where
 * there is no such state or pair. What a block calls `s` or `a` is a number: see mcsa_numbering.
 *
 * A *table* is a state of the system whose layout says so, or one of the nodes marked below. Such a
 * state's start and next value are tables too. So Q-learning is
 *
 *     next of Q = WRITTEN(Q, BOTH(p, ENTRY(Q, p) + step * (REWARD(m) + gamma * M - ENTRY(Q, p)))),
 *     p = PAIR_PLACE(STATE_PLACE(s), a),    m = MOVE(p, u),    M = ROW_MAX(Q, STATE_PLACE(next)).
 *
 * A *formula for a table* is ordinary arithmetic on ENTRY(table, INDEX), and depends ON_INDEX until
 * OF_STATES or OF_PAIRS makes it a table. So dot(pi(s, :), Q(s, :)) is
 *
 *     ROW_SUM(OF_PAIRS(ENTRY(pi, INDEX) * ENTRY(Q, INDEX)), STATE_PLACE(s)).
 *
 * Whatever is the same on every path and at every step is worked out as it is read, in doubles,
 * even in an exact graph: an entry of q_star is a constant, and a policy that does not vary is
 * FIXED. */
#ifndef MCSA_TYPED_TABLE_H
#define MCSA_TYPED_TABLE_H

#include "io/labels.h"
#include "io/model_file.h"
#include "mdp/simulator.h"
#include "typed/language/system.h"

/* After those of formula/graph.h. Each u is a draw of its own, uniform on (0, 1). */
enum {
    /* Tables */
    TABLE_FIXED = TABLE_OF_PAIRS + 1, /* (its number in the model's list) */
    TABLE_WRITTEN,                    /* (table, BOTH(place, value)) */
    TABLE_GREEDY,                     /* (table, epsilon): Definition 2.2 */
    TABLE_RETURNS,                    /* (policy, BOTH(u, BOTH(N, T))): Equation 2.7 */

    TABLE_BOTH,        /* holds two operands for a node that needs more */
    TABLE_STATE_PLACE, /* (state) */
    TABLE_PAIR_PLACE,  /* (place of a state, action) */
    TABLE_ENTRY,       /* (table, place) */

    /* Of a whole (table) */
    TABLE_MAX,
    TABLE_MIN,
    TABLE_SUM,
    /* Of a row: (table, place of a state) */
    TABLE_ROW_MAX,
    TABLE_ROW_MIN,
    TABLE_ROW_SUM,
    TABLE_ROW_MEAN,
    TABLE_ROW_ARGMAX, /* an action */

    /* The model's draws. The `next` of a move is if(done, a fresh start, ARRIVAL), and `done` is
     * ENDS == 1. Without terminal states they are just ARRIVAL and 0. */
    TABLE_START,  /* (u): any state that has actions. A start that the model names is a constant. */
    TABLE_ACTION, /* (policy, BOTH(place of a state, u)) */
    TABLE_MOVE,   /* (place of a pair, u), which only the next three read */
    TABLE_REWARD, /* (move) */
    TABLE_ARRIVAL, /* (move): a state, which may be terminal */
    TABLE_ENDS     /* (move): 1 if it is, and else 0 */
};

/* Of one table, and of all the fixed tables of a block. */
enum { MCSA_MOST_TABLE_ENTRIES = 4000000, MCSA_MOST_FIXED_ENTRIES = 32000000 };

/* If a model's labels are whole numbers, each stands for itself. Otherwise they count from 1. */
typedef struct {
    mcsa_labels labels;
    double *numbers; /* by place, rising */
    bool consecutive;
} mcsa_numbering;

typedef struct {
    formula_layout layout;
    const double *values;
} mcsa_fixed_table;

struct mcsa_typed_model {
    mcsa_model file;
    mcsa_mdp mdp; /* the file's, with the block's discount */
    const mcsa_sampler *sampler;
    mcsa_numbering states, actions;
    size_t most_actions, start_count;
    double *starts;                /* the states that have actions */
    const double *v_star, *q_star; /* NULL unless the block uses either */
    double value_error;            /* the solver's bound, for all the values that it has given */
    double least_reward, greatest_reward; /* counting the 0 that follows an episode's end */
    size_t fixed_count, fixed_entries;
    mcsa_fixed_table *fixed;
};

/* These give SIZE_MAX if there is none. */
size_t mcsa_place_numbered(const mcsa_numbering *numbering, double number);
size_t mcsa_pair_of(const mcsa_typed_model *model, size_t state, double action);

static inline size_t mcsa_table_size(const mcsa_typed_model *model, formula_layout layout)
{
    return layout == MCSA_PER_STATE ? model->file.visible_states : model->mdp.shape.pairs;
}

/* ("r1c1", "up") */
const char *mcsa_describe_place(mcsa_arena *arena, const mcsa_typed_model *model,
                                formula_layout layout, size_t place);

static inline node_id mcsa_table_node(formula_graph *graph, size_t which, node_id a, node_id b)
{
    return mcsa_node_opaque(graph, OP_TABLE, which, a, b);
}

static inline bool mcsa_is_table_node(const formula_graph *graph, node_id id, size_t which)
{
    return graph->nodes[id].op == OP_TABLE && graph->nodes[id].which == which;
}

/* Whether a table's formula is plain arithmetic on constants and FIXED tables. A start may be
 * constant without that, as epsilon_greedy(Q[1], 0.1) is. It is then left to the paths. */
bool mcsa_is_fixed(mcsa_arena *arena, const formula_graph *graph, node_id formula);

formula_layout mcsa_layout_of(const mcsa_system *system, node_id table);

/* From a table to its formula, and back. */
formula_value mcsa_formula_of(const mcsa_system *system, node_id table);
node_id mcsa_table_of(formula_graph *graph, formula_value formula);

/* A table's formula, with a place for its index. */
node_id mcsa_formula_at_place(mcsa_arena *arena, const mcsa_system *system, node_id formula,
                              node_id place);

/* Every entry of a formula that is fixed. NULL if memory has run out. */
double *mcsa_fixed_values(mcsa_arena *arena, const mcsa_system *system, formula_value formula);

/* Whether the operation jumps so near these operands that the model's rounding may pick the side.
 */
bool mcsa_rests_on_rounding(const formula_graph *graph, formula_op op, double a, double b);

/* What TABLE_MAX, ..., TABLE_ROW_MEAN make of these entries. TABLE_ROW_ARGMAX gives a position
 * among them. NaN is passed on. */
MCSA_INLINE double mcsa_reduce(size_t which, size_t count, const double *entries)
{
    bool greatest = which == TABLE_MAX || which == TABLE_ROW_MAX || which == TABLE_ROW_ARGMAX;
    bool least = which == TABLE_MIN || which == TABLE_ROW_MIN;
    double extreme = entries[0], sum = entries[0];
    int32_t first = 0;
    bool undefined = isnan(entries[0]);
    for (size_t i = 1; i < count; i++) { /* with no branch, which would be a guess */
        sum += entries[i];
        undefined |= isnan(entries[i]);
        first += (entries[i] > extreme) * ((int32_t)i - first);
        if (greatest)
            extreme = entries[i] > extreme ? entries[i] : extreme;
        else
            extreme = entries[i] < extreme ? entries[i] : extreme;
    }
    if (!greatest && !least)
        return which == TABLE_ROW_MEAN ? sum / (double)count : sum;
    double result = which == TABLE_ROW_ARGMAX ? first : extreme;
    return undefined ? NAN : result;
}

static inline bool mcsa_is_law(size_t count, const double *probabilities)
{
    return mcsa_reduce(TABLE_MIN, count, probabilities) >= 0 &&
           fabs(mcsa_reduce(TABLE_SUM, count, probabilities) - 1) <= MCSA_ROW_SUM_SLACK;
}

#endif
