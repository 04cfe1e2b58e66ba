/* Any table gives finite numbers or a message. */
#include "io/columns.h"
#include "tests/fuzz/fuzzing.h"

static mcsa_status load(const char *path, const char *name)
{
    MCSA_SCRATCH(arena);
    mcsa_table table;
    size_t column, rows;
    double *values;
    MCSA_TRY(mcsa_column_open(&arena, path, name, &table, &column));
    REQUIRE(column < table.columns);
    MCSA_TRY(mcsa_columns_load(&arena, &table, 1, &column, &values, &rows));
    REQUIRE(rows > 0);
    for (size_t row = 0; row < rows; row++)
        REQUIRE(isfinite(values[row]));
    return mcsa_ok();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = as_file("table.csv", bytes, size);
    accepted(load(path, size % 2 ? "x" : NULL), path);
    return 0;
}
