/* E[f] -> L, E[f] = O(g) and E[f] = Theta(g). An order is judged from the mean of f / g. */
#include "typed/exact/exact.h"
#include "typed/exact/polynomial.h"
#include "typed/sampled/extrapolate.h"
#include "typed/sampled/hazards.h"
#include "typed/sampled/survey.h"

static const double SMALLEST_EXPONENT = 1e-5, STEEPEST_POWER = 8;

static double claimed_limit(const mcsa_trial *trial)
{
    return trial->system->graph->nodes[trial->statement.claimed].value;
}

/* A verdict on an order, from whether the ratio is bounded above and below. */
typedef struct {
    mcsa_answer (*is_bounded)(const void *ratio, double exponent, bool below);
    const void *ratio;
    bool both_ways;
} order_test;

static bool refutes_other_order(const void *context, double change)
{
    const order_test *test = context;
    return test->is_bounded(test->ratio, change, false) == MCSA_NO &&
           (!test->both_ways || test->is_bounded(test->ratio, -change, true) == MCSA_NO);
}

static mcsa_status conclude_order(const mcsa_trial *trial, order_test test, double ratio,
                                  mcsa_judgement *judgement)
{
    test.both_ways = trial->statement.kind == MCSA_THETA;
    mcsa_answer above = test.is_bounded(test.ratio, 0, false);
    mcsa_answer below = test.both_ways ? test.is_bounded(test.ratio, 0, true) : MCSA_YES;
    size_t last = judgement->points - 1;
    judgement->exponent =
        mcsa_apply(MCSA_LOG10, fabs(judgement->value[last] / judgement->value[last - 2]));
    judgement->exponent = fabs(judgement->exponent) <= STEEPEST_POWER ? judgement->exponent : NAN;
    const char *seen =
        mcsa_format(trial->arena, "it is %.4g at k = %.0f", ratio, judgement->k[last]);
    if (isfinite(judgement->exponent))
        seen = mcsa_format(trial->arena, "%s, and %s goes like k^%.2f", seen,
                           trial->statement.subject_text, judgement->exponent);
    if (above == MCSA_NO || below == MCSA_NO)
        return mcsa_conclude(judgement, MCSA_REFUTED, "the ratio to the claimed order %s: %s",
                             above == MCSA_NO ? "keeps growing" : "is not bounded away from 0",
                             seen);
    if (above != MCSA_YES || below != MCSA_YES)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "the ratio to the claimed order has not settled: %s", seen);
    judgement->resolution = mcsa_least_refuted(refutes_other_order, &test, SMALLEST_EXPONENT);
    return mcsa_conclude(judgement, MCSA_HOLDS, "the ratio to the claimed order stays bounded: %s",
                         seen);
}

/* Multiplies the points of a ratio by the claimed order. */
static void add_mean_point(const mcsa_trial *trial, mcsa_judgement *judgement, double k,
                           double value, double error)
{
    double claimed = mcsa_is_order(&trial->statement)
                         ? fabs(mcsa_value_at(trial, trial->statement.claimed, k))
                         : claimed_limit(trial);
    double factor = mcsa_is_order(&trial->statement) ? claimed : 1;
    mcsa_add_point(judgement, k, factor * value, factor * error, claimed);
}

static mcsa_answer sequence_is_bounded(const void *sequence, double exponent, bool below)
{
    return mcsa_sequence_is_bounded(*(const mcsa_sequence *)sequence, exponent, below);
}

static mcsa_status conclude_exact_limit(const mcsa_trial *trial, mcsa_sequence sequence,
                                        mcsa_judgement *judgement)
{
    double heading, limit = claimed_limit(trial);
    mcsa_answer answer = mcsa_sequence_tends_to(sequence, limit, &heading);
    mcsa_window_mean last = sequence.spans[sequence.windows->count - 1];
    const char *seen =
        mcsa_format(trial->arena, "%s is %.6g at k = %.0f", trial->statement.subject_text,
                    last.last, judgement->k[judgement->points - 1]);
    if (answer == MCSA_YES) {
        judgement->resolution = mcsa_sequence_resolution(sequence, limit);
        return mcsa_conclude(judgement, MCSA_HOLDS, "%s, and %s", seen,
                             fabs(last.last - limit) <=
                                     mcsa_precision_near(limit, sequence.peak).doubt
                                 ? "has arrived, to within rounding"
                                 : "its distance from the limit falls steadily");
    }
    if (answer == MCSA_UNCLEAR)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "%s, and it moves too slowly or unevenly to tell where it ends", seen);
    if (isinf(heading))
        return mcsa_conclude(judgement, MCSA_REFUTED, "%s, and it grows without settling", seen);
    if (last.high - last.low > fabs(heading - limit) / 2 || isnan(heading))
        return mcsa_conclude(judgement, MCSA_REFUTED, "%s, and it keeps ranging from %.6g to %.6g",
                             seen, last.low, last.high);
    return mcsa_conclude(judgement, MCSA_REFUTED, "%s, and it settles near %.6g, not %.6g", seen,
                         heading, limit);
}

