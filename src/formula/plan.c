#include "formula/code.h"

static const formula_scalar NO_FACTOR = {1, ZERO}, NO_SHIFT = {-0.0, ZERO}, NEVER = {0, ZERO};

/* factor * rest */
typedef struct {
    formula_scalar factor;
    node_id rest;
    bool is_private; /* no other pass needs the rest, so this one may take it apart */
} term;

static bool is_scalar(const formula_planner *planner, node_id id)
{
    return planner->graph->nodes[id].op == OP_CONSTANT || mcsa_is_hoisted(planner, id);
}

static bool has_scalar(const formula_planner *planner, node_id id, formula_op op)
{
    formula_node node = planner->graph->nodes[id];
    return node.op == op && !is_scalar(planner, id) &&
           (is_scalar(planner, node.a) || is_scalar(planner, node.b));
}

/* Splits a node that has a scalar operand, and gives the other one. */
static node_id split(const formula_planner *planner, node_id id, formula_scalar *part)
{
    formula_node node = planner->graph->nodes[id];
    node_id which = is_scalar(planner, node.a) ? node.a : node.b;
    *part = mcsa_is_hoisted(planner, which)
                ? (formula_scalar){1, which}
                : (formula_scalar){planner->graph->nodes[which].value, ZERO};
    return which == node.a ? node.b : node.a;
}

/* Takes a factor off a node, if it has one. `top` is the node that the pass makes. */
static term term_at(const formula_planner *planner, node_id id, node_id top)
{
    term found = {NO_FACTOR, id, id == top || planner->uses[id] == 1};
    if (has_scalar(planner, id, OP_MULTIPLY)) {
        found.rest = split(planner, id, &found.factor);
        found.is_private &= planner->uses[found.rest] == 1;
    }
    if (found.factor.number == -1 && has_scalar(planner, found.rest, OP_MULTIPLY)) {
        found.rest = split(planner, found.rest, &found.factor);
        found.factor.number *= -1;
        found.is_private &= planner->uses[found.rest] == 1;
    }
    return found;
}

static formula_form form_of(const formula_planner *planner, term t)
{
    formula_op op = planner->graph->nodes[t.rest].op;
    if (!t.is_private || is_scalar(planner, t.rest) || has_scalar(planner, t.rest, OP_MULTIPLY))
        return FORM_X;
    return op == OP_MULTIPLY ? FORM_PRODUCT
           : op == OP_DIVIDE ? FORM_QUOTIENT
           : op == OP_SQRT   ? FORM_ROOT
                             : FORM_X;
}

static bool is_affine(const formula_planner *planner, node_id id)
{
    return has_scalar(planner, id, OP_ADD) || has_scalar(planner, id, OP_MULTIPLY);
}

/* Of two rows, and for no other pass. */
static bool is_private_sum(const formula_planner *planner, node_id id, node_id top)
{
    return planner->graph->nodes[id].op == OP_ADD && !is_scalar(planner, id) &&
           !is_affine(planner, id) && (id == top || planner->uses[id] == 1);
}

/* What a node can be as the x of a pass. If the pass has its row c already, a sum must share it,
 * or else find the row b free. */
static formula_argument argument_of(const formula_planner *planner, node_id id,
                                    const node_plan *plan)
{
    if (!is_private_sum(planner, id, ZERO))
        return is_affine(planner, id) ? X_IS_PA_Q : X_IS_A;
    formula_node sum = planner->graph->nodes[id];
    bool shares = term_at(planner, sum.a, ZERO).rest == plan->operands[2] ||
                  term_at(planner, sum.b, ZERO).rest == plan->operands[2];
    if (shares || !plan->pass.kind.has_tc)
        return X_IS_PA_QC;
    return plan->pass.kind.form == FORM_X ? X_IS_PA_QB : X_IS_A;
}

static void plan_argument(const formula_planner *planner, node_id x, node_plan *plan)
{
    formula_node node = planner->graph->nodes[x];
    plan->pass.kind.x = argument_of(planner, x, plan);
    plan->scalars[NUMBER_Q] = NO_SHIFT;
    if (plan->pass.kind.x >= X_IS_PA_QC) {
        bool shares_left = term_at(planner, node.a, ZERO).rest == plan->operands[2];
        term qc = term_at(planner, shares_left ? node.a : node.b, ZERO);
        plan->scalars[NUMBER_Q] = qc.factor;
        plan->operands[plan->pass.kind.x == X_IS_PA_QC ? 2 : 1] = qc.rest;
        x = shares_left ? node.b : node.a;
    } else if (has_scalar(planner, x, OP_ADD)) {
        x = split(planner, x, &plan->scalars[NUMBER_Q]);
    }
    term pa = term_at(planner, x, ZERO);
    plan->scalars[NUMBER_P] = pa.factor;
    plan->operands[0] = pa.rest;
}

