#include "formula/code.h"

/* A pass's rows. `out` may be one of the others, but no two overlap in any other way. */
typedef struct {
    size_t count;
    const double *a, *b, *c;
    double *out;
} rows;

#define FOR_EACH_PATH(row, value)                                                                  \
    _Pragma("omp simd") for (size_t p = 0; p < at.count; p++)(row)[p] = (value)

MCSA_INLINE void simple_across(formula_op op, rows at)
{
    FOR_EACH_PATH(at.out, mcsa_operate(op, 0, at.a[p], at.b[p]));
}

/* Naming the operation lets each loop be compiled on its own. */
#define SIMPLE_CASE(op)                                                                            \
    case op:                                                                                       \
        simple_across(op, at);                                                                     \
        break

MCSA_INLINE void operate_across(const formula_pass *pass, rows at)
{
    _Alignas(64) double exponential[MCSA_BLOCK];
    switch (pass->op) {
        SIMPLE_CASE(OP_MIN);
        SIMPLE_CASE(OP_MAX);
        SIMPLE_CASE(OP_LESS);
        SIMPLE_CASE(OP_AT_MOST);
        SIMPLE_CASE(OP_EQUAL);
        SIMPLE_CASE(OP_WHEN);
        SIMPLE_CASE(OP_UNLESS);
        SIMPLE_CASE(OP_ABS);
        SIMPLE_CASE(OP_SIGN);
        SIMPLE_CASE(OP_FLOOR);
    case OP_GAMMA:
        for (size_t p = 0; p < at.count; p++)
            at.out[p] = mcsa_log_gamma_variate(at.a[p], at.b[p]);
        break;
    case OP_POWER:
        mcsa_pow_all(at.count, at.a, at.b, at.out);
        break;
    case OP_SIGMOID:
        FOR_EACH_PATH(exponential, -at.a[p]);
        mcsa_apply_all(MCSA_EXP, at.count, exponential, exponential);
        FOR_EACH_PATH(at.out, 1 / (1 + exponential[p]));
        break;
    case OP_SOFTPLUS:
        FOR_EACH_PATH(exponential, -fabs(at.a[p]));
        mcsa_apply_all(MCSA_EXP, at.count, exponential, exponential);
        mcsa_apply_all(MCSA_LOG1P, at.count, exponential, exponential);
        FOR_EACH_PATH(at.out, (at.a[p] > 0 ? at.a[p] : 0) + exponential[p]);
        break;
    default:
        mcsa_apply_all((mcsa_function)pass->which, at.count, at.a, at.out);
    }
}

MCSA_INLINE void kind_across(formula_kind kind, const formula_pass *pass, rows at)
{
    double number[NUMBERS];
    memcpy(number, pass->number, sizeof number);
    FOR_EACH_PATH(at.out, mcsa_fused(kind, number, at.a[p], at.b[p], at.c[p]));
}

/* These turn the parts of a pass's kind into constants, so that each kind has a loop of its own. */
MCSA_INLINE void argument_across(formula_form form, formula_argument x, const formula_pass *pass,
                                 rows at)
{
    if (pass->kind.has_tc)
        kind_across((formula_kind){form, x, true}, pass, at);
    else
        kind_across((formula_kind){form, x, false}, pass, at);
}

MCSA_INLINE void form_across(formula_form form, const formula_pass *pass, rows at)
{
    if (pass->kind.x == X_IS_A)
        argument_across(form, X_IS_A, pass, at);
    else if (pass->kind.x == X_IS_PA_Q)
        argument_across(form, X_IS_PA_Q, pass, at);
    else if (form == FORM_X && pass->kind.x == X_IS_PA_QB)
        kind_across((formula_kind){form, X_IS_PA_QB, true}, pass, at);
    else
        argument_across(form, X_IS_PA_QC, pass, at);
}

MCSA_INLINE double *row_at(double *const *areas, formula_place place, size_t count)
{
    return areas[place.area] + place.row * (place.area == IN_CONSTANTS ? 1 : count);
}

MCSA_INLINE void run_pass(const formula_pass *pass, size_t count, double *const *areas,
                          const formula_caller *caller)
{
    rows at = {count, row_at(areas, pass->a, count), row_at(areas, pass->b, count),
               row_at(areas, pass->c, count), row_at(areas, pass->out, count)};
    if (pass->kind.form == FORM_X)
        form_across(FORM_X, pass, at);
    else if (pass->kind.form == FORM_PRODUCT)
        form_across(FORM_PRODUCT, pass, at);
    else if (pass->kind.form == FORM_QUOTIENT)
        form_across(FORM_QUOTIENT, pass, at);
    else if (pass->kind.form == FORM_ROOT)
        form_across(FORM_ROOT, pass, at);
    else if (pass->kind.form == FORM_CHOICE)
        kind_across((formula_kind){.form = FORM_CHOICE}, pass, at);
    else if (pass->op == OP_CALL)
        caller->run(caller->context, pass->which, count, at.a, at.b, at.out);
    else
        operate_across(pass, at);
}

MCSA_KERNEL static void run_passes(size_t pass_count, const formula_pass *passes, size_t paths,
                                   double *const *areas, const formula_caller *caller)
{
    for (size_t i = 0; i < pass_count; i++) {
        if (passes[i].number[NUMBER_IDLE] != 0)
            continue;
        if (paths == MCSA_BLOCK) /* as a constant, so that no loop has a remainder */
            run_pass(&passes[i], MCSA_BLOCK, areas, caller);
        else
            run_pass(&passes[i], paths, areas, caller);
    }
}

void mcsa_run_passes(size_t pass_count, const formula_pass *passes, size_t paths,
                     double *const *areas, const formula_caller *caller)
{
    run_passes(pass_count, passes, paths, areas, caller);
}
