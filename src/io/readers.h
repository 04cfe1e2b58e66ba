/* What the readers of tables, models and logs share, and keep to themselves. */
#ifndef MCSA_IO_READERS_H
#define MCSA_IO_READERS_H

#include "io/episode_log.h"

static inline void *mcsa_grown(mcsa_arena *arena, void *items, size_t index, size_t size,
                               size_t *room)
{
    if (index < *room)
        return items;
    *room = 2 * (index + 1);
    return mcsa_resize(arena, items, *room, size);
}

/* Makes room in an array for the item at `index`. False if memory runs out. */
#define MCSA_GROW(arena, items, index, room)                                                       \
    (((items) = mcsa_grown(arena, items, index, sizeof *(items), &(room))) != NULL)

/* dialect.c: how a table's cells are separated and where its header is, judged from its first
 * lines. */

typedef struct {
    char separator;
    size_t header_line;   /* 0 if there is none */
    bool row_names;       /* R's write.table leaves its first column out of the header */
    size_t lines_to_skip; /* a suggestion: those above the last run of equal rows of data */
} mcsa_dialect;

/* Fails if the lines can be read in two ways. `row` is scratch space. See mcsa_table_open for
 * `expected`. */
mcsa_status mcsa_dialect_find(mcsa_row *row, mcsa_lines preview, const char *const *expected,
                              mcsa_dialect *dialect);

/* Moves to the next row among the first lines, passing over any that cannot be split. A '#' comment
 * is a row too, since NumPy writes its header as one. */
bool mcsa_dialect_peek(mcsa_row *row, mcsa_lines preview, bool *comment);

/* roles.c: which column of a table plays which role: as --columns says, or else by its heading. */

enum { MCSA_MOST_ROLES = 13, MCSA_MOST_HEADINGS = 12 };

/* A role's name and its other headings, in order of preference. */
typedef const char *const mcsa_headings[MCSA_MOST_HEADINGS];

typedef struct {
    size_t column[MCSA_MOST_ROLES];       /* or MCSA_NO_COLUMN */
    const char *read_as[MCSA_MOST_ROLES]; /* which of the role's headings, or NULL */
    const char **ignored;                 /* the other columns' names, and then NULL */
    size_t unknown_count, *unknown;       /* those of them that the user has not set aside */
} mcsa_roles;

/* Starts the table. `chosen` is NULL, or a list such as "state=stage,ignore=note". A column with
 * no heading is called by its position. */
mcsa_status mcsa_roles_find(mcsa_arena *arena, mcsa_lines lines, size_t count, mcsa_headings *roles,
                            const char *chosen, mcsa_table *table, mcsa_roles *found);

/* An ignored column may be the cause of a failure, so this adds their names to it. */
void mcsa_blame_ignored(mcsa_lines *lines, const char *const *ignored);

/* Refuses a column that could do `what`, and would then have this `role`. */
void mcsa_refuse_column(mcsa_table *table, size_t column, const char *what, const char *role);

/* records.c: reads the rest of a large table on every core, with the same result as a row at a
 * time. */

typedef struct {
    size_t record_size;
    /* Makes a record of the table's current row, or fails in its lines. It may be given a copy of
     * the table, on any thread, and may see a row twice. So it must write to nothing else. The
     * record may point to the row's cells. */
    bool (*parse)(const void *context, mcsa_table *table, void *record);
    /* Finishes a record, under the same rules. Look-ups that may miss the cache belong here, where
     * a short loop keeps several under way at once. */
    void (*look_up)(const void *context, void *record);
    /* Gets each record once, in order, with the table at its line. No row is being parsed. */
    bool (*take)(void *context, const void *record);
    void *context;
    int threads; /* 0 for one on each core */
} mcsa_record_job;

/* Reads to the end, whatever `most_rows` says. Any failure is left in the table's lines. */
void mcsa_table_read_records(mcsa_table *table, mcsa_record_job job);

