#include <float.h>

#include "sa/robbins_monro.h"
#include "tests/sa/simulating.h"

static void cube(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t p = 0; p < paths->count; p++)
        out[p] = paths->w[p] * paths->w[p] * paths->w[p];
}

TEST(a_cubic_overshoots_further_at_every_step)
{
    static const double expected[] = {2, -6, 102, -353634};
    mcsa_robbins_monro problem = {
        .start = expected, .steps = mcsa_harmonic_steps(), .g = {cube, NULL}};
    mcsa_simulation *simulation = simulate(arena, mcsa_robbins_monro_process(&problem), 1);
    for (uint64_t k = 1; k <= MCSA_COUNT(expected); k++)
        assert_close(*mcsa_advance_to(simulation, k)->w, expected[k - 1], 353736 * DBL_EPSILON);
}

/* With g = w and steps 1/k, each coordinate is minus the average of its own noise. */
TEST(every_coordinate_of_every_path_has_its_own_noise)
{
    enum { MOST = 5 * MCSA_BLOCK };
    const double one = 1, start[] = {1, -2, 3, -4, 5};
    mcsa_stream *random = test_stream(arena, "shapes");
    for (size_t dimension = 1; dimension <= MCSA_COUNT(start); dimension++) {
        size_t count = 2 + mcsa_next_index(random, MCSA_BLOCK - 1), entries = dimension * count;
        mcsa_robbins_monro problem = {dimension,
                                      start,
                                      mcsa_harmonic_steps(),
                                      {multiple_of_w, &one},
                                      .noise = mcsa_law_of(MCSA_UNIFORM, 0, 1)};
        mcsa_simulation *simulation = simulate(arena, mcsa_robbins_monro_process(&problem), count);
        assert_close(mcsa_advance_to(simulation, 1)->w[entries - 1], start[dimension - 1], 0);
        double sum[MOST] = {0};
        for (uint64_t k = 1; k <= 50; k++) {
            const mcsa_paths *paths = mcsa_advance_to(simulation, k + 1);
            for (size_t i = 0; i < entries; i++) {
                sum[i] += paths->noise[i];
                assert_close(paths->w[i], -sum[i] / (double)k, 16 * (double)k * DBL_EPSILON);
            }
        }
        assert_true(sum[0] != sum[1] && sum[0] != sum[entries - 1]);
    }
}

static void quarter_turn(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t p = 0; p < paths->count; p++) {
        out[p] = -paths->w[paths->count + p];
        out[paths->count + p] = paths->w[p];
    }
}

/* As a complex number, w is multiplied by 1 - i at each step, and (1 - i)^3 = -2 - 2i. */
TEST(all_coordinates_move_together_from_the_old_point)
{
    mcsa_robbins_monro problem = {2, (double[]){1, 0}, mcsa_constant_steps(1),
                                  .g = {quarter_turn, NULL}};
    const double *w =
        mcsa_advance_to(simulate(arena, mcsa_robbins_monro_process(&problem), 2), 4)->w;
    assert_memory_equal(w, ((double[]){-2, -2, -2, -2}), 4 * sizeof *w);
}

TEST(an_eta_field_replaces_the_noise)
{
    const double zero = 0;
    mcsa_robbins_monro problem = {.steps = mcsa_constant_steps(0.5),
                                  .g = {multiple_of_w, &zero},
                                  .noise = mcsa_normal(0, 1),
                                  .eta = {step_number, NULL}};
    mcsa_simulation *simulation = simulate(arena, mcsa_robbins_monro_process(&problem), 9);
    assert_close(mcsa_advance_to(simulation, 5)->w[8], -0.5 * (1 + 2 + 3 + 4), 0);
}

TEST(every_path_and_coordinate_moves_in_a_block_of_any_small_shape)
{
    const double slope = 1, start[] = {8, 8, 8};
    for (size_t dimension = 1; dimension <= 3; dimension++)
        for (size_t count = 1; count <= 3; count++) {
            mcsa_robbins_monro problem = {dimension, start, mcsa_constant_steps(0.5),
                                          .g = {multiple_of_w, &slope}};
            const double *w =
                mcsa_advance_to(simulate(arena, mcsa_robbins_monro_process(&problem), count), 4)->w;
            for (size_t i = 0; i < dimension * count; i++)
                assert_close(w[i], 1, 0);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_cubic_overshoots_further_at_every_step),
        UNIT(every_coordinate_of_every_path_has_its_own_noise),
        UNIT(all_coordinates_move_together_from_the_old_point),
        UNIT(an_eta_field_replaces_the_noise),
        UNIT(every_path_and_coordinate_moves_in_a_block_of_any_small_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
