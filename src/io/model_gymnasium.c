/* Gymnasium's P as JSON: {state: {action: [[probability, next, reward, terminated], ...]}}.
 * Jansson's tree is many times the size of its text, so it is given one state at a time. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/readers.h"

enum { MOST_MEGABYTES = 8 };

typedef struct {
    mcsa_lines *lines;
    int opening; /* a byte that has been looked at and not yet handed over, or EOF */
    size_t bytes;
    bool in_string, escaped;
} source;

/* Stops wherever the value might end, so that Jansson takes nothing that follows it. Python writes
 * a bare -Infinity, which is not JSON, so that is put in quotes. */
static size_t hand_over(void *buffer, size_t room, void *context)
{
    source *from = context;
    char *text = buffer;
    size_t size = 0;
    for (int byte = 0; size + 1 < room && byte != '"' && byte != '}' && byte != '\n';) {
        if ((byte = from->opening != EOF ? from->opening : mcsa_lines_byte(from->lines)) == EOF)
            break;
        from->opening = byte == '-' && !from->in_string ? mcsa_lines_byte(from->lines) : EOF;
        if (from->opening == 'I')
            text[size++] = '"';
        text[size++] = (char)byte;
        if (byte == 'y' && !from->in_string)
            text[size++] = '"';
        from->in_string ^= byte == '"' && !from->escaped;
        from->escaped = byte == '\\' && !from->escaped;
    }
    if ((from->bytes += size) <= (size_t)MOST_MEGABYTES << 20)
        return size;
    mcsa_lines_fail(from->lines, "one state may take at most %d MB of JSON", MOST_MEGABYTES);
    return 0;
}

static int next_symbol(mcsa_lines *lines)
{
    int byte;
    do
        byte = mcsa_lines_byte(lines);
    while (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n');
    return byte;
}

static bool expect(mcsa_lines *lines, char symbol)
{
    int found = next_symbol(lines);
    if (found == EOF)
        return mcsa_lines_fail(lines, "the JSON is cut short");
    return found == symbol || mcsa_lines_fail(lines,
                                              "'%c' was expected at column %zu. A model in JSON is "
                                              "Gymnasium's P, {state: {action: "
                                              "[[probability, next, reward, terminated], ...]}}; "
                                              "save a matrix as a table of transitions",
                                              symbol, lines->length);
}

/* A string or an object, by its opening symbol; NULL after a failure. */
static json_t *read_value(mcsa_lines *lines, char opening)
{
    if (!expect(lines, opening))
        return NULL;
    source from = {lines, .opening = opening};
    json_error_t error;
    json_t *value = json_load_callback(
        hand_over, &from, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES,
        &error);
    if (!value)
        mcsa_lines_fail(lines, "this is not valid JSON: %s", error.text);
    return value;
}

/* NumPy's numbers become strings under json.dump(P, default=str). */
static bool read_number(const json_t *item, double *value)
{
    *value = json_number_value(item);
    return json_is_number(item) ||
           (json_is_string(item) && mcsa_read_number(json_string_value(item), value));
}

static bool read_reward(const json_t *item, double *reward)
{
    const char *text = json_string_value(item);
    *reward = -INFINITY;
    return (text && (!strcmp(text, "-Infinity") || !strcmp(text, "-inf"))) ||
           read_number(item, reward);
}

static bool read_outcome(mcsa_model_builder *builder, const json_t *outcome, mcsa_transition *t,
                         bool *terminated)
{
    const json_t *next = json_array_get(outcome, 1), *flag = json_array_get(outcome, 3);
    double number = json_is_true(flag);
    if (json_array_size(outcome) != 4 || !(json_is_string(next) || json_is_number(next)) ||
        !read_number(json_array_get(outcome, 0), &t->probability) || t->probability < 0 ||
        !read_reward(json_array_get(outcome, 2), &t->reward) ||
        !(json_is_boolean(flag) || (read_number(flag, &number) && (number == 0 || number == 1))))
        return false;
    *terminated = number == 1;
    return mcsa_builder_state(builder,
                              json_is_string(next) ? json_string_value(next)
                                                   : mcsa_in_full(json_number_value(next)).text,
                              &t->next);
}

static bool read_state(mcsa_model_builder *builder, const char *label, json_t *actions)
{
    mcsa_transition t = {0};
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
            if (!mcsa_builder_add(builder, terminated ? mcsa_terminated(t) : t))
                return false;
        }
    }
    return json_object_size(actions) > 0 ||
           mcsa_builder_add(builder, (mcsa_transition){.state = t.state, MCSA_ACTIONS_IGNORED});
}

void mcsa_read_gymnasium(mcsa_model_builder *builder)
{
    mcsa_lines *lines = builder->lines;
    builder->how_to_end = "give it the actions {}, or use --terminal";
    if (!expect(lines, '{'))
        return;
    int symbol;
    do {
        json_auto_t *label = read_value(lines, '"');
        json_auto_t *actions = label && expect(lines, ':') ? read_value(lines, '{') : NULL;
        if (!actions || !read_state(builder, json_string_value(label), actions))
            return;
    } while ((symbol = next_symbol(lines)) == ',');
    if (symbol != '}')
        mcsa_lines_fail(lines, "',' or '}' should follow a state; is the JSON cut short?");
    if (next_symbol(lines) != EOF)
        mcsa_lines_fail(lines, "something follows the end of the JSON");
}
