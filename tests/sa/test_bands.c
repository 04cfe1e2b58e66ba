#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sa/bands.h"
#include "tests/sa/simulating.h"

enum { PATHS = MCSA_PATHS_KEPT + 300, DIMENSION = 2 };

/* A random walk, in which a large draw makes a coordinate infinite. */
static void walk_and_overflow(const void *unused, const mcsa_paths *paths)
{
    (void)unused;
    for (size_t i = 0; i < paths->dimension * paths->count; i++)
        paths->w[i] += paths->noise[i] > 0.95 ? INFINITY : paths->noise[i];
}

static mcsa_ensemble walks(uint64_t paths)
{
    mcsa_process walk = {DIMENSION, .noise = mcsa_law_of(MCSA_UNIFORM, 0, 1),
                         .step = walk_and_overflow};
    return (mcsa_ensemble){walk, test_source("walks"), paths};
}

static const double LOW[DIMENSION] = {-1, -2}, HIGH[DIMENSION] = {2, 1};

static void assert_describes(const mcsa_bands *bands, size_t t)
{
    double w[DIMENSION][PATHS], finite[PATHS];
    assert_ok(mcsa_values_at(walks(PATHS), 1, bands->k + t, *w));
    for (size_t j = 0; j < DIMENSION; j++) {
        size_t count = 0, kept = 0, ran_away = 0;
        for (size_t p = 0; p < PATHS; p++)
            if (isfinite(w[0][p] + w[1][p])) {
                finite[count++] = w[j][p];
                kept += p < MCSA_PATHS_KEPT;
                ran_away +=
                    w[0][p] < LOW[0] || w[0][p] > HIGH[0] || w[1][p] < LOW[1] || w[1][p] > HIGH[1];
            }
        const mcsa_band *band = &bands->at[t * DIMENSION + j];
        assert_int_equal(band->moments.count, count);
        assert_close(band->moments.mean, mcsa_sum(count, finite) / (double)count, 1e-12);
        gsl_sort(finite, 1, kept);
        double quantile = gsl_stats_quantile_from_sorted_data(finite, 1, kept, 0.05);
        assert_close(band->quantile[MCSA_Q05], quantile, 1e-14);
        for (size_t p = 0; p < MCSA_PATHS_SHOWN; p++)
            assert_true(isfinite(w[0][p] + w[1][p]) ? band->path[p] == w[j][p]
                                                    : isnan(band->path[p]));
        if (t + 1 < bands->times)
            continue;
        assert_ptr_equal(mcsa_final_band(bands, j), band);
        assert_int_equal(bands->not_finite, PATHS - count);
        assert_int_equal(bands->ran_away, ran_away);
        for (size_t p = 0; p < bands->kept; p++) {
            double last = bands->last[j * bands->kept + p];
            assert_true(isfinite(w[0][p] + w[1][p]) ? last == w[j][p] : isnan(last));
        }
    }
}

TEST(each_path_is_counted_once_as_finite_or_lost_and_only_a_finite_one_runs_away)
{
    for (int history = 0; history < 2; history++) {
        mcsa_bands bands;
        assert_ok(mcsa_bands_measure(arena, walks(PATHS), 12, history, LOW, HIGH, &bands));
        assert_int_equal(bands.times, history ? 12 : 1);
        assert_int_equal(bands.kept, 1024);
        for (size_t t = 0; t < bands.times; t++)
            assert_describes(&bands, t);
    }
}

TEST(a_history_rises_from_the_first_step_to_the_last_evenly_on_a_log_axis)
{
    for (uint64_t last_k = 1; last_k < 1000000; last_k = 3 * last_k + 1) {
        mcsa_bands bands;
        assert_ok(mcsa_bands_measure(arena, walks(1), last_k, true, LOW, HIGH, &bands));
        assert_int_equal(bands.times, mcsa_min(last_k, 200));
        assert_int_equal(bands.k[0], 1);
        assert_int_equal(bands.k[bands.times - 1], last_k);
        for (size_t t = 1; t < bands.times; t++)
            assert_in_range(bands.k[t], bands.k[t - 1] + 1, bands.k[t - 1] * 11 / 10 + 1);
    }
}

/* The chance that the path lasts 1,000 steps is 0.975^2000, or 1e-22. */
TEST(a_band_with_no_finite_path_has_no_mean_and_no_quantiles)
{
    mcsa_bands bands;
    assert_ok(mcsa_bands_measure(arena, walks(1), 1000, false, LOW, HIGH, &bands));
    assert_true(isnan(bands.at->moments.mean));
    for (size_t q = 0; q < MCSA_QUANTILES; q++)
        assert_true(isnan(bands.at->quantile[q]));
}

