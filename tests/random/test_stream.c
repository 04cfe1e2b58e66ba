#include "random/law.h"
#include "tests/support/testing.h"

enum { ROWS = 300 };

static double *drawn(mcsa_arena *arena, mcsa_source source, mcsa_law law, size_t paths,
                     size_t chunk)
{
    mcsa_stream *stream = mcsa_stream_open(arena, source, 3, paths);
    double *values = MCSA_NEW(arena, double, ROWS *paths);
    for (size_t row = 0; row < ROWS; row += chunk)
        mcsa_draw(stream, law, mcsa_min(chunk, ROWS - row), values + row * paths);
    return values;
}

TEST(a_path_ignores_its_neighbours_and_the_size_of_each_request)
{
    mcsa_stream *cases = test_stream(arena, "cases");
    for (mcsa_family family = MCSA_NORMAL; family <= MCSA_INDEX; family++) {
        mcsa_law law = {family, 1, 2, 5};
        const double *full = drawn(arena, test_source("paths"), law, MCSA_BLOCK, 1);
        for (size_t trial = 0; trial < 12; trial++) {
            size_t paths = 1 + (trial < 4 ? trial : mcsa_next_index(cases, MCSA_BLOCK));
            size_t chunk = 1 + mcsa_next_index(cases, 40);
            const double *part = drawn(arena, test_source("paths"), law, paths, chunk);
            for (size_t row = 0; row < ROWS; row++)
                assert_memory_equal(part + row * paths, full + row * MCSA_BLOCK,
                                    paths * sizeof *part);
        }
    }
}

static uint64_t first_word(mcsa_arena *arena, mcsa_source source, uint64_t block)
{
    return mcsa_next_word(mcsa_stream_open(arena, source, block, 1));
}

TEST(an_address_replays_and_every_part_of_it_matters)
{
    const char *generators[] = {"sfc64", "mt19937", "ranlxs0"};
    for (size_t g = 0; g < MCSA_COUNT(generators); g++) {
        mcsa_source base = mcsa_source_seeded(7), high = mcsa_source_seeded(7 + (1ULL << 40));
        assert_ok(mcsa_source_use(&base, generators[g]));
        high.rng = base.rng;
        uint64_t words[] = {
            first_word(arena, base, 0),
            first_word(arena, base, 1),
            first_word(arena, high, 0),
            first_word(arena, mcsa_source_numbered(base, 0), 0),
            first_word(arena, mcsa_source_named(base, "ab"), 0),
            first_word(arena, mcsa_source_named(mcsa_source_named(base, "a"), "b"), 0),
        };
        assert_int_equal(first_word(arena, base, 0), words[0]);
        for (size_t i = 0; i < MCSA_COUNT(words); i++)
            for (size_t j = 0; j < i; j++)
                assert_int_not_equal(words[i], words[j]);
    }
}

/* The top bits of a draw in neighbouring blocks, joined by exclusive or, should be uniform. With 63
 * degrees of freedom, a chi-square above 170 has probability 1e-11. */
TEST(neighbouring_blocks_are_unrelated_under_every_generator_on_offer)
{
    enum { BLOCKS = 2048, DRAWS = 8, CELLS = 64, SHIFT = 58 };
    for (const gsl_rng_type **type = gsl_rng_types_setup(); *type; type++) {
        mcsa_source source = test_source("neighbours");
        if (mcsa_source_use(&source, (*type)->name).code != MCSA_OK)
            continue;
        double counts[DRAWS][CELLS] = {{0}}, expected = (double)BLOCKS / CELLS;
        uint64_t before[DRAWS] = {0};
        for (uint64_t block = 0; block < BLOCKS; block++) {
            MCSA_SCRATCH(scratch);
            mcsa_stream *stream = mcsa_stream_open(&scratch, source, block, 1);
            for (size_t d = 0; d < DRAWS; d++) {
                uint64_t word = mcsa_next_word(stream);
                counts[d][(word ^ before[d]) >> SHIFT]++;
                before[d] = word;
            }
        }
        for (size_t d = 0; d < DRAWS; d++) {
            double chi_square = 0;
            for (size_t c = 0; c < CELLS; c++)
                chi_square += (counts[d][c] - expected) * (counts[d][c] - expected) / expected;
            if (chi_square > 170)
                fail_msg("%s: chi-square %g in draw %zu", (*type)->name, chi_square, d);
        }
    }
}

