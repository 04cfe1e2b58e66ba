/* Runs the passes of a compiled formula across a block of paths. */
#ifndef MCSA_FORMULA_PASSES_H
#define MCSA_FORMULA_PASSES_H

#include "formula/code.h"

/* areas[i] is where the rows of formula_area i start. Each row has an entry for every path. */
void mcsa_run_passes(size_t pass_count, const formula_pass *passes, size_t paths,
                     double *const *areas, const formula_caller *caller);

#endif
