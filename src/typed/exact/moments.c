/* The moment oracle. If the update is a polynomial, the mean of a product of states at step k + 1
 * is a sum of such means at step k, with coefficients in k. Starting from the targets, products are
 * added until none is missing; the recursion is then linear, and is run.
 *
 * Discrete draws are listed outcome by outcome, so the update may be any function of them. Each
 * moment is advanced by its increment, with compensated summation, so that a million small steps
 * lose no more digits than a few large ones. */
#include <float.h>

#include "typed/exact/oracles.h"
#include "typed/exact/polynomial.h"

enum { MOST_MOMENTS = 500, MOST_ENTRIES = 8000, STEPS_AHEAD = MCSA_BLOCK - MCSA_LANES };

typedef struct {
    mcsa_algebra algebra;
    mcsa_outcomes steps, starts;
    size_t moment_count, entry_count;
    mcsa_monomial moments[MOST_MOMENTS]; /* the first is the constant 1 */
    double start[MOST_MOMENTS];
    /* A sparse matrix, with a row for each target and then one for each moment's increment. */
    size_t row_count, row_end[MCSA_MOST_TARGETS + MOST_MOMENTS];
    uint32_t column[MOST_ENTRIES];
    node_id coefficient[MOST_ENTRIES];
} closure;

static uint32_t moment_number(closure *c, const mcsa_monomial *term)
{
    size_t states = c->algebra.system->state_count;
    for (uint32_t m = 0; m < c->moment_count; m++)
        if (memcmp(c->moments[m].power, term->power, states) == 0)
            return m;
    c->algebra.failed |= c->moment_count == MOST_MOMENTS;
    if (c->algebra.failed)
        return 0;
    memcpy(c->moments[c->moment_count].power, term->power, states);
    return (uint32_t)c->moment_count++;
}

static void add_row(closure *c, mcsa_polynomial mean)
{
    size_t first = c->entry_count;
    for (size_t i = 0; i < mean.count && !c->algebra.failed; i++) {
        uint32_t m = moment_number(c, &mean.terms[i]);
        node_id coefficient = mcsa_coefficient_node(&c->algebra, &mean.terms[i]);
        if (c->entry_count > first && c->column[c->entry_count - 1] == m) {
            c->entry_count--;
            coefficient = mcsa_node(c->algebra.system->graph, OP_ADD,
                                    c->coefficient[c->entry_count], coefficient);
        }
        c->column[c->entry_count] = m;
        c->coefficient[c->entry_count++] = coefficient;
        c->algebra.failed |= c->entry_count == MOST_ENTRIES;
    }
    c->row_end[c->row_count++] = c->entry_count;
}

/* The mean, given the states, of the product of an outcome's nodes to these powers. */
static mcsa_polynomial mean_of_product(mcsa_algebra *algebra, mcsa_outcomes outcomes, size_t width,
                                       const uint8_t *power)
{
    mcsa_polynomial mean = {0};
    for (size_t o = 0; o < outcomes.count; o++) {
        const node_id *nodes = outcomes.nodes + o * (1 + width);
        mcsa_polynomial product = mcsa_expand(algebra, nodes[0]);
        for (size_t i = 0; i < width; i++)
            for (int n = 0; n < power[i]; n++)
                product =
                    mcsa_polynomial_product(algebra, product, mcsa_expand(algebra, nodes[1 + i]));
        mean = mcsa_polynomial_sum(algebra, mean, mcsa_average_draws(algebra, product));
    }
    return mean;
}

