#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "sa/bands.h"
#include "sa/mean.h"
#include "sa/measure.h"
#include "sa/robbins_monro.h"
#include "tests/sa/simulating.h"

enum { DIMENSION = 2, TIMES = 12, PATHS = 3 * MCSA_BLOCK + 41 };
static const uint64_t EVERY_K[TIMES] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

static mcsa_ensemble wandering(uint64_t paths, int threads)
{
    static const double one = 1, start[DIMENSION] = {1, -1};
    static const mcsa_robbins_monro problem = {DIMENSION,
                                               start,
                                               {.scale = 0.5},
                                               {multiple_of_w, &one},
                                               .noise = {MCSA_UNIFORM, .scale = 1}};
    mcsa_ensemble ensemble = {mcsa_robbins_monro_process(&problem), test_source("measure"), paths};
    ensemble.source.workers.threads = threads;
    return ensemble;
}

static const double *all_values(mcsa_arena *arena, mcsa_ensemble ensemble)
{
    double *values = MCSA_NEW(arena, double, ensemble.paths *TIMES *DIMENSION);
    assert_ok(mcsa_values_at(ensemble, TIMES, EVERY_K, values));
    return values;
}

TEST(moments_describe_the_same_paths_as_values)
{
    mcsa_ensemble ensemble = wandering(PATHS, 0);
    const double *row = all_values(arena, ensemble);
    mcsa_moments moments[TIMES * DIMENSION];
    assert_ok(mcsa_moments_at(ensemble, TIMES, EVERY_K, moments));
    for (size_t i = 0; i < MCSA_COUNT(moments); i++, row += PATHS) {
        double sum = 0, squares = 0;
        for (size_t p = 0; p < PATHS; p++) {
            sum += row[p];
            squares += row[p] * row[p];
        }
        assert_int_equal(moments[i].count, PATHS);
        assert_close(moments[i].mean, sum / PATHS, PATHS * DBL_EPSILON);
        assert_close(mcsa_mean_square_about(moments[i], 0), squares / PATHS, PATHS * DBL_EPSILON);
    }
    assert_close(moments[1].mean, -1, 0);
}

static uint64_t leavers_among(const double *values, mcsa_tube tube)
{
    uint64_t count = 0;
    for (size_t p = 0; p < PATHS; p++) {
        double furthest = 0;
        for (uint64_t k = tube.first_k; k <= tube.last_k; k++) {
            const double *w = values + (k - 1) * DIMENSION * PATHS + p;
            furthest = fmax(furthest, hypot(w[0] - tube.centre[0], w[PATHS] - tube.centre[1]));
        }
        count += furthest >= tube.radius;
    }
    return count;
}

TEST(a_path_leaves_if_it_is_outside_at_any_time_in_the_window)
{
    mcsa_stream *random = test_stream(arena, "tubes");
    mcsa_ensemble ensemble = wandering(PATHS, 0);
    const double *values = all_values(arena, ensemble);
    for (int trial = 0; trial < 100; trial++) {
        double centre[DIMENSION];
        mcsa_draw(random, mcsa_normal(0, 0.2), DIMENSION, centre);
        uint64_t first = 1 + mcsa_next_index(random, TIMES), count;
        mcsa_tube tube = {first, first + mcsa_next_index(random, TIMES + 1 - first), centre,
                          0.3 + mcsa_next_uniform(random)};
        assert_ok(mcsa_count_leaving(ensemble, tube, &count));
        assert_int_equal(count, leavers_among(values, tube));
    }
}

TEST(the_boundary_and_nan_are_outside)
{
    static const double starts[][DIMENSION] = {{3, 4}, {NAN, 0}, {0, NAN}, {0, INFINITY}, {3, 3.9}};
    mcsa_ensemble ensemble = wandering(7, 0);
    for (size_t i = 0; i < MCSA_COUNT(starts); i++) {
        uint64_t count;
        ensemble.process.start = starts[i];
        assert_ok(mcsa_count_leaving(ensemble, (mcsa_tube){1, 1, NULL, 5}, &count));
        assert_int_equal(count, i + 1 < MCSA_COUNT(starts) ? 7 : 0);
    }
}