static mcsa_status judge_exactly(const mcsa_trial *trial, mcsa_judgement *judgement, bool *decided)
{
    mcsa_windows windows = mcsa_windows_to(trial->settings.steps);
    mcsa_exact_means means = {windows.count,
                              1,
                              windows.ends,
                              {trial->statement.subject},
                              trial->statement.variance,
                              .budget = MCSA_EXACT_BUDGET * trial->settings.effort};
    MCSA_TRY(mcsa_find_exact_means(trial->arena, trial->system, trial->settings.source, &means));
    judgement->cost += means.cost;
    *decided = means.method != NULL;
    if (!means.method)
        return mcsa_ok();
    mcsa_sequence sequence = {&windows, means.spans[0], means.peak[0]};
    mcsa_set_method(judgement, MCSA_BASIS_EXACT, "%s", means.method);
    if (means.lacks_moment)
        return mcsa_conclude(
            judgement,
            fabs(means.spans[0][windows.count - 1].last) > sqrt(MCSA_NO_MOMENT) ? MCSA_REFUTED
                                                                                : MCSA_INCONCLUSIVE,
            "%s is not finite, as it needs a moment that Student's t does not have",
            trial->statement.subject_text);
    for (size_t j = 0; j < windows.count; j++)
        add_mean_point(trial, judgement, (double)windows.ends[j], means.spans[0][j].last, 0);
    if (mcsa_sequence_is_finite(sequence))
        return mcsa_is_order(&trial->statement)
                   ? conclude_order(trial, (order_test){sequence_is_bounded, .ratio = &sequence},
                                    means.spans[0][windows.count - 1].last, judgement)
                   : conclude_exact_limit(trial, sequence, judgement);
    bool blown_up;
    MCSA_TRY(mcsa_has_blown_up(trial, trial->statement.subject, sequence.peak, &blown_up));
    *decided = blown_up || trial->system->draw_count == 0;
    return mcsa_conclude(
        judgement, blown_up ? MCSA_REFUTED : MCSA_INCONCLUSIVE,
        blown_up ? "%s blows up: it reaches %.3g in size, and then overflows"
                 : "%s becomes undefined, or too large to compute, after reaching %.3g in size",
        trial->statement.subject_text, sequence.peak);
}

typedef struct {
    mcsa_trend of[MCSA_SAMPLES];
    double paths[MCSA_SAMPLES];
    double limit;
    mcsa_precision precision;
    bool dips; /* at some steps of a cycle, the mean is far nearer to 0 than its average */
} sampled_means;

static mcsa_trend all_samples_pooled(const sampled_means *means, const mcsa_trend *trends)
{
    mcsa_trend pooled = trends[MCSA_DEEP];
    double paths = means->paths[MCSA_DEEP];
    for (size_t i = MCSA_MIDDLE; i < MCSA_SAMPLES; i++) {
        pooled = mcsa_trend_pooled(&pooled, paths, &trends[i], means->paths[i]);
        paths += means->paths[i];
    }
    return pooled;
}

static mcsa_answer ratio_is_bounded(const void *context, double exponent, bool below)
{
    const sampled_means *means = context;
    mcsa_trend bounded[MCSA_SAMPLES], reciprocals[MCSA_SAMPLES];
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        mcsa_trend size = mcsa_trend_from(&means->of[i], 0);
        size = mcsa_trend_times_power(&size, exponent);
        *(below ? &reciprocals[i] : &bounded[i]) = size;
        *(below ? &bounded[i] : &reciprocals[i]) = mcsa_trend_reciprocal(&size);
    }
    const mcsa_trend *deep = &bounded[MCSA_DEEP];
    bool vanished =
        mcsa_last_value(&means->of[MCSA_DEEP]) == 0 && mcsa_last_error(&means->of[MCSA_DEEP]) == 0;
    if (vanished || (below && means->dips))
        return below ? MCSA_UNCLEAR : MCSA_YES;
    if (mcsa_trend_grows(deep) || (mcsa_trend_grows(&bounded[MCSA_MIDDLE]) &&
                                   mcsa_trend_fell_since(&reciprocals[MCSA_DEEP], deep->count - 3)))
        return MCSA_NO;
    mcsa_trend pooled = all_samples_pooled(means, bounded);
    if (mcsa_trend_compounds(&pooled))
        return MCSA_NO;
    return mcsa_trends_stay(MCSA_SAMPLES, reciprocals, true) || mcsa_trend_falls(deep) ||
                   mcsa_trend_levels_off(deep)
               ? MCSA_YES
               : MCSA_UNCLEAR;
}

