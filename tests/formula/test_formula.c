#include <float.h>
#include <math.h>

#include "base/elementary.h"
#include "formula/iteration.h"
#include "tests/support/testing.h"

static const char *const columns[] = {"x", "Sepal.Length", "unit cost", "w", "k", "Y", "y"};
static const mcsa_vocabulary plain = {.unknowns = true, .column_count = 1, .columns = columns};
static const mcsa_vocabulary wide = {NULL, true, MCSA_COUNT(columns), columns};

static mcsa_formula *parsed(mcsa_arena *arena, const char *text, mcsa_vocabulary vocabulary)
{
    mcsa_formula *formula;
    assert_ok(mcsa_formula_parse(arena, text, vocabulary, &formula));
    return formula;
}

static mcsa_formula *derived(mcsa_arena *arena, const mcsa_formula *formula)
{
    mcsa_formula *derivative;
    assert_ok(mcsa_formula_derivative(arena, formula, &derivative));
    return derivative;
}

static void evaluate(const mcsa_formula *formula, size_t count, double *w, const double *x,
                     double *out)
{
    mcsa_field field = mcsa_formula_field(formula);
    field.evaluate(field.context, &(mcsa_paths){.k = 7, .count = count, .w = w, .sample = x}, out);
}

static double value_at(const mcsa_formula *formula, double w, double x)
{
    double value;
    evaluate(formula, 1, &w, &x, &value);
    return value;
}

static void assert_same(double actual, double expected, const char *text)
{
    if (actual != expected && !(isnan(actual) && isnan(expected)))
        fail_msg("%s gave %.17g, not %.17g", text, actual, expected);
}

TEST(follows_the_usual_precedence)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"-w^2", -9},
        {"2^3^2", 512},
        {"2**-1", 0.5},
        {"1-2-w", -4},
        {"12/w/2", 2},
        {"1+2*w<8", 1},
        {"(x<=w)-0.75", 0.25},
        {"w!=3", 0},
        {"[w+1]*{2}", 8},
        {"1e1+.5+2.", 12.5},
        {"k", 7},
        {"max(w, 4)", 4},
        {"ceil(w/2)", 2},
        {"w^0", 1},
        {"pi", M_PI},
        {"w - -w", 6},
        {"w \u2212 1", 2},
        {"w\u00d72", 6},
        {"w>=3", 1},
        {"log(e)", 1},
        {"min(0/0,w)", NAN},
        {"max(w,0/0)", NAN},
        {"sign(-w)", -1},
        {"pow(w, 2)", 9},
        {"mod(-w, 5)", 2},
        {"if(x, w, 0/0)", 3},
        {"if(w < x, log(-w), x)", 2},
        {"w and x", 1},
        {"not w > 5", 1},
        {"w > 5 and x or not 0", 1},
        {"w > 5 and (x or 1)", 0},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_same(value_at(parsed(arena, cases[i].text, plain), 3, 2), cases[i].value,
                    cases[i].text);
}

TEST(explains_mistakes)
{
    static const char *const cases[][2] = {
        {"0,5*w1", "character 2: unexpected ','; decimals take a point"},
        {"exp(0,5)", "decimals take a point"},
        {"pow(0,5,x)", "two arguments, not 3"},
        {"2w", "character 2: an operator is missing"},
        {"w(1-w)", "write w*("},
        {"sine(w)", "did you mean 'sin'"},
        {"sin w", "sin needs brackets"},
        {"1 + sepal_lenght", "character 5: unknown name 'sepal_lenght'; did you mean 'Sepal.Len"},
        {"(w+1", "character 1: this '(' is never closed"},
        {"(w+1]", "never closed"},
        {"w+1)", "no bracket to close"},
        {"w+", "a number or a name is missing"},
        {"", "missing"},
        {"w^2 = 2", "unexpected '='"},
        {"0<w<1", "do not chain"},
        {"1e999", "not a finite number"},
        {"1.2.3", "not a finite number"},
        {"w+w1", "not both"},
        {"k", "both the step number and a column"},
        {"y_", "2 columns go by the name"},
        {"\"x", "never closed"},
    };
    mcsa_formula *formula;
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_refused(mcsa_formula_parse(arena, cases[i][0], wide, &formula), cases[i][1]);
}

static const char *repeated(mcsa_arena *arena, const char *before, const char *after, int times)
{
    const char *text = "w";
    for (int i = 0; i < times; i++)
        text = mcsa_format(arena, "%s%s%s", before, text, after);
    return text;
}

