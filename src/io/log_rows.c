#include "io/readers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Only a model has this, so it serves to tell the two apart. */
enum { PROBABILITY = MCSA_LOG_FIELDS };

/* As Gymnasium loops, Minari, D4RL, RLDS and RLlib have them. The first one present is used. */
static mcsa_headings headings[] = {
    [MCSA_LOG_RUN] = {"run", "run_id", "seed"},
    [MCSA_LOG_ENV] = {"env", "env_id", "env_index", "env_idx", "worker", "worker_id"},
    [MCSA_LOG_EPISODE] = {"episode", "episode_id", "episode_index", "eps_id", "ep", "trajectory"},
    [MCSA_LOG_STATE] = {"state", "states", "observation", "observations", "obs", "s"},
    [MCSA_LOG_ACTION] = {"action", "actions", "a"},
    [MCSA_LOG_REWARD] = {"reward", "rewards", "cost", "r"},
    [MCSA_LOG_STEP] = {"step", "step_id", "step_index", "timestep", "time_step", "t"},
    [MCSA_LOG_NEXT_STATE] = {"next_state", "next_states", "next_observation", "next_observations",
                             "next_obs", "new_obs"},
    [MCSA_LOG_TERMINATED] = {"terminated", "terminateds", "terminations", "termination",
                             "is_terminated", "terminal", "terminals", "is_terminal", "done",
                             "dones", "is_done"},
    [MCSA_LOG_TRUNCATED] = {"truncated", "truncateds", "truncations", "truncation", "is_truncated",
                            "TimeLimit.truncated", "trunc", "timeout", "timeouts"},
    [MCSA_LOG_IS_LAST] = {"is_last"},
    [MCSA_LOG_DISCOUNT] = {"discount"},
    [PROBABILITY] = {"probability", "prob"},
};

typedef struct {
    mcsa_arena *arena;
    mcsa_episode_log *log;
    mcsa_log_rows *out;
    mcsa_labels pair_keys, name_parts, names;
    size_t row_room, pair_room, name_room;
    uint32_t name;           /* of the row above */
    size_t latest_repeat;    /* the last row that had the same name as the one above it */
    size_t empty, zeros;     /* among the rewards */
    size_t words, word_line; /* the rows whose episode does not start with a digit, and the last */
    uint32_t *last_in_env;   /* by run and environment: its last row */
    size_t envs, env_room;
    bool restart_is_step, restart_is_elsewhere; /* of some row that follows an episode's end */
    bool *opens; /* by state: an environment's very first row has it */
    size_t states, state_room;
    bool is_rlds, is_last_chosen;
} reader;

bool mcsa_is_episode_log_with(const mcsa_lines *lines, mcsa_model_options options)
{
    MCSA_SCRATCH(scratch);
    mcsa_table table;
    mcsa_roles roles;
    mcsa_status found = mcsa_roles_find(&scratch, mcsa_lines_preview(lines), MCSA_COUNT(headings),
                                        headings, options.columns, &table, &roles);
    const char **has = roles.read_as;
    if (found.code != MCSA_OK && options.columns && !strstr(options.columns, "episode="))
        return mcsa_is_episode_log(lines);
    if (found.code != MCSA_OK)
        return options.columns || has[MCSA_LOG_EPISODE];
    if (has[PROBABILITY])
        return has[MCSA_LOG_EPISODE] && (has[MCSA_LOG_STEP] || !has[MCSA_LOG_NEXT_STATE]);
    return has[MCSA_LOG_EPISODE] || has[MCSA_LOG_TERMINATED] || has[MCSA_LOG_TRUNCATED] ||
           has[MCSA_LOG_IS_LAST];
}

bool mcsa_is_episode_log(const mcsa_lines *lines)
{
    return mcsa_is_episode_log_with(lines, (mcsa_model_options){0});
}

static mcsa_status find_columns(reader *in, mcsa_lines lines, const char *chosen)
{
    mcsa_table *table = &in->log->table;
    mcsa_roles *roles = &in->out->roles;
    MCSA_TRY(mcsa_roles_find(in->arena, lines, MCSA_LOG_FIELDS, headings, chosen, table, roles));
    in->log->ignored = roles->ignored;
    for (mcsa_log_field field = MCSA_LOG_STATE; field <= MCSA_LOG_REWARD; field++)
        if (!roles->read_as[field])
            return mcsa_bad_input("%s: a log needs a column '%s'; if it has another heading, add "
                                  "--columns %s=HEADING",
                                  lines.name, headings[field][0], headings[field][0]);
    const char *end = roles->read_as[MCSA_LOG_TERMINATED];
    in->out->done_means_ended = end && strstr(end, "done");
    in->out->marks_ends =
        end || (roles->read_as[MCSA_LOG_IS_LAST] && roles->read_as[MCSA_LOG_DISCOUNT]);
    in->is_last_chosen = chosen && strstr(chosen, "is_last=");
    in->is_rlds = mcsa_table_has(table, "is_terminal") || mcsa_table_has(table, "discount") ||
                  mcsa_table_has(table, "is_first") || in->is_last_chosen;
    in->log->costs = strcmp(roles->read_as[MCSA_LOG_REWARD], "cost") == 0;
    return mcsa_ok();
}

