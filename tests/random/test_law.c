/* Every count is tested against its exact binomial law at the level 1e-12, and there are under a
 * thousand of them. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "random/alias.h"
#include "random/law.h"
#include "stats/tails.h"
#include "tests/support/testing.h"

static void assert_binomial(uint64_t count, uint64_t trials, double p)
{
    if (!(mcsa_two_sided(mcsa_binomial_tails(count, trials, p)) > 1e-12))
        fail_msg("%g of %g, where %g were expected", (double)count, (double)trials,
                 p * (double)trials);
}

static double chance_below(mcsa_law law, double z)
{
    switch (law.family) {
    case MCSA_NORMAL:
        return gsl_cdf_ugaussian_P(z);
    case MCSA_UNIFORM:
        return gsl_cdf_flat_P(z, -1, 1);
    case MCSA_SIGN:
        return ((z > -1) + (z > 1)) / 2.0;
    case MCSA_EXPONENTIAL:
        return gsl_cdf_exponential_P(z, 1);
    case MCSA_CAUCHY:
        return gsl_cdf_cauchy_P(z, 1);
    case MCSA_STUDENT:
        return gsl_cdf_tdist_P(z, law.shape);
    default:
        return fmin(1, fmax(0, ceil(z) / law.shape));
    }
}

TEST(each_law_has_its_distribution_function_with_either_source)
{
    enum { ROWS = 1000, COUNT = ROWS * MCSA_BLOCK };
    static const double points[] = {-6.5, -2.5, -0.9, -0.2, 0.1, 0.7, 1.5, 2.5, 6.5};
    double *x = MCSA_NEW(arena, double, COUNT);
    mcsa_source sources[] = {test_source("laws"), test_source("laws")};
    assert_ok(mcsa_source_use(&sources[1], "mt19937"));
    for (size_t s = 0; s < MCSA_COUNT(sources); s++)
        for (mcsa_family family = MCSA_NORMAL; family <= MCSA_INDEX; family++) {
            mcsa_law law = {family, 10, 2, 3};
            mcsa_draw(mcsa_stream_open(arena, sources[s], family, MCSA_BLOCK), law, ROWS, x);
            for (size_t j = 0; j < MCSA_COUNT(points); j++) {
                uint64_t below = 0;
                for (size_t i = 0; i < COUNT; i++)
                    below += x[i] < 10 + 2 * points[j];
                assert_binomial(below, COUNT, chance_below(law, points[j]));
            }
        }
}

/* The layers end near 3.9, so this reaches well into the part that rejection samples. */
TEST(the_normal_sampler_is_right_in_its_tails)
{
    enum { ROWS = 1 << 20, BINS_IN_ONE = 16, BINS = 12 * BINS_IN_ONE };
    uint64_t counts[BINS] = {0};
    mcsa_stream *stream = mcsa_stream_open(arena, test_source("tails"), 0, MCSA_BLOCK);
    for (size_t row = 0; row < ROWS; row++) {
        double x[MCSA_BLOCK];
        mcsa_draw(stream, mcsa_normal(BINS / 2.0, BINS_IN_ONE), 1, x);
        for (size_t p = 0; p < MCSA_BLOCK; p++)
            counts[x[p] < 0 ? 0 : x[p] >= BINS ? BINS - 1 : (int)x[p]]++;
    }
    uint64_t trials = (uint64_t)ROWS * MCSA_BLOCK, so_far = 0;
    double before = 0;
    for (size_t bin = 0; bin + 1 < BINS; bin++) {
        double below = gsl_cdf_ugaussian_P(((double)bin + 1 - BINS / 2.0) / BINS_IN_ONE);
        assert_binomial(counts[bin], trials, below - before);
        assert_binomial(so_far += counts[bin], trials, below);
        before = below;
    }
}

