/* Each family of tests, on made-up observations just inside and just outside its threshold.
 *
 * The thresholds are for the level 1e-9. They were worked out apart from our code, in exact
 * rational or 60-digit arithmetic, from the definitions of the laws. */
#include <float.h>
#include <math.h>

#include "check/exact.h"
#include "check/statistical.h"
#include "tests/support/testing.h"

enum { CELLS = 7, TRIALS = 1000, NORMAL_DRAWS = 200, BOUNDED_DRAWS = 500 };

static const double RATE = 0.3, HAIR = 1e-6;
static const double NORMAL_POINT = 6.1094102048693975, POWER_POINT = 1.2815515655446008;

/* One observation, and the way to judge it. */
typedef struct trial {
    void (*judge)(mcsa_check *check, const struct trial *trial);
    double observed;
    mcsa_relation relation;
    size_t cell; /* where the observation goes, among cells that agree with the claim */
} trial;

static const trial *current;

static void check_current(mcsa_check *check)
{
    mcsa_support(check, "trial", "");
    current->judge(check, current);
    mcsa_control(check, "wrong", "");
    mcsa_expect(check, "one", 2, MCSA_EQUAL, 1, 0);
}

static mcsa_evidence evidence_of(mcsa_arena *arena, trial trial)
{
    static const mcsa_claim_table table = {0};
    static const mcsa_claim claim = {.id = "made-up", .check = check_current};
    mcsa_settings settings = {test_source("run"), 1, NULL};
    mcsa_result result;
    current = &trial;
    assert_ok(mcsa_run_check(arena, &table, &claim, settings, &result));
    current = NULL;
    mcsa_evidence evidence = result.arms[0].evidence[0];
    assert_int_equal(result.verdict, evidence.rejected ? MCSA_FAILED : MCSA_HOLDS);
    return evidence;
}

static bool rejects(mcsa_arena *arena, trial trial, double observed)
{
    trial.observed = observed;
    return evidence_of(arena, trial).rejected;
}

/* The trial passes from `lowest` to `highest`, and fails one `step` beyond either. */
static void assert_accepts_just(mcsa_arena *arena, trial trial, double lowest, double highest,
                                double step)
{
    assert_true(rejects(arena, trial, lowest - step));
    assert_false(rejects(arena, trial, lowest));
    assert_false(rejects(arena, trial, highest));
    assert_true(rejects(arena, trial, highest + step));
}

static void judge_count(mcsa_check *check, const trial *trial)
{
    mcsa_test_rate(check, "count", (uint64_t)trial->observed, TRIALS, trial->relation, RATE);
}

TEST(a_count_is_rejected_just_where_its_binomial_tail_is_below_the_level)
{
    assert_accepts_just(arena, (trial){.judge = judge_count}, 214, 391, 1);

    trial at_most = {.judge = judge_count, .relation = MCSA_AT_MOST};
    assert_false(rejects(arena, at_most, 0));
    assert_false(rejects(arena, at_most, 389));
    assert_true(rejects(arena, at_most, 390));

    trial at_least = {.judge = judge_count, .relation = MCSA_AT_LEAST};
    assert_false(rejects(arena, at_least, TRIALS));
    assert_false(rejects(arena, at_least, 216));
    assert_true(rejects(arena, at_least, 215));
}

TEST(a_count_reports_its_p_value_interval_and_power)
{
    mcsa_evidence edge = evidence_of(arena, (trial){.judge = judge_count, .observed = 391});
    assert_close(edge.p_value, 2 * 5.342125029326842e-10, 1e-18);
    assert_close(edge.departure, 0.091, 1e-15);
    assert_close(edge.detects, (NORMAL_POINT + POWER_POINT) / sqrt(4000) + 0.002, 1e-9);
    assert_close(edge.surely_detects, (sqrt(log(2e9)) + sqrt(log(1e9))) / sqrt(2000), 1e-12);

    mcsa_evidence middle = evidence_of(arena, (trial){.judge = judge_count, .observed = 300});
    assert_close(middle.low, 0.27172111212914446, 1e-10);
    assert_close(middle.high, 0.32946167869736187, 1e-10);
}

