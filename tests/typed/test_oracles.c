/* The two exact oracles share no arithmetic, so each tests the other, on random recursions. */
#include "tests/support/testing.h"
#include "typed/exact/oracles.h"
#include "typed/language/language.h"
#include "typed/sampled/simulator.h"

enum { CASES = 40, STEPS = 5 };

static const char *pick(mcsa_stream *stream, const char *const *choices, size_t count)
{
    return choices[mcsa_next_index(stream, count)];
}

#define ONE_OF(...)                                                                                \
    pick(stream, (const char *[]){__VA_ARGS__}, MCSA_COUNT(((const char *[]){__VA_ARGS__})))

static const char *random_factor(mcsa_stream *stream)
{
    return ONE_OF("1/k", "(1 - 1/(k + 1))", "-0.5", "x", "x/sqrt(k)", "exp(x)", "if(x > 0, k, 2)",
                  "mod(k, 2)", "(x == 1 or k < 3)");
}

static mcsa_instance *read_text(mcsa_arena *arena, const char *text)
{
    mcsa_listings found;
    mcsa_instance *instance;
    assert_ok(mcsa_listings_read(arena, "test.mcsa", (mcsa_bytes){text, strlen(text)}, &found));
    assert_ok(mcsa_instance_read(arena, found.listings, NULL, &instance));
    return instance;
}

static mcsa_window_mean exact_mean(mcsa_arena *arena, const char *text,
                                   mcsa_status (*oracle)(const mcsa_system *, mcsa_exact_means *))
{
    static const uint64_t last = STEPS;
    mcsa_instance *instance = read_text(arena, text);
    mcsa_window_mean span = {0};
    mcsa_exact_means means = {
        1, 1, &last, {instance->statements[0].subject}, .budget = 1e9, .spans = {&span}};
    assert_ok(oracle(instance->system, &means));
    assert_non_null(means.method);
    return span;
}

TEST(the_moments_and_the_law_agree)
{
    mcsa_stream *stream = test_stream(arena, "recursions");
    for (int i = 0; i < CASES; i++) {
        MCSA_SCRATCH(scratch);
        const char *text = mcsa_format(&scratch, "x ~ %s\nu[1] ~ choice(1, 2)\nv[1] = u - 3\n",
                                       ONE_OF("sign()", "bernoulli(1/k)", "choice(0, 1, 0.3)"));
        for (int line = 0; line < 2; line++) {
            const char *own = random_factor(stream), *other = random_factor(stream);
            text = mcsa_format(&scratch, "%s%c[k+1] = %s*u - %s*v + %s\n", text, "uv"[line], own,
                               other, random_factor(stream));
        }
        text = mcsa_format(&scratch, "%sclaim E[%s] -> 0", text,
                           ONE_OF("u*v", "(u - x)^3", "k*v^4 + u"));
        mcsa_window_mean moments = exact_mean(&scratch, text, mcsa_close_moments);
        mcsa_window_mean law = exact_mean(&scratch, text, mcsa_follow_law);
        assert_close(moments.last, law.last, 1e-10 * (moments.magnitude + law.magnitude));
    }
}

TEST(the_moments_of_continuous_laws)
{
    static const struct {
        const char *law;
        double fourth_moment;
    } cases[] = {
        {"normal(1, 2)", 73}, {"uniform(-1, 2)", 2.2}, {"exponential(2)", 384}, {"t(6)", 13.5}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const char *text = mcsa_format(arena, "x ~ %s\nclaim E[x^4] -> 0", cases[i].law);
        assert_close(exact_mean(arena, text, mcsa_close_moments).last, cases[i].fourth_moment,
                     1e-10);
    }
}

enum { LONG_RUN = 600 };

static void run_and_keep(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    mcsa_run_to(runner, LONG_RUN + 1);
    *(double *)context = mcsa_state_row(runner, 0)[block->count - 1];
}

/* Merging passes, and computing coefficients ahead, must not change a bit. */
TEST(an_update_rounds_as_written)
{
    const char *text =
        "w[1] = 0.3\na = 1/(k + 2)\n"
        "w[k+1] = if(mod(k, 3) == 0 and not w > 9, w - a*(w*w - sqrt(k)), (w + k)/k - a)";
    double simulated, w = 0.3;
    mcsa_path_job job = {3, .run = run_and_keep, .context = &simulated};
    assert_ok(mcsa_run_paths(read_text(arena, text)->system, test_source("none"), job));
    for (int k = 1; k <= LONG_RUN; k++) {
        double a = 1.0 / (k + 2);
        w = k % 3 == 0 && w <= 9 ? w - a * (w * w - sqrt(k)) : (w + k) / k - a;
    }
    assert_close(simulated, w, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_moments_and_the_law_agree),
        UNIT(the_moments_of_continuous_laws),
        UNIT(an_update_rounds_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
