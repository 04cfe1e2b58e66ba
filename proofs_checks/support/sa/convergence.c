#include "proofs_checks/support/sa/experiments.h"

#include <inttypes.h>
#include <math.h>

enum { FIRST_DECADE = 2 }; /* the one that begins at FUNNEL_OPENS */

/* The pull has an infinite sum, and the kicks a finite square sum. Other steps would get a funnel
 * that does not close, and pass through it. */
static bool promises_convergence(envelope known)
{
    return !known.steps.fill && known.steps.power <= 1 && known.kick.power > 0.5;
}

convergence claim_convergence(mcsa_check *check, long_run run)
{
    if (!promises_convergence(run.known))
        mcsa_abandon(check, mcsa_bad_input("these steps do not promise convergence"));
    mcsa_arena *arena = mcsa_check_arena(check);
    funnel walls = run.tails == FINITE_VARIANCE
                       ? finite_variance_funnel(arena, run.known, run.depth)
                       : sub_gaussian_funnel(arena, run.known, run.g, run.depth);
    mcsa_must(check, mcsa_arena_status(arena));
    return (convergence){run, walls};
}

static const char *labelled(mcsa_check *check, const long_run *run, const char *label)
{
    return run->variant ? mcsa_format(mcsa_check_arena(check), "%s (%s)", label, run->variant)
                        : label;
}

static const char *in_decade(mcsa_check *check, const long_run *run, const char *what, uint64_t k)
{
    return labelled(check, run,
                    mcsa_format(mcsa_check_arena(check), "%s, k from %" PRIu64 " to %" PRIu64, what,
                                k, 10 * k));
}

static const run_record *judge_funnel(mcsa_check *check, const long_run *run, const funnel *walls)
{
    uint64_t paths = mcsa_samples(check, (double)run->paths);
    const run_record *found = watch_decades(check, run, walls, paths);
    const decade_tally *decade = found->decades + FIRST_DECADE;
    for (uint64_t k = FUNNEL_OPENS; k < found->depth; k *= 10, decade++)
        mcsa_test_rare_event(check,
                             in_decade(check, run, "share of paths that leave the funnel", k),
                             decade->exits, paths, walls->chance);
    return found;
}

static void judge_innovations(mcsa_check *check, const long_run *run, const run_record *found)
{
    const decade_tally *decade = found->decades + FIRST_DECADE;
    for (uint64_t k = FUNNEL_OPENS; k < run->depth; k *= 10, decade++) {
        mcsa_test_normal_mean(check, in_decade(check, run, "mean of the scaled innovations", k),
                              decade->innovations, 0, 1);
        mcsa_test_normal_variance(check, in_decade(check, run, "their mean square", k),
                                  decade->innovations, 0, 1);
    }
}

/* A fault in one lane's draws would be lost in the totals, and the plain recursion shares it. */
static void judge_lanes(mcsa_check *check, const long_run *run, const run_record *found)
{
    size_t lanes = mcsa_min(MCSA_BLOCK, mcsa_samples(check, (double)run->paths));
    double half[MCSA_BLOCK];
    for (size_t p = 0; p < lanes; p++)
        half[p] = 0.5;
    mcsa_test_rates(check, "share of a lane's late innovations above the median size", lanes,
                    found->large, found->innovations, half);
    mcsa_test_rates(check, "share of them with the sign of the next lane's", lanes,
                    found->like_neighbour, found->innovations, half);
}

static void judge_plain_gap(mcsa_check *check, const long_run *run, const run_record *found,
                            const char *where)
{
    const char *label =
        mcsa_format(mcsa_check_arena(check), "gap from a plain recursion, %s", where);
    mcsa_expect_worst(check, labelled(check, run, label), found->plain_gap);
}

double test_convergence(mcsa_check *check, const convergence *claimed)
{
    const long_run *run = &claimed->run;
    const run_record *found = judge_funnel(check, run, &claimed->walls);
    if (has_exact_law(run))
        judge_innovations(check, run, found);
    if (has_exact_law(run) && run->paths == MCSA_BLOCK)
        judge_lanes(check, run, found);
    if (run->plain.gain != 0)
        judge_plain_gap(check, run, found, "at any step of any path");
    return found->decades[lround(log10((double)run->depth)) - 1].largest_error;
}

double test_on_every_lane(mcsa_check *check, const convergence *claimed)
{
    convergence in_a_block = *claimed;
    in_a_block.run.paths = MCSA_BLOCK;
    return test_convergence(check, &in_a_block);
}

void test_long_run(mcsa_check *check, long_run run)
{
    convergence claimed = claim_convergence(check, run);
    test_convergence(check, &claimed);
}

