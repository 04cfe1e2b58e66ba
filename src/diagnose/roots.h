/* The roots of a function of one number, found without noise: Brent's method refines the changes
 * of sign that a scan has seen. The scan can step over roots that lie close together. */
#ifndef MCSA_DIAGNOSE_ROOTS_H
#define MCSA_DIAGNOSE_ROOTS_H

#include <gsl/gsl_math.h>

#include "base/arena.h"

/* scan.c: the values of a function of one number, over a very wide range. */

enum { MCSA_MOST_SCAN_RADII = 160, MCSA_MOST_SCAN_POINTS = 4 * MCSA_MOST_SCAN_RADII + 2 };

/* In order of w, at distances from 2^-10 to 2^40 on each side of a centre and of 0. */
typedef struct {
    gsl_function g;
    double centre;
    size_t count;
    double w[MCSA_MOST_SCAN_POINTS], value[MCSA_MOST_SCAN_POINTS];
} mcsa_scan;

/* With 2 to MCSA_MOST_SCAN_RADII distances. Some points move to where a root may hide. */
void mcsa_scan_around(mcsa_scan *scan, gsl_function g, double centre, size_t radii);

enum { MCSA_ROOTS_KEPT = 16 };

/* What is known of g from its form. */
typedef struct {
    bool continuous;
    bool has_plateaus; /* otherwise a stretch of zeros has only underflowed */
    /* Whether a jump across zero, between these neighbouring points, counts as a root. The context
     * is that of the scan's function. */
    bool (*jump_counts)(void *context, double below, double above);
} mcsa_root_rules;

/* One root, or an interval of them. */
typedef struct {
    double low, high;
    bool at_jump;
} mcsa_root;

typedef struct {
    size_t seen, kept, rising;
    mcsa_root roots[MCSA_ROOTS_KEPT]; /* first those where g rises, nearest to the centre first */
    bool falls;                       /* through the first, which therefore repels */
    double jump, pole;                /* a place where g changes sign without being zero; or NaN */
    /* Beyond these g only pushes outwards, so a path there is not coming back. */
    double escape_below, escape_above;
} mcsa_roots;

mcsa_status mcsa_roots_find(const mcsa_scan *scan, mcsa_root_rules rules, mcsa_roots *roots);

/* The point of the root's interval that is nearest to w. */
static inline double mcsa_root_nearest(mcsa_root root, double w)
{
    return fmax(root.low, fmin(root.high, w));
}

#endif
