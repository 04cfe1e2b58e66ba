/* Tries the theorems for a block that has a model. They judge a table as a whole. */
#include "typed/theorems/chains.h"
#include "typed/theorems/theorems.h"

/* About half a second, and 320 MB at the most. */
static const double BUDGET = 5e6;

/* Names in the updates' formulas. */
enum { MOST_PARTS = 16 };

typedef struct {
    mcsa_model_chain chain;
    mcsa_table_learner *learners;
    mcsa_model_theorem *theorem;
} attempt;

static void read_block(mcsa_proof *p, void *context)
{
    attempt *a = context;
    const mcsa_system *system = p->recursion->system;
    a->chain = mcsa_model_chain_of(p);
    mcsa_table_learner *next = a->learners =
        MCSA_TAKE(p->algebra, mcsa_table_learner, system->state_count + 1);
    for (size_t i = 0; i < system->state_count; i++)
        if (system->states[i].layout != MCSA_SCALAR && !mcsa_is_visit_count(system, i))
            *next++ = mcsa_learner_of(p, &a->chain, i);
}

static void apply(mcsa_proof *p, void *context)
{
    const attempt *a = context;
    a->theorem(p, &a->chain, a->learners);
}

mcsa_status mcsa_judge_on_model(mcsa_trial *exact, mcsa_judgement *judgement)
{
    MCSA_SCRATCH(scratch);
    double budget = BUDGET * exact->settings.effort;
    mcsa_algebra *algebra = mcsa_algebra_open(&scratch, MOST_PARTS, budget);
    if (!algebra)
        return mcsa_no_memory();
    mcsa_recursion recursion = {algebra, .system = exact->system};
    mcsa_proof p = {algebra,        &recursion,     &exact->statement,
                    .argument = "", .theorems = "", .verdict = MCSA_INCONCLUSIVE};
    attempt a = {.theorem = mcsa_by_model_chain};
    if (mcsa_try(&p, read_block, &a) && !mcsa_try(&p, apply, &a)) {
        a.theorem = mcsa_by_table_limits;
        mcsa_try(&p, apply, &a);
    }
    MCSA_TRY(mcsa_arena_status(algebra->arena));
    judgement->cost += (budget - algebra->work_left) * MCSA_COST_OF_WORK;
    judgement->too_large = algebra->work_left < 0;
    if (p.verdict == MCSA_INCONCLUSIVE)
        return mcsa_ok();
    judgement->resolution = p.resolution;
    judgement->entry = p.entry;
    mcsa_set_method(judgement, MCSA_BASIS_THEOREM, "%s", p.theorems);
    return mcsa_conclude(judgement, p.verdict, "%s", p.argument);
}
