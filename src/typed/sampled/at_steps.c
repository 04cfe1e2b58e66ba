/* E[f] = g at stated steps, or <= or >=. All the steps share the harness's level, by Bonferroni's
 * rule. */
#include <inttypes.h>

#include "stats/moments.h"
#include "stats/tails.h"
#include "typed/exact/exact.h"
#include "typed/exact/polynomial.h"
#include "typed/sampled/hazards.h"
#include "typed/sampled/simulator.h"

static const double RELATIVE_ROUNDING = 1e-9;

/* The mean at one step is certainly between low and high. */
typedef struct {
    double mean, low, high, claimed;
    bool suspicious; /* it is within the interval, but further out than chance would usually put it
                      */
} step_result;

typedef struct {
    const mcsa_trial *trial;
    size_t count;
    uint64_t *steps;
    step_result *results;
} stated_steps;

/* How far the claimed value is inside the interval; negative if it is outside. */
static double margin_of(mcsa_relation relation, step_result at)
{
    return fmin(relation == MCSA_AT_LEAST ? INFINITY : at.claimed - at.low,
                relation == MCSA_AT_MOST ? INFINITY : at.high - at.claimed);
}

static mcsa_status conclude(const stated_steps *s, mcsa_judgement *judgement)
{
    const mcsa_statement *statement = &s->trial->statement;
    static const char *const relations[] = {"not", "above", "below"};
    size_t shown = s->count - 1,
           stride = (s->count + MCSA_CURVE_POINTS - 2) / (MCSA_CURVE_POINTS - 1);
    mcsa_verdict verdict = MCSA_HOLDS;
    double above = INFINITY, below = INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        step_result at = s->results[i];
        double margin = margin_of(statement->relation, at);
        mcsa_verdict here = isnan(at.mean - at.claimed) ? MCSA_INCONCLUSIVE
                            : margin < 0                ? MCSA_REFUTED
                            : at.suspicious             ? MCSA_INCONCLUSIVE
                                                        : MCSA_HOLDS;
        if (here != MCSA_HOLDS && verdict != MCSA_REFUTED && here != verdict) {
            verdict = here;
            shown = i;
        }
        above = fmin(above, margin_of(MCSA_AT_LEAST, at));
        below = fmin(below, margin_of(MCSA_AT_MOST, at));
        if (i % stride == 0 || i + 1 == s->count)
            mcsa_add_point(judgement, (double)s->steps[i], at.mean,
                           judgement->basis == MCSA_BASIS_EXACT ? 0 : (at.high - at.low) / 2,
                           at.claimed);
    }
    step_result at = s->results[shown];
    const char *seen =
        mcsa_format(s->trial->arena,
                    judgement->basis == MCSA_BASIS_EXACT ? "at k = %" PRIu64 ", %s is %.10g"
                                                         : "at k = %" PRIu64 ", %s is about %.4g",
                    s->steps[shown], statement->subject_text, at.mean);
    if (judgement->basis != MCSA_BASIS_EXACT)
        seen = mcsa_format(s->trial->arena, "%s (from %.4g to %.4g)", seen, at.low, at.high);
    if (verdict == MCSA_REFUTED)
        return mcsa_conclude(judgement, verdict, "%s, %s %.10g", seen,
                             relations[statement->relation], at.claimed);
    if (verdict == MCSA_INCONCLUSIVE)
        return mcsa_conclude(judgement, verdict, "%s, which neither confirms nor rules out %.10g",
                             seen, at.claimed);
    judgement->resolution = fmax(statement->relation == MCSA_AT_MOST ? 0 : above,
                                 statement->relation == MCSA_AT_LEAST ? 0 : below);
    judgement->resolution =
        fmax(judgement->resolution, 0x1p-52 * fmin(1, fabs(at.claimed) + 0x1p-52));
    return mcsa_conclude(judgement, verdict, "%s, against %.10g%s", seen, at.claimed,
                         s->count > 1 ? ", and every other step agrees" : "");
}

/* A copy of f in which sides that differ only by rounding are equal. Ties are common when the draws
 * are discrete: a running mean of signs should be exactly 0.2, and is 0.19999999999999998. */
