#include "random/alias.h"

static size_t next_where(const mcsa_alias_column *columns, size_t count, size_t from, bool full)
{
    while (from < count && (columns[from].keep >= 1) != full)
        from++;
    return from;
}

/* Two cursors sweep the columns: each short column is topped up from a full one. A donor that
 * becomes short is topped up at once if the sweep has passed it. */
void mcsa_alias_build(size_t count, const double *weights, mcsa_alias_column *columns)
{
    double total = 0;
    size_t heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    /* Rounding can leave a column just short with no donor: its sliver goes to the heaviest. */
    for (size_t i = 0; i < count; i++)
        columns[i] = (mcsa_alias_column){weights[i] / total * (double)count, heaviest};

    size_t sweep = next_where(columns, count, 0, false), shortfall = sweep;
    size_t donor = next_where(columns, count, 0, true);
    while (shortfall < count && donor < count) {
        columns[shortfall].alias = donor;
        columns[donor].keep = (columns[donor].keep + columns[shortfall].keep) - 1;
        if (columns[donor].keep < 1 && donor < sweep)
            shortfall = donor;
        else
            shortfall = sweep = next_where(columns, count, sweep + 1, false);
        donor = next_where(columns, count, donor, true);
    }
}
