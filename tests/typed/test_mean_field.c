/* What is read off a recursion as stochastic approximation, and the roots of its mean field. */
#include "tests/typed/trials.h"
#include "typed/theorems/proof.h"

typedef struct {
    mcsa_proof proof;
    mcsa_statement statement;
    const mcsa_system *system;
    mcsa_recursion recursion;
    mcsa_mean_field field;

    mcsa_interval where;   /* a scalar root is sought there */
    const fmpq *claimed;   /* NULL for 0 */
    double jacobian_scale; /* Newton's method is misled by this factor */
    const mcsa_real *root;
} study;

static void find_field(void *context)
{
    study *s = context;
    mcsa_proof *p = &s->proof;
    s->recursion = mcsa_recursion_of(p->algebra, s->system, NULL);
    p->recursion = &s->recursion;
    p->subject = mcsa_node_expression(p->recursion, s->statement.subject);
    p->claimed = p->algebra->zero;
    s->field = mcsa_mean_field_of(p, mcsa_only_state(p->recursion, p->subject));
}

/* Of the state w. NULL if it has no mean field. */
static study *study_of(mcsa_arena *arena, const char *text)
{
    mcsa_trial trial =
        trial_of(arena, mcsa_format(arena, "%s\nclaim w -> 0 almost surely\n", text), true);
    study *s = MCSA_NEW(arena, study, 1);
    s->statement = trial.statement;
    s->system = trial.system;
    s->proof.algebra = mcsa_algebra_open(arena, mcsa_names_needed(s->system), 1e7);
    return mcsa_attempt(s->proof.algebra, find_field, s) ? s : NULL;
}

TEST(the_tails_of_a_formula_follow_from_those_of_its_draws)
{
    static const struct {
        const char *start;
        double moments_below; /* no more than it truly has */
        bool is_subgaussian;
    } cases[] = {{"x", 6, false},
                 {"x^2*y", 3, false},
                 {"y + x^3", 2, false},
                 {"x^4", 1.5, false},
                 {"sqrt(abs(x))", 12, false},
                 {"max(y, x^2)", 3, false},
                 {"floor(x)", 6, false},
                 {"log(0.5 + abs(x))", 6, false},
                 {"x/(sin(y) + 1.5)", 6, false},
                 {"x/(sin(y) - 1.5)", 6, false},
                 {"x/erfc(y)", 0, false},
                 {"x/max(-erfc(y), -1)", 0, false},
                 {"log(erfc(y))", 0, false},
                 {"exp(y^2)", 0, false},
                 {"far", 49, false},
                 {"y", INFINITY, true},
                 {"y*sin(x)", INFINITY, true},
                 {"1/(1 + x^2)", INFINITY, true},
                 {"sqrt(1 + y^2)", INFINITY, true},
                 {"sqrt(wait)", INFINITY, true},
                 {"wait", INFINITY, false},
                 {"y + y^2", INFINITY, false},
                 {"y*sqrt(abs(y))", INFINITY, false},
                 {"sqrt(1 + abs(y)^3)", INFINITY, false}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const study *s = study_of(
            arena, mcsa_format(arena,
                               "x[1] ~ t(6)\nx[k+1] = x\ny[1] ~ normal(0, 1)\ny[k+1] = y\n"
                               "wait[1] ~ exponential(1)\nwait[k+1] = wait\nfar[1] ~ t(49)\n"
                               "far[k+1] = far\nw[1] = %s\nw[k+1] = w - w/k",
                               cases[i].start));
        if (!s || s->field.moments_below != cases[i].moments_below ||
            s->field.is_subgaussian != cases[i].is_subgaussian)
            fail_msg("%s", cases[i].start);
    }
}

static const char *size_text(const study *s, mcsa_order order)
{
    return order ? mcsa_order_text(s->proof.algebra->one, order) : "0";
}

typedef struct {
    study *study;
    const char *text;
} summary;

static void summarise(void *context)
{
    summary *out = context;
    const study *s = out->study;
    const mcsa_mean_field *field = &s->field;
    out->text =
        mcsa_format(s->proof.algebra->arena, "steps %s, g %s, bias %s%s, noise %s%s",
                    size_text(s, *field->alpha_order), mcsa_text_of(*field->g),
                    size_text(s, field->bias_order), field->bias_is_bounded ? "" : " unbounded",
                    size_text(s, field->noise_order), field->noise_is_plain ? " plain" : "");
}

