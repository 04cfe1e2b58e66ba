/* From a graph to passes: merge what can share a pass, then find each result a row. */
#include "formula/code.h"

/* number * sequence, which is the same on every path. The sequence, in k, may be missing. */
typedef struct {
    double number;
    node_id sequence;
} scalar;

static const scalar NO_FACTOR = {1, ZERO}, NO_SHIFT = {-0.0, ZERO};

typedef struct {
    formula_pass pass;
    node_id operands[3];
    scalar scalars[NUMBERS];
    node_id last_reader; /* ZERO unless a pass reads this node */
    bool placed;
    formula_place place;
} node_plan;

typedef struct {
    const formula_graph *graph;
    const uint32_t *uses;
    node_plan *plans;
    struct formula_code *code;
    bool hoists; /* what depends on k alone counts as a number */
    scalar *hoisted;
    uint32_t hoisted_count, constant_count, free_count, free_rows[MOST_WORK_ROWS];
} compiler;

/* factor * rest */
typedef struct {
    scalar factor;
    node_id rest;
    bool is_private; /* no other pass needs the rest, so this one may take it apart */
} term;

static bool is_hoisted(const compiler *c, node_id id)
{
    return c->hoists && c->graph->nodes[id].depends == ON_K;
}

static bool is_scalar(const compiler *c, node_id id)
{
    return c->graph->nodes[id].op == OP_CONSTANT || is_hoisted(c, id);
}

static bool has_scalar(const compiler *c, node_id id, formula_op op)
{
    formula_node node = c->graph->nodes[id];
    return node.op == op && !is_scalar(c, id) && (is_scalar(c, node.a) || is_scalar(c, node.b));
}

/* Splits a node that has a scalar operand, and gives the other one. */
static node_id split(const compiler *c, node_id id, scalar *part)
{
    formula_node node = c->graph->nodes[id];
    node_id which = is_scalar(c, node.a) ? node.a : node.b;
    *part =
        is_hoisted(c, which) ? (scalar){1, which} : (scalar){c->graph->nodes[which].value, ZERO};
    return which == node.a ? node.b : node.a;
}

/* Takes a factor off a node, if it has one. `top` is the node that the pass makes. */
static term term_at(const compiler *c, node_id id, node_id top)
{
    term found = {NO_FACTOR, id, id == top || c->uses[id] == 1};
    if (has_scalar(c, id, OP_MULTIPLY)) {
        found.rest = split(c, id, &found.factor);
        found.is_private &= c->uses[found.rest] == 1;
    }
    if (found.factor.number == -1 && has_scalar(c, found.rest, OP_MULTIPLY)) {
        found.rest = split(c, found.rest, &found.factor);
        found.factor.number *= -1;
        found.is_private &= c->uses[found.rest] == 1;
    }
    return found;
}

static formula_form form_of(const compiler *c, term t)
{
    formula_op op = c->graph->nodes[t.rest].op;
    if (!t.is_private || is_scalar(c, t.rest) || has_scalar(c, t.rest, OP_MULTIPLY))
        return FORM_X;
    return op == OP_MULTIPLY ? FORM_PRODUCT
           : op == OP_DIVIDE ? FORM_QUOTIENT
           : op == OP_SQRT   ? FORM_ROOT
                             : FORM_X;
}

static bool is_affine(const compiler *c, node_id id)
{
    return has_scalar(c, id, OP_ADD) || has_scalar(c, id, OP_MULTIPLY);
}

/* Of two rows, and for no other pass. */
static bool is_private_sum(const compiler *c, node_id id, node_id top)
{
    return c->graph->nodes[id].op == OP_ADD && !is_scalar(c, id) && !is_affine(c, id) &&
           (id == top || c->uses[id] == 1);
}

