#include "typed/exact/polynomial.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_POWER = 24, MOST_TERMS_MADE = 400000 };

/* What is left of terms that cancel, relative to their size. */
static const double RESIDUE = 16 * DBL_EPSILON;

static mcsa_polynomial give_up(mcsa_algebra *algebra)
{
    algebra->failed = true;
    return (mcsa_polynomial){0};
}

static mcsa_polynomial with_room(mcsa_algebra *algebra, size_t count)
{
    algebra->terms_made += count + 1;
    if (algebra->failed || algebra->terms_made > MOST_TERMS_MADE)
        return give_up(algebra);
    mcsa_monomial *terms = MCSA_NEW(algebra->arena, mcsa_monomial, count);
    return terms ? (mcsa_polynomial){count, terms} : give_up(algebra);
}

mcsa_algebra mcsa_algebra_open(mcsa_arena *arena, const mcsa_system *system)
{
    mcsa_algebra algebra = {arena, system,
                            .variable_count = system->state_count + system->draw_count};
    algebra.expansions = MCSA_NEW(arena, mcsa_polynomial, system->graph->count);
    algebra.failed = !algebra.expansions || algebra.variable_count > MCSA_MOST_VARIABLES;
    return algebra;
}

/* The coefficients break ties, so that every C library adds them up in the same order. */
static int by_powers(const void *left, const void *right)
{
    const mcsa_monomial *a = left, *b = right;
    int order = memcmp(a->power, b->power, sizeof a->power);
    return order ? order : (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

static mcsa_polynomial collected(mcsa_algebra *algebra, mcsa_polynomial a)
{
    if (a.count == 0)
        return a;
    qsort(a.terms, a.count, sizeof *a.terms, by_powers);
    size_t kept = 0;
    for (size_t i = 0; i < a.count;) {
        mcsa_monomial sum = a.terms[i++];
        double size = fabs(sum.coefficient);
        for (; i < a.count && memcmp(a.terms[i].power, sum.power, sizeof sum.power) == 0; i++) {
            sum.coefficient += a.terms[i].coefficient;
            size += fabs(a.terms[i].coefficient);
        }
        if (!isfinite(size))
            return give_up(algebra);
        if (fabs(sum.coefficient) > RESIDUE * size)
            a.terms[kept++] = sum;
    }
    return (mcsa_polynomial){kept, a.terms};
}

mcsa_polynomial mcsa_polynomial_sum(mcsa_algebra *algebra, mcsa_polynomial a, mcsa_polynomial b)
{
    mcsa_polynomial sum = with_room(algebra, a.count + b.count);
    if (!sum.terms)
        return sum;
    for (size_t i = 0; i < a.count; i++)
        sum.terms[i] = a.terms[i];
    for (size_t i = 0; i < b.count; i++)
        sum.terms[a.count + i] = b.terms[i];
    return collected(algebra, sum);
}

mcsa_polynomial mcsa_polynomial_product(mcsa_algebra *algebra, mcsa_polynomial a, mcsa_polynomial b)
{
    mcsa_polynomial product = with_room(algebra, a.count * b.count);
    for (size_t i = 0; b.count > 0 && i < product.count; i++) {
        const mcsa_monomial *left = &a.terms[i / b.count], *right = &b.terms[i % b.count];
        product.terms[i].coefficient = left->coefficient * right->coefficient;
        for (size_t v = 0; v < algebra->variable_count; v++) {
            product.terms[i].power[v] = (uint8_t)(left->power[v] + right->power[v]);
            if (product.terms[i].power[v] > MOST_POWER)
                return give_up(algebra);
        }
    }
    return collected(algebra, product);
}

/* coefficient * variable^power */
static mcsa_polynomial monomial(mcsa_algebra *algebra, double coefficient, size_t variable,
                                uint8_t power)
{
    mcsa_polynomial a = with_room(algebra, 1);
    if (a.count) {
        a.terms->coefficient = coefficient;
        a.terms->power[variable] = power;
    }
    return collected(algebra, a);
}

static size_t first_function(const mcsa_algebra *algebra)
{
    return algebra->system->state_count + algebra->system->draw_count;
}

static mcsa_polynomial as_variable(mcsa_algebra *algebra, node_id id)
{
    formula_node node = algebra->system->graph->nodes[id];
    if (node.op == OP_CONSTANT)
        return monomial(algebra, node.value, 0, 0);
    size_t v = first_function(algebra);
    while (v < algebra->variable_count && algebra->variables[v] != id)
        v++;
    if (v == MCSA_MOST_VARIABLES)
        return give_up(algebra);
    algebra->variables[v] = id;
    algebra->variable_count = mcsa_max(algebra->variable_count, v + 1);
    return monomial(algebra, 1, v, 1);
}

static bool is_sum_of_squares(const mcsa_algebra *algebra, mcsa_polynomial a)
{
    bool squares = true;
    for (const mcsa_monomial *term = a.terms; term < a.terms + a.count; term++)
        for (size_t v = 0; v < algebra->variable_count; v++)
            squares &= term->coefficient > 0 && term->power[v] % 2 == 0;
    return squares;
}

/* Whether it is a constant plus constant multiples of normal draws. */
static bool is_normal(const mcsa_algebra *algebra, mcsa_polynomial a)
{
    const mcsa_system *system = algebra->system;
    bool normal = true;
    for (const mcsa_monomial *term = a.terms; term < a.terms + a.count; term++) {
        int degree = 0, normal_degree = 0;
        for (size_t v = 0; v < algebra->variable_count; v++)
            degree += term->power[v];
        for (size_t j = 0; j < system->draw_count; j++)
            if (system->draws[j].law.family == MCSA_NORMAL)
                normal_degree += term->power[system->state_count + j];
        normal &= degree <= 1 && degree == normal_degree;
    }
    return normal;
}

static mcsa_polynomial expansion_of(mcsa_algebra *algebra, node_id id)
{
    formula_graph *graph = algebra->system->graph;
    formula_node node = graph->nodes[id], a = graph->nodes[node.a], b = graph->nodes[node.b];
    bool arithmetic = node.op == OP_ADD || node.op == OP_MULTIPLY;
    if (!(node.depends & ON_PATH) && !(arithmetic && a.op == OP_CONSTANT))
        return as_variable(algebra, id);
    if (node.op == OP_UNKNOWN || node.op == OP_COLUMN)
        return monomial(algebra, 1,
                        node.which + (node.op == OP_COLUMN ? algebra->system->state_count : 0), 1);
    if (node.op == OP_MULTIPLY && node.a == node.b && a.op == OP_ABS)
        node.a = node.b = a.a;
    if (arithmetic) {
        mcsa_polynomial left = mcsa_expand(algebra, node.a), right = mcsa_expand(algebra, node.b);
        return (node.op == OP_ADD ? mcsa_polynomial_sum : mcsa_polynomial_product)(algebra, left,
                                                                                   right);
    }
    if ((node.op == OP_SQRT && !(node.depends & ON_COLUMNS) &&
         is_sum_of_squares(algebra, mcsa_expand(algebra, node.a))) ||
        (node.op == OP_FUNCTION && node.which == MCSA_EXP &&
         is_normal(algebra, mcsa_expand(algebra, node.a))))
        return as_variable(algebra, id);
    node_id one = mcsa_node_constant(graph, 1);
    bool divides = node.op == OP_DIVIDE && !(b.depends & ON_PATH);
    if (!divides && !((node.op == OP_WHEN || node.op == OP_UNLESS) && !(a.depends & ON_PATH)))
        return give_up(algebra);
    mcsa_polynomial factor = as_variable(algebra, divides ? mcsa_node(graph, OP_DIVIDE, one, node.b)
                                                          : mcsa_node(graph, node.op, node.a, one));
    return mcsa_polynomial_product(algebra, factor,
                                   mcsa_expand(algebra, divides ? node.a : node.b));
}

mcsa_polynomial mcsa_expand(mcsa_algebra *algebra, node_id id)
{
    if (algebra->failed)
        return (mcsa_polynomial){0};
    if (!algebra->expansions[id].terms)
        algebra->expansions[id] = expansion_of(algebra, id);
    return algebra->expansions[id];
}

/* E[Z^n] for a standard draw; the uniform one is on (0, 1). */
static double standard_moment(mcsa_algebra *algebra, mcsa_law law, int n)
{
    bool student = law.family == MCSA_STUDENT || law.family == MCSA_CAUCHY;
    double moment = 1;
    if (law.family == MCSA_UNIFORM)
        return 1.0 / (n + 1);
    if (student && n >= law.shape) {
        algebra->lacks_moment = true;
        return MCSA_NO_MOMENT;
    }
    if (law.family == MCSA_EXPONENTIAL) {
        for (int i = 2; i <= n; i++)
            moment *= i;
        return moment;
    }
    for (int i = 2; i <= n; i += 2)
        moment *= (i - 1) * (student ? law.shape / (law.shape - i) : 1);
    return n % 2 ? 0 : moment;
}

/* The node of a root or an exponential that varies from path to path; NULL for a function of k. */
static const formula_node *random_function(const mcsa_algebra *algebra, size_t variable)
{
    const formula_node *node = &algebra->system->graph->nodes[algebra->variables[variable]];
    return node->depends & ON_PATH ? node : NULL;
}

/* Each square of a root becomes what is under it. */
static mcsa_polynomial with_roots_squared(mcsa_algebra *algebra, mcsa_polynomial a)
{
    for (size_t v = algebra->variable_count; v-- > first_function(algebra);) {
        const formula_node *root = random_function(algebra, v);
        if (!root || root->op != OP_SQRT)
            continue;
        mcsa_polynomial sum = {0}, radicand = mcsa_expand(algebra, root->a);
        for (size_t i = 0; i < a.count; i++) {
            mcsa_monomial rest = a.terms[i];
            mcsa_polynomial product = {1, &rest};
            rest.power[v] %= 2;
            for (int n = 0; n < a.terms[i].power[v] / 2; n++)
                product = mcsa_polynomial_product(algebra, product, radicand);
            sum = mcsa_polynomial_sum(algebra, sum, product);
        }
        a = sum;
    }
    return a;
}

/* Takes a term's exponentials out, and returns their mean: E[exp(c + b Z)] = exp(c + b^2 / 2). It
 * gives up if Z is also a factor of the term. */
static double take_exponentials(mcsa_algebra *algebra, mcsa_monomial *term)
{
    double exponent = 0, slopes[MCSA_MOST_VARIABLES] = {0};
    for (size_t v = first_function(algebra); v < algebra->variable_count; v++) {
        const formula_node *node = random_function(algebra, v);
        if (!node || node->op != OP_FUNCTION)
            continue;
        mcsa_polynomial argument = mcsa_expand(algebra, node->a);
        for (const mcsa_monomial *part = argument.terms; part < argument.terms + argument.count;
             part++) {
            const uint8_t *draw = memchr(part->power, 1, sizeof part->power);
            *(draw ? &slopes[draw - part->power] : &exponent) += term->power[v] * part->coefficient;
        }
        term->power[v] = 0;
    }
    for (size_t v = 0; v < first_function(algebra); v++) {
        algebra->failed |= slopes[v] != 0 && term->power[v] > 0;
        exponent += slopes[v] * slopes[v] / 2;
    }
    return exponent == 0 ? 1 : mcsa_exp(exponent);
}

/* An odd power of a root must have been cancelled by a draw with mean 0. */
static bool has_random_function(const mcsa_algebra *algebra, mcsa_polynomial a)
{
    for (size_t v = first_function(algebra); v < algebra->variable_count; v++)
        for (size_t i = 0; random_function(algebra, v) && i < a.count; i++)
            if (a.terms[i].power[v] > 0)
                return true;
    return false;
}

mcsa_polynomial mcsa_average_draws(mcsa_algebra *algebra, mcsa_polynomial a)
{
    const mcsa_system *system = algebra->system;
    a = with_roots_squared(algebra, a);
    mcsa_polynomial mean = with_room(algebra, a.count);
    for (size_t i = 0; i < mean.count; i++) {
        mean.terms[i] = a.terms[i];
        mean.terms[i].coefficient *= take_exponentials(algebra, &mean.terms[i]);
        uint8_t *power = mean.terms[i].power + system->state_count;
        for (size_t j = 0; j < system->draw_count; j++) {
            mean.terms[i].coefficient *=
                power[j] ? standard_moment(algebra, system->draws[j].law, power[j]) : 1;
            power[j] = 0;
        }
    }
    mean = collected(algebra, mean);
    return has_random_function(algebra, mean) ? give_up(algebra) : mean;
}

node_id mcsa_coefficient_node(const mcsa_algebra *algebra, const mcsa_monomial *term)
{
    formula_graph *graph = algebra->system->graph;
    node_id product = mcsa_node_constant(graph, 1);
    for (size_t v = algebra->system->state_count; v < algebra->variable_count; v++)
        for (int i = 0; i < term->power[v]; i++)
            product = mcsa_node(graph, OP_MULTIPLY, product, algebra->variables[v]);
    return mcsa_node_scaled(graph, term->coefficient, product);
}
