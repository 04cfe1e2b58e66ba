#include <math.h>
#include <stdlib.h>

#include "random/law.h"
#include "stats/correlogram.h"
#include "stats/moments.h"
#include "tests/support/testing.h"

/* x = an AR(1) series + white noise + a multiple of the last shock, all with mean 0. */
typedef struct {
    double rho, white, echo;
    size_t length;
    double step; /* constant, or 0 for 1/k */
    double least_coverage;
} series;

typedef struct {
    double covered, unchanged, naively_covered;
} shares;

enum { TRIALS = 1000 };

static double shock(mcsa_stream *stream)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += 2 * mcsa_next_uniform(stream) - 1;
    return sum;
}

/* How often two standard errors reach the true mean. */
static shares try_series(mcsa_arena *arena, series kind)
{
    mcsa_stream *stream = test_stream(arena, "series");
    mcsa_correlogram *correlogram = MCSA_NEW(arena, mcsa_correlogram, 1);
    double *x = MCSA_NEW(arena, double, kind.length);
    double span = kind.step ? 2 / kind.step - 1 : (double)kind.length;
    shares found = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        double level = shock(stream) / sqrt(1 - kind.rho * kind.rho), last = 0, w = 0;
        for (size_t k = 0; k < kind.length; k++) {
            double now = shock(stream);
            level = kind.rho * level + now;
            x[k] = level + kind.echo * last + (kind.white ? kind.white * shock(stream) : 0);
            last = now;
            w += (kind.step ? kind.step : 1 / (double)(k + 1)) * (x[k] - w);
        }
        mcsa_batches batches = {0};
        mcsa_batches_add(&batches, kind.length, x, span);
        double variance = mcsa_variance(mcsa_moments_of(kind.length, x));
        mcsa_correlogram_of(&batches, variance, correlogram);
        double inflation = mcsa_variance_inflation(correlogram, span);
        found.covered += w * w <= 4 * inflation * variance / span;
        found.naively_covered += w * w <= 4 * variance / span;
        found.unchanged += inflation == 1;
    }
    found =
        (shares){found.covered / TRIALS, found.unchanged / TRIALS, found.naively_covered / TRIALS};
    print_message("rho %g, white %g, echo %g, %zu samples, step %g: covered %.3f, naively %.3f, "
                  "unchanged %.3f\n",
                  kind.rho, kind.white, kind.echo, kind.length, kind.step, found.covered,
                  found.naively_covered, found.unchanged);
    return found;
}

/* Each bound is five standard errors or more from the share that these series have. */
TEST(two_standard_errors_cover_the_mean_of_a_correlated_series)
{
    static const series kinds[] = {
        {0.5, 0, 0, 200, 0, 0.88},     {0.95, 0, 0, 1000, 0, 0.87}, {0.99, 0, 0, 10000, 0, 0.88},
        {0.99, 20, 0, 10000, 0, 0.88}, {0, 0, 1, 500, 0, 0.88},     {0.9, 0, 0, 5000, 0.1, 0.88},
        {0.9, 0, 0, 5000, 0.01, 0.88}, {0.95, 0, 0, 100, 0, 0.7},
    };
    for (size_t i = 0; i < MCSA_COUNT(kinds); i++) {
        shares found = try_series(arena, kinds[i]);
        assert_true(found.covered >= kinds[i].least_coverage && found.covered <= 0.995);
        assert_true(found.naively_covered < found.covered);
    }
}

TEST(independent_samples_nearly_always_keep_their_usual_error)
{
    static const series kinds[] = {{.length = 10}, {.length = 100}, {.length = 5000}};
    for (size_t i = 0; i < MCSA_COUNT(kinds); i++)
        assert_true(try_series(arena, kinds[i]).unchanged >= 0.9);
}

TEST(a_constant_or_a_single_sample_has_no_inflation)
{
    const double x[] = {3, 3, 3, 3, 3, 3};
    mcsa_correlogram *correlogram = MCSA_NEW(arena, mcsa_correlogram, 1);
    for (size_t count = 1; count <= MCSA_COUNT(x); count++) {
        mcsa_batches batches = {0};
        mcsa_batches_add(&batches, count, x, (double)count);
        mcsa_correlogram_of(&batches, mcsa_variance(mcsa_moments_of(count, x)), correlogram);
        assert_close(mcsa_variance_inflation(correlogram, (double)count), 1, 0);
    }
}

