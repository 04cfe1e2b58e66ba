/* What the readers of model files share. A reader reports labelled transitions in any order; the
 * builder numbers the labels, checks that nothing is missing and makes the model. */
#ifndef MCSA_IO_MODEL_BUILDER_H
#define MCSA_IO_MODEL_BUILDER_H

#include "io/labels.h"
#include "io/model_file.h"
#include "io/table.h"

MCSA_BEGIN_DECLS

/* In place of a next state: nothing follows. */
#define MCSA_EPISODE_ENDS (UINT32_MAX - 1)
/* In place of an action: the state is terminal, and any actions it has are an error, or ignored. */
#define MCSA_NO_ACTIONS (UINT32_MAX - 1)
#define MCSA_ACTIONS_IGNORED (UINT32_MAX - 2)

typedef struct {
    mcsa_arena *scratch;
    mcsa_table table;  /* the file, which a format reads as a table, as rows or as lines */
    mcsa_lines *lines; /* those of the table; they hold the first failure */
    mcsa_labels states, actions;
    mcsa_model model;
    double gamma;           /* NaN until the file gives one */
    bool bare_states_end;   /* a state with no transitions is terminal, not a mistake */
    const char *how_to_end; /* the format's way to declare a terminal state */
    size_t count, capacity;
    mcsa_transition *transitions;
    uint32_t *line_numbers; /* by transition */
} mcsa_model_builder;

/* These return false after a failure. */
bool mcsa_builder_state(mcsa_model_builder *builder, const char *label, uint32_t *state);
bool mcsa_builder_action(mcsa_model_builder *builder, const char *label, uint32_t *action);
bool mcsa_builder_add(mcsa_model_builder *builder, mcsa_transition transition);
bool mcsa_builder_discount(mcsa_model_builder *builder, double gamma);
bool mcsa_builder_finish(mcsa_arena *arena, mcsa_model_builder *builder,
                         mcsa_model_options options);

/* The formats. Each reads builder->lines to its end, and leaves any failure there. */
void mcsa_read_transition_table(mcsa_model_builder *builder, int threads);
void mcsa_read_gymnasium(mcsa_model_builder *builder);
void mcsa_read_cs747(mcsa_model_builder *builder);
void mcsa_read_grid_map(mcsa_arena *arena, mcsa_model_builder *builder);

MCSA_END_DECLS

#endif
