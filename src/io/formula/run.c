/* Runs the passes of a compiled formula. */
#include "io/formula/code.h"

#define FOR_EACH_PATH(value) _Pragma("omp simd") for (size_t p = 0; p < count; p++) out[p] = (value)

MCSA_INLINE void simple_across(formula_op op, size_t count, const double *a, const double *b,
                               double *restrict out)
{
    FOR_EACH_PATH(mcsa_operate(op, 0, a[p], b[p]));
}

/* Naming the operation lets each loop be compiled on its own. */
#define SIMPLE_CASE(op)                                                                            \
    case op:                                                                                       \
        simple_across(op, count, a, b, out);                                                       \
        break

MCSA_INLINE void operate_across(const formula_pass *pass, size_t count, const double *a,
                                const double *b, double *restrict out)
{
    switch (pass->op) {
        SIMPLE_CASE(OP_DIVIDE);
        SIMPLE_CASE(OP_MIN);
        SIMPLE_CASE(OP_MAX);
        SIMPLE_CASE(OP_LESS);
        SIMPLE_CASE(OP_AT_MOST);
        SIMPLE_CASE(OP_EQUAL);
        SIMPLE_CASE(OP_ABS);
        SIMPLE_CASE(OP_SIGN);
        SIMPLE_CASE(OP_FLOOR);
        SIMPLE_CASE(OP_SQRT);
    case OP_POWER:
        mcsa_pow_all(count, a, b, out);
        break;
    case OP_SIGMOID:
        FOR_EACH_PATH(-a[p]);
        mcsa_apply_all(MCSA_EXP, count, out, out);
        FOR_EACH_PATH(1 / (1 + out[p]));
        break;
    case OP_SOFTPLUS:
        FOR_EACH_PATH(-fabs(a[p]));
        mcsa_apply_all(MCSA_EXP, count, out, out);
        mcsa_apply_all(MCSA_LOG1P, count, out, out);
        FOR_EACH_PATH((a[p] > 0 ? a[p] : 0) + out[p]);
        break;
    default:
        mcsa_apply_all((mcsa_function)pass->which, count, a, out);
    }
}

MCSA_INLINE double *row_at(double *const *areas, formula_place place, size_t count)
{
    return areas[place.area] + place.row * (place.area == IN_CONSTANTS ? MCSA_BLOCK : count);
}

MCSA_INLINE void run_pass(const formula_pass *pass, size_t count, double *const *areas)
{
    const double *a = row_at(areas, pass->a, count), *b = row_at(areas, pass->b, count);
    const double *c = row_at(areas, pass->c, count), s = pass->s, t = pass->t, u = pass->u;
    double *restrict out = row_at(areas, pass->out, count);
    switch (pass->form) {
    case FORM_A:
        FOR_EACH_PATH(s * a[p] + u);
        break;
    case FORM_AB:
        FOR_EACH_PATH(s * (a[p] * b[p]) + u);
        break;
    case FORM_A_C:
        FOR_EACH_PATH((s * a[p] + t * c[p]) + u);
        break;
    case FORM_AB_C:
        FOR_EACH_PATH((s * (a[p] * b[p]) + t * c[p]) + u);
        break;
    default:
        if (count == 1)
            *out = mcsa_operate(pass->op, pass->which, *a, *b);
        else
            operate_across(pass, count, a, b, out);
    }
}

/* Path p is at step paths->k + p * k_stride. */
MCSA_INLINE void run_passes(const mcsa_formula *formula, const mcsa_paths *paths, size_t count,
                            double k_stride, double *work, double *results)
{
    const struct formula_code *code = formula->code;
    const formula_graph *graph = formula->graph;
    size_t width = graph->uses.column_count;
    double *k = work + code->work_rows * count, *columns = k + count;
    for (int p = 0; graph->uses.k && p < (int)count; p++)
        k[p] = (double)paths->k + p * k_stride;
    for (size_t p = 0; graph->cells && paths->sample && p < count; p++) {
        const double *row = graph->cells + (size_t)(int64_t)paths->sample[p] * width;
        for (size_t c = 0; c < width; c++)
            columns[c * count + p] = row[c];
    }
    double *const areas[AREAS] = {
        [IN_CONSTANTS] = code->constants,
        [IN_K] = k,
        [IN_W] = paths->w,
        [IN_COLUMNS] = graph->cells ? columns : (double *)paths->sample,
        [IN_WORK] = work,
        [IN_OUTPUT] = results,
    };
    for (size_t i = 0; i < code->pass_count; i++)
        run_pass(&code->passes[i], count, areas);
}

MCSA_KERNEL static void run_block(const mcsa_formula *formula, const mcsa_paths *paths,
                                  double k_stride, double *out)
{
    size_t rows = formula->code->work_rows + 1 + formula->graph->uses.column_count;
    _Alignas(64) double work[rows * paths->count];
    run_passes(formula, paths, paths->count, k_stride, work, out);
}

/* With a count of 1 the loops compile away, and what is left is a scalar interpreter. */
static void run_one(const mcsa_formula *formula, const mcsa_paths *paths, double *out)
{
    double work[MOST_WORK_ROWS + 1 + MCSA_FORMULA_MOST_COLUMNS];
    run_passes(formula, paths, 1, 0, work, out);
}

static void evaluate(const void *formula, const mcsa_paths *paths, double *out)
{
    if (paths->count == 1)
        run_one(formula, paths, out);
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
