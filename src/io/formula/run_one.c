/* Runs the passes of a compiled formula for a single path. */
#include "io/formula/code.h"

/* One path waits for each result before it can go on, so the latest is kept in a register. */
#define OPERAND(place) ((place).latest ? latest : areas[(place).area][(place).row])

MCSA_INLINE double run_one(const mcsa_formula *formula, const mcsa_paths *paths, double *results)
{
    const struct formula_code *code = formula->code;
    const formula_graph *graph = formula->graph;
    double work[MOST_WORK_ROWS], k = (double)(int64_t)paths->k,
                                 latest = graph->uses.unknown_count ? *paths->w : 0;
    const double *columns =
        graph->cells ? graph->cells + (size_t)(int64_t)*paths->sample * graph->uses.column_count
                     : paths->sample;
    double *const areas[AREAS] = {code->constants, &k, paths->w, (double *)columns, work, results};
    for (const formula_pass *pass = code->passes, *end = pass + code->pass_count; pass < end;
         pass++) {
        double a = OPERAND(pass->a);
        if (pass->form == FORM_A)
            latest = mcsa_fused(pass, FORM_A, a, 0, 0);
        else if (pass->form == FORM_AB)
            latest = mcsa_fused(pass, FORM_AB, a, OPERAND(pass->b), 0);
        else if (pass->form == FORM_A_C)
            latest = mcsa_fused(pass, FORM_A_C, a, 0, OPERAND(pass->c));
        else if (pass->form == FORM_AB_C)
            latest = mcsa_fused(pass, FORM_AB_C, a, OPERAND(pass->b), OPERAND(pass->c));
        else
            latest = mcsa_operate(pass->op, pass->which, a, OPERAND(pass->b));
        areas[pass->out.area][pass->out.row] = latest;
    }
    return latest;
}

void mcsa_evaluate_one(const mcsa_formula *formula, const mcsa_paths *path, double *out)
{
    run_one(formula, path, out);
}

void mcsa_step_one(const mcsa_formula *g, const mcsa_paths *path)
{
    double value = run_one(g, path, path->work);
    *path->w = mcsa_rm_step(*path->w, path->alpha, value, *path->noise);
}
