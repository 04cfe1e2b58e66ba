/* Each buffer of text is cut into slices at line ends, and the slices are parsed side by side. If
 * any meets a fault, a quoted cell that the cut has split, or news of the decimal mark, their work
 * is dropped and the buffer is read a row at a time. */
#include "io/readers.h"

#include "base/parallel.h"

/* A slice has room for rows that are this short on average. */
enum { SLICES = 8, SHORT_ROW = 8, MOST_ROWS = MCSA_LONGEST_LINE / SLICES / SHORT_ROW };

/* In buffers. Up to this size, setting up the slices would cost more than they save. */
enum { SMALL_TABLE = 4 };

typedef struct {
    _Alignas(64) mcsa_table table; /* its lines are numbered from the start of the slice */
    char *cells, *records;
    size_t *line_numbers;
} slice;

typedef struct {
    mcsa_table *table;
    mcsa_record_job job;
    slice *slices;
} reader;

static mcsa_status open_slices(mcsa_arena *arena, reader *in)
{
    if (!(in->slices = MCSA_NEW(arena, slice, SLICES)))
        return mcsa_no_memory();
    for (slice *own = in->slices; own < in->slices + SLICES; own++) {
        mcsa_lines lines = {.text = MCSA_NEW(arena, char, MCSA_LINE_ROOM)};
        own->table = *in->table;
        own->records = mcsa_alloc(arena, MOST_ROWS, in->job.record_size);
        own->line_numbers = MCSA_NEW(arena, size_t, MOST_ROWS);
        MCSA_TRY(mcsa_row_start(arena, lines, in->table->row.separator, &own->table.row));
        own->cells = own->table.row.room;
    }
    return mcsa_ok();
}

static bool same_marks(mcsa_decimal_marks a, mcsa_decimal_marks b)
{
    return a.mark == b.mark && a.is_clear == b.is_clear;
}

static mcsa_status parse_slice(const void *context, const mcsa_block *block)
{
    const reader *in = context;
    slice *own = &in->slices[block->index];
    mcsa_table *table = &own->table;
    mcsa_row *row = &table->row;
    const char *start = row->lines.unread;
    table->rows = 0;
    row->room = own->cells;
    row->decimals = in->table->row.decimals;
    for (size_t i = 0; i < MOST_ROWS && mcsa_table_next(table); i++) {
        if (!in->job.parse(in->job.context, table, own->records + i * in->job.record_size))
            break;
        own->line_numbers[i] = row->lines.number;
        /* Cells are no longer than their text, so every row's can be kept. */
        row->room = own->cells + (row->lines.unread - start);
    }
    MCSA_TRY(row->lines.status);
    bool usual = table->rows < MOST_ROWS && same_marks(row->decimals, in->table->row.decimals);
    if (!usual)
        return mcsa_failure("the slice must be read in its turn");
    for (size_t i = 0; i < table->rows; i++)
        in->job.look_up(in->job.context, own->records + i * in->job.record_size);
    return mcsa_ok();
}

static void take_slice(const reader *in, const slice *own)
{
    mcsa_lines *lines = &in->table->row.lines;
    size_t lines_above = lines->number;
    for (size_t i = 0; i < own->table.rows; i++) {
        lines->number = lines_above + own->line_numbers[i];
        if (!in->job.take(in->job.context, own->records + i * in->job.record_size))
            return;
    }
    in->table->rows += own->table.rows;
    lines->number = lines_above + own->table.row.lines.number;
    lines->unread = own->table.row.lines.end;
}

/* False if the buffer has to be read a row at a time. */
static bool read_in_slices(mcsa_arena *arena, reader *in)
{
    mcsa_lines *lines = &in->table->row.lines;
    if (!mcsa_lines_fill(lines) ||
        (!in->slices && !mcsa_lines_check(lines, open_slices(arena, in))))
        return false;
    for (size_t i = 0; i < SLICES; i++)
        mcsa_lines_slice(lines, i, SLICES, &in->slices[i].table.row.lines);
    mcsa_job parsing = {SLICES, 1, .run = parse_slice, .context = in};
    if (in->slices[SLICES - 1].table.row.lines.end == lines->unread ||
        mcsa_run_blocks((mcsa_workers){.threads = in->job.threads}, parsing).code != MCSA_OK)
        return false;
    for (size_t i = 0; i < SLICES && lines->status.code == MCSA_OK; i++)
        take_slice(in, &in->slices[i]);
    return true;
}

/* For about so many buffers of text. False at the end, or after a failure. */
static bool read_in_turn(const reader *in, size_t buffers, void *record)
{
    for (size_t bytes = 0; bytes < buffers * MCSA_LONGEST_LINE;
         bytes += in->table->row.lines.length + 1) {
        if (!mcsa_table_next(in->table) || !in->job.parse(in->job.context, in->table, record))
            return false;
        in->job.look_up(in->job.context, record);
        if (!in->job.take(in->job.context, record))
            return false;
    }
    return true;
}

void mcsa_table_read_records(mcsa_table *table, mcsa_record_job job)
{
    MCSA_SCRATCH(scratch);
    reader in = {table, job, NULL};
    void *record = mcsa_alloc(&scratch, 1, job.record_size);
    if (!mcsa_lines_check(&table->row.lines, mcsa_arena_status(&scratch)))
        return;
    for (size_t buffers = SMALL_TABLE; read_in_turn(&in, buffers, record); buffers = 1)
        while (read_in_slices(&scratch, &in))
            continue;
}
