#include "plot/policy_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "io/labels.h"
#include "io/number.h"
#include "io/output.h"

enum { PANEL, ROW, COLUMN, ACTION, FACTORS };
enum { MOST_PANELS = 4, MOST_LEVELS = 200, MOST_ACTIONS = 12, MOST_TICKS = 12 };
enum { LONGEST_TITLE = 90, LONGEST_NAME = 24, LONGEST_TICK = 5 };

typedef struct {
    mcsa_labels levels[FACTORS];
    const char *axis[FACTORS]; /* the names of ROW and COLUMN */
    size_t cell_count;
    const char *(*cells)[FACTORS]; /* by state; all NULL for one with no cell */
} layout;

/* Cuts the last word off a label, and returns its level. NULL unless it names the given axis, which
 * is set if there is none yet. */
static const char *take_level(char *label, char **end, const char **axis)
{
    char *space = (char *)mcsa_last_byte(label, ' ', (size_t)(*end - label));
    char *word = space ? space + 1 : label;
    char *equals = memchr(word, '=', (size_t)(*end - word));
    if (!equals)
        return NULL;
    *equals = '\0';
    **end = '\0';
    *end = space ? space : label;
    if (*axis && strcmp(*axis, word) != 0)
        return NULL;
    *axis = word;
    return equals + 1;
}

static void place_state(mcsa_arena *arena, mcsa_policy_map map, size_t state, layout *out)
{
    size_t length = strlen(map.states[state]);
    char *label = MCSA_NEW(arena, char, length + 1);
    if (!label || !map.actions[state])
        return;
    char *end = stpcpy(label, map.states[state]);
    const char *column_axis = out->axis[COLUMN];
    const char *column = take_level(label, &end, &column_axis);
    const char *row = column ? take_level(label, &end, &out->axis[ROW]) : NULL;
    if (!row)
        return;
    out->axis[COLUMN] = column_axis;
    const char *cell[FACTORS] = {mcsa_format(arena, "%.*s", (int)(end - label), label), row, column,
                                 map.actions[state]};
    for (size_t f = 0; f < FACTORS; f++) {
        out->cells[state][f] = cell[f];
        mcsa_labels_add(&out->levels[f], cell[f]);
    }
    out->cell_count++;
}

static double as_number(const char *level)
{
    char *end;
    double number = strtod(level, &end);
    return *end || isnan(number) ? -INFINITY : number;
}

/* Words come first, and then numbers in order. */
static int by_level(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    double x = as_number(a), y = as_number(b);
    return x == y ? mcsa_natural_order(a, b) : x < y ? -1 : 1;
}

static mcsa_status sort_levels(mcsa_arena *arena, mcsa_labels *levels)
{
    qsort(levels->texts, levels->count, sizeof *levels->texts, by_level);
    return mcsa_labels_from(arena, levels->count, levels->texts, levels);
}

static bool fits(const layout *grid, size_t states)
{
    const mcsa_labels *levels = grid->levels;
    return 2 * grid->cell_count > states && levels[PANEL].count <= MOST_PANELS &&
           levels[ROW].count <= MOST_LEVELS && levels[COLUMN].count <= MOST_LEVELS &&
           levels[ACTION].count <= MOST_ACTIONS;
}

static void write_names(mcsa_arena *arena, FILE *script, const char *array,
                        const mcsa_labels *names, size_t longest)
{
    fprintf(script, "array %s[%zu]\n", array, names->count);
    for (size_t i = 0; i < names->count; i++)
        fprintf(script, "%s[%zu] = %s\n", array, i + 1,
                mcsa_gnuplot_label(arena, names->texts[i], longest));
}

static void write_script(mcsa_arena *arena, FILE *script, mcsa_policy_map map, const layout *grid)
{
    fputs("$cells << END\n", script);
    for (size_t s = 0; s < map.count; s++) {
        if (!grid->cells[s][ROW])
            continue;
        for (size_t f = 0; f < FACTORS; f++)
            fprintf(script, "%u,", mcsa_labels_find(&grid->levels[f], grid->cells[s][f]) + 1);
        fprintf(script, "%s\n",
                isfinite(map.values[s]) ? mcsa_rounded(map.values[s], 9).text : "NaN");
    }
    fprintf(script, "END\nTITLE = %s\nROW_NAME = %s\nCOLUMN_NAME = %s\nMOST_TICKS = %d\n",
            mcsa_gnuplot_label(arena, map.title, LONGEST_TITLE),
            mcsa_gnuplot_label(arena, grid->axis[ROW], LONGEST_NAME),
            mcsa_gnuplot_label(arena, grid->axis[COLUMN], LONGEST_NAME), MOST_TICKS);
    write_names(arena, script, "PANELS", &grid->levels[PANEL], LONGEST_NAME);
    write_names(arena, script, "ROWS", &grid->levels[ROW], LONGEST_TICK);
    write_names(arena, script, "COLUMNS", &grid->levels[COLUMN], LONGEST_TICK);
    write_names(arena, script, "ACTIONS", &grid->levels[ACTION], LONGEST_NAME);
    fputs("load FOLDER.'policy_map.gp'\n", script);
}

mcsa_status mcsa_policy_map_save(mcsa_policy_map map, const char *path, bool *drawn)
{
    MCSA_SCRATCH(scratch);
    layout grid = {.cells = mcsa_alloc(&scratch, map.count, sizeof *grid.cells)};
    if (!grid.cells)
        return mcsa_no_memory();
    for (size_t f = 0; f < FACTORS; f++)
        grid.levels[f].arena = &scratch;
    for (size_t s = 0; s < map.count; s++)
        if (strchr(map.states[s], '='))
            place_state(&scratch, map, s, &grid);
    MCSA_TRY(mcsa_arena_status(&scratch));
    *drawn = fits(&grid, map.count);
    if (!*drawn)
        return mcsa_ok();
    for (size_t f = ROW; f < FACTORS; f++)
        MCSA_TRY(sort_levels(&scratch, &grid.levels[f]));
    FILE *script;
    MCSA_TRY(mcsa_draft_open(&scratch, &script));
    write_script(&scratch, script, map, &grid);
    MCSA_TRY(mcsa_arena_status(&scratch));
    /* In inches: the title, the panels, and a key with three actions to a line. */
    double key_lines = ceil((double)grid.levels[ACTION].count / 3);
    double height = 0.4 + 2.9 * (double)grid.levels[PANEL].count + 0.2 * key_lines;
    return mcsa_gnuplot_draw(script, (mcsa_canvas){MCSA_PAGE_WIDTH, height, NULL}, 1, &path);
}
