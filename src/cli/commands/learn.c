#include <inttypes.h>
#include <math.h>

#include "cli/episode_options.h"
#include "cli/model_output.h"
#include "io/terminal.h"
#include "learn/learn.h"
#include "mdp/simulator.h"
#include "mdp/truncation.h"
#include "plot/chart.h"
#include "solver/evaluation.h"

enum { STATE, ACTION, ESTIMATE, VISITS, PAIR_COLUMNS, UNVISITED_NAMED = 20 };

typedef struct {
    mcsa_model model;
    cli_learning asked;
    mcsa_learner learner;
    mcsa_loss_curve curve;
    const char *remedy; /* a command that was seen to reach the optimum, or NULL */
    uint64_t remedy_rewards;
    mcsa_column values[CLI_MOST_VALUE_COLUMNS], by_pair[PAIR_COLUMNS];
    cli_policy_report report;
    size_t unvisited;
} results;

static mcsa_status try_method(const cli_call *call, const char *method, mcsa_learning_plan plan,
                              bool keep_horizon, results *out)
{
    MCSA_TRY(mcsa_try_plan(&out->curve, plan, out->learner.source, &out->remedy_rewards));
    if (out->remedy_rewards > 0)
        out->remedy = cli_learn_command(call, method, keep_horizon);
    return mcsa_ok();
}

static mcsa_status try_racing(const cli_call *call, results *out)
{
    cli_horizon usual;
    MCSA_TRY(cli_usual_horizon(call, out->model.mdp, NULL, &usual));
    bool keep_horizon = usual.last == MCSA_NO_HORIZON;
    uint64_t horizon = keep_horizon ? out->asked.horizon.last : usual.last;
    return try_method(call, "racing", mcsa_usual_plan(MCSA_RACING, out->model.mdp->gamma, horizon),
                      keep_horizon, out);
}

/* A Monte Carlo remedy comes first. Someone who has set the number of samples is not made to wait
 * for more. */
static mcsa_status try_remedy(const cli_call *call, results *out)
{
    const mcsa_mdp *mdp = out->model.mdp;
    mcsa_method method = out->asked.plan.method;
    if (mcsa_loss_verdict(&out->curve) != MCSA_NOT_OPTIMAL || method == MCSA_OTHER_METHOD ||
        cli_has(call, "episodes") || cli_has(call, "iterations"))
        return mcsa_ok();
    if (method != MCSA_RACING || cli_has(call, "horizon") || cli_has(call, "policy"))
        MCSA_TRY(try_racing(call, out));
    return out->remedy ? mcsa_ok()
                       : try_method(call, "certainty-equivalence",
                                    mcsa_certainty_plan(mdp->gamma, mdp->shape.pairs), false, out);
}

static mcsa_status run(const cli_call *call, results *out)
{
    const mcsa_mdp *mdp = out->model.mdp;
    const mcsa_sampler *sampler;
    MCSA_TRY(mcsa_sampler_open_on(call->arena, call->source.workers, mdp, &sampler));
    MCSA_TRY(mcsa_learner_open(call->arena, sampler, out->asked.plan,
                               mcsa_source_named(call->source, "learn"), &out->learner));
    MCSA_TRY(mcsa_loss_curve_open(call->arena, mdp, call->source.workers, &out->curve));
    MCSA_TRY(mcsa_learn_and_score(&out->learner, &out->curve));
    return try_remedy(call, out);
}

