#include "check/verdict.h"

/* A test counts against an arm that should be rejected only if its power was declared: luck must
 * not decide a verdict. */
static bool counts(const mcsa_arm *arm, const mcsa_evidence *evidence)
{
    return mcsa_must_agree(arm->role) || evidence->statistic == MCSA_EXACT ||
           evidence->statistic == arm->departs_in;
}

static bool is_rejected(const mcsa_arm *arm)
{
    for (size_t i = 0; i < arm->count; i++)
        if (arm->evidence[i].rejected && counts(arm, &arm->evidence[i]))
            return true;
    return false;
}

/* Whether the arm could escape more often than MCSA_LEVEL. This reads sample sizes, not data. */
static bool could_escape(const mcsa_arm *arm)
{
    if (mcsa_must_agree(arm->role))
        return false;
    bool tested = false;
    for (size_t i = 0; i < arm->count; i++) {
        const mcsa_evidence *evidence = &arm->evidence[i];
        if (evidence->statistic != arm->departs_in)
            continue;
        tested = true;
        if (evidence->statistic != MCSA_EXACT && !(evidence->surely_detects <= arm->departs_by))
            return true;
    }
    return !tested;
}

static const mcsa_arm *find_arm(const mcsa_result *result, mcsa_role role, bool rejected)
{
    for (size_t i = 0; i < result->arm_count; i++)
        if (result->arms[i].role == role && result->arms[i].rejected == rejected)
            return &result->arms[i];
    return NULL;
}

static bool has_arm(const mcsa_result *result, mcsa_role role)
{
    return find_arm(result, role, true) || find_arm(result, role, false);
}

static mcsa_status conclude(mcsa_result *result, mcsa_verdict verdict, const char *reason)
{
    result->verdict = verdict;
    result->reason = reason;
    return mcsa_ok();
}

mcsa_status mcsa_give_verdict(mcsa_arena *arena, mcsa_result *result, bool short_of_samples)
{
    const mcsa_arm *contradicted = NULL, *underpowered = NULL;
    for (size_t i = 0; i < result->arm_count; i++) {
        mcsa_arm *arm = &result->arms[i];
        if (arm->count == 0)
            return mcsa_bad_input("the arm '%s' judged nothing", arm->name);
        arm->rejected = is_rejected(arm);
        if (!contradicted && arm->rejected && mcsa_must_agree(arm->role))
            contradicted = arm;
        if (!underpowered && could_escape(arm))
            underpowered = arm;
    }
    if (!has_arm(result, MCSA_CONTROL))
        return mcsa_bad_input("the check has no control");
    if (!has_arm(result, MCSA_SUPPORT) && !has_arm(result, MCSA_REPAIR))
        return mcsa_bad_input("the check has no arm in support of the claim or its repair");
    const mcsa_arm *escaped = find_arm(result, MCSA_CONTROL, false);

    /* [verdict] */
    if (contradicted)
        return conclude(result, MCSA_FAILED,
                        mcsa_format(arena, "'%s' contradicts its oracle", contradicted->name));
    if (short_of_samples)
        return conclude(result, MCSA_INCONCLUSIVE, "too few samples for the stated power");
    if (underpowered)
        return conclude(result, MCSA_INCONCLUSIVE,
                        mcsa_format(arena, "no test is sure to catch '%s'", underpowered->name));
    if (escaped)
        return conclude(result, MCSA_FAILED,
                        mcsa_format(arena, "the control '%s' was not rejected", escaped->name));
    if (find_arm(result, MCSA_COUNTEREXAMPLE, true))
        return conclude(result, MCSA_REFUTED, NULL);
    if (find_arm(result, MCSA_WITHOUT_CONDITION, true))
        return conclude(result, MCSA_QUALIFIED, NULL);
    return conclude(result, MCSA_HOLDS, NULL);
    /* [/verdict] */
}