TEST(batches_are_the_means_of_the_latest_samples_however_they_arrive)
{
    enum { COUNT = 20000 };
    double *x = MCSA_NEW(arena, double, COUNT);
    mcsa_stream *stream = test_stream(arena, "pieces");
    mcsa_draw(stream, mcsa_normal(3, 1), COUNT, x);
    /* A batch doubles only while 16 of them would still fit in the span. */
    const double spans[] = {31, 32, 127, 128, 1e9}, sizes[] = {1, 2, 4, 8, 16};
    for (size_t i = 0; i < MCSA_COUNT(spans); i++) {
        mcsa_batches batches = {0};
        for (size_t done = 0, piece; done < COUNT; done += piece) {
            piece = mcsa_min(COUNT - done, mcsa_next_index(stream, 40));
            mcsa_batches_add(&batches, piece, x + done, spans[i]);
        }
        size_t size = (size_t)1 << batches.doublings;
        assert_int_equal(size, sizes[i]);
        assert_in_range(batches.count, MCSA_MOST_BATCHES / 2, MCSA_MOST_BATCHES - 1);
        const double *kept = x + COUNT - batches.pending - batches.count * size;
        for (size_t b = 0; b < batches.count; b++)
            assert_close(batches.means[b], mcsa_sum(size, kept + b * size) / sizes[i], 1e-13);
    }
}

TEST(the_inflation_is_the_variance_of_a_sum_and_lies_between_one_and_the_span)
{
    mcsa_correlogram found = {.batch = 4, .lags = 3, .covariance = {3, 2, 0.5, 99}};
    for (int batches = 1; batches < 9; batches++) {
        double variance = 0;
        for (int i = 0; i < batches; i++)
            for (int j = 0; j < batches; j++)
                variance += abs(i - j) < 3 ? found.covariance[abs(i - j)] : 0;
        assert_close(mcsa_variance_inflation(&found, 4 * batches), variance / batches, 1e-14);
    }
    assert_close(mcsa_variance_inflation(&found, 2), 2, 0);
    found.covariance[0] = 0.5;
    assert_close(mcsa_variance_inflation(&found, 4), 1, 0);
}

static double lagged_product(size_t n, const double *x, size_t lag)
{
    double mean = mcsa_sum(n, x) / (double)n, sum = 0;
    for (size_t i = 0; i + lag < n; i++)
        sum += (x[i] - mean) * (x[i + lag] - mean);
    return sum / (double)n;
}

/* Geyer's initial positive sequence: pairs of lags, while their sum is positive. */
TEST(lags_are_kept_in_positive_pairs_up_to_half_the_length_if_their_sum_is_significant)
{
    mcsa_stream *stream = test_stream(arena, "pairs");
    mcsa_correlogram *found = MCSA_NEW(arena, mcsa_correlogram, 1);
    for (unsigned trial = 0; trial < 3000; trial++) {
        mcsa_batches batches = {.count = 4 + mcsa_next_index(stream, 30), .doublings = trial % 2};
        size_t n = batches.count, lags = 0;
        double slope = mcsa_next_uniform(stream), size = 1 + trial % 2, total = 0;
        double variance = 1 + 30 * mcsa_next_uniform(stream), *x = batches.means;
        for (size_t i = 0; i < n; i++)
            x[i] = shock(stream) + slope * (double)i;
        while (2 * (lags + 2) <= n &&
               lagged_product(n, x, lags) + lagged_product(n, x, lags + 1) > 0)
            lags += 2;
        for (size_t h = 0; h < lags; h++)
            total += (h == 0 ? 1 : 2) * lagged_product(n, x, h) * size / variance;
        double spread = sqrt((4 * (double)lags - 2 - 2 / size) / (double)n);
        mcsa_correlogram_of(&batches, variance, found);
        assert_int_equal(found->lags, total > 1 + 2.5 * spread ? lags : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(two_standard_errors_cover_the_mean_of_a_correlated_series),
        UNIT(independent_samples_nearly_always_keep_their_usual_error),
        UNIT(a_constant_or_a_single_sample_has_no_inflation),
        UNIT(batches_are_the_means_of_the_latest_samples_however_they_arrive),
        UNIT(the_inflation_is_the_variance_of_a_sum_and_lies_between_one_and_the_span),
        UNIT(lags_are_kept_in_positive_pairs_up_to_half_the_length_if_their_sum_is_significant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
