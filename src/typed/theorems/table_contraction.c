/* Jaakkola, Jordan and Singh (1994, Theorem 1), and Tsitsiklis (1994, Theorem 3), for a table.
 *
 * Let each entry move, when it is visited, by alpha (F(i, x) - x(i) + noise). Suppose that
 *
 * 1. F contracts in a weighted maximum norm: |F(x) - F(y)| <= beta |x - y|, with beta < 1;
 * 2. each entry's steps are at least 0, with an infinite sum and a finite square sum;
 * 3. given the past and the choice of entry, the noise has mean 0 and a variance O(1 + |x|^2).
 *
 * Then x tends to the fixed point of F almost surely. Without noise the square sum may be infinite,
 * if the steps are at most 1: that is asynchronous value iteration (Bertsekas, 1982).
 *
 * Early steps only change the start. Steps in k that are equivalent to a falling sequence keep an
 * infinite sum on visits of positive frequency, by Abel's summation. Entries that are never visited
 * are constants of F. The third hypothesis comes from the form that learner.c has found.
 *
 * For the first, let |F| be F with no constants, each coefficient's size in its place, and maxima
 * for minima. Weights w > 0 will do if w - |F|(w) >= m > 0. At discount 1, w is the longest mean
 * time to the end of an episode, which is finite just if every policy is proper. A table with
 * |F(x) - x| <= r is then within r w / m of the fixed point. */
#include "typed/theorems/chains.h"

typedef struct {
    size_t which;
    mcsa_exact_row places;
    mcsa_interval coefficient;
} term;

/* F, on the entries that are visited for ever. */
typedef struct {
    mcsa_algebra *algebra;
    size_t size, count, *places;
    mcsa_interval *constants;
    size_t *first_term;
    term *terms;
    double sweep_work;
} target_map;

static mcsa_interval add(mcsa_interval a, mcsa_interval b)
{
    return mcsa_interval_operate(OP_ADD, 0, a, b);
}

static double middle(mcsa_interval x)
{
    return x.low / 2 + x.high / 2;
}

static mcsa_interval rounded_ratio(mcsa_expr above, mcsa_expr below, double size)
{
    mcsa_interval ratio = mcsa_enclose(mcsa_over(above, below), MCSA_EVERYWHERE);
    double least_below = mcsa_enclose(below, MCSA_EVERYWHERE).low;
    return mcsa_widened(ratio,
                        MCSA_MODEL_ROUNDING * fmax(mcsa_magnitude(ratio), size / least_below));
}

static term term_of(mcsa_proof *p, const mcsa_table_learner *learner, const mcsa_reading *reading,
                    mcsa_expr pull)
{
    mcsa_exact_row places = {reading->place, reading->place + 1};
    if (reading->which != TABLE_ENTRY)
        places = mcsa_row_at(p->algebra, p->recursion->system->model, reading->place);
    for (size_t place = places.first; place < places.end; place++)
        MCSA_HYPOTHESIS(p, learner->visits[place] != MCSA_PERHAPS_VISITED);
    return (term){reading->which, places, rounded_ratio(reading->coefficient, pull, 0)};
}

static target_map map_of(mcsa_proof *p, const mcsa_table_learner *learner)
{
    mcsa_algebra *algebra = p->algebra;
    size_t size = learner->size, terms = 0;
    for (size_t place = 0; place < size; place++)
        for (const mcsa_reading *r = learner->targets[place].readings; r; r = r->next)
            terms++;
    target_map F = {algebra,
                    size,
                    .places = MCSA_TAKE(algebra, size_t, size),
                    .constants = MCSA_TAKE(algebra, mcsa_interval, size),
                    .first_term = MCSA_TAKE(algebra, size_t, size + 1),
                    .terms = MCSA_TAKE(algebra, term, terms),
                    .sweep_work = (double)(size + terms) / 16};
    term *next = F.terms;
    for (size_t place = 0; place < size; place++) {
        mcsa_target target = learner->targets[place];
        if (learner->visits[place] != MCSA_VISITED_FOR_EVER)
            continue;
        /* A pull that is nearly 0 may be the rounding of 0. */
        MCSA_HYPOTHESIS(p, mcsa_enclose(target.pull, MCSA_EVERYWHERE).low > MCSA_NEAR_TIE);
        for (const mcsa_reading *reading = target.readings; reading; reading = reading->next)
            *next++ = term_of(p, learner, reading, target.pull);
        F.constants[F.count] = rounded_ratio(target.constant, target.pull, target.size);
        F.places[F.count++] = place;
        F.first_term[F.count] = (size_t)(next - F.terms);
    }
    MCSA_HYPOTHESIS(p, F.count > 0);
    return F;
}

