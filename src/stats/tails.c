#include "stats/tails.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

static const mcsa_tails undefined = {NAN, NAN};

mcsa_tails mcsa_normal_tails(double z)
{
    return (mcsa_tails){0.5 * erfc(-z / M_SQRT2), 0.5 * erfc(z / M_SQRT2)};
}

/* The tails at k, for k at or below the mean, where the terms shrink towards 0. */
static mcsa_tails binomial_from_below(uint64_t successes, double n, double log_p, double log_q)
{
    double k = (double)successes, odds = exp(log_q - log_p);
    double mass = exp(gsl_sf_lngamma(n + 1) - gsl_sf_lngamma(k + 1) - gsl_sf_lngamma(n - k + 1) +
                      k * log_p + (n - k) * log_q);
    double below = 0, term = mass;
    for (uint64_t j = successes; j > 0 && term > below * DBL_EPSILON; j--) {
        term *= (double)j / (n - (double)j + 1) * odds;
        below += term;
    }
    return (mcsa_tails){fmin(1, below + mass), 1 - below};
}

mcsa_tails mcsa_binomial_tails(uint64_t successes, uint64_t trials, double p)
{
    if (!(p >= 0 && p <= 1) || successes > trials)
        return undefined;
    if (p == 0)
        return (mcsa_tails){1, successes == 0};
    if (p == 1)
        return (mcsa_tails){successes == trials, 1};
    double n = (double)trials;
    if ((double)successes <= n * p)
        return binomial_from_below(successes, n, log(p), log1p(-p));
    mcsa_tails failures = binomial_from_below(trials - successes, n, log1p(-p), log(p));
    return (mcsa_tails){failures.at_least, failures.at_most};
}

/* With a = degrees/2, y = x/2 and t(b) = y^b e^-y / Gamma(b + 1), the lower tail is
 * t(a) + t(a+1) + ... and the upper is t(a-1) + t(a-2) + ..., plus erfc(sqrt y) for odd degrees. */
mcsa_tails mcsa_chi_square_tails(double x, uint64_t degrees)
{
    if (!(x >= 0) || degrees == 0)
        return undefined;
    if (x == 0 || isinf(x))
        return (mcsa_tails){x > 0, x == 0};
    double a = (double)degrees / 2, y = x / 2, sum = 0;
    double term = exp(a * log(y) - y - gsl_sf_lngamma(a + 1));
    if (y < a) {
        for (uint64_t j = 1; term > sum * DBL_EPSILON; j++) {
            sum += term;
            term *= y / (a + (double)j);
        }
        return (mcsa_tails){sum, 1 - sum};
    }
    for (uint64_t j = 0; j < degrees / 2 && term > sum * DBL_EPSILON; j++) {
        term *= (a - (double)j) / y;
        sum += term;
    }
    sum += degrees % 2 ? erfc(sqrt(y)) : 0;
    return (mcsa_tails){1 - sum, sum};
}

double mcsa_normal_point(double above)
{
    return gsl_cdf_ugaussian_Qinv(above);
}

enum { BISECTIONS = 50 };

double mcsa_chi_square_point(double above, uint64_t degrees)
{
    /* Laurent and Massart's bound starts the bracket. */
    double n = (double)degrees, t = -log(above), low = 0, high = n + 2 * sqrt(n * t) + 2 * t;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(mcsa_chi_square_tails(middle, degrees).at_least > above ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

double mcsa_binomial_rate(double above, uint64_t successes, uint64_t trials)
{
    if (successes == 0 || successes > trials)
        return successes > trials;
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(mcsa_binomial_tails(successes, trials, middle).at_least < above ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

double mcsa_two_sided(mcsa_tails tails)
{
    return isnan(tails.at_most + tails.at_least) ? 0
                                                 : fmin(1, 2 * fmin(tails.at_most, tails.at_least));
}