static void close_system(closure *c, const mcsa_exact_means *means)
{
    mcsa_algebra *algebra = &c->algebra;
    size_t states = algebra->system->state_count, width = states + means->target_count;
    c->moment_count = 1;
    for (size_t t = 0; t < means->target_count; t++) {
        uint8_t power[MCSA_MOST_VARIABLES + MCSA_MOST_TARGETS] = {0};
        power[states + t] = 1;
        add_row(c, mean_of_product(algebra, c->steps, width, power));
    }
    for (size_t m = 0; m < c->moment_count && !algebra->failed; m++) {
        uint8_t power[MCSA_MOST_VARIABLES + MCSA_MOST_TARGETS] = {0};
        memcpy(power, c->moments[m].power, states);
        c->moments[m].coefficient = -1;
        mcsa_polynomial next = mean_of_product(algebra, c->steps, width, power);
        add_row(c, mcsa_polynomial_sum(algebra, next, (mcsa_polynomial){1, &c->moments[m]}));
        mcsa_polynomial start = mean_of_product(algebra, c->starts, states, power);
        c->start[m] = start.count ? start.terms->coefficient : 0;
        algebra->failed |= (double)c->entry_count * (double)mcsa_last_step(means) > means->budget;
    }
}

/* The e-th coefficient of this step is at coefficients[e * STEPS_AHEAD]. */
static void take_step(const closure *c, mcsa_exact_means *means, uint64_t k,
                      const double *coefficients, double *moments, double *lost)
{
    double sums[MCSA_MOST_TARGETS + MOST_MOMENTS], magnitudes[MCSA_MOST_TARGETS] = {0};
    size_t targets = means->target_count, e = 0;
    sums[0] = sums[1] = 0;
    for (size_t row = 0; row < targets; row++)
        for (sums[row] = 0; e < c->row_end[row]; e++) {
            double term = coefficients[e * STEPS_AHEAD] * moments[c->column[e]];
            sums[row] += term;
            magnitudes[row] += fabs(term);
        }
    for (size_t m = 0; m < c->moment_count; m++) {
        double increment = lost[m];
        for (; e < c->row_end[targets + m]; e++)
            increment += coefficients[e * STEPS_AHEAD] * moments[c->column[e]];
        lost[m] = increment;
    }
    for (size_t m = 0; m < c->moment_count; m++) {
        double next = moments[m] + lost[m];
        lost[m] -= next - moments[m];
        moments[m] = next;
    }
    mcsa_record_means(means, k, sums, magnitudes);
}

static mcsa_status run_recursion(mcsa_arena *arena, closure *c, mcsa_exact_means *means)
{
    mcsa_formula *formula;
    mcsa_status compiled =
        mcsa_compile(arena, c->algebra.system->graph, c->entry_count, c->coefficient, &formula);
    if (compiled.code != MCSA_OK)
        return compiled.code == MCSA_BAD_INPUT ? mcsa_ok() : compiled;
    double *coefficients = MCSA_NEW(arena, double, c->entry_count *STEPS_AHEAD);
    double *moments = c->start, lost[MOST_MOMENTS] = {0};
    if (!coefficients)
        return mcsa_no_memory();
    mcsa_steps sequences = mcsa_formula_steps(formula);
    for (uint64_t k = 1, last = mcsa_last_step(means); k <= last;) {
        sequences.fill(sequences.context, k, STEPS_AHEAD, coefficients);
        for (size_t j = 0; j < STEPS_AHEAD && k <= last; j++)
            take_step(c, means, k++, coefficients + j, moments, lost);
        for (size_t m = 0; m < c->moment_count; m++) /* subnormal numbers are slow */
            if (fabs(moments[m]) < DBL_MIN / DBL_EPSILON)
                moments[m] = lost[m] = 0;
    }
    means->cost += (double)(c->entry_count + 2 * c->moment_count) * (double)mcsa_last_step(means);
    means->lacks_moment = c->algebra.lacks_moment;
    means->method = "a closed recursion of moments";
    return mcsa_ok();
}

mcsa_status mcsa_close_moments(const mcsa_system *system, mcsa_exact_means *means)
{
    MCSA_SCRATCH(scratch);
    closure *c = MCSA_NEW(&scratch, closure, 1);
    if (!c)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_list_transitions(&scratch, system, true, means->target_count, means->targets,
                                   &c->starts, &c->steps));
    c->algebra = mcsa_algebra_open(&scratch, system);
    if (!c->algebra.failed && c->starts.count && c->steps.count)
        close_system(c, means);
    MCSA_TRY(mcsa_arena_status(&scratch));
    return c->algebra.failed || !c->row_count ? mcsa_ok() : run_recursion(&scratch, c, means);
}