/* What a node can be as the x of a pass. If the pass has its row c already, a sum must share it. */
static formula_argument argument_of(const compiler *c, node_id id, const node_plan *plan)
{
    if (!is_private_sum(c, id, ZERO))
        return is_affine(c, id) ? X_IS_PA_Q : X_IS_A;
    formula_node sum = c->graph->nodes[id];
    bool shares = term_at(c, sum.a, ZERO).rest == plan->operands[2] ||
                  term_at(c, sum.b, ZERO).rest == plan->operands[2];
    return shares || !plan->pass.kind.has_tc ? X_IS_PA_QC : X_IS_A;
}

static void plan_argument(const compiler *c, node_id x, node_plan *plan)
{
    formula_node node = c->graph->nodes[x];
    plan->pass.kind.x = argument_of(c, x, plan);
    plan->scalars[NUMBER_Q] = NO_SHIFT;
    if (plan->pass.kind.x == X_IS_PA_QC) {
        bool shares_left = term_at(c, node.a, ZERO).rest == plan->operands[2];
        term qc = term_at(c, shares_left ? node.a : node.b, ZERO);
        plan->scalars[NUMBER_Q] = qc.factor;
        plan->operands[2] = qc.rest;
        x = shares_left ? node.b : node.a;
    } else if (has_scalar(c, x, OP_ADD)) {
        x = split(c, x, &plan->scalars[NUMBER_Q]);
    }
    term pa = term_at(c, x, ZERO);
    plan->scalars[NUMBER_P] = pa.factor;
    plan->operands[0] = pa.rest;
}

/* Plans s f(x, b). */
static void plan_first_term(const compiler *c, term first, node_plan *plan)
{
    formula_form form = form_of(c, first);
    formula_node f = form == FORM_X ? (formula_node){.a = first.rest} : c->graph->nodes[first.rest];
    bool swap = form == FORM_PRODUCT && argument_of(c, f.b, plan) > argument_of(c, f.a, plan);
    plan->pass.kind.form = form;
    plan->scalars[NUMBER_S] = first.factor;
    plan->operands[1] = swap ? f.a : f.b;
    plan_argument(c, swap ? f.b : f.a, plan);
}

/* How much more than its factor a term could bring into a pass, as only the first one may. */
static int gain_as_first(const compiler *c, term t)
{
    return form_of(c, t) != FORM_X ? 2 : is_affine(c, t.rest) || is_private_sum(c, t.rest, ZERO);
}

static void plan_arithmetic(const compiler *c, node_id top, node_plan *plan)
{
    plan->scalars[NUMBER_U] = NO_SHIFT;
    node_id sum = has_scalar(c, top, OP_ADD) ? split(c, top, &plan->scalars[NUMBER_U]) : top;
    term first = term_at(c, sum, top);
    if (is_private_sum(c, sum, top)) {
        term left = term_at(c, c->graph->nodes[sum].a, top);
        term right = term_at(c, c->graph->nodes[sum].b, top);
        bool swap = gain_as_first(c, right) > gain_as_first(c, left);
        term tc = swap ? left : right;
        first = swap ? right : left;
        plan->pass.kind.has_tc = true;
        plan->scalars[NUMBER_T] = tc.factor;
        plan->operands[2] = tc.rest;
    }
    plan_first_term(c, first, plan);
}

static void plan_pass(const compiler *c, node_id id, node_plan *plan)
{
    formula_node node = c->graph->nodes[id];
    formula_node a = c->graph->nodes[node.a], b = c->graph->nodes[node.b];
    if (is_hoisted(c, id)) { /* a row of it is wanted */
        plan->pass.kind.form = FORM_X;
        plan->scalars[NUMBER_U] = (scalar){1, id};
    } else if (node.op == OP_ADD && a.op == OP_WHEN && b.op == OP_UNLESS && a.a == b.a) {
        plan->pass.kind.form = FORM_CHOICE;
        memcpy(plan->operands, (node_id[]){a.b, b.b, a.a}, sizeof plan->operands);
    } else if (node.op == OP_ADD || node.op == OP_MULTIPLY || node.op == OP_DIVIDE ||
               node.op == OP_SQRT) {
        plan_arithmetic(c, id, plan);
    } else {
        plan->pass =
            (formula_pass){.kind.form = FORM_OPERATION, .op = node.op, .which = node.which};
        plan->operands[0] = node.a;
        plan->operands[1] = node.b;
    }
}

