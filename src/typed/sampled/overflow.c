/* Large early steps can overflow a recursion that would have come back, and a path can be lost to
 * 0/0 without ever being large. Neither is a blow-up. */
#include "typed/sampled/sampled.h"

/* The start is larger than k, so that w^2/k still outgrows w; and its square is finite. */
mcsa_status mcsa_explodes_for_good(const mcsa_trial *trial, const mcsa_system *system, node_id f,
                                   bool *explodes, double *cost)
{
    static const double FAR_OUT = 1e120, LATE = 1e100;
    enum { STEPS = 1000 };
    *explodes = !system->model; /* a model's states cannot be moved */
    if (!*explodes)
        return mcsa_ok();
    mcsa_system *moved;
    MCSA_TRY(mcsa_system_extract(trial->arena, system, 1, &f, &moved));
    formula_graph *graph = moved->graph;
    node_id k = mcsa_node_name(graph, OP_K, 0);
    formula_copier later = mcsa_copier_open(trial->arena, graph, graph);
    MCSA_TRY(mcsa_arena_status(trial->arena));
    mcsa_copy_as(&later, k, mcsa_node_constant(graph, LATE));
    for (size_t i = 0; i < moved->state_count; i++) {
        moved->states[i].start = mcsa_node_constant(graph, FAR_OUT * (double)(i + 1));
        moved->states[i].next = mcsa_copy(&later, moved->states[i].next);
    }
    for (size_t j = 0; j < moved->draw_count; j++)
        moved->draws[j].chance = mcsa_copy(&later, moved->draws[j].chance);
    mcsa_channel channel = {MCSA_WINDOW_END, mcsa_copy(&later, f)};
    mcsa_sample sample;
    MCSA_TRY(mcsa_take_sample(trial, moved, 1, &channel, MCSA_PATH_MULTIPLE, STEPS, &sample, cost));
    mcsa_windowed values = sample.channels[0];
    for (size_t p = 0; p < values.paths; p++) {
        double first = fabs(mcsa_window_row(values, 0)[p]);
        *explodes &=
            isfinite(first) && !(fabs(mcsa_window_row(values, values.windows - 1)[p]) <= 2 * first);
    }
    return mcsa_ok();
}

mcsa_status mcsa_size_when_lost(const mcsa_trial *trial, const mcsa_system *system, node_id f,
                                uint64_t paths, uint64_t last_k, double *size, double *cost)
{
    mcsa_system *watched;
    MCSA_TRY(mcsa_system_extract(trial->arena, system, 1, &f, &watched));
    formula_graph *graph = watched->graph;
    size_t kept = mcsa_add_state(watched, ZERO);
    node_id finite = mcsa_node(graph, OP_EQUAL, mcsa_node_scaled(graph, 0, f), ZERO);
    watched->states[kept].next = mcsa_node_if(graph, finite, f, mcsa_state_node(watched, kept));
    mcsa_channel channels[] = {{MCSA_WINDOW_END, f}, {MCSA_WINDOW_END, watched->states[kept].next}};
    mcsa_sample sample;
    MCSA_TRY(mcsa_take_sample(trial, watched, 2, channels, paths, last_k, &sample, cost));
    size_t last = sample.channels[0].windows - 1;
    *size = 0;
    for (size_t p = 0; p < paths; p++)
        if (!isfinite(mcsa_window_row(sample.channels[0], last)[p]))
            *size = fmax(*size, fabs(mcsa_window_row(sample.channels[1], last)[p]));
    return mcsa_ok();
}
