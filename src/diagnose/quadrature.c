/* Means over X = mean + sd Z, with Z standard normal.
 *
 * Adaptive quadrature can step over a narrow feature, and gives a number even for an integral that
 * diverges. So the line is first cut wherever the formula may turn sharply. Each cut is then tested
 * for a pole, and each tail for growth that outruns the density. */
#include <float.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "base/elementary.h"
#include "diagnose/expectation.h"

enum { INTERVALS = 100, MOST_INFINITIES = 4, MOST_CUTS = 512, CUTTING_ROUNDS = 4 };
enum { COARSEST_GRID = 64, GRID_EACH_CUT = 4, DIP_SECTIONS = 40 };
/* For one integral. GSL sets no limit of its own. */
enum { MOST_EVALUATIONS = 1 << 22 };

/* In standard deviations: where integration usually stops, and where the density underflows. */
static const double USUAL_END = 9, LAST_END = 37;
/* No run draws a sample often enough beyond these for an undefined value, or a pole, to matter. */
static const double UNDEFINED_MATTERS = 5, POLE_MATTERS = 6.01;
/* Rounding can widen a singular point to this: 1 - cos(x) is exactly 0 for all |x| < 1e-8. */
static const double BLUR = 1e-6;
/* GSL sums the squares of the values that it is given, and never returns if that overflows. */
static const double LARGEST_VALUE = 1e150;
static const double RELATIVE_TOLERANCE = 1e-9;
/* Far out, a loss has more jumps than there can be cuts, and each one inside a piece takes 30
 * bisections to reach that tolerance. A search needs only the rough size of such a loss. */
static const double ROUGH_TOLERANCE = 0.1;

typedef struct {
    mcsa_population *population;
    mcsa_field field;
    const double *w;
    double *values;
    gsl_integration_cquad_workspace *workspace;
    size_t cut_count;
    double cuts[MOST_CUTS];
    double gap; /* left out on each side of a cut: a few roundings of x */

    /* The integrand is the deviation of one output from `centre`, or its square. */
    size_t output, infinities, evaluations;
    double centre;
    double unit;  /* a power of two, in which GSL is given the values */
    double error; /* the error of the pieces that missed their tolerance */
    bool squared, undefined;
    bool blurred; /* it was infinite beside a cut, which is not counted among the infinities */
} quadrature;

static void evaluate(const quadrature *job, mcsa_field field, double z, double *out)
{
    double x = job->population->sample.location + job->population->sample.scale * z;
    mcsa_population_evaluate(job->population, field, 1, job->w, &x, out);
}

/* Where switch i changes sign between two points, by bisection. */
static double sign_change(const quadrature *job, size_t i, double lower, double upper,
                          bool negative_below)
{
    while (upper - lower > job->gap / 2) {
        double middle = (lower + upper) / 2;
        evaluate(job, mcsa_formula_field(job->population->switches), middle, job->values);
        if ((job->values[i] < 0) == negative_below)
            lower = middle;
        else
            upper = middle;
    }
    return (lower + upper) / 2;
}

static void add_cut(quadrature *job, double z)
{
    for (size_t c = 0; c < job->cut_count; c++)
        if (fabs(job->cuts[c] - z) <= job->gap)
            return;
    if (job->cut_count < MOST_CUTS)
        job->cuts[job->cut_count++] = z;
}

/* Where switch i comes nearest to zero between two points, by ternary search. */
static double bottom_of_dip(const quadrature *job, size_t i, double lower, double upper,
                            double sign)
{
    mcsa_field switches = mcsa_formula_field(job->population->switches);
    for (int n = 0; n < DIP_SECTIONS; n++) {
        double left = lower + 0.45 * (upper - lower), right = lower + 0.55 * (upper - lower);
        evaluate(job, switches, left, job->values);
        double on_left = sign * job->values[i];
        evaluate(job, switches, right, job->values);
        if (on_left < sign * job->values[i])
            upper = right;
        else
            lower = left;
    }
    return (lower + upper) / 2;
}

/* Looks at a grid, which is finer the more cuts there are, and on each side of those cuts. Thus the
 * tip of abs(x - 3) reveals where that is below 1e-6. `rows` has room for three sets of switches.
 */
