#include "io/episode_log.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/readers.h"

struct mcsa_log_reader {
    mcsa_arena *arena;
    mcsa_log_rows all;
    bool names_fill_down; /* each is written once, as in a spreadsheet's merged cells */
    size_t next_name;
    /* The rows of one name, in order of time. They may hold several episodes. */
    mcsa_log_row *rows;
    size_t count, room, visit_room, used;
    /* Signs of rewards that stand a row below their actions. */
    mcsa_log_row paid_late;
    size_t final_states;
    bool first_row_pays;
};

static bool refuse(mcsa_episode_log *log, const mcsa_log_row *row, const char *cause)
{
    log->table.row.lines.number = row->line;
    mcsa_lines_fail(&log->table.row.lines, "%s", cause);
    mcsa_blame_ignored(&log->table.row.lines, log->ignored);
    return false;
}

static void check_unnamed_rows(mcsa_episode_log *log)
{
    const mcsa_log_rows *all = &log->reader->all;
    const mcsa_log_row *unnamed = NULL;
    size_t first_rows = 0;
    for (const mcsa_log_row *row = all->rows; row < all->rows + all->count; row++) {
        log->interleaved |= row->resumes && !mcsa_log_marks_end(&all->rows[row->earlier]);
        first_rows += row->earlier == MCSA_NO_ROW;
        if (row->unnamed && !unnamed)
            unnamed = row;
    }
    log->reader->names_fill_down = first_rows + all->unnamed == all->count;
    if (unnamed && log->interleaved)
        refuse(log, unnamed, "the episodes are interleaved, and this row names none of them");
}

mcsa_status mcsa_episode_log_start_with(mcsa_arena *arena, mcsa_lines lines,
                                        mcsa_model_options options, mcsa_episode_log *log)
{
    struct mcsa_log_reader *in = MCSA_NEW(arena, struct mcsa_log_reader, 1);
    if (!in)
        return mcsa_no_memory();
    in->arena = arena;
    *log = (mcsa_episode_log){
        .gamma = NAN, .states.arena = arena, .actions.arena = arena, .reader = in};
    MCSA_TRY(mcsa_log_rows_read(arena, lines, options, log, &in->all));
    if (in->all.count > 0)
        check_unnamed_rows(log);
    return log->table.row.lines.status;
}

mcsa_status mcsa_episode_log_start(mcsa_arena *arena, mcsa_lines lines, mcsa_episode_log *log)
{
    return mcsa_episode_log_start_with(arena, lines, (mcsa_model_options){0}, log);
}

static int by_line(const void *left, const void *right)
{
    const mcsa_log_row *a = left, *b = right;
    return (a->line > b->line) - (a->line < b->line);
}

static int by_step(const void *left, const void *right)
{
    const mcsa_log_row *a = left, *b = right;
    return (a->step > b->step) - (a->step < b->step);
}

/* Steps that repeat belong to several episodes, and then only the file's order tells them apart. */
static void put_in_order(mcsa_log_row *rows, size_t count)
{
    bool rising = true, repeats = false;
    for (size_t t = 0; t < count; t++) {
        if (isnan(rows[t].step))
            rows[t].step = t > 0 ? rows[t - 1].step + 1 : 0;
        rising &= t == 0 || rows[t].step > rows[t - 1].step;
    }
    if (rising)
        return;
    qsort(rows, count, sizeof *rows, by_step);
    for (size_t t = 1; t < count; t++)
        repeats |= rows[t].step == rows[t - 1].step;
    if (repeats)
        qsort(rows, count, sizeof *rows, by_line);
}

/* A row that names no episode could belong to this one or the next, so its reward is unknown. */
static void forget_step(mcsa_episode_log *log, mcsa_log_row *row)
{
    log->table.skipped += row->pair != MCSA_UNKNOWN_PAIR;
    row->pair = MCSA_UNKNOWN_PAIR;
    row->step = row->reward = NAN;
    row->next_state = MCSA_NO_LABEL;
}

