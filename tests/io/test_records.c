/* A table of several buffers reads the same in slices as it does a row at a time. */
#include <stdlib.h>
#include <string.h>

#include "io/model_file.h"
#include "io/output.h"
#include "io/readers.h"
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

typedef struct {
    const char *text;
    size_t gap; /* in rows; 0 if it comes once */
    const char *ending;
} oddity;

/* Whole numbers, with an oddity that starts among the slices. The last row has a decimal point. */
static const char *odd_table(mcsa_arena *arena, mcsa_stream *random, oddity odd)
{
    size_t next = ROWS * 5 / 8 + mcsa_next_index(random, ROWS / 10);
    FILE *file;
    assert_ok(mcsa_draft_open(arena, &file));
    fputs("name;x", file);
    for (size_t i = 0; i < ROWS; i++)
        if (i == next) {
            fprintf(file, "%s%s", odd.ending, odd.text);
            next += odd.gap;
        } else {
            fprintf(file, "%sthis is the row %zu;%zu", odd.ending, i, i % 97);
        }
    fprintf(file, "%slast;2.500", odd.ending);
    return path_of(arena, file);
}

TEST(slices_change_no_row_no_line_number_and_no_message)
{
    static const oddity oddities[] = {
        {"", 500, "\n"},
        {"# a comment", 500, "\r\n"},
        {" padded ; 2 ", 500, "\r"},
        {"a;1\nb;1\nc;1\nd;1\ne;1", 1, "\n"},
        {"\"a;b\";\"3\"", 1, "\r\n"},
        {"\"two\nlines, \"\"quoted\"\"\nand;4\n\";5", 500, "\n"},
        {"\"two\nlines\nand;4\n\";5", 1, "\n"},
        {"\"never closed;6", 0, "\n"},
        {"comma;0,5", 0, "\n"},
        {"point;0.5", 0, "\n"},
        {"doubtful;1.500", 0, "\n"},
        {"word;seven", 0, "\r\n"},
        {"too;8;many", 0, "\n"},
    };
    mcsa_stream *random = test_stream(arena, "oddities");
    for (size_t i = 0; i < MCSA_COUNT(oddities); i++) {
        MCSA_SCRATCH(scratch);
        const char *path = odd_table(&scratch, random, oddities[i]);
        size_t refused_row = i == 0 ? ROWS * 3 / 4 + mcsa_next_index(random, ROWS / 10) : 0;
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
