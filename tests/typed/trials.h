/* Trials and exact means, from the lines of a block with one statement. */
#ifndef TESTS_TYPED_TRIALS_H
#define TESTS_TYPED_TRIALS_H

#include "tests/support/flint_blocks.h"
#include "tests/support/testing.h"
#include "typed/exact/exact.h"

static inline mcsa_trial trial_of(mcsa_arena *arena, const char *text, bool exact)
{
    mcsa_listings file;
    mcsa_instance *instance;
    assert_ok(mcsa_listings_read(arena, "a.mcsa", (mcsa_bytes){(char *)text, strlen(text)}, &file));
    assert_ok((exact ? mcsa_instance_read_exactly : mcsa_instance_read)(arena, file.listings, NULL,
                                                                        &instance));
    mcsa_trial trial = {arena, .statement = *instance->statements,
                        .settings = {test_source(text), .effort = 1}};
    assert_ok(mcsa_isolate(arena, instance->system, &trial.statement, &trial.system));
    return trial;
}

static inline mcsa_trial paired_trial(mcsa_arena *arena, const char *exact, const char *simulated)
{
    mcsa_trial trial = trial_of(arena, simulated, false);
    trial.exact = MCSA_NEW(arena, mcsa_trial, 1);
    *trial.exact = trial_of(arena, exact, true);
    return trial;
}

/* A question for an oracle: the mean of f, at steps 1 to last_k, with an ample budget. */
typedef struct {
    const mcsa_system *system;
    mcsa_exact_means means;
} question;

static inline question question_of(mcsa_arena *arena, const char *block, const char *f,
                                   uint64_t last_k)
{
    const char *text = mcsa_format(arena, "%s\nclaim E[%s] = 0 at k = 1\n", block, f);
    mcsa_trial trial = trial_of(arena, text, true);
    return (question){trial.system,
                      {1, {trial.statement.subject}, 1, last_k, MCSA_PRECISION, .budget = 1e8}};
}

static inline mcsa_exact_means answer(mcsa_arena *arena, question q,
                                      mcsa_status (*oracle)(const mcsa_system *,
                                                            mcsa_exact_means *))
{
    q.means.values = mcsa_reals(arena, q.means.last_k - q.means.first_k + 1);
    assert_ok(oracle(q.system, &q.means));
    return q.means;
}

static inline double mean_at(mcsa_exact_means means, uint64_t k)
{
    assert_in_range(k, means.first_k, means.reached);
    return mcsa_real_midpoint(mcsa_means_at(&means, k));
}

/* The text once for each number from 1 to `count`, which takes the place of every @. */
static inline const char *repeated(mcsa_arena *arena, const char *text, int count)
{
    char *whole;
    size_t size;
    FILE *out = open_memstream(&whole, &size);
    for (int i = 1; i <= count; i++)
        for (const char *c = text; *c; c++)
            *c == '@' ? fprintf(out, "%d", i) : fputc(*c, out);
    assert_int_equal(fclose(out), 0);
    return mcsa_adopt(arena, whole, free);
}

#endif