/* The usual corrections to a limit are of order 1/k or 1/sqrt(k). With one of them removed, a level
 * can be read from earlier windows. It must still be most of the last distance. */
static bool stays_beneath_transient(const mcsa_trend *distances, double exponent)
{
    static const double MOST_OF_IT = 0.75;
    mcsa_trend levels[MCSA_SAMPLES];
    size_t widest = MCSA_DEEP;
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        levels[i] = mcsa_trend_without_transient(&distances[i], exponent);
        widest = distances[i].count ? i : widest;
    }
    return mcsa_last_value(&levels[widest]) > MOST_OF_IT * mcsa_last_value(&distances[widest]) &&
           mcsa_trends_stay(MCSA_SAMPLES, levels, false);
}

static bool stays_away(const sampled_means *means, double limit)
{
    mcsa_trend distances[MCSA_SAMPLES];
    for (size_t i = 0; i < MCSA_SAMPLES; i++)
        distances[i] = mcsa_trend_from(&means->of[i], limit);
    return mcsa_last_value(&distances[MCSA_DEEP]) > means->precision.doubt &&
           (mcsa_trends_stay(MCSA_SAMPLES, distances, false) ||
            stays_beneath_transient(distances, 1) || stays_beneath_transient(distances, 0.5) ||
            mcsa_trend_grows(&distances[MCSA_DEEP]));
}

static bool refutes_other_limit(const void *context, double change)
{
    const sampled_means *means = context;
    return stays_away(means, means->limit + change) && stays_away(means, means->limit - change);
}

/* A wider sample may see a distance that a deeper one cannot. It must then be shrinking. */
static bool approaches(const sampled_means *means)
{
    static const double SHRINKING = 0.7, VISIBLE = 3, PRECISE = 0.03;
    mcsa_trend deep = mcsa_trend_from(&means->of[MCSA_DEEP], means->limit);
    if ((mcsa_trend_falls(&deep) && !mcsa_trend_nears_floor(&deep)) ||
        mcsa_last_value(&deep) + mcsa_last_error(&deep) <= means->precision.rounding)
        return true;
    bool precise = false;
    for (size_t i = 0; i < MCSA_SAMPLES && means->of[i].count; i++) {
        mcsa_trend distance = mcsa_trend_from(&means->of[i], means->limit);
        size_t last = distance.count - 1;
        double error = mcsa_last_error(&distance);
        bool visible =
            mcsa_last_value(&distance) > (i == MCSA_DEEP ? MCSA_SIGNIFICANT : VISIBLE) * error;
        bool shrinking = mcsa_last_value(&distance) <= SHRINKING * fabs(distance.value[last - 2]);
        if (visible && (i == MCSA_DEEP || !shrinking))
            return false;
        precise |= means->limit == 0 || error <= PRECISE * fabs(means->limit);
    }
    /* Noise that grows could hide anything. */
    return precise &&
           mcsa_last_error(&deep) <= 2 * mcsa_trend_error(&deep, deep.count - MCSA_WINDOWS_READ);
}

/* An average over a window would hide a mean that goes round a cycle. */
static bool is_level_within_window(const mcsa_survey *survey, const sampled_means *means)
{
    static const double CLEARLY = 6;
    for (size_t i = 0; i < MCSA_SAMPLES && means->of[i].count; i++)
        for (size_t phase = 0; phase < MCSA_PHASES; phase++) {
            mcsa_trend at = mcsa_sample_trend(survey->trial->arena, &survey->samples[i],
                                              survey->samples[i].phases[phase], 0, 0);
            double allowed = CLEARLY * mcsa_last_error(&at) +
                             2 * fabs(mcsa_last_value(&means->of[i]) - means->limit) +
                             means->precision.rounding;
            if (mcsa_last_error(&at) > 0 || mcsa_last_error(&means->of[i]) == 0)
                if (fabs(mcsa_last_value(&at) - means->limit) >
                    allowed + 3 * mcsa_last_error(&means->of[i]))
                    return false;
        }
    return true;
}

