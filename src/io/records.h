/* A table's rows as records, parsed ahead on several cores.
 *
 * The buffered text is cut at line ends into slices, and a copy of the table's reader parses each
 * until it meets anything unusual. The table takes a slice's records only if it arrives at the very
 * byte where the slice starts, and parses every other row itself. So the records, their line
 * numbers and the first failure are those of reading a row at a time. */
#ifndef MCSA_IO_RECORDS_H
#define MCSA_IO_RECORDS_H

#include "io/table.h"

MCSA_BEGIN_DECLS

typedef struct {
    size_t record_size;
    /* Fills a record, which may point to cells, from the current row of `table`, or fails there.
     * It runs on any thread, and perhaps twice for a row, so it may change nothing else. */
    bool (*parse)(const void *context, mcsa_table *table, void *record);
    const void *context;
} mcsa_row_parser;

/* In place of mcsa_table_next, and with one parser for the whole table: the next row's record,
 * which lasts until the next call. NULL at the end, or after a failure. */
const void *mcsa_table_record(mcsa_table *table, const mcsa_row_parser *parser);

MCSA_END_DECLS

#endif
