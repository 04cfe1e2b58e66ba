/* Indices, and the functions of whole arrays. All are built from nodes, so an exact graph stays
 * exact. An index that varies selects among the entries, and gives NaN if it is out of range. */
#include "algebra/interval.h"
#include "typed/language/scope.h"

static node_id whole(formula_graph *graph, size_t n)
{
    return mcsa_node_constant(graph, (double)n);
}

/* Whether the node can only be one of 1, ..., n, as categorical's value and argmax's are. */
static bool is_surely_within(const mcsa_system *system, node_id id, size_t n)
{
    const formula_node *nodes = system->graph->nodes;
    formula_node node = nodes[id], a = nodes[node.a], b = nodes[node.b];
    if (!node.depends)
        return mcsa_rely_on(system->graph, id) >= 1 && node.value <= (double)n &&
               node.value == floor(node.value);
    if (node.op == OP_ADD && a.op == OP_WHEN && b.op == OP_UNLESS && a.a == b.a)
        return !nodes[a.b].depends && is_surely_within(system, a.b, n) &&
               is_surely_within(system, b.b, n);
    if (node.op != OP_ADD || a.op != OP_CONSTANT || a.value != 1 || b.op != OP_COLUMN)
        return false;
    mcsa_noise draw = system->draws[b.which];
    return draw.law.family != MCSA_SIGN && mcsa_draw_values(draw) && mcsa_draw_values(draw) <= n;
}

/* One index, along a side of `size` entries. */
typedef struct {
    size_t size;
    bool all, safe;
    node_id node;
} axis_index;

static node_id is_at(formula_graph *graph, axis_index index, size_t i)
{
    formula_node node = graph->nodes[index.node];
    if (index.all || !node.depends)
        return whole(graph, index.all || node.value == (double)(i + 1));
    return mcsa_node(graph, OP_EQUAL, index.node, whole(graph, i + 1));
}

/* As mcsa_node_if, but a fixed choice leaves no trace in an exact graph. */
static node_id choose(formula_graph *graph, node_id condition, node_id then, node_id otherwise)
{
    formula_node node = graph->nodes[condition];
    if (then == otherwise || !node.depends)
        return node.value != 0 ? then : otherwise;
    return mcsa_node_if(graph, condition, then, otherwise);
}

static node_id select_entry(formula_graph *graph, axis_index index, const node_id *entries,
                            size_t stride)
{
    node_id value =
        index.safe ? entries[(index.size - 1) * stride] : mcsa_node_constant(graph, NAN);
    for (size_t i = index.size - index.safe; i-- > 0;)
        value = choose(graph, is_at(graph, index, i), entries[i * stride], value);
    return value;
}

/* `value` where the index is in range, and else NaN. */
static node_id unless_out_of_range(formula_graph *graph, axis_index index, node_id value)
{
    return index.safe ? value : select_entry(graph, index, &value, 0);
}

static axis_index read_index(formula_parser *parser, const char *where, formula_value given,
                             size_t size)
{
    axis_index index = {size, given.layout == MCSA_COLON, true, given.node};
    formula_node node = parser->graph->nodes[given.node];
    if (index.all ||
        (given.layout == MCSA_SCALAR && is_surely_within(mcsa_system_of(parser), given.node, size)))
        return index;
    index.safe = false;
    if (given.layout != MCSA_SCALAR)
        mcsa_parse_fail(parser, where, "an index is a number or ':', and not %s",
                        mcsa_describe_shape(parser->arena, given));
    else if (!node.depends)
        mcsa_parse_fail(parser, where, MCSA_OUT_OF_RANGE, node.value, size);
    else if (node.depends & ON_PARAMETERS)
        mcsa_parse_fail(parser, where, "an index cannot depend on a range");
    else
        mcsa_add_guard(parser, where,
                       (mcsa_guard){MCSA_NO_SUCH_ENTRY,
                                    unless_out_of_range(parser->graph, index, ZERO), given.node,
                                    .size = size});
    return index;
}

static bool has_index_count(formula_parser *parser, formula_value array, formula_call indices)
{
    bool two = array.layout == MCSA_MATRIX || array.layout == MCSA_PER_PAIR;
    if (indices.count != 1 + (size_t)two || array.layout == MCSA_SCALAR)
        mcsa_parse_fail(parser, indices.where, "%s takes %s",
                        mcsa_describe_shape(parser->arena, array),
                        array.layout == MCSA_SCALAR ? "no index"
                        : two                       ? "two indices"
                                                    : "one index");
    return parser->status.code == MCSA_OK;
}

