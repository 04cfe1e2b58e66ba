#include "diagnose/minimum.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

double mcsa_loss_at(const mcsa_objective *objective, const double *w)
{
    double loss;
    mcsa_population_mean(objective->population, objective->loss, 1, w, &loss, NULL);
    return loss;
}

double mcsa_loss_along(const mcsa_objective *objective, const double *w, double length,
                       const double *direction)
{
    mcsa_point there;
    mcsa_move_along(objective->dimension, w, length, direction, there);
    return mcsa_loss_at(objective, there);
}

void mcsa_gradient_at(const mcsa_objective *objective, const double *w, double *gradient,
                      double *variance)
{
    mcsa_population_mean(objective->population, objective->gradient, objective->dimension, w,
                         gradient, variance);
}

void mcsa_hessian_at(const mcsa_objective *objective, const double *w, double *hessian)
{
    size_t d = objective->dimension;
    mcsa_population_mean(objective->population, objective->hessian, d * d, w, hessian, NULL);
}

/* The gradient goes into the first rows of `out`, which are the last to be overwritten. */
static void multiply_gradients(const void *context, const mcsa_paths *paths, double *out)
{
    const mcsa_objective *objective = context;
    size_t d = paths->dimension, count = paths->count;
    objective->gradient.evaluate(objective->gradient.context, paths, out);
    for (size_t i = d; i-- > 0;)
        for (size_t j = d; j-- > 0;)
            for (size_t p = 0; p < count; p++)
                out[(i * d + j) * count + p] = out[i * count + p] * out[j * count + p];
}

void mcsa_gradient_products_at(const mcsa_objective *objective, const double *w, double *products)
{
    size_t d = objective->dimension;
    mcsa_population_mean(objective->population, (mcsa_field){multiply_gradients, objective}, d * d,
                         w, products, NULL);
}

void mcsa_sorted_losses(const mcsa_objective *objective, size_t paths, const double *points,
                        size_t count, double *losses)
{
    for (size_t p = 0; p < count; p++) {
        mcsa_point w = {0};
        for (size_t j = 0; j < objective->dimension; j++)
            w[j] = points[j * paths + p];
        double loss = isnan(w[0]) ? NAN : mcsa_loss_at(objective, w);
        losses[p] = isnan(loss) ? INFINITY : loss;
    }
    gsl_sort(losses, 1, count);
}