static bool is_computed(const compiler *c, node_id id)
{
    return c->graph->nodes[id].op >= OP_ADD || is_hoisted(c, id);
}

static bool needs_pass(const compiler *c, node_id id)
{
    return is_computed(c, id) && (c->plans[id].placed || c->plans[id].last_reader);
}

/* From the outputs backwards, so that a node's first reader to be seen is its last to run. */
static void plan_passes(const compiler *c, node_id end)
{
    for (node_id id = end; id-- > 0;) {
        node_plan *plan = &c->plans[id];
        if (!needs_pass(c, id))
            continue;
        plan_pass(c, id, plan);
        for (size_t i = 0; i < MCSA_COUNT(plan->operands); i++)
            if (!c->plans[plan->operands[i]].last_reader)
                c->plans[plan->operands[i]].last_reader = id;
    }
}

static formula_place place_of(compiler *c, node_id id)
{
    formula_node node = c->graph->nodes[id];
    node_plan *plan = &c->plans[id];
    if (node.op == OP_CONSTANT && !plan->placed) {
        plan->placed = true;
        plan->place = (formula_place){IN_CONSTANTS, .row = MCSA_BLOCK * c->constant_count++};
        for (size_t p = 0; p < MCSA_BLOCK; p++)
            c->code->constants[plan->place.row + p] = node.value;
    }
    if (node.op == OP_UNKNOWN) {
        bool reordered = node.which < c->graph->uses.unknown_count;
        return (formula_place){IN_W,
                               .row = reordered ? c->graph->coordinate[node.which] : node.which};
    }
    if (node.op == OP_COLUMN)
        return (formula_place){IN_COLUMNS, .row = node.which};
    return node.op == OP_K && !c->hoists ? (formula_place){.area = IN_K} : plan->place;
}

/* The number for a slot of the pass that is being written. */
static double number_for(compiler *c, const node_plan *plan, uint32_t slot)
{
    if (plan->scalars[slot].sequence) {
        c->code->coefficients[c->hoisted_count] =
            (formula_coefficient){(uint32_t)c->code->pass_count, slot};
        c->hoisted[c->hoisted_count++] = plan->scalars[slot];
    }
    return plan->scalars[slot].number;
}

static formula_place operand_place(compiler *c, node_id id)
{
    formula_place place = place_of(c, id), before = {.area = IN_W};
    if (c->code->pass_count > 0)
        before = c->code->passes[c->code->pass_count - 1].out;
    place.latest = place.area == before.area && place.row == before.row;
    return place;
}

/* The result takes the row that was freed last, which is the likeliest to be in the cache. */
static void emit(compiler *c, node_id id)
{
    node_plan *plan = &c->plans[id];
    plan->pass.a = operand_place(c, plan->operands[0]);
    plan->pass.b = operand_place(c, plan->operands[1]);
    plan->pass.c = operand_place(c, plan->operands[2]);
    for (uint32_t slot = 0; slot < NUMBERS; slot++)
        plan->pass.number[slot] = number_for(c, plan, slot);
    for (size_t i = 0; i < MCSA_COUNT(plan->operands); i++) {
        node_plan *operand = &c->plans[plan->operands[i]];
        if (operand->last_reader == id && operand->place.area == IN_WORK) {
            operand->last_reader = ZERO;
            c->free_rows[c->free_count++] = operand->place.row;
        }
    }
    if (!plan->placed)
        plan->place =
            (formula_place){IN_WORK, .row = c->free_count ? c->free_rows[--c->free_count]
                                                          : (uint32_t)c->code->work_rows++};
    plan->pass.out = plan->place;
    c->code->passes[c->code->pass_count++] = plan->pass;
}