void test_under_noise(mcsa_check *check, long_run run, const noise_model *noise)
{
    run.variant = mcsa_format(mcsa_check_arena(check), "%s noise", noise->name);
    test_long_run(check, run);
}

void judge_leaps(mcsa_check *check, const convergence *claimed)
{
    const long_run *run = &claimed->run;
    const run_record *found = watch_decades(check, run, &claimed->walls, 1);
    judge_plain_gap(check, run, found, "at any step of a lone path");
    double leapt, limit = run->limit ? *run->limit : 0;
    mcsa_ensemble lone_path = {run->process, mcsa_arm_source(check), 1};
    mcsa_must(check, mcsa_values_at(lone_path, 1, &run->depth, &leapt));
    mcsa_expect(check, "its last error when it is not watched on the way", leapt - limit,
                MCSA_EQUAL, found->last_error[0], 0);
}

mcsa_tube tube_around(const convergence *claimed, uint64_t first_k, uint64_t last_k)
{
    return (mcsa_tube){first_k, last_k, claimed->run.limit,
                       widest_radius(&claimed->walls, first_k, last_k)};
}

static void reject_run(mcsa_check *check, const convergence *claimed, long_run run, double chance)
{
    enum { MOST_PATHS = 4096 };
    run.limit = claimed->run.limit;
    run.paths = FEW_PATHS;
    funnel walls = claimed->walls;
    while (walls.segments[walls.count - 1].last_k > run.depth)
        walls.count--;
    while (run.paths < MOST_PATHS &&
           !(mcsa_rare_event_detected(run.paths, walls.chance, MCSA_LEVEL) < chance))
        run.paths *= 2;
    mcsa_departs(check, MCSA_RATE, chance - walls.chance);
    judge_funnel(check, &run, &walls);
}

void reject_convergence(mcsa_check *check, const convergence *claimed, mcsa_process other,
                        uint64_t depth, double chance)
{
    reject_run(check, claimed, (long_run){other, .depth = depth}, chance);
}

/* Once every path has left, later steps cannot undo the rejection. */
static void reject_near_miss(mcsa_check *check, const convergence *claimed, mcsa_process other,
                             double chance)
{
    long_run run = {other, .depth = claimed->run.depth, .until_all_leave = true};
    reject_run(check, claimed, run, chance);
}

static void reject_bias(mcsa_check *check, const convergence *claimed, biased_process biased,
                        drift effect)
{
    reject_near_miss(check, claimed, with_bias(&biased), chance_drifting_out(effect, biased.bias));
}

static void reject_steps(mcsa_check *check, const convergence *claimed, floored_steps steps)
{
    mcsa_process other = claimed->run.process;
    other.steps = with_floor(&steps);
    reject_near_miss(check, claimed, other, chance_spreading_out(&claimed->walls, steps));
}

static void open_near_miss(mcsa_check *check, const char *name, const char *miss,
                           const char *description)
{
    mcsa_control(check, mcsa_format(mcsa_check_arena(check), "%s-%s", name, miss), description);
}

void reject_near_misses(mcsa_check *check, const convergence *claimed, const char *name)
{
    open_near_miss(check, name, "late-bias", "from k = 20,000 on, the noise has a mean of 0.05 sd");
    reject_bias(check, claimed, (biased_process){claimed->run.process, LATE_BIAS, LATE_BIAS_BEGINS},
                drift_through(&claimed->walls, LATE_BIAS_BEGINS));

    open_near_miss(check, name, "step-floor", "the step stops shrinking at 0.0001");
    reject_steps(check, claimed, (floored_steps){claimed->run.known.steps, STEP_FLOOR});

    open_near_miss(check, name, "summable-steps", "steps 10/(k+3)^2 freeze just off the limit");
    reject_steps(check, claimed, (floored_steps){SUMMABLE_STEPS, 0});
}

/* The d at which g = value. Near the root the chord hardly changes, so a few rounds settle it. */
static double where_g_is(const convergence *claimed, double value)
{
    enum { ROUNDS = 20 };
    double d = value / claimed->run.known.c1;
    for (int round = 0; claimed->run.g && round < ROUNDS; round++)
        d = value / curve_chord(claimed->run.g, d);
    return d;
}

void reject_nearest_limit(mcsa_check *check, const convergence *claimed)
{
    const double nearly_all = 0.9;
    const funnel *walls = &claimed->walls;
    drift effect = drift_through(walls, FUNNEL_OPENS);
    double bias = bias_that_drifts_out(effect, nearly_all);

    open_nearest_limit(check, where_g_is(claimed, bias));
    reject_bias(check, claimed, (biased_process){claimed->run.process, bias, FUNNEL_OPENS}, effect);
}
