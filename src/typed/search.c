#include "typed/search.h"

#include <gsl/gsl_qrng.h>
#include <stdio.h>
#include <stdlib.h>

#include "typed/entries.h"
#include "typed/sampled/simulator.h"

enum { MOST_POINTS = 33, FEWEST_INNER_POINTS = 2, MOST_CANDIDATES = 7, MOST_RULINGS = 10000 };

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

mcsa_status mcsa_open_trial(mcsa_arena *arena, const mcsa_ruling *ruling, const double *values,
                            mcsa_typed_settings settings, mcsa_trial *trial)
{
    mcsa_instance *instance;
    mcsa_status read = mcsa_instance_read(arena, ruling->listing, values, &instance);
    const char *at =
        mcsa_describe_values(arena, ruling->parameter_count, ruling->parameters, values);
    if (read.code == MCSA_BAD_INPUT)
        return mcsa_bad_input("%s (with %s)", read.message, at);
    MCSA_TRY(read);
    *trial = (mcsa_trial){arena, .statement = instance->statements[ruling->statement_number],
                          .settings = settings};
    trial->settings.source =
        mcsa_source_named(mcsa_source_named(settings.source, ruling->statement.text), at);
    return mcsa_isolate(arena, instance->system, &trial->statement, &trial->system);
}

static mcsa_status judge(mcsa_trial *trial, mcsa_judgement *judgement)
{
    return mcsa_sample_entries(trial, mcsa_judge_by_sampling, judgement);
}

typedef struct {
    mcsa_arena *arena;
    mcsa_ruling *ruling;
    mcsa_typed_settings settings;
    double spent, budget;
    mcsa_basis weakest;
} searcher;

static mcsa_status judge_at(searcher *s, const double *values, const char *purpose,
                            mcsa_judgement *judgement)
{
    MCSA_SCRATCH(scratch);
    mcsa_trial trial;
    mcsa_typed_settings settings = s->settings;
    settings.source = mcsa_source_named(settings.source, purpose);
    *judgement =
        (mcsa_judgement){MCSA_INCONCLUSIVE, MCSA_BASIS_TREND, .resolution = NAN, .exponent = NAN};
    MCSA_TRY(mcsa_open_trial(&scratch, s->ruling, values, settings, &trial));
    mcsa_status status = judge(&trial, judgement);
    if (status.code == MCSA_BAD_INPUT)
        return mcsa_bad_text(s->ruling->listing->file, s->ruling->statement.line, 1, "%s",
                             status.message);
    s->spent += judgement->cost;
    return status.code == MCSA_OK ? mcsa_arena_status(&scratch) : status;
}

static bool is_simpler(const mcsa_ruling *ruling, const double *values)
{
    int order = 0;
    for (size_t i = 0; i < ruling->parameter_count && order == 0; i++)
        order = by_simplicity(&values[i], &ruling->values[i]);
    return order < 0;
}

static bool is_refuted(const mcsa_ruling *ruling)
{
    return ruling->attempt_count > 0 && ruling->judgement.verdict == MCSA_REFUTED;
}

