/* Models from files: transition tables, Gymnasium's JSON, CS747's text and grid maps. */
#ifndef MCSA_IO_MODEL_FILE_H
#define MCSA_IO_MODEL_FILE_H

#include "io/lines.h"
#include "mdp/grid.h"

MCSA_BEGIN_DECLS

#define MCSA_NO_STATE SIZE_MAX

enum { MCSA_MOST_STATES = 10000000, MCSA_MOST_TRANSITIONS = 50000000, MCSA_MOST_CELLS = 4000000 };

typedef struct {
    mcsa_mdp *mdp; /* always has names for its states and actions, in UTF-8 */
    /* The file's own states come first. One more may follow, which is terminal and not to be
     * shown: it is where Gymnasium's terminated transitions lead. */
    size_t visible_states;
    size_t start;         /* or MCSA_NO_STATE */
    bool costs;           /* the rewards are the file's costs, negated */
    mcsa_grid *grid;      /* NULL unless the file is a map */
    const char **ignored; /* a table's columns that are not read, and then NULL; or NULL */
} mcsa_model;

typedef struct {
    const double *gamma;  /* optional: overrides the file's discount */
    const char *terminal; /* optional: states to make terminal, as in "won,lost" */
    int threads;          /* 0 for one on each core */
    size_t skip;          /* lines to pass over at the top of the file */
    const char *columns;  /* optional: a table's own headings, as in "state=stage,ignore=note" */
} mcsa_model_options;

/* Reads a file, or else the built-in model of that name. */
mcsa_status mcsa_model_load(mcsa_arena *arena, const char *name, mcsa_model_options options,
                            mcsa_model *model);

/* The same in two steps, for a caller that wants to look at the file first. */
mcsa_status mcsa_model_open(mcsa_arena *arena, const char *name, size_t skip, mcsa_lines *lines);
mcsa_status mcsa_model_read(mcsa_arena *arena, mcsa_lines lines, mcsa_model_options options,
                            mcsa_model *model);

/* The state with this label, or a message that names the nearest. */
mcsa_status mcsa_model_state(const mcsa_model *model, const char *label, size_t *state);

MCSA_END_DECLS

#endif
