#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static mcsa_status formatted(const char *format, va_list arguments)
{
    mcsa_status status = mcsa_ok();
    vsnprintf(status.message, sizeof status.message, format, arguments);
    return status;
}

mcsa_status mcsa_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mcsa_status status = formatted(format, arguments);
    va_end(arguments);
    return status;
}

mcsa_status mcsa_errno_message(const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    mcsa_status status = formatted(format, arguments);
    va_end(arguments);
    return mcsa_message("%s: %s", status.message, cause);
}