static void add_cuts(quadrature *job, size_t switches, bool first_round, double *rows)
{
    double z[COARSEST_GRID + 1 + (GRID_EACH_CUT + 2) * MOST_CUTS];
    size_t count = 0, grid = COARSEST_GRID + GRID_EACH_CUT * (job->cut_count / 8 * 8);
    for (size_t i = 0; i <= grid; i++)
        z[count++] = USUAL_END * (2 * (double)i / (double)grid - 1);
    for (size_t c = 0; c < job->cut_count; c++) {
        z[count++] = job->cuts[c] - job->gap / 4;
        z[count++] = job->cuts[c] + job->gap / 4;
    }
    gsl_sort(z, 1, count);
    double *earlier = rows, *before = rows + switches, *here = rows + 2 * switches;
    for (size_t n = 0; n < count && job->cut_count < MOST_CUTS; n++) {
        evaluate(job, mcsa_formula_field(job->population->switches), z[n], here);
        for (size_t i = 0; n > 0 && i < switches; i++) {
            double sign = before[i] < 0 ? -1 : 1, size = fabs(before[i]);
            if ((before[i] < 0) != (here[i] < 0))
                add_cut(job, sign_change(job, i, z[n - 1], z[n], before[i] < 0));
            else if (first_round && n > 1 && sign * earlier[i] > size && sign * here[i] >= size)
                add_cut(job, bottom_of_dip(job, i, z[n - 2], z[n], sign));
        }
        memmove(earlier, before, 2 * switches * sizeof *here);
    }
    gsl_sort(job->cuts, 1, job->cut_count);
}

static double deviation(const quadrature *job, double z)
{
    evaluate(job, job->field, z, job->values);
    double value = job->values[job->output] - job->centre;
    return job->squared ? value * value : value;
}

static double density(double z)
{
    return mcsa_exp(-z * z / 2) / sqrt(2 * M_PI);
}

static bool is_beside_cut(const quadrature *job, double z)
{
    for (size_t c = 0; c < job->cut_count; c++)
        if (fabs(job->cuts[c] - z) < BLUR)
            return true;
    return false;
}

/* GSL must be given only finite values, or it overruns its own arrays. */
static double integrand(double z, void *context)
{
    quadrature *job = context;
    if (++job->evaluations > MOST_EVALUATIONS) {
        job->undefined = true;
        return 0;
    }
    double value = deviation(job, z) * density(z) / job->unit;
    if (fabs(value) > LARGEST_VALUE)
        value = INFINITY;
    job->undefined |= isnan(value) && fabs(z) < UNDEFINED_MATTERS;
    if (isinf(value) && is_beside_cut(job, z))
        job->blurred = true;
    else if (isinf(value))
        job->infinities++;
    return isfinite(value) ? value : 0;
}

/* Whether the integrand grows as fast as 1 / distance, on the way to this distance from a cut. */
static bool is_pole(const quadrature *job, double cut, double distance)
{
    const double closer = 100, growth = 0.8 * closer;
    double near = fabs(deviation(job, cut + distance));
    double middle = fabs(deviation(job, cut + closer * distance));
    double far = fabs(deviation(job, cut + closer * closer * distance));
    if (isinf(near) && isfinite(deviation(job, cut + copysign(BLUR, distance))))
        return false;
    return fabs(cut) < POLE_MATTERS && far > 0 && middle >= growth * far && near >= growth * middle;
}

static bool has_pole(const quadrature *job, double distance)
{
    for (size_t c = 0; c < job->cut_count; c++)
        if (is_pole(job, job->cuts[c], -distance) || is_pole(job, job->cuts[c], distance))
            return true;
    return false;
}

/* How far out one tail must be followed. Infinite if it never becomes negligible. */
static double end_of_tail(const quadrature *job, double side, double negligible)
{
    for (int z = (int)USUAL_END; z <= LAST_END; z += 2) {
        double height = fabs(deviation(job, side * z)) * density(z);
        if (isinf(height))
            break;
        if (isnan(height) || height <= negligible)
            return side * z;
        negligible = fmax(negligible, 1e-12 * height);
    }
    return INFINITY;
}

