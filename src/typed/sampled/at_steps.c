/* A mean against a value or another mean: at stated steps, at stated counts, or at a grid of steps
 * in search of a counterexample to `for all k`. The steps share the level, by Bonferroni's rule. */
#include <inttypes.h>

#include "stats/moments.h"
#include "stats/tails.h"
#include "typed/sampled/sampled.h"

enum { LEFT, RIGHT, TOLERANCE, COUNTER, ERROR, AMBIGUITY, RECORDS };
enum { STEPS_BOUNDED = 256, MOST_ON_GRID = 128, MOST_COUNTS = 1000, RANDOM_SEARCH = 10000 };

/* The sample at one step is of the left side, less the right if that is a mean too. */
typedef struct {
    mcsa_moments sample, right;
    double least, greatest, tolerance, rounding, ambiguous, last_k;
} tally;

typedef struct {
    const mcsa_trial *trial;
    const mcsa_statement *statement;
    bool two_means, counted;
    size_t count, first_stated, first_record;
    uint64_t *steps; /* those before the first stated one show whether rare paths matter */
    tally *tallies;
    double last_k; /* the last step that was needed */
} measurement;

/* The variance is the mean of half the squared difference of two paths. The one path of a recursion
 * with no draws is its own partner. */
static double observation(const double *row, size_t p, size_t paths, bool variance)
{
    double partner = row[p + 1 < paths ? p + 1 : p];
    return variance ? (row[p] - partner) * (row[p] - partner) / 2 : row[p];
}

static tally tally_of(const measurement *m, size_t paths, double *const *rows)
{
    const mcsa_statement *s = m->statement;
    size_t stride = s->variance || s->claims_variance ? 2 : 1, n = 0;
    double sample[MCSA_BLOCK] = {0}, right[MCSA_BLOCK] = {0};
    tally t = {.least = INFINITY, .greatest = -INFINITY, .tolerance = rows[TOLERANCE][0]};
    for (size_t p = 0; p == 0 || p + stride <= paths; p += stride, n++) {
        double left = observation(rows[LEFT], p, paths, s->variance), error = rows[ERROR][p];
        right[n] = observation(rows[RIGHT], p, paths, s->claims_variance);
        sample[n] = m->two_means ? left - right[n] : left;
        t.least = sample[n] < t.least ? sample[n] : t.least;
        t.greatest = sample[n] > t.greatest ? sample[n] : t.greatest;
        t.rounding += s->variance ? error * (2 * error + 3 * sqrt(left)) : error;
        t.ambiguous += rows[AMBIGUITY][p] + rows[AMBIGUITY][p + stride - 1] > 0;
    }
    t.sample = mcsa_moments_of(n, sample);
    t.right = mcsa_moments_of(n, right);
    if (paths < stride &&
        m->trial->system->draw_count > 0) /* huge tables leave no room for a pair */
        t.sample.mean = NAN;
    return t;
}

/* Keeps each path's records from the step at which its counter first has each value. A path that
 * never does is left undefined. */
static void run_to_counts(const measurement *m, const mcsa_block *block, mcsa_runner *runner)
{
    tally *tallies = block->tally;
    size_t cells = m->count * MCSA_BLOCK, missing = m->count * block->count;
    double *kept = MCSA_NEW(block->arena, double, RECORDS *cells);
    bool *seen = MCSA_NEW(block->arena, bool, cells);
    for (size_t i = 0; kept && i < cells; i++)
        kept[LEFT * cells + i] = NAN;
    uint64_t k = 1;
    for (; kept && seen && missing > 0 && k <= m->trial->settings.steps; k++) {
        mcsa_run_to(runner, k + 1);
        const double *counter = mcsa_state_row(runner, m->first_record + COUNTER);
        for (size_t p = 0; p < block->count; p++) {
            double place = counter[p] - (double)m->steps[0];
            if (!(place >= 0 && place < (double)m->count && place == floor(place)))
                continue;
            size_t cell = (size_t)place * MCSA_BLOCK + p;
            for (size_t r = 0; r < RECORDS && !seen[cell]; r++)
                kept[r * cells + cell] = mcsa_state_row(runner, m->first_record + r)[p];
            missing -= !seen[cell];
            seen[cell] = true;
        }
    }
    for (size_t i = 0; kept && i < m->count; i++) {
        double *rows[RECORDS];
        for (size_t r = 0; r < RECORDS; r++)
            rows[r] = kept + r * cells + i * MCSA_BLOCK;
        tallies[i] = tally_of(m, block->count, rows);
        tallies[i].last_k = (double)k;
    }
}