static bool dips_within_window(const mcsa_survey *survey, const sampled_means *means)
{
    static const double DIP = 0.2;
    size_t widest = MCSA_WIDE;
    while (!means->of[widest].count)
        widest--;
    const mcsa_sample *sample = &survey->samples[widest];
    double average = mcsa_last_value(&means->of[widest]);
    for (size_t phase = 0; phase < MCSA_PHASES; phase++) {
        mcsa_trend at =
            mcsa_sample_trend(survey->trial->arena, sample, sample->phases[phase], 0, 0);
        if (mcsa_last_value(&at) / average < DIP)
            return true;
    }
    return false;
}

static mcsa_status conclude_sampled_limit(const mcsa_survey *survey, const sampled_means *means,
                                          mcsa_judgement *judgement)
{
    const char *seen = survey->trial->statement.subject_text;
    for (size_t i = MCSA_SAMPLES, shown = 0; i-- > 0;)
        if (means->of[i].count && i != MCSA_MIDDLE)
            seen =
                mcsa_format(survey->trial->arena, "%s %s %.4g \u00b1 %.2g near k = %.0f", seen,
                            shown++ ? "and" : "is", mcsa_last_value(&means->of[i]),
                            mcsa_last_error(&means->of[i]), means->of[i].k[means->of[i].count - 1]);
    if (stays_away(means, means->limit))
        return mcsa_conclude(judgement, MCSA_REFUTED, "%s, and it is not approaching %.6g", seen,
                             means->limit);
    if (!approaches(means) || !is_level_within_window(survey, means))
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "%s, which shows neither a steady approach nor a floor", seen);
    judgement->resolution =
        mcsa_least_refuted(refutes_other_limit, means, fmax(means->precision.doubt, 1e-20));
    return mcsa_conclude(judgement, MCSA_HOLDS, "%s, with no sign of a floor", seen);
}

static mcsa_status conclude_from_samples(const mcsa_survey *survey, sampled_means *means,
                                         mcsa_judgement *judgement)
{
    const mcsa_trial *trial = survey->trial;
    double peak = 0;
    judgement->points = 0;
    for (size_t i = MCSA_SAMPLES; i-- > 0;) {
        const mcsa_trend *trend = &means->of[i];
        for (size_t j = judgement->points; j < trend->count; j++) {
            add_mean_point(trial, judgement, trend->k[j], trend->value[j],
                           2 * mcsa_trend_error(trend, j));
            peak = fmax(peak, fabs(trend->value[j]));
        }
    }
    means->precision = mcsa_precision_near(means->limit, peak);
    return mcsa_is_order(&trial->statement)
               ? conclude_order(trial, (order_test){ratio_is_bounded, .ratio = means},
                                mcsa_last_value(&means->of[MCSA_DEEP]), judgement)
               : conclude_sampled_limit(survey, means, judgement);
}

/* A near miss shows as a small distance that stays level, and that takes many paths to tell from a
 * slow fall. So the widest sample is doubled while the verdict is unclear. An order needs depth as
 * well, so for it the middle sample is doubled too. */
static mcsa_status sample_until_clear(const mcsa_survey *survey, sampled_means *means,
                                      mcsa_judgement *judgement)
{
    static const double BUDGET = 8e9;
    enum { MOST_BATCHES = 64 };
    size_t widest = MCSA_WIDE, batches = 1;
    while (!means->of[widest].count)
        widest--;
    size_t first =
        mcsa_is_order(&survey->trial->statement) ? mcsa_min(MCSA_MIDDLE, widest) : widest;
    double spent = 0, budget = BUDGET * survey->trial->settings.effort;
    for (; judgement->verdict == MCSA_INCONCLUSIVE && batches < MOST_BATCHES && 2 * spent < budget;
         batches *= 2) {
        for (size_t i = first; i <= widest; i++)
            for (size_t batch = batches; batch < 2 * batches; batch++) {
                mcsa_trend more;
                double paths = (double)survey->samples[i].paths;
                MCSA_TRY(mcsa_sample_again(survey, i, batch, &more, &spent));
                if (!more.count)
                    return mcsa_withhold(
                        judgement,
                        "on a rare path the value is undefined, or too large to compute");
                means->of[i] = mcsa_trend_pooled(&means->of[i], means->paths[i], &more, paths);
                means->paths[i] += paths;
            }
        MCSA_TRY(conclude_from_samples(survey, means, judgement));
    }
    mcsa_describe_samples(survey, means->paths, judgement);
    judgement->cost += spent;
    judgement->withheld = judgement->verdict == MCSA_INCONCLUSIVE;
    return mcsa_ok();
}

