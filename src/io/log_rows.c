#include "io/log_rows.h"

#include <math.h>
#include <string.h>

#include "base/portable.h"
#include "io/number.h"

enum { MOST_HEADINGS = 10, LONGEST_TIME = 64 };

/* As Gymnasium loops, Minari, D4RL, RLDS and RLlib have them. The first one present is used. */
static const char *const headings[MCSA_LOG_FIELDS][MOST_HEADINGS] = {
    [MCSA_LOG_RUN] = {"run", "run_id", "seed"},
    [MCSA_LOG_ENV] = {"env", "env_id", "env_index", "env_idx", "worker", "worker_id"},
    [MCSA_LOG_EPISODE] = {"episode", "episode_id", "episode_index", "eps_id", "ep", "trajectory"},
    [MCSA_LOG_STATE] = {"state", "states", "observation", "observations", "obs", "s"},
    [MCSA_LOG_ACTION] = {"action", "actions", "a"},
    [MCSA_LOG_REWARD] = {"reward", "rewards", "cost", "r"},
    [MCSA_LOG_STEP] = {"step", "step_id", "step_index", "timestep", "time_step", "t"},
    [MCSA_LOG_NEXT_STATE] = {"next_state", "next_states", "next_observation", "next_observations",
                             "next_obs", "new_obs"},
    [MCSA_LOG_TERMINATED] = {"terminated", "terminateds", "terminations", "terminal", "terminals",
                             "is_terminal", "done", "dones", "is_done"},
    [MCSA_LOG_TRUNCATED] = {"truncated", "truncateds", "truncations", "trunc", "timeout",
                            "timeouts"},
    [MCSA_LOG_IS_LAST] = {"is_last"},
    [MCSA_LOG_TIME] = {"time", "timestamp", "datetime", "wall_time"},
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
    char time[LONGEST_TIME]; /* of the row above */
    double time_as_number;   /* the same, or NaN if it is not one */
    size_t rises, falls;     /* of the time, within episodes */
    bool done_means_ended;   /* by a time limit too, as in the old Gym */
} reader;

static mcsa_status start_table(mcsa_arena *arena, mcsa_lines lines, mcsa_table *table)
{
    const char **expected = MCSA_NEW(arena, const char *, (size_t)MCSA_LOG_FIELDS *MOST_HEADINGS);
    MCSA_TRY(mcsa_arena_status(arena));
    size_t count = 0;
    for (size_t field = 0; field < MCSA_LOG_FIELDS; field++)
        for (const char *const *heading = headings[field]; *heading; heading++)
            expected[count++] = *heading;
    return mcsa_table_start(arena, lines, expected, table);
}

/* NULL if the table does not have the field. */
static const char *heading_of(const mcsa_table *table, mcsa_log_field field)
{
    const char *const *heading = headings[field];
    while (*heading && !mcsa_table_has(table, *heading))
        heading++;
    return *heading;
}

bool mcsa_is_episode_log(const mcsa_lines *lines)
{
    MCSA_SCRATCH(scratch);
    mcsa_table table;
    if (start_table(&scratch, mcsa_lines_preview(lines), &table).code != MCSA_OK)
        return false;
    bool has_episodes = heading_of(&table, MCSA_LOG_EPISODE);
    if (mcsa_table_has(&table, "probability") || mcsa_table_has(&table, "prob"))
        return has_episodes &&
               (heading_of(&table, MCSA_LOG_STEP) || !mcsa_table_has(&table, "next_state"));
    return has_episodes || heading_of(&table, MCSA_LOG_TERMINATED) ||
           heading_of(&table, MCSA_LOG_TRUNCATED) || heading_of(&table, MCSA_LOG_IS_LAST);
}