static mcsa_lines *lines_of(const reader *in)
{
    return &in->log->table.row.lines;
}

static bool out_of_memory(const reader *in)
{
    return mcsa_lines_check(lines_of(in), mcsa_no_memory());
}

/* Numbers a pair of numbers, by spelling it as a label. */
static uint32_t number_both(mcsa_labels *keys, uint32_t first, uint32_t second)
{
    enum { LETTERS = 16 };
    char key[LETTERS + 1] = "";
    uint64_t both = (uint64_t)first << 32 | second;
    for (size_t i = 0; i < LETTERS; i++, both /= 16)
        key[i] = (char)('a' + both % 16);
    return mcsa_labels_add(keys, key);
}

static bool number_pair(reader *in, mcsa_pair_labels labels, uint32_t *pair)
{
    mcsa_episode_log *log = in->log;
    *pair = number_both(&in->pair_keys, labels.state, labels.action);
    log->pair_count = in->pair_keys.count;
    if (*pair == MCSA_NO_LABEL || !MCSA_GROW(in->arena, log->pairs, log->pair_count, in->pair_room))
        return out_of_memory(in);
    log->pairs[*pair] = labels;
    return *pair <= MCSA_MOST_LOGGED_PAIRS ||
           mcsa_lines_fail(lines_of(in), "a log may have at most %d state-action pairs",
                           MCSA_MOST_LOGGED_PAIRS);
}

static const char *cell_of(const reader *in, mcsa_log_field field)
{
    return mcsa_log_has(in->out, field) ? in->log->table.row.cells[in->out->roles.column[field]]
                                        : "";
}

/* A label may well be "none" or "-", so only the marks that pandas and R write count. */
static bool has_label(const reader *in, mcsa_log_field field)
{
    const char *cell = cell_of(in, field);
    return *cell && strcmp(cell, "NA") != 0 && strcmp(cell, "NaN") != 0;
}

/* Gymnasium's reset() returns a state and a dictionary, and a loop may log the two as a state. */
static bool check_label(reader *in, const char *label)
{
    size_t length = strlen(label);
    bool is_pair = *label == '(' && length > 2 && strcmp(label + length - 2, "})") == 0;
    return mcsa_lines_check_text(lines_of(in), label) &&
           (!is_pair || mcsa_lines_fail(lines_of(in),
                                        "'%.40s' looks like all that reset() returns; log only "
                                        "its first part, the state",
                                        label));
}

/* These three leave the value untouched if the cell is missing. */
static bool read_label(reader *in, mcsa_log_field field, mcsa_labels *labels, uint32_t *number)
{
    size_t before = labels->count;
    if (!has_label(in, field))
        return true;
    *number = mcsa_labels_add(labels, cell_of(in, field));
    if (*number == MCSA_NO_LABEL)
        return out_of_memory(in);
    return labels->count == before || check_label(in, cell_of(in, field));
}

static bool read_number(reader *in, mcsa_log_field field, double *value)
{
    return !mcsa_log_has(in->out, field) || mcsa_cell_is_missing(cell_of(in, field)) ||
           mcsa_table_number(&in->log->table, in->out->roles.column[field], value);
}

static bool read_flag(reader *in, mcsa_log_field field, bool *flag)
{
    return !mcsa_log_has(in->out, field) || mcsa_cell_is_missing(cell_of(in, field)) ||
           mcsa_table_flag(&in->log->table, in->out->roles.column[field], flag);
}

/* In RLDS an episode's last row holds its final state, beside an action and a reward that are only
 * padding. A step's own discount is 0 if it terminates the episode. */
