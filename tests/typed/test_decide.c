/* What the theorems may spend, what they charge for it, and how many regions a range may have. */
#include "tests/support/testing.h"
#include "typed/search.h"

/* In units of the algebra's work, at effort 1. */
static const double BUDGET = 1.5e6, MODEL_BUDGET = 5e6;

static mcsa_typed_settings with_effort(double effort)
{
    return (mcsa_typed_settings){test_source("decide"), 10, effort, .theorems = true,
                                 .without_sampling = true};
}

static const mcsa_typed_claim *claim_of(mcsa_arena *arena, const char *text)
{
    mcsa_listings file;
    mcsa_typed_claim *claims = NULL;
    size_t count = 0;
    assert_ok(mcsa_listings_read(arena, "a.mcsa", (mcsa_bytes){(char *)text, strlen(text)}, &file));
    assert_ok(mcsa_add_claims(arena, file.listings, with_effort(1), &count, &claims));
    return claims;
}

static mcsa_judgement judged(const mcsa_typed_claim *claim, double effort)
{
    mcsa_judgement judgement;
    assert_ok(mcsa_judge_as_written(claim, claim->values, with_effort(effort), &judgement));
    return judgement;
}

static double work_of(const mcsa_typed_claim *claim)
{
    mcsa_judgement judgement = judged(claim, 1);
    assert_int_equal(judgement.verdict, MCSA_HOLDS);
    assert_false(judgement.too_large);
    return judgement.cost / MCSA_COST_OF_WORK;
}

static void assert_too_large(mcsa_judgement judgement)
{
    assert_int_equal(judgement.verdict, MCSA_INCONCLUSIVE);
    assert_true(judgement.too_large);
}

#define SUM "x[1] ~ normal(0, 1)\nx[k+1] = x\nw[1] = [x, -x, 0, 0]\nw[k+1] = 2*w\n"

/* The first theorem decides this one. Reading the block is charged too, but has its own budget. */
TEST(a_theorem_has_a_whole_budget_and_is_charged_for_what_it_uses)
{
    const mcsa_typed_claim *claim = claim_of(arena, SUM "claim always sum(w)^8 == 0\n");
    double effort = work_of(claim) / BUDGET;
    assert_int_equal(judged(claim, effort * (1 - 1e-6)).verdict, MCSA_HOLDS);
    assert_too_large(judged(claim, effort * 0.55));
}

TEST(a_block_with_a_model_has_one_budget_for_all_its_work)
{
    const mcsa_typed_claim *claim =
        claim_of(arena, "model \"tests/typed/proofs/models/stay.csv\" gamma 0.5\ns[1] ~ start()\na "
                        "~ action(uniform_policy, s)\n"
                        "r, next, done ~ move(s, a)\ns[k+1] = next\nclaim always r <= 1\n");
    double effort = work_of(claim) / MODEL_BUDGET;
    mcsa_judgement enough = judged(claim, effort * (1 + 1e-9));
    assert_int_equal(enough.verdict, MCSA_HOLDS);
    assert_false(enough.too_large);
    assert_too_large(judged(claim, effort * (1 - 1e-6)));
}

static size_t count_regions(const mcsa_typed_claim *claim, double effort)
{
    MCSA_SCRATCH(scratch);
    mcsa_partition partition;
    assert_ok(mcsa_judge_ranges(&scratch, claim, claim->values, with_effort(effort), &partition));
    return partition.count;
}

#define THREE_RANGES "for a in 0 .. 1\nfor b in 0 .. 1\nfor c in 0 .. 1\n"

/* Each range has two ends and an inside, and here each of the 27 regions needs the same argument.
 */
TEST(the_regions_of_the_ranges_share_twelve_budgets)
{
    const mcsa_typed_claim *claim =
        claim_of(arena, THREE_RANGES SUM "claim always sum(w)^6 == 0\n");
    double effort = 27 * work_of(claim) / (12 * BUDGET);
    assert_int_equal(count_regions(claim, effort * 1.03), 27);
    assert_int_equal(count_regions(claim, effort * 0.97), 0);
}

/* The last range is cut at 1, 2, ..., so it has 9 pieces, or 11. */
TEST(there_may_be_243_regions_but_not_297)
{
    static const char block[] = THREE_RANGES "for d in 0 .. %d\n"
                                             "claim k*((d - 1)*(d - 2)*(d - 3)*(d - 4)) -> 0\n";
    assert_int_equal(count_regions(claim_of(arena, mcsa_format(arena, block, 4)), 1), 243);
    assert_int_equal(count_regions(claim_of(arena, mcsa_format(arena, block, 5)), 1), 0);
}

static const mcsa_typed_claim *one_range;

static mcsa_status decide_one_range(mcsa_arena *arena, double *regions)
{
    mcsa_partition partition;
    MCSA_TRY(mcsa_judge_ranges(arena, one_range, one_range->values, with_effort(1), &partition));
    *regions = (double)partition.count;
    return mcsa_arena_status(arena);
}

TEST(a_range_survives_a_lack_of_memory)
{
    one_range = claim_of(arena, "for c in 0 .. 1\nclaim always c <= 1\n");
    assert_survives_lack_of_memory(decide_one_range);
}

/* The power has 792 terms, and so has its next value. The rest of the work is slight. */
TEST(dividing_by_an_equation_is_charged_by_the_terms_of_both)
{
    const char *block = "w[1] = zeros(6)\nw[k+1] = 2*w\nclaim always sum(w)^7 == 0\n";
    mcsa_judgement judgement = judged(claim_of(arena, block), 10);
    assert_close(judgement.cost / MCSA_COST_OF_WORK / (792 * 792), 10.5, 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_theorem_has_a_whole_budget_and_is_charged_for_what_it_uses),
        UNIT(a_block_with_a_model_has_one_budget_for_all_its_work),
        UNIT(the_regions_of_the_ranges_share_twelve_budgets),
        UNIT(there_may_be_243_regions_but_not_297),
        UNIT(a_range_survives_a_lack_of_memory),
        UNIT(dividing_by_an_equation_is_charged_by_the_terms_of_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