static mcsa_status find_columns(reader *in)
{
    const mcsa_table *table = &in->log->table;
    for (mcsa_log_field field = 0; field < MCSA_LOG_FIELDS; field++) {
        const char *heading = heading_of(table, field);
        bool required = field >= MCSA_LOG_STATE && field <= MCSA_LOG_REWARD;
        in->out->columns[field] = MCSA_NO_COLUMN;
        if (heading || required)
            MCSA_TRY(mcsa_table_find(table, heading ? heading : headings[field][0],
                                     &in->out->columns[field]));
    }
    if (mcsa_log_has(in->out, MCSA_LOG_STEP))
        in->out->columns[MCSA_LOG_TIME] = MCSA_NO_COLUMN;
    const char *end = heading_of(table, MCSA_LOG_TERMINATED);
    in->done_means_ended = end && strstr(end, "done");
    in->log->costs = mcsa_table_has(table, "cost");
    return in->log->costs && (mcsa_table_has(table, "reward") || mcsa_table_has(table, "rewards"))
               ? mcsa_bad_input("%s: there is both a reward and a cost; keep one",
                                table->row.lines.name)
               : mcsa_ok();
}

static mcsa_lines *lines_of(const reader *in)
{
    return &in->log->table.row.lines;
}

static bool out_of_memory(const reader *in)
{
    return mcsa_lines_check(lines_of(in), mcsa_no_memory());
}

/* Makes room for the item at `index`. */
static void *grown(mcsa_arena *arena, void *items, size_t index, size_t size, size_t *room)
{
    if (index < *room)
        return items;
    *room = 2 * (index + 1);
    return mcsa_resize(arena, items, *room, size);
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
    log->pairs = grown(in->arena, log->pairs, log->pair_count, sizeof *log->pairs, &in->pair_room);
    if (*pair == MCSA_NO_LABEL || !log->pairs)
        return out_of_memory(in);
    log->pairs[*pair] = labels;
    return *pair <= MCSA_MOST_LOGGED_PAIRS ||
           mcsa_lines_fail(lines_of(in), "a log may have at most %d state-action pairs",
                           MCSA_MOST_LOGGED_PAIRS);
}

static const char *cell_of(const reader *in, mcsa_log_field field)
{
    return mcsa_log_has(in->out, field) ? in->log->table.row.cells[in->out->columns[field]] : "";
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
           mcsa_table_number(&in->log->table, in->out->columns[field], value);
}

static bool read_flag(reader *in, mcsa_log_field field, bool *flag)
{
    return !mcsa_log_has(in->out, field) || mcsa_cell_is_missing(cell_of(in, field)) ||
           mcsa_table_flag(&in->log->table, in->out->columns[field], flag);
}

/* In RLDS an episode's last row holds its final state, beside an action and a reward that are only
 * padding. */
