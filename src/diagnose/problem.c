#include "diagnose/problem.h"

#include <math.h>

#include "io/columns.h"

#define MOST_STEPS 1e15

/* A table's names are followed by two more, unless it has them itself: x for its obvious column,
 * and `linear`. */
typedef struct {
    mcsa_table table;
    size_t obvious, x_place, linear_place;
} data_file;

static mcsa_status open_data(mcsa_problem *problem, data_file *file)
{
    const mcsa_table *table = &file->table;
    MCSA_TRY(mcsa_table_open_after(problem->arena, problem->spec.data, problem->spec.skip, NULL,
                                   &file->table));
    file->table.most_rows = problem->spec.most_rows;
    file->table.missing = problem->spec.missing;
    size_t count = table->columns;
    const char **names = MCSA_NEW(problem->arena, const char *, count + 2);
    if (!names)
        return mcsa_no_memory();
    memcpy(names, table->names, count * sizeof *names);
    file->x_place = file->linear_place = MCSA_NO_COLUMN;
    if (!mcsa_table_has(table, "x") && mcsa_column_obvious(table, &file->obvious).code == MCSA_OK) {
        file->x_place = count++;
        names[file->x_place] = "x";
    }
    if (problem->spec.is_loss && !mcsa_table_has(table, MCSA_LINEAR_NAME)) {
        file->linear_place = count++;
        names[file->linear_place] = MCSA_LINEAR_NAME;
    }
    problem->vocabulary.columns = names;
    problem->vocabulary.column_count = count;
    return mcsa_ok();
}

static size_t column_at(const data_file *file, size_t place)
{
    return place == file->x_place ? file->obvious : place;
}

static mcsa_status parse(mcsa_problem *problem, const char *text)
{
    MCSA_TRY(mcsa_formula_parse(problem->arena, text, problem->vocabulary, &problem->g));
    problem->uses = mcsa_formula_used(problem->g);
    return mcsa_ok();
}

static mcsa_status expand_linear(mcsa_problem *problem, const data_file *file)
{
    bool *named = MCSA_NEW(problem->arena, bool, problem->vocabulary.column_count);
    if (!named)
        return mcsa_no_memory();
    for (size_t c = 0; c < problem->uses.column_count; c++)
        named[column_at(file, problem->uses.columns[c])] = true;
    if (file->linear_place == MCSA_NO_COLUMN || !named[file->linear_place])
        return mcsa_ok();
    MCSA_TRY(mcsa_linear_expand(problem->arena, problem->spec.formula, problem->uses, &file->table,
                                named, &problem->linear));
    problem->vocabulary.column_count--;
    return parse(problem, problem->linear.formula);
}

/* A row's cells are stored together, so that drawing it costs one trip to memory. */
static mcsa_status load_rows(mcsa_problem *problem, data_file *file)
{
    MCSA_SCRATCH(scratch);
    mcsa_data *data = &problem->data;
    size_t width = problem->uses.column_count, places[MCSA_FORMULA_MOST_COLUMNS];
    double *columns[MCSA_FORMULA_MOST_COLUMNS];
    for (size_t c = 0; c < width; c++)
        places[c] = column_at(file, problem->uses.columns[c]);
    MCSA_TRY(mcsa_columns_load(&scratch, &file->table, width, places, columns, &data->rows));
    double *cells = mcsa_alloc(problem->arena, data->rows, width * sizeof *cells);
    data->columns = MCSA_NEW(problem->arena, const char *, width);
    if (!cells || !data->columns)
        return mcsa_no_memory();
    for (size_t c = 0; c < width; c++)
        data->columns[c] = file->table.names[places[c]];
    for (size_t row = 0; row < data->rows; row++)
        for (size_t c = 0; c < width; c++) {
            double cell = columns[c][row];
            cells[row * width + c] = cell;
            data->largest = fabs(cell) > data->largest ? fabs(cell) : data->largest;
        }
    data->cells = cells;
    data->skipped = file->table.skipped;
    data->first_line = file->table.first_line;
    data->last_line = file->table.last_line;
    data->summary = mcsa_table_summary(problem->arena, &file->table, width, places);
    problem->population.sample = (mcsa_law){MCSA_INDEX, 0, 1, (double)data->rows};
    return mcsa_ok();
}

