/* A grid world as text: settings, and then the map. */
#include <math.h>
#include <string.h>

#include "base/nearest.h"
#include "io/readers.h"

typedef struct {
    mcsa_model_builder *builder;
    mcsa_row *row;
    mcsa_grid grid;
    char *cells;
    size_t capacity;
} reader;

/* '#' is a cell too, so a comment is told from a row of the map by having a word. */
static bool is_map_row(const char *line)
{
    static const char no_letters[] = " \t.#TS";
    line += strspn(line, " \t");
    if (!*line || !strchr(".#TS", *line))
        return false;
    while (*(line += strspn(line, no_letters)))
        if (strcspn(line++, no_letters) > 1)
            return false;
    return true;
}

static bool read_wall_rule(reader *in)
{
    return mcsa_read_flag(in->row->cells[in->row->count - 1], &in->grid.wall_pays_cell) ||
           mcsa_lines_fail(in->builder->lines, "wall-pays-cell must be yes or no");
}

static bool read_setting(reader *in)
{
    mcsa_grid *grid = &in->grid;
    const struct {
        const char *key;
        double *value;
    } settings[] = {{"discount", &grid->gamma},      {"wall", &grid->wall},
                    {"forbidden", &grid->forbidden}, {"target", &grid->target},
                    {"step", &grid->step},           {"wall-pays-cell", NULL}};
    mcsa_nearest nearest = {.typed = in->row->cells[0]};
    for (size_t i = 0; i < MCSA_COUNT(settings); i++) {
        mcsa_nearest_offer(&nearest, settings[i].key);
        if (!mcsa_names_match(nearest.typed, settings[i].key))
            continue;
        if (in->row->count != 2 + (strcmp(in->row->cells[1], "=") == 0))
            return mcsa_lines_fail(in->builder->lines, "one value should follow '%s'",
                                   settings[i].key);
        if (!settings[i].value)
            return read_wall_rule(in);
        return mcsa_row_number(in->row, in->row->count - 1, settings[i].key, settings[i].value) &&
               mcsa_builder_discount(in->builder, grid->gamma);
    }
    return mcsa_lines_fail(in->builder->lines,
                           "'%.40s' is neither a row of . # T S nor a setting; did you mean '%s'?",
                           nearest.typed, nearest.best);
}

static bool read_map_row(mcsa_arena *arena, reader *in)
{
    mcsa_lines *lines = in->builder->lines;
    mcsa_grid *grid = &in->grid;
    size_t first = grid->rows * grid->columns, state = first;
    if (!MCSA_GROW(arena, in->cells, first + lines->length, in->capacity))
        return mcsa_lines_check(lines, mcsa_no_memory());
    for (const char *cell = lines->text; *(cell += strspn(cell, " \t")); cell++) {
        if (!strchr(".#TS", *cell))
            return mcsa_lines_fail(lines, "cell %zu is not one of . # T S", state - first + 1);
        if (*cell == 'S' && in->builder->model.start != MCSA_NO_STATE)
            return mcsa_lines_fail(lines, "the map has a second start");
        if (*cell == 'S')
            in->builder->model.start = state;
        in->cells[state++] = (char)(*cell == 'S' ? '.' : *cell);
    }
    if (grid->rows++ == 0)
        grid->columns = state;
    if (state - first != grid->columns)
        return mcsa_lines_fail(lines, "this row has %zu cells, but the first has %zu",
                               state - first, grid->columns);
    return state <= MCSA_MOST_CELLS ||
           mcsa_lines_fail(lines, "a map may have at most %d cells", MCSA_MOST_CELLS);
}

static bool read_line(mcsa_arena *arena, reader *in)
{
    const char *line = in->row->lines.text;
    if (is_map_row(line))
        return read_map_row(arena, in);
    return mcsa_is_comment(line) ||
           (mcsa_row_split(in->row) && (in->row->count == 0 || read_setting(in)));
}

static mcsa_status add_moves(mcsa_arena *arena, mcsa_model_builder *builder, mcsa_grid grid)
{
    mcsa_arena *scratch = builder->scratch;
    mcsa_mdp_spec spec;
    MCSA_TRY(mcsa_grid_spec(scratch, grid, &spec));
    MCSA_TRY(mcsa_labels_from(scratch, spec.states, spec.state_names, &builder->states));
    MCSA_TRY(mcsa_labels_from(scratch, MCSA_GRID_ACTIONS, spec.action_names, &builder->actions));
    builder->count = spec.transition_count;
    builder->transitions = (mcsa_transition *)spec.transitions;
    builder->line_numbers = MCSA_NEW(scratch, uint32_t, builder->count);
    builder->model.grid = MCSA_NEW(arena, mcsa_grid, 1);
    if (!builder->line_numbers || !builder->model.grid)
        return mcsa_no_memory();
    *builder->model.grid = grid;
    return mcsa_ok();
}

void mcsa_read_grid_map(mcsa_arena *arena, mcsa_model_builder *builder)
{
    mcsa_lines *lines = builder->lines;
    reader in = {builder, &builder->table.row,
                 .grid = {.gamma = NAN, .wall = -1, .forbidden = -1, .target = 1}};
    mcsa_lines_check(lines, mcsa_row_start(builder->scratch, *lines, ' ', in.row));
    while (mcsa_lines_next(lines) && read_line(arena, &in))
        continue;
    lines->number = 0;
    if (in.grid.rows == 0)
        mcsa_lines_fail(lines, "there is no map: rows of . # T and S");
    in.grid.cells = in.cells;
    if (lines->status.code == MCSA_OK)
        mcsa_lines_check(lines, add_moves(arena, builder, in.grid));
}