TEST(the_largest_error_in_a_decade_is_over_all_its_steps)
{
    enum { DECADES = 2, LAST_K = 100, SOME = MCSA_BLOCK + 3 };
    static const double centre[DIMENSION] = {0.5, -1};
    uint64_t every_k[LAST_K];
    for (size_t t = 0; t < LAST_K; t++)
        every_k[t] = t + 1;
    double largest[DECADES][SOME],
        *values = MCSA_NEW(arena, double, (size_t)LAST_K *DIMENSION *SOME);
    assert_ok(mcsa_values_at(wandering(SOME, 0), LAST_K, every_k, values));
    assert_ok(mcsa_largest_error_by_decade(wandering(SOME, 0), centre, DECADES, *largest));
    for (size_t p = 0; p < SOME; p++) {
        double expected[DECADES] = {0};
        for (size_t k = 2; k <= LAST_K; k++) {
            const double *w = values + (k - 1) * DIMENSION * SOME + p;
            expected[k > 10] = fmax(expected[k > 10], hypot(w[0] - centre[0], w[SOME] - centre[1]));
        }
        for (size_t d = 0; d < DECADES; d++)
            assert_close(largest[d][p], expected[d], 1e-14 * expected[d]);
    }
}

TEST(threads_change_no_bit)
{
    const uint64_t paths = 40 * MCSA_BLOCK + 1;
    const mcsa_tube tube = {5, TIMES, NULL, 0.8};
    static const int threads[] = {1, 2, 7};
    mcsa_moments moments[MCSA_COUNT(threads)][TIMES * DIMENSION];
    uint64_t counts[MCSA_COUNT(threads)];
    const double *serial = all_values(arena, wandering(paths, 1));
    for (size_t i = 0; i < MCSA_COUNT(threads); i++) {
        mcsa_ensemble ensemble = wandering(paths, threads[i]);
        assert_ok(mcsa_moments_at(ensemble, TIMES, EVERY_K, moments[i]));
        assert_ok(mcsa_count_leaving(ensemble, tube, &counts[i]));
        assert_memory_equal(moments[i], moments[0], sizeof moments[0]);
        assert_int_equal(counts[i], counts[0]);
        assert_memory_equal(all_values(arena, ensemble), serial,
                            paths * sizeof(double[TIMES][DIMENSION]));
    }
    assert_true(counts[0] > 0 && counts[0] < paths);
}

TEST(more_paths_keep_the_first_ones_and_add_new_ones)
{
    const size_t few = MCSA_BLOCK + 3, last_row = TIMES * DIMENSION - 1;
    const double *first = all_values(arena, wandering(few, 0)) + last_row * few;
    const double *all = all_values(arena, wandering(PATHS, 0)) + last_row * PATHS;
    assert_memory_equal(first, all, few * sizeof *all);
    assert_true(all[0] != all[MCSA_BLOCK]);
}

TEST(threads_share_a_few_long_paths_without_changing_them)
{
    mcsa_stream *cases = test_stream(arena, "parts");
    for (mcsa_family family = MCSA_NORMAL; family <= MCSA_INDEX; family++) {
        mcsa_mean mean = {.steps = mcsa_harmonic_steps(), .sample = {family, 1, 2, 5}};
        size_t paths = 33 + mcsa_next_index(cases, 300);
        mcsa_ensemble ensemble = {mcsa_mean_process(&mean), test_source("paths"), paths};
        const uint64_t k[] = {7, 10001};
        double *whole = MCSA_NEW(arena, double, 4 * paths), *in_parts = whole + 2 * paths;
        ensemble.source.workers.threads = 1;
        assert_ok(mcsa_values_at(ensemble, 2, k, whole));
        ensemble.source.workers.threads = 3 + (int)mcsa_next_index(cases, 10);
        assert_ok(mcsa_values_at(ensemble, 2, k, in_parts));
        assert_memory_equal(whole, in_parts, 2 * paths * sizeof *whole);
    }
}

