/* A document's files: one that the user names, and all that it includes. */
#ifndef MCSA_MANUSCRIPT_DOCUMENT_H
#define MCSA_MANUSCRIPT_DOCUMENT_H

#include "manuscript/words.h"

enum { MCSA_MOST_DOCUMENT_BYTES = 32 << 20 };

typedef struct {
    const char *path, *name; /* the name is safe to show */
    mcsa_bytes text;
    bool is_latex;
} mcsa_source_file;

typedef enum {
    MCSA_PROSE,
    MCSA_EXAMPLE,  /* a comment, or text that is plainly only shown */
    MCSA_CODE,     /* fenced, and not marked as ours */
    MCSA_LISTING,  /* of typed claims */
    MCSA_UNCLOSED, /* a block that has no end, or that follows something with none */
    MCSA_INCLUDE,
    MCSA_MENTION /* an empty region: markup there may mean to include a file, if there is one */
} mcsa_region_kind;

/* A stretch of one file. */
typedef struct {
    mcsa_region_kind kind;
    const char *start, *end;
    mcsa_bytes label;   /* a block's id, the marking of code, or an include's path */
    mcsa_bytes body;    /* what a block or code holds, or the folder that an include imports from */
    const char *opener; /* of an include, or of whatever was never closed */
    const mcsa_source_file *file;
    size_t line;     /* of its start, in the file */
    uint32_t offset; /* of its start, in the document's text */
} mcsa_region;

typedef struct {
    size_t length; /* with each include replaced by its file */
    size_t file_count, region_count;
    const mcsa_source_file **files; /* the first is the one that was named */
    mcsa_region *regions;           /* in reading order, and none is an include */
} mcsa_document;

/* The path "-" is standard input. */
mcsa_status mcsa_document_load(mcsa_arena *arena, const char *path, mcsa_document *document);
mcsa_status mcsa_document_from(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_document *document);

/* The region that holds a byte of the document's text. */
const mcsa_region *mcsa_region_at(const mcsa_document *document, size_t offset);

/* The line, in the region's file, of a byte of that file. */
size_t mcsa_line_in_file(const mcsa_region *region, const char *at);

/* A notebook's text is wrapped in JSON. */
bool mcsa_is_notebook(const mcsa_source_file *file);

/* Divides one file into regions. Their lines and offsets are left to the caller. */
mcsa_status mcsa_find_regions(mcsa_arena *arena, const mcsa_source_file *file, size_t *count,
                              mcsa_region **regions);

/* Past a line's indentation, and the marks of any quotations and list items that it opens. */
const char *mcsa_past_markers(const char *line);

/* A message about the text: "file:line:column: cause". */
#define mcsa_bad_text(file, line, column, format, ...)                                             \
    mcsa_bad_input("%s:%zu:%zu: " format, file, (size_t)(line), (size_t)(column), __VA_ARGS__)

#endif
