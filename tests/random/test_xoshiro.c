#include "random/xoshiro.h"
#include "tests/support/testing.h"

/* The reference implementation's output from the state (1, 2, 3, 4), as listed in the tests of
 * the rand_xoshiro crate. */
TEST(xoshiro_gives_its_published_words)
{
    static const uint64_t published[] = {
        41943041U,
        58720359U,
        3588806011781223U,
        3591011842654386U,
        9228616714210784205U,
        9973669472204895162U,
        14011001112246962877U,
        12406186145184390807U,
        15849039046786891736U,
        10450023813501588000U,
    };
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (size_t i = 0; i < MCSA_COUNT(published); i++)
        assert_int_equal(mcsa_xoshiro(&a, &b, &c, &d), published[i]);
}

/* From the seed 1234567, as listed by Rosetta Code. */
TEST(splitmix_gives_its_published_words)
{
    static const uint64_t published[] = {6457827717110365317U, 3203168211198807973U,
                                         9817491932198370423U, 4593380528125082431U,
                                         16408922859458223821U};
    uint64_t counter = 1234567;
    for (size_t i = 0; i < MCSA_COUNT(published); i++)
        assert_int_equal(mcsa_splitmix(&counter), published[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(xoshiro_gives_its_published_words),
                                       UNIT(splitmix_gives_its_published_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
