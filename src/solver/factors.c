/* Gaussian elimination on a chain, within a budget: A is roughly L U.
 *
 * Eliminating a state passes the probability of reaching it on to its successors. Each pivot is
 * found as the sum of what leaves a state (Grassmann, Taksar and Heyman), so nothing cancels. Where
 * the rows fill in, the smallest entries are dropped to stay within the budget. */
#include "solver/chain.h"

#include <math.h>

enum { CREDIT_PER_EFFORT = 1 << 16, FINEST_BITS = 64 };

typedef struct {
    uint32_t column;
    double weight;
} __attribute__((packed)) entry;

/* Rows and columns are numbered in the order of elimination. Row i's entries in L run from
 * lower[i] to upper[i], and those in U, divided by the pivot, from there to lower[i + 1]. */
struct mcsa_factors {
    size_t states;
    uint32_t *order;
    size_t *lower, *upper;
    entry *entries;
    double *inverse_pivot, *work;
};

typedef struct {
    mcsa_factors *factors;
    uint32_t *position;
    double *leak; /* by row, divided by the pivot */
    double lost;  /* the share of a dropped weight that leaks; the rest stays where it is */
    /* The row in hand: its weights, and where they are not 0. */
    size_t row;
    double *weight;
    mcsa_heap earlier;
    uint32_t *later;
    size_t later_count, steps;
} elimination;

static inline void add_weight(elimination *e, uint32_t column, double weight)
{
    if (column == e->row || weight == 0)
        return;
    if (e->weight[column] == 0 && column < e->row)
        mcsa_heap_raise(&e->earlier, column, -(double)column);
    else if (e->weight[column] == 0)
        e->later[e->later_count++] = column;
    e->weight[column] += weight;
}

/* Moves a weight from the row in hand to the factors, unless it is small enough to drop. */
static inline bool take_weight(elimination *e, size_t column, double small, size_t *count)
{
    double weight = e->weight[column];
    e->weight[column] = 0;
    if (weight < small) {
        e->leak[e->row] += e->lost * weight;
        return false;
    }
    e->factors->entries[(*count)++] = (entry){(uint32_t)column, weight};
    return true;
}

static void eliminate_row(elimination *e, const mcsa_chain *chain, double smallest_share)
{
    mcsa_factors *f = e->factors;
    size_t i = e->row, s = f->order[i], count = f->lower[i];
    double moving = 0, pivot = 0;
    e->leak[i] = mcsa_chain_leak(chain, s);
    for (size_t t = chain->first[s]; t < chain->first[s + 1]; t++) {
        add_weight(e, e->position[chain->next[t]], chain->mdp->gamma * chain->probability[t]);
        moving += chain->next[t] == s ? 0 : chain->probability[t];
    }
    for (; e->earlier.count > 0; e->steps++) {
        size_t j = mcsa_heap_pop(&e->earlier);
        double weight = e->weight[j];
        if (!take_weight(e, j, smallest_share * moving, &count))
            continue;
        e->leak[i] += weight * e->leak[j];
        for (size_t k = f->upper[j]; k < f->lower[j + 1]; k++, e->steps++)
            add_weight(e, f->entries[k].column, weight * f->entries[k].weight);
    }
    f->upper[i] = count;
    for (; e->later_count > 0; e->steps++)
        if (take_weight(e, e->later[--e->later_count], smallest_share * moving, &count))
            pivot += f->entries[count - 1].weight;
    f->lower[i + 1] = count;
    f->inverse_pivot[i] = 1 / (pivot + e->leak[i]);
    e->leak[i] *= f->inverse_pivot[i];
    for (size_t k = f->upper[i]; k < count; k++)
        f->entries[k].weight *= f->inverse_pivot[i];
}

mcsa_status mcsa_factorise(mcsa_arena *arena, const mcsa_chain *chain, size_t effort,
                           const mcsa_factors **factors)
{
    MCSA_SCRATCH(scratch);
    size_t n = chain->states, room = 0;
    mcsa_factors *f = MCSA_NEW(arena, mcsa_factors, 1);
    if (!f)
        return mcsa_no_memory();
    *factors = f;
    *f = (mcsa_factors){
        .states = n,
        .order = MCSA_NEW(arena, uint32_t, n),
        .lower = MCSA_NEW(arena, size_t, n + 1),
        .upper = MCSA_NEW(arena, size_t, n),
        .inverse_pivot = MCSA_NEW(arena, double, n),
        .work = MCSA_NEW(arena, double, n),
    };
    elimination e = {
        .factors = f,
        .position = MCSA_NEW(&scratch, uint32_t, n),
        .leak = MCSA_NEW(&scratch, double, n),
        /* Chains that need more than the least effort diffuse, and feel any false leak. */
        .lost = effort == MCSA_LEAST_EFFORT ? 1 : 1.0 / 64,
        .weight = f->work,
        .earlier = mcsa_heap_open(&scratch, n),
        .later = MCSA_NEW(&scratch, uint32_t, n),
    };
    MCSA_TRY(mcsa_arena_status(arena));
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_elimination_order(chain, f->order, e.position));

    /* Each row earns credit and spends it. The less there is, the more is dropped. */
    size_t full = effort * CREDIT_PER_EFFORT, debt = 0;
    for (; e.row < n; e.row++) {
        if (!f->entries || room < f->lower[e.row] + n) {
            room = 2 * (f->lower[e.row] + n);
            if (!(f->entries = mcsa_resize(arena, f->entries, room, sizeof(entry))))
                return mcsa_no_memory();
        }
        int bits = FINEST_BITS - (int)(FINEST_BITS * mcsa_min(debt, full) / full);
        e.steps = debt;
        eliminate_row(&e, chain, bits == FINEST_BITS ? 0 : ldexp(1, -bits));
        const uint32_t *first = chain->first + f->order[e.row];
        debt = e.steps - mcsa_min(e.steps, effort * (1 + first[1] - first[0]));
    }
    return mcsa_ok();
}

static inline double row_times(const mcsa_factors *f, size_t first, size_t end)
{
    double sum = 0;
    for (size_t k = first; k < end; k++)
        sum += f->entries[k].weight * f->work[f->entries[k].column];
    return sum;
}

void mcsa_factors_solve(const mcsa_factors *f, const double *b, double *x)
{
    for (size_t i = 0; i < f->states; i++)
        f->work[i] =
            (b[f->order[i]] + row_times(f, f->lower[i], f->upper[i])) * f->inverse_pivot[i];
    for (size_t i = f->states; i-- > 0;)
        x[f->order[i]] = f->work[i] += row_times(f, f->upper[i], f->lower[i + 1]);
}
