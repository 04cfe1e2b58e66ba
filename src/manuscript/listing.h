/* The blocks of typed claims in a Markdown, Quarto, R Markdown, LaTeX or .mcsa document.
 *
 * Nothing is passed over in silence: a line that reads like a statement is in a block, or is
 * plainly an example, or is an error. */
#ifndef MCSA_MANUSCRIPT_LISTING_H
#define MCSA_MANUSCRIPT_LISTING_H

#include "manuscript/document.h"

enum { MCSA_MOST_LISTING_BYTES = 20000, MCSA_MOST_LISTINGS = 1000 };

/* One block. Its lines keep their margins, so that columns are those of the file. */
typedef struct {
    const char *file, *id;
    size_t first_line, line_count;
    char **lines;                         /* without comments */
    const struct mcsa_typed_model *model; /* optional: the one that it names, read once for all */
    const char *text;                     /* with them */
    const char *path;                     /* of its file; `file` is the same, made safe to show */
} mcsa_listing;

typedef struct {
    size_t count; /* which may be 0 */
    mcsa_listing *listings;
    mcsa_document document;
} mcsa_listings;

/* The path "-" is standard input. */
mcsa_status mcsa_listings_load(mcsa_arena *arena, const char *path, mcsa_listings *manuscript);
mcsa_status mcsa_listings_read(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_listings *manuscript);

/* unmarked.c. An error if a region has what looks like a statement, where it would not be read. */
mcsa_status mcsa_check_unmarked(const mcsa_region *region);

/* Past a keyword, in any case and with any colon. NULL if the line does not begin with it. */
const char *mcsa_after_keyword(const char *line, const char *keyword);

/* What tells a formula from prose: no two words stand side by side unless one is the language's
 * own, and there is neither TeX nor closing punctuation. */
bool mcsa_reads_as_formula(const char *at);

#endif
