/* The probability laws that samples, noise and rewards are drawn from. */
#ifndef MCSA_RANDOM_LAW_H
#define MCSA_RANDOM_LAW_H

#include "random/stream.h"

MCSA_BEGIN_DECLS

/* A value is location + scale * Z, where Z is: */
typedef enum {
    MCSA_CONSTANT,    /* 0, so a zeroed law means "no noise" */
    MCSA_NORMAL,      /* standard normal */
    MCSA_UNIFORM,     /* uniform on (-1, 1) */
    MCSA_SIGN,        /* -1 or 1, evenly */
    MCSA_EXPONENTIAL, /* exponential with mean 1 */
    MCSA_CAUCHY,      /* standard Cauchy */
    MCSA_STUDENT,     /* Student's t with `shape` degrees of freedom */
    MCSA_INDEX        /* one of 0, 1, ..., shape - 1, evenly */
} mcsa_family;

typedef struct {
    mcsa_family family;
    double location, scale, shape;
} mcsa_law;

static inline mcsa_law mcsa_law_of(mcsa_family family, double location, double scale)
{
    mcsa_law law = {family, location, scale, 0};
    return law;
}

static inline mcsa_law mcsa_normal(double mean, double sd)
{
    return mcsa_law_of(MCSA_NORMAL, mean, sd);
}

mcsa_status mcsa_law_validate(mcsa_law law);

/* NaN where there is no mean; infinity where there is no variance. */
double mcsa_law_mean(mcsa_law law);
double mcsa_law_variance(mcsa_law law);

/* Fills out[row * paths + p] with path p's next `rows` values. */
void mcsa_draw(mcsa_stream *stream, mcsa_law law, size_t rows, double *out);

/* One value, from a stream of one path. */
double mcsa_next(mcsa_stream *stream, mcsa_law law);

MCSA_END_DECLS

#endif
