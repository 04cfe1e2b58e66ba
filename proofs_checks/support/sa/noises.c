#include "proofs_checks/support/sa/processes.h"

#include <math.h>

#define SQRT_3 1.7320508075688772

/* The last draw decides this one's size, and which way it is skewed. */
MCSA_KERNEL static void follow_last_draw(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    const double *draw = paths->noise;
    double *last = paths->memory;
    for (size_t i = 0, entries = paths->dimension * paths->count; i < entries; i++) {
        eta[i] = (last[i] > 0 ? -0.5 : 1) * draw[i];
        last[i] = draw[i];
    }
}

/* [spike-noise] */
MCSA_KERNEL static void spike(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    const double *uniform = paths->noise, chance = paths->alpha * paths->alpha;
    double size = 1 / paths->alpha;
    for (size_t i = 0, entries = paths->dimension * paths->count; i < entries; i++)
        eta[i] = fabs(uniform[i]) < chance ? copysign(size, uniform[i]) : 0;
}
/* [/spike-noise] */

MCSA_KERNEL static void scale_draws(const mcsa_paths *paths, double variance, double *eta)
{
    double sd = sqrt(variance);
    for (size_t i = 0, entries = paths->dimension * paths->count; i < entries; i++)
        eta[i] = sd * paths->noise[i];
}

static void grow(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    scale_draws(paths, (double)paths->k, eta);
}

static void grow_slowly(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    scale_draws(paths, sqrt((double)paths->k), eta);
}

const noise_model noise_family[NOISES] = {
    [GAUSSIAN] = {"gaussian", .law = {MCSA_NORMAL, .scale = 1}},
    [BOUNDED] = {"bounded", .law = {MCSA_UNIFORM, .scale = SQRT_3}},
    [SKEWED] = {"skewed", .law = {MCSA_EXPONENTIAL, .location = -1, .scale = 1}},
    [HEAVY_TAILED] = {"heavy-tailed", .law = {MCSA_STUDENT, .scale = 1 / SQRT_3, .shape = 3}},
    [HISTORY_DEPENDENT] = {"history-dependent",
                           {MCSA_EXPONENTIAL, .location = -1, .scale = 1},
                           {.evaluate = follow_last_draw}},
};
const noise_model no_noise = {.name = "no"};
const noise_model sign_noise = {"sign", .law = {MCSA_SIGN, .scale = 1}};
const noise_model spike_noise = {"spike", {MCSA_UNIFORM, .scale = 1}, {.evaluate = spike}};
const noise_model growing_noise = {"growing", {MCSA_NORMAL, .scale = 1}, {.evaluate = grow}};
const noise_model slowly_growing_noise = {
    "slowly-growing", {MCSA_NORMAL, .scale = 1}, {.evaluate = grow_slowly}};

/* [peeking-step] */
/* Kick only on heads. The coin is either this step's own noise or an independent sample. */
MCSA_KERNEL static void beta_on_heads(const void *peeks, const mcsa_paths *paths, double *beta)
{
    const double step = paths->alpha, *coin = *(const bool *)peeks ? paths->noise : paths->sample;
    for (size_t p = 0, count = paths->count; p < count; p++)
        beta[p] = coin[p] > 0 ? step : 0;
}
/* [/peeking-step] */

mcsa_field kick_on_heads(bool peeks)
{
    static const bool choices[] = {false, true};
    return (mcsa_field){beta_on_heads, &choices[peeks]};
}
