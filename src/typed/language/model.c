/* The line `model NAME`, and the words that it gives a block. */
#include <float.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/builtin_models.h"
#include "io/number.h"
#include "mdp/bellman.h"
#include "mdp/epsilon_greedy.h"
#include "solver/solve.h"
#include "typed/language/scope.h"

static mcsa_status number_labels(mcsa_arena *arena, size_t count, const char *const *labels,
                                 mcsa_numbering *numbering)
{
    double *numbers = numbering->numbers = MCSA_NEW(arena, double, count);
    if (!numbers)
        return mcsa_no_memory();
    bool own = true;
    for (size_t i = 0; own && i < count; i++)
        own = mcsa_read_number(labels[i], &numbers[i]) && numbers[i] == floor(numbers[i]) &&
              fabs(numbers[i]) < 1e15 && (i == 0 || numbers[i] > numbers[i - 1]);
    for (size_t i = 0; !own && i < count; i++)
        numbers[i] = (double)(i + 1);
    numbering->consecutive = numbers[count - 1] - numbers[0] == (double)(count - 1);
    return mcsa_labels_from(arena, count, labels, &numbering->labels);
}

/* A file beside the manuscript comes before a built-in model of the same name. */
static mcsa_status find_file(mcsa_arena *arena, const char *manuscript, const char *name,
                             const char **path)
{
    const char *slash = strrchr(manuscript, '/');
    struct stat file;
    *path = name;
    if (*name != '/')
        *path = slash ? mcsa_format(arena, "%.*s/%s", (int)(slash - manuscript), manuscript, name)
                      : mcsa_format(arena, "./%s", name);
    if (strpbrk(name, "./") || (stat(*path, &file) == 0 && !S_ISDIR(file.st_mode)))
        return mcsa_ok();
    mcsa_builtin_model builtin;
    MCSA_TRY(mcsa_builtin_model_find(arena, name, &builtin));
    *path = builtin.path;
    return mcsa_ok();
}

static mcsa_status load(mcsa_arena *arena, const char *manuscript, const char *name,
                        mcsa_model_options options, mcsa_typed_model *model)
{
    const char *path;
    MCSA_TRY(find_file(arena, manuscript, name, &path));
    mcsa_status status = mcsa_model_load(arena, path, options, &model->file);
    if (status.code == MCSA_BAD_INPUT && strstr(status.message, " --"))
        return mcsa_bad_input("%s (in a block, write model \"FILE\" gamma 0.9 terminal \"A,B\")",
                              status.message);
    MCSA_TRY(status);
    const mcsa_mdp *mdp = model->file.mdp;
    size_t states = model->file.visible_states, actions = 0;
    if (mdp->shape.pairs == 0 || mcsa_max(states, mdp->shape.pairs) > MCSA_MOST_TABLE_ENTRIES)
        return mcsa_bad_input("a block's model may have from 1 to %d states, and as many pairs",
                              MCSA_MOST_TABLE_ENTRIES);
    model->mdp = *mdp;
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        actions = mcsa_max(actions, mdp->action[pair] + 1);
    for (size_t t = 0; t < mdp->first_transition[mdp->shape.pairs]; t++) {
        model->least_reward = fmin(model->least_reward, mdp->reward[t]);
        model->greatest_reward = fmax(model->greatest_reward, mdp->reward[t]);
    }
    MCSA_TRY(number_labels(arena, states, mdp->state_names, &model->states));
    MCSA_TRY(number_labels(arena, actions, mdp->action_names, &model->actions));
    model->starts = MCSA_NEW(arena, double, states);
    for (size_t s = 0; model->starts && s < states; s++) {
        model->most_actions = mcsa_max(model->most_actions, mcsa_action_count(&mdp->shape, s));
        if (mcsa_action_count(&mdp->shape, s) > 0)
            model->starts[model->start_count++] = model->states.numbers[s];
    }
    MCSA_TRY(mcsa_arena_status(arena));
    return mcsa_sampler_open(arena, mdp, &model->sampler);
}

/* Text in quotation marks, or up to a space. */
static const char *take_text(formula_parser *parser)
{
    const char *start = mcsa_parse_here(parser);
    bool quoted = *start == '"' || *start == '\'';
    size_t length = strcspn(start + quoted, quoted ? (char[]){*start, 0} : " \t");
    if (length == 0 || (quoted && !start[1 + length]))
        mcsa_parse_fail(parser, start, "expected a name, as in model zhao-grid or model \"m.csv\"");
    else
        parser->at += length + 2 * (size_t)quoted;
    return mcsa_format(parser->arena, "%.*s", (int)length, start + quoted);
}