TEST(a_misspelt_or_weak_generator_gets_the_list_of_good_ones)
{
    mcsa_source source = mcsa_source_seeded(1);
    assert_refused(mcsa_source_use(&source, "mt1997"), "mt19937");
    assert_refused(mcsa_source_use(&source, "uni"), "mt19937");
}

TEST(a_word_never_reuses_a_row_that_was_already_taken)
{
    mcsa_stream *mixed = test_stream(arena, "rows"), *plain = test_stream(arena, "rows");
    uint64_t word, words[2];
    mcsa_take_bits(mixed, &(size_t){1});
    mcsa_draw_words(mixed, 1, &word);
    mcsa_draw_words(plain, 2, words);
    assert_true(word == words[1]);
}

TEST(a_stream_can_serve_a_block_from_any_even_path_on)
{
    enum { PATHS = 16 };
    /* One index in four is drawn again, from the path's side sequence. */
    const mcsa_law law = {MCSA_INDEX, 0, 1, 3 << 29};
    mcsa_source source = test_source("parts");
    const double *whole = drawn(arena, source, law, PATHS, ROWS);
    for (source.first_path = 2; source.first_path < PATHS; source.first_path += 2) {
        const double *part = drawn(arena, source, law, 2, ROWS);
        for (size_t row = 0; row < ROWS; row++)
            assert_memory_equal(part + 2 * row, whole + PATHS * row + source.first_path,
                                2 * sizeof *part);
    }
}

TEST(the_default_generator_can_be_chosen_again_and_a_sign_from_another_is_a_sign)
{
    mcsa_source source = test_source("again");
    assert_ok(mcsa_source_use(&source, "mt19937"));
    const double *signs = drawn(arena, source, mcsa_law_of(MCSA_SIGN, 0, 1), 1, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        assert_close(signs[row] * signs[row], 1, 0);
    assert_ok(mcsa_source_use(&source, "sfc64"));
    assert_null(source.rng);
}

TEST(a_request_for_no_values_takes_no_bits)
{
    mcsa_stream *asked = test_stream(arena, "none"), *plain = test_stream(arena, "none");
    mcsa_law normal = mcsa_normal(0, 1);
    assert_close(mcsa_next(asked, normal), mcsa_next(plain, normal), 0);
    mcsa_draw(asked, mcsa_law_of(MCSA_UNIFORM, 0, 1), 0, &(double){0});
    assert_close(mcsa_next(asked, normal), mcsa_next(plain, normal), 0);
}

/* A seed's numbers depend on this, wherever one stream gives both rows and single words. */
TEST(a_single_word_follows_the_128_rows_that_were_made_ahead)
{
    mcsa_stream *mixed = test_stream(arena, "ahead"), *plain = test_stream(arena, "ahead");
    mcsa_next(mixed, mcsa_normal(0, 1));
    for (size_t row = 0; row < 128; row++)
        mcsa_next_word(plain);
    assert_true(mcsa_next_word(mixed) == mcsa_next_word(plain));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_path_ignores_its_neighbours_and_the_size_of_each_request),
        UNIT(an_address_replays_and_every_part_of_it_matters),
        UNIT(neighbouring_blocks_are_unrelated_under_every_generator_on_offer),
        UNIT(a_misspelt_or_weak_generator_gets_the_list_of_good_ones),
        UNIT(a_word_never_reuses_a_row_that_was_already_taken),
        UNIT(a_stream_can_serve_a_block_from_any_even_path_on),
        UNIT(the_default_generator_can_be_chosen_again_and_a_sign_from_another_is_a_sign),
        UNIT(a_request_for_no_values_takes_no_bits),
        UNIT(a_single_word_follows_the_128_rows_that_were_made_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
