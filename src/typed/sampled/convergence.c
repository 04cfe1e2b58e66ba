/* f -> L almost surely, in probability or in mean square.
 *
 * Exact moments of d = f - L settle some of these outright. If E[d^2] tends to 0, so does d in
 * probability; if E[d^4] is summable, it does almost surely (Borel-Cantelli); and if E[d^4] is
 * bounded while E[d^2] stays positive, it does neither (Paley-Zygmund). The rest is read from
 * paths. */
#include <inttypes.h>

#include "typed/exact/exact.h"
#include "typed/sampled/extrapolate.h"
#include "typed/sampled/hazards.h"
#include "typed/sampled/survey.h"

static mcsa_status conclude_from_moments(const mcsa_trial *trial, double limit,
                                         const mcsa_windows *windows, const mcsa_exact_means *means,
                                         mcsa_judgement *judgement, bool *decided)
{
    static const double SUMMABLE = 1.1;
    mcsa_sequence mean = {windows, means->spans[0], means->peak[0]},
                  square = {windows, means->spans[1], means->peak[1]};
    mcsa_sequence fourth = {windows, means->spans[2], means->peak[2]};
    mcsa_statement_kind kind = trial->statement.kind;
    if (means->lacks_moment || !mcsa_sequence_is_finite(mean) || !mcsa_sequence_is_finite(square))
        return mcsa_ok();
    double centre, floor, last = square.spans[windows->count - 1].last;
    mcsa_answer centred = mcsa_sequence_tends_to(mean, limit, &centre),
                vanishes = mcsa_sequence_tends_to(square, 0, &floor);
    bool has_fourth = means->target_count == MCSA_MOST_TARGETS && mcsa_sequence_is_finite(fourth);
    bool tame = has_fourth && mcsa_sequence_is_bounded(fourth, 0, false) == MCSA_YES;
    bool summable = has_fourth && mcsa_sequence_is_bounded(fourth, SUMMABLE, false) == MCSA_YES;
    bool holds = vanishes == MCSA_YES && centred != MCSA_NO;
    *decided =
        kind == MCSA_IN_MEAN_SQUARE || (holds ? kind == MCSA_IN_PROBABILITY || summable : tame);
    if (!*decided)
        return mcsa_ok();
    mcsa_set_method(judgement, MCSA_BASIS_EXACT, "%s", means->method);
    mcsa_add_point(judgement, (double)trial->settings.steps, sqrt(fabs(last)), 0, 0);
    const char *seen =
        mcsa_format(trial->arena, "%.3g at k = %" PRIu64, last, trial->settings.steps);
    if (holds) {
        judgement->resolution =
            fmin(mcsa_sequence_resolution(mean, limit), sqrt(mcsa_sequence_resolution(square, 0)));
        return mcsa_conclude(
            judgement, MCSA_HOLDS, "the mean square distance falls steadily, to %s%s", seen,
            kind == MCSA_ALMOST_SURELY ? ", and the fourth moment is summable" : "");
    }
    if (centred == MCSA_NO && isfinite(centre))
        return mcsa_conclude(
            judgement, MCSA_REFUTED,
            "the mean of %s settles near %.6g, not %.6g; the mean square distance is %s",
            trial->statement.subject_text, centre, limit, seen);
    if (centred == MCSA_NO || vanishes == MCSA_NO)
        return mcsa_conclude(judgement, MCSA_REFUTED, "the mean square distance %s: it is %s",
                             isinf(floor) ? "keeps growing" : "has stopped shrinking", seen);
    return mcsa_conclude(
        judgement, MCSA_INCONCLUSIVE,
        "the mean square distance is %s, and moves too slowly or unevenly to tell where it ends",
        seen);
}