static mcsa_status gather(const cli_call *call, results *out)
{
    const mcsa_learner *learner = &out->learner;
    const mcsa_model *model = &out->model;
    size_t states = model->mdp->shape.states, pairs = model->mdp->shape.pairs;
    double *behaviour = MCSA_NEW(call->arena, double, states);
    double *visits = MCSA_NEW(call->arena, double, pairs), *q = learner->returns.q;
    MCSA_TRY(cli_pair_columns(call->arena, model->mdp, out->by_pair));
    for (size_t pair = 0; pair < pairs; pair++) {
        visits[pair] = (double)learner->returns.visits[pair];
        q[pair] = visits[pair] > 0 ? q[pair] : NAN;
        out->unvisited += visits[pair] == 0;
    }
    mcsa_policy soft;
    MCSA_TRY(mcsa_policy_softened(call->arena, &learner->greedy, learner->epsilon, &soft));
    if (learner->epsilon > 0)
        MCSA_TRY(mcsa_evaluate_where_finite(call->source.workers, model->mdp, &soft, behaviour));
    else
        memcpy(behaviour, out->curve.v, states * sizeof *behaviour);
    out->by_pair[ESTIMATE] = (mcsa_column){"estimate", .numbers = cli_as_in_file(model, pairs, q)};
    out->by_pair[VISITS] = (mcsa_column){"visits", .numbers = visits, .counts = true};
    const char *names[] = {"value", "optimal_value", "behaviour_value"};
    double *values[] = {out->curve.v, out->curve.optimal, behaviour};
    for (size_t c = 0; c < MCSA_COUNT(names); c++)
        out->values[c] =
            (mcsa_column){names[c], .numbers = cli_as_in_file(model, states, values[c])};
    out->report =
        (cli_policy_report){model, &learner->greedy, learner->tied, MCSA_COUNT(names), out->values};
    return mcsa_ok();
}

static mcsa_status plot_losses(const mcsa_loss_curve *curve, const char *title, const char *path)
{
    mcsa_mark mark = curve->count > 1 ? MCSA_MARK_LINE : MCSA_MARK_POINTS;
    mcsa_series series[] = {
        {MCSA_MARK_REFERENCE, NULL, 2, 1, .y = &(double){0}},
        {mark, "worst state", 1, curve->count, curve->rewards, .y = curve->worst},
        {mark, "mean over states", 0, curve->count, curve->rewards, .y = curve->mean},
    };
    return mcsa_chart_save((mcsa_chart){title,
                                        {"rewards sampled", .log = true},
                                        {.label = "exact loss of the greedy policy"},
                                        MCSA_COUNT(series),
                                        .series = series},
                           path);
}

static json_t *curve_json(const mcsa_loss_curve *curve)
{
    mcsa_column columns[] = {{"episodes", .numbers = curve->episodes, .counts = true},
                             {"rewards", .numbers = curve->rewards, .counts = true},
                             {"mean_loss", .numbers = curve->mean},
                             {"worst_loss", .numbers = curve->worst}};
    return mcsa_sheet_json((mcsa_sheet){curve->count, MCSA_COUNT(columns), columns});
}

/* NULL unless every episode starts in one state. */
static const char *start_name(const results *out)
{
    const mcsa_control_plan *plan = &out->asked.plan.control;
    return plan->start == MCSA_START_ONE_STATE ? out->model.mdp->state_names[plan->start_state]
                                               : NULL;
}

static void describe_settings(json_t *object, const cli_call *call, const results *out)
{
    static const char *const starts[] = {"every-pair", "uniform", "state"};
    const mcsa_learner *learner = &out->learner;
    const mcsa_control_plan *plan = &learner->plan.control;
    bool is_control = learner->plan.method == MCSA_MC_CONTROL;
    /* Every return that is counted has at least the rewards up to this time. */
    uint64_t shortest_return = is_control ? plan->tail : plan->horizon;
    double bound = learner->plan.method == MCSA_OTHER_METHOD
                       ? 0
                       : mcsa_truncation_bound(out->model.mdp, shortest_return);
    cli_describe_model(object, &out->model, cli_horizon_met(&out->asked.horizon));
    json_object_update_new(
        object, json_pack("{ss ss? sf ss ss? sI sI sI so so}", "method", out->asked.method, "visit",
                          is_control ? cli_text(call, "visit") : NULL, "epsilon", learner->epsilon,
                          "starts", starts[plan->start], "start", start_name(out), "tail",
                          (json_int_t)plan->tail, "episodes", (json_int_t)learner->episodes,
                          "rewards", (json_int_t)learner->rewards, "iterations",
                          is_control ? json_null() : json_integer((json_int_t)learner->iterations),
                          "truncation_bound", mcsa_json_number(bound)));
}

