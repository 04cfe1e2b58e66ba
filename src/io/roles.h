/* Which column of a table plays which role: as --columns says, or else by its heading. */
#ifndef MCSA_IO_ROLES_H
#define MCSA_IO_ROLES_H

#include "io/table.h"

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

/* Fails if a cost is left over beside the reward. */
mcsa_status mcsa_check_no_cost(const mcsa_table *table, const mcsa_roles *roles);

/* An ignored column may be the cause of a failure, so this adds their names to it. */
void mcsa_blame_ignored(mcsa_lines *lines, const char *const *ignored);

/* Refuses a column that could do `what`, and would then have this `role`. */
void mcsa_refuse_column(mcsa_table *table, size_t column, const char *what, const char *role);

#endif
