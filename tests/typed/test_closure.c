/* Which moments and modes are found, and at what point the search gives up. */
#include "tests/typed/trials.h"
#include "typed/exact/recursion.h"

typedef struct {
    question q;
    size_t most;
    mcsa_algebra *algebra;
    mcsa_recursion recursion;
    mcsa_expr f;
    mcsa_closure closure;
    mcsa_modes modes;
} search;

static void translate(void *context)
{
    search *s = context;
    s->recursion = mcsa_recursion_of(s->algebra, s->q.system, NULL);
    s->f = mcsa_node_expression(&s->recursion, *s->q.means.targets);
}

static search *search_of(mcsa_arena *arena, const char *block, const char *f, uint64_t steps)
{
    search *s = MCSA_NEW(arena, search, 1);
    *s = (search){question_of(arena, block, f, steps), .most = 2000};
    s->algebra = mcsa_algebra_open(arena, mcsa_names_needed(s->q.system), 1e8);
    assert_true(mcsa_attempt(s->algebra, translate, s));
    return s;
}

static void open_closure(void *context)
{
    search *s = context;
    s->closure = mcsa_closure_open(&s->recursion, s->most);
}

static void add_target(void *context)
{
    search *s = context;
    mcsa_mean_form(&s->closure, s->f);
}

static void close_moments(void *context)
{
    search *s = context;
    open_closure(s);
    add_target(s);
    mcsa_close(&s->closure, s->q.means.last_k);
}

static void find_modes(void *context)
{
    search *s = context;
    s->modes = mcsa_modes_of(&s->recursion, s->most);
}

static bool succeeds(search *s, void (*body)(void *))
{
    return mcsa_attempt(s->algebra, body, s);
}

static double work_of(search *s, void (*body)(void *))
{
    double before = s->algebra->work_left;
    assert_true(succeeds(s, body));
    return before - s->algebra->work_left;
}

/* The states x, y and u start as independent normal draws. */
static const char *with_updates(mcsa_arena *arena, const char *x, const char *y, const char *u)
{
    return mcsa_format(
        arena,
        "z ~ normal(0, 1)\nx[1] ~ normal(0, 1)\ny[1] ~ normal(0, 1)\nu[1] ~ normal(0, 1)\n"
        "x[k+1] = %s\ny[k+1] = %s\nu[k+1] = %s",
        x, y, u);
}

TEST(a_search_ends_when_it_closes_or_at_the_first_sign_that_it_will_not)
{
    static const struct {
        const char *x, *y, *u, *f;
        uint64_t steps;
        bool closes;
        size_t moments; /* with the constant 1 */
    } cases[] = {
        {"x", "y", "u", "x^16*y^16", 99, true, 2}, {"x", "y", "u", "x^16*y^17", 99, false, 1},
        {"y^2", "u^2", "z", "x", 99, true, 4},  /* higher powers, but of other states */
        {"x*y", "y", "u", "x", 5, true, 7},     /* a few steps are always followed */
        {"x*y", "y", "u", "x", 6, false, 4},    /* x y leads to x y^2 */
        {"x^2", "y", "u", "x*y", 99, false, 3}, /* and here to x^2 y */
        {"y", "x^2", "u", "x", 99, false, 4},   /* x leads to x^2 in two steps */
        {"x", "x*u", "1", "x*y^2", 99, true, 4},   {"y", "x", "u", "x^2*y", 99, true, 3},
        {"x", "y", "u", "x + x^2", 99, true, 3},   {"x^2", "y", "u", "x", 0, true, 2},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const char *block = with_updates(arena, cases[i].x, cases[i].y, cases[i].u);
        search *s = search_of(arena, block, cases[i].f, cases[i].steps);
        bool closes = succeeds(s, close_moments);
        if (closes != cases[i].closes || s->closure.count != cases[i].moments)
            fail_msg("case %zu: %d, with %zu moments", i, closes, s->closure.count);
    }
}