/* Two paths share each generator, and must be independent all the same. */
TEST(neighbouring_paths_and_steps_are_independent)
{
    enum { ROWS = 8192, PAIRS = ROWS * MCSA_BLOCK / 2 };
    double *x = MCSA_NEW(arena, double, 2 * (size_t)PAIRS);
    mcsa_stream *stream = mcsa_stream_open(arena, test_source("pairs"), 0, MCSA_BLOCK);
    mcsa_draw(stream, mcsa_normal(0, 1), ROWS, x);
    for (size_t gap = 1; gap <= 2 * (size_t)MCSA_BLOCK; gap *= 2) {
        uint64_t same_sign = 0, both_large = 0;
        for (size_t i = 0; i < 2 * (size_t)PAIRS; i++)
            if (!(i & gap)) {
                same_sign += x[i] * x[i + gap] > 0;
                both_large += fabs(x[i]) > 1 && fabs(x[i + gap]) > 1;
            }
        assert_binomial(same_sign, PAIRS, 0.5);
        assert_binomial(both_large, PAIRS, pow(2 * gsl_cdf_ugaussian_Q(1), 2));
    }
}

/* Without redrawing, the multiples of three here would get 3/8 of the draws, and not 1/3. */
TEST(a_large_index_is_even)
{
    enum { ROWS = 1000, COUNT = ROWS * MCSA_BLOCK };
    double *x = MCSA_NEW(arena, double, COUNT);
    mcsa_stream *stream = mcsa_stream_open(arena, test_source("index"), 0, MCSA_BLOCK);
    mcsa_draw(stream, (mcsa_law){MCSA_INDEX, 0, 1, 0x3p29}, ROWS, x);
    uint64_t multiples = 0;
    for (size_t i = 0; i < COUNT; i++)
        multiples += (uint64_t)x[i] % 3 == 0;
    assert_binomial(multiples, COUNT, 1.0 / 3);
}

TEST(an_alias_table_holds_exactly_its_weights)
{
    enum { MOST = 40 };
    mcsa_stream *cases = test_stream(arena, "weights");
    for (int trial = 0; trial < 2000; trial++) {
        size_t count = 1 + mcsa_next_index(cases, MOST);
        double weights[MOST], mass[MOST] = {0}, total = 0;
        mcsa_alias_column columns[MOST];
        for (size_t i = 0; i < count; i++) {
            bool zero = i > 0 && mcsa_next_index(cases, 3) == 0;
            total += weights[i] = zero ? 0 : pow(mcsa_next_uniform(cases), trial % 5 * 3);
        }
        mcsa_alias_build(count, weights, columns);
        for (size_t i = 0; i < count; i++) {
            mass[i] += fmin(1, columns[i].keep);
            mass[columns[i].alias] += 1 - fmin(1, columns[i].keep);
        }
        for (size_t i = 0; i < count; i++)
            assert_close(mass[i] / (double)count, weights[i] / total,
                         weights[i] > 0 ? MOST * 0x1p-52 : 0);
    }
}

TEST(impossible_laws_are_refused)
{
    assert_refused(mcsa_law_validate(mcsa_normal(0, -1)), "scale");
    assert_refused(mcsa_law_validate(mcsa_normal(NAN, 1)), "location");
    assert_refused(mcsa_law_validate(mcsa_law_of(MCSA_STUDENT, 0, 1)), "degrees of freedom");
}

TEST(each_law_has_the_mean_and_variance_of_the_tables)
{
    const struct {
        mcsa_family family;
        double shape, mean, variance;
    } standard[] = {{MCSA_CONSTANT, 0, 0, 0},
                    {MCSA_NORMAL, 0, 0, 1},
                    {MCSA_UNIFORM, 0, 0, 1 / 3.0},
                    {MCSA_SIGN, 0, 0, 1},
                    {MCSA_EXPONENTIAL, 0, 1, 1},
                    {MCSA_INDEX, 6, 2.5, 35 / 12.0},
                    {MCSA_INDEX, 1, 0, 0},
                    {MCSA_STUDENT, 2.5, 0, 5},
                    {MCSA_STUDENT, 1.5, 0, INFINITY},
                    {MCSA_STUDENT, 1, NAN, INFINITY},
                    {MCSA_STUDENT, 0.5, NAN, INFINITY},
                    {MCSA_CAUCHY, 0, NAN, INFINITY}};
    for (size_t i = 0; i < MCSA_COUNT(standard); i++) {
        mcsa_law law = {standard[i].family, -7, 3, standard[i].shape};
        double mean = mcsa_law_mean(law), variance = mcsa_law_variance(law);
        assert_ok(mcsa_law_validate(law));
        assert_true(isnan(standard[i].mean) ? isnan(mean) : mean == -7 + 3 * standard[i].mean);
        assert_close(1 / (1 + variance), 1 / (1 + 9 * standard[i].variance), 1e-15);
    }
}

