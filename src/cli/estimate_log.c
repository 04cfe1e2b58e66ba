
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/episode_options.h"
#include "cli/model_output.h"
#include "io/episode_log.h"
#include "io/number.h"
#include "io/terminal.h"
#include "mc/logged_returns.h"
#include "mdp/max_norm.h"
#include "plot/chart.h"

enum { STATE, ACTION, ESTIMATE, ERROR, VISITS, EPISODES, TRUNCATION, COLUMNS };

typedef struct {
    mcsa_episode_log log;
    mcsa_logged_returns returns;
    mcsa_logged_returns unseen; /* the discount at which unfinished episodes were cut off */
    double largest_reward;
    mcsa_column columns[COLUMNS];
    size_t rows;
    const char *similar[2];
} estimation;

/* The discount on what an episode has left out is the return of one more step that pays 1. */
static mcsa_status add_episode(estimation *job)
{
    mcsa_episode_log *log = &job->log;
    MCSA_TRY(mcsa_logged_add(&job->returns, log->episode, log->length));
    for (size_t t = 0; t < log->length; t++) {
        job->largest_reward = fmax(job->largest_reward, fabs(log->episode[t].reward));
        log->episode[t].reward = t + 1 == log->length ? job->returns.gamma : 0;
    }
    return log->cut_short ? mcsa_logged_add(&job->unseen, log->episode, log->length) : mcsa_ok();
}

/* The most that the rewards after the cuts could add to a pair's estimate, or take from it. */
static double truncation_bound(const estimation *job, size_t pair)
{
    if (pair >= job->unseen.count || job->unseen.pairs[pair].visits == 0)
        return 0;
    mcsa_logged_pair unseen = job->unseen.pairs[pair];
    double share = (double)unseen.visits / (double)job->returns.pairs[pair].visits;
    return share * unseen.estimate * job->largest_reward / (1 - job->returns.gamma);
}

static mcsa_status read_log(const cli_call *call, mcsa_lines lines, estimation *job)
{
    static const char *const for_models[] = {"policy",  "epsilon",  "episodes",
                                             "horizon", "terminal", "policy-skip"};
    for (size_t i = 0; i < MCSA_COUNT(for_models); i++)
        if (cli_has(call, for_models[i]))
            return mcsa_bad_input("--%s does not apply to logged episodes", for_models[i]);
    mcsa_episode_log *log = &job->log;
    MCSA_TRY(mcsa_episode_log_start_with(call->arena, lines, cli_model_options(call), log));
    double gamma = log->gamma;
    if (!(gamma >= 0 && gamma <= 1))
        return mcsa_bad_input("logged episodes need a discount between 0 and 1; give --gamma");
    job->returns = (mcsa_logged_returns){call->arena, .gamma = gamma};
    MCSA_TRY(cli_visit_rule(call, &job->returns.rule));
    job->unseen = job->returns;
    while (mcsa_episode_log_next(log))
        MCSA_TRY(add_episode(job));
    MCSA_TRY(log->table.row.lines.status);
    return mcsa_episode_log_similar(log, job->similar);
}

typedef struct {
    mcsa_pair_labels labels;
    const mcsa_logged_pair *returns;
} row;

static int by_labels(const void *left, const void *right)
{
    mcsa_pair_labels a = ((const row *)left)->labels, b = ((const row *)right)->labels;
    if (a.state != b.state)
        return a.state < b.state ? -1 : 1;
    return (a.action > b.action) - (a.action < b.action);
}

/* A row for each pair that has a return, with the states in the order that the file meets them. */
static mcsa_status fill_columns(mcsa_arena *arena, estimation *job)
{
    const mcsa_episode_log *log = &job->log;
    size_t most = mcsa_min(log->pair_count, job->returns.count), count = 0;
    row *rows = MCSA_NEW(arena, row, most);
    const char **state = MCSA_NEW(arena, const char *, most),
               **action = MCSA_NEW(arena, const char *, most);
    double *estimate = MCSA_NEW(arena, double, most), *error = MCSA_NEW(arena, double, most);
    double *visits = MCSA_NEW(arena, double, most), *episodes = MCSA_NEW(arena, double, most);
    double *truncation = MCSA_NEW(arena, double, most);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t pair = MCSA_UNKNOWN_PAIR + 1; pair < most; pair++)
        if (job->returns.pairs[pair].visits > 0)
            rows[count++] = (row){log->pairs[pair], &job->returns.pairs[pair]};
    if (count == 0)
        return mcsa_bad_input(
            "%s: no step has an episode, a state, an action and every reward that follows it",
            log->table.row.lines.name);
    qsort(rows, count, sizeof *rows, by_labels);
    for (size_t i = 0; i < count; i++) {
        const mcsa_logged_pair *returns = rows[i].returns;
        state[i] = log->states.texts[rows[i].labels.state];
        action[i] = log->actions.texts[rows[i].labels.action];
        estimate[i] = log->costs ? 0 - returns->estimate : returns->estimate;
        error[i] = mcsa_logged_standard_error(*returns);
        visits[i] = (double)returns->visits;
        episodes[i] = (double)returns->episodes;
        truncation[i] = truncation_bound(job, (size_t)(returns - job->returns.pairs));
    }
    job->rows = count;
    job->columns[STATE] = (mcsa_column){"state", .texts = state};
    job->columns[ACTION] = (mcsa_column){"action", .texts = action};
    job->columns[ESTIMATE] = (mcsa_column){"estimate", .numbers = estimate};
    job->columns[ERROR] = (mcsa_column){"standard_error", .numbers = error};
    job->columns[VISITS] = (mcsa_column){"visits", .numbers = visits, .counts = true};
    job->columns[EPISODES] = (mcsa_column){"episodes", .numbers = episodes, .counts = true};
    job->columns[TRUNCATION] = (mcsa_column){"truncation_bound", .numbers = truncation};
    return mcsa_ok();
}

