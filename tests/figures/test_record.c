/* What every figure shares: its keys, columns, time axis, caption and saved files. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "figures/record.h"
#include "tests/support/testing.h"

/* Its result y is the key x, and it has a long column and a short one. */
static mcsa_status make_toy(figure_run *run)
{
    figure_result(run, "y", figure_number(run, "x"));
    figure_result(run, "undefined", NAN);
    figure_add_all(run, "long", 4, (double[]){0.1, INFINITY, NAN, -2});
    figure_add_all(run, "short", 3, (double[]){5, 6, 7});
    return mcsa_ok();
}

static const figure_key toy_keys[] = {
    {"x", FIGURE_REAL, 1, -1e30, 1e30, "any number"},
    {"n", FIGURE_WHOLE, 3, 2, 9, "a count"},
    {"fine", FIGURE_REAL, 0.5, 0.1234567891, 0.9876543219, "limits with many digits"},
    {0},
};

static const figure toy = {.name = "toy",
                           .title = "A toy",
                           .caption = "Of [[n]].",
                           .alt = "Just [[n]].",
                           .keys = toy_keys,
                           .make = make_toy};

static figure_run toy_run(mcsa_arena *arena)
{
    return (figure_run){.figure = &toy, .arena = arena, .source = test_source("toy")};
}

static double uniform(mcsa_stream *stream)
{
    double u;
    mcsa_draw(stream, mcsa_law_of(MCSA_UNIFORM, 0.5, 0.5), 1, &u);
    return u;
}

TEST(a_key_takes_the_last_value_given_before_any_that_is_suggested)
{
    figure_run run = toy_run(arena);
    assert_false(figure_given(&run, "n"));
    assert_int_equal(figure_count(&run, "n"), 3);
    assert_ok(figure_set(&run, "n=9"));
    assert_ok(figure_set(&run, "n=2"));
    figure_suggest(&run, "n", 5);
    figure_suggest(&run, "x", 5);
    assert_int_equal(figure_count(&run, "n"), 2);
    assert_close(figure_number(&run, "x"), 5, 0);
}

TEST(a_refused_value_is_shown_beside_the_range)
{
    figure_run run = toy_run(arena);
    assert_refused(figure_set(&run, "n=2.5"), "n must be a whole number from 2 to 9, not '2.5'");
    assert_refused(figure_set(&run, "fine=1"), "a number from 0.123456789 to 0.987654322, not '1'");
    assert_refused(figure_set(&run, "x="), "not ''");
    assert_refused(figure_set(&run, "fin=1"), "did you mean 'fine'?");
    assert_false(figure_given(&run, "n"));
}

TEST(a_figure_may_take_twenty_billion_steps)
{
    figure_run run = toy_run(arena);
    assert_ok(figure_afford(&run, 2e10));
    assert_refused(figure_afford(&run, 2e10 + 1), "the limit is 2e+10");
    assert_refused(figure_afford(&run, 3.14e10), "toy would simulate 3.1e+10 steps");
}

TEST(columns_keep_what_is_added_in_any_order)
{
    enum { COLUMNS = 3, ROUNDS = 200, MOST = 6 };
    static const char *const names[COLUMNS] = {"a", "ab", "b"};
    double expected[COLUMNS][ROUNDS * MOST];
    size_t counts[COLUMNS] = {0};
    mcsa_stream *stream = test_stream(arena, "columns");
    figure_run run = toy_run(arena);
    for (size_t c = 0; c < COLUMNS; c++)
        figure_add_all(&run, names[c], 0, expected[c]);
    for (int round = 0; round < ROUNDS; round++) {
        size_t c = (size_t)(COLUMNS * uniform(stream)), count = (size_t)(MOST * uniform(stream));
        double *added = expected[c] + counts[c];
        mcsa_draw(stream, mcsa_normal(0, 1), count, added);
        figure_add_all(&run, names[c], count, added);
        counts[c] += count;
    }
    assert_ok(mcsa_arena_status(arena));
    assert_int_equal(run.column_count, COLUMNS);
    for (size_t c = 0; c < COLUMNS; c++) {
        assert_string_equal(run.columns[c].name, names[c]);
        assert_int_equal(run.columns[c].count, counts[c]);
        assert_memory_equal(run.columns[c].values, expected[c], counts[c] * sizeof(double));
    }
}