static void run_to_steps(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const measurement *m = context;
    if (m->counted) {
        run_to_counts(m, block, runner);
        return;
    }
    for (size_t i = 0; i < m->count; i++) {
        double *rows[RECORDS];
        mcsa_run_to(runner, m->steps[i] + 1);
        for (size_t r = 0; r < RECORDS; r++)
            rows[r] = mcsa_state_row(runner, m->first_record + r);
        ((tally *)block->tally)[i] = tally_of(m, block->count, rows);
    }
}

static void merge_tallies(void *context, const mcsa_block *block)
{
    measurement *m = context;
    const tally *more = block->tally;
    for (size_t i = 0; i < m->count; i++) {
        tally *t = &m->tallies[i];
        if (block->index == 0) {
            *t = more[i];
            continue;
        }
        mcsa_moments_merge(&t->sample, more[i].sample);
        mcsa_moments_merge(&t->right, more[i].right);
        t->least = fmin(t->least, more[i].least);
        t->greatest = fmax(t->greatest, more[i].greatest);
        t->rounding += more[i].rounding;
        t->ambiguous += more[i].ambiguous;
    }
    m->last_k = fmax(m->last_k, more[0].last_k);
}

/* Every step at first, and then a quarter further each time. */
static mcsa_status list_steps(measurement *m)
{
    const mcsa_statement *s = m->statement;
    bool search = s->kind == MCSA_FOR_ALL_K, random = m->trial->system->draw_count > 0;
    uint64_t last = s->last_k;
    if (search)
        last = mcsa_min(m->trial->settings.steps, random ? RANDOM_SEARCH : MCSA_MOST_STEPS);
    uint64_t first = search ? last : s->first_k;
    m->steps = MCSA_NEW(m->trial->arena, uint64_t, MOST_ON_GRID + last - first + 1);
    m->tallies = MCSA_NEW(m->trial->arena, tally, MOST_ON_GRID + last - first + 1);
    MCSA_TRY(mcsa_arena_status(m->trial->arena));
    for (uint64_t k = 1; k < first && !m->counted; k += k < 32 ? 1 : k / 4)
        m->steps[m->count++] = k;
    m->first_stated = search ? 0 : m->count;
    for (uint64_t k = first; k <= last; k++)
        m->steps[m->count++] = k;
    m->last_k = m->counted ? 0 : (double)last;
    return mcsa_ok();
}

