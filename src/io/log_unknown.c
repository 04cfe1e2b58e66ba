/* A column with no role is judged by what it holds. It could be the order of the steps, a grouping
 * of them or a mark of an episode's end. Each reading is dropped at the first episode that does not
 * fit it, and the log is refused if one lasts to the end and would have changed the result. */
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/log_rows.h"
#include "io/number.h"

/* An order or a grouping shows early. An end mark may be rare, so a flag is read to the end. */
enum { ROWS_JUDGED = 100000, MOST_GROUPS = 1024 };

typedef struct {
    double *values; /* by row: NaN if missing, and negative for a text */
    size_t count, room;
    bool has_times, has_texts, has_logicals, has_quantities; /* the last are not just 0 or 1 */
    bool has_fractions, has_negatives, exceeds_one;
    bool names_agents; /* by its heading, so their rows may mix in any way */
    bool is_not_total; /* of the rewards so far */
    struct {
        bool unfit, falls, fails_to_fall, uneven, overlaps;
        double spacing, low, high; /* of the last episode */
        size_t episodes;
    } order;
    struct {
        bool unfit;
        size_t rows, groups;
    } grouping;
    struct {
        bool unfit, seen, would_cut, would_leave_open;
        double usual; /* NaN until a step that is not the last has shown it */
    } mark;
} unknown;

struct mcsa_unknown_columns {
    mcsa_arena *arena;
    mcsa_labels texts;
    unknown *columns;
    double *values; /* of one column in one episode, and then the same sorted */
    size_t room;
};

mcsa_unknown_columns *mcsa_unknown_columns_new(mcsa_arena *arena, const mcsa_table *table,
                                               const mcsa_roles *roles)
{
    static const char *const clocks[] = {"time", "timestamp", "datetime", "wall_time", NULL};
    static const char *const agents[] = {"agent", "agent_id", "player", "player_id", NULL};
    mcsa_unknown_columns *all = MCSA_NEW(arena, mcsa_unknown_columns, 1);
    unknown *columns = MCSA_NEW(arena, unknown, roles->unknown_count + 1);
    if (!all || !columns)
        return NULL;
    for (size_t i = 0; i < roles->unknown_count; i++) {
        columns[i].has_times = mcsa_name_is_among(table->names[roles->unknown[i]], clocks);
        columns[i].names_agents = mcsa_name_is_among(table->names[roles->unknown[i]], agents);
        columns[i].mark.usual = NAN;
    }
    *all = (mcsa_unknown_columns){arena, {.arena = arena}, .columns = columns};
    return all;
}

/* For 2024-05-01T12:00:03.5 or Mon 9:59, a number that rises with it. NaN if it has no digits. */
static double time_of(const char *cell)
{
    double time = NAN;
    for (char *end; (cell = strpbrk(cell, "0123456789+")) && *cell != '+'; cell = end) {
        double part = (double)strtol(cell, &end, 10);
        if (time >= 0 && cell[-1] == '.' && !strchr(cell, '.'))
            return time + part / pow(10, (double)(end - cell));
        time = isnan(time) ? part : 100 * time + part;
    }
    return time;
}

static bool looks_like_time(const char *cell)
{
    const char *colon = strchr(cell, ':');
    if (colon)
        return strspn(colon + 1, "0123456789") == 2 && !strpbrk(cell, "{[(");
    return strlen(cell) >= strlen("1/1/2024") && !cell[strspn(cell, "0123456789-/.")];
}

static double value_of(mcsa_unknown_columns *all, unknown *column, const char *cell)
{
    double value;
    if (mcsa_cell_is_missing(cell))
        return NAN;
    if (mcsa_read_quantity(cell, &value)) {
        column->has_quantities |= value != 0 && value != 1;
        column->has_fractions |= value != floor(value);
        column->has_negatives |= value < 0;
        column->exceeds_one |= value > 1;
        return value;
    }
    if (mcsa_cell_is_logical(cell)) {
        column->has_logicals = true;
        return *cell == 't' || *cell == 'T';
    }
    value = column->has_times || looks_like_time(cell) ? time_of(cell) : NAN;
    column->has_texts |= isnan(value) != 0;
    column->has_times |= !isnan(value);
    return isnan(value) ? -1.0 - mcsa_labels_add(&all->texts, cell) : value;
}

