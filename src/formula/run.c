/* Evaluates a compiled formula, for a block of paths or for one. */
#include "formula/code.h"

/* Path p is at step paths->k + p * k_stride. */
static inline void run_block(const mcsa_formula *formula, const mcsa_paths *paths, double k_stride,
                             double *results)
{
    const struct formula_code *code = formula->code;
    const formula_graph *graph = formula->graph;
    size_t count = paths->count;
    _Alignas(64) double work[(code->work_rows + 1 + graph->uses.column_count) * count];
    double *k = work + code->work_rows * count, *columns = (double *)paths->sample;
    for (int p = 0; graph->uses.k && p < (int)count; p++)
        k[p] = (double)paths->k + p * k_stride;
    if (graph->cells && columns)
        mcsa_gather(graph->cells, graph->uses.column_count, count, paths->sample,
                    columns = k + count);
    double *const areas[AREAS] = {code->constants, k, paths->w, columns, work, results};
    mcsa_run_passes(code->pass_count, code->passes, count, areas, NULL);
}

MCSA_INLINE double evaluate_at(const mcsa_formula *formula, const mcsa_paths *path, double w,
                               double *out)
{
    const formula_graph *graph = formula->graph;
    double work[MOST_WORK_ROWS], k = (double)(int64_t)path->k;
    const double *columns = path->sample;
    if (graph->cells)
        columns = graph->cells + (size_t)(int64_t)*path->sample * graph->uses.column_count;
    double *const areas[AREAS] = {formula->code->constants, &k,   path->w,
                                  (double *)columns,        work, out};
    return mcsa_run_alone(formula->code->pass_count, formula->code->passes, areas, w);
}

static void evaluate_one(const mcsa_formula *formula, const mcsa_paths *path, double *out)
{
    evaluate_at(formula, path, path->w ? *path->w : 0, out);
}

double mcsa_formula_at(const void *formula, const mcsa_paths *path, double w)
{
    double value;
    return evaluate_at(formula, path, w, &value);
}

static void evaluate(const void *formula, const mcsa_paths *paths, double *out)
{
    if (paths->count == 1)
        evaluate_one(formula, paths, out);
    else
        run_block(formula, paths, 0, out);
}

mcsa_field mcsa_formula_field(const mcsa_formula *formula)
{
    return (mcsa_field){.evaluate = evaluate, .context = formula};
}

static void fill_steps(const void *formula, uint64_t first_k, size_t count, double *alpha)
{
    run_block(formula, &(mcsa_paths){.k = first_k, .count = count}, 1, alpha);
}

mcsa_steps mcsa_formula_steps(const mcsa_formula *formula)
{
    return (mcsa_steps){.fill = fill_steps, .context = formula};
}
