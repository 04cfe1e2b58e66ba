/* Pictures of typed claims. */
#ifndef MCSA_TYPED_PICTURE_H
#define MCSA_TYPED_PICTURE_H

#include "plot/chart.h"
#include "typed/search.h"

/* Paths and bands for a limit, log-log with the fitted exponent for a rate, and above either, the
 * values that were tried in a search. The width is in inches. */
mcsa_status mcsa_typed_claim_draw(const mcsa_typed_claim *claim, mcsa_typed_settings settings,
                                  double width, const char *path);

#endif