static double read_term(const term *t, const double *x, bool majorant)
{
    size_t which = t->which == TABLE_ROW_MIN && !majorant ? TABLE_MIN : TABLE_MAX;
    return mcsa_reduce(which, t->places.end - t->places.first, x + t->places.first);
}

/* Entry i of F(x), or of 1 + |F|(x), in doubles. */
static double estimate(const target_map *F, size_t i, const double *x, bool majorant)
{
    double sum = majorant ? 1 : middle(F->constants[i]);
    for (const term *t = F->terms + F->first_term[i]; t < F->terms + F->first_term[i + 1]; t++)
        sum += (majorant ? mcsa_magnitude(t->coefficient) : middle(t->coefficient)) *
               read_term(t, x, majorant);
    return sum;
}

/* Entry i of F(x) - x, or of |F|(x) - x, for any table that rounds to x. */
static mcsa_interval residual(const target_map *F, size_t i, const double *x, bool majorant)
{
    mcsa_interval sum = mcsa_between(-x[F->places[i]], -x[F->places[i]]);
    for (const term *t = F->terms + F->first_term[i]; t < F->terms + F->first_term[i + 1]; t++) {
        double value = read_term(t, x, majorant);
        mcsa_interval factor =
            majorant ? mcsa_interval_operate(OP_ABS, 0, t->coefficient, t->coefficient)
                     : t->coefficient;
        sum = add(sum, mcsa_interval_operate(OP_MULTIPLY, 0, factor, mcsa_between(value, value)));
        mcsa_spend(F->algebra, 10);
    }
    return majorant ? sum : add(sum, F->constants[i]);
}

/* Gauss and Seidel's sweeps, until the weights are nearly still, or the table is still. */
static void iterate(const target_map *F, double *x, bool majorant, double sweeps)
{
    for (bool moving = true; moving && sweeps-- > 0;) {
        double change = 0, largest = 0;
        for (size_t i = 0; i < F->count; i++) {
            double value = estimate(F, i, x, majorant);
            change = fmax(change, fabs(value - x[F->places[i]]));
            largest = fmax(largest, fabs(value));
            x[F->places[i]] = value;
        }
        mcsa_spend(F->algebra, F->sweep_work);
        MCSA_REQUIRE(F->algebra, largest < (majorant ? 1 / MCSA_NEAR_TIE : INFINITY),
                     "the target does not contract");
        moving = change > (majorant ? 0.25 : MCSA_MODEL_ROUNDING * largest);
    }
}

static double margin_of(const target_map *F, const double *weights)
{
    double margin = INFINITY;
    for (size_t i = 0; i < F->count; i++)
        margin = fmin(margin, -residual(F, i, weights, true).high);
    return margin;
}

/* Gives the greatest weight over the margin. */
static double prove_contraction(mcsa_proof *p, const target_map *F)
{
    double *weights = MCSA_TAKE(p->algebra, double, F->size);
    for (size_t i = 0; i < F->count; i++)
        weights[F->places[i]] = 1;
    double margin = margin_of(F, weights);
    if (margin > MCSA_NEAR_TIE) {
        mcsa_argue(p, NULL, "The mean target contracts in the maximum norm, by a factor of %.6g.",
                   1 - margin);
        return 1 / margin;
    }
    while (margin <= MCSA_NEAR_TIE) {
        iterate(F, weights, true, INFINITY);
        margin = margin_of(F, weights);
    }
    mcsa_argue(
        p, NULL,
        "The mean target contracts in a weighted maximum norm, as when every policy is proper.");
    return mcsa_reduce(TABLE_MAX, F->size, weights) / margin;
}

