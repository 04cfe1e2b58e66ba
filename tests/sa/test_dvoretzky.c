#include "sa/dvoretzky.h"
#include "tests/sa/simulating.h"

TEST(both_steps_default_to_the_rule)
{
    mcsa_dvoretzky error = {16, mcsa_constant_steps(0.25),
                            .noise = mcsa_law_of(MCSA_CONSTANT, 4, 0)};
    mcsa_simulation *simulation = simulate(arena, mcsa_dvoretzky_process(&error), 5);
    assert_close(mcsa_advance_to(simulation, 2)->w[4], 13, 0);
    assert_close(mcsa_advance_to(simulation, 3)->w[4], 10.75, 0);
}

TEST(each_field_takes_its_own_place_in_the_equation)
{
    const double eighth = 0.125, triple = 3;
    mcsa_dvoretzky error = {2, mcsa_harmonic_steps(), .alpha = {multiple_of_w, &eighth},
                            .beta = {step_number, NULL}, .eta = {multiple_of_w, &triple}};
    mcsa_simulation *simulation = simulate(arena, mcsa_dvoretzky_process(&error), MCSA_BLOCK);
    double delta = error.start;
    for (uint64_t k = 1; k <= 3; k++) {
        delta += 3 * (double)k * delta - delta * delta / 8;
        assert_close(mcsa_advance_to(simulation, k + 1)->w[MCSA_BLOCK - 1], delta, 0);
    }
}

static void kick_on_heads(const void *context, const mcsa_paths *paths, double *beta)
{
    (void)context;
    for (size_t p = 0; p < paths->count; p++)
        beta[p] = paths->noise[p] > 0;
}

TEST(a_step_can_differ_by_path_and_see_the_current_noise)
{
    enum { PATHS = 100 };
    mcsa_dvoretzky error = {.steps = mcsa_constant_steps(0),
                            .beta = {kick_on_heads, NULL},
                            .noise = mcsa_law_of(MCSA_SIGN, 0, 1)};
    mcsa_simulation *simulation = simulate(arena, mcsa_dvoretzky_process(&error), PATHS);
    double heads[PATHS] = {0};
    for (uint64_t k = 1; k <= 40; k++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k + 1);
        for (size_t p = 0; p < PATHS; p++) {
            heads[p] += paths->noise[p] > 0;
            assert_close(paths->w[p], heads[p], 0);
        }
    }
}

/* Appends a digit to the path's memory, and gives 0. */
static void sign_in(const void *digit, const mcsa_paths *paths, double *out)
{
    *paths->memory = 10 * *paths->memory + *(const double *)digit;
    *out = 0;
}

TEST(the_fields_run_once_each_in_the_stated_order)
{
    static const double digits[] = {1, 2, 3};
    mcsa_dvoretzky error = {.alpha = {sign_in, &digits[0]},
                            .beta = {sign_in, &digits[1]},
                            .eta = {sign_in, &digits[2]},
                            .memory_rows = 1};
    mcsa_simulation *simulation = simulate(arena, mcsa_dvoretzky_process(&error), 1);
    assert_close(*mcsa_advance_to(simulation, 3)->memory, 123123, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(both_steps_default_to_the_rule),
        UNIT(each_field_takes_its_own_place_in_the_equation),
        UNIT(a_step_can_differ_by_path_and_see_the_current_noise),
        UNIT(the_fields_run_once_each_in_the_stated_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