/* A vector is read as a matrix of one column. Gives the shape of what the indices pick out. */
static formula_value read_indices(formula_parser *parser, formula_value array, formula_call given,
                                  axis_index *row, axis_index *column)
{
    formula_value second = given.count > 1 ? given.at[1] : mcsa_scalar(whole(parser->graph, 1));
    *row = read_index(parser, given.where, given.at[0], array.rows);
    *column = read_index(parser, given.where, second, array.columns);
    if (row->all && column->all)
        return mcsa_new_array(parser, given.where, MCSA_MATRIX, array.rows, array.columns);
    if (row->all || column->all)
        return mcsa_new_array(parser, given.where, MCSA_VECTOR,
                              row->all ? array.rows : array.columns, 1);
    return mcsa_scalar(ZERO);
}

static node_id table_place(formula_parser *parser, formula_value table, formula_call indices)
{
    if (table.layout == MCSA_TABLE_ROW)
        return mcsa_pair_place(parser, indices.where, table.row, indices.at[0]);
    node_id state = mcsa_state_place(parser, indices.where, indices.at[0]);
    return indices.count == 1 ? state
                              : mcsa_pair_place(parser, indices.where, state, indices.at[1]);
}

formula_value mcsa_indexed(formula_parser *parser, formula_value array, formula_call indices)
{
    if (!has_index_count(parser, array, indices))
        return mcsa_scalar(ZERO);
    if (array.layout == MCSA_PER_PAIR && indices.at[1].layout == MCSA_COLON)
        return (formula_value){MCSA_TABLE_ROW, .node = array.node,
                               .row = mcsa_state_place(parser, indices.where, indices.at[0])};
    if (!array.entries)
        return mcsa_scalar(mcsa_formula_at_place(parser->arena, mcsa_system_of(parser), array.node,
                                                 table_place(parser, array, indices)));
    axis_index row, column;
    formula_value result = read_indices(parser, array, indices, &row, &column);
    if (parser->status.code != MCSA_OK || (row.all && column.all))
        return array;
    node_id line[MCSA_MOST_ENTRIES] = {ZERO};
    for (size_t j = 0; !row.all && j < array.columns; j++)
        line[j] = select_entry(parser->graph, row, array.entries + j, array.columns);
    for (size_t i = 0; i < mcsa_node_count(result); i++) {
        const node_id *entries = row.all ? array.entries + i * array.columns : line;
        mcsa_set_node(&result, i,
                      column.all ? entries[i] : select_entry(parser->graph, column, entries, 1));
    }
    return result;
}

formula_value mcsa_written(formula_parser *parser, formula_value array, formula_call indices,
                           formula_value value)
{
    formula_graph *graph = parser->graph;
    if (!has_index_count(parser, array, indices))
        return array;
    if (mcsa_is_table(array)) {
        if (value.layout != MCSA_SCALAR || indices.at[indices.count - 1].layout == MCSA_COLON)
            mcsa_parse_fail(parser, indices.where,
                            "a table is updated whole, or one entry at a time");
        node_id write =
            mcsa_table_node(graph, TABLE_BOTH, table_place(parser, array, indices), value.node);
        return mcsa_formula_of(
            mcsa_system_of(parser),
            mcsa_table_node(graph, TABLE_WRITTEN, mcsa_table_of(graph, array), write));
    }
    axis_index row, column;
    formula_value part = read_indices(parser, array, indices, &row, &column);
    mcsa_require_shape(parser, indices.where, part, value);
    formula_value result = mcsa_common_shape(parser, indices.where, 1, &array);
    node_id fault = unless_out_of_range(
        graph, row, unless_out_of_range(graph, column, mcsa_node_constant(graph, -0.0)));
    for (size_t at = 0; parser->status.code == MCSA_OK && at < mcsa_node_count(result); at++) {
        size_t i = at / array.columns, j = at % array.columns;
        size_t within = (row.all ? i : 0) * (column.all ? array.columns : 1) + (column.all ? j : 0);
        node_id old = array.entries[at];
        node_id in_row = choose(graph, is_at(graph, column, j), mcsa_node_at(value, within), old);
        mcsa_set_node(
            &result, at,
            mcsa_node(graph, OP_ADD, fault, choose(graph, is_at(graph, row, i), in_row, old)));
    }
    return result;
}

