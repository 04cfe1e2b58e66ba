/* The algebra's memory, its budget, and giving up. */
#include "tests/algebra/examples.h"
#include "tests/support/flint_blocks.h"

static void take_pieces(void *context)
{
    enum { PIECES = 60 };
    example *e = context;
    unsigned char *pieces[PIECES];
    size_t sizes[PIECES];
    for (size_t i = 0; i < PIECES; i++) {
        sizes[i] = (size_t)whole_between(e, 1, 1 << whole_between(e, 1, 18));
        pieces[i] = mcsa_take_memory(e->algebra, sizes[i], 1);
        assert_int_equal((uintptr_t)pieces[i] % _Alignof(max_align_t), 0);
        assert_int_equal(pieces[i][0] | pieces[i][sizes[i] - 1], 0);
        memset(pieces[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < PIECES; i++)
        assert_true(pieces[i][0] == i + 1 && pieces[i][sizes[i] - 1] == i + 1);
}

TEST(pieces_of_memory_are_zeroed_aligned_and_apart)
{
    assert_once(take_pieces);
}

typedef enum { NOTHING, ALL_THE_WORK, MORE_WORK, A_CUT, MEMORY, TROUBLES } trouble;

typedef struct {
    mcsa_algebra *algebra;
    trouble trouble;
} mishap;

static void meet_trouble(void *context)
{
    const mishap *m = context;
    mcsa_algebra *algebra = m->algebra;
    if (m->trouble == ALL_THE_WORK || m->trouble == MORE_WORK)
        mcsa_spend(algebra, algebra->work_left + (m->trouble == MORE_WORK ? 0.5 : 0));
    algebra->cut.value = m->trouble == A_CUT ? mcsa_reals(algebra->arena, 1) : NULL;
    algebra->arena->failed = m->trouble == MEMORY;
    mcsa_give_up(algebra, "trouble %d", m->trouble);
}

static void attempt_within(void *context)
{
    const mishap *m = context;
    assert_false(mcsa_attempt(m->algebra, meet_trouble, context));
}

TEST(a_cut_or_a_lack_of_work_or_memory_ends_every_attempt)
{
    for (trouble t = NOTHING; t < TROUBLES; t++) {
        mishap m = {mcsa_algebra_open(arena, 1, 100), t};
        assert_int_equal(mcsa_attempt(m.algebra, attempt_within, &m), t <= ALL_THE_WORK);
        assert_string_equal(m.algebra->reason, t == MORE_WORK
                                                   ? "the block is too large for exact algebra"
                                                   : mcsa_format(arena, "trouble %d", t));
    }
}

/* It needs large numbers, factors, balls and a cut at sqrt(2). */
static void work_up_to_a_cut(void *context)
{
    example *e = context;
    mcsa_algebra *algebra = e->algebra;
    mcsa_expr c = mcsa_name(algebra, OP_PARAMETER, 0, "c", mcsa_between(1, 2));
    mcsa_expr large = mcsa_raised(mcsa_integer(algebra, 3), 99);
    *MCSA_TAKE(algebra, char, 1 << 20) = 1;
    e->checked = (size_t)mcsa_real_midpoint(mcsa_value(mcsa_function_of(MCSA_LOG, large)));
    mcsa_sign(mcsa_over(mcsa_plus_integer(mcsa_raised(c, 2), -2), mcsa_plus(c, large)));
}

static void take_a_byte(void *algebra)
{
    *MCSA_TAKE(algebra, char, 1) = 1;
}

static mcsa_status find_a_cut(mcsa_arena *arena, double *answer)
{
    mcsa_real *ends = mcsa_reals(arena, 2);
    example e = {.algebra = mcsa_algebra_open(arena, 2, 1e6)};
    if (!ends || !e.algebra)
        return mcsa_no_memory();
    mcsa_real_set_ratio(&ends[0], 1, 1);
    mcsa_real_set_ratio(&ends[1], 2, 1);
    e.algebra->cell = (mcsa_cell){{{.value = &ends[0]}}, {{.value = &ends[1]}}};
    e.algebra->cut_arena = e.algebra->arena;
    assert_false(mcsa_attempt(e.algebra, work_up_to_a_cut, &e));
    mcsa_attempt(e.algebra, take_a_byte, e.algebra);
    MCSA_TRY(mcsa_arena_status(e.algebra->arena));
    *answer = (double)e.checked + mcsa_real_midpoint(e.algebra->cut.value);
    return mcsa_ok();
}

TEST(each_failed_allocation_is_reported)
{
    double answer = 0;
    assert_ok(find_a_cut(arena, &answer));
    assert_close(answer, floor(99 * log(3)) + sqrt(2), 1e-12);
    assert_survives_lack_of_memory(find_a_cut);
}

static void give_up_with_numbers_held(mcsa_arena *arena)
{
    double answer = 0;
    assert_ok(find_a_cut(arena, &answer));
    assert_true(blocks_in_use > 0);
}

TEST(flint_gets_all_its_memory_back_after_giving_up)
{
    assert_leaks_no_numbers(give_up_with_numbers_held);
}

typedef enum {
    TRANSLATE,
    EVALUATE,
    ENCLOSE,
    COLLECT,
    DIFFERENTIATE,
    FIND_SLOPE,
    SUBSTITUTE,
    SIGN,
    WRITE
} task;

/* Here c is between 1 and 2. */
static const struct {
    task task;
    const char *text;
    double work;
} PRICES[] = {{TRANSLATE, "(x - x + 2)^63", 54.8},
              {TRANSLATE, "(2^100)^3", 57.7},
              {TRANSLATE, "(x - x)*y + y*(x/x)", 119.4},
              {TRANSLATE, "(x + 1)^3/(y + k)^2 + 1/3", 610.4},
              {TRANSLATE, "sqrt(k)*exp(x)/(exp(y) + 1) + sin(x + 1)*tanh(2)", 493.5},
              {TRANSLATE, "if(x > 0, y/k, log(y))", 1091.5},
              {TRANSLATE, "y/exp(x)", 251},
              {FIND_SLOPE, "k", 0},
              {WRITE, "0", 8.8},
              {WRITE, "-pi", 29.8},
              {EVALUATE, "3", 8.8},
              {EVALUATE, "(pi + 1)/(sqrt(2) + 3)", 50.8},
              {ENCLOSE, "(x + k)/(k + 1) + 1/k^0.3", 325.6},
              {COLLECT, "(x + y + k + 1)^4/k", 1306.7},
              {COLLECT, "3", 2},
              {DIFFERENTIATE, "(k + y + 1)^3*sin(k)", 568.3},
              {SUBSTITUTE, "(x + 1)^3/(y + 1) + exp(x)", 499.7},
              {SUBSTITUTE, "(x + 1)^3", 21.9},
              {SIGN, "(c - 1)^2*(c^3 - 9)", 3949.2},
              {SIGN, "exp(1e-60) - 1", 416.7},
              {SIGN, "log(6) - log(2) - log(3)", 1537.9},
              {SIGN, "c", 84.3},
              {SIGN, "exp(-1000*c)", 165.6},
              {SIGN, "-exp(-1000*c)", 165.6}};

static void carry_out(example *e, task what, mcsa_expr x)
{
    mcsa_expr name = e->names[X];
    if (what == EVALUATE)
        mcsa_value(x);
    if (what == ENCLOSE)
        mcsa_enclose(x, MCSA_EVERYWHERE);
    if (what == COLLECT)
        mcsa_collect_in(x, name);
    if (what == DIFFERENTIATE)
        mcsa_derivative(x, e->names[K]);
    if (what == SUBSTITUTE)
        mcsa_at(x, name, e->algebra->one);
    if (what == WRITE)
        mcsa_text_of(x);
    if (what == FIND_SLOPE)
        mcsa_linear_slope(x, name);
    if (what == SIGN)
        mcsa_sign_if_known(x);
}

static void has_its_price(void *context)
{
    example *e = context;
    hold_parameter(e, 1, 2);
    double before = e->algebra->work_left;
    mcsa_expr x = expression(e, PRICES[e->number].text);
    if (PRICES[e->number].task != TRANSLATE)
        before = e->algebra->work_left;
    carry_out(e, PRICES[e->number].task, x);
    expect_work(e, before, PRICES[e->number].work);
}

TEST(each_operation_has_a_fixed_price)
{
    assert_each(has_its_price, PRICES);
}

static void add_one_to_k(void *context)
{
    mcsa_algebra *algebra = context;
    mcsa_plus(algebra->k, algebra->one);
}

static double price_of_a_sum(mcsa_arena *arena, size_t names)
{
    mcsa_algebra *algebra = mcsa_algebra_open(arena, names, 1000);
    assert_true(mcsa_attempt(algebra, add_one_to_k, algebra));
    return 1000 - algebra->work_left;
}

/* With 16 names there is room for 128 atoms, and (k + 1)/1 has three terms. */
TEST(a_term_costs_one_unit_more_for_each_32_atoms_of_room)
{
    assert_close(price_of_a_sum(arena, 16) - price_of_a_sum(arena, 15), 3, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(pieces_of_memory_are_zeroed_aligned_and_apart),
                                       UNIT(a_cut_or_a_lack_of_work_or_memory_ends_every_attempt),
                                       UNIT(each_failed_allocation_is_reported),
                                       UNIT(flint_gets_all_its_memory_back_after_giving_up),
                                       UNIT(each_operation_has_a_fixed_price),
                                       UNIT(a_term_costs_one_unit_more_for_each_32_atoms_of_room)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