/* non_samples.c: numbers in a table that may not be samples. Each gives the table a second reading,
 * so it is refused, with the option that settles it. There are three rules:
 *
 *     a row may lie above the data    a heading, a factor or a leading total     --skip
 *     a row may lie below the data    a summary, or the title of another table   --rows
 *     a value may not be meant        a code such as -999, or a row behind '#'   --missing
 *
 * These functions return false after such a failure. */

/* For so many columns in use, of which `column` is the first. NULL if memory runs out. */
struct mcsa_screen *mcsa_screen_new(mcsa_arena *arena, size_t count, size_t column);

bool mcsa_screen_first_row(mcsa_table *table);

/* For the current row: with its values in the columns in use, or if it lacks one. */
bool mcsa_screen_sample(mcsa_table *table, const double *values);
bool mcsa_screen_gap(mcsa_table *table);

bool mcsa_screen_end(mcsa_table *table);

bool mcsa_is_year(double number);

/* model_builder.c: a reader reports labelled transitions in any order; the
 * builder numbers the labels, checks that nothing is missing and makes the model. */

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

/* log_rows.c: the rows of a log, read into memory and chained by the names of their episodes. */

/* The first three together name a row's episode. */
typedef enum {
    MCSA_LOG_RUN,
    MCSA_LOG_ENV,
    MCSA_LOG_EPISODE,
    MCSA_LOG_STATE,
    MCSA_LOG_ACTION,
    MCSA_LOG_REWARD,
    MCSA_LOG_STEP,
    MCSA_LOG_NEXT_STATE,
    MCSA_LOG_TERMINATED,
    MCSA_LOG_TRUNCATED,
    MCSA_LOG_IS_LAST,
    MCSA_LOG_DISCOUNT,
    MCSA_LOG_FIELDS
} mcsa_log_field;

#define MCSA_NO_ROW UINT32_MAX

typedef struct {
    double step, reward; /* NaN if missing */
    uint32_t line;
    union {
        uint32_t earlier; /* the row before it that has the same name, or MCSA_NO_ROW */
        uint32_t index;   /* in a copy that has left that chain: of the row itself */
    };
    uint32_t next_state; /* a label's number, or MCSA_NO_LABEL */
    uint32_t pair : 24;
    bool has_action : 1, terminated : 1, truncated : 1;
    bool pays_late : 1; /* it has no action, and yet had a reward */
    bool unnamed : 1;   /* a cell of its name is missing, so it is chained to the row above */
    bool resumes : 1;   /* rows with other names lie between it and `earlier` */
} mcsa_log_row;

typedef struct {
    mcsa_roles roles;

    bool marks_ends;       /* so an episode with no mark is unfinished */
    bool done_means_ended; /* by a time limit too, as in the old Gym */
    mcsa_log_row *rows;
    size_t count, unnamed;
    uint32_t *latest; /* by name: its last row */
    size_t names;
    /* For log_unknown.c. */
    struct mcsa_unknown_column *unknown;
    struct mcsa_log_cell *cells;
    size_t cell_room;
} mcsa_log_rows;

static inline bool mcsa_log_has(const mcsa_log_rows *rows, mcsa_log_field field)
{
    return rows->roles.column[field] != MCSA_NO_COLUMN;
}

static inline bool mcsa_log_marks_end(const mcsa_log_row *row)
{
    return row->terminated || row->truncated;
}

/* Fills in the log's table, discount, labels and pairs as well. */
mcsa_status mcsa_log_rows_read(mcsa_arena *arena, mcsa_lines lines, mcsa_model_options options,
                               mcsa_episode_log *log, mcsa_log_rows *rows);

/* log_unknown.c: the columns that have no role. `read` takes each row, before it is counted, and
 * `try` each episode; they give false if memory runs out. `judge` then may refuse one. */
bool mcsa_unknown_columns_read(mcsa_log_rows *all, const mcsa_table *table);
bool mcsa_unknown_columns_try(mcsa_log_rows *all, const mcsa_episode_log *log,
                              const mcsa_log_row *rows, size_t count);
void mcsa_unknown_columns_judge(const mcsa_log_rows *all, mcsa_table *table);

#endif