/* An output is computed straight into its row, and copied only if it is a name or a repeat. */
static void translate(compiler *c, const mcsa_formula *formula)
{
    for (uint32_t i = 0; i < formula->output_count; i++)
        if (is_computed(c, formula->outputs[i]))
            c->plans[formula->outputs[i]] =
                (node_plan){.placed = true, .place = {IN_OUTPUT, .row = i}};
    plan_passes(c, formula->end);
    for (node_id id = 0; id < formula->end && c->code->work_rows < MOST_WORK_ROWS; id++)
        if (needs_pass(c, id))
            emit(c, id);
    for (uint32_t i = 0; i < formula->output_count; i++) {
        formula_place from = place_of(c, formula->outputs[i]);
        if (from.area != IN_OUTPUT || from.row != i)
            c->code->passes[c->code->pass_count++] =
                (formula_pass){.a = from,
                               .out = {IN_OUTPUT, .row = i},
                               .number = {[NUMBER_S] = 1, [NUMBER_U] = -0.0}};
    }
}

static mcsa_status compile_sequences(mcsa_arena *arena, formula_graph *graph, const compiler *c)
{
    node_id *outputs = MCSA_NEW(arena, node_id, c->hoisted_count);
    if (!outputs)
        return mcsa_no_memory();
    for (size_t i = 0; i < c->hoisted_count; i++)
        outputs[i] = mcsa_node_scaled(graph, c->hoisted[i].number, c->hoisted[i].sequence);
    return mcsa_compile(arena, graph, c->hoisted_count, outputs,
                        (mcsa_formula **)&c->code->sequences);
}

static mcsa_status compile(mcsa_arena *arena, formula_graph *graph, bool hoists,
                           size_t output_count, const node_id *outputs, mcsa_formula **formula)
{
    MCSA_SCRATCH(scratch);
    struct formula_code *code = MCSA_NEW(arena, struct formula_code, 1);
    mcsa_formula made = {graph, output_count, outputs, .end = 1, .code = code};
    for (size_t i = 0; i < output_count; i++)
        made.end = outputs[i] < made.end ? made.end : outputs[i] + 1;
    compiler c = {graph, mcsa_count_uses(&scratch, &made), .code = code, .hoists = hoists};
    c.plans = MCSA_NEW(&scratch, node_plan, made.end);
    *formula = MCSA_NEW(arena, mcsa_formula, 1);
    if (!code || !c.uses || !c.plans || !*formula)
        return mcsa_no_memory();
    size_t constants = 1;
    for (node_id id = 1; id < made.end; id++)
        constants += c.uses[id] && graph->nodes[id].op == OP_CONSTANT;
    code->constants = MCSA_NEW(arena, double, constants *MCSA_BLOCK);
    code->passes = MCSA_NEW(arena, formula_pass, made.end + output_count);
    size_t most_hoisted = hoists ? made.end * NUMBERS : 0;
    code->coefficients = MCSA_NEW(arena, formula_coefficient, most_hoisted);
    c.hoisted = MCSA_NEW(&scratch, scalar, most_hoisted);
    if (!code->constants || !code->passes || !code->coefficients || !c.hoisted)
        return mcsa_no_memory();
    translate(&c, &made);
    if (graph->full || code->work_rows == MOST_WORK_ROWS)
        return mcsa_bad_input("%s is too intricate: with its derivatives it may take %d "
                              "operations, and keep fewer than %d results at once",
                              graph->label, MOST_NODES, MOST_WORK_ROWS);
    **formula = made;
    return c.hoisted_count ? compile_sequences(arena, graph, &c) : mcsa_ok();
}

mcsa_status mcsa_compile(mcsa_arena *arena, formula_graph *graph, size_t output_count,
                         const node_id *outputs, mcsa_formula **formula)
{
    return compile(arena, graph, false, output_count, outputs, formula);
}

mcsa_status mcsa_compile_update(mcsa_arena *arena, formula_graph *graph, size_t output_count,
                                const node_id *outputs, mcsa_formula **update)
{
    return compile(arena, graph, true, output_count, outputs, update);
}
