/* The moment oracle: it runs the linear recursion of a closed system of moments. */
#include "typed/exact/exact.h"
#include "typed/exact/recursion.h"

enum { MOST_MOMENTS = 2000, WORK_OF_AN_ENTRY = 2, WORK_OF_A_TERM = 3 };

/* The least share of the budget for finding the recursion. Most that never close fail far sooner.
 */
static const double ALGEBRA_SHARE = 0.25;

typedef struct {
    const mcsa_system *system;
    mcsa_exact_means *means;
    mcsa_algebra *algebra;
    mcsa_recursion recursion;
    mcsa_expr functions[MCSA_MOST_TARGETS];
    mcsa_closure closure;
    mcsa_linear_form targets[MCSA_MOST_TARGETS];
    bool *in_k;       /* the atoms to work out again at each step */
    mcsa_real *atoms; /* their values */
    double step_work;
} oracle;

/* A form's coefficients, of which the constant ones are found once. */
static mcsa_real *prepared(oracle *o, mcsa_linear_form form)
{
    mcsa_real *coefficients = mcsa_take_reals(o->algebra, form.count);
    for (size_t i = 0; i < form.count; i++) {
        mcsa_expr c = form.coefficients[i];
        o->step_work += WORK_OF_AN_ENTRY;
        if (mcsa_is_constant(c)) {
            mcsa_real_set(&coefficients[i], mcsa_value_at(c, 0, NULL, NULL, o->means->precision));
            continue;
        }
        const bool *present = mcsa_atoms_in(c);
        for (size_t a = 0; a < o->algebra->atom_count; a++)
            o->in_k[a] |= present[a];
        o->step_work += WORK_OF_A_TERM * (double)(c->above->count + c->below->count);
    }
    return coefficients;
}

static void apply(const oracle *o, mcsa_linear_form form, mcsa_real *coefficients,
                  const mcsa_real *moments, mcsa_real *out)
{
    mcsa_real_set_ratio(out, 0, 1);
    for (size_t i = 0; i < form.count; i++) {
        if (!mcsa_is_constant(form.coefficients[i]))
            mcsa_evaluate_expression(&coefficients[i], form.coefficients[i], o->atoms,
                                     o->means->precision);
        mcsa_real_add_product(out, &coefficients[i], &moments[form.moments[i]],
                              o->means->precision);
    }
}

static void run(oracle *o)
{
    mcsa_exact_means *means = o->means;
    size_t n = o->closure.count;
    const mcsa_moment *moments = o->closure.moments;
    mcsa_real *now = mcsa_take_reals(o->algebra, n), *next = mcsa_take_reals(o->algebra, n);
    mcsa_real **rows = MCSA_TAKE(o->algebra, mcsa_real *, n + means->target_count);
    o->atoms = mcsa_take_reals(o->algebra, o->algebra->atom_count);
    o->in_k = MCSA_TAKE(o->algebra, bool, o->algebra->atom_count);
    for (size_t m = 0; m < n + means->target_count; m++)
        rows[m] = prepared(o, m < n ? moments[m].next : o->targets[m - n]);
    for (size_t m = 0; m < n; m++)
        mcsa_real_set(&now[m], mcsa_value_at(moments[m].start, 0, NULL, NULL, means->precision));
    o->step_work *= (double)means->precision / MCSA_PRECISION;
    MCSA_REQUIRE(o->algebra, o->step_work * (double)means->first_k <= means->budget,
                 "there are too many steps");
    for (uint64_t k = 1; k <= means->last_k && means->spent <= means->budget; k++) {
        mcsa_real_set_ratio(&o->atoms[mcsa_atom_number(o->algebra->k)], (slong)k, 1);
        mcsa_evaluate_atoms(o->algebra, o->in_k, o->atoms, means->precision);
        for (size_t t = 0; k >= means->first_k && t < means->target_count; t++)
            apply(o, o->targets[t], rows[n + t], now, &mcsa_means_at(means, k)[t]);
        for (size_t m = 0; m < n; m++)
            apply(o, moments[m].next, rows[m], now, &next[m]);
        mcsa_real *old = now;
        now = next;
        next = old;
        means->reached = k;
        means->spent += o->step_work;
    }
}

static void close_moments(void *context)
{
    oracle *o = context;
    o->closure = mcsa_closure_open(&o->recursion, MOST_MOMENTS);
    for (size_t t = 0; t < o->means->target_count; t++)
        o->targets[t] = mcsa_mean_form(&o->closure, o->functions[t]);
    mcsa_close(&o->closure, o->means->last_k - 1);
}

static void close_and_run(void *context)
{
    oracle *o = context;
    mcsa_exact_means *means = o->means;
    mcsa_recursion *r = &o->recursion;
    *r = mcsa_recursion_of(o->algebra, o->system, NULL);
    for (size_t t = 0; t < means->target_count; t++) {
        mcsa_interval steps = mcsa_between((double)means->first_k, (double)means->last_k);
        MCSA_REQUIRE(o->algebra, mcsa_is_defined(r, means->targets[t], steps, MCSA_EVERYWHERE),
                     "a target may be undefined");
        o->functions[t] = mcsa_node_expression(r, means->targets[t]);
    }
    if (!mcsa_attempt(o->algebra, close_moments, o)) {
        for (size_t t = 0; t < means->target_count; t++)
            if (o->functions[t]->depends & ON_UNKNOWNS)
                *r = mcsa_with_own_moment(r, &o->functions[t]);
        close_moments(o);
    }
    run(o);
}

/* The variance of n states needs n^2 / 2 moments, which limits n. The share grows by the fraction
 * of that limit that the system takes up. */
static double algebra_share(const mcsa_system *system)
{
    double most_states = sqrt(2.0 * MOST_MOMENTS);
    return fmin(1, ALGEBRA_SHARE + (double)system->state_count / most_states);
}

/* How many functions the moments will have is not known beforehand, and room for them makes every
 * term dearer. So it starts with the least, and doubles that whenever it runs out. */
mcsa_status mcsa_run_moments(const mcsa_system *system, mcsa_exact_means *means)
{
    double work_left = means->budget * algebra_share(system);
    means->method = "a closed recursion of moments";
    for (size_t names = system->state_count + system->draw_count;;) {
        MCSA_SCRATCH(scratch);
        oracle o = {system, means, .algebra = mcsa_algebra_open(&scratch, names, work_left)};
        if (!o.algebra)
            return mcsa_no_memory();
        bool ran = mcsa_attempt(o.algebra, close_and_run, &o);
        means->spent += work_left - o.algebra->work_left;
        work_left = o.algebra->work_left;
        MCSA_TRY(mcsa_arena_status(o.algebra->arena));
        if (ran || o.algebra->atom_count < o.algebra->atom_room)
            return mcsa_ok();
        names += o.algebra->atom_room;
    }
}
