/* E[f] = g at stated steps, or an inequality, from exact means. */
#include <inttypes.h>

#include "typed/exact/exact.h"

/* About a second, at effort 1. */
static const double BUDGET = 1e7;

/* A counterexample to a statement about all k is looked for this far. */
enum { EARLY_STEPS = 1000, EARLY_DIVISOR = 20 };

/* Sides that cannot be told apart are tried again, with this many times the bits. */
enum { SHARPER = 8, MOST_PRECISION = MCSA_PRECISION * SHARPER * SHARPER };

/* A tie counts if half of the bits of an ordinary ball agree. */
static const double CLOSE = 0x1p-64;

enum { SUBJECT, CLAIMED, TOLERANCE, FIRST_SQUARE };

typedef struct {
    mcsa_verdict verdict;
    bool tie; /* the sides agree as far as they are known, but were not shown to be equal */
    double resolution;
    uint64_t k;
    const mcsa_real *mean, *claimed;
} comparison;

static void subtract_product(mcsa_real *from, const mcsa_real *a, const mcsa_real *b,
                             slong precision)
{
    MCSA_REAL(negative);
    mcsa_real_set_ratio(&negative, -1, 1);
    mcsa_real_operate(&negative, OP_MULTIPLY, 0, &negative, a, precision);
    mcsa_real_add_product(from, &negative, b, precision);
}

/* Replaces the mean of a side by its variance, if that is what the statement is about. */
static const mcsa_real *side_of(mcsa_real *mean, mcsa_real *square, slong precision)
{
    if (square)
        subtract_product(square, mean, mean, precision);
    return square ? square : mean;
}

/* A tie is measured against the claimed value with its room, however large or small, unless that
 * may be 0. */
static bool is_close_tie(const mcsa_real *margin, const mcsa_real *claimed, const mcsa_real *room)
{
    MCSA_REAL(zero);
    MCSA_REAL(scale);
    MCSA_REAL(relative);
    mcsa_real_operate(&scale, OP_ABS, 0, claimed, claimed, MCSA_PRECISION);
    mcsa_real_operate(&scale, OP_ADD, 0, &scale, room, MCSA_PRECISION);
    if (mcsa_real_compare(&scale, &zero, MCSA_PRECISION) != 1)
        mcsa_real_set_ratio(&scale, 1, 1);
    mcsa_real_operate(&relative, OP_DIVIDE, 0, margin, &scale, MCSA_PRECISION);
    return mcsa_real_radius(&relative) <= CLOSE;
}

static comparison compare_at(const mcsa_statement *statement, const mcsa_exact_means *means,
                             uint64_t k)
{
    mcsa_real *row = mcsa_means_at(means, k);
    slong precision = means->precision;
    comparison c = {MCSA_HOLDS, .k = k};
    c.mean = side_of(&row[SUBJECT], statement->variance ? &row[FIRST_SQUARE] : NULL, precision);
    c.claimed = side_of(
        &row[CLAIMED], statement->claims_variance ? &row[FIRST_SQUARE + statement->variance] : NULL,
        precision);
    MCSA_REAL(zero);
    MCSA_REAL(sign);
    MCSA_REAL(margin);
    for (slong side = -1; side <= 1 && c.verdict != MCSA_REFUTED; side += 2) {
        if (statement->relation == (side == 1 ? MCSA_AT_LEAST : MCSA_AT_MOST))
            continue;
        mcsa_real_set_ratio(&sign, side, 1);
        mcsa_real_set(&margin, &row[TOLERANCE]);
        mcsa_real_add_product(&margin, &sign, c.claimed, precision);
        subtract_product(&margin, &sign, c.mean, precision);
        int order = mcsa_real_compare(&margin, &zero, precision);
        if (order == -1 || (order == 0 && statement->strict))
            c.verdict = MCSA_REFUTED;
        if (order == MCSA_SIGN_UNKNOWN) {
            c.tie = true;
            if (statement->strict || !is_close_tie(&margin, c.claimed, &row[TOLERANCE]))
                c.verdict = MCSA_INCONCLUSIVE;
        }
        c.resolution = fmax(c.resolution, mcsa_real_midpoint(&margin) + mcsa_real_radius(&margin));
    }
    return c;
}

/* The first step that refutes, or else the first that is unclear, or else the last. */
static comparison compare_all(const mcsa_statement *statement, const mcsa_exact_means *means,
                              mcsa_judgement *judgement)
{
    comparison worst = {MCSA_HOLDS, .resolution = INFINITY};
    uint64_t stride = (means->last_k - means->first_k) / (MCSA_CURVE_POINTS - 1) + 1;
    judgement->points = 0;
    for (uint64_t k = means->first_k; k <= means->reached; k++) {
        comparison c = compare_at(statement, means, k);
        if ((k - means->first_k) % stride == 0 || k == means->reached)
            mcsa_add_point(judgement, (double)k, mcsa_real_midpoint(c.mean), 0,
                           mcsa_real_midpoint(c.claimed));
        c.tie |= worst.tie;
        c.resolution = fmin(c.resolution, worst.resolution);
        if (worst.verdict == MCSA_HOLDS ||
            (c.verdict == MCSA_REFUTED && worst.verdict != MCSA_REFUTED))
            worst = c;
    }
    if (worst.verdict == MCSA_HOLDS && means->reached < means->last_k)
        worst.verdict = MCSA_INCONCLUSIVE;
    return worst;
}

