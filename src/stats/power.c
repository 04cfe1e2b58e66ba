#include "stats/power.h"

#include <math.h>

#include "stats/tails.h"

/* The n at which a / sqrt(n) + b / n equals the departure. */
static double solve_for_n(double a, double b, double departure)
{
    return pow((a + sqrt(a * a + 4 * b * departure)) / (2 * departure), 2);
}

double mcsa_mean_detected(double n, double level, double miss)
{
    return (mcsa_normal_point(level / 2) + mcsa_normal_point(miss)) / sqrt(n);
}

/* A count moves in whole numbers, which costs up to one trial at each end. */
double mcsa_rate_detected(double n, double level, double miss)
{
    return mcsa_mean_detected(n, level, miss) / 2 + 2 / n;
}

double mcsa_samples_to_detect_rate(double departure, double level, double miss)
{
    return solve_for_n(mcsa_mean_detected(1, level, miss) / 2, 2, departure);
}

double mcsa_rate_surely_detected(double n, double level, double miss)
{
    return (sqrt(log(2 / level)) + sqrt(-log(miss))) / sqrt(2 * n);
}

double mcsa_variance_detected(uint64_t n, double level, double miss)
{
    double larger = mcsa_chi_square_point(level / 2, n) / mcsa_chi_square_point(1 - miss, n);
    double smaller = mcsa_chi_square_point(miss, n) / mcsa_chi_square_point(1 - level / 2, n);
    return fmax(larger, smaller) - 1;
}

/* The log of a sample variance has sd near sqrt(2/n). Start there, and grow until it is enough. */
double mcsa_samples_to_detect_variance(double departure, double level, double miss)
{
    double n = ceil(2 * pow(mcsa_mean_detected(1, level, miss) / log1p(departure), 2));
    while (mcsa_variance_detected((uint64_t)n, level, miss) > departure)
        n = ceil(n * 1.02);
    return n;
}

double mcsa_bernstein_bound(double n, double shift, double reach)
{
    return 2 * exp(-n * shift * shift / (2 + 2 * reach * shift / 3));
}

/* One tail of the bound is below e^-L at sqrt(2L/n) + 2 reach L / 3n. A departure is found if it
 * covers this distance twice: once for the level, and once for the miss. */
static double root_term(double level, double miss)
{
    return sqrt(2 * log(2 / level)) + sqrt(-2 * log(miss));
}

static double linear_term(double reach, double level, double miss)
{
    return 2 * reach * (log(2 / level) - log(miss)) / 3;
}

double mcsa_bounded_detected(double n, double reach, double level, double miss)
{
    return root_term(level, miss) / sqrt(n) + linear_term(reach, level, miss) / n;
}

double mcsa_samples_to_detect_bounded(double departure, double reach, double level, double miss)
{
    return solve_for_n(root_term(level, miss), linear_term(reach, level, miss), departure);
}
