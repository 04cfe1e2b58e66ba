/* Which states are found to take few values. */
#include "tests/typed/trials.h"
#include "typed/exact/recursion.h"

static void translate(void *context)
{
    mcsa_recursion *r = context;
    *r = mcsa_recursion_of(r->algebra, r->system, NULL);
}

static size_t finite_states(mcsa_arena *arena, const char *block, const char *f)
{
    mcsa_recursion r = {.system = question_of(arena, block, f, 1).system};
    r.algebra = mcsa_algebra_open(arena, mcsa_names_needed(r.system), 1e8);
    assert_true(mcsa_attempt(r.algebra, translate, &r));
    size_t count = 0;
    for (size_t i = 0; i < r.state_count; i++)
        count += r.states[i].is_finite;
    return count;
}

TEST(a_state_is_finite_if_it_has_few_plain_values)
{
    static const struct {
        const char *block;
        size_t finite;
    } cases[] = {{"x[1] = 0\nx[k+1] = sin(sin(1))", 1},
                 {"x[1] = 0\nx[k+1] = sin(sin(sin(1)))", 0},
                 {"x[1] = 0\nx[k+1] = k < 2", 0},
                 {"x[1] = 0\nx[k+1] = x*k", 0},
                 {"x[1] = 0\nx[k+1] ~ bernoulli(1/k)", 1},
                 {"z ~ uniform(0, 1)\nx[1] = 0\nx[k+1] ~ bernoulli(z)", 0},
                 {"b ~ bernoulli(x)\nx[1] = 0\nx[k+1] = x + b", 1},
                 {"y[1] = 0\ny[k+1] = y + 1\nx[1] = 0\nx[k+1] ~ bernoulli(1/(1 + y))", 1},
                 {"x[1] = 0\nx[k+1] = y\ny[1] = 1\ny[k+1] = x", 2}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        if (finite_states(arena, cases[i].block, "x") != cases[i].finite)
            fail_msg("%s", cases[i].block);
}

static size_t finite_coins(mcsa_arena *arena, const char *lines, int count)
{
    const char *sum = mcsa_format(arena, "%s0", repeated(arena, "c@ + ", count));
    return finite_states(arena, repeated(arena, lines, count), sum);
}

/* Otherwise they are split into cases while those are at most 32, which is so for five. */
TEST(more_than_eight_coins_are_left_whole_if_they_enter_linearly)
{
    static const char linear[] = "b@ ~ bernoulli(1/3)\nc@[1] = 0\nc@[k+1] = b@*(1 - c@)\n";
    static const char squared[] = "c@[1] = 0\nc@[k+1] = 1 - c@^3\n";
    static const char product[] = "c@[1] = 1\nd@[1] = -1\nc@[k+1] = c@*d@\nd@[k+1] = d@\n";
    assert_int_equal(finite_coins(arena, linear, 8), 5);
    assert_int_equal(finite_coins(arena, linear, 9), 0);
    assert_int_equal(finite_coins(arena, squared, 9), 9);
    assert_int_equal(finite_coins(arena, product, 9), 18);
    for (int count = 8; count <= 9; count++) {
        const char *mixed =
            mcsa_format(arena, "x[1] = 1\nx[k+1] = x^3\n%s", repeated(arena, linear, count));
        const char *sum = mcsa_format(arena, "%sx", repeated(arena, "c@ + ", count));
        assert_int_equal(finite_states(arena, mixed, sum), count == 8 ? 6 : 1);
    }
}

/* Eight signs have 256 outcomes. The last draw adds one more, where all of them are 1. */
TEST(a_step_may_have_256_outcomes)
{
    const char *signs = repeated(arena, "b@ ~ sign()\n", 8), *sum = repeated(arena, "b@ + ", 8);
    const char *block = mcsa_format(arena, "%sx[1] = 0\nx[k+1] = %s0", signs, sum);
    assert_int_equal(finite_states(arena, block, "x"), 1);
    block = mcsa_format(arena, "%sc ~ sign()\nx[1] = 0\nx[k+1] = %sc*(%s0 == 8)", signs, sum, sum);
    assert_int_equal(finite_states(arena, block, "x"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_state_is_finite_if_it_has_few_plain_values),
        UNIT(more_than_eight_coins_are_left_whole_if_they_enter_linearly),
        UNIT(a_step_may_have_256_outcomes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
