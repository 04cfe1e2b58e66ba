/* A figure is three files. figures/chNN/name.c exports the table chNN_name and makes the data, as
 * named columns; name.gp draws them, and name.py says what that should show. Make finds them. */
#ifndef FIGURES_FIGURE_H
#define FIGURES_FIGURE_H

#include "io/json.h"
#include "mdp/grid.h"
#include "mdp/sampler.h"
#include "plot/gnuplot.h"
#include "sa/measure.h"

/* A parameter that --set can change. The drawing script sees it as a variable. */
typedef struct {
    const char *name;
    enum { FIGURE_REAL, FIGURE_WHOLE } kind;
    double usual, least, most;
    const char *help;
} figure_key;

typedef struct figure_run figure_run;

typedef struct {
    const char *name, *title;
    const char *source; /* __FILE__ */
    /* The caption is Markdown and the alt text is plain. In both, [[name]] stands for the value of
     * a key or a result. */
    const char *caption, *alt;
    bool takes_samples;
    size_t panels;         /* 0 means 1 */
    double height;         /* in inches, at the width of the page */
    double stacked_height; /* optional: the same, with the panels stacked for a narrow column */
    struct {
        double width, height;
    } smallest;             /* that still has room for the text */
    const figure_key *keys; /* ends with {0} */
    mcsa_status (*make)(figure_run *run);
} figure;

extern const figure *const figure_registry[];

typedef struct {
    const char *name;
    size_t count, room;
    double *values;
} figure_column;

enum { FIGURE_MOST_KEYS = 16, FIGURE_MOST_SAMPLES = 1000000 };

/* Start with the first three fields. */
struct figure_run {
    const figure *figure;
    mcsa_arena *arena;
    mcsa_source source;
    size_t sample_count; /* the user's own, if any */
    const double *samples;
    const char *caption; /* optional: replaces the usual one */
    struct {
        bool given;
        double value;
    } settings[FIGURE_MOST_KEYS];
    size_t column_count, result_count;
    figure_column *columns, *results;
};

/* Reads KEY=VALUE. */
mcsa_status figure_set(figure_run *run, const char *assignment);

/* Changes a key's usual value. A value that the user gave stays. */
void figure_suggest(figure_run *run, const char *key, double value);

bool figure_given(const figure_run *run, const char *key);
double figure_number(const figure_run *run, const char *key);
size_t figure_count(const figure_run *run, const char *key);

/* Refuses settings that would simulate more steps than a picture is worth. */
mcsa_status figure_afford(const figure_run *run, double steps);

/* Appends to a column, which is made when it is first named. Columns may differ in length.
 * A name that begins with exact_ marks a computed curve; every other column must have the same
 * bits on every machine, which GSL's sums in long double do not. A failure to allocate shows in the
 * arena. */
void figure_add(figure_run *run, const char *column, double value);
void figure_add_all(figure_run *run, const char *column, size_t count, const double *values);

/* A number for the caption and the drawing script. */
void figure_result(figure_run *run, const char *name, double value);

/* "stem_suffix", for a column or a result. */
const char *figure_name(figure_run *run, const char *stem, const char *suffix);

/* Sample paths on a logarithmic time axis. */
enum { FIGURE_MOST_TIMES = 400 };

typedef struct {
    size_t count;
    uint64_t k[FIGURE_MOST_TIMES];
} figure_times;

/* At most `most` times from 1 to `last`, evenly spaced in log k. They become the given column. */
figure_times figure_add_times(figure_run *run, const char *column, uint64_t last, size_t most);

/* Adds w[k] - centre for each path of a scalar process, as the columns stem_1, stem_2, ... */
mcsa_status figure_add_paths(figure_run *run, const char *stem, mcsa_ensemble ensemble,
                             const figure_times *times, double centre);

/* Adds the average of |w[k] - centre|^2 over the paths. */
mcsa_status figure_add_mean_square(figure_run *run, const char *column, mcsa_ensemble ensemble,
                                   const figure_times *times, const double *centre);

/* The share of the paths that leave the tube. */
mcsa_status figure_share_leaving(mcsa_ensemble ensemble, mcsa_tube tube, double *share);

/* Zhao's grid world. A figure that uses it needs the keys gamma and forbidden. */
enum { GRID_STATES = 25, GRID_PAIRS = GRID_STATES * MCSA_GRID_ACTIONS };

typedef struct {
    mcsa_grid grid;
    mcsa_mdp *mdp;
    const mcsa_sampler *sampler;
    mcsa_policy optimal;
    double v[GRID_STATES]; /* optimal */
} grid_world;

mcsa_status grid_world_open(figure_run *run, grid_world *world);

#endif
