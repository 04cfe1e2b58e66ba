#include "diagnose/roots.h"

#include <gsl/gsl_sort_double.h>

#include "base/elementary.h"

enum { NEAREST_OCTAVE = -10, FARTHEST_OCTAVE = 40 };
enum { EDGE_HALVINGS = 60, DIP_HALVINGS = 120, MOST_DIPS = 8 };

/* Moves the undefined point `outside` to the edge of g's domain, as a root may lie close to it. */
static void move_to_edge(mcsa_scan *scan, size_t outside, size_t inside)
{
    double undefined = scan->w[outside], defined = scan->w[inside];
    for (int i = 0; i < EDGE_HALVINGS; i++) {
        double middle = (undefined + defined) / 2, value = GSL_FN_EVAL(&scan->g, middle);
        if (isnan(value))
            undefined = middle;
        else
            defined = middle;
        if (value * scan->value[inside] < 0) {
            scan->w[outside] = middle;
            scan->value[outside] = value;
            return;
        }
    }
}

/* Where |g| dips at point i, two roots may hide. Moves the point down the dip until g changes sign.
 */
static void move_into_dip(mcsa_scan *scan, size_t i)
{
    double ends[2] = {scan->w[i - 1], scan->w[i + 1]}, sign = GSL_SIGN(scan->value[i]);
    for (int n = 0; n < DIP_HALVINGS && sign * scan->value[i] > 0; n++) {
        bool wider = ends[1] - scan->w[i] > scan->w[i] - ends[0];
        double trial = (scan->w[i] + ends[wider]) / 2, value = GSL_FN_EVAL(&scan->g, trial);
        if (sign * value < sign * scan->value[i]) {
            ends[!wider] = scan->w[i];
            scan->w[i] = trial;
            scan->value[i] = value;
        } else {
            ends[wider] = trial;
        }
    }
}

static void look_closer(mcsa_scan *scan)
{
    const double *value = scan->value;
    for (size_t i = 1, dips = 0; i + 1 < scan->count && dips < MOST_DIPS; i++) {
        double before = value[i - 1] / value[i], after = value[i + 1] / value[i];
        if (before > 1 && after >= 1 && fmax(before, after) > 2) {
            move_into_dip(scan, i);
            dips++;
        }
    }
    for (size_t i = 1; i < scan->count; i++)
        if (isnan(value[i - 1]) && !isnan(value[i]))
            move_to_edge(scan, i - 1, i);
    for (size_t i = scan->count; i-- > 1;)
        if (isnan(value[i]) && !isnan(value[i - 1]))
            move_to_edge(scan, i, i - 1);
}

void mcsa_scan_around(mcsa_scan *scan, gsl_function g, double centre, size_t radii)
{
    size_t count = 0;
    for (int pass = 0; pass <= (centre != 0); pass++) {
        double middle = pass ? 0 : centre;
        scan->w[count++] = middle;
        for (size_t i = 0; i < radii; i++) {
            double share = (double)i / (double)(radii - 1);
            double radius =
                mcsa_pow(2, NEAREST_OCTAVE + share * (FARTHEST_OCTAVE - NEAREST_OCTAVE));
            scan->w[count++] = middle - radius;
            scan->w[count++] = middle + radius;
        }
    }
    gsl_sort(scan->w, 1, count);
    scan->g = g;
    scan->centre = centre;
    scan->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || scan->w[i] > scan->w[i - 1]) {
            scan->w[scan->count] = scan->w[i];
            scan->value[scan->count++] = GSL_FN_EVAL(&g, scan->w[i]);
        }
    look_closer(scan);
}
