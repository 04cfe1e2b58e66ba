/* What POSIX lacks, and Linux and macOS do not share. */
#ifndef MCSA_BASE_PORTABLE_H
#define MCSA_BASE_PORTABLE_H

#include "base/api.h"

/* What follows the last slash. It points into `path`, which POSIX's basename may change. */
const char *mcsa_file_name(const char *path);

/* The last `byte` among the first `length`, or NULL. */
const char *mcsa_last_byte(const char *text, char byte, size_t length);

/* Like strcmp, but "9" comes before "10". Digits after a leading zero are read as a fraction. */
int mcsa_natural_order(const char *a, const char *b);

/* The running program's real path, for the caller to free. NULL sets errno. */
char *mcsa_program_path(void);

/* How many cores this process may run on. */
int mcsa_core_count(void);

/* Asks for large pages behind a block from malloc, where the system takes such advice. */
void mcsa_advise_large_pages(void *block);

#endif