static mcsa_status measure(measurement *m, mcsa_judgement *judgement)
{
    static const double FEWEST_PATHS = 512, MOST_PATHS = 1 << 21, COST_OF_A_TALLY = 4;
    const mcsa_trial *trial = m->trial;
    const mcsa_statement *s = m->statement;
    mcsa_system *whole = trial->system;
    /* The first of these is there for its rounding error, which is that of either side. */
    node_id nodes[] = {mcsa_node_difference(whole->graph, s->subject, s->claimed), s->subject,
                       s->claimed, s->tolerance, s->counter};
    mcsa_error_tracked rounded;
    MCSA_TRY(mcsa_allow_for_rounding(trial->arena, whole, MCSA_COUNT(nodes), nodes, 0, &rounded));
    mcsa_system *system = rounded.system;
    m->first_record = system->state_count;
    for (size_t r = LEFT; r <= COUNTER; r++)
        mcsa_add_record(system, rounded.nodes[1 + r]);
    mcsa_add_record(system, rounded.error);
    size_t ambiguity = mcsa_add_state(system, ZERO);
    system->states[ambiguity].next =
        mcsa_node(system->graph, OP_MAX, mcsa_state_node(system, ambiguity), rounded.ambiguity);
    mcsa_path_job job = {
        mcsa_affordable_paths(trial, INFINITY, MCSA_PATH_MULTIPLE, MCSA_PATH_MULTIPLE),
        m->count * sizeof(tally), run_to_steps, merge_tallies, m};
    if (m->counted) /* a few paths find how long it takes */
        MCSA_TRY(mcsa_run_paths(system, mcsa_source_named(trial->settings.source, "pilot"), job));
    if (m->last_k > (double)trial->settings.steps && m->counted)
        return mcsa_ok();
    double cost =
        (mcsa_step_cost(system) + m->counted) * m->last_k + COST_OF_A_TALLY * (double)m->count;
    job.paths = mcsa_affordable_paths(trial, cost, FEWEST_PATHS, MOST_PATHS);
    judgement->cost += cost * (double)job.paths;
    return mcsa_run_paths(system, trial->settings.source, job);
}

/* Bounds on what is sampled, at each of the first steps and then for all the rest. */
static mcsa_status bound_sample(const measurement *m, size_t count, mcsa_formula_bounds *bounds)
{
    const mcsa_statement *s = m->statement;
    mcsa_formula_bounds right[STEPS_BOUNDED];
    MCSA_TRY(mcsa_find_bounds(m->trial->system, s->subject, count, bounds));
    MCSA_TRY(mcsa_find_bounds(m->trial->system, m->two_means ? s->claimed : ZERO, count, right));
    for (size_t i = 0; i < count; i++) {
        mcsa_formula_bounds sides[] = {bounds[i], right[i]};
        for (size_t j = 0; j < MCSA_COUNT(sides); j++) {
            double width = sides[j].high - sides[j].low;
            if (j == 0 ? s->variance : s->claims_variance)
                sides[j] = (mcsa_formula_bounds){0, width * width / 2, sides[j].moments / 2,
                                                 sides[j].discrete};
        }
        bounds[i] = (mcsa_formula_bounds){
            sides[0].low - sides[1].high, sides[0].high - sides[1].low,
            fmin(sides[0].moments, sides[1].moments), sides[0].discrete && sides[1].discrete};
    }
    return mcsa_ok();
}

/* What was found at one step. The true mean is between low and high. */
typedef struct {
    double mean, low, high, claimed, resolution;
    mcsa_basis basis;
    mcsa_verdict verdict;
    const char *obstacle; /* to a verdict, which another run would meet too */
} finding;

/* How far the interval from low to high is on the wrong side of the claim. */
static double excess_of(mcsa_relation relation, double low, double high, double claimed)
{
    return fmax(relation == MCSA_AT_LEAST ? -INFINITY : low - claimed,
                relation == MCSA_AT_MOST ? -INFINITY : claimed - high);
}

static bool is_probability(const measurement *m)
{
    return m->trial->system->graph->nodes[m->statement->subject].is_condition &&
           !m->statement->variance && !m->two_means;
}

/* A probability gets Clopper and Pearson's interval. Something bounded gets Maurer and Pontil's,
 * unless that is over three times as wide as the normal one, which has no guarantee. */
