#include "check/claim.h"

const char *mcsa_verdict_name(mcsa_verdict verdict)
{
    static const char *const names[] = {"holds",        "qualified", "refuted",
                                        "inconclusive", "failed",    "not-applicable"};
    return names[verdict];
}

const char *mcsa_severity_name(mcsa_severity severity)
{
    return severity == MCSA_ERROR ? "error" : "clarify";
}
