#include "diagnose/run.h"

#include <math.h>

#include "base/kernel.h"
#include "sa/running_mean.h"

mcsa_status mcsa_schedule_of(mcsa_steps steps, uint64_t last_k, mcsa_schedule *schedule)
{
    *schedule = (mcsa_schedule){0};
    for (uint64_t k = 1, length; k <= last_k; k += length, schedule->count++) {
        length = mcsa_min(last_k - k + 1, 1 + k / 32);
        double alpha, unused[MCSA_BLOCK];
        MCSA_TRY(mcsa_fill_valid_steps(steps, k, mcsa_min(length, MCSA_BLOCK), unused));
        MCSA_TRY(mcsa_fill_valid_steps(steps, k + length / 2, 1, &alpha));
        schedule->alpha[schedule->count] = alpha;
        schedule->length[schedule->count] = (double)length;
        schedule->sum += (double)length * alpha;
        schedule->sum_of_squares += (double)length * alpha * alpha;
    }
    return mcsa_ok();
}

/* Each step takes v to (1 - alpha slope)^2 v + alpha^2. */
double mcsa_schedule_variance(const mcsa_schedule *schedule, double slope)
{
    double v = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        double alpha = schedule->alpha[i], n = schedule->length[i];
        double shrink = fmin(1, alpha * slope * (2 - alpha * slope));
        double kept = shrink > 0 ? exp(n * log1p(-shrink)) : 1;
        v = kept * v + alpha * alpha * (kept < 1 ? (1 - kept) / shrink : n);
    }
    return v;
}
