/* A text file, a line at a time, in bounded memory. The readers built on this one share its way
 * of failing: a function returns false, and the first failure stays in `status`. */
#ifndef MCSA_IO_LINES_H
#define MCSA_IO_LINES_H

#include <stdio.h>

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* A fuzzer's small inputs should reach the limits too. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { MCSA_LONGEST_LINE = 1 << 8, MCSA_MOST_COLUMNS = 1 << 4 };
#else
enum { MCSA_LONGEST_LINE = 1 << 20, MCSA_MOST_COLUMNS = 1 << 15 };
#endif

/* The longest line, its CR LF and a zero byte. */
enum { MCSA_LINE_ROOM = MCSA_LONGEST_LINE + 3 };

typedef struct {
    const char *name; /* of the file, for messages */
    size_t number;    /* of the current line, from 1 */
    char *text;       /* the current line without its ending; the caller may overwrite it */
    size_t length;
    const char *source; /* the same as the file has it, with no zero byte at its end */
    mcsa_status status;
    /* Private. */
    FILE *file; /* NULL once it is all in the buffer */
    char *buffer;
    const char *unread, *end;
} mcsa_lines;

/* A path of NULL or "-" is standard input. */
mcsa_status mcsa_lines_open(mcsa_arena *arena, const char *path, mcsa_lines *lines);

/* False at the end, or after a failure. */
bool mcsa_lines_next(mcsa_lines *lines);

/* Passes over the first lines of the file, and fails if none is left. */
mcsa_status mcsa_lines_pass(mcsa_lines *lines, size_t count);

/* A second reader of the first MCSA_LONGEST_LINE bytes, for looking ahead before reading starts. */
mcsa_lines mcsa_lines_preview(const mcsa_lines *lines);

/* Fills the buffer. False if it is short of full because the file ends, or after a failure. */
bool mcsa_lines_fill(mcsa_lines *lines);

/* Cuts the whole lines in the buffer into `count` slices, and points another reader, which has a
 * `text` of its own, at one of them. */
void mcsa_lines_slice(const mcsa_lines *lines, size_t index, size_t count, mcsa_lines *slice);

/* For a format whose lines may be of any length: the next byte, or EOF. */
int mcsa_lines_byte(mcsa_lines *lines);

/* Records "FILE, line N: cause", or "FILE: cause" while `number` is 0. Returns false. */
bool mcsa_lines_fail(mcsa_lines *lines, const char *format, ...) MCSA_PRINTF(2);

/* Records a failure that another function has worded, if `status` is one. */
bool mcsa_lines_check(mcsa_lines *lines, mcsa_status status);

/* Fails unless a text from the file, which is to be shown or written out, is UTF-8. */
bool mcsa_lines_check_text(mcsa_lines *lines, const char *text);

MCSA_END_DECLS

#endif
