/* Text for a person at a terminal. */
#ifndef MCSA_IO_TERMINAL_H
#define MCSA_IO_TERMINAL_H

#include <stdio.h>

#include "base/api.h"

MCSA_BEGIN_DECLS

/* In characters of UTF-8. */
size_t mcsa_text_width(const char *text);

/* Shows control characters as '?', so that a user's label cannot drive the terminal. */
void mcsa_print_plain(FILE *out, const char *text);

/* A paragraph that starts at column `indent`, with `label` in the margin of its first line. */
void mcsa_print_wrapped(FILE *out, int indent, const char *label, const char *text);

MCSA_END_DECLS

#endif