/* Functions */

static formula_value wrong_argument(formula_parser *parser, formula_call call, const char *wanted,
                                    formula_value given)
{
    return mcsa_fail_value(parser, call.where, "%s takes %s, and not %s", call.name, wanted,
                           mcsa_describe_shape(parser->arena, given));
}

static size_t size_given(formula_parser *parser, formula_call call, size_t which)
{
    formula_node node = parser->graph->nodes[call.at[which].node];
    if (call.at[which].layout == MCSA_SCALAR && !node.depends && node.value >= 1 &&
        node.value == floor(node.value))
        return (size_t)fmin(mcsa_rely_on(parser->graph, call.at[which].node),
                            MCSA_MOST_ENTRIES + 1);
    mcsa_parse_fail(parser, call.where, "a size must be a constant whole number, at least 1");
    return 1;
}

static formula_value zeros(formula_parser *parser, formula_call call)
{
    size_t rows = size_given(parser, call, 0);
    if (call.count == 1)
        return mcsa_new_array(parser, call.where, MCSA_VECTOR, rows, 1);
    return mcsa_new_array(parser, call.where, MCSA_MATRIX, rows, size_given(parser, call, 1));
}

static formula_value identity(formula_parser *parser, const char *where, size_t n)
{
    formula_value matrix = mcsa_new_array(parser, where, MCSA_MATRIX, n, n);
    for (size_t i = 0; i < matrix.rows; i++)
        matrix.entries[i * n + i] = whole(parser->graph, 1);
    return matrix;
}

static formula_value eye(formula_parser *parser, formula_call call)
{
    return identity(parser, call.where, size_given(parser, call, 0));
}

/* The transpose of a vector is a matrix of one row, and the other way about. */
static formula_value transpose(formula_parser *parser, formula_call call)
{
    formula_value a = *call.at;
    if (!a.entries)
        return wrong_argument(parser, call, "a vector or a matrix", a);
    bool to_vector = a.layout == MCSA_MATRIX && a.rows == 1 && a.columns > 1;
    formula_value result = mcsa_new_array(parser, call.where, to_vector ? MCSA_VECTOR : MCSA_MATRIX,
                                          a.columns, a.rows);
    for (size_t i = 0; i < mcsa_node_count(result); i++)
        mcsa_set_node(&result, i, a.entries[i % a.rows * a.columns + i / a.rows]);
    return result;
}

static formula_value outer(formula_parser *parser, formula_call call)
{
    for (size_t i = 0; i < 2; i++)
        if (call.at[i].layout != MCSA_VECTOR)
            return wrong_argument(parser, call, "two vectors", call.at[i]);
    formula_value column = call.at[0], row = call.at[1];
    column.layout = row.layout = MCSA_MATRIX;
    row.columns = row.rows;
    row.rows = 1;
    return mcsa_product(parser, call.where, column, row);
}

/* One step of Gauss and Jordan's elimination, on the n rows of [A | B]. The pivot is the largest
 * candidate, which is chosen as the paths run if the matrix varies. */
static void eliminate(formula_graph *graph, size_t n, size_t width, node_id *rows, size_t c)
{
    node_id *pivot = rows + c * width;
    for (node_id *row = pivot + width; row < rows + n * width; row += width) {
        if (row[c] == ZERO)
            continue;
        node_id larger = mcsa_node(graph, OP_LESS, mcsa_node(graph, OP_ABS, pivot[c], ZERO),
                                   mcsa_node(graph, OP_ABS, row[c], ZERO));
        for (size_t j = c; j < width; j++) {
            node_id above = pivot[j];
            pivot[j] = choose(graph, larger, row[j], above);
            row[j] = choose(graph, larger, above, row[j]);
        }
    }
    for (size_t j = c + 1; j < width; j++)
        pivot[j] = pivot[j] == ZERO ? ZERO : mcsa_node(graph, OP_DIVIDE, pivot[j], pivot[c]);
    for (node_id *row = rows; row < rows + n * width; row += width)
        for (size_t j = c + 1; row != pivot && row[c] != ZERO && j < width; j++)
            if (pivot[j] != ZERO)
                row[j] = mcsa_node_difference(graph, row[j],
                                              mcsa_node(graph, OP_MULTIPLY, row[c], pivot[j]));
}

/* For an exact graph: 0, but undefined where a pivot is 0, or an entry of A is undefined.
 * Elimination skips zeros, so an entry of the solution may not show that by itself. */
