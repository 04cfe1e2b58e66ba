/* Files of several buffers are read in slices, which must change nothing. */
#include "io/columns.h"
#include "io/model_file.h"
#include "io/output.h"
#include "tests/support/testing.h"

enum { ROWS = 100000, TOP_ROWS = 300 };

static const char *const endings[] = {"\n", "\r\n", "\r", "\r\r\n"};

typedef struct {
    const char *path;
    size_t odd_line;
    int threads;
} large_file;

/* A chain of states, in which row i pays i, with `odd_text` above row `odd_row`. Its line endings,
 * and how often it has comments and notes that look like rows, are random. */
static large_file write_chain(mcsa_arena *arena, mcsa_stream *random, size_t odd_row,
                              const char *odd_text)
{
    FILE *file;
    assert_ok(mcsa_draft_open(arena, &file));
    const char *end = endings[mcsa_next_index(random, MCSA_COUNT(endings))];
    size_t line = 1, step = 1 + (strlen(end) == 3), rarity = 2 << mcsa_next_index(random, 16);
    large_file chain = {mcsa_format(arena, "/dev/fd/%d", fileno(file)),
                        .threads = 1 + (int)mcsa_next_index(random, 3)};
    fprintf(file, "state,action,next_state,probability,reward,note%s", end);
    for (size_t i = 0; i <= ROWS; i++) {
        if (i == odd_row) {
            fprintf(file, "%s%s", odd_text, end);
            chain.odd_line = line += step;
        }
        if (i == ROWS)
            break;
        size_t extra = mcsa_next_index(random, rarity);
        fprintf(file, "s%zu,go,s%zu,1,%zu,", i, (i + 1) % ROWS, i);
        if (extra == 0)
            fprintf(file, "\"a note%ss0,go,s0,1,-1,%s\"", end, end);
        if (extra == 1)
            fprintf(file, "%s# a comment%s", end, end);
        fputs(end, file);
        line += step * (extra < 2 ? 3 : 1);
    }
    assert_int_equal(fflush(file), 0);
    return chain;
}

static mcsa_status load_rewards(mcsa_arena *arena, large_file file, double **rewards, size_t *rows)
{
    mcsa_table table;
    size_t column;
    MCSA_TRY(mcsa_column_open(arena, file.path, "reward", &table, &column));
    table.threads = file.threads;
    return mcsa_columns_load(arena, &table, 1, &column, rewards, rows);
}

static mcsa_status load_model(mcsa_arena *arena, large_file file, mcsa_model *model)
{
    const double gamma = 0.5;
    mcsa_model_options options = {.gamma = &gamma, .threads = file.threads};
    return mcsa_model_load(arena, file.path, options, model);
}

static size_t any_row(mcsa_stream *random)
{
    return TOP_ROWS + mcsa_next_index(random, ROWS - TOP_ROWS);
}

TEST(every_row_arrives_once_and_in_order)
{
    mcsa_stream *random = test_stream(arena, "rows");
    for (int trial = 0; trial < 6; trial++) {
        MCSA_SCRATCH(scratch);
        large_file file = write_chain(&scratch, random, any_row(random), "");
        double *rewards = NULL;
        size_t rows = 0;
        mcsa_model model;
        assert_ok(load_rewards(&scratch, file, &rewards, &rows));
        assert_ok(load_model(&scratch, file, &model));
        assert_int_equal(rows, ROWS);
        assert_int_equal(model.visible_states, ROWS);
        for (size_t i = 0; i < rows; i++) {
            assert_close(rewards[i], (double)i, 0);
            assert_close(model.mdp->reward[i], (double)i, 0);
            assert_int_equal(model.mdp->next[i], (i + 1) % ROWS);
        }
    }
}

TEST(a_fault_at_a_random_line_is_reported_there)
{
    static const struct {
        enum { COLUMN, LAST_ROW, MODEL } place;
        const char *text, *cause;
    } faults[] = {
        {COLUMN, "s0,go,s0,1,ten", "reward is 'ten'"},
        {COLUMN, "s0,go,s0,1,1,,2", "there are 7 cells"},
        {COLUMN, "s0,go,s0,1,\"1\"2", "a quoted cell is not closed"},
        {COLUMN, "s0,go,s0,1,\"1,234\"", "the ',' in numbers such as 1,234"},
        {LAST_ROW, "Total,,,,1", "the last row looks like a total"},
        {MODEL, "s0,go,s0,0.0,\"1,5\"", "reward is '1,5', but earlier numbers have '.'"},
        {MODEL, "s0,,s0,1,0", "the action is missing"},
        {MODEL, "s0,go,s0,-1,0", "the probability -1 is negative"},
        {MODEL, "s0,go,caf\xe9,0,0", "this is not UTF-8"},
        {MODEL, "s0,go,s,0,0", "next state 's' has no transitions"},
        {MODEL, "s0,stay,s0,0.5,0", "the probabilities of state s0, action stay"},
    };
    mcsa_stream *random = test_stream(arena, "faults");
    for (size_t trial = 0; trial < 2 * MCSA_COUNT(faults); trial++) {
        MCSA_SCRATCH(scratch);
        size_t f = trial / 2, rows;
        large_file file = write_chain(
            &scratch, random, faults[f].place == LAST_ROW ? ROWS : any_row(random), faults[f].text);
        double *rewards;
        mcsa_model model;
        assert_refused(faults[f].place == MODEL ? load_model(&scratch, file, &model)
                                                : load_rewards(&scratch, file, &rewards, &rows),
                       mcsa_format(&scratch, "line %zu: %s", file.odd_line, faults[f].cause));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_row_arrives_once_and_in_order),
        UNIT(a_fault_at_a_random_line_is_reported_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
