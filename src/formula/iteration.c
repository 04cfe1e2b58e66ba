#include "formula/iteration.h"

/* Coefficients are computed for this many steps at once. With a power of two, their rows would
 * compete for the same few lines of the cache. */
enum { STEPS_AHEAD = MCSA_BLOCK - MCSA_LANES };

mcsa_status mcsa_iteration_open(mcsa_arena *arena, const mcsa_formula *update, size_t paths,
                                size_t column_rows, mcsa_iteration *iteration)
{
    const struct formula_code *code = update->code;
    size_t coefficients = code->sequences ? code->sequences->output_count : 0;
    double *rows = MCSA_NEW(arena, double, (2 * update->output_count + code->work_rows) * paths);
    formula_pass *passes = MCSA_NEW(arena, formula_pass, code->pass_count);
    double *sequences = MCSA_NEW(arena, double, coefficients *STEPS_AHEAD);
    if (!rows || !passes || !sequences)
        return mcsa_no_memory();
    for (size_t i = 0; i < code->pass_count; i++) {
        passes[i] = code->passes[i];
        formula_place *operands[] = {&passes[i].a, &passes[i].b, &passes[i].c};
        for (size_t j = 0; j < MCSA_COUNT(operands); j++)
            operands[j]->row *= operands[j]->area == IN_COLUMNS ? (uint32_t)column_rows : 1;
    }
    size_t size = update->output_count * paths;
    *iteration = (mcsa_iteration){code,        paths,           1,      rows,
                                  rows + size, rows + 2 * size, passes, .sequences = sequences};
    return mcsa_ok();
}

MCSA_INLINE void set_coefficients(mcsa_iteration *iteration)
{
    const mcsa_formula *sequences = iteration->code->sequences;
    if (!iteration->sequences_from || iteration->k - iteration->sequences_from >= STEPS_AHEAD) {
        iteration->sequences_from = iteration->k;
        mcsa_fill_steps(mcsa_formula_steps(sequences), iteration->k, STEPS_AHEAD,
                        iteration->sequences);
    }
    const double *values = iteration->sequences + (iteration->k - iteration->sequences_from);
    for (size_t i = 0; i < sequences->output_count; i++) {
        formula_coefficient to = iteration->code->coefficients[i];
        iteration->passes[to.pass].number[to.number] = values[i * STEPS_AHEAD];
    }
}

void mcsa_iterate(mcsa_iteration *iteration, size_t steps, const double *columns)
{
    const struct formula_code *code = iteration->code;
    size_t count = iteration->paths;
    for (size_t j = 0; j < steps; j++, iteration->k++) {
        if (code->sequences)
            set_coefficients(iteration);
        double *const areas[AREAS] = {code->constants, NULL,
                                      iteration->w,    (double *)columns + j * count,
                                      iteration->work, iteration->next};
        if (count == 1 && !iteration->caller.run)
            mcsa_run_alone(code->pass_count, iteration->passes, areas, *iteration->w);
        else
            mcsa_run_passes(code->pass_count, iteration->passes, count, areas, &iteration->caller);
        iteration->next = iteration->w;
        iteration->w = areas[IN_OUTPUT];
    }
}
