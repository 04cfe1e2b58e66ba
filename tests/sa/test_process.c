#include "sa/robbins_monro.h"
#include "tests/sa/simulating.h"

enum { DIMENSION = 3, LAST_K = 300 };

/* Reads the sample too, so that both supplies of draws shape the path. */
static void sampled_line(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t i = 0; i < paths->dimension * paths->count; i++)
        out[i] = paths->w[i] - paths->sample[i % paths->count];
}

static mcsa_robbins_monro noisy_problem(mcsa_family family)
{
    mcsa_law law = {family, 0, 1, .shape = 5};
    return (mcsa_robbins_monro){DIMENSION, .steps = mcsa_power_steps(1, 1, 0.7),
                                .g = {sampled_line, NULL}, .noise = law, .sample = law};
}

TEST(a_path_does_not_depend_on_how_full_its_block_is)
{
    mcsa_stream *random = test_stream(arena, "fullness");
    for (mcsa_family family = MCSA_NORMAL; family <= MCSA_INDEX; family++) {
        mcsa_robbins_monro problem = noisy_problem(family);
        mcsa_process process = mcsa_robbins_monro_process(&problem);
        const double *full = mcsa_advance_to(simulate(arena, process, MCSA_BLOCK), LAST_K)->w;
        const size_t counts[] = {1, 2, 3, 1 + mcsa_next_index(random, MCSA_BLOCK), MCSA_BLOCK - 1};
        for (const size_t *count = counts; count < counts + MCSA_COUNT(counts); count++) {
            const double *w = mcsa_advance_to(simulate(arena, process, *count), LAST_K)->w;
            for (size_t j = 0; j < DIMENSION; j++)
                assert_memory_equal(w + j * *count, full + j * MCSA_BLOCK, *count * sizeof *w);
        }
    }
}

TEST(a_lone_path_with_one_coordinate_is_the_first_of_a_block)
{
    mcsa_robbins_monro problem = noisy_problem(MCSA_NORMAL);
    problem.dimension = 1;
    mcsa_process process = mcsa_robbins_monro_process(&problem);
    const mcsa_paths *block = mcsa_advance_to(simulate(arena, process, MCSA_BLOCK), LAST_K);
    const mcsa_paths *lone = mcsa_advance_to(simulate(arena, process, 1), LAST_K);
    assert_int_equal(lone->k, LAST_K);
    assert_close(*lone->w, *block->w, 0);
    assert_close(*lone->noise, *block->noise, 0);
    assert_close(*lone->sample, *block->sample, 0);
}

TEST(pausing_changes_nothing_and_time_never_runs_back)
{
    enum { PATHS = 10 };
    mcsa_robbins_monro problem = noisy_problem(MCSA_NORMAL);
    mcsa_process process = mcsa_robbins_monro_process(&problem);
    mcsa_simulation *paused = simulate(arena, process, PATHS);
    for (uint64_t k = 2; k <= LAST_K; k++) {
        const mcsa_paths *paths = mcsa_advance_to(paused, k);
        assert_close(paths->alpha, mcsa_step_at(process.steps, k - 1), 0);
        assert_true(*paths->noise != *paths->sample || paths->noise[1] != paths->sample[1]);
    }
    const mcsa_paths *last = mcsa_advance_to(paused, 1);
    assert_int_equal(last->k, LAST_K);
    assert_memory_equal(last->w, mcsa_advance_to(simulate(arena, process, PATHS), LAST_K)->w,
                        sizeof(double[DIMENSION][PATHS]));
}

TEST(a_bad_block_or_law_is_refused)
{
    mcsa_robbins_monro problem = noisy_problem(MCSA_NORMAL);
    mcsa_process process = mcsa_robbins_monro_process(&problem);
    mcsa_source source = test_source("refusals");
    mcsa_simulation *simulation;
    assert_refused(mcsa_simulation_open(arena, &process, source, 0, 0, &simulation), "paths");
    assert_refused(mcsa_simulation_open(arena, &process, source, 0, MCSA_BLOCK + 1, &simulation),
                   "paths");
    process.noise.scale = -1;
    assert_refused(mcsa_simulation_open(arena, &process, source, 0, 1, &simulation), "scale");
    process.noise.scale = 1;
    process.sample.scale = -1;
    assert_refused(mcsa_simulation_open(arena, &process, source, 0, 1, &simulation), "scale");
}

static mcsa_status open_counter(const void *unused, mcsa_arena *arena, mcsa_source source,
                                uint64_t block, size_t paths, void **calls)
{
    (void)unused, (void)source, (void)block, (void)paths;
    *calls = MCSA_NEW(arena, double, 1);
    return mcsa_arena_status(arena);
}

static void count_call(void *calls, const mcsa_paths *paths, uint64_t k)
{
    (void)k;
    paths->w[paths->count - 1] = ++*(double *)calls;
}

TEST(a_process_with_its_own_draws_is_advanced_once_to_each_later_step)
{
    mcsa_simulation *simulation =
        simulate(arena, (mcsa_process){.open = open_counter, .advance = count_call}, 3);
    const uint64_t k[] = {1, 1, 9, 9};
    for (size_t i = 0; i < MCSA_COUNT(k); i++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k[i]);
        assert_int_equal(paths->k, k[i]);
        assert_close(paths->w[2], k[i] == 1 ? 1 : 2, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_path_does_not_depend_on_how_full_its_block_is),
        UNIT(a_lone_path_with_one_coordinate_is_the_first_of_a_block),
        UNIT(pausing_changes_nothing_and_time_never_runs_back),
        UNIT(a_bad_block_or_law_is_refused),
        UNIT(a_process_with_its_own_draws_is_advanced_once_to_each_later_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