static node_id singularity(formula_graph *graph, formula_value a, const node_id *rows, size_t width)
{
    MCSA_SCRATCH(scratch);
    const mcsa_real *values = mcsa_constant_values(&scratch, graph);
    node_id fault = ZERO;
    for (size_t c = 0; c < a.rows; c++) {
        node_id pivot = rows[c * width + c];
        if (graph->nodes[pivot].depends || !values || !mcsa_real_interval(&values[pivot]).nonzero)
            fault = mcsa_node(graph, OP_ADD, fault, mcsa_node(graph, OP_DIVIDE, ZERO, pivot));
    }
    for (size_t i = 0; i < mcsa_node_count(a); i++)
        fault = mcsa_node_needing(graph, fault, a.entries[i]);
    return fault;
}

/* solve(A, B), or inv(A). A pivot is taken for 0 if it is no more than the rounding of n steps. */
static formula_value solve(formula_parser *parser, formula_call call)
{
    const formula_node *nodes = parser->graph->nodes;
    formula_value a = *call.at;
    size_t n = a.rows;
    if (a.layout != MCSA_MATRIX || a.columns != n)
        return wrong_argument(parser, call, "a square matrix", a);
    formula_value b = call.count > 1 ? call.at[1] : identity(parser, call.where, n);
    if (!b.entries || b.rows != n)
        return wrong_argument(parser, call, "a right side with as many rows as the matrix", b);
    size_t width = n + b.columns;
    node_id rows[2 * MCSA_MOST_ENTRIES] = {ZERO};
    for (size_t i = 0; i < n; i++) {
        memcpy(rows + i * width, a.entries + i * n, n * sizeof *rows);
        memcpy(rows + i * width + n, b.entries + i * b.columns, b.columns * sizeof *rows);
    }
    for (size_t c = 0; c < n; c++) {
        double largest = 0;
        for (size_t i = 0; i < n; i++)
            largest = fmax(largest, fabs(nodes[a.entries[i * n + c]].value));
        eliminate(parser->graph, n, width, rows, c);
        formula_node pivot = nodes[rows[c * width + c]];
        if (!pivot.depends && !(fabs(pivot.value) > (double)(4 * n) * 0x1p-52 * largest))
            return mcsa_fail_value(parser, call.where, "this matrix has no inverse");
    }
    formula_value x = mcsa_common_shape(parser, call.where, 1, &b);
    node_id fault = parser->graph->exact ? singularity(parser->graph, a, rows, width) : ZERO;
    for (size_t i = 0; i < mcsa_node_count(b); i++)
        fault = mcsa_node_needing(parser->graph, fault, b.entries[i]);
    for (size_t i = 0; i < mcsa_node_count(x); i++) {
        node_id entry = rows[i / b.columns * width + n + i % b.columns];
        mcsa_set_node(&x, i,
                      fault == ZERO ? entry : mcsa_node(parser->graph, OP_ADD, entry, fault));
    }
    return x;
}

static formula_value reduced(formula_parser *parser, formula_call call, formula_op op,
                             formula_value a)
{
    if (a.layout == MCSA_COLON || (a.layout == MCSA_SCALAR && op != OP_ADD))
        return wrong_argument(parser, call, "an array, or several numbers", a);
    if (a.layout >= MCSA_PER_STATE) {
        size_t which = op == OP_ADD ? TABLE_SUM : TABLE_MAX + (size_t)(op == OP_MIN);
        which += a.layout == MCSA_TABLE_ROW ? TABLE_ROW_MAX - TABLE_MAX : 0;
        return mcsa_scalar(mcsa_reduce_table(parser, call.where, which, a));
    }
    node_id result = mcsa_node_at(a, 0);
    for (size_t i = 1; i < mcsa_node_count(a); i++)
        result = mcsa_node(parser->graph, op, result, a.entries[i]);
    return mcsa_scalar(result);
}

static formula_value sum(formula_parser *parser, formula_call call)
{
    return reduced(parser, call, OP_ADD, *call.at);
}

static formula_value extreme(formula_parser *parser, formula_call call)
{
    return reduced(parser, call, !strcmp(call.name, "max") ? OP_MAX : OP_MIN, *call.at);
}

