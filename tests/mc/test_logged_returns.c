#include "mc/logged_returns.h"
#include "tests/mdp/models.h"

enum { PAIRS = 7, EPISODES = 30, LONGEST = 6 };

/* Each episode's sum of returns and their number, by pair. */
typedef struct {
    double sum[PAIRS][EPISODES], count[PAIRS][EPISODES];
} totals;

static void add_plainly(totals *all, size_t number, const mcsa_logged_returns *log,
                        const mcsa_visit *episode, size_t length)
{
    for (size_t t = 0; t < length; t++) {
        size_t pair = episode[t].pair;
        if (log->rule == MCSA_FIRST_VISIT && all->count[pair][number] > 0)
            continue;
        all->count[pair][number]++;
        for (size_t later = t; later < length; later++)
            all->sum[pair][number] += pow(log->gamma, (double)(later - t)) * episode[later].reward;
    }
}

static void assert_is_the_ratio(mcsa_logged_pair pair, const double *sum, const double *count)
{
    double n = 0, sums = 0, visits = 0, squares = 0;
    for (size_t i = 0; i < EPISODES; i++) {
        n += count[i] > 0;
        sums += sum[i];
        visits += count[i];
    }
    for (size_t i = 0; i < EPISODES; i++)
        squares += pow(sum[i] - sums / visits * count[i], 2);
    assert_int_equal(pair.episodes, n);
    assert_int_equal(pair.visits, visits);
    if (n >= 2) {
        assert_close(pair.estimate, sums / visits, 1e-12);
        assert_close(mcsa_logged_standard_error(pair), sqrt(n / (n - 1) * squares) / visits, 1e-12);
    }
}

TEST(the_estimate_and_its_error_are_those_of_a_ratio)
{
    mcsa_stream *stream = test_stream(arena, "episodes");
    for (int trial = 0; trial < 20; trial++) {
        mcsa_logged_returns log = {arena, 0.8,
                                   .rule = trial % 2 ? MCSA_EVERY_VISIT : MCSA_FIRST_VISIT};
        totals all = {0};
        for (size_t number = 0; number < EPISODES; number++) {
            mcsa_visit episode[LONGEST];
            size_t length = mcsa_next_index(stream, LONGEST + 1);
            for (size_t t = 0; t < length; t++)
                episode[t] = (mcsa_visit){mcsa_next_index(stream, mcsa_min(PAIRS, number + 1)),
                                          mcsa_next(stream, mcsa_normal(-1, 1))};
            assert_ok(mcsa_logged_add(&log, episode, length));
            add_plainly(&all, number, &log, episode, length);
        }
        for (size_t pair = 0; pair < mcsa_min(PAIRS, log.count); pair++)
            assert_is_the_ratio(log.pairs[pair], all.sum[pair], all.count[pair]);
    }
}

static double error_of(mcsa_arena *arena, size_t count, const double *returns)
{
    mcsa_logged_returns log = {arena, .gamma = 1};
    for (size_t i = 0; i < count; i++)
        assert_ok(mcsa_logged_add(&log, &(mcsa_visit){0, returns[i]}, 1));
    return mcsa_logged_standard_error(log.pairs[0]);
}

TEST(a_spread_within_rounding_gives_no_error_at_any_scale)
{
    for (int power = -60; power <= 60; power += 30) {
        double x = -ldexp(1, power);
        assert_true(isnan(error_of(arena, 1, &x)));
        assert_true(isnan(error_of(arena, 2, (double[]){x, x * (1 + 0x1.8p-44)})));
        assert_close(error_of(arena, 2, (double[]){x, x * (1 + 0x1.8p-43)}), -x * 0x1.8p-44,
                     -x * 1e-16);
    }
    assert_true(isnan(error_of(arena, 2, (double[]){0, 0})));
}

TEST(rewards_that_overflow_are_refused)
{
    mcsa_logged_returns log = {arena, .gamma = 1};
    assert_ok(mcsa_logged_add(&log, &(mcsa_visit){0, 1e300}, 1));
    assert_refused(mcsa_logged_add(&log, &(mcsa_visit){0, -1e300}, 1), "too large");
}

static mcsa_status log_two_episodes(mcsa_arena *arena, double *answer)
{
    mcsa_logged_returns log = {arena, .gamma = 1};
    MCSA_TRY(mcsa_logged_add(&log, (mcsa_visit[]){{0, 1}, {5, 2}}, 2));
    *answer = log.pairs[0].estimate;
    return mcsa_ok();
}

TEST(a_lack_of_memory_is_reported)
{
    assert_survives_lack_of_memory(log_two_episodes);
}

TEST(an_episode_leaves_no_rounding_error_in_the_next)
{
    mcsa_logged_returns log = {arena, .gamma = 1};
    const double rewards[] = {0x1p60, -0x1p60, 3};
    for (size_t i = 0; i < MCSA_COUNT(rewards); i++)
        assert_ok(mcsa_logged_add(&log, &(mcsa_visit){0, rewards[i]}, 1));
    assert_close(log.pairs[0].estimate, 1, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_estimate_and_its_error_are_those_of_a_ratio),
        UNIT(a_spread_within_rounding_gives_no_error_at_any_scale),
        UNIT(rewards_that_overflow_are_refused),
        UNIT(a_lack_of_memory_is_reported),
        UNIT(an_episode_leaves_no_rounding_error_in_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