static bool read_ending(reader *in, mcsa_log_row *row)
{
    bool terminated = false, truncated = false, is_last = false;
    double discount = 1;
    if (!read_flag(in, MCSA_LOG_TERMINATED, &terminated) ||
        !read_flag(in, MCSA_LOG_TRUNCATED, &truncated) ||
        !read_flag(in, MCSA_LOG_IS_LAST, &is_last) ||
        (!is_last && !read_number(in, MCSA_LOG_DISCOUNT, &discount)))
        return false;
    if (is_last && fabs(row->reward) > 0 && !in->is_rlds)
        return mcsa_lines_fail(lines_of(in),
                               "this row is marked is_last, but has a reward. If it holds only a "
                               "final state, as in RLDS, add --columns is_last=is_last; if it is a "
                               "step, terminated=is_last or truncated=is_last");
    if (discount != 0 && discount != 1 && discount != in->log->gamma)
        return mcsa_lines_fail(lines_of(in),
                               "this step has its own discount, %g. Give that as --gamma, or add "
                               "--columns ignore=discount",
                               discount);
    row->pays_late = fabs(row->reward) > 0 && (is_last ? !in->is_last_chosen : !row->has_action);
    if (is_last) {
        row->has_action = false;
        row->reward = NAN;
        terminated |= !in->out->marks_ends;
    }
    bool stops = discount == 0 && in->log->gamma != 0;
    in->out->marks_ends |= stops;
    row->terminated = stops || (terminated && !(truncated && in->out->done_means_ended));
    row->truncated = truncated || is_last;
    return true;
}

static bool read_step(reader *in, mcsa_log_row *row)
{
    mcsa_episode_log *log = in->log;
    mcsa_pair_labels labels = {MCSA_NO_LABEL, MCSA_NO_LABEL};
    uint32_t pair = MCSA_UNKNOWN_PAIR;
    row->has_action = has_label(in, MCSA_LOG_ACTION);
    if (!read_number(in, MCSA_LOG_STEP, &row->step) ||
        !read_number(in, MCSA_LOG_REWARD, &row->reward) || !read_ending(in, row))
        return false;
    in->empty += row->has_action && !*cell_of(in, MCSA_LOG_REWARD);
    in->zeros += row->reward == 0;
    if (!has_label(in, MCSA_LOG_STATE) || !row->has_action || isnan(row->reward))
        log->table.skipped++;
    else if (!read_label(in, MCSA_LOG_STATE, &log->states, &labels.state) ||
             !read_label(in, MCSA_LOG_ACTION, &log->actions, &labels.action) ||
             !number_pair(in, labels, &pair))
        return false;
    row->pair = pair & 0xffffff;
    return read_label(in, MCSA_LOG_NEXT_STATE, &log->states, &row->next_state);
}

/* Numbers the row's run, environment and episode together, unless one of them is missing, and the
 * first two as well. */
static bool read_name(reader *in, mcsa_log_row *row, uint32_t *name, uint32_t *env)
{
    size_t parts = 0;
    for (mcsa_log_field field = 0; field <= MCSA_LOG_EPISODE; field++) {
        parts += mcsa_log_has(in->out, field);
        row->unnamed |= mcsa_log_has(in->out, field) && !has_label(in, field);
    }
    if (row->unnamed)
        return true;
    if (*cell_of(in, MCSA_LOG_EPISODE) && !isdigit((unsigned char)*cell_of(in, MCSA_LOG_EPISODE))) {
        in->words++;
        in->word_line = row->line;
    }
    uint32_t whole = MCSA_NO_LABEL;
    for (mcsa_log_field field = 0; field <= MCSA_LOG_EPISODE; field++)
        if (mcsa_log_has(in->out, field)) {
            *name = mcsa_labels_add(&in->name_parts, cell_of(in, field));
            if (parts > 1)
                *name = whole = number_both(&in->names, whole, *name);
            *env = field == MCSA_LOG_ENV ? *name : *env;
        }
    return !in->arena->failed || out_of_memory(in);
}

/* Environments that run side by side take turns, a row each. If a name comes back after some other
 * episode has had two rows running, it may as well be a new episode, and another column must say.
 */
static bool may_resume(const reader *in, uint32_t earlier)
{
    const mcsa_log_rows *out = in->out;
    return in->latest_repeat <= earlier || mcsa_log_marks_end(&out->rows[earlier]) ||
           mcsa_log_has(out, MCSA_LOG_STEP) || mcsa_log_has(out, MCSA_LOG_ENV) ||
           mcsa_lines_fail(lines_of(in),
                           "the episode of line %u comes again, and may be the same one or a new "
                           "one; add a 'step' column, or give each episode a name of its own",
                           out->rows[earlier].line);
}

