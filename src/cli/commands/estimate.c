#include <inttypes.h>
#include <math.h>

#include "cli/episode_options.h"
#include "cli/model_output.h"
#include "io/episode_log.h"
#include "io/terminal.h"
#include "mc/action_values.h"
#include "mdp/bellman.h"
#include "mdp/max_norm.h"
#include "mdp/simulator.h"
#include "mdp/truncation.h"
#include "plot/chart.h"
#include "solver/evaluation.h"

enum { STATE, ACTION, ESTIMATE, SAMPLE_ERROR, EXACT_ERROR, EXACT, EXACT_TRUNCATED, COLUMNS };

typedef struct {
    mcsa_model model;
    mcsa_policy policy;
    double epsilon;
    cli_horizon horizon;
    mcsa_episode_plan plan;
    mcsa_column columns[COLUMNS];
    double *numbers[COLUMNS];
} estimation;

static mcsa_status find_exact(const cli_call *call, const estimation *job)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = job->model.mdp;
    double *v = MCSA_NEW(&scratch, double, mdp->shape.states), *error = job->numbers[EXACT_ERROR];
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_truncated_return_on(call->source.workers, mdp, &job->policy, job->plan.horizon,
                                      job->numbers[EXACT_TRUNCATED], error));
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        error[pair] = sqrt(error[pair] / (double)job->plan.episodes);
    MCSA_TRY(mcsa_evaluate_where_finite(call->source.workers, mdp, &job->policy, v));
    mcsa_action_values(mdp, v, job->numbers[EXACT]);
    return mcsa_ok();
}

/* A sample that has missed a rare reward has missed most of the variance too, and claims far too
 * small an error. The exact one then stands in. */
static double credible_error(mcsa_moments returns, double exact)
{
    double sampled = mcsa_standard_error(returns);
    return sampled < exact / 2 ? exact : sampled;
}

static mcsa_status sample(const cli_call *call, const estimation *job)
{
    MCSA_SCRATCH(scratch);
    size_t pairs = job->model.mdp->shape.pairs;
    const mcsa_sampler *sampler;
    mcsa_moments *returns = MCSA_NEW(&scratch, mcsa_moments, pairs);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_sampler_open_on(&scratch, call->source.workers, job->model.mdp, &sampler));
    MCSA_TRY(mcsa_estimate_q(sampler, &job->policy, job->plan,
                             mcsa_source_named(call->source, "estimate"), returns));
    for (size_t pair = 0; pair < pairs; pair++) {
        job->numbers[ESTIMATE][pair] = returns[pair].mean;
        job->numbers[SAMPLE_ERROR][pair] =
            credible_error(returns[pair], job->numbers[EXACT_ERROR][pair]);
    }
    return mcsa_ok();
}

static mcsa_status fill_columns(const cli_call *call, estimation *job)
{
    static const char *const names[COLUMNS] = {[ESTIMATE] = "estimate",
                                               "standard_error",
                                               "exact_standard_error",
                                               "exact",
                                               "exact_truncated"};
    size_t pairs = job->model.mdp->shape.pairs;
    for (size_t c = ESTIMATE; c < COLUMNS; c++) {
        job->numbers[c] = MCSA_NEW(call->arena, double, pairs);
        job->columns[c] = (mcsa_column){names[c], .numbers = job->numbers[c]};
    }
    MCSA_TRY(cli_pair_columns(call->arena, job->model.mdp, job->columns));
    MCSA_TRY(find_exact(call, job));
    MCSA_TRY(sample(call, job));
    cli_as_in_file(&job->model, pairs, job->numbers[ESTIMATE]);
    cli_as_in_file(&job->model, pairs, job->numbers[EXACT]);
    cli_as_in_file(&job->model, pairs, job->numbers[EXACT_TRUNCATED]);
    return mcsa_ok();
}

/* The errors are far smaller than the values, so they get a panel of their own. */
static mcsa_status plot(const cli_call *call, const estimation *job)
{
    size_t pairs = job->model.mdp->shape.pairs, count = mcsa_min(pairs, CLI_ROWS_SHOWN);
    const char *names[CLI_ROWS_SHOWN];
    struct {
        double estimate[CLI_ROWS_SHOWN], exact[CLI_ROWS_SHOWN];
        double error[CLI_ROWS_SHOWN], low[CLI_ROWS_SHOWN], high[CLI_ROWS_SHOWN];
    } drawn;
    for (size_t i = 0; i < count; i++) {
        size_t pair = i * pairs / count;
        names[i] = mcsa_format(call->arena, "%s, %s", job->columns[STATE].texts[pair],
                               job->columns[ACTION].texts[pair]);
        drawn.estimate[i] = job->numbers[ESTIMATE][pair];
        drawn.exact[i] = job->numbers[EXACT][pair];
        drawn.error[i] = drawn.estimate[i] - job->numbers[EXACT_TRUNCATED][pair];
        drawn.low[i] = drawn.error[i] - 2 * job->numbers[EXACT_ERROR][pair];
        drawn.high[i] = drawn.error[i] + 2 * job->numbers[EXACT_ERROR][pair];
    }
    mcsa_series values[] = {{MCSA_MARK_POINTS, "exact", 1, count, .y = drawn.exact},
                            {MCSA_MARK_POINTS, "estimate", 0, count, .y = drawn.estimate}};
    mcsa_series errors[] = {
        {MCSA_MARK_REFERENCE, NULL, 1, 1, .y = &(double){0}},
        {MCSA_MARK_POINTS, NULL, 0, count, NULL, drawn.error, drawn.low, drawn.high}};
    mcsa_axis x = {.label = "state, action"};
    mcsa_chart charts[] = {{"Action values", x, {.label = "q"}, 2, values, count, names},
                           {"Sampling error, with two standard errors",
                            x,
                            {.label = "estimate − exact truncated"},
                            2,
                            errors,
                            count,
                            names}};
    return mcsa_charts_save(2, charts, cli_text(call, "plot"));
}