static mcsa_status check_uses(const mcsa_problem *problem)
{
    const mcsa_problem_spec *spec = &problem->spec;
    size_t unknowns = problem->uses.unknown_count;
    if (unknowns == 0)
        return mcsa_bad_input("%s does not use the unknown, w", spec->label);
    if (unknowns > 1 && !spec->is_loss)
        return mcsa_bad_input("%s is one equation, so it can have only one unknown", spec->label);
    if (problem->uses.column_count == 0 && (spec->data || spec->sample.family != MCSA_CONSTANT))
        return mcsa_bad_input("%s does not use %s, so the samples would change nothing",
                              spec->label, spec->data ? "any column of the data" : "x");
    if (spec->start_count != 1 && spec->start_count != unknowns)
        return mcsa_bad_input("the start has %zu numbers, but %s has %zu unknown%s (decimals take "
                              "a point, as in 0.5)",
                              spec->start_count, spec->label, unknowns, unknowns == 1 ? "" : "s");
    return mcsa_ok();
}

/* Derives the rest from the typed formula, which is in problem->g. */
static mcsa_status analyse(mcsa_problem *problem)
{
    mcsa_arena *arena = problem->arena;
    mcsa_formula *typed = problem->g, *switches = NULL;
    mcsa_formula_attach(typed, problem->data.cells);
    if (problem->spec.is_loss) {
        problem->loss = typed;
        MCSA_TRY(mcsa_formula_derivative(arena, typed, &problem->g));
    }
    MCSA_TRY(mcsa_formula_derivative(arena, problem->g, &problem->slope));
    if (problem->population.sample.family == MCSA_NORMAL)
        MCSA_TRY(mcsa_formula_switches(arena, typed, &switches));
    problem->population.switches = switches;
    MCSA_TRY(mcsa_find_shapes(problem));
    problem->population.loss_jumps = problem->loss && problem->typed_shape.jumps;
    return mcsa_ok();
}

static mcsa_status check_spec(const mcsa_problem_spec *spec)
{
    mcsa_run_settings settings = spec->settings;
    if (settings.steps < 1 || (double)settings.steps > MOST_STEPS || settings.paths < 1 ||
        (double)settings.paths > MOST_STEPS)
        return mcsa_bad_input("the numbers of steps and of paths must be from 1 to 1e15");
    if (settings.batch < 1 || settings.batch > MCSA_LARGEST_BATCH)
        return mcsa_bad_input("a batch must have from 1 to %d samples", MCSA_LARGEST_BATCH);
    MCSA_TRY(mcsa_law_validate(spec->sample));
    return mcsa_law_validate(spec->noise);
}

mcsa_status mcsa_problem_open(mcsa_arena *arena, mcsa_problem_spec spec, mcsa_problem *problem)
{
    static const char *const just_x[] = {"x"};
    MCSA_TRY(check_spec(&spec));
    if (spec.settings.step)
        MCSA_TRY(mcsa_steps_parse(arena, spec.settings.step, "the step", &spec.settings.alpha));
    *problem = (mcsa_problem){spec, .arena = arena, .data.largest = spec.data ? 0 : INFINITY};
    problem->vocabulary = (mcsa_vocabulary){.label = spec.label,
                                            .unknowns = true,
                                            .column_count = spec.sample.family != MCSA_CONSTANT,
                                            .columns = just_x};
    problem->population = (mcsa_population){spec.sample, .k = spec.settings.steps,
                                            .threads = spec.source.workers.threads};
    data_file file = {.obvious = 0};
    if (spec.data)
        MCSA_TRY(open_data(problem, &file));
    MCSA_TRY(parse(problem, spec.formula));
    if (spec.data)
        MCSA_TRY(expand_linear(problem, &file));
    MCSA_TRY(check_uses(problem));
    if (spec.data)
        MCSA_TRY(load_rows(problem, &file));
    problem->population.dimension = problem->uses.unknown_count;
    for (size_t j = 0; j < problem->uses.unknown_count; j++)
        problem->start[j] = spec.start[spec.start_count == 1 ? 0 : j];
    return analyse(problem);
}

mcsa_status mcsa_problem_negate(mcsa_problem *problem)
{
    problem->spec.formula = mcsa_format(problem->arena, "-(%s)", problem->spec.formula);
    MCSA_TRY(parse(problem, problem->spec.formula));
    return analyse(problem);
}