void mcsa_read_model(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser), *name = take_text(parser);
    bool has_gamma = mcsa_parse_keyword(parser, "gamma");
    if (has_gamma)
        mcsa_parse_sign(parser, "=");
    const char *discount = mcsa_parse_here(parser);
    r->names->gamma = has_gamma ? mcsa_parse_expression(parser) : ZERO;
    formula_node gamma = parser->graph->nodes[r->names->gamma];
    if (gamma.depends || !(gamma.value >= 0 && gamma.value <= 1))
        mcsa_parse_fail(parser, discount, "the discount must be a constant from 0 to 1");
    mcsa_rely_on(parser->graph, r->names->gamma);
    mcsa_model_options options = {.gamma = has_gamma ? &gamma.value : NULL};
    if (mcsa_parse_keyword(parser, "terminal"))
        options.terminal = take_text(parser);
    if (mcsa_parse_peek(parser))
        mcsa_parse_fail(parser, parser->at,
                        "a model's name may be followed by just gamma and then terminal, as in "
                        "model \"m.csv\" gamma 0.9 terminal \"A,B\"");
    if (r->names->system->model)
        mcsa_parse_fail(parser, where, "a block may have only one model");
    mcsa_typed_model *model = MCSA_NEW(parser->arena, mcsa_typed_model, 1);
    if (!model || parser->status.code != MCSA_OK)
        return;
    if (r->known_model)
        *model = *r->known_model;
    else if (!mcsa_parse_try(parser, where, load(parser->arena, r->file, name, options, model)))
        return;
    if (has_gamma && gamma.value != model->mdp.gamma) {
        model->mdp.gamma = gamma.value;
        model->v_star = model->q_star = NULL;
    }
    if (!has_gamma)
        r->names->gamma = mcsa_node_constant(parser->graph, model->mdp.gamma);
    parser->graph->solver_error = model->value_error;
    model->fixed = NULL;
    model->fixed_count = model->fixed_entries = 0;
    r->names->system->model = model;
}

static formula_value fixed(formula_parser *parser, const char *where, formula_layout layout,
                           const double *values)
{
    mcsa_system *system = mcsa_system_of(parser);
    mcsa_typed_model *model = system->model;
    size_t size = mcsa_table_size(model, layout), number = 0;
    if (!values)
        return mcsa_scalar(ZERO);
    while (number < model->fixed_count &&
           (model->fixed[number].layout != layout ||
            memcmp(model->fixed[number].values, values, size * sizeof *values) != 0))
        number++;
    model->fixed_entries += size;
    if (model->fixed_entries > MCSA_MOST_FIXED_ENTRIES)
        return mcsa_fail_value(parser, where, "a block's fixed tables may have %d entries in all",
                               MCSA_MOST_FIXED_ENTRIES);
    if (number == model->fixed_count) {
        mcsa_fixed_table *more =
            mcsa_resize(parser->arena, model->fixed, number + 1, sizeof *model->fixed);
        if (!more)
            return mcsa_scalar(ZERO);
        model->fixed = more;
        model->fixed[model->fixed_count++] = (mcsa_fixed_table){layout, values};
    }
    node_id table = mcsa_table_node(parser->graph, TABLE_FIXED,
                                    mcsa_node_constant(parser->graph, (double)number), ZERO);
    return parser->graph->full ? mcsa_scalar(ZERO) : mcsa_formula_of(system, table);
}

/* Each of two values may be off by the solver's error, and by the rounding of one backup. */
static void tie_with_best(size_t count, double *q, double error)
{
    double best = count ? mcsa_reduce(TABLE_MAX, count, q) : 0;
    for (size_t a = 0; a < count; a++)
        q[a] = best - q[a] <= 2 * (error + DBL_EPSILON * fabs(best)) ? best : q[a];
}

