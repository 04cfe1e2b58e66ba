/* From a graph to passes: once they are planned, each result is given a row. */
#include "formula/code.h"

typedef struct {
    formula_planner planner;
    struct formula_code *code;
    formula_scalar *hoisted;
    uint32_t hoisted_count, constant_count, free_count, free_rows[MOST_WORK_ROWS];
} compiler;

static formula_place place_of(compiler *c, node_id id)
{
    formula_node node = c->planner.graph->nodes[id];
    node_plan *plan = &c->planner.plans[id];
    if (node.op == OP_CONSTANT && !plan->placed) {
        plan->placed = true;
        plan->place = (formula_place){IN_CONSTANTS, .row = MCSA_BLOCK * c->constant_count++};
        for (size_t p = 0; p < MCSA_BLOCK; p++)
            c->code->constants[plan->place.row + p] = node.value;
    }
    if (node.op == OP_UNKNOWN) {
        bool reordered = node.which < c->planner.graph->uses.unknown_count;
        return (formula_place){IN_W, .row = reordered ? c->planner.graph->coordinate[node.which]
                                                      : node.which};
    }
    if (node.op == OP_COLUMN)
        return (formula_place){IN_COLUMNS, .row = node.which};
    return node.op == OP_K && !c->planner.hoists ? (formula_place){.area = IN_K} : plan->place;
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
    node_plan *plan = &c->planner.plans[id];
    plan->pass.a = operand_place(c, plan->operands[0]);
    plan->pass.b = operand_place(c, plan->operands[1]);
    plan->pass.c = operand_place(c, plan->operands[2]);
    for (uint32_t slot = 0; slot < NUMBERS; slot++)
        plan->pass.number[slot] = number_for(c, plan, slot);
    for (size_t i = 0; i < MCSA_COUNT(plan->operands); i++) {
        node_plan *operand = &c->planner.plans[plan->operands[i]];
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
        if (mcsa_is_computed(&c->planner, formula->outputs[i]))
            c->planner.plans[formula->outputs[i]] =
                (node_plan){.placed = true, .place = {IN_OUTPUT, .row = i}};
    mcsa_plan_passes(&c->planner, formula->end);
    for (node_id id = 0; id < formula->end && c->code->work_rows < MOST_WORK_ROWS; id++)
        if (mcsa_needs_pass(&c->planner, id))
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
    compiler c = {{graph, mcsa_count_uses(&scratch, &made), .hoists = hoists}, .code = code};
    c.planner.plans = MCSA_NEW(&scratch, node_plan, made.end);
    *formula = MCSA_NEW(arena, mcsa_formula, 1);
    if (!code || !c.planner.uses || !c.planner.plans || !*formula)
        return mcsa_no_memory();
    size_t constants = 1;
    for (node_id id = 1; id < made.end; id++)
        constants += c.planner.uses[id] && graph->nodes[id].op == OP_CONSTANT;
    code->constants = MCSA_NEW(arena, double, constants *MCSA_BLOCK);
    code->passes = MCSA_NEW(arena, formula_pass, made.end + output_count);
    size_t most_hoisted = hoists ? made.end * NUMBERS : 0;
    code->coefficients = MCSA_NEW(arena, formula_coefficient, most_hoisted);
    c.hoisted = MCSA_NEW(&scratch, formula_scalar, most_hoisted);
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
