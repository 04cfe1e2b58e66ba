/* The library never prints or exits: a function that can fail returns a status and a message. */
#ifndef MCSA_BASE_STATUS_H
#define MCSA_BASE_STATUS_H

#include "base/api.h"

MCSA_BEGIN_DECLS

typedef enum { MCSA_OK, MCSA_BAD_INPUT, MCSA_NO_MEMORY, MCSA_SYSTEM_ERROR } mcsa_code;

typedef struct {
    mcsa_code code;
    char message[508];
} mcsa_status;

static inline mcsa_status mcsa_ok(void)
{
    mcsa_status status = {MCSA_OK, ""};
    return status;
}

static inline mcsa_status mcsa_with_code(mcsa_code code, mcsa_status status)
{
    status.code = code;
    return status;
}

mcsa_status mcsa_message(const char *format, ...) MCSA_PRINTF(1);
mcsa_status mcsa_errno_message(const char *format, ...) MCSA_PRINTF(1);

/* Failures, from a printf format. They are macros so that static analysis sees the code. */
#define mcsa_bad_input(...) mcsa_with_code(MCSA_BAD_INPUT, mcsa_message(__VA_ARGS__))
#define mcsa_failure(...) mcsa_with_code(MCSA_SYSTEM_ERROR, mcsa_message(__VA_ARGS__))
#define mcsa_no_memory() mcsa_with_code(MCSA_NO_MEMORY, mcsa_message("out of memory"))
/* Appends the text of errno. */
#define mcsa_system_error(...) mcsa_with_code(MCSA_SYSTEM_ERROR, mcsa_errno_message(__VA_ARGS__))

/* Returns from the calling function if `call` fails. */
#define MCSA_TRY(call)                                                                             \
    do {                                                                                           \
        mcsa_status tried_ = (call);                                                               \
        if (tried_.code != MCSA_OK)                                                                \
            return tried_;                                                                         \
    } while (0)

MCSA_END_DECLS

#endif
