/* The rows of a log, read into memory and chained by the names of their episodes. */
#ifndef MCSA_IO_LOG_ROWS_H
#define MCSA_IO_LOG_ROWS_H

#include "io/episode_log.h"
#include "io/readers.h"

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
