#include "base/sine.h"

#include <math.h>
#include <string.h>

#include "base/kernel.h"
#include "base/sleef_names.h"

/* Up to here the number of half turns has 17 bits, so its products with the first two parts of
 * pi, which have 36, are exact (Cody and Waite). */
static const double REACH = 1e5;
static const double NEAR_ZERO = 1.5; /* no reduction is needed */
static const double PI_PARTS[] = {0x1.921fb5444p+1, 0x1.68c234c4cp-38, 0x1.98a2e03707345p-76};

/* The minimax polynomial on |r| <= pi/2; one last digit is nudged so that cos 0 is exactly 1. */
MCSA_INLINE double sine_near_zero(double r)
{
    double s = r * r, s2 = s * s;
    double low = (-0.16666666666666666 + s * 8.333333333333196e-3) +
                 s2 * (-1.984126984120917e-4 + s * 2.7557319211128784e-6);
    double high = (-2.5052106872010267e-8 + s * 1.6058939665295714e-10) +
                  s2 * (-7.64299041163962e-13 + s * 2.721163392898054e-15);
    return r + (r * s) * (low + (s2 * s2) * high);
}

/* The r near zero with sin r = sin(x + shift pi). Adding 1.5 * 2^52 rounds to a whole number n,
 * and leaves the parity of n, and so the sign (-1)^n, in the last bit. */
MCSA_INLINE double reduced(double x, double shift)
{
    double rounded = (x * M_1_PI + shift) + 0x1.8p52, turns = (rounded - 0x1.8p52) - shift;
    double r = ((x - turns * PI_PARTS[0]) - turns * PI_PARTS[1]) - turns * PI_PARTS[2];
    uint64_t parity, bits;
    memcpy(&parity, &rounded, sizeof parity);
    memcpy(&bits, &r, sizeof bits);
    bits ^= parity << 63;
    memcpy(&r, &bits, sizeof r);
    return r;
}

/* Hands a far argument to SLEEF, and keeps rounding from taking any other past 1. */
static double mended(bool cosine, double x, double value)
{
    if (isfinite(x) && fabs(x) > REACH)
        return cosine ? SLEEF_SCALAR(cos, u35)(x) : SLEEF_SCALAR(sin, u35)(x);
    return fabs(value) > 1 ? copysign(1, value) : value;
}

/* Sizes compare as their bit patterns do, with NaN above all. */
MCSA_INLINE bool all_within(size_t count, const double *x, double limit)
{
    uint64_t most, margins = 0;
    memcpy(&most, &limit, sizeof most);
    MCSA_UNROLLED
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, x + i, sizeof bits);
        margins |= most - (bits & INT64_MAX);
    }
    return margins <= INT64_MAX;
}

MCSA_KERNEL static void sine_block(bool cosine, size_t count, const double *x, double *out)
{
    if (!cosine && all_within(count, x, NEAR_ZERO)) {
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            out[i] = sine_near_zero(x[i]);
        return;
    }
    _Alignas(64) double r[MCSA_BLOCK], far[MCSA_BLOCK];
    bool any_far = !all_within(count, x, REACH);
    if (any_far)
        memcpy(far, x, count * sizeof *x);
    for (size_t i = 0; i < count; i++)
        r[i] = reduced(x[i], cosine ? 0.5 : 0);
    for (size_t i = 0; i < count; i++)
        out[i] = sine_near_zero(r[i]);
    if (!any_far && all_within(count, out, 1))
        return;
    for (size_t i = 0; i < count; i++)
        out[i] = mended(cosine, any_far ? far[i] : 0, out[i]);
}

double mcsa_sine(bool cosine, double x)
{
    if (!cosine && fabs(x) <= NEAR_ZERO)
        return sine_near_zero(x);
    return mended(cosine, x, sine_near_zero(reduced(x, cosine ? 0.5 : 0)));
}

void mcsa_sine_all(bool cosine, size_t count, const double *x, double *out)
{
    for (size_t done = 0; done < count; done += MCSA_BLOCK)
        sine_block(cosine, mcsa_min(MCSA_BLOCK, count - done), x + done, out + done);
}
