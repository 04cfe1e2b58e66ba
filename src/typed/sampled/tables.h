/* How the simulator keeps tables. The nodes of language/table.h become calls among the passes of an
 * ordinary formula (lowering.c), and each call is one loop over a block's paths (tables.c). */
#ifndef MCSA_TYPED_TABLES_H
#define MCSA_TYPED_TABLES_H

#include "typed/language/table.h"

/* Each path has its own cells of a store, unless it is fixed. */
typedef struct {
    formula_layout layout;
    const double *fixed;
    bool row_only;  /* it holds just the row that was filled last */
    size_t summary; /* 0, or the reduction that a tree above the entries keeps up to date */
    size_t stride;  /* cells for each path */
} table_store;

enum { MCSA_TREE_WIDTH = 8, MCSA_POWERS_KEPT = 1 << 15 };

/* The operands a and b of each. States and pairs are places, and a NaN place gives NaN. */
typedef enum {
    CALL_STATE_PLACE,  /* (number) */
    CALL_STATE_NUMBER, /* (state) */
    CALL_REDUCE,       /* () */
    CALL_START,        /* (u), a state's number */
    CALL_POWER,        /* (base, a constant), which is looked up for a count */
    CALL_RECALL,       /* (), what is in a slot */
    /* The first operand of these is a place. */
    CALL_PAIR_PLACE,    /* (state, number of an action) */
    CALL_ACTION_NUMBER, /* (pair) */
    CALL_STATE_OF_PAIR, /* (pair) */
    CALL_READ,          /* (place, its state if the store is row_only) */
    CALL_REDUCE_ROW,    /* (state); argmax gives a pair */
    CALL_ACTION,        /* (state, u), a pair */
    CALL_ANY_ACTION,    /* the same for the uniform policy */
    CALL_MOVE,          /* (pair, u), a state; the reward is left in a slot */
    CALL_ENDS,          /* (state) */
    /* These are made for their effect. A store that is row_only is filled for the state a. */
    CALL_WRITE,      /* (place, value); a NaN place spoils the whole table */
    CALL_GREEDY_ROW, /* (state, epsilon), for `source`; the last that takes a place */
    CALL_KEEP,       /* (value) in a slot */
    CALL_FILL,       /* by `formula` */
    CALL_GREEDY,     /* the same for every state */
    CALL_RETURNS,    /* (u), of the policy `source` */
    CALL_COPY        /* from `source` */
} table_call_kind;

/* What a column of a formula for a table holds. */
typedef struct {
    enum { THE_INDEX, A_SLOT, A_STORE } kind;
    size_t which;
} table_operand;

typedef struct {
    table_call_kind kind;
    size_t store, source, slot;
    size_t reduction;
    bool for_record; /* it is needed only in the step at which the paths stop */
    uint64_t episodes, horizon;
    const double *powers; /* of 0, 1, ..., MCSA_POWERS_KEPT - 1 */
    mcsa_formula *formula;
    size_t operand_count;
    table_operand *operands;
} table_call;

typedef struct {
    const mcsa_typed_model *model;
    size_t store_count, call_count, slot_count, most_operands;
    table_store *stores;
    table_call *calls;
    size_t store_of_state[MCSA_SYSTEM_ROOM];
    size_t path_cells; /* of all the stores */
    double step_cost;  /* of the calls, in the units of mcsa_step_cost */
} mcsa_table_plan;

/* `nodes` has each state's start, and then each one's next value. The first outputs of the two
 * formulas are the states, and those of a table are not used. Without `start`, it only plans. */
mcsa_status mcsa_lower_tables(mcsa_arena *arena, const mcsa_system *system, const node_id *nodes,
                              mcsa_table_plan *plan, mcsa_formula **start, mcsa_formula **update);

/* The tables of one block. */
typedef struct {
    const mcsa_table_plan *plan;
    mcsa_source source;
    double **cells, *slots;
    double *columns; /* room for one call to work in */
    bool stopping;
    mcsa_arena *arena; /* is marked if a call runs out of memory */
} mcsa_tables;

mcsa_status mcsa_tables_open(mcsa_arena *arena, const mcsa_table_plan *plan, mcsa_source source,
                             size_t paths, mcsa_tables *tables);

/* A formula_caller, whose context is the tables. */
void mcsa_call_tables(void *context, size_t which, size_t count, const double *a, const double *b,
                      double *out);

/* Of each path's whole table. The reduction is TABLE_MAX, TABLE_MIN, TABLE_SUM or TABLE_ROW_MEAN.
 */
void mcsa_reduce_store(mcsa_tables *tables, size_t store, size_t reduction, size_t count,
                       double *out);

#endif
