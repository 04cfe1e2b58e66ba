#include "sa/running_mean.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

mcsa_status mcsa_fill_valid_steps(mcsa_steps steps, uint64_t first_k, size_t count, double *alpha)
{
    mcsa_fill_steps(steps, first_k, count, alpha);
    for (size_t i = 0; i < count; i++)
        if (!(alpha[i] >= 0 && alpha[i] <= DBL_MAX))
            return mcsa_bad_input("the step is %s at k = %" PRIu64 " (k counts from 1)",
                                  alpha[i] < 0 ? "negative" : "not a finite number", first_k + i);
    return mcsa_ok();
}

mcsa_status mcsa_running_mean_add(mcsa_running_mean *mean, size_t count, const double *x,
                                  double *path)
{
    double alpha[MCSA_BLOCK];
    MCSA_TRY(mcsa_fill_valid_steps(mean->steps, mean->samples.count + 1, count, alpha));
    double w = mean->estimate, start_weight = mean->start_weight, squares = mean->squared_weights;
    for (size_t i = 0; i < count; i++) {
        double kept = 1 - alpha[i];
        w = mcsa_mean_step(w, alpha[i], x[i]);
        start_weight *= kept;
        squares = kept * kept * squares + alpha[i] * alpha[i];
        if (path)
            path[i] = w;
    }
    mean->estimate = w;
    mean->start_weight = fabs(start_weight) < DBL_MIN ? 0 : start_weight;
    mean->squared_weights = squares;
    mcsa_moments_merge(&mean->samples, mcsa_moments_of(count, x));
    return mcsa_ok();
}

double mcsa_running_mean_error(const mcsa_running_mean *mean)
{
    return sqrt(mcsa_variance(mean->samples) * mean->squared_weights);
}