static mcsa_status judge_by_moments(const mcsa_trial *trial, double limit, node_id square,
                                    mcsa_judgement *judgement, bool *decided)
{
    mcsa_windows windows = mcsa_windows_to(trial->settings.steps);
    node_id fourth = mcsa_node(trial->system->graph, OP_MULTIPLY, square, square);
    mcsa_statement_kind kind = trial->statement.kind;
    mcsa_exact_means means = {0};
    *decided = false;
    for (size_t targets = kind == MCSA_IN_MEAN_SQUARE ? 2 : 3;
         targets >= (kind == MCSA_ALMOST_SURELY ? 3 : 2) && !means.method; targets--) {
        means = (mcsa_exact_means){windows.count,
                                   targets,
                                   windows.ends,
                                   {trial->statement.subject, square, fourth},
                                   .budget = MCSA_EXACT_BUDGET * trial->settings.effort /
                                             (double)(targets - 1)};
        MCSA_TRY(
            mcsa_find_exact_means(trial->arena, trial->system, trial->settings.source, &means));
        judgement->cost += means.cost;
    }
    if (means.method && kind == MCSA_IN_MEAN_SQUARE &&
        (means.lacks_moment || !isfinite(means.spans[1][windows.count - 1].high))) {
        mcsa_trial of_square = *trial;
        of_square.statement = (mcsa_statement){
            .kind = MCSA_MEAN_LIMIT, .subject = square, .subject_text = "the mean square distance"};
        *decided = true;
        return mcsa_judge_mean(&of_square, judgement);
    }
    return means.method ? conclude_from_moments(trial, limit, &windows, &means, judgement, decided)
                        : mcsa_ok();
}

/* Four things must all go to 0: the distance of the bulk of the paths, the share that lag far
 * behind it, the distance of their centre, and their spread. A floor in one can hide under another.
 */
typedef struct {
    mcsa_survey survey;
    double limit;
    mcsa_precision precision;
    const double *distances[MCSA_SAMPLES];
    mcsa_trend bulk[MCSA_SAMPLES], laggards[MCSA_SAMPLES], centre[MCSA_SAMPLES],
        spread[MCSA_SAMPLES], square[MCSA_SAMPLES];
} readings;

static const double OUTSIDE_THE_BULK = 0.25, OUTLIERS = 0.05, FARTHEST = 1.0 / 64, FAR_BEHIND = 10;

/* In each window, the phase that is furthest from the limit, going by its median. */
static const double *worst_phase(mcsa_arena *arena, const mcsa_sample *sample, size_t window,
                                 double limit)
{
    const double *worst = sample->phases[0];
    double furthest = 0;
    for (size_t phase = 0; phase < MCSA_PHASES; phase++) {
        double low =
            mcsa_sample_quantile(arena, sample, sample->phases[phase], window, OUTSIDE_THE_BULK);
        double high = mcsa_sample_quantile(arena, sample, sample->phases[phase], window,
                                           1 - OUTSIDE_THE_BULK);
        double distance = fmax(high - limit, limit - low);
        worst = distance > 2 * furthest ? sample->phases[phase] : worst;
        furthest = distance > 2 * furthest ? distance : furthest;
    }
    return worst + window * sample->paths;
}

/* Distances are capped just above the least that the farthest paths have had lately. The mean then
 * follows how many paths are that far, and not how far they are. */
static mcsa_trend laggards_of(mcsa_arena *arena, const mcsa_sample *sample, const double *distances,
                              double *room)
{
    double cap = INFINITY;
    for (size_t j = sample->windows.count - MCSA_WINDOWS_READ; j < sample->windows.count; j++)
        cap = fmin(cap, 1.05 * mcsa_sample_quantile(arena, sample, distances, j, 1 - FARTHEST));
    for (size_t i = 0; i < sample->windows.count * sample->paths; i++)
        room[i] = fmin(distances[i], cap);
    return mcsa_sample_trend(arena, sample, room, 0, 0);
}

