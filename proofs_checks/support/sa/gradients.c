#include "proofs_checks/support/sa/processes.h"

#include <math.h>

#include "formula/formula.h"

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

gauss_rule uniform_rule(void)
{
    return (gauss_rule){{0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)}, {5 / 18.0, 8 / 18.0, 5 / 18.0}};
}

gauss_rule normal_rule(void)
{
    return (gauss_rule){{-sqrt(3), 0, sqrt(3)}, {1 / 6.0, 4 / 6.0, 1 / 6.0}};
}
