/* Any manuscript gives a message that names it, or statements that can be judged. */
#include "tests/fuzz/fuzzing.h"
#include "typed/search.h"

enum { SMALL = 600, FEW_STEPS = 1000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    MCSA_SCRATCH(arena);
    const char *text = as_text(&arena, bytes, size);
    mcsa_typed_settings settings = {mcsa_source_seeded(1), FEW_STEPS, .effort = 0.001};
    settings.source.workers.threads = 1;
    mcsa_listings found;
    mcsa_typed_claim *claims = NULL;
    size_t count = 0;
    if (!accepted(mcsa_listings_read(&arena, "-", (mcsa_bytes){text, strlen(text)}, &found),
                  "stdin:"))
        return 0;
    for (size_t i = 0; i < found.count; i++)
        if (!accepted(mcsa_add_claims(&arena, &found.listings[i], settings, &count, &claims),
                      "stdin:"))
            return 0;
    if (count == 0 || size > SMALL || claims->statement.last_k > FEW_STEPS ||
        claims->parameter_count > 1)
        return 0;
    if (accepted(mcsa_judge_claim(&arena, claims, settings), "stdin:"))
        REQUIRE(claims->judgement.verdict != MCSA_HOLDS || claims->judgement.resolution > 0);
    return 0;
}
