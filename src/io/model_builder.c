#include "io/model_builder.h"

#include "io/number.h"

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

bool mcsa_builder_add(mcsa_model_builder *builder, mcsa_transition transition)
{
    if (transition.probability < 0)
        return mcsa_lines_fail(builder->lines, "the probability %s is negative",
                               mcsa_in_full(transition.probability).text);
    if (builder->count == MCSA_MOST_TRANSITIONS)
        return mcsa_lines_fail(builder->lines, "a model may have at most %d transitions",
                               MCSA_MOST_TRANSITIONS);
    if (builder->count == builder->capacity) {
        size_t capacity = builder->capacity = 2 * builder->capacity + 64;
        builder->transitions =
            mcsa_resize(builder->scratch, builder->transitions, capacity, sizeof transition);
        builder->line_numbers =
            mcsa_resize(builder->scratch, builder->line_numbers, capacity, sizeof(uint32_t));
    }
    if (!builder->transitions || !builder->line_numbers)
        return no_memory(builder);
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
