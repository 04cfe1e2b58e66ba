#include "check/statistical.h"

#include <math.h>

#include "stats/tails.h"

static double p_value(uint64_t count, uint64_t trials, double chance)
{
    return mcsa_binomial_tails(count, trials, chance).at_least;
}

double mcsa_rare_event_detected(uint64_t trials, double chance, double miss)
{
    uint64_t critical = 1;
    while (critical <= trials && p_value(critical, trials, chance) > MCSA_LEVEL)
        critical++;
    if (critical > trials)
        return 1;
    /* The test misses when more than trials - critical trials lack the event. */
    return 1 - mcsa_binomial_rate(miss, trials - critical + 1, trials);
}

void mcsa_test_rare_event(mcsa_check *check, const char *label, uint64_t count, uint64_t trials,
                          double chance)
{
    if (!(chance < 1))
        mcsa_abandon(check, mcsa_bad_input("the bound in '%s' cannot fail", label));
    double observed = (double)count / (double)trials, p = p_value(count, trials, chance);
    mcsa_evidence evidence = {
        .label = label,
        .statistic = MCSA_RATE,
        .relation = MCSA_AT_MOST,
        .observed = observed,
        .expected = chance,
        .rejected = !(p > MCSA_LEVEL),
        .samples = trials,
        .p_value = p,
        .departure = fmax(0, observed - chance),
        .detects = mcsa_rare_event_detected(trials, chance, 1 - MCSA_POWER) - chance,
        .surely_detects = mcsa_rare_event_detected(trials, chance, MCSA_LEVEL) - chance,
    };
    mcsa_record(check, evidence);
}
