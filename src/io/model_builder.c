#include "io/readers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "io/number.h"

enum { MOST_PIECES = 64 };

static bool no_memory(mcsa_model_builder *builder)
{
    mcsa_lines_check(builder->lines, mcsa_no_memory());
    return false;
}

static bool add_label(mcsa_model_builder *builder, mcsa_labels *labels, const char *kind,
                      const char *label, uint32_t *number)
{
    if ((*number = mcsa_labels_add(labels, label)) == MCSA_NO_LABEL)
        return no_memory(builder);
    if (!*label)
        return mcsa_lines_fail(builder->lines, "the %s is missing", kind);
    if (labels->count > MCSA_MOST_STATES)
        return mcsa_lines_fail(builder->lines, "a model may have at most %d %ss", MCSA_MOST_STATES,
                               kind);
    return mcsa_lines_check_text(builder->lines, label);
}

bool mcsa_builder_state(mcsa_model_builder *builder, const char *label, uint32_t *state)
{
    return (*state = mcsa_labels_find(&builder->states, label)) != MCSA_NO_LABEL ||
           add_label(builder, &builder->states, "state", label, state);
}

bool mcsa_builder_action(mcsa_model_builder *builder, const char *label, uint32_t *action)
{
    return (*action = mcsa_labels_find(&builder->actions, label)) != MCSA_NO_LABEL ||
           add_label(builder, &builder->actions, "action", label, action);
}

bool mcsa_builder_reward(const mcsa_model_builder *builder, mcsa_row *row, size_t cell,
                         const char *what, double *reward)
{
    const char *text = row->cells[cell];
    bool costs = builder->model.costs, negative = *text == '-';
    const char *size = text + (negative || *text == '+');
    bool infinite = *size > '9' && (!strcasecmp(size, "inf") || !strcasecmp(size, "infinity"));
    if (infinite && negative != costs) {
        *reward = -INFINITY;
        return true;
    }
    if (!mcsa_row_number(row, cell, what, reward))
        return false;
    *reward = costs ? 0 - *reward : *reward;
    return true;
}

bool mcsa_builder_add(mcsa_model_builder *builder, mcsa_transition transition)
{
    if (transition.probability < 0)
        return mcsa_lines_fail(builder->lines, "the probability %s is negative",
                               mcsa_in_full(transition.probability).text);
    if (builder->count == MCSA_MOST_TRANSITIONS)
        return mcsa_lines_fail(builder->lines, "a model may have at most %d transitions",
                               MCSA_MOST_TRANSITIONS);
    if (!MCSA_GROW(builder->scratch, builder->transitions, builder->count, builder->room) ||
        !MCSA_GROW(builder->scratch, builder->line_numbers, builder->count, builder->line_room))
        return no_memory(builder);
    builder->unavailable += isinf(transition.reward) != 0;
    builder->transitions[builder->count] = transition;
    builder->line_numbers[builder->count++] = (uint32_t)builder->lines->number;
    return true;
}

bool mcsa_builder_discount(mcsa_model_builder *builder, double gamma)
{
    builder->gamma = gamma;
    return !(gamma < 0 || gamma > 1) ||
           mcsa_lines_fail(builder->lines, "the discount must lie between 0 and 1, not %s",
                           mcsa_in_full(gamma).text);
}

/* What the file says of a state. */
enum { HAS_ACTIONS = 1, DECLARED_TERMINAL = 2, MADE_TERMINAL = 4, REACHED = 8, MOVES = 16 };

/* A label's place in the model: by value if all are numbers, or else as the file has them. */
typedef struct {
    double order;
    uint32_t label;
} ranked;

static int by_order(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->label > b->label) - (a->label < b->label);
}

/* `listed` has the labels as the file orders them. Gives each its `place`, and copies their texts
 * in that order. The copy has room for one more. */
static const char **sort_labels(mcsa_arena *arena, const mcsa_labels *labels,
                                const uint32_t *listed, uint32_t *place)
{
    MCSA_SCRATCH(scratch);
    size_t count = labels->count, letters = 0, numbers = 0;
    for (size_t i = 0; i < count; i++)
        letters += strlen(labels->texts[i]) + 1;
    ranked *ranks = MCSA_NEW(&scratch, ranked, count);
    const char **names = MCSA_NEW(arena, const char *, count + 1);
    char *text = MCSA_NEW(arena, char, letters);
    if (!ranks || !names || !text)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ranks[i].label = listed[i];
    while (numbers < count &&
           mcsa_read_number(labels->texts[listed[numbers]], &ranks[numbers].order))
        numbers++;
    if (numbers == count)
        qsort(ranks, count, sizeof *ranks, by_order);
    for (uint32_t i = 0; i < count; i++) {
        place[ranks[i].label] = i;
        names[i] = text;
        text = stpcpy(text, labels->texts[ranks[i].label]) + 1;
    }
    return names;
}

