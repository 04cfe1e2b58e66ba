#include "diagnose/minimum.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

static void free_workspace(void *workspace)
{
    gsl_eigen_symmv_free(workspace);
}

static mcsa_status decompose(const double *matrix, mcsa_axes *axes)
{
    MCSA_SCRATCH(scratch);
    size_t d = axes->dimension;
    mcsa_matrix scaled;
    for (size_t i = 0; i < d; i++) {
        axes->values[i] = NAN;
        for (size_t j = 0; j < d; j++) {
            scaled[i * d + j] = matrix[i * d + j] * axes->scale[i] * axes->scale[j];
            axes->vectors[i * d + j] = i == j;
        }
    }
    if (!isfinite(mcsa_dot(d * d, scaled, scaled)))
        return mcsa_ok();
    gsl_eigen_symmv_workspace *workspace =
        mcsa_adopt(&scratch, gsl_eigen_symmv_alloc(d), free_workspace);
    if (!workspace)
        return mcsa_no_memory();
    gsl_matrix_view input = gsl_matrix_view_array(scaled, d, d);
    gsl_matrix_view vectors = gsl_matrix_view_array(axes->vectors, d, d);
    gsl_vector_view values = gsl_vector_view_array(axes->values, d);
    gsl_eigen_symmv(&input.matrix, &values.vector, &vectors.matrix, workspace);
    gsl_eigen_symmv_sort(&values.vector, &vectors.matrix, GSL_EIGEN_SORT_VAL_ASC);
    gsl_matrix_transpose(&vectors.matrix);
    return mcsa_ok();
}

mcsa_status mcsa_scaled_axes(size_t dimension, const double *matrix, mcsa_axes *axes)
{
    axes->dimension = dimension;
    for (size_t j = 0; j < dimension; j++) {
        double diagonal = fabs(matrix[j * dimension + j]);
        axes->scale[j] = isnormal(diagonal) ? 1 / sqrt(diagonal) : 1;
    }
    return decompose(matrix, axes);
}

mcsa_status mcsa_plain_axes(size_t dimension, const double *matrix, mcsa_axes *axes)
{
    axes->dimension = dimension;
    for (size_t j = 0; j < dimension; j++)
        axes->scale[j] = 1;
    return decompose(matrix, axes);
}

void mcsa_axis_direction(const mcsa_axes *axes, size_t i, double *direction)
{
    for (size_t j = 0; j < axes->dimension; j++)
        direction[j] = axes->scale[j] * axes->vectors[i * axes->dimension + j];
}

double mcsa_dot(size_t dimension, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < dimension; j++)
        sum += a[j] * b[j];
    return sum;
}

void mcsa_move_along(size_t dimension, const double *w, double length, const double *direction,
                     double *out)
{
    for (size_t j = 0; j < dimension; j++)
        out[j] = w[j] + length * direction[j];
}