TEST(times_rise_from_one_to_the_last_by_even_factors)
{
    mcsa_stream *stream = test_stream(arena, "times");
    for (int round = 0; round < 100; round++) {
        figure_run run = toy_run(arena);
        uint64_t last = (uint64_t)pow(1e8, uniform(stream));
        size_t most = 2 + (size_t)((FIGURE_MOST_TIMES - 1) * uniform(stream));
        figure_times times = figure_add_times(&run, "k", last, most);
        double factor = pow((double)last, 1 / (double)(most - 1));
        assert_in_range(times.count, 1, most);
        assert_int_equal(run.columns[0].count, times.count);
        assert_int_equal(times.k[0], 1);
        assert_int_equal(times.k[times.count - 1], last);
        for (size_t t = 1; t < times.count; t++) {
            /* Each time is within a half of its place on the scale. */
            double farthest = factor * ((double)times.k[t - 1] + 0.5) + 0.5;
            assert_in_range(times.k[t], times.k[t - 1] + 1, (uint64_t)farthest);
        }
    }
}

static const char *caption_of(const json_t *record)
{
    return json_string_value(json_object_get(record, "caption"));
}

static const char *filled_in(mcsa_arena *arena, const char *caption, double x)
{
    json_t *record;
    figure_run run = toy_run(arena);
    run.caption = caption;
    figure_suggest(&run, "x", x);
    assert_ok(figure_simulate(&run, &record));
    return caption_of(record);
}

