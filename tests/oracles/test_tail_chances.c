/* The oracles for whole tails, against each other and against figures computed independently.
 * Rounded figures are met to their last digit. */
#include <float.h>
#include <math.h>

#include "proofs_checks/support/sa/oracles.h"
#include "tests/support/testing.h"

enum { LONGEST = 10000 };

static double chance_of_crossing(mcsa_arena *arena, size_t first, size_t last, double (*at)(double))
{
    double *wall = MCSA_NEW(arena, double, last + 1);
    for (size_t k = 1; k <= last; k++)
        wall[k] = k < first ? INFINITY : at((double)k);
    return crossing_chance(arena, last, wall);
}

static double fifth(double k)
{
    return k / 5;
}

static double sixth(double k)
{
    return k / 6;
}

static double robbins(double k)
{
    return sqrt((k + 10) * (log((k + 10) / 10) + 2 * log(20)));
}

static double pointwise(double k)
{
    return 1.96 * sqrt(k);
}

static double iterated_logarithm(double k)
{
    return sqrt(2 * k * log(log(k)));
}

TEST(the_lattice_recursion_gives_the_known_chances)
{
    assert_close(chance_of_crossing(arena, 100, 1000, fifth), 0.088209, 0.5e-6);
    assert_close(chance_of_crossing(arena, 100, 1000, sixth), 0.1793, 0.5e-4);
    assert_close(chance_of_crossing(arena, 1, LONGEST, robbins), 0.03886, 0.5e-5);
    assert_close(chance_of_crossing(arena, 1, LONGEST, pointwise), 0.6471, 0.5e-4);
    assert_close(chance_of_crossing(arena, 100, LONGEST, iterated_logarithm), 0.5079, 0.5e-4);
}

static mcsa_tube random_tube(mcsa_stream *random)
{
    uint64_t first = 4 + mcsa_next_index(random, 8);
    return (mcsa_tube){first, first + mcsa_next_index(random, 4), &ROOT, mcsa_next_uniform(random)};
}

TEST(on_a_line_following_every_path_agrees_with_the_lattice)
{
    mcsa_stream *random = test_stream(arena, "lattice");
    const curve line = straight_line(1);
    for (int trial = 0; trial < 100; trial++) {
        mcsa_tube tube = random_tube(random);
        double wall[16];
        for (size_t k = 1; k < tube.last_k; k++)
            wall[k] = k + 1 < tube.first_k ? INFINITY : tube.radius * (double)k;
        assert_close(enumerated_chance(&line, 4, mcsa_harmonic_steps(), tube),
                     crossing_chance(arena, tube.last_k - 1, wall), 0);
    }
}

TEST(villes_bound_is_never_below_the_exact_chance)
{
    mcsa_stream *random = test_stream(arena, "ville");
    double closest = 0;
    for (int trial = 0; trial < 300; trial++) {
        mcsa_tube tube = random_tube(random);
        mcsa_steps steps = mcsa_power_steps(0.5, 1, 0.7 + 0.3 * mcsa_next_uniform(random));
        double distance = mcsa_next_uniform(random);
        double exact = enumerated_chance(&curve_family[trial % CURVES], distance, steps, tube);
        closest = fmax(closest, exact / ville_bound(family_envelope(distance, steps), tube));
    }
    assert_true(closest > 0 && closest <= 1);
}

TEST(villes_bound_has_its_known_value_and_tends_to_zero)
{
    envelope known = family_envelope(5, mcsa_harmonic_steps());
    assert_close(ville_bound(known, (mcsa_tube){1000, .radius = 0.15}), 0.0934, 0.5e-4);
    assert_true(ville_bound(known, (mcsa_tube){100000, .radius = 0.15}) < 0.0934 / 100);
}

TEST(there_is_no_bound_while_steps_expand_or_kicks_do_not_fade)
{
    const mcsa_tube at_once = {1, .radius = 1}, late = {1000, .radius = 1};
    assert_true(isinf(ville_bound(family_envelope(1, mcsa_power_steps(2, 1, 1)), at_once)));
    assert_true(isinf(ville_bound(family_envelope(1, mcsa_power_steps(1, 0, 0.5)), late)));
}

TEST(the_mean_square_bound_is_exact_for_a_line_and_for_a_turn)
{
    mcsa_steps steps = mcsa_power_steps(1, 1, 0.75), none = mcsa_constant_steps(0);
    normal_law law = error_law(4, steps, steps, 50);
    assert_close(mean_square_bound((envelope){4, 1, 1, steps, .kick = steps}, 50),
                 law.mean * law.mean + law.variance, 200 * DBL_EPSILON);

    /* With g = (1 + i) w and step 1/2, each step multiplies |w|^2 by |1 - i|^2 / 4. */
    envelope turn = {4, 1, 1, mcsa_constant_steps(0.5), none, .lipschitz = M_SQRT2};
    assert_close(mean_square_bound(turn, 4), 2, 32 * DBL_EPSILON);
}

TEST(the_twins_are_far_apart)
{
    const mcsa_tube tail = {1001, LONGEST + 1, &ROOT, 0.5}; /* w after 1,000 to 10,000 steps */
    mcsa_steps slow = mcsa_power_steps(1, 0, 0.5);
    assert_close(union_bound(4, slow, tail), 0.0230, 0.5e-4);
    assert_close(spike_chance(slow, tail), 1 - 1000.0 / LONGEST, LONGEST * DBL_EPSILON);
}

TEST(a_stranded_path_can_escape_by_either_end)
{
    const mcsa_tube tube = {.radius = 1};
    double one_away = 1 - 0.25 * M_PI * M_PI / 6;
    assert_close(stranded_chance(2, 0.25, tube), one_away, DBL_EPSILON);
    assert_close(stranded_chance(DEAD_ZONE_REACH - 1, 0.25, tube), one_away, DBL_EPSILON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_lattice_recursion_gives_the_known_chances),
        UNIT(on_a_line_following_every_path_agrees_with_the_lattice),
        UNIT(villes_bound_is_never_below_the_exact_chance),
        UNIT(villes_bound_has_its_known_value_and_tends_to_zero),
        UNIT(there_is_no_bound_while_steps_expand_or_kicks_do_not_fade),
        UNIT(the_mean_square_bound_is_exact_for_a_line_and_for_a_turn),
        UNIT(the_twins_are_far_apart),
        UNIT(a_stranded_path_can_escape_by_either_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
