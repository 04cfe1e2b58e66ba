#include "random/generator.h"
#include "tests/support/testing.h"

/* The first words of NumPy's sfc64-testset-1.csv, from the three words that its SeedSequence makes
 * of 0xdeadbeaf. SFC64's own seeding sets the counter to 1 and discards 12 words. */
TEST(sfc64_gives_its_published_words)
{
    static const uint64_t published[] = {0xa475f55fbb6bc638, 0xb2d594b6c29d971c, 0x275bc4ece4484fb1,
                                         0x569be72d9b3492fb, 0x89a5bb9b206a670c, 0xd951bfa06afdc3f9,
                                         0x7ee2e1029d52a265, 0x12ef1d4de0cb4d4c};
    uint64_t a = 0x50312a63d516e24a, b = 0x4063bc8bca44dc77, c = 0xb780f022ab4ec9e2, counter = 1;
    while (counter <= 12)
        mcsa_sfc64(&a, &b, &c, counter++);
    for (size_t i = 0; i < MCSA_COUNT(published); i++)
        assert_int_equal(mcsa_sfc64(&a, &b, &c, counter++), published[i]);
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
    const struct CMUnitTest tests[] = {UNIT(sfc64_gives_its_published_words),
                                       UNIT(splitmix_gives_its_published_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
