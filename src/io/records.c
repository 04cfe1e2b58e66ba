#include "io/records.h"

#include "base/parallel.h"

/* A slice has room for the records of the shortest rows. Less text is not worth a thread. */
enum { SLICES = 8, SLICE_ROOM = 2 * MCSA_LONGEST_LINE, FEWEST_BYTES = MCSA_LONGEST_LINE / 4 };

typedef struct {
    size_t line; /* counted from the start of its slice */
    double record[];
} entry;

typedef struct {
    _Alignas(64) mcsa_table reader;
    char *entries, *cell_room;
    size_t start;               /* its position in the file */
    size_t bytes, lines, count; /* how much of it was parsed */
} slice;

struct mcsa_read_ahead {
    slice slices[SLICES];
    const mcsa_row_parser *parser;
    size_t stride;       /* from one entry to the next */
    size_t next_slice;   /* the first that the table has not reached */
    size_t next_cut;     /* the position at which the slices are used up */
    mcsa_marks marks;    /* what the slices took the decimal mark to be */
    const char *waiting; /* entries not yet handed out, of the slice last taken */
    size_t count, line_above, last_line;
    double own_record[];
};

static bool same_marks(mcsa_marks a, mcsa_marks b)
{
    return a.decimal == b.decimal && a.clear == b.clear;
}

/* Stops at a fault, at news of the decimal mark, or at a quoted cell that the cut has split. */
static mcsa_status parse_slice(const void *context, const mcsa_block *block)
{
    struct mcsa_read_ahead *ahead = ((const mcsa_table *)context)->ahead;
    const mcsa_row_parser *parser = ahead->parser;
    slice *own = &ahead->slices[block->index];
    mcsa_row *row = &own->reader.row;
    own->start = mcsa_lines_position(&row->lines);
    own->count = own->bytes = own->lines = 0;
    for (bool more = true; more && (own->count + 1) * ahead->stride <= SLICE_ROOM;) {
        entry *next = (entry *)(own->entries + own->count * ahead->stride);
        /* Cells are no longer than their text, so each row's can stay where they are. */
        row->room = own->cell_room + own->bytes;
        if ((more = mcsa_table_next(&own->reader)))
            parser->parse(parser->context, &own->reader, next->record);
        if (row->lines.status.code != MCSA_OK || !same_marks(row->marks, ahead->marks))
            break;
        own->count += more;
        own->bytes = mcsa_lines_position(&row->lines) - own->start;
        own->lines = next->line = row->lines.number;
    }
    return mcsa_ok();
}

static mcsa_status equip(const mcsa_table *table, slice *own)
{
    mcsa_lines lines = {.text = MCSA_NEW(table->arena, char, MCSA_LINE_ROOM)};
    own->reader = *table;
    own->entries = MCSA_NEW(table->arena, char, SLICE_ROOM);
    MCSA_TRY(mcsa_row_start(table->arena, lines, table->row.separator, &own->reader.row));
    own->cell_room = own->reader.row.room;
    return mcsa_ok();
}

static mcsa_status read_ahead(mcsa_table *table)
{
    struct mcsa_read_ahead *ahead = table->ahead;
    mcsa_lines *lines = &table->row.lines;
    size_t start = mcsa_lines_position(lines), size = mcsa_lines_buffer(lines), cut = 0;
    ahead->marks = table->row.marks;
    ahead->next_slice = size < FEWEST_BYTES ? SLICES : 0;
    ahead->next_cut = start + mcsa_max(size, FEWEST_BYTES);
    if (size < FEWEST_BYTES)
        return mcsa_ok();
    for (size_t i = 0; i < SLICES; i++) {
        mcsa_row *row = &ahead->slices[i].reader.row;
        if (!ahead->slices[i].entries)
            MCSA_TRY(equip(table, &ahead->slices[i]));
        row->marks = ahead->marks;
        cut = mcsa_lines_slice(lines, cut, size * (i + 1) / SLICES, &row->lines);
    }
    ahead->next_cut = start + (cut ? cut : size);
    return mcsa_run_blocks((mcsa_workers){.threads = table->threads},
                           (mcsa_job){SLICES, 1, .run = parse_slice, .context = table});
}

/* Moves the table over the next slice that has records, if one starts just where it stands. */
static bool take_slice(mcsa_table *table)
{
    struct mcsa_read_ahead *ahead = table->ahead;
    mcsa_lines *lines = &table->row.lines;
    size_t position = mcsa_lines_position(lines);
    lines->number = mcsa_max(lines->number, ahead->last_line);
    if ((position >= ahead->next_cut || !same_marks(table->row.marks, ahead->marks)) &&
        !mcsa_lines_check(lines, read_ahead(table)))
        return false;
    while (ahead->next_slice < SLICES && ahead->slices[ahead->next_slice].start <= position) {
        const slice *next = &ahead->slices[ahead->next_slice++];
        if (next->start == position && next->count > 0) {
            ahead->waiting = next->entries;
            ahead->count = next->count;
            ahead->line_above = lines->number;
            ahead->last_line = lines->number + next->lines;
            mcsa_lines_skip(lines, next->bytes);
            return true;
        }
    }
    return false;
}

static const void *hand_out(mcsa_table *table)
{
    struct mcsa_read_ahead *ahead = table->ahead;
    const entry *next = (const entry *)ahead->waiting;
    ahead->waiting += ahead->stride;
    ahead->count--;
    table->row.lines.number = ahead->line_above + next->line;
    table->rows++;
    return next->record;
}

/* Out of line, since most rows are waiting already. */
__attribute__((noinline)) static const void *read_on(mcsa_table *table,
                                                     const mcsa_row_parser *parser)
{
    if (!table->ahead)
        table->ahead = mcsa_alloc(table->arena, 1, sizeof *table->ahead + parser->record_size);
    struct mcsa_read_ahead *ahead = table->ahead;
    if (!ahead) {
        mcsa_lines_check(&table->row.lines, mcsa_no_memory());
        return NULL;
    }
    ahead->parser = parser;
    ahead->stride = (parser->record_size + 2 * sizeof(entry) - 1) / sizeof(entry) * sizeof(entry);
    if (take_slice(table))
        return hand_out(table);
    bool parsed =
        mcsa_table_next(table) && parser->parse(parser->context, table, ahead->own_record);
    return parsed ? ahead->own_record : NULL;
}

const void *mcsa_table_record(mcsa_table *table, const mcsa_row_parser *parser)
{
    if (table->row.lines.status.code != MCSA_OK)
        return NULL;
    return table->ahead && table->ahead->count > 0 ? hand_out(table) : read_on(table, parser);
}
