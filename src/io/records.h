/* Reads the rest of a large table on every core, with the same result as a row at a time. */
#ifndef MCSA_IO_RECORDS_H
#define MCSA_IO_RECORDS_H

#include "io/table.h"

typedef struct {
    size_t record_size;
    /* Makes a record of the table's current row, or fails in its lines. It may be given a copy of
     * the table, on any thread, and may see a row twice. So it must write to nothing else. The
     * record may point to the row's cells. */
    bool (*parse)(const void *context, mcsa_table *table, void *record);
    /* Finishes a record, under the same rules. Look-ups that may miss the cache belong here, where
     * a short loop keeps several under way at once. */
    void (*look_up)(const void *context, void *record);
    /* Gets each record once, in order, with the table at its line. No row is being parsed. */
    bool (*take)(void *context, const void *record);
    void *context;
    int threads; /* 0 for one on each core */
} mcsa_record_job;

/* Reads to the end, whatever `most_rows` says. Any failure is left in the table's lines. */
void mcsa_table_read_records(mcsa_table *table, mcsa_record_job job);

#endif