static mcsa_status measure_bands(mcsa_arena *arena, double *answer)
{
    for (int trial = 0; trial < 2; trial++) {
        mcsa_ensemble ensemble = walks(2);
        ensemble.process.noise.scale = 0.5;
        ensemble.process.sample = mcsa_law_of(MCSA_CONSTANT, 1, 0);
        ensemble.source.workers.threads = 1;
        mcsa_bands bands;
        MCSA_TRY(mcsa_source_use(&ensemble.source, trial == 1 ? "taus113" : "sfc64"));
        MCSA_TRY(mcsa_bands_measure(arena, ensemble, 10, false, LOW, HIGH, &bands));
        *answer += bands.at->moments.mean;
    }
    return mcsa_ok();
}

TEST(a_lack_of_memory_is_reported)
{
    assert_survives_lack_of_memory(measure_bands);
}

TEST(with_no_bounds_each_coordinate_is_lost_by_itself_and_the_last_quantiles_use_more_paths)
{
    const uint64_t k[] = {5, 12};
    double w[2][DIMENSION][PATHS], finite[PATHS];
    mcsa_bands bands;
    assert_ok(mcsa_values_at(walks(PATHS), 2, k, **w));
    assert_ok(mcsa_bands_at(arena, walks(PATHS), 2, k, NULL, NULL, &bands));
    for (size_t t = 0; t < 2; t++)
        for (size_t j = 0; j < DIMENSION; j++) {
            size_t count = 0, kept = 0;
            for (size_t p = 0; p < PATHS; p++)
                if (isfinite(w[t][j][p])) {
                    finite[count++] = w[t][j][p];
                    kept += t == 1 || p < MCSA_PATHS_KEPT;
                }
            gsl_sort(finite, 1, kept);
            const mcsa_band *band = &bands.at[t * DIMENSION + j];
            assert_int_equal(band->moments.count, count);
            assert_close(band->quantile[MCSA_Q75],
                         gsl_stats_quantile_from_sorted_data(finite, 1, kept, 0.75), 1e-14);
        }
    assert_int_equal(bands.not_finite, PATHS - bands.at[DIMENSION].moments.count);
}

TEST(a_path_on_its_bounds_has_not_run_away)
{
    mcsa_ensemble ensemble = walks(1);
    mcsa_bands bands;
    const double start = 0;
    ensemble.process.dimension = 0;
    assert_ok(mcsa_bands_measure(arena, ensemble, 1, false, &start, &start, &bands));
    assert_int_equal(bands.dimension, 1);
    assert_int_equal(bands.ran_away, 0);
    assert_true(isnan(bands.at->path[1]));
    mcsa_band_finish(bands.at, 1, (double[]){7});
    assert_close(bands.at->path[0], 7, 0);
}

TEST(the_last_time_is_exact_however_large)
{
    uint64_t k[MCSA_MOST_TIMES], last = (UINT64_C(1) << 60) + 1;
    assert_int_equal(mcsa_times_even_in_log(1, last, k), MCSA_MOST_TIMES);
    assert_int_equal(k[MCSA_MOST_TIMES - 1], last);
}

TEST(a_quantile_between_equal_values_is_that_value)
{
    mcsa_stream *stream = test_stream(arena, "levels");
    for (int trial = 0; trial < 200; trial++)
        assert_close(mcsa_quantile(2, (double[]){0.1, 0.1}, mcsa_next_uniform(stream)), 0.1, 0);
    assert_false(signbit(mcsa_quantile(1, (double[]){-0.0}, 0.5)));
}

/* With 2^16 + 1 paths, the median of the first 2^16 lies half way between two values. */
TEST(the_last_quantiles_come_from_a_limited_number_of_paths)
{
    enum { MANY = (1 << 16) + 1 };
    mcsa_ensemble ensemble = walks(MANY);
    ensemble.process.dimension = 1;
    ensemble.process.noise.scale = 0.5;
    double *w = MCSA_NEW(arena, double, MANY);
    mcsa_bands bands;
    assert_ok(mcsa_bands_measure(arena, ensemble, 2, false, NULL, NULL, &bands));
    assert_ok(mcsa_values_at(ensemble, 1, bands.k, w));
    assert_close(bands.at->quantile[MCSA_MEDIAN], gsl_stats_median(w, 1, MANY - 1), 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(each_path_is_counted_once_as_finite_or_lost_and_only_a_finite_one_runs_away),
        UNIT(a_history_rises_from_the_first_step_to_the_last_evenly_on_a_log_axis),
        UNIT(a_band_with_no_finite_path_has_no_mean_and_no_quantiles),
        UNIT(a_lack_of_memory_is_reported),
        UNIT(
            with_no_bounds_each_coordinate_is_lost_by_itself_and_the_last_quantiles_use_more_paths),
        UNIT(a_path_on_its_bounds_has_not_run_away),
        UNIT(the_last_time_is_exact_however_large),
        UNIT(a_quantile_between_equal_values_is_that_value),
        UNIT(the_last_quantiles_come_from_a_limited_number_of_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