bool mcsa_unknown_columns_read(const mcsa_log_rows *log, const char *const *cells)
{
    mcsa_unknown_columns *all = log->unknown;
    for (size_t i = 0; i < log->roles.unknown_count; i++) {
        unknown *column = &all->columns[i];
        bool is_flag = !column->has_quantities && !column->has_texts && !column->has_times;
        if (log->count >= ROWS_JUDGED && !is_flag)
            continue;
        column->values =
            mcsa_grown(all->arena, column->values, column->count, sizeof(double), &column->room);
        if (!column->values)
            return false;
        column->values[column->count++] = value_of(all, column, cells[log->roles.unknown[i]]);
    }
    return !all->arena->failed;
}

/* An episode's rows, as far as a column's values were kept. */
typedef struct {
    const mcsa_log_rows *log;
    const mcsa_log_row *rows;
    const double *values, *sorted; /* `sorted` leaves out the missing ones */
    size_t count, present;
    size_t last_step; /* a row with only the final state may follow it */
    bool ended;       /* it is marked so, and has a name of its own */
    bool cut_short;
} episode;

static void compare_with_total(unknown *column, episode in)
{
    double total = 0;
    for (size_t t = 0; t < in.count && !column->is_not_total; t++) {
        double before = total;
        total += isnan(in.rows[t].reward) ? 0 : in.rows[t].reward;
        double miss = fmin(fabs(in.values[t] - total), fabs(in.values[t] - before));
        column->is_not_total = !(miss <= 1e-3 * fabs(total)); /* it may have been rounded */
    }
}

static void try_as_order(unknown *column, episode in)
{
    if (in.present < 2)
        return;
    /* In reverse, the row whose mark alone ends an episode belongs to the next one. */
    size_t own_rows = in.count - !mcsa_log_has(in.log, MCSA_LOG_EPISODE);
    for (size_t t = 1; t < own_rows; t++) {
        column->order.falls |= in.values[t] < in.values[t - 1];
        column->order.fails_to_fall |= in.values[t] >= in.values[t - 1];
    }
    double low = in.sorted[0], high = in.sorted[in.present - 1];
    if (column->order.episodes++ == 0)
        column->order.spacing = in.sorted[1] - low;
    else
        column->order.overlaps |= low < column->order.high && high > column->order.low;
    double spacing = column->order.spacing;
    for (size_t t = 1; t < in.present; t++)
        column->order.uneven |= !(fabs(in.sorted[t] - in.sorted[t - 1] - spacing) < spacing / 100);
    column->order.low = low;
    column->order.high = high;
    column->order.unfit |= in.ended && in.values[in.count - 1] < high;
}

/* An order is a time, or counts evenly, or gives each episode a range of its own, or is in reverse.
 * Fractions that never pass 1 are chances or rates, unless they count afresh in each episode. */
static bool could_be_order(const unknown *column)
{
    if (!column->order.falls || column->has_texts)
        return false;
    bool apart = column->order.episodes > 1 && !column->order.overlaps;
    bool regular = !column->order.uneven || apart || !column->order.fails_to_fall;
    bool counts = !column->has_negatives && !column->has_logicals &&
                  (column->exceeds_one || !column->has_fractions ||
                   (!column->order.uneven && column->order.overlaps));
    return column->has_times || (counts && regular && !column->order.unfit);
}

/* Groups come one after another, or take turns. Either way, as we go down the rows, the row above
 * that has the same value goes down too. */
static void try_as_grouping(unknown *column, episode in)
{
    size_t groups = 1, runs = 1, newcomers = 0, oldest = 0;
    for (size_t t = 1; t < in.present; t++) {
        groups += in.sorted[t] != in.sorted[t - 1];
        runs += in.values[t] != in.values[t - 1];
    }
    for (size_t t = 0; t < in.count && newcomers <= MOST_GROUPS; t++) {
        size_t same = oldest;
        while (same < t && in.values[same] != in.values[t])
            same++;
        newcomers += same == t;
        oldest = same < t ? same + 1 : oldest;
    }
    if (groups == 1)
        return;
    /* One after another, each would have had an end mark of its own. */
    column->grouping.unfit |=
        newcomers != groups || (in.ended && runs == groups && groups < in.count);
    column->grouping.rows += in.count;
    column->grouping.groups += groups;
}

