#include "io/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static locale_t c_locale;

static void make_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static locale_t plain_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return c_locale;
}

static inline const char *read_digits(const char *text, uint64_t *number)
{
    for (unsigned digit; (digit = (unsigned char)*text - (unsigned)'0') < 10; text++)
        *number = 10 * *number + digit;
    return text;
}

/* The powers that are exact, and how many digits a whole number may have and be so too. */
static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { EXACT_DIGITS = 15 };

/* digits * 10^exponent, correctly rounded, or NaN. Where both factors are exact, one operation
 * rounds once. If that takes a long double, rounding again goes wrong only for a result just
 * midway between two doubles, which makes its mirror image a double as well. */
static double scale(uint64_t digits, long exponent)
{
    size_t size = (size_t)labs(exponent);
    if (FLT_EVAL_METHOD == 0 && digits < (uint64_t)tens[EXACT_DIGITS] && size < MCSA_COUNT(tens))
        return exponent < 0 ? (double)digits / tens[size] : (double)digits * tens[size];
    /* 5^27 is the last power of five that fits in 64 bits. */
    if (LDBL_MANT_DIG < 64 || size > 27)
        return NAN;
    long double power = (long double)tens[size / 2] * tens[size - size / 2];
    long double wide = exponent < 0 ? digits / power : digits * power;
    double narrow = (double)wide;
    long double mirror = 2 * wide - narrow;
    return mirror == narrow || mirror != (double)mirror ? narrow : NAN;
}

static bool read_any(const char *text, double *value)
{
    char *end;
    locale_t callers = uselocale(plain_locale());
    *value = strtod(text, &end);
    uselocale(callers);
    return end != text && *end == '\0' && isfinite(*value);
}

/* Finishes a number whose `digits` come to an `end`, with so many of them after the point. It is
 * out of line, so that the usual case has no registers to save. */
__attribute__((noinline)) static bool read_rest(const char *text, const char *end, uint64_t digits,
                                                long length, long decimals, double *value)
{
    long exponent = -decimals;
    if (length > 19 && end - text - (long)strspn(text, "-0.") > 19)
        return read_any(text, value);
    if (*end == 'e' || *end == 'E') {
        const char *sign = end + 1, *start = sign + (*sign == '-' || *sign == '+');
        uint64_t power = 0;
        end = read_digits(start, &power);
        if (end == start || end - start > 4)
            return read_any(text, value);
        exponent += *sign == '-' ? -(long)power : (long)power;
    }
    *value = scale(digits, exponent) * (*text == '-' ? -1 : 1);
    return (length > 0 && !*end && !isnan(*value)) || read_any(text, value);
}

/* Nearly every number in a file has at most 19 digits and a small exponent. Those are read here, to
 * the same bits as strtod and several times faster. */
bool mcsa_read_number(const char *text, double *value)
{
    bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0;
    const char *point = read_digits(first, &digits);
    const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
    long decimals = *point == '.' ? end - (point + 1) : 0, length = point - first + decimals;
    if (FLT_EVAL_METHOD != 0 || *end || length == 0 || length > EXACT_DIGITS)
        return read_rest(text, end, digits, length, decimals, value);
    *value = (double)(int64_t)digits * (1 - 2 * negative) / tens[decimals];
    return true;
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

__extension__ typedef unsigned __int128 wide;

/* size * 10^power, rounded to a whole number, ties to even. It is exact: size is m 2^e with m of 53
 * bits, and 10^power is 5^power 2^power, so 128 bits hold m 5^power up to a power of 32. */
static uint64_t round_scaled(double size, int power)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    const uint64_t leading_one = (uint64_t)1 << 52;
    wide product = leading_one | bits % leading_one;
    for (int left = power; left > 0; left -= 16) {
        int part = left < 16 ? left : 16;
        product *= (uint64_t)tens[part] >> part;
    }
    int shift = 1075 - (int)(bits >> 52) - power;
    if (shift <= 0)
        return (uint64_t)(product << -shift);
    wide below_half = ((wide)1 << (shift - 1)) - 1, odd = product >> shift & 1;
    return (uint64_t)((product + below_half + odd) >> shift);
}

/* Writes the last `count` digits of a number, two at a time, so that they stop before `end`. */
static void put_digits(char *end, uint64_t number, int count)
{
    for (; count > 1; count -= 2, number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    if (count)
        end[-1] = (char)('0' + number % 10);
}

/* Lays out so many digits as %g does, where the first is worth 10^exponent. */
static void lay_out(char *text, uint64_t digits, int count, int exponent)
{
    bool scientific = exponent < -4;
    int whole = scientific ? 1 : exponent + 1;
    for (; count - 4 >= whole && digits % 10000 == 0; count -= 4)
        digits /= 10000;
    while (count > whole && digits % 10 == 0) {
        digits /= 10;
        count--;
    }
    int decimals = count - whole;
    if (whole < 1) {
        memcpy(text, "0.000", 5);
        put_digits(text += 2 + decimals, digits, count);
    } else {
        put_digits(text + 1 + count, digits, count);
        for (int i = 0; i < whole; i++)
            text[i] = text[i + 1];
        text[whole] = '.';
        text += count + (decimals > 0);
    }
    if (scientific) {
        memcpy(text, "e-", 2);
        put_digits(text += 4, (uint64_t)-exponent, 2);
    }
    *text = '\0';
}

/* The usual sizes, to the same bytes as printf and ten times faster. False for any other. */
static bool write_usual(double value, char *text)
{
    double size = fabs(value);
    if (!(size >= 1e-14 && size < 1e14))
        return false;
    if (value < 0)
        *text++ = '-';
    if (size == (double)(uint64_t)size) {
        int count = 1;
        while (size >= tens[count])
            count++;
        put_digits(text + count, (uint64_t)size, count);
        text[count] = '\0';
        return true;
    }
    /* This is the decimal exponent, or one too many: 1233 / 4096 is just under log10(2). */
    int exponent = ((ilogb(size) + 1) * 1233 + 20 * 4096) / 4096 - 20;
    uint64_t full = round_scaled(size, 16 - exponent);
    if (full < (uint64_t)tens[16])
        full = round_scaled(size, 16 - --exponent);
    uint64_t brief = round_scaled(size, 14 - exponent);
    double back = scale(brief, exponent - 14);
    if (isnan(back) || brief == (uint64_t)tens[15])
        return false;
    lay_out(text, back == size ? brief : full, back == size ? 15 : 17, exponent);
    return true;
}

mcsa_digits mcsa_in_full(double value)
{
    mcsa_digits brief = {"0"};
    if (value == 0 || write_usual(value, brief.text))
        return brief;
    brief = mcsa_rounded(value, 15);
    double back;
    return mcsa_read_number(brief.text, &back) && back == value ? brief : mcsa_rounded(value, 17);
}
