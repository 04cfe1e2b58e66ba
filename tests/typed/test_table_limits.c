/* Which entry of a table decides a verdict by theorem. A picture of the claim is of that entry. */
#include "tests/support/testing.h"
#include "typed/report.h"

/* The three entries tend to the numbers of their states. */
static const char LEARNER[] = "model \"tests/typed/proofs/models/line.csv\" gamma 0.5\n"
                              "s ~ start()\n"
                              "V[1] = per_state(0)\n"
                              "V[k+1](s) = V(s) + (s - V(s))/k\n";

static size_t deciding_entry(const char *statement)
{
    MCSA_SCRATCH(scratch);
    mcsa_typed_settings settings = {test_source("entries"), 10, 1, .theorems = true,
                                    .without_sampling = true};
    const char *text =
        mcsa_format(&scratch, "```mcsa\n%s%s almost surely\n```\n", LEARNER, statement);
    mcsa_listings blocks;
    mcsa_typed_claim *claim = NULL;
    size_t count = 0;
    assert_ok(mcsa_listings_read(&scratch, "a.md", (mcsa_bytes){text, strlen(text)}, &blocks));
    assert_ok(mcsa_add_claims(&scratch, blocks.listings, settings, &count, &claim));
    assert_ok(mcsa_judge_claim(&scratch, claim, settings));
    assert_int_equal(claim->judgement.verdict, claim->statement.recorded);
    return claim->judgement.entry;
}

TEST(if_all_hold_it_is_the_first_of_the_largest)
{
    assert_int_equal(deciding_entry("claim V converges"), 2);
    assert_int_equal(deciding_entry("claim -V converges"), 2);
    assert_int_equal(deciding_entry("claim V - 4 converges"), 0);
    assert_int_equal(deciding_entry("claim min(V, 1.5) converges"), 1);
}

TEST(otherwise_it_is_one_that_fails)
{
    assert_int_equal(deciding_entry("refute 10*abs(V - 2) -> 10"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(if_all_hold_it_is_the_first_of_the_largest),
                                       UNIT(otherwise_it_is_one_that_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