TEST(a_law_is_refused_just_beyond_each_limit)
{
    const mcsa_law bad[] = {{MCSA_NORMAL, NAN, 1, 0}, {MCSA_NORMAL, 0, INFINITY, 0},
                            {MCSA_STUDENT, 0, 1, 0},  {MCSA_STUDENT, 0, 1, INFINITY},
                            {MCSA_INDEX, 0, 1, 0.5},  {MCSA_INDEX, 0, 1, 0x1p31 + 1}};
    for (size_t i = 0; i < MCSA_COUNT(bad); i++)
        assert_refused(mcsa_law_validate(bad[i]), "needs");
    assert_ok(mcsa_law_validate((mcsa_law){MCSA_INDEX, 0, 0, 0x1p31}));
}

TEST(a_law_moves_and_stretches_the_same_draws_with_either_source)
{
    enum { PATHS = 3, ROWS = 200, COUNT = PATHS * ROWS };
    for (int gsl = 0; gsl < 2; gsl++)
        for (mcsa_family family = MCSA_CONSTANT; family <= MCSA_INDEX; family++) {
            mcsa_source source = test_source("affine");
            assert_ok(mcsa_source_use(&source, gsl ? "taus113" : "SFC64"));
            assert_string_equal(mcsa_source_generator(source), gsl ? "taus113" : "sfc64");
            double z[COUNT], x[COUNT], shape = family == MCSA_INDEX ? 0x1.8p30 : 3;
            mcsa_draw(mcsa_stream_open(arena, source, 0, PATHS), (mcsa_law){family, 0, 1, shape},
                      ROWS, z);
            for (int scale = 1; scale <= 3; scale += 2) {
                mcsa_draw(mcsa_stream_open(arena, source, 0, PATHS),
                          (mcsa_law){family, 1, scale, shape}, ROWS, x);
                for (size_t i = 0; i < COUNT; i++)
                    assert_close(x[i], 1 + scale * z[i], 1e-14 * (1 + fabs(x[i])));
            }
        }
}

/* Equal weights whose shares round to just under 1 leave columns short, with no donor. */
TEST(rounding_never_gives_an_outcome_of_weight_zero_a_chance)
{
    enum { MOST = 60 };
    mcsa_stream *stream = test_stream(arena, "slivers");
    for (int trial = 0; trial < 2000; trial++) {
        size_t count = 3 + mcsa_next_index(stream, MOST - 3);
        double weights[MOST] = {0}, weight = mcsa_next_uniform(stream);
        mcsa_alias_column columns[MOST];
        for (size_t i = 1; i + 1 < count; i++)
            weights[i] = weight;
        mcsa_alias_build(count, weights, columns);
        for (size_t i = 0; i < count; i++)
            assert_true(columns[i].keep >= 1 || weights[columns[i].alias] > 0);
        assert_true(weights[mcsa_alias_pick(columns, count, 0)] > 0);
    }
}

TEST(no_scale_is_small_enough_to_give_heavy_tails_a_variance)
{
    assert_true(isinf(mcsa_law_variance((mcsa_law){MCSA_STUDENT, 0, 1e-200, 2})));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(each_law_has_its_distribution_function_with_either_source),
        UNIT(the_normal_sampler_is_right_in_its_tails),
        UNIT(neighbouring_paths_and_steps_are_independent),
        UNIT(a_large_index_is_even),
        UNIT(an_alias_table_holds_exactly_its_weights),
        UNIT(impossible_laws_are_refused),
        UNIT(each_law_has_the_mean_and_variance_of_the_tables),
        UNIT(a_law_is_refused_just_beyond_each_limit),
        UNIT(a_law_moves_and_stretches_the_same_draws_with_either_source),
        UNIT(rounding_never_gives_an_outcome_of_weight_zero_a_chance),
        UNIT(no_scale_is_small_enough_to_give_heavy_tails_a_variance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
