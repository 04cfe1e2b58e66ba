/* Tries each theorem in turn. A range is decided as a whole by keeping its parameter as a symbol:
 * whenever the argument needs a sign that changes within the range, the range is cut there, and
 * each piece is argued afresh. */
#include "typed/theorems/proof.h"
#include "typed/theorems/theorems.h"

/* For each theorem, about a tenth of a second and 100 MB at the most. */
static const double BUDGET = 1.5e6;

/* For all the pieces of the ranges together, in those budgets. */
enum { RANGE_BUDGETS = 12, MOST_REGIONS = 256, THOROUGH_TERMS = 8 };

/* The first few assume nothing of any_steps() and any_noise() that is not true of them all. */
enum { FOR_ANY = 4 };
static mcsa_theorem *const theorems[] = {mcsa_by_induction,     mcsa_by_chung,
                                         mcsa_by_moments,       mcsa_by_continuous_mapping,
                                         mcsa_by_finite_chain,  mcsa_by_sacks,
                                         mcsa_by_lindeberg,     mcsa_by_borel_cantelli,
                                         mcsa_by_doob,          mcsa_by_characteristic_roots,
                                         mcsa_by_paley_zygmund, mcsa_by_finite_steps,
                                         mcsa_by_heavy_tails,   mcsa_by_growth,
                                         mcsa_by_explosion,     mcsa_by_telescoping,
                                         mcsa_by_linear_markov};

typedef struct {
    const mcsa_trial *trial;
    const mcsa_instance *instance; /* NULL unless there are ranges */
    mcsa_cell cell;
    mcsa_arena *keep; /* for cuts */
    double spent;

    mcsa_proof proof;
    mcsa_recursion recursion;
    mcsa_expr parameters[MCSA_MOST_PARAMETERS];
    size_t next_theorem;
    bool too_large;
} attempt;

static mcsa_expr parameter_in(mcsa_algebra *algebra, size_t i, const char *name)
{
    const mcsa_real *low = algebra->cell.low[i].value, *high = algebra->cell.high[i].value;
    if (low == high && !algebra->cell.low[i].polynomial)
        return mcsa_enclosed(algebra, low, mcsa_real_interval(low));
    if (low == high && low->is_rational)
        return mcsa_rational(algebra, low->fraction);
    mcsa_interval range = mcsa_hull(mcsa_real_interval(low), mcsa_real_interval(high));
    range.nonzero = range.low >= 0 || range.high <= 0;
    return mcsa_name(algebra, OP_PARAMETER, i, name, range);
}

static void translate(void *context)
{
    attempt *a = context;
    mcsa_proof *p = &a->proof;
    for (size_t i = 0; a->instance && i < a->instance->parameter_count; i++)
        if (a->cell.low[i].value)
            a->parameters[i] = parameter_in(p->algebra, i, a->instance->parameters[i].name);
    a->recursion = mcsa_recursion_of(p->algebra, a->trial->system, a->parameters);
    p->subject = mcsa_node_expression(&a->recursion, p->statement->subject);
    p->claimed = mcsa_node_expression(&a->recursion, p->statement->claimed);
    p->tolerance = mcsa_node_expression(&a->recursion, p->statement->tolerance);
    p->spread = mcsa_node_expression(&a->recursion, p->statement->spread);
    p->spread_tolerance = mcsa_node_expression(&a->recursion, p->statement->spread_tolerance);
    p->is_defined = mcsa_is_defined(&a->recursion, p->statement->subject,
                                    mcsa_between(MCSA_LATE, INFINITY), MCSA_EVERYWHERE);
}

static void apply(mcsa_proof *p, void *context)
{
    p->in_progress = MCSA_TAKE(p->algebra, bool, p->recursion->state_count);
    (*(mcsa_theorem **)context)(p);
}

static void account(attempt *a, double budget)
{
    mcsa_algebra *algebra = a->proof.algebra;
    a->too_large |= algebra->work_left < 0;
    a->spent += budget - algebra->work_left;
    algebra->work_left = budget;
}

/* Each pass has an algebra of its own, since the room for atoms runs out. It stays in the arena. */
static mcsa_status try_theorems(mcsa_arena *arena, attempt *a, bool thorough)
{
    double budget = BUDGET * a->trial->settings.effort;
    mcsa_algebra *algebra = mcsa_algebra_open(arena, mcsa_names_needed(a->trial->system), budget);
    if (!algebra)
        return mcsa_no_memory();
    algebra->cell = a->cell;
    algebra->cut_arena = a->keep;
    mcsa_proof *p = &a->proof;
    *p = (mcsa_proof){algebra,         &a->recursion,       &a->trial->statement,
                      .argument = "",  .theorems = "",      .verdict = MCSA_INCONCLUSIVE,
                      .exponent = NAN, .thorough = thorough};
    int terms = thorough ? THOROUGH_TERMS : algebra->series_terms;
    bool translated = mcsa_attempt(algebra, translate, a);
    account(a, budget);
    size_t count = a->trial->is_general ? FOR_ANY : MCSA_COUNT(theorems);
    a->next_theorem = a->trial->settings.first_theorem;
    while (translated && a->next_theorem < count && p->verdict == MCSA_INCONCLUSIVE &&
           !algebra->cut.value) {
        mcsa_theorem *theorem = theorems[a->next_theorem++];
        size_t atoms = algebra->atom_count;
        mcsa_centred *centred = p->centred;
        algebra->series_terms = terms;
        if (!mcsa_try(p, apply, &theorem) && algebra->atom_count > algebra->atom_room / 2) {
            mcsa_forget_atoms(algebra, atoms);
            p->centred = centred;
        }
        account(a, budget);
    }
    return mcsa_arena_status(algebra->arena);
}

