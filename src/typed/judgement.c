#include "typed/judgement.h"

#include <stdarg.h>
#include <stdio.h>

mcsa_status mcsa_conclude(mcsa_judgement *judgement, mcsa_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(judgement->reason, sizeof judgement->reason, format, arguments);
    va_end(arguments);
    judgement->verdict = verdict;
    return mcsa_ok();
}

void mcsa_set_method(mcsa_judgement *judgement, mcsa_basis basis, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(judgement->method, sizeof judgement->method, format, arguments);
    va_end(arguments);
    judgement->basis = basis;
}

void mcsa_add_point(mcsa_judgement *judgement, double k, double value, double error, double claimed)
{
    size_t i = mcsa_min(judgement->points, MCSA_CURVE_POINTS - 1);
    judgement->k[i] = k;
    judgement->value[i] = value;
    judgement->low[i] = value - error;
    judgement->high[i] = value + error;
    judgement->claimed[i] = claimed;
    judgement->points = i + 1;
}

void mcsa_add_to_method(mcsa_judgement *judgement, const char *format, ...)
{
    char remark[sizeof judgement->method];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    size_t length = strlen(judgement->method);
    snprintf(judgement->method + length, sizeof judgement->method - length, "%s%.200s",
             length ? "; " : "", remark);
}

mcsa_status mcsa_cannot_tell(mcsa_judgement *judgement, const char *reason)
{
    judgement->withheld = true;
    return mcsa_conclude(judgement, MCSA_INCONCLUSIVE, "%s", reason);
}