TEST(keeps_to_its_limits)
{
    mcsa_formula *formula = parsed(arena, repeated(arena, "(", ")", 100), plain);
    assert_refused(mcsa_formula_parse(arena, repeated(arena, "(", ")", 101), plain, &formula),
                   "at most 100 deep");
    assert_refused(mcsa_formula_parse(arena, repeated(arena, "-", "", 200), plain, &formula),
                   "at most 100 deep");
    assert_refused(
        mcsa_formula_parse(arena, repeated(arena, "", "+w+w+w+w+w", 1000), plain, &formula),
        "longer than 10000");
    formula = parsed(arena, repeated(arena, "", "+w+w+w+w+w", 999), plain);
    assert_close(value_at(derived(arena, formula), 0, 0), 4996, 0);
    const char *many = "w0";
    for (int j = 1; j <= MCSA_FORMULA_MOST_UNKNOWNS; j++)
        many = mcsa_format(arena, "%s+w%d", many, j);
    assert_refused(mcsa_formula_parse(arena, many, plain, &formula), "at most 64 unknowns");
}

TEST(finds_columns_with_awkward_names)
{
    mcsa_formula *formula =
        parsed(arena, "w10*sepal_length + w2*\"unit cost\" + Unit_Cost - \"w\" + `k`*Y", wide);
    mcsa_formula_uses uses = mcsa_formula_used(formula);
    const size_t places[] = {1, 2, 3, 4, 5};
    assert_int_equal(uses.column_count, 5);
    assert_memory_equal(uses.columns, places, sizeof places);
    assert_string_equal(uses.unknowns[0], "w2");
    assert_string_equal(uses.unknowns[1], "w10");

    const double cells[] = {0, 0, 0, 0, 0, 2, 3, 5, 7, 11}, row = 1;
    double w[] = {100, 1000}, out[2];
    mcsa_formula_attach(formula, cells);
    evaluate(formula, 1, w, &row, out);
    assert_close(out[0], 2000 + 300 + 3 - 5 + 77, 0);
    evaluate(derived(arena, formula), 1, w, &row, out);
    assert_close(out[0], 3, 0);
    assert_close(out[1], 2, 0);
}

TEST(each_path_reads_its_own_row)
{
    enum { ROWS = 9, WIDTH = 6 };
    mcsa_formula *formula =
        parsed(arena, "x + 1e2*sepal_length + 1e4*unit_cost + 1e6*'w' + 1e8*'k' + 1e10*Y", wide);
    double cells[ROWS * WIDTH], rows[MCSA_BLOCK], out[MCSA_BLOCK], w = 0;
    for (int i = 0; i < ROWS * WIDTH; i++)
        cells[i] = i;
    mcsa_formula_attach(formula, cells);
    mcsa_draw(test_stream(arena, "rows"), (mcsa_law){MCSA_INDEX, 0, 1, ROWS}, MCSA_BLOCK, rows);
    for (size_t count = 1; count <= MCSA_BLOCK; count += 51) {
        evaluate(formula, count, &w, rows, out);
        for (size_t p = 0; p < count; p++)
            assert_close(out[p], WIDTH * rows[p] * 10101010101 + 50403020100, 0);
    }
}

TEST(the_logistic_loss_survives_large_margins)
{
    static const char *const spellings[] = {"log(1+exp(w))", "log1p(exp(w))", "ln(e^w+1)",
                                            "-log(1/(1+exp(w)))", "-log(1-sigmoid(w))"};
    for (size_t i = 0; i < MCSA_COUNT(spellings); i++) {
        mcsa_formula *loss = parsed(arena, spellings[i], plain), *slope = derived(arena, loss);
        assert_close(value_at(loss, 1000, 0), 1000, 0);
        assert_close(value_at(loss, 0.3, 0), log(1 + exp(0.3)), 4 * DBL_EPSILON);
        assert_close(value_at(slope, 1000, 0), 1, 0);
        assert_close(value_at(slope, -1000, 0), 0, 0);
    }
}

TEST(a_formula_in_k_is_a_step_rule)
{
    mcsa_steps steps;
    double typed[600], built[600];
    assert_ok(mcsa_steps_parse(arena, "3/(k+10)^0.7", "--step", &steps));
    mcsa_fill_steps(steps, 5, 600, typed);
    mcsa_fill_steps(mcsa_power_steps(3, 10, 0.7), 5, 600, built);
    assert_memory_equal(typed, built, sizeof typed);
    assert_refused(mcsa_steps_parse(arena, "1/n", "--step", &steps),
                   "--step, at character 3: unknown name 'n'; the only variable is k");
}

