#include "stats/correlogram.h"

#include <math.h>
#include <string.h>

#include "stats/moments.h"

enum { HALF = MCSA_MOST_BATCHES / 2, FEWEST_BATCHES_IN_SPAN = 16 };

/* Independent samples exceed so many standard deviations in one or two streams of a hundred. */
static const double significant = 2.5;

static double batch_size(const mcsa_batches *batches)
{
    return (double)(UINT64_C(1) << batches->doublings);
}

static void make_room(mcsa_batches *batches, double span)
{
    double *means = batches->means;
    if (2 * batch_size(batches) * FEWEST_BATCHES_IN_SPAN <= span) {
        for (size_t i = 0; i < HALF; i++)
            means[i] = (means[2 * i] + means[2 * i + 1]) / 2;
        batches->doublings++;
    } else {
        memcpy(means, means + HALF, HALF * sizeof *means);
    }
    batches->count = HALF;
}

void mcsa_batches_add(mcsa_batches *batches, size_t count, const double *x, double span)
{
    for (const double *end = x + count; x < end;) {
        uint64_t size = UINT64_C(1) << batches->doublings;
        size_t taken = mcsa_min((size_t)(end - x), size - batches->pending);
        double sum = batches->pending_sum;
        for (size_t i = 0; i < taken; i++)
            sum += *x++;
        batches->pending = (batches->pending + taken) % size;
        batches->pending_sum = batches->pending ? sum : 0;
        if (batches->pending == 0)
            batches->means[batches->count++] = sum / batch_size(batches);
        if (batches->count == MCSA_MOST_BATCHES)
            make_room(batches, span);
    }
}

static double autocovariance(const mcsa_batches *batches, double mean, size_t lag)
{
    double sum = 0;
    for (size_t i = lag; i < batches->count; i++)
        sum += (batches->means[i] - mean) * (batches->means[i - lag] - mean);
    return sum / (double)batches->count;
}

void mcsa_correlogram_of(const mcsa_batches *batches, double variance, mcsa_correlogram *found)
{
    double *c = found->covariance, n = (double)batches->count, total = 0;
    double mean = mcsa_sum(batches->count, batches->means) / n;
    found->batch = batch_size(batches);
    size_t lags = 0;
    for (; lags + 2 <= batches->count / 2; lags += 2) {
        for (size_t h = lags; h < lags + 2; h++)
            c[h] = autocovariance(batches, mean, h) * found->batch / variance;
        if (!(c[lags] + c[lags + 1] > 0))
            break;
        total += 2 * (c[lags] + c[lags + 1]) - (lags == 0 ? c[0] : 0);
    }
    /* With independent samples, `total` is near 1, with this standard deviation. */
    double last = (double)lags - 1;
    double spread = sqrt((4 * last + 2 * (1 - 1 / found->batch)) / n);
    found->lags = lags > 0 && total > 1 + significant * spread ? lags : 0;
    /* Deviations from the sample's own mean lower each covariance by the variance of that mean. */
    double of_mean = total * n / ((n - last) * (n - last - 1));
    for (size_t h = 0; h < found->lags; h++)
        c[h] = c[h] * n / (n - (double)h) + of_mean;
}

double mcsa_variance_inflation(const mcsa_correlogram *correlogram, double span)
{
    if (correlogram->lags == 0)
        return 1;
    double batches = span / correlogram->batch, inflation = correlogram->covariance[0];
    for (size_t h = 1; h < correlogram->lags && (double)h < batches; h++)
        inflation += 2 * (1 - (double)h / batches) * correlogram->covariance[h];
    return fmax(1, fmin(inflation, span));
}