static bool chain(reader *in, mcsa_log_row row, uint32_t name)
{
    mcsa_log_rows *out = in->out;
    if (out->count == MCSA_MOST_LOGGED_ROWS)
        return mcsa_lines_fail(lines_of(in), "a log may have at most %d rows",
                               MCSA_MOST_LOGGED_ROWS);
    if (!MCSA_GROW(in->arena, out->rows, out->count, in->row_room) ||
        !MCSA_GROW(in->arena, out->latest, name, in->name_room))
        return out_of_memory(in);
    while (out->names <= name)
        out->latest[out->names++] = MCSA_NO_ROW;
    row.earlier = out->latest[name];
    row.resumes = row.earlier != MCSA_NO_ROW && name != in->name;
    if (row.resumes && !may_resume(in, row.earlier)) {
        mcsa_blame_ignored(lines_of(in), in->log->ignored);
        return false;
    }
    if (name == in->name)
        in->latest_repeat = out->count;
    in->name = name;
    out->unnamed += row.unnamed;
    out->latest[name] = (uint32_t)out->count;
    out->rows[out->count++] = row;
    return true;
}

/* After an episode ends, a Gymnasium vector environment spends a step on its reset. That row pays
 * 0, and its state is where the episode ended and not where the next begins. */
static bool note_restart(reader *in, const mcsa_log_row *row, uint32_t env)
{
    uint32_t state = in->log->pairs[row->pair].state;
    if (env == MCSA_NO_LABEL || state == MCSA_NO_LABEL)
        return true;
    if (!MCSA_GROW(in->arena, in->last_in_env, env, in->env_room) ||
        !MCSA_GROW(in->arena, in->opens, state, in->state_room))
        return out_of_memory(in);
    while (in->envs <= env)
        in->last_in_env[in->envs++] = MCSA_NO_ROW;
    while (in->states <= state)
        in->opens[in->states++] = false;
    uint32_t last = in->last_in_env[env];
    in->last_in_env[env] = (uint32_t)in->out->count;
    in->opens[state] |= last == MCSA_NO_ROW;
    if (last == MCSA_NO_ROW || !mcsa_log_marks_end(&in->out->rows[last]))
        return true;
    uint32_t ended_in = in->out->rows[last].next_state;
    in->restart_is_step |= row->reward != 0 || mcsa_log_marks_end(row) ||
                           (ended_in != MCSA_NO_LABEL && ended_in != state);
    in->restart_is_elsewhere |= !in->opens[state];
    return true;
}

static bool read_row(reader *in)
{
    mcsa_log_row row = {NAN, NAN, (uint32_t)lines_of(in)->number, .next_state = MCSA_NO_LABEL};
    uint32_t name = in->name, env = MCSA_NO_LABEL;
    return read_name(in, &row, &name, &env) && read_step(in, &row) && note_restart(in, &row, env) &&
           (mcsa_unknown_columns_read(in->out, &in->log->table) || out_of_memory(in)) &&
           chain(in, row, name);
}

mcsa_status mcsa_log_rows_read(mcsa_arena *arena, mcsa_lines lines, mcsa_model_options options,
                               mcsa_episode_log *log, mcsa_log_rows *rows)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    reader in = {arena,
                 log,
                 rows,
                 .pair_keys.arena = arena,
                 .name_parts.arena = arena,
                 .names.arena = arena};
    MCSA_TRY(find_columns(&in, lines, options.columns));
    uint32_t unknown;
    bool sound = mcsa_table_setting(&log->table, discount, &log->gamma) &&
                 number_pair(&in, (mcsa_pair_labels){MCSA_NO_LABEL, MCSA_NO_LABEL}, &unknown);
    log->gamma = options.gamma ? *options.gamma : log->gamma;
    while (sound && mcsa_table_next(&log->table))
        sound = read_row(&in);
    MCSA_TRY(lines_of(&in)->status);
    if (in.words == 1 && rows->names > 2 && rows->count - rows->unnamed > rows->names)
        return mcsa_bad_input("%s, line %zu: this is the only row whose episode is not a number. "
                              "Give it the number of its episode, or a new one",
                              lines.name, in.word_line);
    if (in.restart_is_elsewhere && !in.restart_is_step)
        return mcsa_bad_input(
            "%s: each row that follows the end of an episode pays 0, so it may only reset its "
            "environment. Leave those rows out or, if they are steps, add --columns run='%.60s'",
            lines.name, log->table.names[rows->roles.column[MCSA_LOG_ENV]]);
    if (2 * in.empty > rows->count && in.zeros == 0)
        return mcsa_bad_input("%s: most rewards are empty and none is 0, so an empty cell may mean "
                              "0 or unknown; write 0 or NA in them",
                              lines_of(&in)->name);
    return mcsa_ok();
}
