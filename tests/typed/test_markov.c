/* Random chains, against the closure of their moves and the powers of their matrices. */
#include "tests/support/testing.h"
#include "typed/theorems/chains.h"

enum { MOST = 7, CHAINS = 400, SQUARINGS = 24 };

/* Row n is the start. */
typedef struct {
    size_t n;
    double P[MOST + 1][MOST];
    bool is_controlled, has_classes;
    bool leads[MOST + 1][MOST], surely_leads[MOST + 1][MOST];
    mcsa_exact_chain chain;
    mcsa_stream *stream;
    double f[MOST], limit;
} example;

static size_t below(example *e, size_t count)
{
    return mcsa_next_index(e->stream, count);
}

static void close_up(size_t n, bool leads[][MOST])
{
    for (size_t via = 0; via < n; via++) {
        leads[via][via] = true;
        for (size_t i = 0; i <= n; i++)
            for (size_t j = 0; j < n; j++)
                leads[i][j] |= leads[i][via] && leads[via][j];
    }
}

/* In a controlled chain, a third of the moves have no fixed chance. Half of those are sure. */
static void add_moves(void *context)
{
    example *e = context;
    bool controlled = below(e, 2);
    for (size_t from = 0; from <= e->n; from++)
        for (size_t moves = 1 + below(e, 3), left = moves; left > 0; left--) {
            size_t to = below(e, e->n);
            bool varies = controlled && from < e->n && below(e, 3) == 0;
            bool sure = !varies || below(e, 2);
            mcsa_expr chance = varies ? NULL : mcsa_ratio(e->chain.algebra, 1, moves);
            mcsa_add_edge(&e->chain, (mcsa_exact_edge){from < e->n ? from : SIZE_MAX, to, chance,
                                                       .sure = sure});
            e->P[from][to] += 1 / (double)moves;
            e->is_controlled |= varies;
            e->leads[from][to] = true;
            e->surely_leads[from][to] |= sure;
        }
    close_up(e->n, e->leads);
    close_up(e->n, e->surely_leads);
}

static void find_classes(void *context)
{
    mcsa_find_classes(&((example *)context)->chain);
}

static example example_of(mcsa_arena *arena, mcsa_stream *stream)
{
    example e = {.stream = stream};
    e.n = 1 + below(&e, MOST);
    e.chain = (mcsa_exact_chain){mcsa_algebra_open(arena, 0, INFINITY), e.n,
                                 .vertices = MCSA_NEW(arena, mcsa_vertex, e.n)};
    assert_true(mcsa_attempt(e.chain.algebra, add_moves, &e));
    e.has_classes = mcsa_attempt(e.chain.algebra, find_classes, &e);
    return e;
}

static bool is_recurrent(const example *e, size_t v)
{
    bool recurrent = e->leads[e->n][v];
    for (size_t j = 0; j < e->n; j++)
        recurrent &= !e->surely_leads[v][j] || e->surely_leads[j][v];
    return recurrent;
}

static bool has_one_closed_class(const example *e)
{
    bool closed = true;
    for (size_t i = 0; i < e->n; i++)
        for (size_t j = 0; j < e->n; j++)
            if (is_recurrent(e, i) && (is_recurrent(e, j) || e->leads[i][j]))
                closed &= e->surely_leads[i][j];
    return closed;
}

TEST(a_class_is_reached_and_every_sure_way_within_it_leads_back)
{
    mcsa_stream *stream = test_stream(arena, "classes");
    for (size_t trial = 0; trial < CHAINS; trial++) {
        MCSA_SCRATCH(scratch);
        example e = example_of(&scratch, stream);
        assert_int_equal(e.has_classes, !e.is_controlled || has_one_closed_class(&e));
        size_t classes = 0;
        for (size_t v = 0; e.has_classes && v < e.n; v++) {
            mcsa_vertex vertex = e.chain.vertices[v];
            assert_int_equal(vertex.reached, e.leads[e.n][v]);
            assert_int_equal(vertex.class != MCSA_TRANSIENT, is_recurrent(&e, v));
            for (size_t j = 0; is_recurrent(&e, v) && j < e.n; j++)
                assert_int_equal(e.chain.vertices[j].class == vertex.class, e.surely_leads[v][j]);
            classes += vertex.class == v;
        }
        assert_true(!e.has_classes || classes == e.chain.class_count);
    }
}

