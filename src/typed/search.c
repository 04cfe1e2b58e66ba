#include "typed/search.h"

#include <gsl/gsl_qrng.h>
#include <stdio.h>
#include <stdlib.h>

#include "typed/entries.h"
#include "typed/sampled/simulator.h"

/* Halton's first seven points are the eighths of a range. */
enum { MOST_POINTS = 33, FEWEST_INNER_POINTS = 7, MOST_CANDIDATES = 7, MOST_CLAIMS = 10000 };

/* In the units of mcsa_step_cost. A search goes on until it has spent its budget. A statement is
 * refused if a few hundred paths for each combination would cost more than MOST_WORK. */
static const double SEARCH_BUDGET = 1.2e9, MOST_WORK = 2e12, USUAL_PATHS = 512;

/* Fewer digits are simpler, and then so is being nearer to 0. */
static int by_simplicity(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    int longer = snprintf(NULL, 0, "%.12g", a) - snprintf(NULL, 0, "%.12g", b);
    return longer ? longer : (fabs(a) > fabs(b)) - (fabs(a) < fabs(b));
}

/* A number from low to high with as few digits as can be. */
static double roundest_between(double low, double high)
{
    if (low <= 0 && high >= 0)
        return 0;
    if (high < 0)
        return -roundest_between(-high, -low);
    int first = (int)floor(mcsa_apply(MCSA_LOG10, high));
    for (int place = first; place > first - 12; place--) {
        char text[64];
        snprintf(text, sizeof text, "%.0fe%d", ceil(low / mcsa_pow(10, place) - 1e-9), place);
        double candidate = strtod(text, NULL);
        if (low <= candidate && candidate <= high)
            return candidate;
    }
    return low;
}

static double along(const mcsa_parameter *range, double fraction)
{
    double low = range->values[0], high = range->values[1];
    double value =
        mcsa_is_wide(range) ? low * mcsa_pow(high / low, fraction) : low + fraction * (high - low);
    return fmin(fmax(value, low), high);
}

typedef struct {
    mcsa_arena *arena;
    mcsa_typed_claim *claim;
    mcsa_typed_settings settings;
    double spent, budget;
    mcsa_basis weakest;
} searcher;

static bool is_simpler(const mcsa_typed_claim *claim, const double *values)
{
    int order = 0;
    for (size_t i = 0; i < claim->parameter_count && order == 0; i++)
        order = by_simplicity(&values[i], &claim->values[i]);
    return order < 0;
}

static bool is_refuted(const mcsa_typed_claim *claim)
{
    return claim->attempt_count + claim->partition.count > 0 &&
           claim->judgement.verdict == MCSA_REFUTED;
}

static bool decides(const mcsa_typed_claim *claim, const double *values,
                    const mcsa_judgement *judgement)
{
    if (claim->attempt_count == 0 || judgement->verdict == MCSA_REFUTED)
        return !is_refuted(claim) || is_simpler(claim, values);
    return claim->judgement.verdict == MCSA_HOLDS &&
           (judgement->verdict == MCSA_INCONCLUSIVE ||
            judgement->resolution > claim->judgement.resolution);
}

static double measure_of(const mcsa_statement *statement, const mcsa_judgement *judgement)
{
    if (mcsa_is_order(statement))
        return judgement->exponent;
    if (judgement->points == 0)
        return statement->kind == MCSA_ALWAYS ? 0 : INFINITY;
    size_t last = judgement->points - 1;
    return mcsa_is_convergence(statement) ? fabs(judgement->value[last] - judgement->claimed[last])
                                          : judgement->value[last];
}

