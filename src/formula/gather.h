/* Turns the rows of data that a block has drawn into columns. */
#ifndef MCSA_FORMULA_GATHER_H
#define MCSA_FORMULA_GATHER_H

#include "base/api.h"

/* out[c * count + p] = cells[rows[p] * width + c], for up to MCSA_BLOCK paths p. */
void mcsa_gather(const double *cells, size_t width, size_t count, const double *rows, double *out);

#endif