/* A random expression, with its values worked out directly as it is built. */
enum { POINTS = MCSA_BLOCK + 1, FEW_POINTS = 11 };

typedef struct {
    const char *text;
    double value[POINTS];
} expression;

typedef struct {
    mcsa_arena *arena;
    mcsa_stream *stream;
    double w[POINTS], x[POINTS], k[POINTS];
    bool only_k;
} generator;

static double combine(size_t choice, double a, double b)
{
    const double results[] = {a + b,
                              a - b,
                              a * b,
                              a + b,
                              a - b,
                              a * b,
                              a / b,
                              a < b,
                              -a,
                              a * a,
                              fabs(a),
                              sqrt(a),
                              mcsa_apply(MCSA_SIN, a),
                              isnan(a) || isnan(b) ? NAN : fmax(a, b),
                              a * a + a,
                              a + 0.3 * (b - a),
                              a + b * (b - a),
                              a > 0 ? b : a};
    return results[choice];
}

/* Some forms repeat an operand, so that a result has several readers. */
static expression random_expression(generator *from, int depth)
{
    static const char *const forms[] = {
        "(A+B)",  "(A-B)",    "(A*B)",   "(A + B)",       "(A - B)",     "(A * B)",
        "(A/B)",  "(A<B)",    "(-A)",    "(A^2)",         "abs(A)",      "sqrt(A)",
        "sin(A)", "max(A,B)", "(A^2+A)", "(A+0.3*(B-A))", "(A+B*(B-A))", "if(A>0,B,A)"};
    expression made = {.text = ""};
    if (depth == 0 || mcsa_next_index(from->stream, 5) == 0) {
        static const char *const leaves[] = {"w", "x", "w", "x", "1", "2", "0.3", "k"};
        size_t leaf = mcsa_next_index(from->stream, MCSA_COUNT(leaves));
        leaf = from->only_k && leaf < 4 ? MCSA_COUNT(leaves) - 1 : leaf;
        made.text = leaves[leaf];
        for (size_t p = 0; p < POINTS; p++) {
            double w = from->w[p], x = from->x[p];
            made.value[p] = (double[]){w, x, w, x, 1, 2, 0.3, from->k[p]}[leaf];
        }
        return made;
    }
    size_t choice = mcsa_next_index(from->stream, MCSA_COUNT(forms));
    expression a = random_expression(from, depth - 1), b = random_expression(from, depth - 1);
    for (const char *letter = forms[choice]; *letter; letter++)
        made.text = mcsa_format(from->arena, "%s%s", made.text,
                                *letter == 'A'   ? a.text
                                : *letter == 'B' ? b.text
                                                 : (char[]){*letter, '\0'});
    for (size_t p = 0; p < POINTS; p++)
        made.value[p] = combine(choice, a.value[p], b.value[p]);
    return made;
}

/* These take different routes: one path, a remainder, and a whole block. Only a sequence of steps
 * may be asked for more than a block at once. */
static const size_t PATH_COUNTS[] = {1, 2, 31, MCSA_BLOCK, MCSA_BLOCK + 1};

static void assert_values(size_t count, const double *values, const expression *made)
{
    for (size_t p = 0; p < count; p++)
        assert_same(values[p], made->value[p], made->text);
}

/* As the update of a recursion, where what depends on k alone is taken out of the passes. */
static const double *as_update(const mcsa_formula *formula, const generator *from, size_t count)
{
    size_t paths = (count + MCSA_PATH_MULTIPLE - 1) / MCSA_PATH_MULTIPLE * MCSA_PATH_MULTIPLE;
    mcsa_formula *update;
    mcsa_iteration iteration;
    assert_ok(mcsa_compile_update(from->arena, formula->graph, 1, formula->outputs, &update));
    assert_ok(mcsa_iteration_open(from->arena, update, paths, 1, &iteration));
    memcpy(iteration.w, from->w, paths * sizeof *from->w);
    iteration.k = 7;
    mcsa_iterate(&iteration, 1, from->x);
    return iteration.w;
}