/* Plans s f(x, b). */
static void plan_first_term(const formula_planner *planner, term first, node_plan *plan)
{
    formula_form form = plan->pass.kind.form = form_of(planner, first);
    formula_node f =
        form == FORM_X ? (formula_node){.a = first.rest} : planner->graph->nodes[first.rest];
    bool swap =
        form == FORM_PRODUCT && argument_of(planner, f.b, plan) > argument_of(planner, f.a, plan);
    plan->scalars[NUMBER_S] = first.factor;
    plan->operands[1] = swap ? f.a : f.b;
    plan_argument(planner, swap ? f.b : f.a, plan);
}

/* How much more than its factor a term could bring into a pass, as only the first one may. */
static int gain_as_first(const formula_planner *planner, term t)
{
    return form_of(planner, t) != FORM_X
               ? 2
               : is_affine(planner, t.rest) || is_private_sum(planner, t.rest, ZERO);
}

static void plan_arithmetic(const formula_planner *planner, node_id top, node_plan *plan)
{
    plan->scalars[NUMBER_U] = NO_SHIFT;
    node_id sum =
        has_scalar(planner, top, OP_ADD) ? split(planner, top, &plan->scalars[NUMBER_U]) : top;
    term first = term_at(planner, sum, top);
    if (is_private_sum(planner, sum, top)) {
        term left = term_at(planner, planner->graph->nodes[sum].a, top);
        term right = term_at(planner, planner->graph->nodes[sum].b, top);
        bool swap = gain_as_first(planner, right) > gain_as_first(planner, left);
        term tc = swap ? left : right;
        first = swap ? right : left;
        plan->pass.kind.has_tc = true;
        plan->scalars[NUMBER_T] = tc.factor;
        plan->operands[2] = tc.rest;
    }
    plan_first_term(planner, first, plan);
}

static void plan_pass(const formula_planner *planner, node_id id, node_plan *plan)
{
    formula_node node = planner->graph->nodes[id];
    formula_node a = planner->graph->nodes[node.a], b = planner->graph->nodes[node.b];
    if (mcsa_is_hoisted(planner, id)) { /* a row of it is wanted */
        plan->pass.kind.form = FORM_X;
        plan->scalars[NUMBER_U] = (formula_scalar){1, id};
    } else if (node.op == OP_ADD && a.op == OP_WHEN && b.op == OP_UNLESS && a.a == b.a) {
        plan->pass.kind.form = FORM_CHOICE;
        memcpy(plan->operands, (node_id[]){a.b, b.b, a.a}, sizeof plan->operands);
    } else if (node.op == OP_ADD || node.op == OP_MULTIPLY || node.op == OP_DIVIDE ||
               node.op == OP_SQRT) {
        plan_arithmetic(planner, id, plan);
    } else {
        plan->pass =
            (formula_pass){.kind.form = FORM_OPERATION, .op = node.op, .which = node.which};
        plan->operands[0] = node.a;
        plan->operands[1] = node.b;
    }
}

/* A sequence that is not 0 in the steps in which the node makes no use of that operand. */
static node_id unused_when(const formula_planner *planner, node_id id, size_t operand)
{
    const node_plan *plan = &planner->plans[id];
    formula_op op = planner->graph->nodes[id].op;
    bool chooses = plan->pass.kind.form == FORM_CHOICE;
    bool if_true = chooses ? operand == 0 : op == OP_WHEN && operand == 1;
    bool if_false = operand == 1 && (chooses || op == OP_UNLESS);
    node_id condition = plan->operands[chooses ? 2 : 0];
    node_id idle = plan->scalars[NUMBER_IDLE].sequence;
    if (idle || !(if_true || if_false) || !mcsa_is_hoisted(planner, condition))
        return idle;
    return if_true ? mcsa_node(planner->graph, OP_EQUAL, condition, ZERO) : condition;
}

/* From the outputs backwards, so that a node's first reader to be seen is its last to run. */
void mcsa_plan_passes(const formula_planner *planner, node_id end)
{
    for (node_id id = end; id-- > 0;) {
        node_plan *plan = &planner->plans[id];
        if (!mcsa_needs_pass(planner, id))
            continue;
        plan_pass(planner, id, plan);
        for (size_t i = 0; i < MCSA_COUNT(plan->operands); i++) {
            node_plan *operand = &planner->plans[plan->operands[i]];
            formula_scalar *idle = &operand->scalars[NUMBER_IDLE];
            node_id unused = unused_when(planner, id, i);
            bool agreed = !operand->last_reader || idle->sequence == unused;
            *idle = unused && agreed && !operand->placed ? (formula_scalar){1, unused} : NEVER;
            if (!operand->last_reader)
                operand->last_reader = id;
        }
    }
}
