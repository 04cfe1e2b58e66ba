/* What the theorems may spend, what they charge for it, and how many regions a range may have. */
#include <stdlib.h>
#include <unistd.h>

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

/* With no theorem left to ask, all the work is in reading the block. */
TEST(a_block_is_too_large_just_if_it_overspends)
{
    const mcsa_typed_claim *claim = claim_of(arena, SUM "claim always sum(w)^3 == 0\n");
    mcsa_typed_settings settings = with_effort(1);
    settings.first_theorem = SIZE_MAX;
    mcsa_judgement judgement;
    assert_ok(mcsa_judge_as_written(claim, claim->values, settings, &judgement));
    double work = judgement.cost / MCSA_COST_OF_WORK;
    for (int spare = -1; spare <= 1; spare += 2) {
        settings.effort = (work + spare / 2.0) / BUDGET;
        assert_ok(mcsa_judge_as_written(claim, claim->values, settings, &judgement));
        assert_int_equal(judgement.too_large, spare < 0);
    }
}

#define STAY                                                                                       \
    "model \"tests/typed/proofs/models/stay.csv\" gamma 0.5\n"                                     \
    "s[1] ~ start()\na ~ action(uniform_policy, s)\nr, next, done ~ move(s, a)\ns[k+1] = next\n"

TEST(a_block_with_a_model_has_one_budget_for_all_its_work)
{
    const mcsa_typed_claim *claim = claim_of(arena, STAY "claim always r <= 1\n");
    double effort = work_of(claim) / MODEL_BUDGET;
    mcsa_judgement enough = judged(claim, effort * (1 + 1e-9));
    assert_int_equal(enough.verdict, MCSA_HOLDS);
    assert_false(enough.too_large);
    assert_too_large(judged(claim, effort * (1 - 1e-6)));
}

/* Twelve squarings make a tree of 2^13 nodes, and a step has three outcomes. */
TEST(bounding_the_rounding_of_a_formula_is_charged_by_its_tree)
{
    const char *block = STAY "x0 = r\n";
    for (int i = 0; i < 12; i++)
        block = mcsa_format(arena, "%sx%d = x%d*x%d\n", block, i + 1, i, i);
    mcsa_judgement judgement =
        judged(claim_of(arena, mcsa_format(arena, "%sclaim E[x12] -> 1\n", block)), 1);
    assert_int_equal(judgement.verdict, MCSA_REFUTED);
    assert_close(judgement.cost / MCSA_COST_OF_WORK / (3 * 8192), 1.4, 0.5);
}

/* Every action ends the episode, and every state is a start. Taken apart, as they are when the
 * next state is a formula, the moves number 16^3, and not 16^2. */
TEST(the_ends_of_episodes_are_taken_together)
{
    char path[] = "/tmp/mcsa-test-XXXXXX.csv";
    FILE *model = fdopen(mkstemps(path, 4), "w");
    assert_non_null(model);
    fputs("state,action,next_state,reward,probability\n", model);
    for (int pair = 0; pair < 16 * 16; pair++)
        fprintf(model, "%d,%d,99,0,1\n", pair / 16, pair % 16);
    fputs("99,,,,\n", model);
    assert_int_equal(fclose(model), 0);
    static const char block[] = "model \"%s\" gamma 0.5\n%ss[1] ~ start()\na ~ action(%s, s)\n"
                                "r, next, done ~ move(s, a)\ns[k+1] = %s\n"
                                "claim s == 0 infinitely often\n";
    static const char *const ways[][2] = {
        {"", "uniform_policy"},
        {"n[1] = per_state(1)\nn[k+1](s) = n(s) + 1\n", "epsilon_greedy(q_star, 1/n(s))"}};
    for (size_t i = 0; i < MCSA_COUNT(ways); i++) {
        const char *together = mcsa_format(arena, block, path, ways[i][0], ways[i][1], "next");
        const char *apart = mcsa_format(arena, block, path, ways[i][0], ways[i][1], "abs(next)");
        assert_true(work_of(claim_of(arena, together)) < work_of(claim_of(arena, apart)) / 5);
    }
    assert_int_equal(unlink(path), 0);
}

TEST(a_refuted_table_names_an_entry_that_is_off)
{
    const char *block = STAY "V[1] = per_state(0)\nV[k+1](s) = V(s) + (s - V(s))/2\n"
                             "claim V -> per_state(1) almost surely\n";
    mcsa_judgement judgement = judged(claim_of(arena, block), 1);
    assert_int_equal(judgement.verdict, MCSA_REFUTED);
    assert_int_equal(judgement.entry, 1);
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

TEST(a_listed_parameter_has_no_part_in_a_region)
{
    const mcsa_typed_claim *claim =
        claim_of(arena, "for a in 1, 2\nfor b in 3 .. 4\nclaim always a < b\n");
    mcsa_partition partition;
    assert_ok(mcsa_judge_ranges(arena, claim, (double[]){1, 0}, with_effort(1), &partition));
    assert_int_equal(partition.count, 3);
    assert_null(partition.regions[1].low_text[0]);
    assert_string_equal(partition.regions[1].low_text[1], "3");
    assert_string_equal(partition.regions[1].high_text[1], "4");
}

static const mcsa_typed_claim *scarce;

static mcsa_status decide_one_range(mcsa_arena *arena, double *regions)
{
    mcsa_partition partition;
    MCSA_TRY(mcsa_judge_ranges(arena, scarce, scarce->values, with_effort(1), &partition));
    *regions = (double)partition.count;
    return mcsa_arena_status(arena);
}

static mcsa_status decide_on_model(mcsa_arena *arena, double *verdict)
{
    mcsa_judgement judgement;
    MCSA_TRY(mcsa_judge_as_written(scarce, scarce->values, with_effort(1), &judgement));
    *verdict = judgement.verdict;
    return mcsa_arena_status(arena);
}

TEST(a_range_and_a_model_survive_a_lack_of_memory)
{
    scarce = claim_of(arena, "for c in 0 .. 1\nclaim always c <= 1\n");
    assert_survives_lack_of_memory(decide_one_range);
    scarce = claim_of(arena, STAY "claim always r <= 1\n");
    assert_survives_lack_of_memory(decide_on_model);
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
        UNIT(a_block_is_too_large_just_if_it_overspends),
        UNIT(a_block_with_a_model_has_one_budget_for_all_its_work),
        UNIT(bounding_the_rounding_of_a_formula_is_charged_by_its_tree),
        UNIT(the_ends_of_episodes_are_taken_together),
        UNIT(a_refuted_table_names_an_entry_that_is_off),
        UNIT(the_regions_of_the_ranges_share_twelve_budgets),
        UNIT(there_may_be_243_regions_but_not_297),
        UNIT(a_listed_parameter_has_no_part_in_a_region),
        UNIT(a_range_and_a_model_survive_a_lack_of_memory),
        UNIT(dividing_by_an_equation_is_charged_by_the_terms_of_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