static void assert_every_route(generator *from, const expression *made)
{
    mcsa_formula *formula = parsed(from->arena, made->text, plain);
    double values[POINTS];
    for (size_t i = 0; i < MCSA_COUNT(PATH_COUNTS); i++) {
        size_t count = PATH_COUNTS[i];
        if (from->only_k) {
            mcsa_fill_steps(mcsa_formula_steps(formula), 7, count, values);
            assert_values(count, values, made);
        } else if (count <= MCSA_BLOCK) {
            evaluate(formula, count, from->w, from->x, values);
            assert_values(count, values, made);
            assert_values(count, as_update(formula, from, count), made);
        }
    }
    for (size_t p = 0; p < FEW_POINTS; p++) {
        mcsa_paths path = {
            .k = (uint64_t)from->k[p], .count = 1, .w = &from->w[p], .sample = &from->x[p]};
        values[p] = mcsa_formula_at(formula, &path, from->w[p]);
    }
    assert_values(FEW_POINTS, values, made);
}

TEST(random_expressions_round_as_written)
{
    generator from = {.stream = test_stream(arena, "expressions")};
    mcsa_draw(from.stream, mcsa_normal(0, 2), POINTS, from.w);
    mcsa_draw(from.stream, mcsa_normal(0, 2), POINTS, from.x);
    for (int trial = 0; trial < 2000; trial++) {
        MCSA_SCRATCH(scratch);
        from.arena = &scratch;
        from.only_k = trial % 4 == 0;
        for (size_t p = 0; p < POINTS; p++)
            from.k[p] = from.only_k ? 7 + (double)p : 7;
        expression made = random_expression(&from, 1 + trial % 5);
        if (strlen(made.text) <= MCSA_FORMULA_MOST_BYTES)
            assert_every_route(&from, &made);
    }
}

/* A central difference with h = 1e-5 is off by about h^2 f'''/6 + eps f/h, both far below 1e-6 of
 * the slope or the value for these functions on this range. */
static void assert_slope(const mcsa_formula *formula, const mcsa_formula *slope, double *w,
                         const double *x, const char *text)
{
    const double h = 1e-5;
    double block[FEW_POINTS];
    evaluate(slope, FEW_POINTS, w, x, block);
    for (size_t p = 0; p < FEW_POINTS; p++) {
        double above = value_at(formula, w[p] + h, x[p]), below = value_at(formula, w[p] - h, x[p]);
        assert_close(block[p], (above - below) / (2 * h),
                     1e-6 * (1 + fabs(block[p]) + fabs(above)));
        assert_same(value_at(slope, w[p], x[p]), block[p], text);
    }
}

TEST(derivatives_match_differences)
{
#define CALL(constant, name, ...) #name "(w*x)",
    static const char *const texts[] = {"w^x",          "x^w",
                                        "w^w",          "w^7/(1+w)^-2",
                                        "sqrt(w)*x",    "abs(w-2)*w",
                                        "min(w,2)*w",   "max(w,-w)",
                                        "max(-w,w^2)",  "floor(w)+(w<2)*w",
                                        "sigmoid(w*x)", "softplus(w*x)",
                                        "x/(1+exp(w))", "sin(w*x)",
                                        "cos(w*x)",     MCSA_FUNCTIONS(CALL)};
    double w[FEW_POINTS], x[FEW_POINTS];
    mcsa_stream *stream = test_stream(arena, "derivatives");
    for (size_t i = 0; i < MCSA_COUNT(texts); i++) {
        mcsa_draw(stream, mcsa_law_of(MCSA_UNIFORM, 0.6, 0.2), FEW_POINTS, w);
        mcsa_draw(stream, mcsa_law_of(MCSA_UNIFORM, 0.6, 0.2), FEW_POINTS, x);
        mcsa_formula *formula = parsed(arena, texts[i], plain), *slope = derived(arena, formula);
        assert_slope(formula, slope, w, x, texts[i]);
        assert_slope(slope, derived(arena, slope), w, x, texts[i]);
    }
}

TEST(a_slope_is_undefined_where_the_formula_is)
{
    assert_true(isnan(value_at(derived(arena, parsed(arena, "log(w)", plain)), -1, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(follows_the_usual_precedence),  UNIT(explains_mistakes),
        UNIT(keeps_to_its_limits),           UNIT(finds_columns_with_awkward_names),
        UNIT(each_path_reads_its_own_row),   UNIT(the_logistic_loss_survives_large_margins),
        UNIT(a_formula_in_k_is_a_step_rule), UNIT(random_expressions_round_as_written),
        UNIT(derivatives_match_differences), UNIT(a_slope_is_undefined_where_the_formula_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