static mcsa_status argue(mcsa_arena *arena, attempt *a)
{
    MCSA_TRY(try_theorems(arena, a, false));
    bool again =
        a->proof.verdict == MCSA_INCONCLUSIVE && a->proof.nearly && !a->proof.algebra->cut.value;
    return again ? try_theorems(arena, a, true) : mcsa_ok();
}

mcsa_status mcsa_judge_by_theorem(mcsa_trial *exact, mcsa_judgement *judgement)
{
    MCSA_SCRATCH(scratch);
    attempt a = {.trial = exact};
    MCSA_TRY(argue(&scratch, &a));
    judgement->cost += a.spent * MCSA_COST_OF_WORK;
    judgement->too_large = a.too_large && a.proof.verdict == MCSA_INCONCLUSIVE;
    if (a.proof.verdict == MCSA_INCONCLUSIVE)
        return mcsa_ok();
    judgement->resolution = a.proof.resolution;
    judgement->exponent = a.proof.exponent;
    judgement->next_theorem = a.next_theorem;
    mcsa_set_method(judgement, MCSA_BASIS_THEOREM, "%s",
                    *a.proof.theorems ? a.proof.theorems : "expansion in k");
    return mcsa_conclude(judgement, a.proof.verdict, "%s", a.proof.argument);
}

static const char *cut_text(mcsa_arena *arena, const mcsa_real *x)
{
    enum { SHORT_BITS = 10 };
    double value = mcsa_real_midpoint(x);
    bool recurs = x->is_rational && fmpq_height_bits(x->fraction) <= SHORT_BITS &&
                  1000 % fmpz_get_si(fmpq_denref(x->fraction)) != 0;
    if (recurs)
        return mcsa_format(arena, "%ld/%ld", (long)fmpz_get_si(fmpq_numref(x->fraction)),
                           (long)fmpz_get_si(fmpq_denref(x->fraction)));
    return mcsa_format(arena, "%.10g", value);
}

static void add_region(mcsa_arena *arena, const attempt *a, mcsa_partition *partition)
{
    mcsa_range_part *region = &partition->regions[partition->count++];
    *region = (mcsa_range_part){
        .verdict = a->proof.verdict,
        .argument = mcsa_format(arena, "%s", a->proof.argument),
        .theorems =
            mcsa_format(arena, "%s", *a->proof.theorems ? a->proof.theorems : "expansion in k")};
    for (size_t i = 0; i < MCSA_MOST_PARAMETERS; i++)
        if (a->cell.low[i].value) {
            region->low[i] = mcsa_real_midpoint(a->cell.low[i].value);
            region->high[i] = mcsa_real_midpoint(a->cell.high[i].value);
            region->low_text[i] = cut_text(arena, a->cell.low[i].value);
            region->high_text[i] = cut_text(arena, a->cell.high[i].value);
        }
}

/* `open` counts the parameters whose ends have been taken off. *decided turns false at the first
 * failure. */
static mcsa_status decide_cell(mcsa_arena *arena, attempt *a, size_t open,
                               mcsa_partition *partition, bool *decided)
{
    mcsa_cell cell = a->cell;
    size_t i = open;
    while (i < MCSA_MOST_PARAMETERS && cell.low[i].value == cell.high[i].value)
        i++;
    mcsa_cut cuts[4];
    if (i < MCSA_MOST_PARAMETERS) {
        cuts[0] = cuts[1] = cell.low[i];
        cuts[2] = cuts[3] = cell.high[i];
        open = i + 1;
    } else {
        MCSA_SCRATCH(scratch);
        MCSA_TRY(argue(&scratch, a));
        const mcsa_algebra *algebra = a->proof.algebra;
        *decided = (algebra->cut.value || a->proof.verdict != MCSA_INCONCLUSIVE) &&
                   partition->count < MOST_REGIONS &&
                   a->spent < RANGE_BUDGETS * BUDGET * a->trial->settings.effort;
        if (*decided && !algebra->cut.value)
            add_region(arena, a, partition);
        if (!algebra->cut.value)
            return mcsa_ok();
        i = algebra->cut_parameter;
        cuts[0] = cell.low[i];
        cuts[1] = cuts[2] = algebra->cut;
        cuts[3] = cell.high[i];
    }
    for (size_t piece = 0; piece < 3 && *decided; piece++) {
        a->cell = cell;
        a->cell.low[i] = cuts[piece];
        a->cell.high[i] = cuts[piece + 1];
        MCSA_TRY(decide_cell(arena, a, open, partition, decided));
    }
    return mcsa_ok();
}

mcsa_status mcsa_decide_ranges(mcsa_arena *arena, const mcsa_trial *exact,
                               const mcsa_instance *instance, mcsa_partition *partition)
{
    MCSA_SCRATCH(cuts);
    attempt a = {exact, instance, .keep = &cuts};
    mcsa_real *values = mcsa_constant_values(&cuts, instance->system->graph);
    *partition = (mcsa_partition){0, MCSA_NEW(arena, mcsa_range_part, MOST_REGIONS)};
    if (!values || !partition->regions)
        return mcsa_no_memory();
    for (size_t i = 0; i < instance->parameter_count; i++) {
        const mcsa_parameter *range = &instance->parameters[i];
        if (!range->is_range)
            continue;
        mcsa_real *low = &values[range->ends[0]], *high = &values[range->ends[1]];
        a.cell.low[i].value = low;
        a.cell.high[i].value = mcsa_real_compare(low, high, MCSA_PRECISION) == 0 ? low : high;
    }
    bool decided = true;
    MCSA_TRY(decide_cell(arena, &a, 0, partition, &decided));
    partition->count = decided ? partition->count : 0;
    return mcsa_ok();
}
