/* Formulas for the tests of the algebra, and their values.
 *
 * A value is worked out on the graph, one node at a time, with no algebra. test_real.c sets that
 * arithmetic against floating point. */
#ifndef TESTS_ALGEBRA_EXAMPLES_H
#define TESTS_ALGEBRA_EXAMPLES_H

#include <stdlib.h>

#include "algebra/expression.h"
#include "formula/parse.h"
#include "tests/support/testing.h"

/* The step, two states, a draw and a parameter. */
enum { K, X, Y, Z, C, NAMES };
#define LETTERS "kxyzc"

typedef struct {
    mcsa_arena *arena;
    mcsa_stream *stream;
    mcsa_algebra *algebra;
    mcsa_expr names[NAMES];
    size_t number;  /* of this example */
    size_t checked; /* a property counts the times that it had something to check */
} example;

#define ANY_OF(e, list) ((list)[mcsa_next_index((e)->stream, MCSA_COUNT(list))])

static inline int whole_between(example *e, int low, int high)
{
    return low + (int)mcsa_next_index(e->stream, (size_t)(high - low) + 1);
}

static inline void make_names(void *context)
{
    example *e = context;
    mcsa_interval line = mcsa_between(-INFINITY, INFINITY);
    e->names[K] = e->algebra->k;
    e->names[X] = mcsa_name(e->algebra, OP_UNKNOWN, 0, "x", line);
    e->names[Y] = mcsa_name(e->algebra, OP_UNKNOWN, 1, "y", line);
    e->names[Z] = mcsa_name(e->algebra, OP_COLUMN, 0, "z", line);
    e->names[C] = mcsa_name(e->algebra, OP_PARAMETER, 0, "c", line);
}

/* Runs a property on so many examples, and gives the number of checks made. Unless `each`
 * is to be checked, the algebra may give up on some, so a caller asks for enough of them. */
static inline size_t checks_of(void (*property)(void *example), size_t count, bool each)
{
    static const double WORK = 1e6;
    MCSA_SCRATCH(lasting);
    example e = {.stream = test_stream(&lasting, "algebra")};
    for (; e.number < count; e.number++) {
        MCSA_SCRATCH(scratch);
        e.arena = &scratch;
        e.algebra = mcsa_algebra_open(&scratch, NAMES + 1, WORK);
        assert_non_null(e.algebra);
        assert_true(mcsa_attempt(e.algebra, make_names, &e));
        size_t before = e.checked;
        if (!mcsa_attempt(e.algebra, property, &e) && each && e.checked == before)
            fail_msg("it gave up on example %zu: %s", e.number, e.algebra->reason);
    }
    return e.checked;
}

#define assert_often(property, count, least)                                                       \
    assert_in_range(checks_of(property, count, false), least, UINT32_MAX)

/* For a property that takes its example from a list, and counts one check for each. */
#define assert_each(property, list)                                                                \
    assert_int_equal(checks_of(property, MCSA_COUNT(list), true), MCSA_COUNT(list))

/* For a single example, on which the algebra must not give up. */
#define assert_once(steps) checks_of(steps, 1, true)

/* In a form, each # stands for a smaller formula. */
typedef struct {
    size_t form_count;
    const char *const *forms;
    size_t leaf_count;
    const char *const *leaves;
} grammar;

#define GRAMMAR(forms, leaves) ((grammar){MCSA_COUNT(forms), forms, MCSA_COUNT(leaves), leaves})

static inline const char *generated(example *e, grammar g, int depth)
{
    if (depth == 0)
        return g.leaves[mcsa_next_index(e->stream, g.leaf_count)];
    const char *form = g.forms[mcsa_next_index(e->stream, g.form_count)], *text = "";
    for (const char *hole; (hole = strchr(form, '#')); form = hole + 1) {
        const char *part = generated(e, g, whole_between(e, (depth - 1) / 2, depth - 1));
        text = mcsa_format(e->arena, "%s%.*s(%s)", text, (int)(hole - form), form, part);
    }
    return mcsa_format(e->arena, "%s%s", text, form);
}

static inline grammar whole_language(void)
{
    static const char *const forms[] = {
        "#+#",        "#-#",         "#*#",         "#/#",         "#+#",           "#*#",
        "#-#",        "#^2",         "#^3",         "#^-1",        "#^-2",          "#^0.5",
        "#^1.5",      "#^(1/3)",     "#^-0.7",      "#^#",         "2^#",           "(-2)^k*#",
        "exp#",       "log#",        "sqrt#",       "sin#",        "cos#",          "tan#",
        "tanh#",      "atan#",       "asin#",       "acos#",       "sinh#",         "cosh#",
        "erfc#",      "cbrt#",       "log2#",       "log10#",      "log1p#",        "expm1#",
        "sigmoid#",   "softplus#",   "abs#",        "sign#",       "floor#",        "max(#, #)",
        "min(#, #)",  "#<#",         "#<=#",        "#==#",        "if(#>#, #, #)", "if(#, #, #)",
        "#>0 or #<1", "#>0 and #<1", "sin(pi*#/2)", "log(#*exp#)", "exp(#*log#)",   "exp#^#"};
    static const char *const leaves[] = {"x",  "x", "x",   "y", "y",  "k", "x-y", "2*x+1",
                                         "-x", "0", "0.5", "1", "-1", "3", "pi",  "k-2"};
    return GRAMMAR(forms, leaves);
}

