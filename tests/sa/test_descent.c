#include <float.h>

#include "sa/descent.h"
#include "tests/sa/simulating.h"

TEST(exact_descent_on_a_bowl_shrinks_geometrically)
{
    const double curvature = 2;
    mcsa_descent descent = {2, (double[]){8, -16}, mcsa_constant_steps(0.25),
                            .gradient = {multiple_of_w, &curvature}};
    const double *w = mcsa_advance_to(simulate(arena, mcsa_descent_process(&descent), 2), 4)->w;
    assert_memory_equal(w, ((double[]){1, 1, -2, -2}), 4 * sizeof *w);
}

/* The gradient of (w1 - x)^2/2 + (w2 - x^2)^2/2, whose minimum is at the first two moments. */
static void toward_moments(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t p = 0, count = paths->count; p < count; p++) {
        double x = paths->sample[p];
        out[p] = paths->w[p] - x;
        out[count + p] = paths->w[count + p] - x * x;
    }
}

static void assert_running_moments(mcsa_arena *arena, size_t batch, size_t count)
{
    mcsa_descent descent = {2, .steps = mcsa_harmonic_steps(), .gradient = {toward_moments, NULL},
                            .sample = mcsa_law_of(MCSA_UNIFORM, 0, 1), .batch = batch};
    mcsa_simulation *simulation = simulate(arena, mcsa_descent_process(&descent), count);
    double sum[2 * MCSA_BLOCK] = {0};
    size_t rows = mcsa_max(1, batch);
    for (uint64_t k = 1; k <= 20; k++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k + 1);
        for (size_t i = 0; i < rows * count; i++) {
            sum[i % count] += paths->sample[i];
            sum[count + i % count] += paths->sample[i] * paths->sample[i];
        }
        double seen = (double)(k * rows);
        for (size_t i = 0; i < 2 * count; i++)
            assert_close(paths->w[i], sum[i] / seen, 16 * seen * DBL_EPSILON);
    }
}

TEST(a_batch_of_any_size_averages_every_sample_once)
{
    static const size_t batches[] = {0, 1, 2, 7, 300};
    mcsa_stream *random = test_stream(arena, "batches");
    for (size_t i = 0; i < MCSA_COUNT(batches); i++) {
        assert_running_moments(arena, batches[i], 1);
        assert_running_moments(arena, batches[i], 1 + mcsa_next_index(random, MCSA_BLOCK));
    }
}

/* The gradient is (1, 2) everywhere. */
static void tilted(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t i = 0; i < 2 * paths->count; i++)
        out[i] = i < paths->count ? 1 : 2;
}

TEST(a_change_of_unknowns_applies_the_matrix_of_each_stage_twice)
{
    /* T has columns (1, 0) and (3, 1), so T T' (1, 2) is (16, 5). From step 3 on, T is 2 I. */
    mcsa_descent descent = {2, .steps = mcsa_constant_steps(1), .gradient = {tilted, NULL},
                            .change = {2, (double[]){1, 0, 3, 1, 2, 0, 0, 2}, (uint64_t[]){3}}};
    const double *w = mcsa_advance_to(simulate(arena, mcsa_descent_process(&descent), 3), 4)->w;
    assert_close(w[2], -2 * 16 - 4, 0);
    assert_close(w[5], -2 * 5 - 8, 0);
}

/* With small whole numbers every sum is exact. The gradient is w itself. */
TEST(a_change_of_unknowns_works_in_any_dimension)
{
    enum { MOST = 11 };
    const double one = 1;
    mcsa_stream *random = test_stream(arena, "changes");
    for (size_t d = 1; d <= MOST; d++) {
        double start[MOST], matrix[MOST * MOST];
        mcsa_draw(random, (mcsa_law){MCSA_INDEX, 1, 1, 9}, d, start);
        mcsa_draw(random, (mcsa_law){MCSA_INDEX, -4, 1, 9}, d * d, matrix);
        mcsa_descent descent = {d,
                                start,
                                mcsa_constant_steps(1),
                                {multiple_of_w, &one},
                                .change = {.stages = 1, .matrices = matrix}};
        size_t paths = 1 + mcsa_next_index(random, MCSA_BLOCK);
        const double *w =
            mcsa_advance_to(simulate(arena, mcsa_descent_process(&descent), paths), 2)->w;
        for (size_t i = 0; i < d; i++) {
            double expected = start[i];
            for (size_t c = 0; c < d; c++)
                for (size_t j = 0; j < d; j++)
                    expected -= matrix[c * d + i] * matrix[c * d + j] * start[j];
            for (size_t p = 0; p < paths; p++)
                assert_close(w[i * paths + p], expected, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_change_of_unknowns_applies_the_matrix_of_each_stage_twice),
        UNIT(a_change_of_unknowns_works_in_any_dimension),
        UNIT(exact_descent_on_a_bowl_shrinks_geometrically),
        UNIT(a_batch_of_any_size_averages_every_sample_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
