/* What the readers of tables share, and keep to themselves. */
#ifndef MCSA_IO_READERS_H
#define MCSA_IO_READERS_H

#include "io/table.h"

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

#endif