/* The states start at 0. They take many values, because of the draw. */
TEST(functions_may_be_three_deep_only_for_one_step)
{
    static const struct {
        const char *x, *y, *f;
        bool closes;
    } cases[] = {{"tanh(y)", "tanh(u)", "x", true},
                 {"tanh(tanh(y))", "tanh(u)", "x", false},
                 {"tanh(tanh(tanh(u)))", "y", "x", true}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const char *block = mcsa_format(
            arena,
            "b ~ sign()\nx[1] = 0\ny[1] = 0\nu[1] = 0\nx[k+1] = %s\ny[k+1] = %s\nu[k+1] = b/k",
            cases[i].x, cases[i].y);
        assert_int_equal(succeeds(search_of(arena, block, cases[i].f, 99), close_moments),
                         cases[i].closes);
    }
}

TEST(a_moment_may_lead_to_itself_on_one_mode)
{
    static const char block[] =
        "z ~ normal(1, 1)\nm[1] = 0\nm[k+1] ~ bernoulli(1/2)\nx[1] = 0\nx[k+1] = m*x + z";
    assert_true(succeeds(search_of(arena, block, "x", 99), close_moments));
}

/* The depth says for how many steps a moment must exist. Only the move to m = 1 needs p x to. */
TEST(a_moment_is_one_step_deeper_than_the_one_that_needs_it)
{
    static const char block[] =
        "c ~ t(3)\nz ~ normal(0, 1)\np[1] = 1/2\np[k+1] = p/2\nm[1] = 0\nm[k+1] ~ bernoulli(p)\n"
        "x[1] = 0\nx[k+1] = c\ny[1] = 0\ny[k+1] = x*z";
    search *s = search_of(arena, block, "m*y", 99);
    assert_true(succeeds(s, close_moments));
    const mcsa_moment *moments = s->closure.moments;
    assert_int_equal(s->closure.count, 5); /* 1, y, y where m = 1, x and p x */
    for (size_t m = 1; m < s->closure.count; m++)
        assert_int_equal(moments[m].depth, m < 3 ? 0 : 1);
}

TEST(there_is_room_for_just_so_many_moments)
{
    search *s = search_of(arena, with_updates(arena, "x", "y", "u"), "x + y + u", 9);
    s->most = 4;
    assert_true(succeeds(s, close_moments));
    s->most = 3;
    assert_false(succeeds(s, close_moments));
}

static const char *cycle(mcsa_arena *arena, int length)
{
    return mcsa_format(arena, "x[1] = 0\nx[k+1] = mod(x + 1, %d)", length);
}

/* A counter up to 32, beside a copy of itself, has 1,024. */
TEST(there_may_be_1024_modes_but_no_more_than_moments)
{
    search *s = search_of(arena, cycle(arena, 1024), "x", 9);
    s->recursion.states->is_finite = true;
    assert_true(succeeds(s, open_closure));
    assert_int_equal(s->closure.modes.count, 1024);
    s->most = 1023;
    assert_false(succeeds(s, open_closure));
    s = search_of(arena, cycle(arena, 1025), "x", 9);
    s->recursion.states->is_finite = true;
    assert_false(succeeds(s, open_closure));
}

/* So the budget bounds the time of the searches too, which is quadratic. */
TEST(a_look_through_the_list_costs_an_eighth_for_each_entry)
{
    search *s = search_of(arena, with_updates(arena, "x + 1", "y", "u"), "x^9", 99);
    assert_true(succeeds(s, open_closure) && succeeds(s, add_target));
    double with_two = work_of(s, add_target);
    assert_true(succeeds(s, close_moments));
    assert_close(work_of(s, add_target) - with_two, (10 - 2) / 8.0, 1e-6);

    double work[3];
    for (int i = 0; i < 3; i++)
        work[i] = work_of(search_of(arena, cycle(arena, 8 + 4 * i), "x", 1), find_modes);
    assert_close(work[2] - 2 * work[1] + work[0], 4 * 4 / 8.0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_search_ends_when_it_closes_or_at_the_first_sign_that_it_will_not),
        UNIT(functions_may_be_three_deep_only_for_one_step),
        UNIT(a_moment_may_lead_to_itself_on_one_mode),
        UNIT(a_moment_is_one_step_deeper_than_the_one_that_needs_it),
        UNIT(there_is_room_for_just_so_many_moments),
        UNIT(there_may_be_1024_modes_but_no_more_than_moments),
        UNIT(a_look_through_the_list_costs_an_eighth_for_each_entry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