static mcsa_status try_values(searcher *s, const double *values)
{
    mcsa_typed_claim *claim = s->claim;
    size_t bytes = claim->parameter_count * sizeof *values;
    for (size_t i = 0; i < claim->attempt_count; i++)
        if (memcmp(claim->attempts[i].values, values, bytes) == 0)
            return mcsa_ok();
    mcsa_judgement judgement;
    MCSA_TRY(mcsa_judge_at(claim, values, s->settings, &judgement));
    s->spent += judgement.cost;
    s->weakest = judgement.basis > s->weakest ? judgement.basis : s->weakest;
    if (!claim->judgement.fault && (judgement.fault || decides(claim, values, &judgement))) {
        claim->judgement = judgement;
        memmove(claim->values, values, bytes);
    }
    claim->attempts =
        mcsa_resize(s->arena, claim->attempts, claim->attempt_count + 1, sizeof *claim->attempts);
    if (!claim->attempts)
        return mcsa_no_memory();
    mcsa_tried_point *attempt = &claim->attempts[claim->attempt_count++];
    *attempt = (mcsa_tried_point){.verdict = judgement.verdict,
                                  .measure = measure_of(&claim->statement, &judgement)};
    memcpy(attempt->values, values, bytes);
    return mcsa_ok();
}

static void release_sequence(void *sequence)
{
    gsl_qrng_free(sequence);
}

/* The roundest point, the corners, and then Halton's points, each moved to a round number nearby.
 */
static mcsa_status search_ranges(searcher *s, double *values)
{
    MCSA_SCRATCH(scratch);
    const mcsa_typed_claim *claim = s->claim;
    size_t ranges = claim->range_count, corners = (size_t)1 << ranges;
    gsl_qrng *halton =
        mcsa_adopt(&scratch, gsl_qrng_alloc(gsl_qrng_halton, (unsigned)ranges), release_sequence);
    if (!halton)
        return mcsa_no_memory();
    double limit = s->spent + s->budget;
    for (size_t n = 0; n < MOST_POINTS * ranges; n++) {
        if (s->spent > limit && (is_refuted(claim) || n > corners + FEWEST_INNER_POINTS * ranges))
            break;
        double fractions[MCSA_MOST_RANGES] = {0}, slack = 0.25 / (double)(n + FEWEST_INNER_POINTS);
        if (n > corners)
            gsl_qrng_get(halton, fractions);
        for (size_t i = 0, r = 0; i < claim->parameter_count; i++) {
            const mcsa_parameter *range = &claim->parameters[i];
            if (!range->is_range)
                continue;
            values[i] = n == 0         ? roundest_between(range->values[0], range->values[1])
                        : n <= corners ? range->values[(n - 1) >> r & 1]
                                       : roundest_between(along(range, fractions[r] - slack),
                                                          along(range, fractions[r] + slack));
            r++;
        }
        MCSA_TRY(try_values(s, values));
    }
    return mcsa_ok();
}

/* One parameter at a time, tries simpler values than the counterexample's. */
static mcsa_status simplify(searcher *s)
{
    const mcsa_typed_claim *claim = s->claim;
    double limit = s->spent + s->budget;
    for (size_t i = 0; i < claim->parameter_count; i++) {
        if (!claim->parameters[i].is_range)
            continue;
        double values[MCSA_MOST_PARAMETERS], now = claim->values[i];
        double low = claim->parameters[i].values[0], high = claim->parameters[i].values[1];
        double candidates[MOST_CANDIDATES] = {
            0,
            1,
            -1,
            2,
            roundest_between(low, now),
            roundest_between(now, high),
            roundest_between(now - fabs(now) / 5, now + fabs(now) / 5)};
        qsort(candidates, MOST_CANDIDATES, sizeof *candidates, by_simplicity);
        for (size_t c = 0; c < MOST_CANDIDATES && s->spent <= limit &&
                           by_simplicity(&candidates[c], &claim->values[i]) < 0;
             c++) {
            memcpy(values, claim->values, sizeof values);
            values[i] = candidates[c];
            if (low <= values[i] && values[i] <= high)
                MCSA_TRY(try_values(s, values));
        }
    }
    return mcsa_ok();
}

static size_t count_combinations(const mcsa_typed_claim *claim)
{
    size_t combinations = 1;
    for (size_t i = 0; i < claim->parameter_count; i++)
        combinations *= claim->parameters[i].is_range ? 1 : claim->parameters[i].count;
    return combinations;
}