static void judge_counts(mcsa_check *check, const trial *trial)
{
    uint64_t counts[CELLS];
    double rates[CELLS];
    for (size_t i = 0; i < CELLS; i++) {
        counts[i] = i == trial->cell ? (uint64_t)trial->observed : 100 * (i + 1);
        rates[i] = i == trial->cell ? RATE : 0.1 * (double)(i + 1);
    }
    mcsa_test_rates(check, "counts", CELLS, counts, TRIALS, rates);
}

TEST(every_cell_of_counts_is_judged_at_its_share_of_the_level)
{
    for (size_t cell = 0; cell < CELLS; cell++)
        assert_accepts_just(arena, (trial){.judge = judge_counts, .cell = cell}, 210, 395, 1);
}

/* The claimed law has mean 5 and sd 2. What is observed is a z-score. */
static void judge_normal_mean(mcsa_check *check, const trial *trial)
{
    mcsa_moments sample = {NORMAL_DRAWS, 5 + 2 * trial->observed / sqrt(NORMAL_DRAWS), 1};
    mcsa_test_normal_mean(check, "mean", sample, 5, 4);
}

TEST(a_normal_mean_is_rejected_just_beyond_its_quantile)
{
    trial mean = {.judge = judge_normal_mean};
    assert_accepts_just(arena, mean, HAIR - NORMAL_POINT, NORMAL_POINT - HAIR, 2 * HAIR);
    assert_true(rejects(arena, mean, NAN));

    mcsa_evidence evidence = evidence_of(arena, mean);
    assert_close(evidence.detects, (NORMAL_POINT + POWER_POINT) / sqrt(NORMAL_DRAWS), 1e-9);
    assert_close(evidence.surely_detects, (NORMAL_POINT + 5.9978070150) / sqrt(NORMAL_DRAWS), 1e-9);
    assert_close(evidence.high - evidence.low, 4 * 1.9599639845 / sqrt(NORMAL_DRAWS), 1e-9);
}

/* What is observed is the mean square over the claimed variance, 4. A quarter of the variance comes
 * from a sample mean that is off by 1. */
static void judge_normal_variance(mcsa_check *check, const trial *trial)
{
    mcsa_moments sample = {NORMAL_DRAWS, 6, NORMAL_DRAWS * (4 * trial->observed - 1)};
    mcsa_test_normal_variance(check, "variance", sample, 5, 4);
}

TEST(a_normal_variance_is_rejected_just_beyond_its_chi_square_quantiles)
{
    const double lowest = 0.5044175213446996, highest = 1.7366586534764428;
    trial variance = {.judge = judge_normal_variance, .observed = 1};
    assert_accepts_just(arena, variance, lowest + HAIR, highest - HAIR, 2 * HAIR);
    assert_true(rejects(arena, variance, NAN));

    mcsa_evidence evidence = evidence_of(arena, variance);
    assert_close(evidence.detects, 1.1301052385984447 / lowest - 1, HAIR);
    assert_close(evidence.low, 4 / 1.2052894775315546, 1e-9);
    assert_close(evidence.high, 4 / 0.8136399125092314, 1e-9);
}

/* The cell's law has sd 2, and stays within 3 sd of its mean. What is observed is a shift in sds.
 */
static void judge_cells_of_means(mcsa_check *check, const trial *trial, size_t cells)
{
    mcsa_moments samples[CELLS];
    mcsa_bounded_law laws[CELLS];
    for (size_t i = 0; i < cells; i++) {
        bool chosen = i == trial->cell;
        laws[i] = (mcsa_bounded_law){(double)i, chosen ? 4 : 9, chosen ? 6 : 3};
        samples[i] =
            (mcsa_moments){BOUNDED_DRAWS, (double)i + (chosen ? 2 * trial->observed : 0), 1};
    }
    mcsa_test_bounded_means(check, "means", cells, samples, laws);
}

static void judge_bounded_mean(mcsa_check *check, const trial *trial)
{
    judge_cells_of_means(check, trial, 1);
}

static void judge_bounded_means(mcsa_check *check, const trial *trial)
{
    judge_cells_of_means(check, trial, CELLS);
}

