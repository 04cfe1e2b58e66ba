#include "formula/parse.h"

const char *mcsa_describe_shape(mcsa_arena *arena, formula_value value)
{
    static const char *const names[] = {[MCSA_SCALAR] = "a number",
                                        [MCSA_PER_STATE] = "a table of states",
                                        [MCSA_PER_PAIR] = "a table of pairs",
                                        [MCSA_TABLE_ROW] = "a row of a table",
                                        [MCSA_COLON] = "':'"};
    if (value.layout == MCSA_VECTOR)
        return mcsa_format(arena, "a vector of %zu", value.rows);
    if (value.layout == MCSA_MATRIX)
        return mcsa_format(arena, "a %zu by %zu matrix", value.rows, value.columns);
    return names[value.layout];
}

formula_value mcsa_new_array(formula_parser *parser, const char *where, formula_layout layout,
                             size_t rows, size_t columns)
{
    if (rows * columns > MCSA_MOST_ENTRIES)
        return mcsa_fail_value(parser, where, "a vector or a matrix may have at most %d entries",
                               MCSA_MOST_ENTRIES);
    node_id *entries = MCSA_NEW(parser->arena, node_id, rows * columns);
    return entries ? (formula_value){layout, rows, columns, .entries = entries} : mcsa_scalar(ZERO);
}

static formula_value misfit(formula_parser *parser, const char *where, formula_value a,
                            formula_value b)
{
    if (a.layout == MCSA_TABLE_ROW && b.layout == MCSA_TABLE_ROW)
        return mcsa_fail_value(parser, where, "these rows are of different states");
    return mcsa_fail_value(parser, where, "the shapes do not fit: %s and %s",
                           mcsa_describe_shape(parser->arena, a),
                           mcsa_describe_shape(parser->arena, b));
}

formula_value mcsa_common_shape(formula_parser *parser, const char *where, size_t count,
                                const formula_value *values)
{
    formula_value shape = mcsa_scalar(ZERO);
    for (const formula_value *value = values; value < values + count; value++) {
        if (value->layout == MCSA_COLON)
            return mcsa_fail_value(parser, where, "':' can only be an index, as in A(1, :)");
        if (value->label && isnan(parser->graph->nodes[value->node].value))
            return parser->scope.label_beside(parser, where, value->label, mcsa_scalar(ZERO));
        if (shape.layout == MCSA_SCALAR)
            shape = (formula_value){value->layout, value->rows, value->columns, .row = value->row};
        else if (value->layout != MCSA_SCALAR && !mcsa_same_shape(*value, shape))
            return misfit(parser, where, shape, *value);
    }
    if (shape.layout == MCSA_VECTOR || shape.layout == MCSA_MATRIX)
        return mcsa_new_array(parser, where, shape.layout, shape.rows, shape.columns);
    return shape;
}

formula_value mcsa_each_entry(formula_parser *parser, const char *where, formula_op op,
                              formula_value a, formula_value b)
{
    formula_value result = mcsa_common_shape(parser, where, 2, (formula_value[]){a, b});
    for (size_t i = 0; i < mcsa_node_count(result); i++)
        mcsa_set_node(&result, i,
                      mcsa_node(parser->graph, op, mcsa_node_at(a, i), mcsa_node_at(b, i)));
    return result;
}

/* A term with a factor of 0 is left out, so that an entry depends on no more than it must. */
static node_id inner_product(formula_graph *graph, size_t count, const node_id *row,
                             const node_id *column, size_t stride)
{
    node_id sum = ZERO;
    for (size_t i = 0; i < count; i++) {
        if (row[i] == ZERO || column[i * stride] == ZERO) {
            sum = mcsa_node_needing(graph, sum, row[i] == ZERO ? column[i * stride] : row[i]);
            continue;
        }
        node_id term = mcsa_node(graph, OP_MULTIPLY, row[i], column[i * stride]);
        sum = sum == ZERO ? term : mcsa_node(graph, OP_ADD, sum, term);
    }
    return sum;
}

/* A vector is a column, unless it must be a row to stand before a matrix. */
formula_value mcsa_product(formula_parser *parser, const char *where, formula_value a,
                           formula_value b)
{
    if (!a.entries || !b.entries || (a.layout == MCSA_VECTOR && b.layout == MCSA_VECTOR))
        return mcsa_each_entry(parser, where, OP_MULTIPLY, a, b);
    bool as_row = a.layout == MCSA_VECTOR && a.rows == b.rows;
    size_t rows = as_row ? 1 : a.rows, inner = as_row ? a.rows : a.columns;
    if (inner != b.rows)
        return misfit(parser, where, a, b);
    formula_value result = mcsa_scalar(ZERO);
    if (!as_row && b.layout == MCSA_MATRIX)
        result = mcsa_new_array(parser, where, MCSA_MATRIX, rows, b.columns);
    else if (rows * b.columns > 1 || inner == 1)
        result = mcsa_new_array(parser, where, MCSA_VECTOR, rows * b.columns, 1);
    for (size_t i = 0; i < mcsa_node_count(result); i++)
        mcsa_set_node(&result, i,
                      inner_product(parser->graph, inner, a.entries + i / b.columns * inner,
                                    b.entries + i % b.columns, b.columns));
    return result;
}

formula_value mcsa_array_of(formula_parser *parser, const char *where, size_t count,
                            const formula_value *items)
{
    size_t width = mcsa_node_count(*items);
    for (size_t i = 0; i < count; i++) {
        if (items[i].layout > MCSA_VECTOR)
            return mcsa_fail_value(parser, where, "a list holds numbers or vectors, and not %s",
                                   mcsa_describe_shape(parser->arena, items[i]));
        if (items[i].layout != items->layout || items[i].rows != items->rows)
            return misfit(parser, where, *items, items[i]);
    }
    formula_value array =
        mcsa_new_array(parser, where, items->entries ? MCSA_MATRIX : MCSA_VECTOR, count, width);
    for (size_t i = 0; i < mcsa_node_count(array); i++)
        mcsa_set_node(&array, i, mcsa_node_at(items[i / width], i % width));
    return array;
}