typedef struct {
    const char *text;
    formula_graph *graph;
    node_id top;
} formula;

static inline bool is_letter(const formula_parser *parser, const char *name)
{
    (void)parser;
    return strlen(name) == 1 && strchr(LETTERS, *name);
}

static inline formula_value value_of_name(formula_parser *parser, const char *where,
                                          const char *name, bool quoted)
{
    static const formula_op ops[] = {OP_K, OP_UNKNOWN, OP_UNKNOWN, OP_COLUMN, OP_PARAMETER};
    if (strcmp(name, "pi") == 0)
        return mcsa_scalar(mcsa_node_constant(parser->graph, M_PI));
    if (quoted || !is_letter(parser, name))
        return mcsa_fail_value(parser, where, "unknown name %s", name);
    return mcsa_scalar(
        mcsa_node_name(parser->graph, ops[strchr(LETTERS, *name) - LETTERS], *name == 'y'));
}

static inline formula parsed(example *e, const char *text)
{
    formula_scope scope = {value_of_name, .is_variable = is_letter};
    formula_parser parser = {e->arena, mcsa_graph_open(e->arena), scope, .text = text, .at = text};
    parser.graph->exact = true;
    node_id top = mcsa_parse_expression(&parser);
    mcsa_parse_end(&parser);
    if (parser.status.code != MCSA_OK)
        fail_msg("%s: %s", text, parser.status.message);
    return (formula){text, parser.graph, top};
}

/* NAMES if it is none. */
static inline size_t name_of(formula_node node)
{
    static const size_t names[] = {[OP_CONSTANT] = NAMES, K, X, Z, C};
    return node.op < OP_ADD ? names[node.op] + node.which : NAMES;
}

static inline mcsa_expr expression_of(example *e, formula f)
{
    mcsa_translation t = mcsa_translation_open(e->algebra, f.graph);
    for (node_id id = 0; id <= f.top; id++)
        if (name_of(f.graph->nodes[id]) < NAMES)
            t.nodes[id] = e->names[name_of(f.graph->nodes[id])];
    return mcsa_translated(t, f.top);
}

static inline mcsa_expr expression(example *e, const char *text)
{
    return expression_of(e, parsed(e, text));
}

static inline void expect_same(example *e, mcsa_expr x, const char *expected)
{
    if (!mcsa_same(x, expression(e, expected)))
        fail_msg("example %zu: %s is not seen to be %s", e->number, mcsa_text_of(x), expected);
}

typedef struct {
    example *e;
    const char *text;
} reading;

static inline void translate_text(void *context)
{
    const reading *r = context;
    expression(r->e, r->text);
}

/* Why the algebra gives up on a formula, or "" if it does not. */
static inline const char *refusal_of(example *e, const char *text)
{
    return mcsa_attempt(e->algebra, translate_text, &(reading){e, text}) ? "" : e->algebra->reason;
}

/* Work is counted, not timed, so a block runs out of it at the same place on every machine. A
 * change in the count therefore changes which blocks are decided. It is given to one decimal. */
static inline void expect_work(example *e, double left_before, double expected)
{
    double work = left_before - e->algebra->work_left;
    if (fabs(work - expected) > 0.06)
        fail_msg("example %zu took %.1f units of work, not %.1f", e->number, work, expected);
    e->checked++;
}

/* Makes z a draw whose only values are 1 and `low`, which is 0 or -1. */
static inline void make_coin(example *e, double low)
{
    mcsa_atom *z = &e->algebra->atoms[mcsa_atom_number(e->names[Z])];
    z->range = mcsa_between(low, 1);
    z->square = low < 0 ? e->algebra->one : z->self;
}

/* Holds c between two numbers, which are left out. */
static inline void hold_parameter(example *e, int low, int high)
{
    mcsa_real *ends = mcsa_reals(e->arena, 2);
    mcsa_real_set_ratio(&ends[0], low, 1);
    mcsa_real_set_ratio(&ends[1], high, 1);
    e->algebra->cell = (mcsa_cell){{{.value = &ends[0]}}, {{.value = &ends[1]}}};
    e->algebra->cut_arena = e->arena;
    e->algebra->atoms[mcsa_atom_number(e->names[C])].range =
        (mcsa_interval){low, high, .nonzero = low >= 0 || high <= 0};
}

static inline mcsa_real *exactly(example *e, size_t count, const double *values)
{
    mcsa_real *reals = mcsa_reals(e->arena, count);
    for (size_t i = 0; i < count; i++) {
        arb_set_d(reals[i].ball, values[i]);
        arf_get_fmpq(reals[i].fraction, arb_midref(reals[i].ball));
    }
    return reals;
}

