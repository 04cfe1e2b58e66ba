/* Gymnasium's P as JSON: {state: {action: [[probability, next, reward, terminated], ...]}}. */
#include <jansson.h>

#include "io/model_builder.h"
#include "io/number.h"

/* Jansson holds the whole document, in up to 80 times its size. */
enum { MOST_MEGABYTES = 64 };

typedef struct {
    mcsa_lines *lines;
    size_t bytes;
} source;

static size_t read_more(void *buffer, size_t size, void *context)
{
    source *from = context;
    size = mcsa_lines_bytes(from->lines, buffer, size);
    if ((from->bytes += size) <= (size_t)MOST_MEGABYTES << 20)
        return size;
    mcsa_lines_fail(from->lines, "a JSON model may have at most %d MB; save it as a table",
                    MOST_MEGABYTES);
    return (size_t)-1;
}

/* NumPy's numbers become strings under json.dump(P, default=str). */
static bool read_number(const json_t *item, double *value)
{
    *value = json_number_value(item);
    return json_is_number(item) ||
           (json_is_string(item) && mcsa_read_number(json_string_value(item), value));
}

static bool read_outcome(mcsa_model_builder *builder, const json_t *outcome, mcsa_transition *t,
                         bool *terminated)
{
    const json_t *next = json_array_get(outcome, 1), *flag = json_array_get(outcome, 3);
    double number = json_is_true(flag);
    if (json_array_size(outcome) != 4 || !(json_is_string(next) || json_is_number(next)) ||
        !read_number(json_array_get(outcome, 0), &t->probability) || t->probability < 0 ||
        !read_number(json_array_get(outcome, 2), &t->reward) ||
        !(json_is_boolean(flag) || (read_number(flag, &number) && (number == 0 || number == 1))))
        return false;
    *terminated = number == 1;
    return mcsa_builder_state(builder,
                              json_is_string(next) ? json_string_value(next)
                                                   : mcsa_in_full(json_number_value(next)).text,
                              &t->next);
}

/* A state where every action just ends the episode on the spot, for nothing, is terminal. */
static bool read_state(mcsa_model_builder *builder, const char *label, json_t *actions)
{
    mcsa_transition t = {0};
    bool terminal = true;
    if (!json_is_object(actions))
        return mcsa_lines_fail(builder->lines, "state %.60s should hold {action: [...], ...}",
                               label);
    if (!mcsa_builder_state(builder, label, &t.state))
        return false;
    const char *action;
    json_t *outcomes;
    json_object_foreach(actions, action, outcomes)
    {
        if (!mcsa_builder_action(builder, action, &t.action))
            return false;
        for (size_t i = 0; i == 0 || i < json_array_size(outcomes); i++) {
            bool terminated;
            if (!read_outcome(builder, json_array_get(outcomes, i), &t, &terminated))
                return mcsa_lines_fail(builder->lines,
                                       "outcome %zu of state %.60s, action %.60s is not [a "
                                       "probability, a next state, a reward, true or false]",
                                       i + 1, label, action);
            terminal = terminal && terminated && t.next == t.state && t.reward == 0;
            t.next = terminated ? MCSA_EPISODE_ENDS : t.next;
            if (!mcsa_builder_add(builder, t))
                return false;
        }
    }
    return !terminal ||
           mcsa_builder_add(builder, (mcsa_transition){.state = t.state, MCSA_ACTIONS_IGNORED});
}

void mcsa_read_gymnasium(mcsa_model_builder *builder)
{
    source from = {builder->lines, 0};
    json_error_t error;
    json_auto_t *states = json_load_callback(read_more, &from, JSON_REJECT_DUPLICATES, &error);
    if (!states) {
        builder->lines->number = error.line > 0 ? (size_t)error.line : 0;
        mcsa_lines_fail(builder->lines, "this is not valid JSON at column %d: %s", error.column,
                        error.text);
    } else if (!json_is_object(states)) {
        mcsa_lines_fail(builder->lines,
                        "a model in JSON is Gymnasium's P, {state: {action: [[probability, next, "
                        "reward, terminated], ...]}}; save a matrix as a table of transitions");
    }
    builder->how_to_end = "give it the actions {}, or use --terminal";
    const char *label;
    json_t *actions;
    json_object_foreach(states, label, actions) if (!read_state(builder, label, actions)) return;
}