static mcsa_status judge_by_simulation(mcsa_trial *trial, mcsa_judgement *judgement)
{
    mcsa_survey survey = {trial, .watch = {trial->statement.subject, trial->statement.subject,
                                           .breadth = trial->statement.variance ? 1 : 1.5}};
    sampled_means means = {.limit = mcsa_is_order(&trial->statement) ? 0 : claimed_limit(trial)};
    for (size_t i = MCSA_SAMPLES; i-- > 0;)
        MCSA_TRY(mcsa_take_sample(&survey, i, judgement));
    if (survey.failed) {
        mcsa_range range = mcsa_range_of(trial, trial->statement.subject, trial->settings.steps);
        judgement->verdict = isinf(range.low) && isinf(range.high)
                                 ? MCSA_INCONCLUSIVE
                                 : judgement->verdict; /* it may cancel */
        return mcsa_ok();
    }
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        const mcsa_sample *sample = &survey.samples[i];
        means.of[i] = mcsa_sample_trend(trial->arena, sample, sample->average, 0, 0);
        means.paths[i] = (double)sample->paths;
    }
    MCSA_TRY(mcsa_arena_status(trial->arena));
    means.dips = trial->statement.kind == MCSA_THETA && dips_within_window(&survey, &means);
    MCSA_TRY(conclude_from_samples(&survey, &means, judgement));
    const char *doubt = mcsa_doubt_of_mean(&survey);
    return doubt ? mcsa_withhold(judgement, doubt) : sample_until_clear(&survey, &means, judgement);
}

/* The last step at which the claimed order has not yet shrunk, or grown, beyond these factors. */
static uint64_t last_step_within(const mcsa_trial *trial, double shrinkage, double growth)
{
    double start = fabs(mcsa_value_at(trial, trial->statement.claimed, 10));
    uint64_t k = trial->settings.steps;
    for (; k > 1; k -= k / 10 + 1) {
        double size = fabs(mcsa_value_at(trial, trial->statement.claimed, (double)k));
        if (size > 0 && size >= start / shrinkage && size <= start * growth)
            break;
    }
    return k;
}

static mcsa_status judge_to(mcsa_trial trial, uint64_t steps, mcsa_judgement *judgement)
{
    size_t windows = mcsa_windows_to(steps).count;
    bool decided = false;
    trial.settings.steps = steps;
    judgement->points = 0;
    if (windows >= MCSA_WINDOWS_READ)
        MCSA_TRY(judge_exactly(&trial, judgement, &decided));
    if (decided)
        return mcsa_ok();
    if (windows < MCSA_FEWEST_WINDOWS)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "the claimed order is undefined, or is lost in rounding too soon");
    if (trial.statement.variance) {
        const mcsa_system *single = trial.system;
        MCSA_TRY(
            mcsa_system_for_variance(trial.arena, single, &trial.statement.subject, &trial.system));
        MCSA_TRY(mcsa_system_append(trial.system, single, 1, &trial.statement.claimed));
    }
    return judge_by_simulation(&trial, judgement);
}

/* An order such as 0.9^k is read only as far as f can be told from its own rounding. Rounding can
 * make a ratio grow, or vanish, but not level; so a longer reading may still confirm the order. */
mcsa_status mcsa_judge_mean(mcsa_trial *trial, mcsa_judgement *judgement)
{
    static const double FULL_RANGE = 1e140, CANCELLATION = 1e10;
    mcsa_statement *statement = &trial->statement;
    formula_graph *graph = trial->system->graph;
    if (!mcsa_is_order(statement))
        return judge_to(*trial, trial->settings.steps, judgement);
    uint64_t furthest = last_step_within(trial, FULL_RANGE, FULL_RANGE);
    uint64_t safe =
        mcsa_has_offset(graph) ? last_step_within(trial, CANCELLATION, FULL_RANGE) : furthest;
    node_id divisor = mcsa_node(graph, OP_ABS, statement->claimed, ZERO);
    divisor = statement->variance ? mcsa_node(graph, OP_SQRT, divisor, ZERO) : divisor;
    statement->subject = mcsa_node(graph, OP_DIVIDE, statement->subject, divisor);
    MCSA_TRY(judge_to(*trial, safe, judgement));
    if (judgement->verdict != MCSA_INCONCLUSIVE || safe == furthest)
        return mcsa_ok();
    mcsa_judgement longer = *judgement;
    MCSA_TRY(judge_to(*trial, furthest, &longer));
    if (longer.verdict == MCSA_HOLDS && longer.value[longer.points - 1] != 0)
        *judgement = longer;
    return mcsa_ok();
}
