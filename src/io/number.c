#include "io/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C library hands back its one static "C" locale, so there is nothing to free. */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static const char *read_digits(const char *text, uint64_t *number)
{
    uint64_t sum = *number;
    for (unsigned digit; (digit = (unsigned char)*text - (unsigned)'0') < 10; text++)
        sum = 10 * sum + digit;
    *number = sum;
    return text;
}

/* digits * 10^exponent, correctly rounded, or false. Both factors are exact in a long double, so
 * the result is rounded once there. Rounding that to a double goes wrong only if it lies just
 * midway between two, which makes its mirror image a double as well. */
static bool scale(uint64_t digits, long exponent, double *value)
{
    static const long double tens[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                       1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                       1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                       1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (LDBL_MANT_DIG < 64 || labs(exponent) >= (long)MCSA_COUNT(tens))
        return false;
    long double wide = exponent < 0 ? digits / tens[-exponent] : digits * tens[exponent];
    *value = (double)wide;
    long double mirror = 2 * wide - *value;
    return mirror == *value || mirror != (double)mirror;
}

/* Nearly every number in a file has at most 19 digits and a small exponent. This reads those to
 * the same bits as strtod, several times faster, and declines the rest. */
static bool read_ordinary(const char *text, double *value)
{
    bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0, power = 0;
    const char *point = read_digits(first, &digits);
    const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
    long exponent = *point == '.' ? point + 1 - end : 0, length = point - first - exponent;
    if (length == 0 || (length > 19 && end - first - (long)strspn(first, "0.") > 19))
        return false;
    if (*end == 'e' || *end == 'E') {
        const char *sign = end + 1, *start = sign + (*sign == '-' || *sign == '+');
        end = read_digits(start, &power);
        if (end == start || end - start > 4)
            return false;
        exponent += *sign == '-' ? -(long)power : (long)power;
    }
    if (*end || !scale(digits, exponent, value))
        return false;
    *value = copysign(*value, 0.5 - negative);
    return true;
}

bool mcsa_read_number(const char *text, double *value)
{
    if (read_ordinary(text, value))
        return true;
    char *end;
    *value = strtod_l(text, &end, plain_locale());
    return end != text && *end == '\0' && isfinite(*value);
}

bool mcsa_read_quantity(const char *text, double *value)
{
    static const char minus_sign[] = "\u2212";
    char plain[128], *end = plain, *divider = NULL;
    if (strncmp(text, minus_sign, strlen(minus_sign)) == 0) {
        *end++ = '-';
        text += strlen(minus_sign);
    }
    for (; *text && end < plain + sizeof plain - 1; text++) {
        if (*text == '/' || *text == '%')
            divider = end;
        if (*text != ' ' || (text[1] != '/' && text[1] != '%'))
            *end++ = (char)(*text == ',' ? '.' : *text);
    }
    *end = '\0';
    double divisor = 1;
    if (divider && strcmp(divider, "%") == 0)
        divisor = 100;
    else if (divider && (*divider == '%' || !mcsa_read_number(divider + 1, &divisor)))
        return false;
    if (divider)
        *divider = '\0';
    return !*text && mcsa_read_number(plain, value) && isfinite(*value /= divisor);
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