static node_id with_ties(const mcsa_trial *trial, node_id f, double absolute)
{
    formula_graph *graph = trial->system->graph;
    formula_copier copier = mcsa_copier_open(trial->arena, graph, graph);
    for (node_id id = 0; copier.copies && id <= f; id++) {
        formula_node node = graph->nodes[id];
        if (node.op < OP_LESS || node.op > OP_EQUAL || !(node.depends & ON_UNKNOWNS))
            continue;
        node_id a = mcsa_copy(&copier, node.a), b = mcsa_copy(&copier, node.b),
                gap = mcsa_node_difference(graph, a, b);
        node_id size = mcsa_node_magnitude(graph, gap);
        node_id tolerance = mcsa_node_from(graph, absolute, 1e-12, size);
        gap = node.op == OP_EQUAL ? mcsa_node(graph, OP_ABS, gap, ZERO) : gap;
        mcsa_copy_as(&copier, id,
                     node.op == OP_LESS
                         ? mcsa_node(graph, OP_LESS, gap, mcsa_node_scaled(graph, -1, tolerance))
                         : mcsa_node(graph, OP_AT_MOST, gap, tolerance));
    }
    return copier.copies ? mcsa_copy(&copier, f) : f;
}

static const double NEAR_ZERO = 1e-14;

static step_result around(double mean, double error, double claimed)
{
    return (step_result){mean, mean - error, mean + error, claimed, false};
}

/* Of the readings of the ties, the one that is kinder to the claim is taken. */
static step_result exact_result(const stated_steps *s, const mcsa_exact_means *means, size_t i)
{
    static const double ROUNDING = 10 * MCSA_MEAN_ROUNDING, NEGLIGIBLE = 1e-6;
    const mcsa_statement *statement = &s->trial->statement;
    double claimed = s->results[i].claimed, mean = means->spans[0][i].last;
    double other = means->spans[means->target_count - 1][i].last;
    if (margin_of(statement->relation, around(other, 0, claimed)) >
        margin_of(statement->relation, around(mean, 0, claimed)))
        mean = other;
    mean = isfinite(mean) ? mean : NAN;
    /* The first window holds all the earlier steps too. */
    double magnitude = i == 0 && s->steps[0] > 1 ? fabs(mean) : means->spans[0][i].magnitude;
    double error = RELATIVE_ROUNDING * fabs(claimed) + ROUNDING * magnitude;
    /* What is left of an earlier, larger value may be rounding. A probability has no such residue.
     */
    bool is_probability =
        s->trial->system->graph->nodes[statement->subject].is_condition && !means->variance;
    double residue = is_probability ? 0
                                    : ROUNDING * means->spans[0][0].magnitude +
                                          MCSA_MEAN_ROUNDING * means->peak[0];
    step_result result = around(mean, error + residue, claimed);
    result.suspicious = claimed != 0 && residue > NEGLIGIBLE * fabs(claimed) &&
                        margin_of(statement->relation, around(mean, error, claimed)) < 0;
    return result;
}

/* Whether a value of 1e-17 is 0 cannot be known, so both readings are made, and either will do. */
static mcsa_status judge_exactly(const stated_steps *s, mcsa_judgement *judgement, bool *decided)
{
    const mcsa_trial *trial = s->trial;
    node_id f = trial->statement.subject;
    mcsa_exact_means means = {s->count,
                              1,
                              s->steps,
                              {f},
                              trial->statement.variance,
                              .budget = MCSA_EXACT_BUDGET * trial->settings.effort};
    if (mcsa_system_is_discrete(trial->system)) {
        means.targets[0] = with_ties(trial, f, 0);
        means.targets[1] = with_ties(trial, f, NEAR_ZERO);
        means.target_count += !means.variance && means.targets[1] != means.targets[0];
    }
    MCSA_TRY(mcsa_find_exact_means(trial->arena, trial->system, trial->settings.source, &means));
    judgement->cost += means.cost;
    *decided = means.method != NULL;
    if (!means.method)
        return mcsa_ok();
    mcsa_set_method(judgement, MCSA_BASIS_EXACT, "%s", means.method);
    for (size_t i = 0; i < s->count; i++) {
        s->results[i] = exact_result(s, &means, i);
        bool infinite = means.lacks_moment && fabs(s->results[i].mean) > sqrt(MCSA_NO_MOMENT);
        if (infinite)
            return mcsa_conclude(
                judgement,
                trial->statement.relation == MCSA_AT_LEAST ? MCSA_INCONCLUSIVE : MCSA_REFUTED,
                "at k = %" PRIu64
                ", %s is not finite, as it needs a moment that Student's t does not have",
                s->steps[i], trial->statement.subject_text);
    }
    return conclude(s, judgement);
}

