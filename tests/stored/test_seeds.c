/* A seed keeps its numbers. The digests are those of the released library, version 0.2.0. */
#include <inttypes.h>

#include "mc/learner.h"
#include "stats/correlogram.h"
#include "tests/mdp/models.h"

/* FNV-1a */
static void digest(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
}

static void assert_released(uint64_t hash, uint64_t released)
{
#ifdef MCSA_NO_CINZ
    skip();
#endif
    if (hash != released)
        fail_msg("the digest is 0x%016" PRIx64, hash);
}

TEST(every_law_draws_the_same_numbers_in_blocks_of_any_width)
{
    enum { COUNT = 30000 };
    const size_t widths[] = {1, 5, 16, MCSA_BLOCK};
    double *x = doubles(arena, COUNT);
    uint64_t hash = 1;
    for (size_t i = 0; i < MCSA_COUNT(widths); i++) {
        mcsa_stream *stream = mcsa_stream_open(arena, mcsa_source_seeded(7), i, widths[i]);
        for (mcsa_family family = MCSA_CONSTANT; family <= MCSA_INDEX; family++) {
            mcsa_law law = {family, -1, 2, family == MCSA_INDEX ? 0x1.8p30 : 3};
            for (int part = 0; part < (family == MCSA_NORMAL ? 40 : 1); part++) {
                mcsa_draw(stream, law, COUNT / widths[i], x);
                digest(&hash, x, COUNT * sizeof *x);
            }
        }
    }
    assert_released(hash, 0xf05c4ea8ed0d07da);
}

TEST(gsl_s_generators_give_the_same_words)
{
    const char *const names[] = {"mt19937", "ranlxs0"};
    uint64_t hash = 1, words[300];
    for (size_t i = 0; i < MCSA_COUNT(names); i++) {
        mcsa_source source = mcsa_source_seeded(7);
        assert_ok(mcsa_source_use(&source, names[i]));
        mcsa_draw_words(mcsa_stream_open(arena, source, 5, 3), 100, words);
        digest(&hash, words, sizeof words);
    }
    assert_released(hash, 0x4ba0d569036adabb);
}

static void digest_learning(mcsa_arena *arena, uint64_t *hash, const mcsa_mdp *mdp,
                            mcsa_learning_plan plan)
{
    mcsa_learner learner;
    assert_ok(
        mcsa_learner_open(arena, sampler_of(arena, mdp), plan, mcsa_source_seeded(7), &learner));
    while (!learner.finished) {
        assert_ok(mcsa_learner_advance(&learner));
        assert_ok(mcsa_learner_conclude(&learner));
        digest(hash, &learner.episodes, sizeof learner.episodes);
        digest(hash, &learner.rewards, sizeof learner.rewards);
        digest(hash, &learner.progress, sizeof learner.progress);
        digest(hash, learner.returns.q, mdp->shape.pairs * sizeof(double));
        digest(hash, learner.greedy.probability, mdp->shape.pairs * sizeof(double));
        digest(hash, learner.tied, mdp->shape.pairs * sizeof(bool));
    }
}

TEST(each_method_learns_the_same_at_every_stage)
{
    uint64_t hash = 1;
    for (mcsa_method method = MCSA_RACING; method <= MCSA_MC_CONTROL; method++) {
        mcsa_mdp *mdp;
        assert_ok(mcsa_mdp_random(arena, mcsa_source_seeded(7), 12, 4, 3, 0.7, &mdp));
        mdp->reward_noise = mcsa_law_of(MCSA_SIGN, 0, method == MCSA_MC_BASIC ? 30 : 0.5);
        digest_learning(arena, &hash, mdp, mcsa_usual_plan(method, mdp->gamma, 3));
    }
    assert_released(hash, 0x1c7da82dcac948ec);
}

TEST(ties_among_many_actions_are_broken_the_same_way)
{
    uint64_t hash = 1;
    mcsa_mdp *mdp;
    assert_ok(mcsa_mdp_random(arena, mcsa_source_seeded(7), 2, 70, 2, 0.5, &mdp));
    mcsa_control_plan control = {0.5, 1, .start = MCSA_START_ANY_STATE, .untried = INFINITY};
    digest_learning(arena, &hash, mdp,
                    (mcsa_learning_plan){MCSA_MC_CONTROL, control, .episodes = 200});
    assert_released(hash, 0x6c999f30a93d021f);
}

TEST(a_correlated_series_gets_the_same_correlogram)
{
    mcsa_stream *stream = mcsa_stream_open(arena, mcsa_source_seeded(7), 0, 1);
    uint64_t hash = 1;
    for (int series = 0; series < 400; series++) {
        mcsa_batches batches = {0};
        mcsa_correlogram found;
        double x = 0, memory = series % 40 == 0 ? 0.999 : series / 1000.0;
        for (int t = 0; t < (series % 4 ? 5 + series / 4 : 3000); t++) {
            x = memory * x + mcsa_next_uniform(stream) - 0.5;
            mcsa_batches_add(&batches, 1, &x, 1e6);
        }
        mcsa_correlogram_of(&batches, series % 3 ? 0.085 : 0.06, &found);
        digest(&hash, found.covariance, found.lags * sizeof(double));
    }
    assert_released(hash, 0xaed7b7fea12b28d0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_law_draws_the_same_numbers_in_blocks_of_any_width),
        UNIT(gsl_s_generators_give_the_same_words),
        UNIT(each_method_learns_the_same_at_every_stage),
        UNIT(ties_among_many_actions_are_broken_the_same_way),
        UNIT(a_correlated_series_gets_the_same_correlogram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