static mcsa_status print_json(const cli_call *call, const results *out)
{
    static const char *const statuses[] = {"optimal", "not-optimal", "no-optimum"};
    const mcsa_learner *learner = &out->learner;
    const mcsa_mdp *mdp = out->model.mdp;
    json_t *object = mcsa_json_run(call->source), *unvisited = json_array();
    describe_settings(object, call, out);
    json_object_set_new(object, "status", json_string(statuses[mcsa_loss_verdict(&out->curve)]));
    json_object_set_new(object, "remedy", mcsa_json_text(out->remedy));
    cli_describe_policy(object, out->report);
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        if (learner->returns.visits[pair] == 0)
            json_array_append_new(unvisited,
                                  json_pack("{ss ss}", "state", out->by_pair[STATE].texts[pair],
                                            "action", out->by_pair[ACTION].texts[pair]));
    json_object_update_new(
        object,
        json_pack("{so so so}", "unvisited", unvisited, "q",
                  mcsa_sheet_json((mcsa_sheet){mdp->shape.pairs, PAIR_COLUMNS, out->by_pair}),
                  "curve", curve_json(&out->curve)));
    return cli_print_json(object);
}

static void print_settings(const cli_call *call, const results *out)
{
    const mcsa_learner *learner = &out->learner;
    const mcsa_control_plan *plan = &learner->plan.control;
    cli_print_model(&out->model);
    cli_print_horizon(out->model.mdp, out->asked.horizon);
    if (plan->tail > 0)
        printf("Visits after t = %" PRIu64
               " are not counted, so no return is cut short by more than %.6g.\n",
               plan->horizon - plan->tail, mcsa_truncation_bound(out->model.mdp, plan->tail));
    if (learner->plan.method == MCSA_MC_CONTROL)
        printf("Method %s, %s-visit", out->asked.method, cli_text(call, "visit"));
    else
        printf("Method %s, iterations %" PRIu64, out->asked.method, learner->iterations);
    if (plan->initial)
        mcsa_print_plain(stdout,
                         mcsa_format(call->arena, ", from policy %s", cli_text(call, "policy")));
    printf(", last epsilon %g, seed %" PRIu64 ".\nEpisodes %" PRIu64 ", rewards %" PRIu64
           ", starting ",
           learner->epsilon, call->source.seed, learner->episodes, learner->rewards);
    if (start_name(out)) {
        printf("at %s", cli_has(call, "start") ? "state " : "the file's start, state ");
        mcsa_print_plain(stdout, start_name(out));
    } else {
        fputs(plan->start == MCSA_START_ANY_STATE ? "uniformly over the states"
                                                  : "at every pair in turn",
              stdout);
    }
    puts(".\n");
}

static void print_status(const results *out)
{
    const mcsa_loss_curve *curve = &out->curve;
    mcsa_optimality verdict = mcsa_loss_verdict(curve);
    size_t last = curve->count - 1;
    if (verdict == MCSA_NO_OPTIMUM)
        puts("\nWhere a value is missing, rewards can go on for ever, with no finite sum.");
    else if (verdict == MCSA_OPTIMAL)
        puts("\nThe learned policy is optimal.");
    else if (isnan(curve->worst[last]))
        puts("\nThe learned policy is not optimal: where its value is missing, it never ends.");
    else
        printf("\nThe learned policy is not optimal: it loses %.6g in its worst state, and %.6g on "
               "average.\n",
               curve->worst[last], curve->mean[last]);
    if (!out->remedy)
        return;
    printf("This was run too, and reached the optimum with %" PRIu64 " rewards:\n  ",
           out->remedy_rewards);
    mcsa_print_plain(stdout, out->remedy);
    putchar('\n');
}

