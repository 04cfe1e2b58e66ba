/* The text format of the course CS747 at IIT Bombay: a keyword and its numbers on each line. */
#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/readers.h"

typedef struct {
    mcsa_model_builder *builder;
    mcsa_row *row;
    double states, actions; /* as declared; nothing is allocated on their word */
} reader;

static bool is(const reader *in, const char *keyword)
{
    return strcasecmp(in->row->cells[0], keyword) == 0;
}

static bool takes(reader *in, size_t count, const char *what)
{
    return in->row->count == count + 1 ||
           mcsa_lines_fail(in->builder->lines, "%s should be followed by %s", in->row->cells[0],
                           what);
}

static bool read_whole(reader *in, size_t cell, const char *what, double lowest, double highest,
                       double *value)
{
    const char *text = in->row->cells[cell];
    if (highest < lowest)
        return mcsa_lines_fail(in->builder->lines, "numStates and numActions must come first");
    return (mcsa_read_number(text, value) && *value >= lowest && *value <= highest &&
            *value == floor(*value)) ||
           mcsa_lines_fail(in->builder->lines,
                           "%s must be a whole number from %.0f to %.0f, not '%.40s'", what, lowest,
                           highest, text);
}

static bool read_size(reader *in, double *size)
{
    if (*size > 0)
        return mcsa_lines_fail(in->builder->lines, "%s is given twice", in->row->cells[0]);
    return takes(in, 1, "one number") &&
           read_whole(in, 1, in->row->cells[0], 1, MCSA_MOST_STATES, size);
}

/* The label of a state or an action, spelt plainly: 07 and +7 are 7. */
static bool read_label(reader *in, size_t cell, bool action, uint32_t *number)
{
    const char *text = in->row->cells[cell];
    double value = 0;
    mcsa_digits plain;
    if (!read_whole(in, cell, action ? "an action" : "a state", 0,
                    (action ? in->actions : in->states) - 1, &value))
        return false;
    if (text[strspn(text, "0123456789")] || (text[0] == '0' && text[1])) {
        plain = mcsa_in_full(value);
        text = plain.text;
    }
    return (action ? mcsa_builder_action : mcsa_builder_state)(in->builder, text, number);
}

static bool read_transition(reader *in)
{
    mcsa_transition t = {0};
    return takes(in, 5, "state, action, next state, reward and probability") &&
           read_label(in, 1, false, &t.state) && read_label(in, 2, true, &t.action) &&
           read_label(in, 3, false, &t.next) &&
           mcsa_builder_reward(in->builder, &in->builder->table.row, 4, "the reward", &t.reward) &&
           mcsa_row_number(in->row, 5, "the probability", &t.probability) &&
           mcsa_builder_add(in->builder, t);
}

static bool read_ends(reader *in)
{
    if (in->row->count == 2 && strcmp(in->row->cells[1], "-1") == 0)
        return true;
    mcsa_transition end = {.action = MCSA_ACTIONS_IGNORED};
    for (size_t cell = 1; cell < in->row->count; cell++)
        if (!read_label(in, cell, false, &end.state) || !mcsa_builder_add(in->builder, end))
            return false;
    return true;
}

static bool read_line(reader *in)
{
    double gamma;
    uint32_t start;
    if (is(in, "transition"))
        return read_transition(in);
    if (is(in, "numStates") || is(in, "numActions"))
        return read_size(in, is(in, "numStates") ? &in->states : &in->actions);
    if (is(in, "end"))
        return read_ends(in);
    if (is(in, "discount"))
        return takes(in, 1, "one number") && mcsa_row_number(in->row, 1, "the discount", &gamma) &&
               mcsa_builder_discount(in->builder, gamma);
    if (is(in, "start")) {
        if (!takes(in, 1, "one state") || !read_label(in, 1, false, &start))
            return false;
        in->builder->model.start = start;
        return true;
    }
    /* The end states already say whether the task is episodic. */
    return is(in, "mdptype") || is(in, "episodic") || is(in, "continuing") ||
           mcsa_lines_fail(in->builder->lines,
                           "'%.40s' is not one of numStates, numActions, start, end, transition, "
                           "mdptype and discount",
                           in->row->cells[0]);
}

static void check_complete(reader *in)
{
    mcsa_model_builder *builder = in->builder;
    if (isnan(builder->gamma))
        mcsa_lines_fail(builder->lines, "the file ends with no discount line; is it cut short?");
    builder->lines->number = 0;
    if ((double)builder->states.count < in->states)
        mcsa_lines_fail(builder->lines,
                        "numStates is %.0f, but only %zu states have a transition or are an end",
                        in->states, builder->states.count);
}

void mcsa_read_cs747(mcsa_model_builder *builder)
{
    reader in = {builder, &builder->table.row, 0, 0};
    if (!mcsa_lines_check(builder->lines,
                          mcsa_row_start(builder->scratch, *builder->lines, ' ', in.row)))
        return;
    builder->how_to_end = "list it after 'end'";
    while (mcsa_row_next(in.row) && read_line(&in))
        continue;
    check_complete(&in);
}