static mcsa_status print_json(const cli_call *call, const estimation *job, mcsa_sheet sheet)
{
    json_t *object = mcsa_json_run(call->source);
    cli_describe_model(object, &job->model, cli_horizon_met(&job->horizon));
    json_object_update_new(
        object,
        json_pack("{sf sI so so}", "epsilon", job->epsilon, "episodes",
                  (json_int_t)job->plan.episodes, "truncation_bound",
                  mcsa_json_number(mcsa_truncation_bound(job->model.mdp, job->plan.horizon)), "q",
                  mcsa_sheet_json(sheet)));
    return cli_print_json(object);
}

static void print_table(const cli_call *call, const estimation *job, size_t pairs)
{
    const mcsa_column *all = job->columns;
    mcsa_column shown[] = {all[STATE],       all[ACTION],          all[ESTIMATE],
                           all[EXACT_ERROR], all[EXACT_TRUNCATED], all[EXACT]};
    cli_print_model(&job->model);
    cli_print_horizon(job->model.mdp, job->horizon);
    printf("Episodes from each pair %" PRIu64 ", policy ", job->plan.episodes);
    mcsa_print_plain(stdout, cli_text(call, "policy"));
    printf(", epsilon %g, seed %" PRIu64 ".\n\n", job->epsilon, call->source.seed);
    mcsa_sheet_print(stdout, (mcsa_sheet){pairs, MCSA_COUNT(shown), shown}, CLI_ROWS_SHOWN);
    if (isinf(mcsa_max_norm(pairs, job->numbers[EXACT])))
        puts("\nWhere exact is missing, the policy's rewards can go on for ever, with no finite "
             "sum.");
}

static mcsa_status estimate_model(const cli_call *call, mcsa_lines lines)
{
    estimation job = {.plan.episodes = cli_count(call, "episodes")};
    MCSA_TRY(cli_epsilon(call, &job.epsilon));
    MCSA_TRY(cli_read_model(call, lines, &job.model));
    if (cli_has(call, "visit"))
        return mcsa_bad_input("--visit is for logged episodes; with a model, only an episode's "
                              "first pair gets a return");
    size_t pairs = job.model.mdp->shape.pairs;
    job.plan.gamma = job.model.mdp->gamma;
    MCSA_TRY(cli_named_policy(call, &job.model, &job.policy));
    mcsa_policy_soften(&job.policy, job.epsilon);
    MCSA_TRY(cli_read_horizon(call, job.model.mdp, &job.policy, &job.horizon));
    job.plan.horizon = job.horizon.last;
    MCSA_TRY(cli_check_samples((double)job.plan.episodes * (double)pairs, job.plan.horizon,
                               CLI_MOST_BLOCK_REWARDS));
    MCSA_TRY(fill_columns(call, &job));

    mcsa_sheet sheet = {pairs, COLUMNS, job.columns};
    MCSA_TRY(cli_save_csv(call, sheet));
    if (cli_has(call, "plot"))
        MCSA_TRY(plot(call, &job));
    if (call->json)
        return print_json(call, &job, sheet);
    print_table(call, &job, pairs);
    return mcsa_ok();
}

static mcsa_status estimate(cli_call *call)
{
    mcsa_lines lines;
    MCSA_TRY(mcsa_plot_check(cli_text(call, "plot")));
    MCSA_TRY(mcsa_model_open(call->arena, call->operands[0], cli_count(call, "skip"), &lines));
    return mcsa_is_episode_log_with(&lines, cli_model_options(call)) ? cli_estimate_log(call, lines)
                                                                     : estimate_model(call, lines);
}

static const cli_option options[] = {
    CLI_MODEL_OPTIONS,
    {"policy", CLI_TEXT, "POLICY", "uniform", "a policy file, 'uniform' or 'optimal'"},
    CLI_POLICY_SKIP_OPTION,
    {"epsilon", CLI_NUMBER, "E", "0", "the chance of a random action in place of the policy's"},
    {"episodes", CLI_COUNT, "N", "1000", "from each state-action pair"},
    {"horizon", CLI_COUNT, "T", NULL, "rewards t = 0, ..., T; otherwise as many as matter"},
    {"visit", CLI_TEXT, "first|every", "first",
     "for a log: which of a pair's visits in an episode count"},
    {0},
};

const cli_command estimate_command = {
    .name = "estimate",
    .operands = "MODEL | LOG",
    .summary = "estimate a policy's action values by Monte Carlo",
    .description = "Averages the returns of N episodes from each state-action pair (Equation 2.7), "
                   "and shows each estimate beside its standard error and the exact answer, with "
                   "and without the horizon. A LOG is a table of episode, state, action and "
                   "reward, and needs no model.",
    .examples = "mcsa estimate job-search --policy optimal --episodes 10000\n"
                "mcsa estimate zhao-grid --policy uniform --episodes 100 --horizon 9 --plot q.svg",
    .position = 31,
    .fewest_operands = 1,
    .most_operands = 1,
    .shares = CLI_RANDOM | CLI_CSV | CLI_PLOT,
    .options = options,
    .run = estimate,
};