static bool gather(mcsa_episode_log *log, uint32_t latest)
{
    struct mcsa_log_reader *in = log->reader;
    in->count = in->used = 0;
    for (uint32_t i = latest; i != MCSA_NO_ROW; i = in->all.rows[i].earlier)
        in->count++;
    if (!MCSA_GROW(in->arena, in->rows, in->count, in->room) ||
        !MCSA_GROW(in->arena, log->episode, in->count, in->visit_room))
        return mcsa_lines_check(&log->table.row.lines, mcsa_no_memory());
    for (size_t t = in->count, i = latest; t-- > 0; i = in->all.rows[i].earlier) {
        in->rows[t] = in->all.rows[i];
        in->rows[t].index = (uint32_t)i;
        if (in->rows[t].unnamed && !in->names_fill_down)
            forget_step(log, &in->rows[t]);
    }
    put_in_order(in->rows, in->count);
    return true;
}

/* Where episodes have names, a new one under the same name must show some other sign of it. */
static bool begins_episode(const mcsa_log_rows *all, const mcsa_log_row *before,
                           const mcsa_log_row *row)
{
    if (!mcsa_log_marks_end(before) || !row->has_action)
        return false;
    if (!mcsa_log_has(all, MCSA_LOG_EPISODE))
        return true;
    return mcsa_log_has(all, MCSA_LOG_STEP) ? row->step <= before->step : row->resumes;
}

static bool follows(mcsa_episode_log *log, const mcsa_log_row *before, const mcsa_log_row *row)
{
    mcsa_arena *arena = log->reader->arena;
    uint32_t state = log->pairs[row->pair].state;
    if (row->step != before->step + 1)
        return refuse(log, row,
                      mcsa_format(arena,
                                  "an episode goes from step %.15g to step %.15g; its steps must "
                                  "count up by 1, and episodes that share a name need an 'env' or "
                                  "'run' column",
                                  before->step, row->step));
    if (mcsa_log_marks_end(before) && row->has_action)
        return refuse(log, row,
                      "an episode goes on after it has terminated or been cut off; leave out the "
                      "rows that only reset an environment");
    if (state != MCSA_NO_LABEL && before->next_state != MCSA_NO_LABEL &&
        state != before->next_state)
        return refuse(log, row,
                      mcsa_format(arena,
                                  "the state is '%s', but the step on line %u led to '%s'. A log "
                                  "needs every step of an episode, and a model needs a "
                                  "'probability' column",
                                  log->states.texts[state], before->line,
                                  log->states.texts[before->next_state]));
    return true;
}

static void take_episode(mcsa_episode_log *log, const mcsa_log_row *rows, size_t end)
{
    bool terminated = rows[end - 1].terminated, truncated = rows[end - 1].truncated;
    /* A last row may hold just the final state. */
    while (end > 0 && !rows[end - 1].has_action && isnan(rows[end - 1].reward)) {
        end--;
        terminated |= end > 0 && rows[end - 1].terminated;
        truncated |= end > 0 && rows[end - 1].truncated;
    }
    size_t first = end;
    while (first > 0 && !isnan(rows[first - 1].reward))
        first--;
    for (size_t t = 0; t < first; t++)
        log->incomplete += rows[t].pair != MCSA_UNKNOWN_PAIR;
    log->length = end - first;
    for (size_t t = first; t < end; t++)
        log->episode[t - first] =
            (mcsa_visit){rows[t].pair, log->costs ? -rows[t].reward : rows[t].reward};
    log->cut_short = !terminated && (truncated || log->reader->all.marks_ends);
    log->episodes += end > 0;
    log->unfinished += end > 0 && log->cut_short;
}

/* dm_env and Dreamer pay on arrival: nothing on a first row, and something on a final state. */
static void note_late_reward(struct mcsa_log_reader *in, const mcsa_log_row *first,
                             const mcsa_log_row *last)
{
    in->first_row_pays |= fabs(first->reward) > 0;
    in->final_states += !last->has_action;
    if (last->pays_late || (isnan(first->reward) && !isnan(last->reward) && !last->has_action))
        in->paid_late = *last;
}

