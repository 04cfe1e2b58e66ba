#include "random/law.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/elementary.h"
#include "random/normal.h"

mcsa_status mcsa_law_validate(mcsa_law law)
{
    if (!isfinite(law.location) || !isfinite(law.scale) || law.scale < 0)
        return mcsa_bad_input("a law needs a finite location and a finite scale of at least 0");
    if (law.family == MCSA_STUDENT && !(law.shape > 0 && isfinite(law.shape)))
        return mcsa_bad_input("Student's t needs a positive number of degrees of freedom");
    if (law.family == MCSA_INDEX && !(law.shape >= 1 && law.shape <= 0x1p31))
        return mcsa_bad_input("an index needs between 1 and 2^31 values to choose from");
    return mcsa_ok();
}

double mcsa_law_mean(mcsa_law law)
{
    if (law.family == MCSA_CAUCHY || (law.family == MCSA_STUDENT && law.shape <= 1))
        return NAN;
    if (law.family == MCSA_INDEX)
        return law.location + law.scale * (law.shape - 1) / 2;
    return law.location + (law.family == MCSA_EXPONENTIAL ? law.scale : 0);
}

double mcsa_law_variance(mcsa_law law)
{
    double square = law.scale * law.scale;
    switch (law.family) {
    case MCSA_CONSTANT:
        return 0;
    case MCSA_UNIFORM:
        return square / 3;
    case MCSA_CAUCHY:
        return INFINITY;
    case MCSA_STUDENT:
        return law.shape > 2 ? square * law.shape / (law.shape - 2) : INFINITY;
    case MCSA_INDEX:
        return square * (law.shape * law.shape - 1) / 12;
    default:
        return square;
    }
}

static double standard_from_gsl(const gsl_rng *generator, mcsa_law law)
{
    switch (law.family) {
    case MCSA_NORMAL:
        return gsl_ran_gaussian_ziggurat(generator, 1);
    case MCSA_UNIFORM:
        return 2 * gsl_rng_uniform_pos(generator) - 1;
    case MCSA_SIGN:
        return gsl_ran_bernoulli(generator, 0.5) ? 1 : -1;
    case MCSA_EXPONENTIAL:
        return gsl_ran_exponential(generator, 1);
    case MCSA_CAUCHY:
        return gsl_ran_cauchy(generator, 1);
    case MCSA_STUDENT:
        return gsl_ran_tdist(generator, law.shape);
    default:
        return (double)mcsa_word_to_index(mcsa_gsl_word(generator), (size_t)law.shape);
    }
}

/* Bailey's polar form: sqrt(nu (U^(-2/nu) - 1)) cos(pi V), with V from the word's side sequence. */
MCSA_INLINE void student(size_t count, const uint64_t *words, double nu, double *z)
{
    _Alignas(64) double angle[MCSA_BLOCK] = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t side = words[i];
        angle[i] = M_PI * mcsa_word_to_uniform(mcsa_splitmix(&side));
        z[i] = mcsa_word_to_uniform(words[i]);
    }
    mcsa_apply_all(MCSA_COS, count, angle, angle);
    mcsa_apply_all(MCSA_LOG, count, z, z);
    for (size_t i = 0; i < count; i++)
        z[i] *= -2 / nu;
    mcsa_apply_all(MCSA_EXPM1, count, z, z);
    for (size_t i = 0; i < count; i++)
        z[i] = sqrt(nu * z[i]) * angle[i];
}

MCSA_KERNEL static void from_words(mcsa_law law, size_t count, const uint64_t *restrict words,
                                   double *restrict z)
{
    switch (law.family) {
    case MCSA_UNIFORM:
        for (size_t i = 0; i < count; i++)
            z[i] = law.location + law.scale * mcsa_word_to_signed(words[i]);
        return;
    case MCSA_EXPONENTIAL:
        for (size_t i = 0; i < count; i++)
            z[i] = mcsa_word_to_uniform(words[i]);
        mcsa_apply_all(MCSA_LOG, count, z, z);
        law.scale = -law.scale;
        break;
    case MCSA_CAUCHY:
        for (size_t i = 0; i < count; i++)
            z[i] = M_PI_2 * mcsa_word_to_signed(words[i]);
        mcsa_apply_all(MCSA_TAN, count, z, z);
        break;
    default:
        student(count, words, law.shape, z);
    }
    for (size_t i = 0; i < count; i++)
        z[i] = law.location + law.scale * z[i];
}

static void draw_from_words(mcsa_stream *stream, mcsa_law law, size_t rows, double *out)
{
    _Alignas(64) uint64_t words[MCSA_BLOCK];
    size_t paths = stream->paths, most = rows == 1 ? 1 : MCSA_BLOCK / paths;
    for (size_t row = 0; row < rows; row += most) {
        size_t batch = mcsa_min(most, rows - row);
        mcsa_draw_words(stream, batch, words);
        from_words(law, batch * paths, words, out + row * paths);
    }
}

MCSA_KERNEL static void signs(mcsa_law law, size_t count, const uint32_t *bits, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = law.location + copysign(law.scale, (int32_t)bits[i]);
}

/* Lemire's method: the top half of n * bits is the index. The few draws that would make some
 * indices likelier than others are made again, with 64 bits. */
MCSA_KERNEL static void indices(const mcsa_stream *stream, mcsa_law law, size_t count,
                                const uint32_t *bits, double *restrict out)
{
    uint32_t n = (uint32_t)law.shape, surplus = -n % n, least = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        out[i] = law.location + law.scale * (int32_t)((uint64_t)bits[i] * n >> 32);
        least = bits[i] * n < least ? bits[i] * n : least;
    }
    for (size_t i = 0; least < surplus && i < count; i++)
        if (bits[i] * n < surplus) {
            size_t index = mcsa_word_to_index(mcsa_side_sequence(stream, bits + i), n);
            out[i] = law.location + law.scale * (double)index;
        }
}

static void draw_from_bits(mcsa_stream *stream, mcsa_law law, size_t rows, double *out)
{
    for (size_t taken; rows > 0; rows -= taken) {
        taken = rows;
        const uint32_t *bits = mcsa_take_bits(stream, &taken);
        size_t count = taken * stream->paths;
        if (law.family == MCSA_NORMAL)
            mcsa_bits_to_normal(stream, count, bits, law.location, law.scale, out);
        else if (law.family == MCSA_SIGN)
            signs(law, count, bits, out);
        else
            indices(stream, law, count, bits, out);
        out += count;
    }
}

void mcsa_draw(mcsa_stream *stream, mcsa_law law, size_t rows, double *out)
{
    size_t count = rows * stream->paths;
    if (law.family == MCSA_CONSTANT)
        for (size_t i = 0; i < count; i++)
            out[i] = law.location;
    else if (stream->gsl)
        for (size_t i = 0; i < count; i++)
            out[i] = law.location + law.scale * standard_from_gsl(stream->gsl, law);
    else if (law.family == MCSA_NORMAL || law.family == MCSA_SIGN || law.family == MCSA_INDEX)
        draw_from_bits(stream, law, rows, out);
    else
        draw_from_words(stream, law, rows, out);
}

double mcsa_next(mcsa_stream *stream, mcsa_law law)
{
    double value = 0;
    mcsa_draw(stream, law, 1, &value);
    return value;
}