TEST(a_bounded_mean_is_rejected_just_where_bernsteins_bound_is_below_the_level)
{
    const double alone = 0.33863732744797476 - HAIR, shared = 0.3559696709353021 - HAIR;
    assert_accepts_just(arena, (trial){.judge = judge_bounded_mean}, -alone, alone, 2 * HAIR);
    for (size_t cell = 0; cell < CELLS; cell++) {
        trial means = {.judge = judge_bounded_means, .cell = cell};
        assert_accepts_just(arena, means, -shared, shared, 2 * HAIR);
        assert_true(rejects(arena, means, NAN));

        /* The weakest cell sets the power: the threshold, and then a margin for the miss. */
        mcsa_evidence evidence = evidence_of(arena, means);
        assert_close(evidence.detects, 0.5043, 1e-4);
        assert_close(evidence.surely_detects, 0.7699, 1e-4);
    }
}

/* What is observed is an error, in units of 2^-52. Ten operations on numbers up to 4 allow 40. */
static void judge_rounding(mcsa_check *check, const trial *trial)
{
    double observed[CELLS], expected[CELLS];
    for (size_t i = 0; i < CELLS; i++)
        observed[i] = expected[i] = 1 + (double)i / 8;
    observed[trial->cell] += trial->observed * DBL_EPSILON;
    mcsa_expect_all(check, "entries", CELLS, observed, trial->relation, expected,
                    mcsa_rounding(10, -4));
}

TEST(every_entry_of_an_identity_is_held_to_its_rounding_bound)
{
    for (size_t cell = 0; cell < CELLS; cell++) {
        trial entry = {.judge = judge_rounding, .cell = cell};
        assert_accepts_just(arena, entry, -40, 40, 1);
        assert_true(rejects(arena, entry, NAN));

        entry.relation = MCSA_AT_MOST;
        assert_false(rejects(arena, entry, -1e9));
        assert_true(rejects(arena, entry, 41));
        assert_true(rejects(arena, entry, NAN));

        entry.relation = MCSA_AT_LEAST;
        assert_false(rejects(arena, entry, 1e9));
        assert_true(rejects(arena, entry, -41));
    }
}

/* A large error within a large tolerance must not hide a small one beyond a small tolerance. */
static void judge_mixed_tolerances(mcsa_check *check, const trial *trial)
{
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    mcsa_worst_offer(&worst, 50, 0, 100);
    mcsa_worst_offer(&worst, trial->observed, 0, 1);
    mcsa_worst_offer(&worst, 70, 0, 100);
    mcsa_expect_worst(check, "mixed", worst);
}

static void judge_with_tolerance(mcsa_check *check, const trial *trial)
{
    mcsa_expect(check, "one", 1, MCSA_EQUAL, 1, trial->observed);
}

TEST(each_comparison_has_its_own_finite_tolerance)
{
    assert_accepts_just(arena, (trial){.judge = judge_mixed_tolerances}, -1, 1, HAIR);
    assert_false(rejects(arena, (trial){.judge = judge_with_tolerance}, 0));
    assert_true(rejects(arena, (trial){.judge = judge_with_tolerance}, INFINITY));
    assert_true(rejects(arena, (trial){.judge = judge_with_tolerance}, NAN));
}

static void judge_sample_sizes(mcsa_check *check, const trial *trial)
{
    const uint64_t sizes[] = {
        mcsa_samples_for_mean(check, 0.01),
        mcsa_samples_for_rates(check, 0.01, 1),
        mcsa_samples_for_rates(check, 0.01, CELLS),
        mcsa_samples_for_bounded_means(check, 0.5043, 3, CELLS),
    };
    mcsa_expect(check, "size", (double)sizes[trial->cell], MCSA_EQUAL, trial->observed, 0);
}

TEST(sample_sizes_are_those_of_the_level_and_power)
{
    const double sizes[] = {546264, 136966, 148408, BOUNDED_DRAWS};
    for (size_t i = 0; i < MCSA_COUNT(sizes); i++) {
        trial size = {.judge = judge_sample_sizes, .cell = i};
        assert_close(evidence_of(arena, size).observed, sizes[i], 1);
    }
}