TEST(an_update_is_split_only_if_each_part_grows_no_faster_than_a_line)
{
    static const char *const cases[][2] = {
        {"w - (2*w + z)/k", "steps 1/k, g 2*w, bias 0, noise 1/k plain"},
        {"w - w/k^2 - tanh(w)/k + 3/k",
         "steps 1/k, g tanh(w) - 3, bias 1/k^2 unbounded, noise 0 plain"},
        {"w - w/k + sin(w)/k^2 + 1/k^3", "steps 1/k, g w, bias 1/k^2, noise 0 plain"},
        {"w - w/k - tanh(w)/(k + 1)", "steps 1/k, g w + tanh(w), bias 1/k^2, noise 0 plain"},
        {"w - w/k + 1/sqrt(k)", "none"},
        {"w + z/k", "none"},
        {"w - tanh(w)/k + (w + 1)/k^2",
         "steps 1/k, g tanh(w), bias 1/k^2 unbounded, noise 0 plain"},
        {"w - w/k + b*z/k", "steps 1/k, g w, bias 0, noise 1/k plain"},
        {"w - sqrt(1 + v^2)/k", "steps 1/k, g sqrt(v^2 + 1), bias 0, noise 0 plain"},
        {"w - sqrt(1 + abs(v)^3)/k", "none"},
        {"w - v^3/(1 + v^2)/k", "none"},
        {"w - sin(w + 1/k)/k", "steps 1/k, g sin(w), bias 1/k^2, noise 0 plain"},
        {"w - tanh(w + tanh(k)/k)/k", "steps 1/k, g tanh(w), bias 1/k^2, noise 0 plain"},
        {"w - tanh(k*w)/k", "none"},
        {"w - w/k + sin(k*w)/k^2", "none"},
        {"w - w/k + z*sin(k*w)/k", "none"},
        {"w - w/k + tanh(k*b)/k^2", "none"},
        {"w - w/k + sin(k*z)/k", "none"},
        {"w - w/k + w^2/k^9", "none"},
        {"w - w*sqrt(abs(w))/k", "none"},
        {"w - sqrt(1 + w^2)/k", "steps 1/k, g sqrt(w^2 + 1), bias 0, noise 0 plain"},
        {"w - max(w, w^2)/k", "none"},
        {"w - max(-w, 0)^2/k", "none"},
        {"w - max(w, 0)^2/k", "none"},
        {"w - w^3/(1 + w^2)/k", "steps 1/k, g w^3/(w^2 + 1), bias 0, noise 0 plain"},
        {"w - w/k + w^3/(1 + w^2)/k^2", "steps 1/k, g w, bias 1/k^2 unbounded, noise 0 plain"},
        {"w - if(w == 0, 0, 1/w)/k", "none"},
        {"w - w/k + z/k^0.7 + z^3/k^2", "steps 1/k, g w, bias 0, noise k^-0.7"},
        {"w - w/k + z*w/k", "steps 1/k, g w, bias 0, noise 1/k"},
        {"w - w/k + z*w^2/k", "none"},
        {"w - w/k + z*w^3/(1 + w^2)/k", "steps 1/k, g w, bias 0, noise 1/k"},
        {"w - w/k + (2*abs(w + b) - abs(w + 1) - abs(w - 1))/k",
         "steps 1/k, g w, bias 0, noise 1/k"},
        {"w - w/k + (2*abs(w + b) - abs(w + 1) - abs(w - 1))*w/k", "none"},
        {"w - w/k + x/k", "steps 1/k, g w, bias 0, noise 1/k"},
        {"min(1, max(-1, w - w^3*(1 + z)/k))", "steps 1/k, g w^3, bias 0, noise 1/k plain"},
        {"min(1000, max(0, w - exp(w)/k))", "steps 1/k, g exp(w), bias 0, noise 0 plain"},
        {"min(1, max(-1, w - if(w > 0, 1/w, w)/k))", "none"},
        {"min(1, max(-1, w - w^2*(w > 0)/k))", "steps 1/k, g w^2*(w > 0), bias 0, noise 0 plain"},
        {"max(0, w - w^3/k)", "none"},
        {"max(0, max(1, w - w/k))", "none"},
        {"max(1/k, w - w/k)", "none"},
        {"w - tanh(w - 2 + 1/k)/k", "steps 1/k, g tanh(w - 2), bias 1/k^2, noise 0 plain"},
        {"w - atan(w + 1/k)/k", "steps 1/k, g atan(w), bias 1/k^2, noise 0 plain"},
        {"w - erfc(w + 1/k)/k", "steps 1/k, g erfc(w), bias 1/k^2, noise 0 plain"},
        {"w - abs(w + 1/k)/k", "steps 1/k, g abs(w), bias 1/k^2, noise 0 plain"},
        {"w - (w + 1/k > 0)/k", "none"},
        {"w - tanh(w + sin(k))/k", "none"},
        {"w - tanh(w + w/k)/k", "none"},
        {"w - w/k + abs(w + 1/k) - abs(w)", "none"}};
    size_t wrong = 0;
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        summary s = {study_of(arena, mcsa_format(arena,
                                                 "z ~ normal(0, 1)\nx ~ t(2)\nb ~ sign()\n"
                                                 "v[1] = 1\nv[k+1] = v - (v - w)/k\n"
                                                 "w[1] ~ normal(0, 1)\nw[k+1] = %s",
                                                 cases[i][0])),
                     "none"};
        assert_true(!s.study || mcsa_attempt(s.study->proof.algebra, summarise, &s));
        if (strcmp(s.text, cases[i][1]) != 0) {
            print_error("%s: %s\n", cases[i][0], s.text);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static const mcsa_real *value_of(mcsa_expr root)
{
    return mcsa_as_atom(root) ? mcsa_as_atom(root)->value : mcsa_value(root);
}

static void find_scalar_root(void *context)
{
    study *s = context;
    if (s->claimed)
        s->proof.claimed = mcsa_rational(s->proof.algebra, s->claimed);
    s->root = value_of(mcsa_scalar_root(&s->proof, *s->field.g, *s->field.w, s->where));
}

/* NULL if none is found. */
static const mcsa_real *root_within(mcsa_arena *arena, const char *g, mcsa_interval where,
                                    const fmpq *claimed)
{
    study *s = study_of(arena, mcsa_format(arena, "w[1] = 1\nw[k+1] = w - (%s)/k", g));
    assert_non_null(s);
    s->where = where;
    s->claimed = claimed;
    return mcsa_attempt(s->proof.algebra, find_scalar_root, s) ? s->root : NULL;
}

static const mcsa_real *root_of(mcsa_arena *arena, const char *g)
{
    return root_within(arena, g, mcsa_between(-INFINITY, INFINITY), NULL);
}

TEST(a_root_of_any_size_is_enclosed_to_ninety_bits)
{
    mcsa_stream *stream = test_stream(arena, "roots");
    for (int power = -24; power <= 24; power += 4) {
        int digits = (1 + (int)(998 * mcsa_next_uniform(stream))) * (power % 8 ? 1 : -1);
        const mcsa_real *root =
            root_of(arena, mcsa_format(arena, "atan(w/1e%d) - (%d)/1000", power, digits));
        MCSA_BALL(truth);
        MCSA_BALL(scale);
        arb_set_str(truth, mcsa_format(arena, "%de-3", digits), 400);
        arb_set_str(scale, mcsa_format(arena, "1e%d", power), 400);
        arb_tan(truth, truth, 400);
        arb_mul(truth, truth, scale, 400);
        assert_true(root && !root->is_rational && arb_contains(root->ball, truth));
        double width = 2 * mcsa_real_radius(root) / fabs(mcsa_real_midpoint(root));
        assert_close(log2(width), -90.5, 0.5001);
    }
    assert_close(log2(mcsa_real_radius(root_of(arena, "tanh(w) - 1e-170"))), -600, 0.001);
    /* A width of 2^-90 is just enough above 1, but not below it. */
    mcsa_interval around = mcsa_between(0, 2);
    const mcsa_real *above = root_within(arena, "tanh(w - 1 - 2^-100/3)", around, NULL),
                    *below = root_within(arena, "tanh(w - 1 + 2^-100/3)", around, NULL);
    assert_close(log2(mcsa_real_radius(above)), -91, 0.001);
    assert_close(log2(mcsa_real_radius(below)), -92, 0.001);
}

TEST(a_root_is_exact_if_it_is_simple_and_lies_where_it_is_sought)
{
    static const struct {
        const char *g;
        double low, high, root; /* NaN if none is found */
        bool is_exact;
    } cases[] = {
        {"tanh(w - 1/4294967295)", -INFINITY, INFINITY, 1 / 4294967295.0, true},
        {"tanh(w - 1/4294967297)", -INFINITY, INFINITY, 1 / 4294967297.0, false},
        {"tanh(w - 2^-40)", -INFINITY, INFINITY, 0x1p-40, true},
        {"3*w - 1e-20", -INFINITY, INFINITY, 1e-20 / 3, true},
        {"tanh(w) - tanh(0.5)", -INFINITY, INFINITY, 0.5, true},
        {"tanh(w) - tanh(-1/3)", -INFINITY, INFINITY, -1.0 / 3, true},
        {"w + tanh(w) - 1.5*2^199", -INFINITY, INFINITY, 0x3p198, false},
        {"w + tanh(w) - 1.5*2^200", -INFINITY, INFINITY, NAN, false},
        {"w + floor(w) - 0.25", -INFINITY, INFINITY, 0.25, true},
        {"(w > 0.3) - 0.5", -INFINITY, INFINITY, NAN, false},
        {"(w > 0.25) - (w < 0.25)", -INFINITY, INFINITY, 0.25, true},
        {"w", 0, 1, 0, true},
        {"w - 1", 0, 1, 1, true},
        {"w - 2", 0, 1, NAN, false},
        {"w + 1", 0, 1, NAN, false},
        {"tanh(w)*tanh(w - 3)*tanh(w - 7)", 5, INFINITY, 7, true},
        {"tanh(w)*tanh(w + 3)*tanh(w + 7)", -INFINITY, -5, -7, true},
        {"tanh(w - 0.5)*tanh(w - 1.5)*tanh(w - 3)", -INFINITY, INFINITY, 0.5, true},
        {"(atan(w) - atan(10.5))*tanh(w - 9)*tanh(12 - w)", 10, 11, 10.5, true},
        {"tanh(w - 0.3) + 1e85*(sin(2*w) - 2*sin(w)*cos(w))", -INFINITY, INFINITY, NAN, false},
        {"tanh(0.3 - w)", -INFINITY, INFINITY, NAN, false}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const mcsa_real *root =
            root_within(arena, cases[i].g, mcsa_between(cases[i].low, cases[i].high), NULL);
        double error = root ? fabs(mcsa_real_midpoint(root) - cases[i].root) : NAN;
        if (root ? !(error <= 1e-15 * fabs(cases[i].root)) || root->is_rational != cases[i].is_exact
                 : !isnan(cases[i].root))
            fail_msg("%s", cases[i].g);
    }
}

/* They are the ends and the middle of the bracket that would otherwise be the last. */
TEST(the_enclosure_leaves_out_a_claimed_value_however_near)
{
    const char *g = "w + sin(w)/2 - 1";
    MCSA_REAL(claimed);
    for (slong n = 0; n < 3; n++) {
        arf_get_fmpq(claimed.fraction, arb_midref(root_of(arena, g)->ball));
        fmpq_mul_2exp(claimed.fraction, claimed.fraction, 92);
        fmpq_add_si(claimed.fraction, claimed.fraction, n - 1);
        fmpq_div_2exp(claimed.fraction, claimed.fraction, 92);
        const mcsa_real *root =
            root_within(arena, g, mcsa_between(-INFINITY, INFINITY), claimed.fraction);
        assert_false(arb_contains_fmpq(root->ball, claimed.fraction));
        assert_true(mcsa_real_radius(root) > 0x1p-120);
    }
    /* A root that is not seen to be one stays inside, through all the halvings. */
    fmpq_set_si(claimed.fraction, 1, 3);
    const mcsa_real *root = root_within(arena, "3*w - 1 + sin(2*w) - 2*sin(w)*cos(w)",
                                        mcsa_between(0, 1), claimed.fraction);
    assert_true(arb_contains_fmpq(root->ball, claimed.fraction));
    assert_close(log2(mcsa_real_radius(root)), -601, 0.001);
}

static const double LEAST_SLOPE = 0.25;

static void find_field_root(void *context)
{
    study *s = context;
    mcsa_expr *jacobian = (mcsa_expr *)mcsa_jacobian(&s->field);
    for (size_t i = 0; i < s->field.count * s->field.count; i++)
        jacobian[i] = mcsa_times(jacobian[i], mcsa_literal(s->proof.algebra, s->jacobian_scale));
    s->root = value_of(mcsa_field_root(&s->proof, &s->field, jacobian, LEAST_SLOPE));
}

/* Of the field (g, h), in w and v. */
static const mcsa_real *field_root(mcsa_arena *arena, const char *g, const char *h, double scale)
{
    study *s = study_of(
        arena,
        mcsa_format(arena, "w[1] = 1\nv[1] = 1\nw[k+1] = w - (%s)/k\nv[k+1] = v - (%s)/k", g, h));
    assert_non_null(s);
    s->jacobian_scale = scale;
    return mcsa_attempt(s->proof.algebra, find_field_root, s) ? s->root : NULL;
}

static bool holds_root_of_two(const mcsa_real *root)
{
    MCSA_BALL(truth);
    arb_sqrt_ui(truth, 2, 400);
    return root && !root->is_rational && arb_contains(root->ball, truth);
}

/* The root is (sqrt(2), 0). Slopes that are twice too steep halve the residual at each of the 60
 * steps, and slopes that are too flat are made up for by at most 15 halvings. With a factor of 1.25
 * the residual is small enough after 39 steps. */
TEST(the_enclosure_is_sound_however_badly_newton_fares)
{
    static const double scales[] = {1, 2, 0x1p-15, 0x1p-16 / 1.5, -1, 1.25};
    double radii[MCSA_COUNT(scales)];
    for (size_t i = 0; i < MCSA_COUNT(scales); i++) {
        const mcsa_real *root =
            field_root(arena, "w - v/2 - sqrt(2)", "v + (sqrt(2) - w)/2", scales[i]);
        assert_true(holds_root_of_two(root));
        radii[i] = mcsa_real_radius(root);
    }
    assert_close(log2(radii[0]), -90, 0.1);
    assert_close(ldexp(radii[1], 60), 2 * sqrt(2) / LEAST_SLOPE, 1e-3);
    assert_close(log2(radii[2]), -90, 0.1);
    assert_true(radii[3] > 1 && radii[4] > 1);
    assert_close(radii[5] / (0x1p-90 + 2 * sqrt(2) * pow(0.2, 39) / LEAST_SLOPE), 1, 1e-3);
    assert_null(field_root(arena, "w - v/2 - 1", "v", 0));
    assert_null(field_root(arena, "w - v/2 - 1e308", "v", 1e30));
}

TEST(newton_is_damped_where_a_full_step_would_overshoot)
{
    const mcsa_real *root = field_root(arena, "0.3*(w - sqrt(2)) + 9*atan(9*(w - sqrt(2))) + v/99",
                                       "v - (w - sqrt(2))/2", 1);
    assert_true(holds_root_of_two(root) && mcsa_real_radius(root) < 1e-25);
    root = field_root(arena, "w + tanh(v + 2/7) - 1/3", "3*v + 6/7 + sin(w - 1/3)", 1);
    assert_true(root && root->is_rational);
    assert_close(mcsa_real_midpoint(root), 1.0 / 3, 1e-16);
}

static void find_limit(void *context)
{
    study *s = context;
    s->proof.argument = s->proof.theorems = "";
    mcsa_find_root(&s->proof, 0);
}

/* Otherwise the outer one alone decides. */
TEST(the_ends_of_a_projection_must_be_in_order)
{
    for (int high = -1; high <= 1; high++) {
        study *s = study_of(
            arena, mcsa_format(arena, "w[1] = 1\nw[k+1] = min(%d, max(0, w - (w + 9)/k))", high));
        assert_int_equal(s && mcsa_attempt(s->proof.algebra, find_limit, s), high > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_tails_of_a_formula_follow_from_those_of_its_draws),
        UNIT(an_update_is_split_only_if_each_part_grows_no_faster_than_a_line),
        UNIT(a_root_of_any_size_is_enclosed_to_ninety_bits),
        UNIT(a_root_is_exact_if_it_is_simple_and_lies_where_it_is_sought),
        UNIT(the_enclosure_leaves_out_a_claimed_value_however_near),
        UNIT(the_enclosure_is_sound_however_badly_newton_fares),
        UNIT(newton_is_damped_where_a_full_step_would_overshoot),
        UNIT(the_ends_of_a_projection_must_be_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
