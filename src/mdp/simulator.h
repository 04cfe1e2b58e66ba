/* Turns a model into the opaque sampler that learners are given. */
#ifndef MCSA_MDP_SIMULATOR_H
#define MCSA_MDP_SIMULATOR_H

#include "mdp/model.h"
#include "mdp/sampler.h"

MCSA_BEGIN_DECLS

/* The model must outlive the sampler. */
mcsa_status mcsa_sampler_open(mcsa_arena *arena, const mcsa_mdp *mdp, const mcsa_sampler **sampler);

/* The same, with a limit on the threads that build a large model's tables, now and for each policy.
 */
mcsa_status mcsa_sampler_open_on(mcsa_arena *arena, mcsa_workers workers, const mcsa_mdp *mdp,
                                 const mcsa_sampler **sampler);

MCSA_END_DECLS

#endif