static bool read_ending(reader *in, mcsa_log_row *row)
{
    bool terminated = false, truncated = false, is_last = false;
    if (!read_flag(in, MCSA_LOG_TERMINATED, &terminated) ||
        !read_flag(in, MCSA_LOG_TRUNCATED, &truncated) ||
        !read_flag(in, MCSA_LOG_IS_LAST, &is_last))
        return false;
    if (is_last && fabs(row->reward) > 0)
        return mcsa_lines_fail(lines_of(in),
                               "a row marked is_last holds only a final state, but this one has a "
                               "reward; if such rows are steps, call the column 'truncated'");
    if (is_last) {
        row->has_action = false;
        row->reward = NAN;
        terminated |= !mcsa_log_has(in->out, MCSA_LOG_TERMINATED);
    }
    row->terminated = terminated && !(truncated && in->done_means_ended);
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

/* Numbers the row's run, environment and episode together, unless one of them is missing. */
static bool read_name(reader *in, mcsa_log_row *row, uint32_t *name)
{
    size_t parts = 0;
    for (mcsa_log_field field = 0; field <= MCSA_LOG_EPISODE; field++) {
        parts += mcsa_log_has(in->out, field);
        row->unnamed |= mcsa_log_has(in->out, field) && !has_label(in, field);
    }
    if (row->unnamed)
        return true;
    uint32_t whole = MCSA_NO_LABEL;
    for (mcsa_log_field field = 0; field <= MCSA_LOG_EPISODE; field++)
        if (mcsa_log_has(in->out, field)) {
            *name = mcsa_labels_add(&in->name_parts, cell_of(in, field));
            if (parts > 1)
                *name = whole = number_both(&in->names, whole, *name);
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
    out->rows = grown(in->arena, out->rows, out->count, sizeof *out->rows, &in->row_room);
    out->latest = grown(in->arena, out->latest, name, sizeof *out->latest, &in->name_room);
    if (!out->rows || !out->latest)
        return out_of_memory(in);
    while (out->names <= name)
        out->latest[out->names++] = MCSA_NO_ROW;
    row.earlier = out->latest[name];
    row.resumes = row.earlier != MCSA_NO_ROW && name != in->name;
    if (row.resumes && !may_resume(in, row.earlier))
        return false;
    if (name == in->name)
        in->latest_repeat = out->count;
    in->name = name;
    out->unnamed += row.unnamed;
    out->latest[name] = (uint32_t)out->count;
    out->rows[out->count++] = row;
    return true;
}

/* A time may be a number, or a date whose parts run from the largest to the smallest. */
static void compare_times(reader *in, bool same_episode)
{
    const char *time = cell_of(in, MCSA_LOG_TIME);
    double now;
    if (!mcsa_read_quantity(time, &now))
        now = NAN;
    double change = isnan(now - in->time_as_number) ? mcsa_natural_order(time, in->time)
                                                    : now - in->time_as_number;
    in->time_as_number = now;
    in->rises += same_episode && change > 0;
    in->falls += same_episode && change < 0;
    *stpncpy(in->time, time, sizeof in->time - 1) = '\0';
}

static bool read_row(reader *in)
{
    mcsa_log_row row = {NAN, NAN, (uint32_t)lines_of(in)->number, .next_state = MCSA_NO_LABEL};
    uint32_t name = in->name;
    if (!read_name(in, &row, &name) || !read_step(in, &row))
        return false;
    if (has_label(in, MCSA_LOG_TIME)) {
        const mcsa_log_row *above = in->out->count ? &in->out->rows[in->out->count - 1] : NULL;
        compare_times(in, above && name == in->name && !mcsa_log_marks_end(above));
    }
    return chain(in, row, name);
}

mcsa_status mcsa_log_rows_read(mcsa_arena *arena, mcsa_lines lines, mcsa_episode_log *log,
                               mcsa_log_rows *rows)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    reader in = {arena,
                 log,
                 rows,
                 .pair_keys.arena = arena,
                 .name_parts.arena = arena,
                 .names.arena = arena,
                 .time_as_number = NAN};
    MCSA_TRY(start_table(arena, lines, &log->table));
    MCSA_TRY(find_columns(&in));
    uint32_t unknown;
    bool sound = mcsa_table_setting(&log->table, discount, &log->gamma) &&
                 number_pair(&in, (mcsa_pair_labels){MCSA_NO_LABEL, MCSA_NO_LABEL}, &unknown);
    while (sound && mcsa_table_next(&log->table))
        sound = read_row(&in);
    MCSA_TRY(lines_of(&in)->status);
    /* A clock may go back now and then, as at midnight. In shuffled rows it does half the time. */
    if (3 * in.falls > in.rises)
        return mcsa_bad_input(
            "%s: the time often goes back within an episode; sort the rows by it, "
            "or rename its column to have it ignored",
            lines_of(&in)->name);
    if (2 * in.empty > rows->count && in.zeros == 0)
        return mcsa_bad_input("%s: most rewards are empty and none is 0, so an empty cell may mean "
                              "0 or unknown; write 0 or NA in them",
                              lines_of(&in)->name);
    return mcsa_ok();
}