static mcsa_status take_readings(readings *r, size_t which, mcsa_judgement *judgement)
{
    mcsa_arena *arena = r->survey.trial->arena;
    const mcsa_sample *sample = &r->survey.samples[which];
    MCSA_TRY(mcsa_take_sample(&r->survey, which, judgement));
    size_t paths = sample->paths, cells = sample->windows.count * paths;
    double *distances = MCSA_NEW(arena, double, 3 * cells), peak = 0;
    if (!distances || r->survey.failed || cells == 0)
        return mcsa_arena_status(arena);
    double *values = distances + cells, *room = values + cells;
    for (size_t j = 0; j < sample->windows.count; j++) {
        memcpy(values + j * paths, worst_phase(arena, sample, j, r->limit), paths * sizeof *values);
        double median = mcsa_sample_quantile(arena, sample, values, j, 0.5);
        for (size_t i = j * paths; i < (j + 1) * paths; i++) {
            distances[i] = sample->low ? fmax(sample->high[i] - r->limit, r->limit - sample->low[i])
                                       : fabs(values[i] - r->limit);
            room[i] = fabs(values[i] - median);
            peak = fmax(peak, distances[i]);
        }
    }
    r->precision = mcsa_precision_near(r->limit, peak);
    r->distances[which] = distances;
    r->spread[which] = mcsa_sample_trend(arena, sample, room, 0, OUTSIDE_THE_BULK);
    r->bulk[which] = mcsa_sample_trend(arena, sample, distances, 0, OUTSIDE_THE_BULK);
    r->laggards[which] = laggards_of(arena, sample, distances, room);
    r->centre[which] = mcsa_sample_trend(arena, sample, sample->low ? sample->average : values,
                                         OUTLIERS, OUTLIERS);
    if (r->survey.trial->statement.kind == MCSA_IN_MEAN_SQUARE)
        r->square[which] = mcsa_sample_trend(arena, sample, sample->average, 0, 0);
    return mcsa_arena_status(arena);
}

static bool stays(const readings *r, const mcsa_trend *trends)
{
    return mcsa_last_value(&trends[MCSA_DEEP]) > r->precision.doubt &&
           mcsa_trends_stay(MCSA_SAMPLES, trends, false);
}

static bool centre_stays_away(const readings *r, double limit)
{
    mcsa_trend distances[MCSA_SAMPLES];
    for (size_t i = 0; i < MCSA_SAMPLES; i++)
        distances[i] = mcsa_trend_from(&r->centre[i], limit);
    return stays(r, distances);
}

static bool refutes_other_limit(const void *context, double change)
{
    const readings *r = context;
    return centre_stays_away(r, r->limit + change) && centre_stays_away(r, r->limit - change);
}

static bool vanishes(const readings *r, const mcsa_trend *trend)
{
    return mcsa_last_value(trend) <= r->precision.rounding || mcsa_trend_falls(trend);
}

/* The centre is lost in the noise, or shrinks along with the bulk without slowing, or falls
 * steadily by itself. */
static bool centre_follows(const readings *r)
{
    mcsa_trend centre = mcsa_trend_from(&r->centre[MCSA_DEEP], r->limit);
    const mcsa_trend *bulk = &r->bulk[MCSA_DEEP];
    size_t last = centre.count - 1;
    double noise = MCSA_SIGNIFICANT * mcsa_trend_error(&centre, last);
    if (mcsa_last_value(&centre) > r->precision.doubt && mcsa_trend_nears_floor(&centre))
        return false;
    bool in_proportion = true;
    for (size_t j = last - 4; j < last; j += 2) {
        double shrinkage = mcsa_last_value(bulk) / bulk->value[j];
        double earlier_noise = MCSA_SIGNIFICANT * shrinkage * mcsa_trend_error(&centre, j);
        in_proportion &=
            mcsa_last_value(&centre) <=
            shrinkage * centre.value[j] + sqrt(noise * noise + earlier_noise * earlier_noise);
    }
    bool clear_throughout = true;
    for (size_t j = last - 4; j <= last; j++)
        clear_throughout &= centre.value[j] > MCSA_SIGNIFICANT * mcsa_trend_error(&centre, j);
    bool slowing = clear_throughout && !mcsa_trend_keeps_falling(&centre);
    return mcsa_last_value(&centre) <= noise || (in_proportion && !slowing) || vanishes(r, &centre);
}

