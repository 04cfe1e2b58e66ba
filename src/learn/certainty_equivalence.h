/* Learning by certainty equivalence: sample N single moves from each pair, take their frequencies
 * and mean rewards for the model, and solve that model exactly.
 *
 * This is not Monte Carlo control, since it builds a model. A return carries the noise of a whole
 * episode, and a move only its own, so it tells apart actions that returns cannot. */
#ifndef MCSA_LEARN_CERTAINTY_EQUIVALENCE_H
#define MCSA_LEARN_CERTAINTY_EQUIVALENCE_H

#include "mc/learner.h"

/* The plan's `episodes` is N. Earlier iterations use N/4, N/16, ..., to show the progress. */
mcsa_learning_plan mcsa_certainty_plan(double gamma, size_t pairs);

#endif
