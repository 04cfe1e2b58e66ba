/* Equation 2.10: Robbins-Monro needs only noisy values of g, and one of them a step. */
#include "proofs_checks/support/sa/experiments.h"
#include "sa/robbins_monro.h"

/* The algorithm sees only g + noise, already added up. The box counts its questions in memory. */
MCSA_KERNEL static void ask(const void *hidden, const mcsa_paths *paths, double *answer)
{
    mcsa_field g = curve_field(hidden);
    g.evaluate(g.context, paths, answer);
    for (size_t p = 0; p < paths->count; p++) {
        answer[p] += paths->sample[p];
        paths->memory[p]++;
    }
}

static void questions_asked(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    memcpy(out, paths->memory, paths->count * sizeof *out);
}

static mcsa_process search(mcsa_check *check, curve hidden)
{
    const double start = ROOT + LONG_RUN_DISTANCE;
    mcsa_robbins_monro problem = {.start = KEEP(check, start),
                                  .steps = mcsa_harmonic_steps(),
                                  .g = {ask, KEEP(check, hidden)},
                                  .sample = mcsa_normal(0, 1),
                                  .memory_rows = 1};
    return mcsa_robbins_monro_process(KEEP(check, problem));
}

static void rm_black_box(mcsa_check *check)
{
    const curve hidden = curve_family[WAVY];
    mcsa_steps steps = mcsa_harmonic_steps();
    long_run run = long_root_finding(check, hidden, noise_family[GAUSSIAN], steps, DEEP);
    run.process = search(check, hidden);
    run.plain.draws_sample = true;
    convergence claimed = claim_convergence(check, run);

    mcsa_support(check, "sealed-box", "one noisy value a step finds the root of a hidden g");
    test_convergence(check, &claimed);
    reading asked = quantity_at("questions", (mcsa_field){.evaluate = questions_asked}, run.process,
                                SHALLOW + 1);
    mcsa_expect(check, "values of g asked for in 1000 steps", take_reading(check, asked, 2).mean,
                MCSA_EQUAL, SHALLOW, 0);

    mcsa_control(check, "sign-flipped", "a box that answers with -g drives the search away");
    normal_law runaway = error_law(LONG_RUN_DISTANCE, mcsa_power_steps(-1, 0, 1), steps, SHALLOW);
    runaway.mean += ROOT;
    reject_convergence(check, &claimed, search(check, straight_line(-1)), SHALLOW,
                       chance_outside(runaway, tube_around(&claimed, SHALLOW, SHALLOW)));
    reject_nearest_limit(check, &claimed);
}

static const mcsa_claim claims[] = {
    {
        .id = "rm-black-box",
        .summary = "Robbins-Monro needs only noisy values of g",
        .experiment = "Hide g in a box that answers with g(w) plus noise and counts the questions. "
                      "The algorithm gets neither a formula nor a derivative.",
        .oracle = "One question a step, and a funnel that closes on the root.",
        .modules = "src/sa/robbins_monro.h src/sa/robbins_monro.c",
        .recorded = MCSA_HOLDS,
        .check = rm_black_box,
        .reconstructed = "Equation 2.10",
    },
};

const mcsa_claim_table ch02_eq_2_10_black_box = MCSA_CLAIMS("2.3", "Equation 2.10", claims);
