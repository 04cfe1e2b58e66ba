/* From a file's labelled transitions to a model. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "io/model_builder.h"
#include "io/number.h"

enum { MOST_PIECES = 64 };

/* What the file says of a state. */
enum { HAS_ACTIONS = 1, DECLARED_TERMINAL = 2, MADE_TERMINAL = 4, REACHED = 8 };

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

/* Turns `place` from any rising order into 0, 1, 2, ..., and copies the labels in that order. The
 * list has room for one more. */
static const char **sort_labels(mcsa_arena *arena, const mcsa_labels *labels, uint32_t *place)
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
    while (numbers < count && mcsa_read_number(labels->texts[numbers], &ranks[numbers].order))
        numbers++;
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = (ranked){numbers == count ? ranks[i].order : place[i], i};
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
        return mcsa_lines_check(builder->lines, mcsa_no_memory());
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

/* Also orders the states by the first row of their own, with any that have none at the end. */
static void find_roles(const mcsa_model_builder *builder, unsigned char *roles, uint32_t *place)
{
    memset(place, 0xff, builder->states.count * sizeof *place);
    for (size_t i = builder->count; i-- > 0;) {
        const mcsa_transition *t = &builder->transitions[i];
        place[t->state] = (uint32_t)i;
        roles[t->state] |= t->action == MCSA_NO_ACTIONS        ? DECLARED_TERMINAL
                           : t->action == MCSA_ACTIONS_IGNORED ? MADE_TERMINAL
                                                               : HAS_ACTIONS;
        if (t->action < MCSA_ACTIONS_IGNORED && t->next != MCSA_EPISODE_ENDS)
            roles[t->next] |= REACHED;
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
        if (t->action == MCSA_NO_ACTIONS && (roles[t->state] & HAS_ACTIONS))
            return mcsa_lines_fail(builder->lines,
                                   "a row with only a state makes it terminal, but '%.60s' has "
                                   "actions too; is the row cut short?",
                                   label);
        if (t->action == MCSA_NO_ACTIONS && !(roles[t->state] & REACHED) && strchr(label, ' '))
            return mcsa_lines_fail(builder->lines,
                                   "'%.60s' would be a terminal state that nothing leads to; if it "
                                   "is a note, start it with '# '",
                                   label);
        if (t->action < MCSA_ACTIONS_IGNORED && t->next != MCSA_EPISODE_ENDS &&
            roles[t->next] == REACHED && !builder->bare_states_end)
            return fail_on_bare_state(builder, roles, t->next);
    }
    builder->lines->number = 0;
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
        bool ends = t.next == MCSA_EPISODE_ENDS;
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
    if (!roles || !state_place || !action_place)
        return mcsa_lines_check(builder->lines, mcsa_no_memory());
    builder->lines->number = 0;
    builder->gamma = options.gamma ? *options.gamma : builder->gamma;
    find_roles(builder, roles, state_place);
    if ((options.terminal && !make_terminal(builder, options.terminal, roles)) ||
        !check_roles(builder, roles))
        return false;
    const char **state_names = sort_labels(arena, &builder->states, state_place);
    const char **action_names = sort_labels(arena, &builder->actions, action_place);
    if (!state_names || !action_names)
        return mcsa_lines_check(builder->lines, mcsa_no_memory());
    state_names[states] = "(ended)";
    mcsa_mdp_spec spec = {.states = states,
                          .transitions = builder->transitions,
                          .state_names = state_names,
                          .action_names = action_names};
    renumber(builder, roles, state_place, action_place, &spec);
    return build(arena, builder, spec);
}