static void multiply(size_t n, double a[][MOST], double b[][MOST], double product[][MOST])
{
    double sums[MOST + 1][MOST] = {{0}};
    for (size_t i = 0; i <= n; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t via = 0; via < n; via++)
                sums[i][j] += a[i][via] * b[via][j];
    memcpy(product, sums, sizeof sums);
}

static void find_limit(void *context)
{
    example *e = context;
    mcsa_expr f[MOST];
    for (size_t v = 0; v < e->n; v++)
        f[v] = mcsa_integer(e->chain.algebra, (slong)e->f[v]);
    e->limit = mcsa_real_midpoint(mcsa_value(mcsa_limit_of_mean(&e->chain, f)));
}

/* A periodic state cannot return both after some number of steps and after one more. */
TEST(the_limit_of_a_mean_is_that_of_a_high_power_unless_a_class_is_periodic)
{
    mcsa_stream *stream = test_stream(arena, "limits");
    for (size_t trial = 0; trial < CHAINS; trial++) {
        MCSA_SCRATCH(scratch);
        example e = example_of(&scratch, stream);
        double late[MOST + 1][MOST], later[MOST + 1][MOST], mean = 0;
        memcpy(late, e.P, sizeof late);
        for (size_t i = 0; i < SQUARINGS; i++)
            multiply(e.n, late, late, late);
        multiply(e.n, late, e.P, later);
        bool has_limit = !e.is_controlled;
        for (size_t v = 0; v < e.n; v++) {
            e.f[v] = (double)below(&e, 10);
            mean += late[e.n][v] * e.f[v];
            has_limit &= !is_recurrent(&e, v) || (late[v][v] > 0 && later[v][v] > 0);
        }
        assert_int_equal(mcsa_attempt(e.chain.algebra, find_limit, &e), has_limit);
        assert_close(e.limit, has_limit ? mean : 0, 1e-6);
    }
}

static void check_conditions(void *context)
{
    example *e = context;
    bool *can_hold = MCSA_NEW(e->chain.algebra->arena, bool, e->n);
    bool *can_fail = MCSA_NEW(e->chain.algebra->arena, bool, e->n);
    bool truths[] = {
        [MCSA_ALWAYS] = true, [MCSA_INFINITELY_OFTEN] = true, [MCSA_EVENTUALLY] = true};
    for (size_t v = 0; v < e->n; v++) {
        can_fail[v] = below(e, 3) == 0;
        can_hold[v] = !can_fail[v] || below(e, 3) == 0;
    }
    for (size_t v = 0; v < e->n; v++) {
        bool is_met = false;
        for (size_t j = 0; j < e->n; j++)
            is_met |= e->surely_leads[v][j] && can_hold[j];
        truths[MCSA_ALWAYS] &= !(e->leads[e->n][v] && can_fail[v]);
        truths[MCSA_INFINITELY_OFTEN] &= !is_recurrent(e, v) || is_met;
        truths[MCSA_EVENTUALLY] &= !(is_recurrent(e, v) && can_fail[v]);
    }
    for (mcsa_statement_kind kind = MCSA_ALWAYS; kind <= MCSA_EVENTUALLY; kind++) {
        mcsa_proof p = {e->chain.algebra, .statement = &(mcsa_statement){.kind = kind},
                        .argument = "", .theorems = ""};
        assert_int_equal(mcsa_chain_satisfies(&p, &e->chain, can_hold, can_fail), truths[kind]);
    }
}

TEST(a_condition_is_judged_by_the_states_that_are_reached_or_recur)
{
    mcsa_stream *stream = test_stream(arena, "conditions");
    for (size_t trial = 0; trial < CHAINS; trial++) {
        MCSA_SCRATCH(scratch);
        example e = example_of(&scratch, stream);
        assert_true(!e.has_classes || mcsa_attempt(e.chain.algebra, check_conditions, &e));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_class_is_reached_and_every_sure_way_within_it_leads_back),
        UNIT(the_limit_of_a_mean_is_that_of_a_high_power_unless_a_class_is_periodic),
        UNIT(a_condition_is_judged_by_the_states_that_are_reached_or_recur)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