static mcsa_exact_means question_of(const mcsa_trial *exact)
{
    const mcsa_statement *statement = &exact->statement;
    formula_graph *graph = exact->system->graph;
    bool all = statement->kind == MCSA_FOR_ALL_K;
    mcsa_exact_means means = {FIRST_SQUARE,
                              {statement->subject, statement->claimed, statement->tolerance},
                              all ? 1 : statement->first_k,
                              all ? EARLY_STEPS : statement->last_k,
                              MCSA_PRECISION,
                              .budget =
                                  BUDGET * exact->settings.effort / (all ? EARLY_DIVISOR : 1)};
    if (statement->variance)
        means.targets[means.target_count++] =
            mcsa_node(graph, OP_MULTIPLY, statement->subject, statement->subject);
    if (statement->claims_variance)
        means.targets[means.target_count++] =
            mcsa_node(graph, OP_MULTIPLY, statement->claimed, statement->claimed);
    return means;
}

/* Twelve digits. A ball that does not have them, or is beyond a double's range, is shown as one. */
static const char *text_of(mcsa_arena *arena, const mcsa_real *x)
{
    enum { DIGITS = 12 };
    double value = mcsa_real_midpoint(x), radius = mcsa_real_radius(x);
    if (isnormal(value) && radius <= fabs(value) * pow(10, -DIGITS))
        return mcsa_format(arena, "%.*g", DIGITS, value);
    MCSA_BALL(ball);
    mcsa_real_get_ball(ball, x, MCSA_PRECISION);
    if (arb_contains_zero(ball) && radius <= CLOSE)
        return "0";
    char *digits = arb_get_str(ball, DIGITS, 0);
    const char *text = mcsa_format(arena, "%s", digits);
    flint_free(digits);
    return text;
}

/* What follows the two sides. Those that look the same need their difference. */
static const char *ending_of(mcsa_arena *arena, const mcsa_statement *statement, comparison c)
{
    if (c.verdict == MCSA_HOLDS)
        return statement->last_k > statement->first_k ? ", and every other step agrees" : "";
    MCSA_REAL(one);
    MCSA_REAL(gap);
    mcsa_real_set_ratio(&one, 1, 1);
    mcsa_real_set(&gap, c.mean);
    subtract_product(&gap, &one, c.claimed, MOST_PRECISION);
    if (mcsa_real_is_zero(&gap) || strcmp(text_of(arena, c.mean), text_of(arena, c.claimed)) != 0)
        return "";
    return mcsa_format(arena, "; the difference is %s", text_of(arena, &gap));
}

static void describe(mcsa_arena *arena, const mcsa_statement *statement, comparison c,
                     mcsa_judgement *judgement)
{
    static const char *const failures[][3] = {{"not", "above", "below"},
                                              {"not", "not below", "not above"}};
    bool holds = c.verdict == MCSA_HOLDS;
    judgement->resolution = c.resolution;
    mcsa_conclude(judgement, c.verdict, "at k = %" PRIu64 ", %s is %s, %s %s%s", c.k,
                  statement->subject_text, text_of(arena, c.mean),
                  holds ? "against" : failures[statement->strict][statement->relation],
                  text_of(arena, c.claimed), ending_of(arena, statement, c));
    if (c.tie && holds)
        mcsa_add_to_method(judgement, "equal as far as they were worked out");
}

/* Sharper balls cost more by as much, and must fit the budget. A tie that holds already has a
 * verdict, so it is tried again just once, and only if that is cheap. */
static bool is_worth_sharpening(comparison c, const mcsa_exact_means *means)
{
    double cost = means->spent * SHARPER;
    if (!c.tie || c.verdict == MCSA_REFUTED)
        return false;
    if (c.verdict == MCSA_HOLDS)
        return means->precision == MCSA_PRECISION && cost <= means->budget / EARLY_DIVISOR;
    return means->precision < MOST_PRECISION && cost <= means->budget;
}

mcsa_status mcsa_judge_exactly(const mcsa_trial *trial, mcsa_judgement *judgement)
{
    const mcsa_statement *statement = &trial->exact->statement;
    mcsa_exact_means question = question_of(trial->exact);
    uint64_t shown = 0;
    for (bool again = true; again; question.precision *= SHARPER) {
        MCSA_SCRATCH(scratch);
        mcsa_exact_means means = question;
        MCSA_TRY(mcsa_find_exact_means(&scratch, trial->exact->system, &means));
        judgement->cost += means.spent * MCSA_COST_OF_WORK;
        mcsa_judgement found = *judgement;
        comparison c = compare_all(statement, &means, &found);
        if (c.verdict == MCSA_REFUTED ||
            (c.verdict == MCSA_HOLDS && statement->kind != MCSA_FOR_ALL_K)) {
            mcsa_set_method(&found, MCSA_BASIS_EXACT, "%s", means.method);
            describe(&scratch, statement, c, &found);
            *judgement = found;
            shown = c.k;
        }
        MCSA_TRY(mcsa_arena_status(&scratch));
        again = is_worth_sharpening(c, &means);
    }
    return shown ? mcsa_cross_check(trial, shown, judgement) : mcsa_ok();
}
