#include <float.h>

#include "io/columns.h"
#include "sa/mean.h"
#include "tests/sa/simulating.h"

TEST(the_batch_mean_of_one_to_n_is_their_midpoint)
{
    double x[600];
    for (size_t n = 1; n <= MCSA_COUNT(x); n++) {
        x[n - 1] = (double)n;
        assert_close(mcsa_batch_mean(n, x), (double)(n + 1) / 2, 0);
    }
}

TEST(a_constant_step_goes_part_of_the_way)
{
    double path[3];
    double last = mcsa_mean_along(8, mcsa_constant_steps(0.25), 1, 3, (double[]){0, 2, 9}, path);
    assert_memory_equal(path, ((double[]){6, 5, 6}), sizeof path);
    assert_close(last, 6, 0);
}

TEST(a_first_step_of_one_erases_any_start)
{
    static const double starts[] = {99, 1e17, -DBL_MAX};
    const double x = 0.7;
    for (size_t i = 0; i < MCSA_COUNT(starts); i++)
        assert_close(mcsa_mean_along(starts[i], mcsa_harmonic_steps(), 1, 1, &x, NULL), x, 0);
}

TEST(a_stream_gives_the_same_bits_however_it_is_cut)
{
    mcsa_stream *random = test_stream(arena, "cuts");
    double x[1000];
    const size_t count = MCSA_COUNT(x);
    mcsa_draw(random, mcsa_normal(3, 2), count, x);
    mcsa_steps steps = mcsa_power_steps(1, 2, 0.7);
    double whole = mcsa_mean_along(5, steps, 1, count, x, NULL);
    for (int trial = 0; trial < 50; trial++) {
        size_t cut = trial ? mcsa_next_index(random, count + 1) : 0;
        double w = mcsa_mean_along(5, steps, 1, cut, x, NULL);
        assert_close(mcsa_mean_along(w, steps, cut + 1, count - cut, x + cut, NULL), whole, 0);
    }
}

TEST(each_path_of_a_block_averages_its_own_samples)
{
    enum { PATHS = 37 };
    mcsa_mean mean = {99, mcsa_harmonic_steps(), .sample = mcsa_law_of(MCSA_UNIFORM, 0, 1)};
    mcsa_simulation *simulation = simulate(arena, mcsa_mean_process(&mean), PATHS);
    double sum[PATHS] = {0};
    for (uint64_t k = 1; k <= 600; k++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k + 1);
        for (size_t p = 0; p < PATHS; p++) {
            sum[p] += paths->sample[p];
            assert_close(paths->w[p], sum[p] / (double)k, 4 * (double)k * DBL_EPSILON);
        }
    }
}

TEST(a_field_can_make_the_samples)
{
    mcsa_mean mean = {.steps = mcsa_harmonic_steps(), .x = {step_number, NULL}};
    const mcsa_paths *paths = mcsa_advance_to(simulate(arena, mcsa_mean_process(&mean), 3), 100);
    assert_close(paths->w[2], 50, 400 * 99 * DBL_EPSILON);
}

/* NumPy's path starts with a rounding error of about 99 * DBL_EPSILON, which ours does not have. */
TEST(the_chapters_listing_is_reproduced)
{
    mcsa_table table;
    size_t columns[2], rows;
    double *values[2], path[50];
    assert_ok(
        mcsa_table_open(arena, outside_data(arena, "numpy/listing_stream.csv"), NULL, &table));
    assert_ok(mcsa_table_find(&table, "x", &columns[0]));
    assert_ok(mcsa_table_find(&table, "w_next", &columns[1]));
    assert_ok(mcsa_columns_load(arena, &table, 2, columns, values, &rows));
    assert_int_equal(rows, MCSA_COUNT(path));
    mcsa_mean_along(99, mcsa_harmonic_steps(), 1, rows, values[0], path);
    for (size_t i = 0; i < rows; i++)
        assert_close(path[i], values[1][i], 99 * DBL_EPSILON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_batch_mean_of_one_to_n_is_their_midpoint),
        UNIT(a_constant_step_goes_part_of_the_way),
        UNIT(a_first_step_of_one_erases_any_start),
        UNIT(a_stream_gives_the_same_bits_however_it_is_cut),
        UNIT(each_path_of_a_block_averages_its_own_samples),
        UNIT(a_field_can_make_the_samples),
        UNIT(the_chapters_listing_is_reproduced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
