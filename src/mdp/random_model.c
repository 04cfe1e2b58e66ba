#include "mdp/random_model.h"

static void draw_distribution(mcsa_stream *stream, size_t count, double *probability)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += probability[i] = mcsa_next_uniform(stream);
    for (size_t i = 0; i < count; i++)
        probability[i] /= sum;
}

mcsa_status mcsa_mdp_random(mcsa_arena *arena, mcsa_source source, uint32_t states,
                            uint32_t actions, uint32_t successors, double gamma, mcsa_mdp **mdp)
{
    MCSA_SCRATCH(scratch);
    mcsa_stream *stream = mcsa_stream_open(&scratch, mcsa_source_named(source, "model"), 0, 1);
    double *probability = MCSA_NEW(&scratch, double, successors);
    mcsa_transition *rows =
        mcsa_alloc(&scratch, (size_t)states * actions, successors * sizeof *rows);
    MCSA_TRY(mcsa_arena_status(&scratch));
    size_t count = 0;
    for (uint32_t s = 0; s < states; s++)
        for (uint32_t a = 0; a < actions; a++) {
            draw_distribution(stream, successors, probability);
            for (uint32_t i = 0; i < successors; i++) {
                uint32_t next = (uint32_t)mcsa_next_index(stream, states);
                double reward = mcsa_word_to_signed(mcsa_next_word(stream));
                rows[count++] = (mcsa_transition){s, a, next, probability[i], reward};
            }
        }
    return mcsa_mdp_build(arena, (mcsa_mdp_spec){states, count, rows, .gamma = gamma}, mdp);
}

mcsa_status mcsa_policy_random(mcsa_arena *arena, mcsa_source source, const mcsa_shape *shape,
                               mcsa_policy *policy)
{
    MCSA_TRY(mcsa_policy_uniform(arena, shape, policy));
    MCSA_SCRATCH(scratch);
    mcsa_stream *stream = mcsa_stream_open(&scratch, mcsa_source_named(source, "policy"), 0, 1);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < shape->states; s++)
        draw_distribution(stream, mcsa_action_count(shape, s),
                          policy->probability + shape->first_pair[s]);
    return mcsa_ok();
}