/* NaN if the integrand is undefined, and infinite if the integral does not converge. */
static double integral(quadrature *job, double centre, bool squared)
{
    job->centre = centre;
    job->squared = false;
    job->undefined = job->blurred = false;
    job->infinities = job->evaluations = 0;
    /* Asking for more than the rounding of the values allows would take very long. */
    double spread = fabs(deviation(job, 1)) + fabs(deviation(job, -1));
    double rounding = isfinite(spread) ? 1e-12 * (fabs(centre) + spread) : 0;
    double tolerance = squared ? rounding * (rounding + spread) : rounding;
    double size = squared ? spread * spread : spread;
    job->unit = size > 1 && isfinite(size) ? ldexp(1, ilogb(size)) : 1;
    job->squared = squared;

    double lower = end_of_tail(job, -1, tolerance), last = end_of_tail(job, 1, tolerance);
    if (isinf(lower) || isinf(last) || has_pole(job, 100 * job->gap))
        return INFINITY;
    bool rough = job->population->loss_jumps && job->cut_count == MOST_CUTS;
    double total = 0, relative = rough ? ROUGH_TOLERANCE : RELATIVE_TOLERANCE;
    tolerance = rough ? fmax(tolerance, relative * size / MOST_CUTS) : tolerance;
    for (size_t c = 0; c <= job->cut_count; c++) {
        double upper = c < job->cut_count ? job->cuts[c] - job->gap : last, piece = 0, error = 0;
        if (lower < upper && gsl_integration_cquad(&(gsl_function){integrand, job}, lower, upper,
                                                   tolerance / job->unit, relative, job->workspace,
                                                   &piece, &error, NULL))
            return has_pole(job, BLUR) ? INFINITY : NAN;
        total += piece * job->unit;
        if (error > fmax(tolerance / job->unit, relative * fabs(piece)))
            job->error += error * job->unit;
        lower = upper + 2 * job->gap;
    }
    if (job->blurred && has_pole(job, BLUR))
        return INFINITY;
    return job->undefined || job->infinities > MOST_INFINITIES ? NAN : total;
}

static void free_workspace(void *workspace)
{
    gsl_integration_cquad_workspace_free(workspace);
}

mcsa_status mcsa_normal_mean(mcsa_population *population, mcsa_field field, size_t outputs,
                             const double *w, double *mean, double *variance)
{
    MCSA_SCRATCH(scratch);
    mcsa_law law = population->sample;
    size_t switches = population->switches ? mcsa_formula_outputs(population->switches) : 0;
    quadrature job = {population, field, .w = w};
    job.gap = 8 * DBL_EPSILON * (USUAL_END + (law.scale > 0 ? fabs(law.location) / law.scale : 0));
    job.workspace =
        mcsa_adopt(&scratch, gsl_integration_cquad_workspace_alloc(INTERVALS), free_workspace);
    job.values = MCSA_NEW(&scratch, double, mcsa_max(outputs, switches));
    double *signs = MCSA_NEW(&scratch, double, 3 * switches + 1);
    if (!job.workspace || !job.values || !signs)
        return mcsa_no_memory();
    for (size_t round = 0; switches > 0 && round < CUTTING_ROUNDS; round++) {
        size_t known = job.cut_count;
        add_cuts(&job, switches, round == 0, signs);
        if (job.cut_count == known)
            break;
    }
    for (job.output = 0; job.output < outputs; job.output++) {
        /* Measuring from a typical value makes a constant exact. It is not taken at the mean of X,
         * where a pole is likeliest. */
        const double typical_z = 0.1234;
        evaluate(&job, field, typical_z, job.values);
        double typical = job.values[job.output];
        job.error = 0;
        double rest = isfinite(typical) ? integral(&job, typical, false) : 0;
        population->no_mean |= isinf(rest) != 0;
        mean[job.output] = isinf(rest) ? NAN : typical + rest;
        /* Where terms cancel, only rounding is left to integrate, and its sign means nothing. */
        if (fabs(mean[job.output]) < job.error)
            mean[job.output] = 0;
        if (variance && isfinite(mean[job.output]))
            variance[job.output] = integral(&job, mean[job.output], true);
    }
    return mcsa_ok();
}