/* The roundest point of a region, which is inside it. */
static void point_of(const mcsa_typed_claim *claim, const mcsa_range_part *region, double *values)
{
    for (size_t i = 0; i < claim->parameter_count; i++) {
        double margin = (region->high[i] - region->low[i]) / 16;
        if (claim->parameters[i].is_range)
            values[i] = roundest_between(region->low[i] + margin, region->high[i] - margin);
    }
}

static size_t dimension_of(const mcsa_typed_claim *claim, const mcsa_range_part *region)
{
    size_t dimension = 0;
    for (size_t i = 0; i < claim->parameter_count; i++)
        dimension += region->low[i] < region->high[i];
    return dimension;
}

/* The region that speaks for the ranges: one that is refuted, if any is, and the widest of those.
 */
static const mcsa_range_part *chief_region(const mcsa_typed_claim *claim, mcsa_partition partition)
{
    const mcsa_range_part *chief = partition.regions;
    for (const mcsa_range_part *r = chief; r < partition.regions + partition.count; r++)
        if (r->verdict != chief->verdict ? r->verdict == MCSA_REFUTED
                                         : dimension_of(claim, r) >= dimension_of(claim, chief))
            chief = r;
    return chief;
}

/* A counterexample is easier to read at a point than on a region. */
static mcsa_status decide_whole_ranges(searcher *s, double *values, bool *decided)
{
    mcsa_typed_claim *claim = s->claim;
    mcsa_partition partition;
    MCSA_TRY(mcsa_judge_ranges(s->arena, claim, values, s->settings, &partition));
    *decided = partition.count > 0;
    if (!*decided)
        return mcsa_ok();
    const mcsa_range_part *chief = chief_region(claim, partition);
    if (chief->verdict == MCSA_HOLDS && claim->partition.count + claim->attempt_count > 0)
        return mcsa_ok();
    mcsa_judgement whole = {chief->verdict, .exponent = NAN}, at_point;
    point_of(claim, chief, values);
    MCSA_TRY(mcsa_judge_at(claim, values, s->settings, &at_point));
    mcsa_set_method(&whole, MCSA_BASIS_THEOREM, "%s", chief->theorems);
    mcsa_conclude(&whole, chief->verdict, "%s", chief->argument);
    bool agrees = at_point.basis == MCSA_BASIS_THEOREM && at_point.verdict == chief->verdict;
    whole.exponent = agrees ? at_point.exponent : NAN;
    claim->judgement = agrees && chief->verdict == MCSA_REFUTED ? at_point : whole;
    if (!agrees && at_point.basis == MCSA_BASIS_THEOREM &&
        dimension_of(claim, chief) == claim->range_count) {
        claim->judgement.fault = true;
        mcsa_conclude(&claim->judgement, MCSA_INCONCLUSIVE,
                      "this is a fault in mcsa, so please report it: a range and a point in it get "
                      "opposite verdicts");
    }
    claim->partition = partition;
    memcpy(claim->values, values, sizeof claim->values);
    return mcsa_ok();
}

/* The points are only for the picture. */
static mcsa_status add_points(const searcher *s)
{
    mcsa_typed_claim shown = *s->claim;
    searcher again = *s;
    again.claim = &shown;
    again.spent = 0;
    shown.partition.count = 0;
    double values[MCSA_MOST_PARAMETERS];
    memcpy(values, shown.values, sizeof values);
    MCSA_TRY(search_ranges(&again, values));
    s->claim->attempts = shown.attempts;
    s->claim->attempt_count = shown.attempt_count;
    return mcsa_ok();
}

