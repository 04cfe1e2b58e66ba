/* The exact oracles and the simulator share no arithmetic, so each tests the other.
 *
 * The test is the median of means, which needs only the exact variance. By Chebyshev, the mean of a
 * group of m paths is over 3 sd / sqrt(m) from the truth with probability at most 1/9. Half of 64
 * groups are, with probability at most (4 * 1/9 * 8/9)^32, which is 1.3e-13. So there is no false
 * alarm to speak of, however skewed the law, and an error of a third of a deviation shows. */
#include <float.h>
#include <inttypes.h>

#include "typed/exact/exact.h"
#include "typed/sampled/simulator.h"

enum { STEPS = 16, GROUPS = 64, GROUP_PATHS = 128, DEVIATIONS = 3, PATHS = GROUPS * GROUP_PATHS };

/* Less than this, relative to the mean, is taken for rounding without more ado. */
static const double ROUNDING = 1e-9;

/* About a twentieth of a second. */
static const double BUDGET = 5e5;

typedef struct {
    size_t record;
    uint64_t steps;
    double mean[STEPS], allowance[STEPS];
    int outliers[STEPS];
} comparison;

static void run_groups(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const comparison *c = context;
    int *outliers = block->tally;
    for (uint64_t k = 1; k <= c->steps; k++) {
        mcsa_run_to(runner, k + 1);
        for (size_t first = 0; first < block->count; first += GROUP_PATHS) {
            double mean =
                mcsa_sum(GROUP_PATHS, mcsa_state_row(runner, c->record) + first) / GROUP_PATHS;
            outliers[k - 1] += fabs(mean - c->mean[k - 1]) > c->allowance[k - 1] && isfinite(mean);
        }
    }
}

static void merge_groups(void *context, const mcsa_block *block)
{
    for (size_t i = 0; i < STEPS; i++)
        ((comparison *)context)->outliers[i] += ((const int *)block->tally)[i];
}

/* One path, in balls as wide as floating point's errors. */
typedef struct {
    const mcsa_system *system;
    mcsa_stream *stream;
    mcsa_real *nodes, *states;
    bool *known;
    uint64_t k;
} tracer;

static arb_struct *traced(const tracer *t, node_id id)
{
    formula_node node = t->system->graph->nodes[id];
    arb_struct *ball = t->nodes[id].ball;
    if (t->known[id])
        return ball;
    t->known[id] = true;
    if (node.op == OP_CONSTANT) {
        mcsa_real_set_literal(&t->nodes[id], node.value, DBL_MANT_DIG);
        mcsa_real_get_ball(ball, &t->nodes[id], DBL_MANT_DIG);
    } else if (node.op == OP_K) {
        arb_set_ui(ball, t->k);
    } else if (node.op == OP_UNKNOWN) {
        arb_set(ball, t->states[node.which].ball);
    } else if (node.op == OP_COLUMN) {
        mcsa_noise draw = t->system->draws[node.which];
        arb_set_d(ball, mcsa_next(t->stream, draw.law));
        if (draw.is_event)
            mcsa_ball_operate(ball, OP_LESS, 0, ball, traced(t, draw.chance), DBL_MANT_DIG);
    } else {
        const arb_struct *a = traced(t, node.a);
        mcsa_ball_operate(ball, node.op, node.which, a, traced(t, node.b), DBL_MANT_DIG);
    }
    return ball;
}

/* A bound on what rounding adds to the subject at that step, on one path. */
static double rounding_at(tracer t, node_id subject, uint64_t step)
{
    const mcsa_system *system = t.system;
    for (t.k = 0;; t.k++) {
        memset(t.known, 0, system->graph->count);
        if (t.k == step)
            return arb_is_finite(traced(&t, subject)) ? mag_get_d(arb_radref(traced(&t, subject)))
                                                      : INFINITY;
        for (size_t i = 0; i < system->state_count; i++)
            traced(&t, t.k == 0 ? system->states[i].start : system->states[i].next);
        for (size_t i = 0; i < system->state_count; i++)
            arb_set(t.states[i].ball,
                    t.nodes[t.k == 0 ? system->states[i].start : system->states[i].next].ball);
    }
}

/* Floating point misses ties, and chaos magnifies its errors. Anything else is a fault of ours.
 * One path in a few hundred can send half of the groups astray, so as many are traced as were run.
 */
static mcsa_status explain(const mcsa_trial *exact, uint64_t k, double allowance,
                           mcsa_judgement *judgement)
{
    const mcsa_system *system = exact->system;
    tracer t = {system, mcsa_stream_open(exact->arena, exact->settings.source, 0, 1),
                mcsa_reals(exact->arena, system->graph->count),
                mcsa_reals(exact->arena, system->state_count),
                .known = MCSA_NEW(exact->arena, bool, system->graph->count)};
    MCSA_TRY(mcsa_arena_status(exact->arena));
    double rounding = 0;
    for (int path = 0; path < PATHS; path++) {
        rounding += rounding_at(t, exact->statement.subject, k) / PATHS;
        /* Rounding could have moved the mean by a tenth of what was allowed. */
        if (rounding > allowance / 10) {
            mcsa_add_to_method(judgement, "rounding sends a simulation astray from k = %" PRIu64,
                               k);
            return mcsa_ok();
        }
    }
    judgement->fault = true;
    return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                         "this is a fault in mcsa, so please report it: its exact mean and its "
                         "simulation disagree at k = %" PRIu64,
                         k);
}

mcsa_status mcsa_cross_check(const mcsa_trial *trial, uint64_t last_k, mcsa_judgement *judgement)
{
    const mcsa_trial *exact = trial->exact;
    node_id f = exact->statement.subject;
    mcsa_exact_means means = {2,
                              {f, mcsa_node(exact->system->graph, OP_MULTIPLY, f, f)},
                              1,
                              mcsa_min(last_k, STEPS),
                              MCSA_PRECISION,
                              .budget = BUDGET};
    MCSA_TRY(mcsa_find_exact_means(exact->arena, exact->system, &means));
    comparison c = {mcsa_add_record(trial->system, trial->statement.subject),
                    .steps = means.reached};
    for (uint64_t k = 1; k <= c.steps; k++) {
        double mean = mcsa_real_midpoint(&mcsa_means_at(&means, k)[0]),
               square = mcsa_real_midpoint(&mcsa_means_at(&means, k)[1]);
        double variance = fmax(square - mean * mean, 0) + 4 * DBL_EPSILON * square +
                          mcsa_real_radius(&mcsa_means_at(&means, k)[1]);
        c.mean[k - 1] = mean;
        c.allowance[k - 1] = DEVIATIONS * sqrt(variance / GROUP_PATHS) +
                             ROUNDING * fmax(fabs(mean), 1) +
                             mcsa_real_radius(&mcsa_means_at(&means, k)[0]);
    }
    if (c.steps == 0) {
        mcsa_add_to_method(judgement, "not cross-checked, for want of an exact variance");
        return mcsa_ok();
    }
    MCSA_TRY(
        mcsa_run_paths(trial->system, mcsa_source_named(trial->settings.source, "cross-check"),
                       (mcsa_path_job){PATHS, sizeof c.outliers, run_groups, merge_groups, &c}));
    for (uint64_t k = 1; k <= c.steps; k++)
        if (c.outliers[k - 1] >= GROUPS / 2)
            return explain(exact, k, c.allowance[k - 1], judgement);
    return mcsa_ok();
}
