#include "io/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The C library hands back its one static "C" locale, so there is nothing to free. */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

bool mcsa_read_number(const char *text, double *value)
{
    char *end;
    *value = strtod_l(text, &end, plain_locale());
    return end != text && *end == '\0' && isfinite(*value);
}

mcsa_digits mcsa_rounded(double value, int digits)
{
    mcsa_digits written;
    locale_t callers = uselocale(plain_locale());
    /* The sign of a NaN depends on the processor, and that of a zero only distracts. */
    snprintf(written.text, sizeof written.text, "%.*g", digits, isnan(value) ? NAN : value + 0.0);
    uselocale(callers);
    return written;
}

mcsa_digits mcsa_in_full(double value)
{
    mcsa_digits brief = mcsa_rounded(value, 15);
    double back;
    return mcsa_read_number(brief.text, &back) && back == value ? brief : mcsa_rounded(value, 17);
}