/* Best actions that the solver cannot tell apart get one value, so that they tie. */
static void find_values(formula_parser *parser, const char *where, const mcsa_policy *policy,
                        const double **v, const double **q)
{
    mcsa_typed_model *model = mcsa_system_of(parser)->model;
    const mcsa_mdp *mdp = &model->mdp;
    mcsa_solution solution;
    double *values = MCSA_NEW(parser->arena, double, mdp->shape.pairs);
    if (!values || !mcsa_parse_try(parser, where,
                                   mcsa_solve(parser->arena, mdp, (mcsa_question){.policy = policy},
                                              &solution)))
        return;
    mcsa_action_values(mdp, solution.v, values);
    const size_t *first = mdp->shape.first_pair;
    for (size_t s = 0; !policy && s < mdp->shape.states; s++)
        for (size_t pair = first[s]; pair < first[s + 1]; pair++)
            values[pair] = solution.tied[pair] ? solution.v[s] : values[pair];
    for (size_t s = 0; policy && s < mdp->shape.states; s++)
        tie_with_best(first[s + 1] - first[s], values + first[s], solution.error_bound);
    model->value_error = fmax(model->value_error, solution.error_bound);
    parser->graph->solver_error = model->value_error;
    *v = solution.v;
    *q = values;
}

formula_value mcsa_model_word(formula_parser *parser, const char *where, const char *name)
{
    const mcsa_names *names = parser->scope.context;
    mcsa_typed_model *model = names->system->model;
    mcsa_policy uniform = {0};
    if (!strcmp(name, "gamma"))
        return mcsa_scalar(names->gamma);
    if (!strcmp(name, "uniform_policy")) {
        mcsa_parse_try(parser, where,
                       mcsa_policy_uniform(parser->arena, &model->mdp.shape, &uniform));
        return fixed(parser, where, MCSA_PER_PAIR, uniform.probability);
    }
    if (!model->v_star)
        find_values(parser, where, NULL, &model->v_star, &model->q_star);
    return *name == 'v' ? fixed(parser, where, MCSA_PER_STATE, model->v_star)
                        : fixed(parser, where, MCSA_PER_PAIR, model->q_star);
}

/* Labels */

static formula_value labelled(formula_parser *parser, const char *where, const char *label,
                              bool is_action)
{
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    const mcsa_numbering *numbering = is_action ? &model->actions : &model->states;
    uint32_t place = 0;
    mcsa_parse_try(
        parser, where,
        mcsa_labels_require(&numbering->labels, is_action ? "action" : "state", label, &place));
    bool found = parser->status.code == MCSA_OK;
    return mcsa_scalar(found ? mcsa_node_constant(parser->graph, numbering->numbers[place]) : ZERO);
}

/* A label that could be either is NaN until its use shows which it is. */
formula_value mcsa_label_value(formula_parser *parser, const char *label)
{
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    uint32_t state = mcsa_labels_find(&model->states.labels, label);
    uint32_t action = mcsa_labels_find(&model->actions.labels, label);
    double as_state = state == MCSA_NO_LABEL ? NAN : model->states.numbers[state];
    double as_action = action == MCSA_NO_LABEL ? NAN : model->actions.numbers[action];
    double number =
        fmin(as_state, as_action) == fmax(as_state, as_action) ? fmin(as_state, as_action) : NAN;
    return (formula_value){.node = mcsa_node_constant(parser->graph, number), .label = label};
}

typedef enum { EITHER, A_STATE, AN_ACTION } label_kind;

static label_kind kind_of(const mcsa_system *system, node_id id, int depth)
{
    formula_node node = system->graph->nodes[id];
    if (node.op == OP_TABLE && (node.which == TABLE_ACTION || node.which == TABLE_ROW_ARGMAX))
        return AN_ACTION;
    if (node.op == OP_TABLE)
        return node.which == TABLE_START || node.which == TABLE_ARRIVAL ? A_STATE : EITHER;
    if (depth > 0 && node.op == OP_UNKNOWN) {
        label_kind kind = kind_of(system, system->states[node.which].start, depth - 1);
        return kind != EITHER ? kind : kind_of(system, system->states[node.which].next, depth - 1);
    }
    formula_node otherwise = system->graph->nodes[node.b];
    if (depth > 0 && node.op == OP_ADD && otherwise.op == OP_UNLESS)
        return kind_of(system, otherwise.b, depth - 1);
    return EITHER;
}

formula_value mcsa_label_beside(formula_parser *parser, const char *where, const char *label,
                                formula_value other)
{
    enum { DEPTH = 4 };
    const mcsa_system *system = mcsa_system_of(parser);
    label_kind kind = kind_of(system, other.node, DEPTH);
    if (kind != EITHER)
        return labelled(parser, where, label, kind == AN_ACTION);
    formula_value value = mcsa_label_value(parser, label);
    if (!isnan(parser->graph->nodes[value.node].value))
        return mcsa_scalar(value.node);
    if (mcsa_labels_find(&system->model->states.labels, label) == MCSA_NO_LABEL)
        return labelled(parser, where, label, false);
    return mcsa_fail_value(parser, where,
                           "'%.60s' is both a state and an action; compare it with a draw of one",
                           label);
}