/* How many paths, in the decade that ends with this window, were further than `level`. */
static double count_beyond(const readings *r, size_t which, size_t window, double level)
{
    size_t paths = r->survey.samples[which].paths, count = 0;
    const double *distances = r->distances[which] + window * paths;
    for (size_t p = 0; p < paths; p++)
        count += distances[p] > level || (distances - paths)[p] > level;
    return (double)count;
}

static double distance_quantile(const readings *r, size_t which, size_t windows_back, double share)
{
    const mcsa_sample *sample = &r->survey.samples[which];
    return mcsa_sample_quantile(r->survey.trial->arena, sample, r->distances[which],
                                sample->windows.count - 1 - windows_back, share);
}

/* Whether fewer and fewer paths are still as far as the bulk was two decades ago, and the farthest
 * are not being left behind. */
static bool laggards_thin_out(const readings *r, size_t which)
{
    static const double FEWER = 0.8, EDGE_OF_THE_BULK = 3, HANDFUL = 3;
    const mcsa_trend *bulk = &r->bulk[which];
    size_t last = bulk->count - 1;
    double far = distance_quantile(r, which, 0, 1 - FARTHEST),
           far_before = distance_quantile(r, which, 2, 1 - FARTHEST);
    if (far > r->precision.doubt && far > FEWER * far_before &&
        far * bulk->value[last - 2] > 2 * far_before * bulk->value[last])
        return false;
    double level = fmin(distance_quantile(r, which, 4, 0.9),
                        EDGE_OF_THE_BULK * distance_quantile(r, which, 4, 0.5));
    level = fmax(level, r->precision.doubt);
    double now = count_beyond(r, which, last, level),
           before = count_beyond(r, which, last - 2, level);
    if (now == 0 || (which != MCSA_DEEP && now <= HANDFUL && before >= 3 * now))
        return true;
    return before - now > MCSA_SIGNIFICANT * sqrt(before + now) && now <= FEWER * before;
}

/* The deep sample may have too few laggards to tell, and then the middle one speaks for it. */
static bool none_lag(const readings *r)
{
    bool thinning = false;
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        if (!r->bulk[i].count || !vanishes(r, &r->bulk[i]))
            continue;
        bool thins = laggards_thin_out(r, i);
        if (i != MCSA_DEEP && !thins)
            return false;
        thinning |= i != MCSA_WIDE && thins;
    }
    return thinning;
}

/* The distance that a few paths of the wide sample keep, far behind all the rest; 0 if there are
 * none, or if they come any nearer in any sample. They may be too few to move the laggards' mean.
 */
static double distance_of_strays(const readings *r)
{
    static const double FEWEST = 12, PATHS_EXPECTED = 2;
    mcsa_arena *arena = r->survey.trial->arena;
    if (!r->distances[MCSA_WIDE] || !r->distances[MCSA_MIDDLE])
        return 0;
    double share = FEWEST / (double)r->survey.samples[MCSA_WIDE].paths;
    double far = distance_quantile(r, MCSA_WIDE, 0, 1 - share), level = far / 2;
    if (level <= r->precision.doubt || far < FAR_BEHIND * mcsa_last_value(&r->bulk[MCSA_WIDE]) ||
        count_beyond(r, MCSA_MIDDLE, r->bulk[MCSA_MIDDLE].count - 1, level) < PATHS_EXPECTED)
        return 0;
    mcsa_trend strays[MCSA_SAMPLES];
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        const mcsa_sample *sample = &r->survey.samples[i];
        size_t cells = sample->windows.count * sample->paths;
        double *beyond = MCSA_NEW(arena, double, cells);
        if (!beyond)
            return 0;
        for (size_t cell = 0; cell < cells; cell++)
            beyond[cell] = r->distances[i][cell] > level ? r->distances[i][cell] : 0;
        strays[i] = mcsa_sample_trend(arena, sample, beyond, 0, 0);
        size_t last = sample->windows.count - 1;
        if (count_beyond(r, i, last, level) < count_beyond(r, i, last - 2, level))
            return 0;
    }
    return mcsa_trends_stay(MCSA_SAMPLES, strays, false) ? far : 0;
}

