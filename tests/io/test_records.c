/* A table of several buffers reads the same in slices as it does a row at a time. */
#include <stdlib.h>
#include <string.h>

#include "io/model_file.h"
#include "io/output.h"
#include "io/records.h"
#include "tests/support/testing.h"

enum { ROWS = 300000 };

typedef struct {
    const char *name;
    double x;
    bool looked_up;
} record;

/* What a reader saw. */
typedef struct {
    const mcsa_table *table;
    uint64_t hash, rows;
    size_t refused_row;
} digest;

static bool parse(const void *context, mcsa_table *table, void *parsed)
{
    (void)context;
    record *row = parsed;
    *row = (record){.name = table->row.cells[0]};
    return mcsa_table_number(table, 1, &row->x);
}

static void look_up(const void *context, void *parsed)
{
    (void)context;
    ((record *)parsed)->looked_up = true;
}

static bool take(void *context, const void *parsed)
{
    digest *seen = context;
    const record *row = parsed;
    mcsa_source hashed = mcsa_source_named(mcsa_source_seeded(seen->hash), row->name);
    hashed = mcsa_source_numbered(hashed, seen->table->row.lines.number);
    seen->hash = mcsa_source_numbered(hashed, (uint64_t)(int64_t)(1000 * row->x)).key;
    assert_true(row->looked_up);
    return ++seen->rows != seen->refused_row ||
           mcsa_lines_fail((mcsa_lines *)&seen->table->row.lines, "refused");
}

/* With no threads, by the plain loop. */
static digest read_table(mcsa_arena *arena, const char *path, int threads, size_t refused_row)
{
    mcsa_table *table = MCSA_NEW(arena, mcsa_table, 1);
    digest seen = {table, .refused_row = refused_row};
    assert_ok(mcsa_table_open(arena, path, (const char *const[]){"name", "x", NULL}, table));
    if (threads > 0) {
        mcsa_table_read_records(
            table, (mcsa_record_job){sizeof(record), parse, look_up, take, &seen, threads});
        return seen;
    }
    for (record row; mcsa_table_next(table) && parse(NULL, table, &row);) {
        look_up(NULL, &row);
        if (!take(&seen, &row))
            break;
    }
    return seen;
}

static const char *path_of(mcsa_arena *arena, FILE *file)
{
    assert_int_equal(fflush(file), 0);
    return mcsa_format(arena, "/dev/fd/%d", fileno(file));
}

/* Whole numbers, with an oddity from some row on: once, now and then, or in every row. */
static const char *odd_table(mcsa_arena *arena, mcsa_stream *random, const char *oddity)
{
    static const char *const endings[] = {"\n", "\r\n", "\n", "\r"};
    static const size_t gaps[] = {ROWS, 500, 1};
    const char *ending = endings[mcsa_next_index(random, MCSA_COUNT(endings))];
    size_t first = ROWS / 2 + mcsa_next_index(random, ROWS / 3);
    size_t gap = gaps[mcsa_next_index(random, MCSA_COUNT(gaps))];
    FILE *file;
    assert_ok(mcsa_draft_open(arena, &file));
    fputs("name;x", file);
    for (size_t i = 0; i < ROWS; i++)
        if (i >= first && (i - first) % gap == 0)
            fprintf(file, "%s%s", ending, oddity);
        else
            fprintf(file, "%sthis is the row %zu;%zu", ending, i, i % 97);
    return path_of(arena, file);
}

TEST(slices_change_no_row_no_line_number_and_no_message)
{
    static const char *const oddities[] = {"",
                                           "# a comment",
                                           "a;1",
                                           " padded ; 2 ",
                                           "\"a;b\";\"3\"",
                                           "\"two\nlines, \"\"quoted\"\"\nand;4\n\";5",
                                           "\"never closed;6",
                                           "comma;0,5",
                                           "point;0.5",
                                           "doubtful;1.500",
                                           "both;0,5\nmarks;0.5",
                                           "word;seven",
                                           "too;8;many"};
    mcsa_stream *random = test_stream(arena, "oddities");
    for (size_t i = 0; i < MCSA_COUNT(oddities); i++) {
        MCSA_SCRATCH(scratch);
        const char *path = odd_table(&scratch, random, oddities[i]);
        size_t refused_row = ROWS / 2 + mcsa_next_index(random, 2 * (size_t)ROWS);
        digest plain = read_table(&scratch, path, 0, refused_row);
        digest sliced =
            read_table(&scratch, path, 1 + (int)mcsa_next_index(random, 4), refused_row);
        assert_string_equal(sliced.table->row.lines.status.message,
                            plain.table->row.lines.status.message);
        assert_int_equal(sliced.rows, plain.rows);
        assert_int_equal(sliced.hash, plain.hash);
    }
}

/* Each state is first met as the next state of the row above, or of one far above. */
TEST(a_large_model_has_its_labels_in_the_order_of_their_rows)
{
    enum { STATES = ROWS / 2, LEAP = 7919 };
    FILE *file;
    assert_ok(mcsa_draft_open(arena, &file));
    fputs("state,action,next_state,probability,reward,done\n", file);
    for (size_t s = 0; s < STATES; s++)
        fprintf(file, "s%zu,step,s%zu,1,%zu,false\ns%zu,%s,s%zu,1,0.5,%d\n", s, (s + 1) % STATES, s,
                s, s < STATES / 2 ? "leap" : "jump", s * LEAP % STATES, s % 10 == 3);
    mcsa_model model;
    mcsa_model_options options = {&(double){0.5}, .threads = 3};
    assert_ok(mcsa_model_load(arena, path_of(arena, file), options, &model));
    const mcsa_mdp *mdp = model.mdp;
    assert_int_equal(mdp->shape.pairs, ROWS);
    for (size_t s = 0; s < STATES; s++) {
        assert_int_equal(strtoul(mdp->state_names[s] + 1, NULL, 10), s);
        assert_int_equal(mdp->next[2 * s], (s + 1) % STATES);
        assert_int_equal(mdp->next[2 * s + 1], s % 10 == 3 ? STATES : s * LEAP % STATES);
        assert_close(mdp->reward[2 * s], (double)s, 0);
        assert_string_equal(mdp->action_names[mdp->action[2 * s + 1]],
                            s < STATES / 2 ? "leap" : "jump");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(slices_change_no_row_no_line_number_and_no_message),
        UNIT(a_large_model_has_its_labels_in_the_order_of_their_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