/* Places */

static node_id number_of(formula_parser *parser, const char *where, formula_value index,
                         bool is_action)
{
    if (index.layout != MCSA_SCALAR)
        return mcsa_parse_fail(parser, where, "expected %s, and not %s",
                               is_action ? "an action" : "a state",
                               mcsa_describe_shape(parser->arena, index));
    if (!index.label &&
        kind_of(mcsa_system_of(parser), index.node, 1) == (is_action ? A_STATE : AN_ACTION))
        return mcsa_parse_fail(parser, where, "the state comes first, and then the action");
    return index.label ? labelled(parser, where, index.label, is_action).node : index.node;
}

node_id mcsa_state_place(formula_parser *parser, const char *where, formula_value state)
{
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    node_id number = number_of(parser, where, state, false);
    formula_node node = parser->graph->nodes[number];
    if (node.depends) {
        node_id place = mcsa_table_node(parser->graph, TABLE_STATE_PLACE, number, ZERO);
        mcsa_add_guard(parser, where, (mcsa_guard){MCSA_NO_SUCH_STATE, place, .index = number});
        return place;
    }
    size_t place = mcsa_place_numbered(&model->states, mcsa_rely_on(parser->graph, number));
    if (place == SIZE_MAX)
        return mcsa_parse_fail(parser, where, "%s",
                               mcsa_describe_fault(parser->arena, mcsa_system_of(parser),
                                                   (mcsa_guard){.fault = MCSA_NO_SUCH_STATE},
                                                   node.value, 0));
    return mcsa_node_constant(parser->graph, (double)place);
}

node_id mcsa_pair_place(formula_parser *parser, const char *where, node_id state,
                        formula_value action)
{
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    formula_graph *graph = parser->graph;
    node_id number = number_of(parser, where, action, true);
    if (graph->nodes[state].depends || graph->nodes[number].depends) {
        node_id place = mcsa_table_node(graph, TABLE_PAIR_PLACE, state, number);
        mcsa_add_guard(parser, where,
                       (mcsa_guard){MCSA_NO_SUCH_ACTION, place, number, .state = state});
        return place;
    }
    size_t s = (size_t)graph->nodes[state].value;
    size_t pair = mcsa_pair_of(model, s, mcsa_rely_on(graph, number));
    if (pair == SIZE_MAX)
        return mcsa_parse_fail(
            parser, where, "%s",
            mcsa_describe_lack(parser->arena, model, s, graph->nodes[number].value));
    return mcsa_node_constant(graph, (double)pair);
}

/* Policies and functions */

static bool is_table_of_pairs(formula_parser *parser, const char *where, formula_value value)
{
    if (value.layout != MCSA_PER_PAIR)
        mcsa_parse_fail(parser, where, "expected a table of pairs, and not %s",
                        mcsa_describe_shape(parser->arena, value));
    return value.layout == MCSA_PER_PAIR;
}

static double *fixed_policy(formula_parser *parser, const char *where, formula_value policy)
{
    const mcsa_system *system = mcsa_system_of(parser);
    const mcsa_mdp *mdp = &system->model->mdp;
    double *probability = mcsa_fixed_values(parser->arena, system, policy);
    for (size_t s = 0; probability && s < mdp->shape.states; s++) {
        size_t count = mcsa_action_count(&mdp->shape, s);
        if (count > 0 && !mcsa_is_law(count, probability + mdp->shape.first_pair[s])) {
            mcsa_parse_fail(parser, where, MCSA_NOT_A_POLICY, mdp->state_names[s]);
            return NULL;
        }
    }
    return probability;
}

node_id mcsa_policy_table(formula_parser *parser, const char *where, formula_value policy)
{
    if (!is_table_of_pairs(parser, where, policy))
        return ZERO;
    if (mcsa_is_fixed(parser->arena, parser->graph, policy.node))
        policy = fixed(parser, where, MCSA_PER_PAIR, fixed_policy(parser, where, policy));
    return mcsa_table_of(parser->graph, policy);
}