static bool decides(const mcsa_ruling *ruling, const double *values,
                    const mcsa_judgement *judgement)
{
    if (ruling->attempt_count == 0 || judgement->verdict == MCSA_REFUTED)
        return !is_refuted(ruling) || is_simpler(ruling, values);
    return ruling->judgement.verdict == MCSA_HOLDS &&
           (judgement->verdict == MCSA_INCONCLUSIVE ||
            judgement->resolution > ruling->judgement.resolution);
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

/* A transient that is only just ending leaves an exact limit unclear. One more decade may settle
 * it. */
static mcsa_status read_further(searcher *s, const double *values, mcsa_judgement *judgement)
{
    enum { DECADE = 10 };
    if (!s->settings.may_read_further || s->ruling->statement.kind == MCSA_AT_STEPS ||
        judgement->basis != MCSA_BASIS_EXACT || judgement->withheld ||
        DECADE * judgement->cost > MCSA_EXACT_BUDGET * s->settings.effort)
        return mcsa_ok();
    searcher further = *s;
    further.settings.steps *= DECADE;
    mcsa_judgement later;
    MCSA_TRY(judge_at(&further, values, "further", &later));
    s->spent = further.spent;
    if (later.basis == MCSA_BASIS_EXACT && later.verdict != MCSA_INCONCLUSIVE)
        *judgement = later;
    return mcsa_ok();
}

static mcsa_status try_values(searcher *s, const double *values)
{
    mcsa_ruling *ruling = s->ruling;
    size_t bytes = ruling->parameter_count * sizeof *values;
    for (size_t i = 0; i < ruling->attempt_count; i++)
        if (memcmp(ruling->attempts[i].values, values, bytes) == 0)
            return mcsa_ok();
    mcsa_judgement judgement;
    MCSA_TRY(judge_at(s, values, "search", &judgement));
    if (judgement.verdict == MCSA_INCONCLUSIVE && decides(ruling, values, &judgement))
        MCSA_TRY(read_further(s, values, &judgement));
    s->weakest = judgement.basis > s->weakest ? judgement.basis : s->weakest;
    if (decides(ruling, values, &judgement)) {
        ruling->judgement = judgement;
        ruling->confirmed = judgement.confirmed;
        memmove(ruling->values, values, bytes);
    }
    ruling->attempts = mcsa_resize(s->arena, ruling->attempts, ruling->attempt_count + 1,
                                   sizeof *ruling->attempts);
    if (!ruling->attempts)
        return mcsa_no_memory();
    mcsa_attempt *attempt = &ruling->attempts[ruling->attempt_count++];
    *attempt = (mcsa_attempt){.verdict = judgement.verdict,
                              .measure = measure_of(&ruling->statement, &judgement)};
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
    const mcsa_ruling *ruling = s->ruling;
    size_t ranges = ruling->range_count, corners = (size_t)1 << ranges;
    gsl_qrng *halton =
        mcsa_adopt(&scratch, gsl_qrng_alloc(gsl_qrng_halton, (unsigned)ranges), release_sequence);
    if (!halton)
        return mcsa_no_memory();
    double limit = s->spent + s->budget;
    for (size_t n = 0; n < MOST_POINTS * ranges; n++) {
        if (s->spent > limit && (is_refuted(ruling) || n > corners + FEWEST_INNER_POINTS * ranges))
            break;
        double fractions[MCSA_MOST_RANGES] = {0}, slack = 0.25 / (double)(n + 1);
        if (n > corners)
            gsl_qrng_get(halton, fractions);
        for (size_t i = 0, r = 0; i < ruling->parameter_count; i++) {
            const mcsa_parameter *range = &ruling->parameters[i];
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
    const mcsa_ruling *ruling = s->ruling;
    double limit = s->spent + s->budget;
    for (size_t i = 0; i < ruling->parameter_count; i++) {
        if (!ruling->parameters[i].is_range)
            continue;
        double values[MCSA_MOST_PARAMETERS], now = ruling->values[i];
        double low = ruling->parameters[i].values[0], high = ruling->parameters[i].values[1];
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
                           by_simplicity(&candidates[c], &ruling->values[i]) < 0;
             c++) {
            memcpy(values, ruling->values, sizeof values);
            values[i] = candidates[c];
            if (low <= values[i] && values[i] <= high)
                MCSA_TRY(try_values(s, values));
        }
    }
    return mcsa_ok();
}

static size_t count_combinations(const mcsa_ruling *ruling)
{
    size_t combinations = 1;
    for (size_t i = 0; i < ruling->parameter_count; i++)
        combinations *= ruling->parameters[i].is_range ? 1 : ruling->parameters[i].count;
    return combinations;
}

/* Listed values are taken from the simplest up, so the first counterexample ends the search. */
mcsa_status mcsa_rule(mcsa_arena *arena, mcsa_ruling *ruling, mcsa_typed_settings settings)
{
    size_t combinations = count_combinations(ruling);
    searcher s = {arena, ruling, settings,
                  .budget = SEARCH_BUDGET * settings.effort / (double)combinations};
    for (size_t combination = 0; combination < combinations && !is_refuted(ruling); combination++) {
        double values[MCSA_MOST_PARAMETERS] = {0};
        for (size_t i = ruling->parameter_count, rest = combination; i-- > 0;)
            if (!ruling->parameters[i].is_range) {
                values[i] = ruling->parameters[i].values[rest % ruling->parameters[i].count];
                rest /= ruling->parameters[i].count;
            }
        MCSA_TRY(ruling->range_count ? search_ranges(&s, values) : try_values(&s, values));
    }
    if (is_refuted(ruling))
        return simplify(&s);
    ruling->judgement.basis = s.weakest;
    return mcsa_ok();
}

static mcsa_status check_work(const mcsa_ruling *ruling, const mcsa_system *system,
                              mcsa_typed_settings settings)
{
    double steps = (double)(ruling->statement.kind == MCSA_AT_STEPS ? ruling->statement.last_k
                                                                    : settings.steps);
    double points = ruling->range_count ? (double)(((size_t)1 << ruling->range_count) +
                                                   FEWEST_INNER_POINTS * ruling->range_count)
                                        : 1;
    double work = mcsa_step_cost(system) * steps * USUAL_PATHS * settings.effort * points *
                  (double)count_combinations(ruling);
    if (work <= MOST_WORK)
        return mcsa_ok();
    return mcsa_bad_text(
        ruling->listing->file, ruling->statement.line, 1,
        "this is %.2g times the most work that a statement may take; use fewer steps, "
        "fewer values or less effort",
        work / MOST_WORK);
}

mcsa_status mcsa_add_rulings(mcsa_arena *arena, const mcsa_listing *listing,
                             mcsa_typed_settings settings, size_t *count, mcsa_ruling **rulings)
{
    MCSA_SCRATCH(scratch);
    mcsa_instance *instance;
    MCSA_TRY(mcsa_instance_read(&scratch, listing, NULL, &instance));
    if (*count + instance->statement_count > MOST_RULINGS)
        return mcsa_bad_text(listing->file, listing->first_line, 1,
                             "a run may have at most %d statements", MOST_RULINGS);
    MCSA_TRY(mcsa_check_indices(listing, instance, settings.source, 0));
    mcsa_ruling common = {listing, .parameter_count = instance->parameter_count};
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
    *rulings = mcsa_resize(arena, *rulings, *count + instance->statement_count, sizeof **rulings);
    for (size_t i = 0; *rulings && i < instance->statement_count; i++) {
        mcsa_ruling *ruling = &(*rulings)[(*count)++];
        *ruling = common;
        ruling->statement_number = i;
        ruling->statement = instance->statements[i];
        ruling->statement.text = mcsa_format(arena, "%s", ruling->statement.text);
        ruling->statement.subject_text = mcsa_format(arena, "%s", ruling->statement.subject_text);
        MCSA_TRY(check_work(ruling, instance->system, settings));
    }
    return mcsa_arena_status(arena);
}
