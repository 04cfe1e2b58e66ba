/* Finds the blocks of typed claims in a Markdown, Quarto, R Markdown, LaTeX or .mcsa file. */
#ifndef MCSA_MANUSCRIPT_LISTING_H
#define MCSA_MANUSCRIPT_LISTING_H

#include "io/file.h"

enum { MCSA_MOST_FILE_BYTES = 1 << 24, MCSA_MOST_LISTING_BYTES = 20000, MCSA_MOST_LISTINGS = 1000 };

/* One block. Its lines keep their margins, so that columns are those of the file. */
typedef struct {
    const char *file, *id;
    size_t first_line, line_count;
    char **lines; /* without comments */
} mcsa_listing;

typedef struct {
    size_t count;
    mcsa_listing *listings;
} mcsa_listings;

/* The path "-" is standard input. */
mcsa_status mcsa_listings_load(mcsa_arena *arena, const char *path, mcsa_listings *manuscript);
mcsa_status mcsa_listings_read(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_listings *manuscript);

/* A message about the text: "file:line:column: cause". */
#define mcsa_bad_text(file, line, column, format, ...)                                             \
    mcsa_bad_input("%s:%zu:%zu: " format, file, (size_t)(line), (size_t)(column), __VA_ARGS__)

#endif
