/* How much a learner's greedy policy loses against the optimal one, exactly, as samples are used.
 */
#ifndef MCSA_CLI_LOSS_CURVE_H
#define MCSA_CLI_LOSS_CURVE_H

#include "io/sheet.h"
#include "mdp/model.h"

enum { CLI_MOST_LOSSES = 256 };

/* Values and losses are NaN where they are not finite, as can happen at discount 1. */
typedef struct {
    const mcsa_mdp *mdp;
    mcsa_workers workers;
    double *optimal, *v; /* v is of the policy last recorded */
    double resolution;   /* smaller losses are rounding */
    double *recorded;    /* that policy */
    size_t count;
    double episodes[CLI_MOST_LOSSES], rewards[CLI_MOST_LOSSES];
    double mean[CLI_MOST_LOSSES], worst[CLI_MOST_LOSSES]; /* over the states that have actions */
} cli_loss_curve;

mcsa_status cli_loss_curve_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                                cli_loss_curve *curve);

/* Whether a point is due. They are spread evenly on a log scale, and far enough apart that the
 * sampling between two of them costs more than an evaluation. */
bool cli_loss_is_due(const cli_loss_curve *curve, uint64_t rewards);

mcsa_status cli_loss_record(cli_loss_curve *curve, const mcsa_policy *policy, uint64_t episodes,
                            uint64_t rewards);

/* The sheet refers to the curve and to the four columns. */
mcsa_sheet cli_loss_sheet(const cli_loss_curve *curve, mcsa_column columns[4]);

mcsa_status cli_loss_plot(const cli_loss_curve *curve, const char *title, const char *path);

#endif