TEST(a_caption_has_keys_to_seven_digits_and_results_to_three_or_whole)
{
    static const struct {
        double x;
        const char *key_and_result;
    } cases[] = {
        {0.123456789, "0.1234568 0.123"},
        {99.44, "99.44 99.4"},
        {100.5, "100.5 101"},
        {-1234.5, "-1234.5 -1235"},
        {9999, "9999 9999"},
        {12345.5, "12345.5 12,346"},
        {123456, "123,456 123,456"},
        {9876543, "9,876,543 9,876,543"},
        {9999999.6, "1e+07 1e+07"},
        {12345678, "1.234568e+07 1.23e+07"},
        {-12345678, "-1.234568e+07 -1.23e+07"},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_string_equal(filled_in(arena, "[[x]] [[y]]", cases[i].x), cases[i].key_and_result);
    assert_string_equal(filled_in(arena, "[[undefined]] [[unknown]]", 1), "? ?");
}

TEST(a_number_is_typeset_between_dollars_only)
{
    const char *caption = "$[[y]]$ [[y]] $a$ $b=[[y]]$";
    assert_string_equal(filled_in(arena, caption, 12000), "$12{,}000$ 12,000 $a$ $b=12{,}000$");
    assert_string_equal(filled_in(arena, "$[[y]]$ [[y]]", 2.5e-12),
                        "$2.5 \\times 10^{-12}$ 2.5e-12");
    assert_string_equal(filled_in(arena, "$[[y]]$", -3e8), "$-3 \\times 10^{8}$");
}

static void remove_path(void *path)
{
    remove(path);
}

/* The toy's stem in a new folder. The folder and its files go with the arena. */
static const char *scratch_stem(mcsa_arena *arena)
{
    char *folder = mkdtemp((char *)mcsa_format(arena, "%s/figure-XXXXXX", P_tmpdir));
    assert_non_null(mcsa_adopt(arena, folder, remove_path));
    static const char *const files[] = {"toy.csv", "toy.json", "_toy.qmd"};
    for (size_t i = 0; i < MCSA_COUNT(files); i++)
        mcsa_adopt(arena, (char *)mcsa_format(arena, "%s/%s", folder, files[i]), remove_path);
    return mcsa_format(arena, "%s/toy", folder);
}

static void assert_holds(const char *path, const char *expected)
{
    char text[200] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
}

static mcsa_status save_and_load(mcsa_arena *arena, double *answer)
{
    json_t *record, *loaded;
    figure_run run = toy_run(arena);
    const char *stem = scratch_stem(arena);
    MCSA_TRY(figure_simulate(&run, &record));
    MCSA_TRY(figure_save(&run, record, &(house_style){.label = "figs"}, stem, "png"));
    assert_holds(mcsa_format(arena, "%s.csv", stem), "long,short\n0.1,5\n,6\n,7\n-2,\n");
    assert_holds(figure_include_path(arena, stem),
                 "![Of 3.](toy.png){#fig-figs fig-alt=\"Just 3.\"}\n");
    MCSA_TRY(figure_load(arena, stem, &loaded));
    assert_true(json_equal(loaded, record));
    *answer = 1;
    return mcsa_ok();
}

TEST(a_run_is_saved_whole_unless_memory_runs_out)
{
    double answer;
    assert_ok(save_and_load(arena, &answer));
    assert_survives_lack_of_memory(save_and_load);
}

TEST(a_reference_is_changed_wherever_it_stands_whole)
{
    json_auto_t *record =
        json_pack("{ss}", "caption", "Eq 2.10, Eq 2.1a, Eq 2.1.3, Eq 2.1 b, Eq 2.1.");
    assert_refused(house_style_cite(record, "Eq 2=x"), "does not mention 'Eq 2'");
    assert_refused(house_style_cite(record, "=x"), "OLD=NEW");
    assert_ok(house_style_cite(record, "Eq 2.1=Eq 2.1=y"));
    assert_string_equal(caption_of(record), "Eq 2.10, Eq 2.1a, Eq 2.1.3, Eq 2.1=y b, Eq 2.1=y.");
}

TEST(a_label_has_letters_digits_hyphens_and_underscores)
{
    house_style style = {0};
    assert_refused(house_style_read_label(&style, ""), "--label");
    assert_refused(house_style_read_label(&style, "a b"), "--label");
    assert_ok(house_style_read_label(&style, "Fig_2-a"));
    assert_string_equal(style.label, "Fig_2-a");
}

TEST(there_is_room_for_six_colours_and_sixteen_titles)
{
    house_style style = {0};
    assert_ok(house_style_read_colours(&style, "000001,#00000a 0000B0, #000004,000005,fF0006"));
    assert_memory_equal(style.colours, ((unsigned[]){1, 0xa, 0xb0, 4, 5, 0xff0006}),
                        sizeof style.colours);
    const figure crowded = {.name = "crowded", .panels = 20};
    for (int panel = 0; panel < 16; panel++)
        assert_ok(house_style_add_title(&style, &crowded, "a"));
    assert_refused(house_style_add_title(&style, &crowded, "a"), "has 16");
}

TEST(a_colour_has_six_digits_and_then_a_separator)
{
    assert_refused(house_style_read_colours(&(house_style){0}, "#123456;#654321"), "--colours");
    assert_refused(house_style_read_colours(&(house_style){0}, "#123,56"), "--colours");
}

TEST(the_drawing_is_given_only_the_chosen_titles_and_colours)
{
    char text[200] = "";
    house_style style = {.title_count = 1, .titles = {"a"}, .colour_count = 1, .colours = {0xb}};
    FILE *script = fmemopen(text, sizeof text, "w");
    assert_non_null(script);
    house_style_write(arena, &style, script);
    fclose(script);
    assert_non_null(strstr(text, "TITLE[1] = "));
    assert_non_null(strstr(text, "COLOUR[1] = 0x00000b"));
    assert_null(strstr(text, "[2]"));
}

static const figure *starved;

/* Every count at its least. The answer is the sum of all the data that is defined. */
static mcsa_status simulate_briefly(mcsa_arena *arena, double *answer)
{
    json_t *record;
    figure_run run = {.figure = starved, .arena = arena, .source = test_source("starved")};
    run.source.workers.threads = 1;
    for (const figure_key *key = starved->keys; key->name; key++)
        if (key->kind == FIGURE_WHOLE)
            figure_suggest(&run, key->name, key->least);
    MCSA_TRY(figure_simulate(&run, &record));
    for (const figure_column *each = run.columns; each < run.columns + run.column_count; each++)
        for (size_t row = 0; row < each->count; row++)
            *answer += isfinite(each->values[row]) ? each->values[row] : 0;
    return mcsa_ok();
}

TEST(a_figure_is_right_or_says_that_memory_ran_out)
{
    for (const figure *const *each = figure_registry; (starved = *each); each++)
        /* These two read their grid from beside the installed program. */
        if (strcmp(starved->name, "epsilon-cost") != 0 &&
            strcmp(starved->name, "mc-basic-grid") != 0)
            assert_survives_lack_of_memory(simulate_briefly);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_key_takes_the_last_value_given_before_any_that_is_suggested),
        UNIT(a_refused_value_is_shown_beside_the_range),
        UNIT(a_figure_may_take_twenty_billion_steps),
        UNIT(columns_keep_what_is_added_in_any_order),
        UNIT(times_rise_from_one_to_the_last_by_even_factors),
        UNIT(a_caption_has_keys_to_seven_digits_and_results_to_three_or_whole),
        UNIT(a_number_is_typeset_between_dollars_only),
        UNIT(a_run_is_saved_whole_unless_memory_runs_out),
        UNIT(a_reference_is_changed_wherever_it_stands_whole),
        UNIT(a_label_has_letters_digits_hyphens_and_underscores),
        UNIT(there_is_room_for_six_colours_and_sixteen_titles),
        UNIT(a_colour_has_six_digits_and_then_a_separator),
        UNIT(the_drawing_is_given_only_the_chosen_titles_and_colours),
        UNIT(a_figure_is_right_or_says_that_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