/* Its values are labels, and at least every other group has a second step. */
static bool could_be_grouping(const unknown *column)
{
    const double seconds_since_1970 = 1e9;
    bool clock =
        column->has_times || (column->order.low >= seconds_since_1970 && !column->order.overlaps);
    bool labels = !column->has_fractions && !column->has_logicals && !clock;
    if (column->names_agents || column->grouping.groups == 0)
        return column->grouping.groups > 0;
    return labels && !column->grouping.unfit &&
           2 * column->grouping.rows >= 3 * column->grouping.groups;
}

/* A mark is any value but the usual one. Where episodes have no names it could also split one,
 * unless that left a part with a single step. */
static void try_as_mark(unknown *column, episode in)
{
    bool named = mcsa_log_has(in.log, MCSA_LOG_EPISODE), marked = false;
    for (size_t t = 0; t < in.count; t++) {
        double value = isnan(in.values[t]) ? 0 : in.values[t];
        bool inside = t < in.last_step, after_mark = t == 0 || marked;
        if (inside && isnan(column->mark.usual))
            column->mark.usual = value;
        bool here = !isnan(column->mark.usual) && value != column->mark.usual;
        column->mark.unfit |= here && inside && (named || after_mark);
        column->mark.would_cut |= here && inside;
        column->mark.seen |= here;
        marked = here || (marked && t > in.last_step);
    }
    bool has_ends = in.log->marks_ends;
    bool may_be_cut =
        !mcsa_log_has(in.log, MCSA_LOG_TRUNCATED) && (!has_ends || in.log->done_means_ended);
    column->mark.would_cut |= marked && !in.cut_short && may_be_cut;
    column->mark.would_leave_open |= !marked && !in.cut_short && !has_ends;
}

static bool could_be_mark(const unknown *column)
{
    return !column->has_quantities && !column->has_times && !column->mark.unfit &&
           column->mark.seen && (column->mark.would_cut || column->mark.would_leave_open);
}

bool mcsa_unknown_columns_try(const mcsa_log_rows *log, const mcsa_log_row *rows, size_t count,
                              bool cut_short)
{
    mcsa_unknown_columns *all = log->unknown;
    /* Steps that count up by 1, or lead to the next state, have proved their order and grouping. */
    bool proved = mcsa_log_has(log, MCSA_LOG_STEP) || mcsa_log_has(log, MCSA_LOG_NEXT_STATE);
    all->values = mcsa_grown(all->arena, all->values, 2 * count, sizeof(double), &all->room);
    if (!all->values)
        return false;
    double *sorted = all->values + count;
    for (unknown *column = all->columns; column < all->columns + log->roles.unknown_count;
         column++) {
        episode in = {log, rows, all->values, sorted, .cut_short = cut_short};
        for (; in.count < count && rows[in.count].index < column->count; in.count++) {
            double value = all->values[in.count] = column->values[rows[in.count].index];
            if (!isnan(value))
                sorted[in.present++] = value;
        }
        in.last_step = count - 1 - (count > 1 && !rows[count - 1].has_action);
        in.ended =
            in.count == count && rows[count - 1].terminated && mcsa_log_has(log, MCSA_LOG_EPISODE);
        compare_with_total(column, in);
        if (in.count == count && !column->mark.unfit)
            try_as_mark(column, in);
        if ((proved && !column->names_agents) || rows->index >= ROWS_JUDGED)
            continue;
        gsl_sort(sorted, 1, in.present);
        try_as_order(column, in);
        try_as_grouping(column, in);
    }
    return true;
}

void mcsa_unknown_columns_judge(const mcsa_log_rows *log, mcsa_table *table)
{
    for (size_t i = 0; i < log->roles.unknown_count; i++) {
        const unknown *column = &log->unknown->columns[i];
        size_t c = log->roles.unknown[i];
        if (!column->is_not_total && !column->names_agents)
            continue;
        const char *free_role = mcsa_log_has(log, MCSA_LOG_ENV) ? "run" : "env";
        if (could_be_mark(column))
            mcsa_refuse_column(
                table, c,
                "mark where a time limit cuts episodes off (a true end has the role 'terminated')",
                "truncated");
        else if (could_be_order(column) && !column->names_agents)
            mcsa_refuse_column(
                table, c,
                "number the steps in another order (if it is a time, sort the rows by it)", "step");
        else if (could_be_grouping(column))
            mcsa_refuse_column(table, c, "tell apart agents or environments that share an episode",
                               free_role);
    }
}
