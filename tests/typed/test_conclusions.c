/* A limit that is known only by a ball agrees with a claim if half of the bits do. */
#include "tests/algebra/examples.h"
#include "typed/theorems/proof.h"

typedef struct {
    mcsa_expr value, claimed, tolerance;
    bool agrees;
} comparison;

static void compare(mcsa_proof *p, void *context)
{
    comparison *c = context;
    c->agrees = mcsa_agrees(p, c->value, c->claimed, c->tolerance);
}

static mcsa_expr ball(mcsa_algebra *algebra, int centre, double radius)
{
    MCSA_BALL(around);
    arb_set_si(around, centre);
    mag_set_d(arb_radref(around), radius);
    mcsa_real *value = mcsa_take_reals(algebra, 1);
    mcsa_real_set_ball(value, around);
    return mcsa_enclosed(algebra, value, mcsa_real_interval(value));
}

/* The ball straddles an end of the tolerance, or the claim itself if there is none. */
static void straddle(void *context)
{
    example *e = context;
    mcsa_algebra *algebra = e->algebra;
    int size = whole_between(e, 1, 1000), claimed = whole_between(e, 0, 1) ? size : -size;
    int gap = whole_between(e, -1, 1);
    bool is_narrow = whole_between(e, 0, 1);
    double radius = ldexp(size, -MCSA_PRECISION / 2) * (is_narrow ? 0.9 : 1.1);
    mcsa_proof p = {algebra, .argument = "", .theorems = ""};
    comparison c = {ball(algebra, claimed + gap, radius), mcsa_integer(algebra, claimed),
                    mcsa_integer(algebra, abs(gap)), false};
    assert_int_equal(mcsa_try(&p, compare, &c), is_narrow);
    assert_int_equal(c.agrees, is_narrow);
    assert_true(p.nearly);
    if (is_narrow) {
        double resolution = 2 * abs(gap) + radius;
        assert_close(p.resolution, resolution, resolution * 1e-6);
        assert_non_null(strstr(p.argument, "19 digits"));
    }
    e->checked++;
}

TEST(a_narrow_ball_agrees_to_its_radius_and_a_wide_one_decides_nothing)
{
    assert_often(straddle, 200, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_narrow_ball_agrees_to_its_radius_and_a_wide_one_decides_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
