/* Any table gives finite numbers or a message, and the same in slices as a row at a time. */
#include "io/columns.h"
#include "tests/fuzz/fuzzing.h"

static mcsa_status load(const char *path, const char *name)
{
    MCSA_SCRATCH(arena);
    mcsa_table table, plain;
    size_t column, rows, plain_rows = 0;
    double *values, value;
    MCSA_TRY(mcsa_column_open(&arena, path, name, &table, &column));
    MCSA_TRY(mcsa_column_open(&arena, path, name, &plain, &column));
    REQUIRE(column < table.columns);
    table.threads = 1;
    mcsa_status status = mcsa_columns_load(&arena, &table, 1, &column, &values, &rows);
    for (; mcsa_table_next(&plain) && mcsa_column_number(&plain, column, &value); plain_rows++)
        REQUIRE(plain_rows < rows && isfinite(value) && same_number(value, values[plain_rows]));
    REQUIRE(plain_rows == rows && (rows > 0 || status.code != MCSA_OK));
    if (plain.row.lines.status.code != MCSA_OK)
        REQUIRE(strcmp(status.message, plain.row.lines.status.message) == 0);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = as_file("table.csv", bytes, size);
    accepted(load(path, size % 2 ? "x" : NULL), path);
    return 0;
}