static bool finish(mcsa_episode_log *log)
{
    const struct mcsa_log_reader *in = log->reader;
    if (in->paid_late.line && !in->first_row_pays && 2 * in->final_states > log->episodes)
        return refuse(log, &in->paid_late,
                      "this final state has a reward, and no episode's first row has one; move "
                      "each reward up to the row of the action that earned it. If it only pads an "
                      "RLDS log, add --columns is_last=is_last");
    mcsa_unknown_columns_judge(&in->all, &log->table);
    return false;
}

bool mcsa_episode_log_next(mcsa_episode_log *log)
{
    struct mcsa_log_reader *in = log->reader;
    while (in->used == in->count) {
        if (in->next_name == in->all.names)
            return finish(log);
        if (!gather(log, in->all.latest[in->next_name++]))
            return false;
    }
    const mcsa_log_row *first = in->rows + in->used, *last = first;
    for (; last + 1 < in->rows + in->count && !begins_episode(&in->all, last, last + 1); last++)
        if (!follows(log, last, last + 1))
            return false;
    note_late_reward(in, first, last);
    size_t length = (size_t)(last - first) + 1;
    take_episode(log, first, length);
    in->used += length;
    return mcsa_unknown_columns_try(&in->all, log, first, length) ||
           mcsa_lines_check(&log->table.row.lines, mcsa_no_memory());
}

/* Leaves what a reader would see at a glance. A Latin letter with an accent, whether that is built
 * in or follows it, becomes '?'. The text is UTF-8. */
static void fold(const char *label, char *folded)
{
    char *end = folded;
    for (const unsigned char *at = (const unsigned char *)label; *at;) {
        int length = 1 + (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);
        int code = length == 1 ? *at : *at & (0x7f >> length);
        for (int i = 1; i < length; i++)
            code = code << 6 | (at[i] & 0x3f);
        if (code > 0xff00 && code < 0xff5f) /* full-width ASCII */
            code -= 0xff00 - ' ';
        bool unseen = code == ' ' || code == 0xa0 || (code == '.' && !at[length]);
        if (code >= 0x300 && code < 0x370 && end > folded) /* a combining accent */
            end[-1] = '?';
        else if (code >= 0xc0 && code < 0x250)
            *end++ = '?';
        else if (!unseen && code < 0x80)
            *end++ = (char)tolower(code);
        else if (!unseen)
            end = (char *)memcpy(end, at, (size_t)length) + length;
        at += length;
    }
    *end = '\0';
}

mcsa_status mcsa_episode_log_similar(const mcsa_episode_log *log, const char *similar[2])
{
    MCSA_SCRATCH(scratch);
    const mcsa_labels *kinds[] = {&log->states, &log->actions};
    char *folded = MCSA_NEW(&scratch, char, MCSA_LINE_ROOM);
    similar[0] = similar[1] = NULL;
    for (size_t k = 0; folded && k < MCSA_COUNT(kinds); k++) {
        mcsa_labels seen = {.arena = &scratch};
        for (size_t i = 0; i < kinds[k]->count && !similar[0]; i++) {
            fold(kinds[k]->texts[i], folded);
            uint32_t first = mcsa_labels_add(&seen, folded);
            if (first < i) {
                similar[0] = kinds[k]->texts[first];
                similar[1] = kinds[k]->texts[i];
            }
        }
    }
    return mcsa_arena_status(&scratch);
}

const char *mcsa_episode_log_summary(mcsa_arena *arena, const mcsa_episode_log *log)
{
    const mcsa_log_rows *all = &log->reader->all;
    size_t used[MCSA_LOG_FIELDS], count = 0;
    for (mcsa_log_field field = 0; field < MCSA_LOG_FIELDS; field++)
        if (mcsa_log_has(all, field))
            used[count++] = all->roles.column[field];
    return mcsa_table_summary(arena, &log->table, count, used);
}
