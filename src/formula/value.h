/* What a formula stands for: a number, or an array of them.
 *
 * A vector or a matrix is a list of ordinary nodes, so nothing after the parser knows of it. A
 * table may be too large for that. It is one node, the formula for its entry at a free index, which
 * typed/language/table.h explains. */
#ifndef MCSA_FORMULA_VALUE_H
#define MCSA_FORMULA_VALUE_H

#include "formula/graph.h"

enum { MCSA_MOST_ENTRIES = 1024 }; /* of a vector or a matrix */

typedef enum {
    MCSA_SCALAR,
    MCSA_VECTOR,
    MCSA_MATRIX,
    MCSA_PER_STATE,
    MCSA_PER_PAIR,
    MCSA_TABLE_ROW, /* the pairs of one state */
    MCSA_COLON      /* the ':' of A(1, :) */
} formula_layout;

typedef struct {
    formula_layout layout;
    size_t rows, columns; /* a vector has one column */
    node_id *entries;     /* by rows; NULL unless it is a vector or a matrix */
    node_id node;         /* of anything else */
    node_id row;          /* of a table's row: the place of its state */
    const char *label;    /* if it was written as a quoted label */
} formula_value;

typedef struct formula_parser formula_parser;

static inline formula_value mcsa_scalar(node_id node)
{
    return (formula_value){.node = node};
}

static inline bool mcsa_is_table(formula_value value)
{
    return value.layout == MCSA_PER_STATE || value.layout == MCSA_PER_PAIR;
}

static inline bool mcsa_same_shape(formula_value a, formula_value b)
{
    return a.layout == b.layout && a.rows == b.rows && a.columns == b.columns && a.row == b.row;
}

static inline size_t mcsa_node_count(formula_value value)
{
    return value.entries ? value.rows * value.columns : 1;
}

/* A scalar is repeated. */
static inline node_id mcsa_node_at(formula_value value, size_t i)
{
    return value.entries ? value.entries[i] : value.node;
}

static inline void mcsa_set_node(formula_value *value, size_t i, node_id node)
{
    *(value->entries ? &value->entries[i] : &value->node) = node;
}

/* On failure these tell the parser, which points at `where`, and give the scalar 0. */

/* A vector or a matrix of zeros. */
formula_value mcsa_new_array(formula_parser *parser, const char *where, formula_layout layout,
                             size_t rows, size_t columns);

/* A value to hold what an operation on each entry makes of these. They must have one shape, but for
 * the scalars. */
formula_value mcsa_common_shape(formula_parser *parser, const char *where, size_t count,
                                const formula_value *values);

formula_value mcsa_each_entry(formula_parser *parser, const char *where, formula_op op,
                              formula_value a, formula_value b);

/* A matrix product if one is a matrix and the other an array; else the product of each entry. */
formula_value mcsa_product(formula_parser *parser, const char *where, formula_value a,
                           formula_value b);

/* The vector of these numbers, or the matrix with these rows. */
formula_value mcsa_array_of(formula_parser *parser, const char *where, size_t count,
                            const formula_value *items);

/* "a vector of 3" */
const char *mcsa_describe_shape(mcsa_arena *arena, formula_value value);

#endif