typedef struct {
    mcsa_moments moments;
    double fourth; /* the sum of fourth powers about each block's own mean */
} step_sums;

typedef struct {
    const stated_steps *stated;
    size_t record;
    step_sums *sums;
} sampling;

static void run_steps(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const sampling *s = context;
    step_sums *sums = block->tally;
    for (size_t i = 0; i < s->stated->count; i++) {
        mcsa_run_to(runner, s->stated->steps[i] + 1);
        double *values = mcsa_state_row(runner, s->record);
        sums[i].moments = mcsa_moments_of(block->count, values);
        for (size_t p = 0; p < block->count; p++) {
            double square = (values[p] - sums[i].moments.mean) * (values[p] - sums[i].moments.mean);
            values[p] = square * square;
        }
        sums[i].fourth = mcsa_sum(block->count, values);
    }
}

static void merge_steps(void *context, const mcsa_block *block)
{
    const sampling *s = context;
    const step_sums *more = block->tally;
    for (size_t i = 0; i < s->stated->count; i++) {
        mcsa_moments_merge(&s->sums[i].moments, more[i].moments);
        s->sums[i].fourth += more[i].fourth;
    }
}

/* Maurer and Pontil's empirical Bernstein bound, with probability `level` in each tail. */
static double bernstein_radius(mcsa_moments sample, double range, double level)
{
    double n = (double)sample.count, logarithm = mcsa_log(2 / level);
    return sqrt(2 * mcsa_variance(sample) * logarithm / n) + 7 * range * logarithm / (3 * (n - 1));
}

/* Whether a probability is claimed to be nearer to 0 or 1 than this many paths could show. A claim
 * of exactly 0 at an early step is often just the start, so it counts only if it lasts to the end.
 */
static bool is_too_fine(const stated_steps *s, double claimed, double paths)
{
    static const double FEWEST_EXPECTED = 5;
    mcsa_relation relation = s->trial->statement.relation;
    double room =
        fmin(relation == MCSA_AT_LEAST ? 1 : claimed, relation == MCSA_AT_MOST ? 1 : 1 - claimed);
    return room * paths < FEWEST_EXPECTED &&
           (room > 0 || claimed == s->results[s->count - 1].claimed);
}

/* A probability gets Clopper and Pearson's interval. Something bounded gets Bernstein's, unless its
 * bounds are too loose to be of use; then the normal approximation serves, with a wide margin. */
static mcsa_basis find_interval(const stated_steps *s, step_sums sums, double range, bool counts,
                                step_result *at)
{
    static const double USUAL = 0.005, LOOSE = 3, SAFETY = 1.2;
    double level = MCSA_LEVEL / 2 / (double)s->count, error = mcsa_standard_error(sums.moments),
           n = (double)sums.moments.count;
    double normal = SAFETY * mcsa_normal_point(level) * error,
           radius = bernstein_radius(sums.moments, range, level);
    bool bounded = counts || radius <= LOOSE * normal || (error == 0 && isfinite(range));
    double rounding = RELATIVE_ROUNDING * fabs(at->claimed),
           usual = mcsa_normal_point(USUAL / (double)s->count) * error + rounding;
    at->mean = sums.moments.mean;
    at->suspicious =
        margin_of(s->trial->statement.relation, around(at->mean, usual, at->claimed)) < 0;
    at->low = at->mean - (bounded ? radius : normal) - rounding;
    at->high = at->mean + (bounded ? radius : normal) + rounding;
    /* The exact interval is slow to find, and lies inside Bernstein's. */
    if (counts && (s->count <= MCSA_CURVE_POINTS || at->suspicious)) {
        uint64_t successes = (uint64_t)round(at->mean * n);
        at->low = mcsa_binomial_rate(level, successes, sums.moments.count);
        at->high = mcsa_binomial_rate(1 - level, successes + 1, sums.moments.count);
    }
    at->suspicious |= counts && range > 0 && is_too_fine(s, at->claimed, n);
    return bounded ? MCSA_BASIS_BOUNDED : MCSA_BASIS_TREND;
}

/* Rare paths that carry a mean show themselves on the way, as a sample that rests on a few. */
static const char *rests_on_few(const stated_steps *watched, const step_sums *sums)
{
    static const double FEWEST = 8;
    for (size_t i = 0; i < watched->count; i++)
        if (sums[i].moments.squares * sums[i].moments.squares < FEWEST * sums[i].fourth)
            return mcsa_format(watched->trial->arena,
                               "at k = %" PRIu64 " the mean rests on a few paths, so it may "
                               "rest on others too rare to be seen",
                               watched->steps[i]);
    return NULL;
}

