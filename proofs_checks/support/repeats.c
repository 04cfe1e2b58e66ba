#include "proofs_checks/support/judging.h"

#include <stdlib.h>

#include "check/exact.h"

static int in_order(const void *one, const void *other)
{
    const double *a = ((const fingerprint *)one)->numbers,
                 *b = ((const fingerprint *)other)->numbers;
    for (size_t i = 0; i < NUMBERS_IN_A_PRINT; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

void expect_no_repeats(mcsa_check *check, const char *label, size_t count, fingerprint *prints)
{
    qsort(prints, count, sizeof *prints, in_order);
    double repeats = 0;
    for (size_t i = 1; i < count; i++)
        repeats += in_order(&prints[i - 1], &prints[i]) == 0;
    mcsa_expect(check, label, repeats, MCSA_EQUAL, 0, 0);
}
