#include <math.h>
#include <stdlib.h>

#include "io/sheet.h"
#include "tests/support/testing.h"

static const char *as_csv(mcsa_arena *arena, mcsa_sheet sheet)
{
    char *text;
    FILE *out = open_memstream(&text, &(size_t){0});
    mcsa_sheet_write_header(out, sheet);
    mcsa_sheet_write_rows(out, sheet);
    fclose(out);
    return mcsa_adopt(arena, text, free);
}

TEST(labels_stay_text_and_numbers_keep_their_digits)
{
    const char *labels[] = {"=1+1", "-2", "a,\"b\"", NULL};
    const double values[] = {0.1, 0.1 + 0.2, -0.0, NAN};
    const mcsa_column columns[] = {{"label", .texts = labels}, {"value", .numbers = values}};
    assert_string_equal(as_csv(arena, (mcsa_sheet){4, 2, columns}),
                        "label,value\n'=1+1,0.1\n-2,0.30000000000000004\n\"a,\"\"b\"\"\",0\n,\n");
}

TEST(the_guard_on_a_label_can_be_undone)
{
    mcsa_stream *cases = test_stream(arena, "labels");
    for (int trial = 0; trial < 500; trial++) {
        char label[5] = {0};
        for (size_t i = mcsa_next_index(cases, sizeof label); i-- > 0;)
            label[i] = "'=+-@1a "[mcsa_next_index(cases, 8)];
        const char *line = as_csv(arena, (mcsa_sheet){0, 1, &(mcsa_column){.name = label}});
        assert_null(strchr("=@", line[0]));
        assert_string_equal(
            mcsa_cell_unguarded(mcsa_format(arena, "%.*s", (int)strlen(line) - 1, line)), label);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(labels_stay_text_and_numbers_keep_their_digits),
                                       UNIT(the_guard_on_a_label_can_be_undone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