static void check_steps(mcsa_proof *p, const mcsa_table_learner *learner)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_asymptotic steps = mcsa_settled(mcsa_expansion(learner->step));
    MCSA_HYPOTHESIS(p, mcsa_final_sign(steps) == 1);
    mcsa_order order = mcsa_size_of(steps);
    MCSA_HYPOTHESIS(p, !mcsa_is_summable(order));
    MCSA_HYPOTHESIS(p, learner->by_visits || !learner->exploration_fades ||
                           mcsa_order_trend(order) == 0);
    const char *text = mcsa_order_text(algebra->one, order);
    const char *clock = learner->by_visits ? " at an entry's k-th visit" : "";
    if (mcsa_is_summable(mcsa_order_times(order, order))) {
        mcsa_argue(p, NULL,
                   "The steps, of order %s%s, have an infinite sum and a finite square sum.", text,
                   clock);
        return;
    }
    mcsa_expr room = mcsa_minus(algebra->one, mcsa_times(learner->greatest_pull, learner->step));
    int sign = mcsa_final_sign(mcsa_expansion(room));
    MCSA_HYPOTHESIS(p, !learner->is_noisy && (sign == 0 || sign == 1));
    mcsa_argue(p, NULL,
               "The target has no noise, and the steps, of order %s%s, have an infinite sum and "
               "end up at most 1.",
               text, clock);
}

static void describe_visits(mcsa_proof *p, const mcsa_table_learner *learner, size_t visited)
{
    const char *name = p->recursion->system->states[learner->state].name;
    mcsa_arena *arena = p->algebra->arena;
    const char *which = mcsa_format(arena, "%zu of the %zu entries", visited, learner->size);
    if (visited == learner->size)
        which = visited == 1 ? "The one entry" : mcsa_format(arena, "All %zu entries", visited);
    const char *frequency =
        visited == 1 ? ", with a positive frequency" : ", each with a positive frequency";
    mcsa_argue(p, "contraction (Jaakkola, Jordan and Singh; Tsitsiklis)",
               "%s of %s %s visited infinitely often%s.", which, name, visited == 1 ? "is" : "are",
               learner->by_visits || learner->exploration_fades ? "" : frequency);
    size_t untouched = 0;
    for (size_t place = 0; place < learner->size; place++)
        untouched += learner->visits[place] == MCSA_NEVER_VISITED;
    if (untouched > 0)
        mcsa_argue(
            p, NULL, "%s start.",
            untouched == 1
                ? "One is never visited, and keeps its"
                : mcsa_format(arena, "Another %zu are never visited, and keep their", untouched));
}

mcsa_interval *mcsa_limits_by_contraction(mcsa_proof *p, const mcsa_table_learner *learner)
{
    const mcsa_system *system = p->recursion->system;
    target_map F = map_of(p, learner);
    describe_visits(p, learner, F.count);
    check_steps(p, learner);
    double amplification = prove_contraction(p, &F);

    mcsa_step_outcome start = mcsa_outcomes_open(p->algebra, p->recursion->system);
    mcsa_interval *limits = MCSA_TAKE(p->algebra, mcsa_interval, F.size);
    double *x = MCSA_TAKE(p->algebra, double, F.size), error = 0;
    for (size_t place = 0; place < F.size; place++) {
        mcsa_expr first = mcsa_entry_in(&start, system->states[learner->state].start, place);
        limits[place] = mcsa_enclose(first, MCSA_EVERYWHERE);
        limits[place].undefined = learner->visits[place] == MCSA_PERHAPS_VISITED;
        x[place] = learner->visits[place] == MCSA_NEVER_VISITED ? middle(limits[place]) : 0;
    }
    /* So many sweeps shrink the error by exp(-64), which leaves only rounding. */
    iterate(&F, x, false, 64 * amplification);
    for (size_t i = 0; i < F.count; i++)
        error = fmax(error, mcsa_magnitude(residual(&F, i, x, false)));
    /* A path only tends to its limit, so the interval must have room around that. */
    double radius = nextafter(error * amplification * (1 + MCSA_MODEL_ROUNDING), INFINITY);
    for (size_t place = 0; place < F.size; place++) {
        if (learner->visits[place] == MCSA_VISITED_FOR_EVER)
            limits[place] = mcsa_widened(mcsa_between(x[place], x[place]), radius);
        limits[place] = mcsa_widened(limits[place], system->model->value_error);
    }
    mcsa_argue(p, NULL, "So %s to its fixed point, almost surely.",
               F.count == F.size ? "the table tends" : "the entries that keep moving tend");
    return limits;
}