static finding find_interval(const measurement *m, tally t, mcsa_formula_bounds bounds,
                             bool carefully)
{
    double level = MCSA_LEVEL / 2 / (double)(m->count - m->first_stated);
    double n = (double)t.sample.count, logarithm = mcsa_log(2 / level), mean = t.sample.mean;
    double error = n > 1 ? mcsa_standard_error(t.sample) : 0;
    double radius = error * sqrt(2 * logarithm);
    double for_range = n > 1 ? 7 * (bounds.high - bounds.low) * logarithm / (3 * (n - 1)) : 0;
    bool bounded = is_probability(m) || for_range <= 2 * radius ||
                   (t.least == t.greatest && isfinite(for_range));
    radius += bounded ? for_range : 0;
    finding found = {mean, mean - radius, mean + radius, .claimed = m->two_means ? 0 : t.right.mean,
                     .basis = bounded ? MCSA_BASIS_BOUNDED : MCSA_BASIS_TREND};
    if (is_probability(m) && n > 1 && carefully && isfinite(mean)) {
        uint64_t successes = (uint64_t)round(mean * n);
        found.low = mcsa_binomial_rate(level, successes, t.sample.count);
        found.high = mcsa_binomial_rate(1 - level, successes + 1, t.sample.count);
    }
    return found;
}

/* At the first steps of a range, it is no surprise if every path agrees with the claim. */
static const char *obstacle_to(const measurement *m, size_t i, mcsa_formula_bounds bounds,
                               finding found)
{
    tally t = m->tallies[i];
    static const double FEWEST_EXPECTED = 5;
    mcsa_relation relation = m->statement->relation;
    if (!isfinite(t.sample.mean + t.right.mean))
        return m->counted ? "a path is undefined there, or does not get there within --steps"
                          : "a path overflows or is undefined";
    /* The ambiguous paths must be too few to move the mean by a tenth of its standard error. */
    if (t.ambiguous > 0 && t.ambiguous * (t.greatest - t.least) >= sqrt(t.sample.squares) / 10)
        return "a comparison is too close for floating point to call";
    if (bounds.moments <= 2)
        return "the formulas do not show that it has a mean and a variance";
    if (t.least == t.greatest && found.verdict == MCSA_HOLDS && i + 1 < m->count)
        return NULL;
    bool unbounded =
        !isfinite(bounds.high - bounds.low) && !(bounds.discrete && found.verdict == MCSA_HOLDS);
    if (t.least == t.greatest && t.sample.count > 1 && unbounded)
        return "every path agrees, but a rare one may be far away";
    double room = fmin(relation == MCSA_AT_LEAST ? 1 : found.claimed + t.tolerance,
                       relation == MCSA_AT_MOST ? 1 : 1 - found.claimed + t.tolerance);
    bool too_fine = is_probability(m) && t.sample.count > 1 && bounds.low < bounds.high &&
                    room * (double)t.sample.count < FEWEST_EXPECTED;
    return too_fine && found.verdict == MCSA_HOLDS ? "the probability is too small to sample"
                                                   : NULL;
}

/* A claim holds if the sample is no further from it than chance would put it once in a hundred
 * times. A strict one must be shown by the whole interval. */
static finding judge_step(const measurement *m, size_t i, mcsa_formula_bounds bounds)
{
    tally t = m->tallies[i];
    static const double USUAL = 0.005, RELATIVE_ROUNDING = 1e-9;
    const mcsa_statement *s = m->statement;
    size_t stated = m->count - m->first_stated;
    finding found = find_interval(m, t, bounds, false);
    double n = (double)t.sample.count, error = n > 1 ? mcsa_standard_error(t.sample) : 0;
    double rounding = t.rounding / n + RELATIVE_ROUNDING * fabs(t.right.mean);
    double usual = mcsa_normal_point(USUAL / (double)stated) * error + rounding;
    double excess = excess_of(s->relation, found.mean, found.mean, found.claimed) - t.tolerance;
    /* The exact interval is slow to find, and lies inside the other. */
    if (stated <= MCSA_CURVE_POINTS || excess > usual)
        found = find_interval(m, t, bounds, true);
    double least = excess_of(s->relation, found.low, found.high, found.claimed) - t.tolerance;
    double most = excess_of(s->relation, found.high, found.low, found.claimed) - t.tolerance;
    bool passes = s->strict ? most < -rounding : excess <= usual;
    found.verdict = passes ? MCSA_HOLDS : MCSA_INCONCLUSIVE;
    found.verdict = least > rounding ? MCSA_REFUTED : found.verdict;
    found.resolution = fmax(most, -least) + rounding;
    found.obstacle = obstacle_to(m, i, bounds, found);
    return found;
}