/* Half of the coordinates are round, so that ties and poles are met. */
static inline mcsa_real *any_point(example *e)
{
    double point[NAMES] = {whole_between(e, 1, 6)};
    for (size_t i = X; i < NAMES; i++)
        point[i] = whole_between(e, 0, 1) ? whole_between(e, -4, 4) / 2.0
                                          : whole_between(e, -3000, 3000) / 1024.0;
    return exactly(e, NAMES, point);
}

static inline const mcsa_real *value_of(example *e, formula f, const mcsa_real *point,
                                        slong precision)
{
    mcsa_real *values = mcsa_reals(e->arena, f.top + 1);
    for (node_id id = 0; id <= f.top; id++) {
        formula_node node = f.graph->nodes[id];
        if (node.op == OP_CONSTANT)
            mcsa_real_set_literal(&values[id], node.value, precision);
        else if (name_of(node) < NAMES)
            mcsa_real_set(&values[id], &point[name_of(node)]);
        else
            mcsa_real_operate(&values[id], node.op, node.which, &values[node.a], &values[node.b],
                              precision);
    }
    return &values[f.top];
}

/* The same in floating point, for a formula that is needed at many points. */
static inline double rounded_value(formula f, const double *point)
{
    enum { MOST = 128 };
    double values[MOST];
    assert_in_range(f.top, 0, MOST - 1);
    for (node_id id = 0; id <= f.top; id++) {
        formula_node node = f.graph->nodes[id];
        if (node.op >= OP_ADD)
            values[id] = mcsa_operate(node.op, node.which, values[node.a], values[node.b]);
        else
            values[id] = node.op == OP_CONSTANT ? node.value : point[name_of(node)];
    }
    return values[f.top];
}

static inline const mcsa_real *algebraic_value(example *e, mcsa_expr x, const mcsa_real *point)
{
    return mcsa_value_at(x, NAMES, e->names, point, MCSA_PRECISION);
}

static inline bool is_sharp(const mcsa_real *x)
{
    return mcsa_real_is_finite(x) && mcsa_real_radius(x) < 1e-12;
}

static inline bool surely_differ(const mcsa_real *a, const mcsa_real *b)
{
    return abs(mcsa_real_compare(a, b, MCSA_PRECISION)) == 1;
}

static inline const char *point_text(example *e, const mcsa_real *point)
{
    const char *text = "";
    for (size_t i = 0; i < NAMES; i++)
        text =
            mcsa_format(e->arena, "%s %c = %.17g", text, LETTERS[i], mcsa_real_midpoint(&point[i]));
    return text;
}

/* Ranges and boxes. */

static inline mcsa_interval any_range(example *e)
{
    static const double ends[] = {-INFINITY, -7, -2, -1, -0.75, 0, 0, 0.25, 1, 1.5, 2, 4, INFINITY};
    double a = ANY_OF(e, ends), b = ANY_OF(e, ends);
    if (a == b && isinf(a))
        b = -a;
    mcsa_interval range = mcsa_between(fmin(a, b), fmax(a, b));
    range.nonzero |= a != b && whole_between(e, 0, 2) == 0;
    return range;
}

/* An end, a round number, a number near 0, or any other. */
static inline double any_within(example *e, mcsa_interval range)
{
    for (;;) {
        double u = whole_between(e, 0, 1024) / 1024.0;
        double low = fmax(range.low, -40), high = fmin(range.high, 40);
        const double choices[] = {low,
                                  high,
                                  0,
                                  round(8 * u - 4) / 2,
                                  (u - 0.5) / 64,
                                  low + u * (high - low),
                                  low + u * (high - low)};
        double x = ANY_OF(e, choices);
        if (x >= range.low && x <= range.high && (x != 0 || !range.nonzero))
            return x;
    }
}

static inline mcsa_box any_box(example *e)
{
    mcsa_box box = mcsa_box_open(e->algebra, MCSA_EVERYWHERE);
    double first = whole_between(e, 1, 4), last = first + whole_between(e, 0, 5);
    box.ranges[mcsa_atom_number(e->names[K])] =
        mcsa_between(first, whole_between(e, 0, 1) ? last : INFINITY);
    for (size_t i = X; i <= Y; i++)
        box.ranges[mcsa_atom_number(e->names[i])] = any_range(e);
    return box;
}

static inline mcsa_real *any_point_in(example *e, mcsa_box box)
{
    double point[NAMES];
    for (size_t i = 0; i < NAMES; i++)
        point[i] = any_within(e, box.ranges[mcsa_atom_number(e->names[i])]);
    point[K] = floor(point[K]);
    return exactly(e, NAMES, point);
}

static inline bool surely_outside(example *e, const mcsa_real *x, mcsa_interval range)
{
    const double ends[] = {isfinite(range.low) ? range.low : 0,
                           isfinite(range.high) ? range.high : 0};
    const mcsa_real *end = exactly(e, 2, ends);
    return !(range.low <= range.high) ||
           (range.low > -INFINITY && mcsa_real_compare(x, &end[0], MCSA_PRECISION) == -1) ||
           (range.high < INFINITY && mcsa_real_compare(x, &end[1], MCSA_PRECISION) == 1) ||
           (range.nonzero && mcsa_real_is_zero(x));
}

#endif