/* A label may itself hold commas, as (1,2) does, so a piece that is no label is joined to the next.
 */
static bool make_terminal(mcsa_model_builder *builder, const char *list, unsigned char *roles)
{
    char *label = MCSA_NEW(builder->scratch, char, strlen(list) + 1);
    if (!label)
        return no_memory(builder);
    while (*(list += strspn(list, ", "))) {
        uint32_t state = MCSA_NO_LABEL;
        size_t length = 0;
        for (int piece = 0; piece < MOST_PIECES && list[length] && state == MCSA_NO_LABEL;
             piece++) {
            length += 1 + strcspn(list + length + 1, ",");
            *stpncpy(label, list, length) = '\0';
            state = mcsa_labels_find(&builder->states, label);
        }
        if (state == MCSA_NO_LABEL) {
            label[strcspn(label, ",")] = '\0';
            return mcsa_lines_fail(
                builder->lines, "cannot make a state terminal: %s",
                mcsa_labels_require(&builder->states, "state", label, &state).message);
        }
        roles[state] |= MADE_TERMINAL;
        list += length;
    }
    return true;
}

static bool leads_on(const mcsa_transition *t)
{
    return t->action < MCSA_ACTIONS_IGNORED && t->next < MCSA_ENDS_IN_PLACE;
}

/* Also lists the states by the first row of their own, with any that have none at the end. */
static void find_roles(const mcsa_model_builder *builder, unsigned char *roles, uint32_t *listed)
{
    for (size_t i = 0; i < builder->count; i++) {
        const mcsa_transition *t = &builder->transitions[i];
        if (!(roles[t->state] & ~REACHED))
            *listed++ = t->state;
        roles[t->state] |= t->action == MCSA_NO_ACTIONS        ? DECLARED_TERMINAL
                           : t->action == MCSA_ACTIONS_IGNORED ? MADE_TERMINAL
                                                               : HAS_ACTIONS;
        if (t->action < MCSA_ACTIONS_IGNORED && t->next != MCSA_ENDS_IN_PLACE)
            roles[t->state] |= MOVES;
        if (leads_on(t))
            roles[t->next] |= REACHED;
    }
    for (uint32_t s = 0; s < builder->states.count; s++) {
        if (!(roles[s] & ~REACHED))
            *listed++ = s;
        if ((roles[s] & HAS_ACTIONS) && !(roles[s] & MOVES))
            roles[s] |= MADE_TERMINAL;
    }
}

static bool fail_on_bare_state(mcsa_model_builder *builder, const unsigned char *roles,
                               uint32_t state)
{
    mcsa_nearest nearest = {.typed = builder->states.texts[state]};
    for (size_t s = 0; s < builder->states.count; s++)
        if (roles[s] & ~REACHED)
            mcsa_nearest_offer(&nearest, builder->states.texts[s]);
    return mcsa_lines_fail(builder->lines,
                           "next state '%.60s' has no transitions of its own; did you mean "
                           "'%.60s', or is the file cut short? If it is terminal, %s",
                           nearest.typed, nearest.best, builder->how_to_end);
}

static bool check_roles(mcsa_model_builder *builder, const unsigned char *roles)
{
    bool suspect = false;
    for (size_t s = 0; s < builder->states.count; s++)
        suspect |= (roles[s] & DECLARED_TERMINAL) || roles[s] == REACHED;
    for (size_t i = 0; suspect && i < builder->count; i++) {
        const mcsa_transition *t = &builder->transitions[i];
        const char *label = builder->states.texts[t->state];
        builder->lines->number = builder->line_numbers[i];
        if (t->action == MCSA_NO_ACTIONS && (roles[t->state] & MOVES))
            return mcsa_lines_fail(builder->lines,
                                   "a row with only a state makes it terminal, but '%.60s' has "
                                   "actions too; is the row cut short?",
                                   label);
        if (t->action == MCSA_NO_ACTIONS && !(roles[t->state] & REACHED) && strchr(label, ' '))
            return mcsa_lines_fail(builder->lines,
                                   "'%.60s' would be a terminal state that nothing leads to; if it "
                                   "is a note, start it with '# '",
                                   label);
        if (leads_on(t) && roles[t->next] == REACHED && !builder->bare_states_end)
            return fail_on_bare_state(builder, roles, t->next);
    }
    builder->lines->number = 0;
    return true;
}

static uint64_t pair_of(const mcsa_transition *t)
{
    return (uint64_t)t->state << 32 | t->action;
}

