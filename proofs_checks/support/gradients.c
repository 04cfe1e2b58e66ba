#include "proofs_checks/support/gradients.h"

#include <math.h>

#include "check/exact.h"
#include "io/formula.h"
#include "proofs_checks/support/single_paths.h"

enum { STEPS_COMPARED = 200, OPERATIONS_IN_A_STEP = 16 };

static mcsa_formula *parsed(mcsa_check *check, const char *text)
{
    static const char *const sample[] = {"x"};
    mcsa_vocabulary names = {.unknowns = true, .column_count = 1, .columns = sample};
    mcsa_formula *formula;
    mcsa_must(check, mcsa_formula_parse(mcsa_check_arena(check), text, names, &formula));
    return formula;
}

mcsa_field typed_function(mcsa_check *check, const char *formula)
{
    return mcsa_formula_field(parsed(check, formula));
}

mcsa_field typed_gradient(mcsa_check *check, const char *formula)
{
    mcsa_formula *gradient;
    mcsa_must(check,
              mcsa_formula_derivative(mcsa_check_arena(check), parsed(check, formula), &gradient));
    return mcsa_formula_field(gradient);
}

void evaluate_at(mcsa_field field, size_t dimension, const double *w, double x, double *out)
{
    mcsa_paths point = {.k = 1, .count = 1, .dimension = dimension, .w = (double *)w, .sample = &x};
    field.evaluate(field.context, &point, out);
}

double scalar_at(mcsa_field field, double w, double x)
{
    double value;
    evaluate_at(field, 1, &w, x, &value);
    return value;
}

mcsa_process descending(mcsa_check *check, mcsa_descent descent)
{
    size_t dimension = mcsa_max(1, descent.dimension);
    descent.start =
        memcpy(MCSA_ARRAY(check, double, dimension), descent.start, dimension * sizeof(double));
    mcsa_descent *kept = MCSA_ARRAY(check, mcsa_descent, 1);
    *kept = descent;
    return mcsa_descent_process(kept);
}

mcsa_process sgd_on(mcsa_check *check, const char *loss, mcsa_law sample, mcsa_steps steps,
                    double start)
{
    return descending(check, (mcsa_descent){.start = &start,
                                            .steps = steps,
                                            .gradient = typed_gradient(check, loss),
                                            .sample = sample});
}

gauss_rule uniform_rule(void)
{
    return (gauss_rule){{0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)}, {5 / 18.0, 8 / 18.0, 5 / 18.0}};
}

gauss_rule normal_rule(void)
{
    return (gauss_rule){{-sqrt(3), 0, sqrt(3)}, {1 / 6.0, 4 / 6.0, 1 / 6.0}};
}

void judge_same_paths(mcsa_check *check, const char *label, mcsa_process one, mcsa_process other)
{
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    single_path a = some_paths(check, one, STEPS_COMPARED);
    single_path b = some_paths(check, other, STEPS_COMPARED);
    while (next_path(&a) && next_path(&b)) {
        double tolerance = 0;
        for (size_t k = 1; k <= STEPS_COMPARED; k++) {
            tolerance += mcsa_rounding(OPERATIONS_IN_A_STEP, 1 + fabs(b.w[k]) + fabs(b.sample[k]));
            mcsa_worst_offer(&worst, a.w[k + 1], b.w[k + 1], tolerance);
        }
    }
    mcsa_expect_worst(check, label, worst);
}