TEST(a_run_is_wrong_by_chance_at_most_once_in_a_million)
{
    assert_close(MCSA_RUN_RATE, 1e-6, 1e-20);
}

TEST(a_test_reports_its_departure_its_interval_and_its_place_in_the_null_law)
{
    mcsa_evidence count = evidence_of(arena, (trial){judge_count, .observed = 1});
    assert_true(count.exact_null && count.has_interval);
    assert_close(count.at_most, pow(0.7, TRIALS) * (1 + TRIALS * 0.3 / 0.7), 1e-160);
    count = evidence_of(arena, (trial){judge_count, .observed = 300});
    assert_close(count.at_most - count.below, 1 / sqrt(2 * M_PI * TRIALS * 0.21), 2e-5);

    for (mcsa_relation bound = MCSA_AT_MOST; bound <= MCSA_AT_LEAST; bound++)
        for (int excess = -20; excess <= 20; excess += 40) {
            count = evidence_of(arena, (trial){judge_count, 300 + excess, .relation = bound});
            assert_int_equal(count.relation, bound);
            assert_close(count.departure, (excess > 0) == (bound == MCSA_AT_MOST) ? 0.02 : 0,
                         1e-15);
        }

    mcsa_evidence mean = evidence_of(arena, (trial){judge_normal_mean, .observed = -POWER_POINT});
    assert_true(mean.exact_null && mean.has_interval);
    assert_close(mean.below, 0.1, 1e-12);
    assert_close(mean.at_most, 0.1, 1e-12);
    assert_close(mean.departure, POWER_POINT / sqrt(NORMAL_DRAWS), 1e-12);
    assert_close((mean.low + mean.high) / 2, mean.observed, 1e-12);

    for (int wide = 0; wide < 2; wide++) {
        trial variance = {judge_normal_variance, .observed = wide ? 1.25 : 0.8};
        assert_close(evidence_of(arena, variance).departure, 0.25, 1e-12);
    }
}

TEST(of_many_cells_the_furthest_is_reported_even_where_every_p_value_is_one)
{
    for (size_t cell = 0; cell < CELLS; cell++) {
        for (int count = 298; count <= 302; count += 4) {
            mcsa_evidence worst = evidence_of(arena, (trial){judge_counts, count, .cell = cell});
            assert_close(worst.p_value, 1, 0);
            assert_close(worst.observed, count / 1000.0, 0);
            assert_close(worst.departure, 0.002, 1e-15);
        }
    }
}

static void judge_two_rates(mcsa_check *check, const trial *trial)
{
    (void)trial;
    mcsa_test_rates(check, "counts", 2, (uint64_t[]){520, 8}, TRIALS, (double[]){0.5, 0.001});
}

TEST(the_least_likely_cell_is_reported_with_the_largest_departure_of_any)
{
    mcsa_evidence worst = evidence_of(arena, (trial){.judge = judge_two_rates});
    assert_close(worst.observed, 0.008, 0);
    assert_close(worst.departure, 0.02, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_count_is_rejected_just_where_its_binomial_tail_is_below_the_level),
        UNIT(a_count_reports_its_p_value_interval_and_power),
        UNIT(every_cell_of_counts_is_judged_at_its_share_of_the_level),
        UNIT(a_normal_mean_is_rejected_just_beyond_its_quantile),
        UNIT(a_normal_variance_is_rejected_just_beyond_its_chi_square_quantiles),
        UNIT(a_bounded_mean_is_rejected_just_where_bernsteins_bound_is_below_the_level),
        UNIT(every_entry_of_an_identity_is_held_to_its_rounding_bound),
        UNIT(each_comparison_has_its_own_finite_tolerance),
        UNIT(sample_sizes_are_those_of_the_level_and_power),
        UNIT(a_run_is_wrong_by_chance_at_most_once_in_a_million),
        UNIT(a_test_reports_its_departure_its_interval_and_its_place_in_the_null_law),
        UNIT(of_many_cells_the_furthest_is_reported_even_where_every_p_value_is_one),
        UNIT(the_least_likely_cell_is_reported_with_the_largest_departure_of_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
