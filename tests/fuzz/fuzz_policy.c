/* Any file gives a distribution in every state, or a message. */
#include "io/policy_file.h"
#include "tests/fuzz/fuzzing.h"

static const mcsa_model *small_model(void)
{
    static const char text[] = "state,action,next_state,probability,reward\n"
                               "0,0,1,1,0\n0,go,2,1,0\n1,go,2,1,0\n2\n";
    static const double gamma = 0.5;
    static mcsa_arena arena;
    static mcsa_model model;
    if (!model.mdp)
        REQUIRE(mcsa_model_load(&arena, as_file("model.csv", text, strlen(text)),
                                (mcsa_model_options){.gamma = &gamma}, &model)
                    .code == MCSA_OK);
    return &model;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    MCSA_SCRATCH(arena);
    const char *path = as_file("policy.csv", bytes, size);
    mcsa_policy policy;
    if (accepted(mcsa_policy_load(&arena, path, small_model(), &policy), path)) {
        const double *p = policy.probability;
        REQUIRE(p[0] >= 0 && p[1] >= 0 && mcsa_sums_to_one(p[0] + p[1]) && p[2] == 1);
    }
    return 0;
}