static formula_value mean(formula_parser *parser, formula_call call)
{
    formula_value a = *call.at;
    if (a.layout == MCSA_TABLE_ROW)
        return mcsa_scalar(mcsa_reduce_table(parser, call.where, TABLE_ROW_MEAN, a));
    size_t count = mcsa_is_table(a) ? mcsa_table_size(mcsa_system_of(parser)->model, a.layout)
                                    : mcsa_node_count(a);
    return mcsa_scalar(
        mcsa_node(parser->graph, OP_DIVIDE, sum(parser, call).node, whole(parser->graph, count)));
}

/* dot(a, b), or dot(a, a) for the norm. */
static formula_value dot(formula_parser *parser, formula_call call)
{
    formula_value a = call.at[0], b = call.at[call.count - 1];
    if (a.layout != b.layout)
        return wrong_argument(parser, call, "two arrays of one shape", a.layout ? b : a);
    return reduced(parser, call, OP_ADD, mcsa_each_entry(parser, call.where, OP_MULTIPLY, a, b));
}

static formula_value norm(formula_parser *parser, formula_call call)
{
    return mcsa_scalar(mcsa_node(parser->graph, OP_SQRT, dot(parser, call).node, ZERO));
}

static formula_value argmax(formula_parser *parser, formula_call call)
{
    formula_graph *graph = parser->graph;
    formula_value a = *call.at;
    if (a.layout == MCSA_TABLE_ROW)
        return mcsa_scalar(mcsa_reduce_table(parser, call.where, TABLE_ROW_ARGMAX, a));
    if (a.layout != MCSA_VECTOR)
        return wrong_argument(parser, call, "a vector or a row", a);
    node_id best = a.entries[0], index = whole(graph, 1);
    for (size_t i = 1; i < a.rows; i++) {
        node_id entry = a.entries[i], larger = mcsa_node(graph, OP_LESS, best, entry);
        index = choose(graph, larger, whole(graph, i + 1), index);
        if (graph->nodes[larger].depends)
            best = mcsa_node(graph, OP_MAX, best, entry);
        else if (entry != best && mcsa_rely_on(graph, larger) != 0)
            best = entry;
    }
    return mcsa_scalar(index);
}

static const struct {
    const char *name, *usage;
    size_t fewest, most;
    bool needs_model;
    formula_value (*build)(formula_parser *parser, formula_call call);
} functions[] = {
    {"zeros", "zeros(N) or zeros(ROWS, COLUMNS)", 1, 2, false, zeros},
    {"eye", "eye(N)", 1, 1, false, eye},
    {"dot", "dot(U, V)", 2, 2, false, dot},
    {"outer", "outer(U, V)", 2, 2, false, outer},
    {"transpose", "transpose(A)", 1, 1, false, transpose},
    {"inv", "inv(A)", 1, 1, false, solve},
    {"solve", "solve(A, B)", 2, 2, false, solve},
    {"norm", "norm(V)", 1, 1, false, norm},
    {"sum", "sum(V)", 1, 1, false, sum},
    {"mean", "mean(V)", 1, 1, false, mean},
    {"max", NULL, 1, 1, false, extreme},
    {"min", NULL, 1, 1, false, extreme},
    {"argmax", "argmax(V)", 1, 1, false, argmax},
    {"per_state", "per_state(X)", 1, 1, true, mcsa_filled_table},
    {"per_pair", "per_pair(X)", 1, 1, true, mcsa_filled_table},
    {"v_of", "v_of(POLICY)", 1, 1, true, mcsa_values_of_policy},
    {"q_of", "q_of(POLICY)", 1, 1, true, mcsa_values_of_policy},
    {"epsilon_greedy", "epsilon_greedy(Q, EPSILON)", 2, 2, true, mcsa_greedy_policy},
};

bool mcsa_call_on_arrays(formula_parser *parser, formula_call call, formula_value *result)
{
    for (size_t i = 0; i < MCSA_COUNT(functions); i++) {
        bool fits = call.count >= functions[i].fewest && call.count <= functions[i].most;
        if (strcmp(functions[i].name, call.name) != 0 || (!fits && !functions[i].usage))
            continue;
        if (!fits)
            mcsa_parse_fail(parser, call.where, "wrong number of arguments; write %s",
                            functions[i].usage);
        if (functions[i].needs_model && !mcsa_system_of(parser)->model)
            mcsa_parse_fail(parser, call.where, MCSA_NEEDS_MODEL, call.name);
        *result = parser->status.code == MCSA_OK && !parser->graph->full
                      ? functions[i].build(parser, call)
                      : mcsa_scalar(ZERO);
        return true;
    }
    return false;
}