static const char *last_decades(const readings *r, const mcsa_trend *trends)
{
    const mcsa_trend *deep = &trends[MCSA_DEEP];
    size_t last = deep->count - 1;
    return mcsa_format(r->survey.trial->arena, "%.2g, %.2g and %.2g in the last three decades",
                       deep->value[last - 4], deep->value[last - 2], deep->value[last]);
}

static const char *describe_bulk(const readings *r)
{
    return mcsa_format(r->survey.trial->arena, "a typical path's %sdistance is %s",
                       r->survey.watch.extremes ? "largest " : "", last_decades(r, r->bulk));
}

static mcsa_status seek_refutation(const readings *r, mcsa_judgement *judgement)
{
    const mcsa_trend *bulk = &r->bulk[MCSA_DEEP];
    mcsa_trend reciprocal = mcsa_trend_reciprocal(bulk);
    bool rising = mcsa_last_value(bulk) > r->precision.doubt &&
                  mcsa_trend_fell_since(&reciprocal, bulk->count - 3);
    bool off_centre = centre_stays_away(r, r->limit);
    double centre = mcsa_last_value(&r->centre[MCSA_DEEP]), offset = fabs(centre - r->limit);
    double spread = mcsa_last_value(&r->spread[MCSA_DEEP]),
           far = distance_quantile(r, MCSA_DEEP, 0, 1 - FARTHEST);
    if (off_centre &&
        fmax(far - offset, offset - distance_quantile(r, MCSA_DEEP, 0, FARTHEST)) < offset / 2)
        return mcsa_conclude(judgement, MCSA_REFUTED, "the paths settle near %.4g, not %.6g",
                             centre, r->limit);
    if (stays(r, r->spread))
        return mcsa_conclude(
            judgement, MCSA_REFUTED,
            "the spread has stopped shrinking: a typical path's distance from the median is %s",
            last_decades(r, r->spread));
    if (!rising && far > FAR_BEHIND * fmin(spread + offset, mcsa_last_value(bulk)) &&
        stays(r, r->laggards))
        return mcsa_conclude(
            judgement, MCSA_REFUTED,
            "in every decade, a steady share of the paths is %.2g or more from the limit", far);
    if (off_centre)
        return mcsa_conclude(
            judgement, MCSA_REFUTED,
            "the centre of the paths stays near %.4g, not %.6g, and the farthest are %.2g away",
            centre, r->limit, far);
    /* The noise in a largest distance dies away by itself, and could hide a slow drift. So for the
     * bulk, coming to rest is not enough. */
    if (stays(r, r->bulk) && !mcsa_trend_fell_since(bulk, bulk->count - 2))
        return mcsa_conclude(judgement, MCSA_REFUTED, "the paths have stopped approaching: %s",
                             describe_bulk(r));
    if (rising && mcsa_trend_grows(bulk))
        return mcsa_conclude(judgement, MCSA_REFUTED, "the paths move away: %s", describe_bulk(r));
    double strays = distance_of_strays(r);
    if (strays > 0)
        return mcsa_conclude(judgement, MCSA_REFUTED,
                             "most paths close in, but a few stay about %.2g from the limit",
                             strays);
    return mcsa_ok();
}

