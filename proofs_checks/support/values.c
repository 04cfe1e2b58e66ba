#include "proofs_checks/support/judging.h"

#include <math.h>

#include "base/elementary.h"
#include "stats/moments.h"

values zeros(mcsa_check *check, size_t count)
{
    return (values){count, MCSA_ARRAY(check, double, count)};
}

values all_equal_to(mcsa_check *check, size_t count, double x)
{
    values result = zeros(check, count);
    for (size_t i = 0; i < count; i++)
        result.at[i] = x;
    return result;
}

values unrelated_values(mcsa_check *check, size_t count)
{
    values result = zeros(check, count);
    for (size_t i = 0; i < count; i++)
        result.at[i] = mcsa_apply(MCSA_SIN, (double)i + 1);
    return result;
}

values negated(mcsa_check *check, values x)
{
    return difference(check, zeros(check, x.count), x);
}

values for_each_pair(mcsa_check *check, const mcsa_shape *shape, values by_state)
{
    values by_pair = zeros(check, shape->pairs);
    for (size_t pair = 0; pair < shape->pairs; pair++)
        by_pair.at[pair] = by_state.at[mcsa_state_of_pair(shape, pair)];
    return by_pair;
}

values where_largest(mcsa_check *check, values x, double there, double elsewhere)
{
    double largest = x.at[index_of_max(x)];
    values result = zeros(check, x.count);
    for (size_t i = 0; i < x.count; i++)
        result.at[i] = x.at[i] == largest ? there : elsewhere;
    return result;
}

values difference(mcsa_check *check, values x, values y)
{
    values result = zeros(check, x.count);
    for (size_t i = 0; i < x.count; i++)
        result.at[i] = x.at[i] - y.at[i];
    return result;
}

double max_norm(values x)
{
    double largest = 0;
    for (size_t i = 0; i < x.count; i++)
        if (isnan(x.at[i]) || fabs(x.at[i]) > largest)
            largest = fabs(x.at[i]);
    return largest;
}

size_t index_of_max(values x)
{
    size_t best = 0;
    for (size_t i = 1; i < x.count; i++)
        if (x.at[i] > x.at[best])
            best = i;
    return best;
}

double sum_of(values x)
{
    return mcsa_sum(x.count, x.at);
}

bool same_values(values x, values y)
{
    for (size_t i = 0; i < x.count; i++)
        if (x.at[i] != y.at[i])
            return false;
    return true;
}

comparison comparing(const char *label, mcsa_relation relation)
{
    return (comparison){label, .worst = {.relation = relation}};
}

void compare(comparison *all, double observed, double expected, double tolerance)
{
    mcsa_worst_offer(&all->worst, observed, expected, tolerance);
    all->coarsest = fmax(all->coarsest, tolerance);
}

void compare_each(comparison *all, values observed, values expected, double tolerance)
{
    for (size_t i = 0; i < observed.count; i++)
        compare(all, observed.at[i], expected.at[i], tolerance);
}

void compare_each_to(comparison *all, values observed, double expected, double tolerance)
{
    for (size_t i = 0; i < observed.count; i++)
        compare(all, observed.at[i], expected, tolerance);
}

void expect_throughout(mcsa_check *check, comparison all)
{
    mcsa_expect_worst(check, all.label, all.worst);
}

void expect_each(mcsa_check *check, const char *label, values observed, values expected,
                 double tolerance)
{
    mcsa_expect_all(check, label, observed.count, observed.at, MCSA_EQUAL, expected.at, tolerance);
}
