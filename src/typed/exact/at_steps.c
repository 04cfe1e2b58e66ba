/* E[f] = g at stated steps, or an inequality, from exact means. */
#include <inttypes.h>

#include "typed/exact/exact.h"

/* About a second, at effort 1. */
static const double BUDGET = 1e7;

/* A counterexample to a statement about all k is looked for this far. */
enum { EARLY_STEPS = 1000, EARLY_DIVISOR = 20 };

/* Sides that cannot be told apart are tried again, with this many times the bits. */
enum { SHARPER = 8, MOST_PRECISION = MCSA_PRECISION * SHARPER * SHARPER };

enum { SUBJECT, CLAIMED, TOLERANCE, FIRST_SQUARE };

typedef struct {
    mcsa_verdict verdict;
    bool tie; /* the sides agree as far as they are known, but were not shown to be equal */
    double mean, claimed, resolution;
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

static comparison compare_at(const mcsa_statement *statement, mcsa_real *row, slong precision)
{
    const mcsa_real *mean =
        side_of(&row[SUBJECT], statement->variance ? &row[FIRST_SQUARE] : NULL, precision);
    const mcsa_real *claimed = side_of(
        &row[CLAIMED], statement->claims_variance ? &row[FIRST_SQUARE + statement->variance] : NULL,
        precision);
    comparison c = {MCSA_HOLDS, false, mcsa_real_midpoint(mean), mcsa_real_midpoint(claimed), 0};
    MCSA_REAL(zero);
    MCSA_REAL(sign);
    MCSA_REAL(margin);
    for (slong side = -1; side <= 1; side += 2) {
        if (statement->relation == (side > 0 ? MCSA_AT_LEAST : MCSA_AT_MOST))
            continue;
        mcsa_real_set_ratio(&sign, side, 1);
        mcsa_real_set(&margin, &row[TOLERANCE]);
        mcsa_real_add_product(&margin, &sign, claimed, precision);
        subtract_product(&margin, &sign, mean, precision);
        int order = mcsa_real_is_finite(&margin) ? mcsa_real_compare(&margin, &zero, precision)
                                                 : MCSA_SIGN_UNKNOWN;
        double radius = mcsa_real_radius(&margin);
        if (order == -1 || (order == 0 && statement->strict))
            return (comparison){MCSA_REFUTED, .mean = c.mean, .claimed = c.claimed};
        /* A tie counts if half of the bits of an ordinary ball agree. */
        bool close = radius <= ldexp(fmax(fabs(c.claimed), 1), -MCSA_PRECISION / 2);
        c.tie |= order == MCSA_SIGN_UNKNOWN;
        if (order == MCSA_SIGN_UNKNOWN && (statement->strict || !close))
            c.verdict = MCSA_INCONCLUSIVE;
        c.resolution = fmax(c.resolution, mcsa_real_midpoint(&margin) + radius);
    }
    return c;
}

/* The first step that refutes, or else the first that is unclear, or else the last. */
static comparison compare_all(const mcsa_statement *statement, const mcsa_exact_means *means,
                              uint64_t *shown, mcsa_judgement *judgement)
{
    comparison worst = {MCSA_HOLDS, .resolution = INFINITY};
    uint64_t stride = (means->last_k - means->first_k) / (MCSA_CURVE_POINTS - 1) + 1;
    judgement->points = 0;
    for (uint64_t k = means->first_k; k <= means->reached; k++) {
        comparison c = compare_at(statement, mcsa_means_at(means, k), means->precision);
        if ((k - means->first_k) % stride == 0 || k == means->reached)
            mcsa_add_point(judgement, (double)k, c.mean, 0, c.claimed);
        c.tie |= worst.tie;
        c.resolution = fmin(c.resolution, worst.resolution);
        if (worst.verdict == MCSA_HOLDS ||
            (c.verdict == MCSA_REFUTED && worst.verdict != MCSA_REFUTED)) {
            worst = c;
            *shown = k;
        }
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

static void describe(const mcsa_statement *statement, comparison c, uint64_t k,
                     mcsa_judgement *judgement)
{
    static const char *const failures[2][3] = {{"not", "above", "below"},
                                               {"not", "not below", "not above"}};
    bool several = statement->last_k > statement->first_k;
    judgement->resolution = c.resolution;
    mcsa_conclude(
        judgement, c.verdict, "at k = %" PRIu64 ", %s is %.12g, %s %.12g%s", k,
        statement->subject_text, c.mean,
        c.verdict == MCSA_HOLDS ? "against" : failures[statement->strict][statement->relation],
        c.claimed, c.verdict == MCSA_HOLDS && several ? ", and every other step agrees" : "");
    if (c.tie && c.verdict == MCSA_HOLDS)
        mcsa_add_to_method(judgement, "equal as far as they were worked out");
}

mcsa_status mcsa_judge_exactly(const mcsa_trial *trial, mcsa_judgement *judgement)
{
    const mcsa_trial *exact = trial->exact;
    mcsa_exact_means question = question_of(exact), means;
    mcsa_judgement found = *judgement;
    comparison c = {.verdict = MCSA_INCONCLUSIVE};
    uint64_t shown = 0;
    for (bool again = true; again; question.precision *= SHARPER) {
        MCSA_SCRATCH(scratch);
        means = question;
        MCSA_TRY(mcsa_find_exact_means(&scratch, exact->system, &means));
        if (c.verdict == MCSA_HOLDS && means.reached < means.last_k)
            break;
        c = compare_all(&exact->statement, &means, &shown, &found);
        /* A tie that holds is tried again only if that is cheap. */
        double allowed = question.budget / SHARPER / (c.verdict == MCSA_HOLDS ? EARLY_DIVISOR : 1);
        again = c.tie && c.verdict != MCSA_REFUTED && means.spent <= allowed &&
                question.precision < MOST_PRECISION / (c.verdict == MCSA_HOLDS ? SHARPER : 1);
        judgement->cost += means.spent * MCSA_COST_OF_WORK;
    }
    if (c.verdict == MCSA_INCONCLUSIVE ||
        (c.verdict == MCSA_HOLDS && exact->statement.kind == MCSA_FOR_ALL_K))
        return mcsa_ok();
    found.cost = judgement->cost;
    *judgement = found;
    mcsa_set_method(judgement, MCSA_BASIS_EXACT, "%s", means.method);
    describe(&exact->statement, c, shown, judgement);
    return mcsa_cross_check(trial, shown, judgement);
}