/* Listed values are taken from the simplest up, so the first counterexample ends the search. */
mcsa_status mcsa_judge_claim(mcsa_arena *arena, mcsa_typed_claim *claim,
                             mcsa_typed_settings settings)
{
    size_t combinations = count_combinations(claim);
    searcher s = {arena, claim, settings,
                  .budget = SEARCH_BUDGET * settings.effort / (double)combinations};
    bool whole = claim->range_count > 0;
    for (size_t combination = 0; combination < combinations && !is_refuted(claim); combination++) {
        double values[MCSA_MOST_PARAMETERS] = {0};
        for (size_t i = claim->parameter_count, rest = combination; i-- > 0;)
            if (!claim->parameters[i].is_range) {
                values[i] = claim->parameters[i].values[rest % claim->parameters[i].count];
                rest /= claim->parameters[i].count;
            }
        if (whole)
            MCSA_TRY(decide_whole_ranges(&s, values, &whole));
        if (whole)
            continue;
        claim->partition.count = 0;
        MCSA_TRY(claim->range_count ? search_ranges(&s, values) : try_values(&s, values));
    }
    if (whole)
        return claim->figure ? add_points(&s) : mcsa_ok();
    if (is_refuted(claim))
        return simplify(&s);
    bool sampled_range = claim->range_count > 0 && s.weakest <= MCSA_BASIS_EXACT;
    claim->judgement.basis = sampled_range ? MCSA_BASIS_TREND : s.weakest;
    if (sampled_range)
        mcsa_add_to_method(&claim->judgement, "decided at each value, but not for the whole range");
    return mcsa_ok();
}

static mcsa_status check_work(const mcsa_typed_claim *claim, const mcsa_system *system,
                              mcsa_typed_settings settings)
{
    double steps =
        (double)(claim->statement.kind == MCSA_AT_STEPS ? claim->statement.last_k : settings.steps);
    double points =
        claim->range_count
            ? (double)(((size_t)1 << claim->range_count) + FEWEST_INNER_POINTS * claim->range_count)
            : 1;
    double work = mcsa_step_cost(system) * steps * USUAL_PATHS * settings.effort * points *
                  (double)count_combinations(claim);
    if (work <= MOST_WORK)
        return mcsa_ok();
    return mcsa_bad_text(
        claim->listing->file, claim->statement.line, 1,
        "this is %.2g times the most work that a statement may take; use fewer steps, "
        "fewer values or less effort",
        work / MOST_WORK);
}

mcsa_status mcsa_add_claims(mcsa_arena *arena, const mcsa_listing *listing,
                            mcsa_typed_settings settings, size_t *count, mcsa_typed_claim **claims)
{
    MCSA_SCRATCH(scratch);
    mcsa_instance *instance;
    MCSA_TRY(mcsa_instance_read(&scratch, listing, NULL, &instance));
    if (*count + instance->statement_count > MOST_CLAIMS)
        return mcsa_bad_text(listing->file, listing->first_line, 1,
                             "a run may have at most %d statements", MOST_CLAIMS);
    MCSA_TRY(mcsa_check_indices(listing, instance, settings.source, 0));
    mcsa_typed_claim common = {listing, .is_general = instance->any_count > 0,
                               .parameter_count = instance->parameter_count};
    for (size_t i = 0; i < common.parameter_count; i++) {
        mcsa_parameter parameter = instance->parameters[i];
        double *values = MCSA_NEW(arena, double, parameter.count);
        if (!values)
            return mcsa_no_memory();
        memcpy(values, parameter.values, parameter.count * sizeof *values);
        if (!parameter.is_range)
            qsort(values, parameter.count, sizeof *values, by_simplicity);
        common.parameters[i] =
            (mcsa_parameter){mcsa_format(arena, "%s", parameter.name), parameter.is_range,
                             parameter.count, .values = values};
        if (parameter.formulas)
            common.parameters[i].formulas = MCSA_NEW(arena, const char *, parameter.count);
        for (size_t j = 0; common.parameters[i].formulas && j < parameter.count; j++)
            common.parameters[i].formulas[j] = mcsa_format(arena, "%s", parameter.formulas[j]);
        common.range_count += parameter.is_range;
    }
    *claims = mcsa_resize(arena, *claims, *count + instance->statement_count, sizeof **claims);
    for (size_t i = 0; *claims && i < instance->statement_count; i++) {
        mcsa_typed_claim *claim = &(*claims)[(*count)++];
        *claim = common;
        claim->statement_number = i;
        claim->statement = instance->statements[i];
        claim->statement.text = mcsa_format(arena, "%s", claim->statement.text);
        claim->statement.subject_text = mcsa_format(arena, "%s", claim->statement.subject_text);
        MCSA_TRY(check_work(claim, instance->system, settings));
    }
    return mcsa_arena_status(arena);
}