TEST(moments_of_a_few_long_paths_are_the_same_on_any_number_of_threads)
{
    mcsa_stream *cases = test_stream(arena, "moments in parts");
    for (int trial = 0; trial < 4; trial++) {
        const uint64_t k[] = {7, 7, 10001};
        size_t paths = 33 + mcsa_next_index(cases, PATHS);
        int threads = 3 + (int)mcsa_next_index(cases, 10);
        mcsa_moments whole[MCSA_COUNT(k)][DIMENSION], in_parts[MCSA_COUNT(k)][DIMENSION];
        assert_ok(mcsa_moments_at(wandering(paths, 1), MCSA_COUNT(k), k, *whole));
        assert_ok(mcsa_moments_at(wandering(paths, threads), MCSA_COUNT(k), k, *in_parts));
        assert_memory_equal(whole, in_parts, sizeof whole);
    }
}

TEST(a_band_has_the_quantiles_of_its_sorted_values)
{
    static const double levels[MCSA_QUANTILES] = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
    mcsa_stream *cases = test_stream(arena, "bands");
    for (size_t count = 1; count < 300; count++) {
        double values[300], sorted[300];
        mcsa_law with_ties = {MCSA_INDEX, 0, 1, 1 + (double)mcsa_next_index(cases, 9)};
        mcsa_draw(cases, count % 3 ? mcsa_normal(0, 1) : with_ties, count, values);
        gsl_sort(memcpy(sorted, values, count * sizeof *values), 1, count);
        mcsa_band band = {.moments.count = count};
        mcsa_band_finish(&band, count, values);
        for (size_t q = 0; q < MCSA_QUANTILES; q++)
            assert_close(band.quantile[q], mcsa_quantile(count, sorted, levels[q]), 0);
    }
}

static double reported[4];
static size_t reports;

static void note_progress(double fraction)
{
    reported[reports++ % MCSA_COUNT(reported)] = fraction;
}

TEST(one_long_path_reports_its_progress_on_the_way)
{
    mcsa_ensemble ensemble = wandering(1, 1);
    ensemble.source.workers.progress = note_progress;
    double w[DIMENSION];
    assert_ok(mcsa_values_at(ensemble, 1, (uint64_t[]){5 << 15}, w));
    assert_true(reports <= MCSA_COUNT(reported));
    assert_close(reported[1], 0.4, 1e-15);
    assert_close(reported[2], 0.8, 1e-15);
}

TEST(another_generator_gives_the_same_long_paths_on_any_number_of_threads)
{
    enum { FEW = 70 };
    double w[2][DIMENSION * FEW];
    for (int i = 0; i < 2; i++) {
        mcsa_ensemble ensemble = wandering(FEW, 1 + 7 * i);
        assert_ok(mcsa_source_use(&ensemble.source, "taus113"));
        assert_ok(mcsa_values_at(ensemble, 1, (uint64_t[]){10001}, w[i]));
    }
    assert_memory_equal(w[0], w[1], sizeof *w);
}

TEST(a_long_run_of_no_paths_does_nothing)
{
    double value = 7;
    assert_ok(mcsa_values_at(wandering(0, 2), 1, (uint64_t[]){20000}, &value));
    assert_close(value, 7, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(threads_share_a_few_long_paths_without_changing_them),
        UNIT(moments_of_a_few_long_paths_are_the_same_on_any_number_of_threads),
        UNIT(a_band_has_the_quantiles_of_its_sorted_values),
        UNIT(moments_describe_the_same_paths_as_values),
        UNIT(a_path_leaves_if_it_is_outside_at_any_time_in_the_window),
        UNIT(the_boundary_and_nan_are_outside),
        UNIT(the_largest_error_in_a_decade_is_over_all_its_steps),
        UNIT(threads_change_no_bit),
        UNIT(more_paths_keep_the_first_ones_and_add_new_ones),
        UNIT(one_long_path_reports_its_progress_on_the_way),
        UNIT(another_generator_gives_the_same_long_paths_on_any_number_of_threads),
        UNIT(a_long_run_of_no_paths_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