formula_value mcsa_values_of_policy(formula_parser *parser, formula_call call)
{
    mcsa_policy policy = {.shape = &mcsa_system_of(parser)->model->mdp.shape};
    const double *v = NULL, *q = NULL;
    if (!is_table_of_pairs(parser, call.where, *call.at))
        return mcsa_scalar(ZERO);
    if (!mcsa_is_fixed(parser->arena, parser->graph, call.at->node))
        return mcsa_fail_value(parser, call.where, "%s needs a policy that does not vary",
                               call.name);
    policy.probability = fixed_policy(parser, call.where, *call.at);
    if (policy.probability)
        find_values(parser, call.where, &policy, &v, &q);
    return *call.name == 'v' ? fixed(parser, call.where, MCSA_PER_STATE, v)
                             : fixed(parser, call.where, MCSA_PER_PAIR, q);
}

formula_value mcsa_greedy_policy(formula_parser *parser, formula_call call)
{
    const mcsa_system *system = mcsa_system_of(parser);
    formula_graph *graph = parser->graph;
    formula_node epsilon = graph->nodes[call.at[1].node];
    if (!is_table_of_pairs(parser, call.where, *call.at))
        return mcsa_scalar(ZERO);
    if (call.at[1].layout != MCSA_SCALAR ||
        (!epsilon.depends && !(epsilon.value >= 0 && epsilon.value <= 1)))
        return mcsa_fail_value(parser, call.where, "epsilon must be a number from 0 to 1");
    if (epsilon.depends || !mcsa_is_fixed(parser->arena, graph, call.at->node))
        return mcsa_formula_of(
            system,
            mcsa_table_node(graph, TABLE_GREEDY, mcsa_table_of(graph, *call.at), call.at[1].node));
    mcsa_policy policy = {0};
    const double *q = mcsa_fixed_values(parser->arena, system, *call.at);
    if (q && mcsa_parse_try(parser, call.where,
                            mcsa_policy_uniform(parser->arena, &system->model->mdp.shape, &policy)))
        mcsa_policy_epsilon_greedy(&policy, q, mcsa_rely_on(graph, call.at[1].node));
    return fixed(parser, call.where, MCSA_PER_PAIR, policy.probability);
}

formula_value mcsa_filled_table(formula_parser *parser, formula_call call)
{
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    formula_value table = {!strcmp(call.name, "per_pair") ? MCSA_PER_PAIR : MCSA_PER_STATE,
                           .node = call.at->node};
    size_t states = model->file.visible_states;
    if (call.at->layout != MCSA_SCALAR)
        return mcsa_fail_value(parser, call.where, "%s takes a number", call.name);
    if (table.layout == MCSA_PER_PAIR || model->start_count == states || table.node == ZERO)
        return table;
    double *has_actions = MCSA_NEW(parser->arena, double, states);
    for (size_t s = 0; has_actions && s < states; s++)
        has_actions[s] = mcsa_action_count(&model->mdp.shape, s) > 0;
    node_id condition = fixed(parser, call.where, MCSA_PER_STATE, has_actions).node;
    table.node = mcsa_node_if(parser->graph, condition, table.node, ZERO);
    return table;
}

node_id mcsa_reduce_table(formula_parser *parser, const char *where, size_t which,
                          formula_value value)
{
    MCSA_SCRATCH(scratch);
    const mcsa_system *system = mcsa_system_of(parser);
    const mcsa_typed_model *model = system->model;
    formula_graph *graph = parser->graph;
    formula_node row = graph->nodes[value.row];
    size_t first = 0, count = mcsa_table_size(model, value.layout);
    if (value.layout == MCSA_TABLE_ROW && !row.depends) {
        first = model->mdp.shape.first_pair[(size_t)row.value];
        count = mcsa_action_count(&model->mdp.shape, (size_t)row.value);
    }
    if (count == 0)
        return mcsa_parse_fail(parser, where, MCSA_IS_TERMINAL,
                               model->mdp.state_names[(size_t)row.value]);
    if (row.depends || !mcsa_is_fixed(parser->arena, graph, value.node)) {
        node_id result = mcsa_table_node(graph, which, mcsa_table_of(graph, value), value.row);
        if (row.depends)
            mcsa_add_guard(parser, where, (mcsa_guard){MCSA_EMPTY_ROW, result, .state = value.row});
        return result;
    }
    const double *entries = mcsa_fixed_values(&scratch, system, value);
    parser->arena->failed |= !entries;
    double result = entries ? mcsa_reduce(which, count, entries + first) : NAN;
    if (which == TABLE_ROW_ARGMAX && !isnan(result))
        result = model->actions.numbers[model->mdp.action[first + (size_t)result]];
    return mcsa_node_constant(graph, result);
}
