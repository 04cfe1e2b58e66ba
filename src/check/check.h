/* Writing a check.
 *
 * A check opens one arm after another, and in each it observes something and judges it against an
 * oracle (exact.h, statistical.h). It gives no verdict: the runner reads that from which arms were
 * rejected. Every arm is judged against the claim's own prediction, so a control goes through the
 * same test as the real thing.
 *
 * If memory runs out or a call given to mcsa_must fails, the check is abandoned with longjmp. So
 * call these functions from the check's own thread, never from a block callback. */
#ifndef MCSA_CHECK_CHECK_H
#define MCSA_CHECK_CHECK_H

#include "check/evidence.h"
#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* Opens an arm. Names are short, hyphenated and unique within the check; they address the arm's
 * randomness. Both strings are copied. */
void mcsa_open_arm(mcsa_check *check, mcsa_role role, const char *name, const char *description);

#define mcsa_support(check, ...) mcsa_open_arm(check, MCSA_SUPPORT, __VA_ARGS__)
#define mcsa_repair(check, ...) mcsa_open_arm(check, MCSA_REPAIR, __VA_ARGS__)
#define mcsa_without_condition(check, ...) mcsa_open_arm(check, MCSA_WITHOUT_CONDITION, __VA_ARGS__)
#define mcsa_counterexample(check, ...) mcsa_open_arm(check, MCSA_COUNTEREXAMPLE, __VA_ARGS__)
#define mcsa_control(check, ...) mcsa_open_arm(check, MCSA_CONTROL, __VA_ARGS__)

/* For an arm that a statistical test should reject: a lower bound, from a formula, on its true
 * departure in some test of that statistic. The check is inconclusive unless the sample is large
 * enough to catch that much with probability 1 - MCSA_LEVEL. For MCSA_MEAN, the arm must be no
 * more spread out than the oracle says. Without this call, only exact evidence can reject it. */
void mcsa_departs(mcsa_check *check, mcsa_statistic statistic, double departure);

/* The open arm's randomness. Asking again replays it; refine it for further independent draws. */
mcsa_source mcsa_arm_source(const mcsa_check *check);

/* `needed` samples, scaled by the run's effort. Fewer than needed makes the check inconclusive. */
uint64_t mcsa_samples(mcsa_check *check, double needed);

/* The user's model, or NULL. Only a claim that takes a model is run with one. */
const mcsa_mdp *mcsa_check_model(const mcsa_check *check);

/* Ends the check with no verdict on the text. The reason is copied. */
__attribute__((noreturn)) void mcsa_not_applicable(mcsa_check *check, const char *reason);

void mcsa_record(mcsa_check *check, mcsa_evidence evidence);
void mcsa_note_number(mcsa_check *check, const char *name, double value);

/* Memory that lasts until the check ends. MCSA_ARRAY is zeroed and never NULL. */
mcsa_arena *mcsa_check_arena(mcsa_check *check);
__attribute__((returns_nonnull)) void *mcsa_check_alloc(mcsa_check *check, size_t count,
                                                        size_t size);
#define MCSA_ARRAY(check, type, count) ((type *)mcsa_check_alloc(check, count, sizeof(type)))

__attribute__((noreturn)) void mcsa_abandon(mcsa_check *check, mcsa_status status);

static inline void mcsa_must(mcsa_check *check, mcsa_status status)
{
    if (status.code != MCSA_OK)
        mcsa_abandon(check, status);
}

typedef struct {
    mcsa_source source;
    double effort;
    const mcsa_mdp *model; /* optional */
} mcsa_settings;

/* Runs one claim's check and gives its verdict. The result lives in the arena. */
mcsa_status mcsa_run_check(mcsa_arena *arena, const mcsa_claim_table *table,
                           const mcsa_claim *claim, mcsa_settings settings, mcsa_result *result);

MCSA_END_DECLS

#endif