static mcsa_status judge_by_simulation(mcsa_trial *trial, const stated_steps *s,
                                       mcsa_judgement *judgement)
{
    static const double BUDGET = 4e8, MOST_PATHS = 1 << 21, FEWEST_PATHS = 512;
    enum { MOST_EARLIER = 32 };
    node_id *f = &trial->statement.subject;
    bool counts = trial->system->graph->nodes[*f].is_condition && !trial->statement.variance;
    *f = mcsa_system_is_discrete(trial->system) ? with_ties(trial, *f, NEAR_ZERO) : *f;
    MCSA_TRY(trial->statement.variance
                 ? mcsa_system_for_variance(trial->arena, trial->system, f, &trial->system)
                 : mcsa_system_extract(trial->arena, trial->system, 1, f, &trial->system));
    uint64_t last_k = s->steps[s->count - 1];
    mcsa_range range = mcsa_range_of(trial, *f, last_k);
    stated_steps watched = {trial,
                            .steps = MCSA_NEW(trial->arena, uint64_t, MOST_EARLIER + s->count)};
    sampling sample = {&watched,
                       .sums = MCSA_NEW(trial->arena, step_sums, MOST_EARLIER + s->count)};
    if (!watched.steps || !sample.sums)
        return mcsa_no_memory();
    for (uint64_t k = 1; k < s->steps[0]; k *= 2)
        watched.steps[watched.count++] = k;
    memcpy(watched.steps + watched.count, s->steps, s->count * sizeof *s->steps);
    watched.count += s->count;
    const char *heavy = mcsa_heavy_tail(trial);
    sample.record = mcsa_add_record(trial->system, *f);
    double cost = mcsa_step_cost(trial->system) * (double)last_k + (double)watched.count;
    uint64_t paths = mcsa_paths_for(trial, fmax(FEWEST_PATHS, fmin(MOST_PATHS, BUDGET / cost)));
    MCSA_TRY(mcsa_run_paths(trial->system, trial->settings.source,
                            (mcsa_path_job){paths, watched.count * sizeof(step_sums), run_steps,
                                            merge_steps, &sample}));
    judgement->cost += cost * (double)paths;
    mcsa_basis basis = MCSA_BASIS_BOUNDED;
    for (size_t i = 0; i < s->count; i++)
        if (find_interval(s, sample.sums[watched.count - s->count + i], range.high - range.low,
                          counts, &s->results[i]) == MCSA_BASIS_TREND)
            basis = MCSA_BASIS_TREND;
    mcsa_set_method(judgement, basis, "%" PRIu64 " paths%s", paths,
                    basis == MCSA_BASIS_BOUNDED ? ", at the level 1e-9" : "");
    MCSA_TRY(conclude(s, judgement));
    const char *doubt = heavy ? heavy : rests_on_few(&watched, sample.sums);
    doubt = doubt ? doubt : mcsa_unseen_event(trial, last_k, (double)paths * (double)last_k, false);
    bool guaranteed = basis == MCSA_BASIS_BOUNDED &&
                      (judgement->verdict == MCSA_REFUTED || mcsa_is_modest(range));
    return doubt && !guaranteed ? mcsa_withhold(judgement, doubt) : mcsa_ok();
}

mcsa_status mcsa_judge_at_steps(mcsa_trial *trial, mcsa_judgement *judgement)
{
    stated_steps s = {trial, .count = trial->statement.last_k - trial->statement.first_k + 1};
    s.steps = MCSA_NEW(trial->arena, uint64_t, s.count);
    s.results = MCSA_NEW(trial->arena, step_result, s.count);
    if (!s.steps || !s.results)
        return mcsa_no_memory();
    for (size_t i = 0; i < s.count; i++)
        s.steps[i] = trial->statement.first_k + i;
    mcsa_exact_means right_side = {s.count, 1, s.steps, .targets = {trial->statement.claimed}};
    MCSA_TRY(
        mcsa_find_exact_means(trial->arena, trial->system, trial->settings.source, &right_side));
    for (size_t i = 0; i < s.count; i++)
        s.results[i].claimed = right_side.spans[0][i].last;
    bool decided;
    MCSA_TRY(judge_exactly(&s, judgement, &decided));
    return decided ? mcsa_ok() : judge_by_simulation(trial, &s, judgement);
}