static bool has_rare_event(const mcsa_system *system, tally t)
{
    static const double FEWEST_EXPECTED = 20;
    bool rare = false;
    for (size_t j = 0; j < system->draw_count; j++) {
        formula_node chance = system->graph->nodes[system->draws[j].chance];
        double expected = fmin(chance.value, 1 - chance.value) * (double)t.sample.count;
        rare |= !chance.depends && expected > 0 && expected < FEWEST_EXPECTED;
    }
    return rare;
}

/* Whether paths too rare to be seen may carry the mean, from this step on. */
static bool may_rest_on_rare_paths(const measurement *m, tally t)
{
    double furthest = fmax(t.greatest - t.sample.mean, t.sample.mean - t.least);
    return has_rare_event(m->trial->system, t) ||
           (t.least < t.greatest && mcsa_rests_on_few(furthest, t.sample.squares));
}

/* Whether the paths that are not seen are too few to use up the room that the claim leaves.
 *
 * If all n paths agree at step j, fewer than 5/n of all paths differ there, at the level e^-5, and
 * each by at most the range. In a finite chain that share falls geometrically, so it is taken to be
 * (5/n)^(k/j) at step k if they have agreed since. That is an extrapolation, with no guarantee. */
static bool has_room_for_rare_paths(const measurement *m, size_t i, mcsa_formula_bounds bounds,
                                    finding found)
{
    static const double FEWEST_EXPECTED = 5;
    const mcsa_system *system = m->trial->system;
    tally t = m->tallies[i];
    if (t.least < t.greatest || has_rare_event(system, t))
        return false;
    bool is_chain = !m->counted && mcsa_is_finite_chain(system);
    size_t since = i;
    while (is_chain && since > 0 && m->tallies[since - 1].least == m->tallies[since - 1].greatest)
        since--;
    double spans = since < i ? (double)m->steps[i] / (double)m->steps[since] : 1;
    double share = mcsa_exp(spans * mcsa_log(FEWEST_EXPECTED / (double)t.sample.count));
    double room =
        t.tolerance - excess_of(m->statement->relation, found.mean, found.mean, found.claimed);
    return share * (bounds.high - bounds.low) < room;
}

static mcsa_status conclude(const measurement *m, size_t i, finding found,
                            mcsa_judgement *judgement)
{
    static const char *const relations[] = {"not", "above", "below"};
    const mcsa_statement *s = m->statement;
    mcsa_arena *arena = m->trial->arena;
    const mcsa_system *system = m->trial->system;
    const char *name =
        m->counted ? system->states[system->graph->nodes[s->counter].which].name : "k";
    const char *subject = m->two_means
                              ? mcsa_format(arena, "%s - %s", s->subject_text, s->claimed_text)
                              : s->subject_text;
    const char *seen = mcsa_format(arena, "at %s = %" PRIu64, name, m->steps[i]);
    if (isfinite(found.mean))
        seen = mcsa_format(arena,
                           found.low < found.high ? "%s, %s is about %.4g (from %.4g to %.4g)"
                                                  : "%s, %s is %.10g",
                           seen, subject, found.mean, found.low, found.high);
    if (found.obstacle)
        return mcsa_cannot_tell(judgement, mcsa_format(arena, "%s; %s", seen, found.obstacle));
    if (found.verdict == MCSA_REFUTED)
        return mcsa_conclude(judgement, MCSA_REFUTED, "%s, %s %.10g", seen, relations[s->relation],
                             found.claimed);
    if (found.verdict == MCSA_INCONCLUSIVE)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "%s, which neither confirms nor rules out %.10g; more --effort may",
                             seen, found.claimed);
    if (s->kind == MCSA_FOR_ALL_K)
        return mcsa_cannot_tell(
            judgement, mcsa_format(arena,
                                   "no step that was tried breaks it, and %s; simulation can "
                                   "settle only a range, as in 'for k = 1 .. 1000'",
                                   seen));
    return mcsa_conclude(judgement, MCSA_HOLDS, "%s, against %.10g%s", seen, found.claimed,
                         i > m->first_stated ? ", and every other step agrees" : "");
}