static void print_unvisited(const cli_call *call, const results *out)
{
    size_t named = 0, pairs = out->model.mdp->shape.pairs;
    if (out->unvisited == 0) {
        puts("Every pair was visited.");
        return;
    }
    printf("Never visited, and so not judged: %zu of %zu pairs.\n", out->unvisited, pairs);
    for (size_t pair = 0; pair < pairs && named < UNVISITED_NAMED; pair++)
        if (out->learner.returns.visits[pair] == 0) {
            mcsa_print_plain(stdout, mcsa_format(call->arena, "  state %s, action %s",
                                                 out->by_pair[STATE].texts[pair],
                                                 out->by_pair[ACTION].texts[pair]));
            putchar('\n');
            named++;
        }
    if (named < out->unvisited)
        printf("  ... and %zu more; --json gives them all\n", out->unvisited - named);
}

static mcsa_status learn(cli_call *call)
{
    results out = {0};
    mcsa_sheet sheet;
    MCSA_TRY(mcsa_plot_check(cli_text(call, "plot")));
    MCSA_TRY(mcsa_plot_check(cli_text(call, "plot-policy")));
    MCSA_TRY(cli_load_model(call, call->operands[0], &out.model));
    MCSA_TRY(cli_read_learning(call, &out.model, &out.asked));
    MCSA_TRY(run(call, &out));
    MCSA_TRY(gather(call, &out));
    MCSA_TRY(cli_policy_sheet(call->arena, 1, &out.report, &sheet));
    const char *title = mcsa_format(call->arena, "Learning by %s", out.asked.method);
    MCSA_TRY(cli_save_csv(call, sheet));
    if (cli_has(call, "plot"))
        MCSA_TRY(plot_losses(&out.curve, title, cli_text(call, "plot")));
    if (cli_has(call, "plot-policy"))
        MCSA_TRY(cli_plot_policy(out.report, title, cli_text(call, "plot-policy")));
    if (call->json)
        return print_json(call, &out);
    print_settings(call, &out);
    mcsa_sheet_print(stdout, sheet, CLI_ROWS_SHOWN);
    print_status(&out);
    print_unvisited(call, &out);
    return mcsa_ok();
}

static const cli_option options[] = {
    CLI_MODEL_OPTIONS,
    {"method", CLI_TEXT, "NAME", "racing",
     "racing, mc-basic, exploring-starts, epsilon-greedy or certainty-equivalence"},
    {"policy", CLI_TEXT, "POLICY", NULL, "start from a policy file, 'uniform' or 'optimal'"},
    CLI_POLICY_SKIP_OPTION,
    {"episodes", CLI_COUNT, "N", NULL,
     "in all (up to 200000); per pair and iteration for mc-basic (1000), racing (from 16)"},
    {"iterations", CLI_COUNT, "K", NULL,
     "for mc-basic and racing; otherwise until nothing changes"},
    {"epsilon", CLI_TEXT, "FORMULA", NULL,
     "for episode k; otherwise 0.1 for epsilon-greedy, else 0"},
    {"visit", CLI_TEXT, "first|every", "first", "which of a pair's visits in an episode count"},
    {"start", CLI_TEXT, "STATE", NULL, "for epsilon-greedy; otherwise the file's start, or any"},
    {"horizon", CLI_COUNT, "T", NULL, "rewards t = 0, ..., T; otherwise as many as matter"},
    {"tail", CLI_COUNT, "L", NULL, "count no visit in an episode's last L steps; 0 counts all"},
    {"plot-policy", CLI_TEXT, "FILE", NULL, "draw the learned policy and its values"},
    {0},
};

const cli_command learn_command = {
    .name = "learn",
    .operands = "MODEL",
    .summary = "learn a policy from sampled episodes alone",
    .description =
        "Runs a model-free method, by default MC Basic with more episodes where actions are close, "
        "then uses the model to say exactly "
        "how good the learned policy is. --plot draws its loss against the rewards sampled.",
    .examples = "mcsa learn blackjack --plot-policy map.svg\n"
                "mcsa learn zhao-grid --method mc-basic --episodes 1\n"
                "mcsa learn job-search --method exploring-starts --plot loss.svg\n"
                "mcsa learn two-routes --method epsilon-greedy --epsilon '1/sqrt(k)' --visit every",
    .position = 32,
    .fewest_operands = 1,
    .most_operands = 1,
    .shares = CLI_RANDOM | CLI_CSV | CLI_PLOT,
    .options = options,
    .run = learn,
};