static mcsa_status conclude_from_paths(const readings *r, mcsa_judgement *judgement)
{
    const mcsa_trial *trial = r->survey.trial;
    const mcsa_trend *bulk = &r->bulk[MCSA_DEEP];
    const char *distance = describe_bulk(r);
    bool squares = trial->statement.kind == MCSA_IN_MEAN_SQUARE;
    MCSA_TRY(seek_refutation(r, judgement));
    if (judgement->verdict == MCSA_REFUTED)
        return mcsa_ok();
    const char *doubt = squares ? mcsa_doubt_of_mean(&r->survey) : NULL;
    if (squares && !doubt && (stays(r, r->square) || mcsa_trend_grows(&r->square[MCSA_DEEP])))
        return mcsa_conclude(judgement, MCSA_REFUTED,
                             "the mean square distance is not falling: it is %s",
                             last_decades(r, r->square));
    if (!vanishes(r, bulk) || !vanishes(r, &r->spread[MCSA_DEEP]) ||
        (squares && !vanishes(r, &r->square[MCSA_DEEP])))
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "%s, and there is neither a steady fall nor a floor", distance);
    if (!centre_follows(r))
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "the paths close in, but their centre is still at %.6g",
                             mcsa_last_value(&r->centre[MCSA_DEEP]));
    if (!none_lag(r))
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "most paths close in, but a few stay far behind");
    uint64_t steps = trial->settings.steps;
    if (!doubt)
        doubt = r->survey.watch.extremes
                    ? mcsa_unseen_event(trial, steps,
                                        (double)steps * (double)r->survey.samples[MCSA_DEEP].paths,
                                        true)
                    : NULL;
    if (doubt)
        return mcsa_withhold(judgement, doubt);
    judgement->resolution =
        mcsa_least_refuted(refutes_other_limit, r, fmax(r->precision.doubt, 1e-20));
    return mcsa_conclude(judgement, MCSA_HOLDS, "%s, with no sign of a floor", distance);
}

mcsa_status mcsa_judge_convergence(mcsa_trial *trial, mcsa_judgement *judgement)
{
    mcsa_statement *statement = &trial->statement;
    formula_graph *graph = trial->system->graph;
    if (trial->system->draw_count == 0)
        return mcsa_judge_mean(trial, judgement);
    double limit = graph->nodes[statement->claimed].value;
    node_id distance =
        limit == 0 ? statement->subject : mcsa_node_from(graph, -limit, 1, statement->subject);
    node_id square = mcsa_node(graph, OP_MULTIPLY, distance, distance);
    bool decided;
    MCSA_TRY(judge_by_moments(trial, limit, square, judgement, &decided));
    readings *r = MCSA_NEW(trial->arena, readings, 1);
    if (decided || !r)
        return mcsa_arena_status(trial->arena);
    r->limit = limit;
    r->survey = (mcsa_survey){
        trial, .watch = {statement->subject,
                         statement->kind == MCSA_IN_MEAN_SQUARE ? square : statement->subject,
                         statement->kind == MCSA_ALMOST_SURELY, .breadth = 1}};
    MCSA_TRY(take_readings(r, MCSA_WIDE, judgement));
    MCSA_TRY(take_readings(r, MCSA_DEEP, judgement));
    if (r->survey.failed)
        return mcsa_ok();
    mcsa_add_point(judgement, (double)trial->settings.steps, mcsa_last_value(&r->bulk[MCSA_DEEP]),
                   0, 0);
    MCSA_TRY(conclude_from_paths(r, judgement));
    if (judgement->verdict == MCSA_INCONCLUSIVE)
        MCSA_TRY(take_readings(r, MCSA_MIDDLE, judgement));
    return judgement->verdict == MCSA_INCONCLUSIVE && !r->survey.failed
               ? conclude_from_paths(r, judgement)
               : mcsa_ok();
}