/* Shows the first step that is refuted, or else the first that is unclear, or else the last. */
static mcsa_status judge_steps(const measurement *m, size_t bounded,
                               const mcsa_formula_bounds *bounds, mcsa_judgement *judgement)
{
    size_t stride = (m->count - m->first_stated + MCSA_CURVE_POINTS - 2) / (MCSA_CURVE_POINTS - 1);
    size_t shown = 0;
    finding decisive = {.verdict = MCSA_HOLDS};
    mcsa_basis basis = MCSA_BASIS_BOUNDED;
    bool rare_paths = false;
    judgement->resolution = INFINITY;
    for (size_t i = 0; i < m->count; i++) {
        tally t = m->tallies[i];
        rare_paths |= may_rest_on_rare_paths(m, t) && !is_probability(m);
        if (i < m->first_stated)
            continue;
        mcsa_formula_bounds here = bounds[mcsa_min(m->steps[i] - !m->counted, bounded - 1)];
        finding found = judge_step(m, i, here);
        bool guaranteed = found.basis == MCSA_BASIS_BOUNDED &&
                          (found.verdict == MCSA_REFUTED || t.least < t.greatest);
        if (rare_paths && !guaranteed && !found.obstacle) {
            found.basis = MCSA_BASIS_TREND;
            if (!has_room_for_rare_paths(m, i, here, found))
                found.obstacle = "the mean may rest on paths that are too rare to be seen";
        }
        found.verdict = found.obstacle ? MCSA_INCONCLUSIVE : found.verdict;
        if (decisive.verdict == MCSA_HOLDS ||
            (found.verdict == MCSA_REFUTED && decisive.verdict != MCSA_REFUTED)) {
            decisive = found;
            shown = i;
        }
        basis = found.basis > basis ? found.basis : basis;
        if (i == m->first_stated || found.resolution > judgement->resolution)
            judgement->resolution = found.resolution;
        if ((i - m->first_stated) % stride == 0 || i + 1 == m->count)
            mcsa_add_point(judgement, (double)m->steps[i],
                           found.mean + t.right.mean - found.claimed, (found.high - found.low) / 2,
                           t.right.mean);
    }
    basis = decisive.verdict == MCSA_REFUTED ? decisive.basis : basis;
    uint64_t paths = m->tallies[0].sample.count;
    if (m->trial->system->draw_count == 0)
        mcsa_set_method(judgement, basis, "the one path of a recursion with no draws");
    else
        mcsa_set_method(judgement, basis, "%" PRIu64 " %s%s", paths,
                        m->statement->variance ? "pairs of paths" : "paths",
                        basis == MCSA_BASIS_BOUNDED ? ", at the level 1e-9" : "");
    return conclude(m, shown, decisive, judgement);
}

mcsa_status mcsa_judge_at_steps(const mcsa_trial *trial, mcsa_judgement *judgement)
{
    const mcsa_statement *s = &trial->statement;
    measurement m = {trial, s, .counted = s->kind == MCSA_AT_COUNT};
    bool varies = trial->system->graph->nodes[s->claimed].depends != 0;
    m.two_means = s->claims_mean || s->claims_variance || (m.counted && varies);
    MCSA_TRY(list_steps(&m));
    if (m.counted && m.count > MOST_COUNTS)
        return mcsa_cannot_tell(judgement, "at most 1000 counts can be simulated in one statement");
    mcsa_formula_bounds bounds[STEPS_BOUNDED];
    size_t bounded = m.counted ? 1 : mcsa_min(m.steps[m.count - 1] + 1, STEPS_BOUNDED);
    MCSA_TRY(bound_sample(&m, bounded, bounds));
    MCSA_TRY(measure(&m, judgement));
    return judge_steps(&m, bounded, bounds, judgement);
}
