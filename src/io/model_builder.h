/* What the readers of model files share. A reader reports labelled transitions in any order; the
 * builder numbers the labels, checks that nothing is missing and makes the model. */
#ifndef MCSA_IO_MODEL_BUILDER_H
#define MCSA_IO_MODEL_BUILDER_H

#include "io/labels.h"
#include "io/model_file.h"
#include "io/readers.h"

MCSA_BEGIN_DECLS

#define MCSA_MODEL_FORMATS                                                                         \
    "The formats that are read are a table with the header state,action,next_state,probability,"   \
    "reward, Gymnasium's P as JSON, CS747's text and a .grid map"

/* In place of a next state: nothing follows. A state whose every action ends where it is, for no
 * reward, is terminal. */
#define MCSA_EPISODE_ENDS (UINT32_MAX - 1)
#define MCSA_ENDS_IN_PLACE (UINT32_MAX - 2)
/* In place of an action: the state is terminal, and any actions it has are an error, or ignored. */
#define MCSA_NO_ACTIONS (UINT32_MAX - 1)
#define MCSA_ACTIONS_IGNORED (UINT32_MAX - 2)

typedef struct {
    mcsa_arena *scratch;
    mcsa_table table;  /* the file, which a format reads as a table, as rows or as lines */
    mcsa_lines *lines; /* those of the table; they hold the first failure */
    mcsa_labels states, actions;
    mcsa_model model;
    int threads;
    const char *columns;    /* as in the options */
    size_t end_mark;        /* a column with no role that could end episodes, or MCSA_NO_COLUMN */
    double gamma;           /* NaN until the file gives one */
    bool bare_states_end;   /* a state with no transitions is terminal, not a mistake */
    const char *how_to_end; /* the format's way to declare a terminal state */
    size_t count, room, line_room;
    size_t unavailable; /* transitions with a reward of -inf, whose actions are left out */
    mcsa_transition *transitions;
    uint32_t *line_numbers; /* by transition */
} mcsa_model_builder;

/* These return false after a failure. */
bool mcsa_builder_state(mcsa_model_builder *builder, const char *label, uint32_t *state);
bool mcsa_builder_action(mcsa_model_builder *builder, const char *label, uint32_t *action);
/* Reads a cell of the row, and negates a cost. The result may be -inf. */
bool mcsa_builder_reward(const mcsa_model_builder *builder, mcsa_row *row, size_t cell,
                         const char *what, double *reward);
bool mcsa_builder_add(mcsa_model_builder *builder, mcsa_transition transition);
bool mcsa_builder_discount(mcsa_model_builder *builder, double gamma);
bool mcsa_builder_finish(mcsa_arena *arena, mcsa_model_builder *builder,
                         mcsa_model_options options);

/* The same transition, with nothing to follow it. */
static inline mcsa_transition mcsa_terminated(mcsa_transition t)
{
    t.next = t.next == t.state && t.reward == 0 ? MCSA_ENDS_IN_PLACE : MCSA_EPISODE_ENDS;
    return t;
}

/* The formats. Each reads builder->lines to its end, and leaves any failure there. */
void mcsa_read_transition_table(mcsa_arena *arena, mcsa_model_builder *builder);
void mcsa_read_gymnasium(mcsa_model_builder *builder);
void mcsa_read_cs747(mcsa_model_builder *builder);
void mcsa_read_grid_map(mcsa_arena *arena, mcsa_model_builder *builder);

MCSA_END_DECLS

#endif