static mcsa_status plot(const cli_call *call, const estimation *job)
{
    size_t count = mcsa_min(job->rows, CLI_ROWS_SHOWN);
    const mcsa_column *columns = job->columns;
    const char *names[CLI_ROWS_SHOWN];
    double estimate[CLI_ROWS_SHOWN], low[CLI_ROWS_SHOWN], high[CLI_ROWS_SHOWN],
        alone[CLI_ROWS_SHOWN];
    bool any_alone = false;
    for (size_t i = 0; i < count; i++) {
        size_t pair = i * job->rows / count;
        double q = columns[ESTIMATE].numbers[pair], error = columns[ERROR].numbers[pair];
        names[i] = mcsa_format(call->arena, "%s, %s", columns[STATE].texts[pair],
                               columns[ACTION].texts[pair]);
        estimate[i] = isnan(error) ? NAN : q;
        alone[i] = isnan(error) ? q : NAN;
        low[i] = q - 2 * error;
        high[i] = q + 2 * error;
        any_alone |= isnan(error);
    }
    mcsa_series series[] = {
        {MCSA_MARK_POINTS, "with two standard errors", 0, count, NULL, estimate, low, high},
        {MCSA_MARK_POINTS, "error unknown", 1, count, .y = alone}};
    return mcsa_chart_save((mcsa_chart){"Action values from logged episodes",
                                        {.label = "state, action"},
                                        {.label = "q"},
                                        any_alone ? 2 : 1,
                                        series,
                                        count,
                                        names},
                           cli_text(call, "plot"));
}

static mcsa_status print_json(const cli_call *call, const estimation *job, mcsa_sheet sheet)
{
    const mcsa_episode_log *log = &job->log;
    json_t *similar =
        job->similar[0] ? json_pack("[ss]", job->similar[0], job->similar[1]) : json_null();
    return cli_print_json(json_pack(
        "{sf sb ss sI sI sI sI sI so so so}", "gamma", job->returns.gamma, "costs", log->costs,
        "visit", cli_text(call, "visit"), "episodes", (json_int_t)log->episodes, "rows",
        (json_int_t)(log->table.rows - log->table.skipped), "skipped",
        (json_int_t)log->table.skipped, "incomplete", (json_int_t)log->incomplete, "unfinished",
        (json_int_t)log->unfinished, "similar_labels", similar, "ignored_columns",
        cli_ignored_json(log->ignored), "q", mcsa_sheet_json(sheet)));
}

static void print_table(const cli_call *call, const estimation *job, mcsa_sheet sheet)
{
    const mcsa_episode_log *log = &job->log;
    mcsa_print_plain(
        stdout, mcsa_format(call->arena, "Read %s.", mcsa_episode_log_summary(call->arena, log)));
    putchar('\n');
    cli_print_ignored(log->ignored);
    printf("Episodes %" PRIu64 "%s, %s-visit, discount %s%s.\n", log->episodes,
           log->interleaved ? ", interleaved" : "", cli_text(call, "visit"),
           mcsa_rounded(job->returns.gamma, 15).text, log->costs ? "; values are costs" : "");
    if (log->incomplete > 0)
        printf("Visits with no return, because a later reward is missing: %" PRIu64 ".\n",
               log->incomplete);
    if (log->unfinished > 0)
        printf("Episodes that stop before they terminate, whose returns are cut short: %" PRIu64
               ".\nThe standard error leaves out that bias, which is at most truncation_bound.\n",
               log->unfinished);

    putchar('\n');
    mcsa_sheet_print(stdout, sheet, CLI_ROWS_SHOWN);
    if (isinf(mcsa_max_norm(job->rows, job->columns[ERROR].numbers)))
        puts("\nWhere the standard error is missing, the episodes show no spread to judge it by.");
}

mcsa_status cli_estimate_log(const cli_call *call, mcsa_lines lines)
{
    estimation job = {0};
    MCSA_TRY(read_log(call, lines, &job));
    MCSA_TRY(fill_columns(call->arena, &job));
    mcsa_sheet sheet = {job.rows, job.log.unfinished > 0 ? COLUMNS : TRUNCATION, job.columns};
    MCSA_TRY(cli_save_csv(call, sheet));
    if (cli_has(call, "plot"))
        MCSA_TRY(plot(call, &job));
    if (job.similar[0]) {
        mcsa_print_plain(
            stderr,
            mcsa_format(call->arena,
                        "mcsa: the labels '%.60s' and '%.60s' look alike, and are kept apart",
                        job.similar[0], job.similar[1]));
        fputc('\n', stderr);
    }
    if (call->json)
        return print_json(call, &job, sheet);
    print_table(call, &job, sheet);
    return mcsa_ok();
}