static int by_pair(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Drops each action that may pay -inf, and each such outcome that cannot happen. */
static bool drop_unavailable(mcsa_model_builder *builder, const unsigned char *roles)
{
    mcsa_transition *all = builder->transitions;
    uint64_t *pairs = MCSA_NEW(builder->scratch, uint64_t, builder->unavailable);
    bool *can_act = MCSA_NEW(builder->scratch, bool, builder->states.count);
    if (!pairs || !can_act)
        return no_memory(builder);
    size_t count = 0, kept = 0;
    for (const mcsa_transition *t = all; t < all + builder->count; t++)
        if (isinf(t->reward) && t->probability > 0)
            pairs[count++] = pair_of(t);
    qsort(pairs, count, sizeof *pairs, by_pair);
    for (size_t i = 0; i < builder->count; i++) {
        uint64_t pair = pair_of(&all[i]);
        if (isinf(all[i].reward) || bsearch(&pair, pairs, count, sizeof pair, by_pair))
            continue;
        can_act[all[i].state] = true;
        builder->line_numbers[kept] = builder->line_numbers[i];
        all[kept++] = all[i];
    }
    builder->count = kept;
    for (size_t s = 0; s < builder->states.count; s++)
        if ((roles[s] & HAS_ACTIONS) && !(roles[s] & MADE_TERMINAL) && !can_act[s])
            return mcsa_lines_fail(builder->lines,
                                   "no action of state %.60s is available; if it is terminal, %s",
                                   builder->states.texts[s], builder->how_to_end);
    return true;
}

/* Drops what terminal states do, and adds the hidden state if any episode ends without one. */
static void renumber(mcsa_model_builder *builder, const unsigned char *roles,
                     const uint32_t *state_place, const uint32_t *action_place, mcsa_mdp_spec *spec)
{
    uint32_t hidden = (uint32_t)builder->states.count;
    for (size_t i = 0; i < builder->count; i++) {
        mcsa_transition t = builder->transitions[i];
        if (roles[t.state] & (DECLARED_TERMINAL | MADE_TERMINAL))
            continue;
        bool ends = !leads_on(&t);
        if (ends)
            spec->states = hidden + 1;
        builder->line_numbers[spec->transition_count] = builder->line_numbers[i];
        builder->transitions[spec->transition_count++] =
            (mcsa_transition){state_place[t.state], action_place[t.action],
                              ends ? hidden : state_place[t.next], t.probability, t.reward};
    }
    if (builder->model.start != MCSA_NO_STATE)
        builder->model.start = state_place[builder->model.start];
}

static bool build(mcsa_arena *arena, mcsa_model_builder *builder, mcsa_mdp_spec spec)
{
    size_t culprit = SIZE_MAX;
    spec.culprit = &culprit;
    spec.gamma = isnan(builder->gamma) ? 0 : builder->gamma;
    if (spec.transition_count == 0)
        return mcsa_lines_fail(builder->lines, "no state has any transitions");
    mcsa_status built = mcsa_mdp_build(arena, spec, &builder->model.mdp);
    builder->lines->number = culprit == SIZE_MAX ? 0 : builder->line_numbers[culprit];
    if (builder->model.grid)
        builder->model.grid->gamma = spec.gamma;
    return mcsa_lines_check(builder->lines, built) &&
           (!isnan(builder->gamma) ||
            mcsa_lines_fail(builder->lines, "the file gives no discount; add --gamma, as in "
                                            "--gamma 0.9"));
}

bool mcsa_builder_finish(mcsa_arena *arena, mcsa_model_builder *builder, mcsa_model_options options)
{
    size_t states = builder->model.visible_states = builder->states.count;
    unsigned char *roles = MCSA_NEW(builder->scratch, unsigned char, states);
    uint32_t *state_place = MCSA_NEW(builder->scratch, uint32_t, states);
    uint32_t *action_place = MCSA_NEW(builder->scratch, uint32_t, builder->actions.count);
    uint32_t *listed =
        MCSA_NEW(builder->scratch, uint32_t, mcsa_max(states, builder->actions.count));
    if (!listed || !roles || !state_place || !action_place)
        return no_memory(builder);
    builder->lines->number = 0;
    builder->gamma = options.gamma ? *options.gamma : builder->gamma;
    find_roles(builder, roles, listed);
    if ((options.terminal && !make_terminal(builder, options.terminal, roles)) ||
        !check_roles(builder, roles) || (builder->unavailable && !drop_unavailable(builder, roles)))
        return false;
    const char **state_names = sort_labels(arena, &builder->states, listed, state_place);
    for (uint32_t a = 0; a < builder->actions.count; a++)
        listed[a] = a;
    const char **action_names = sort_labels(arena, &builder->actions, listed, action_place);
    if (!state_names || !action_names)
        return no_memory(builder);
    state_names[states] = "(ended)";
    mcsa_mdp_spec spec = {.states = states,
                          .transitions = builder->transitions,
                          .state_names = state_names,
                          .action_names = action_names};
    renumber(builder, roles, state_place, action_place, &spec);
    return build(arena, builder, spec);
}
