#include "cli/episode_options.h"

#include "base/nearest.h"
#include "formula/formula.h"
#include "io/row.h"
#include "learn/learn.h"

typedef struct {
    const char *name;
    mcsa_method method;
    mcsa_start_rule start;
    const char *epsilon;
    const char *refused[8]; /* the options that do not apply; the list ends with NULL */
} method_entry;

static const method_entry methods[] = {
    {"racing", MCSA_RACING, MCSA_START_EVERY_PAIR, "0", {"start", "visit", "tail", "epsilon"}},
    {"mc-basic", MCSA_MC_BASIC, MCSA_START_EVERY_PAIR, "0", {"start", "visit", "tail"}},
    {"exploring-starts", MCSA_MC_CONTROL, MCSA_START_EVERY_PAIR, "0", {"start", "iterations"}},
    {"epsilon-greedy", MCSA_MC_CONTROL, MCSA_START_ANY_STATE, "0.1", {"iterations"}},
    {"certainty-equivalence",
     MCSA_OTHER_METHOD,
     MCSA_START_EVERY_PAIR,
     "0",
     {"start", "visit", "tail", "epsilon", "iterations", "horizon", "policy"}},
};

static mcsa_status find_method(const cli_call *call, const method_entry **method)
{
    mcsa_nearest nearest = {.typed = cli_text(call, "method")};
    *method = methods;
    for (size_t i = 0; i < MCSA_COUNT(methods); i++) {
        mcsa_nearest_offer(&nearest, methods[i].name);
        if (nearest.best == methods[i].name)
            *method = &methods[i];
    }
    if (nearest.distance > 0)
        return mcsa_bad_input("--method must be racing, mc-basic, exploring-starts, epsilon-greedy "
                              "or certainty-equivalence");
    for (const char *const *option = (*method)->refused; *option; option++)
        if (cli_has(call, *option))
            return mcsa_bad_input("--%s does not apply to --method %s", *option, nearest.best);
    return mcsa_ok();
}

static mcsa_status read_epsilon(const cli_call *call, const char *usual, mcsa_steps *epsilon)
{
    const char *rule = cli_has(call, "epsilon") ? cli_text(call, "epsilon") : usual;
    MCSA_TRY(mcsa_steps_parse(call->arena, rule, "--epsilon", epsilon));
    /* A schedule such as 100/k may begin above 1, but not stay there. */
    double limit = mcsa_step_at(*epsilon, UINT64_C(1) << 50);
    return limit > 1 ? mcsa_bad_input("--epsilon must lie between 0 and 1, not %g", limit)
                     : mcsa_ok();
}

static mcsa_status read_start(const cli_call *call, const mcsa_model *model,
                              mcsa_control_plan *plan)
{
    plan->start_state = model->start;
    if (cli_has(call, "start"))
        MCSA_TRY(mcsa_model_state(model, cli_text(call, "start"), &plan->start_state));
    plan->start = plan->start_state == MCSA_NO_STATE ? MCSA_START_ANY_STATE : MCSA_START_ONE_STATE;
    return mcsa_ok();
}

/* Left to itself, a discounted episode is twice the ample horizon, and visits in its second half
 * are not counted. Given a horizon, it keeps as much of that tail as fits in half of it. */
static mcsa_status read_counting(const cli_call *call, const mcsa_mdp *mdp, cli_learning *learning)
{
    mcsa_control_plan *plan = &learning->plan.control;
    if (learning->horizon.reason == CLI_HORIZON_AMPLE)
        learning->horizon.last *= 2;
    plan->horizon = learning->horizon.last;
    if (cli_has(call, "tail"))
        plan->tail = cli_count(call, "tail");
    else if (plan->gamma < 1)
        plan->tail = mcsa_min(cli_ample_horizon(mdp), plan->horizon / 2);
    return cli_visit_rule(call, &plan->visit);
}

static mcsa_status read_budget(const cli_call *call, size_t pairs, mcsa_learning_plan *plan)
{
    uint64_t horizon = plan->control.horizon;
    if (cli_has(call, "episodes"))
        plan->episodes = cli_count(call, "episodes");
    if (cli_has(call, "iterations"))
        plan->iterations = cli_count(call, "iterations");
    if (plan->method == MCSA_MC_CONTROL) {
        plan->may_stop_early = !cli_has(call, "episodes");
        return cli_check_samples((double)plan->episodes, horizon, CLI_MOST_SERIAL_REWARDS);
    }
    plan->may_stop_early = !cli_has(call, "iterations");
    /* Racing's own limit on iterations is far beyond where its budget stops it. */
    uint64_t iterations =
        plan->may_stop_early ? mcsa_usual_plan(MCSA_MC_BASIC, 0, 0).iterations : plan->iterations;
    return cli_check_samples((double)plan->episodes * (double)pairs * (double)iterations, horizon,
                             CLI_MOST_BLOCK_REWARDS);
}

mcsa_status cli_read_learning(const cli_call *call, const mcsa_model *model, cli_learning *learning)
{
    const mcsa_mdp *mdp = model->mdp;
    const method_entry *method;
    mcsa_learning_plan *plan = &learning->plan;
    MCSA_TRY(find_method(call, &method));
    learning->method = method->name;
    if (method->method == MCSA_OTHER_METHOD) {
        learning->horizon = (cli_horizon){0, CLI_SINGLE_MOVES};
        *plan = mcsa_certainty_plan(mdp->gamma, mdp->shape.pairs);
        return read_budget(call, mdp->shape.pairs, plan);
    }
    MCSA_TRY(cli_read_horizon(call, mdp, NULL, &learning->horizon));
    *plan = mcsa_usual_plan(method->method, mdp->gamma, learning->horizon.last);
    MCSA_TRY(read_epsilon(call, method->epsilon, &plan->control.epsilon));
    if (method->start != MCSA_START_EVERY_PAIR)
        MCSA_TRY(read_start(call, model, &plan->control));
    if (method->method == MCSA_MC_CONTROL)
        MCSA_TRY(read_counting(call, mdp, learning));
    if (cli_has(call, "policy")) {
        mcsa_policy *initial = MCSA_NEW(call->arena, mcsa_policy, 1);
        MCSA_TRY(initial ? cli_named_policy(call, model, initial) : mcsa_no_memory());
        plan->control.initial = initial;
    }
    return read_budget(call, mdp->shape.pairs, plan);
}

static const char *shell_word(mcsa_arena *arena, const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./,+-";
    if (*word && !word[strspn(word, plain)])
        return word;
    const char *quoted = "'";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = mcsa_format(arena, "%s%.*s'\\''", quoted, (int)(quote - word), word);
    return mcsa_format(arena, "%s%s'", quoted, word);
}

const char *cli_learn_command(const cli_call *call, const char *method, bool keep_horizon)
{
    const char *kept[] = {
        "gamma", "terminal", "columns", "skip", "seed", "rng", keep_horizon ? "horizon" : NULL,
        NULL};
    const char *command = mcsa_format(call->arena, "mcsa learn %s --method %s",
                                      shell_word(call->arena, call->operands[0]), method);
    for (const cli_given *each = call->given; each < call->given + call->given_count; each++)
        if (mcsa_name_is_among(each->option->name, kept))
            command = mcsa_format(call->arena, "%s --%s %s", command, each->option->name,
                                  shell_word(call->arena, each->text));
    return command;
}
