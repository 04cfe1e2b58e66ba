/* A column with no role is judged by what it holds. It could be the order of the steps, a grouping
 * of them or a mark of an episode's ends. Each reading is dropped at the first episode that does
 * not fit it, and the log is refused if one lasts to the end and would have changed the result. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/number.h"
#include "io/readers.h"
#include "random/generator.h"

enum { GUESSES = 1024, ENOUGH_ROWS = 100000 };

typedef struct {
    uint32_t key, state;
} guess;

typedef struct mcsa_unknown_column {
    double *values; /* by row, and NaN if missing */
    size_t room;
    uint64_t letters; /* a hash of the first text, less its digits */
    bool has_times, has_words, has_logicals, has_fractions, has_negatives, has_gaps;
    double largest;    /* of its plain numbers */
    bool names_agents; /* by its heading, so their rows may mix in any way */
    bool is_not_total; /* of the rewards so far */
    struct {
        bool unfit, falls, fails_to_fall, uneven, overlaps, ties, starts_inside;
        double spacing, low, high;           /* of the last episode */
        double latest_first, soonest_second; /* of any episode */
        size_t episodes;
    } order;
    struct {
        bool out_of_turn, out_of_round;
        size_t rows, groups; /* of the episodes that have several */
        double wins, losses;
        guess guesses[2][GUESSES];
    } grouping;
    struct {
        bool unfit, seen, splits, misses_an_end, matters;
        double usual; /* NaN until a step that is not the last has shown it */
    } mark;
    struct {
        bool unfit, seen;
    } step_type;
} unknown;

typedef struct mcsa_log_cell {
    double value;
    size_t row;
    size_t above, round; /* the last row that had this value, and how many have had it */
} cell;

typedef struct {
    const mcsa_log_rows *all;
    const mcsa_episode_log *log;
    const mcsa_log_row *rows;
    cell *cells, *sorted; /* `sorted` leaves out the missing ones */
    size_t count, present;
    bool named, ended; /* the latter only if it is named, and its last row is marked */
} episode;

static void begin(unknown *column, const char *heading)
{
    static const char *const clocks[] = {"time", "timestamp", "datetime", "wall_time", NULL};
    static const char *const agents[] = {"agent", "agent_id", "player", "player_id", NULL};
    column->has_times = mcsa_name_is_among(heading, clocks);
    column->names_agents = mcsa_name_is_among(heading, agents);
    column->mark.usual = column->order.latest_first = column->order.soonest_second = NAN;
}

/* For 2024-05-01T12:00:03.5, Mon 9:59 or s12, a number that rises with it. NaN with no digits. */
static double digits_of(const char *text)
{
    double number = NAN;
    for (char *end; (text = strpbrk(text, "0123456789+")) && *text != '+'; text = end) {
        double part = (double)strtol(text, &end, 10);
        if (number >= 0 && text[-1] == '.' && !strchr(text, '.'))
            return number + part / pow(10, (double)(end - text));
        number = isnan(number) ? part : 100 * number + part;
    }
    return number;
}

static bool looks_like_time(const char *text)
{
    const char *colon = strchr(text, ':');
    if (colon)
        return strspn(colon + 1, "0123456789") == 2 && !strpbrk(text, "{[(");
    return strlen(text) >= strlen("1/1/2024") && !text[strspn(text, "0123456789-/.")];
}

/* Times, and texts that differ only in their digits, have an order. Other words get a hash. */
static double value_of_text(unknown *column, const char *text)
{
    uint64_t whole = 1, letters = 1;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        whole = 257 * whole + *at;
        letters = isdigit(*at) ? letters : 257 * letters + *at;
    }
    column->letters = column->letters ? column->letters : letters;
    column->has_times = column->has_times || (whole != letters && looks_like_time(text));
    if (whole != letters && (column->has_times || letters == column->letters))
        return digits_of(text);
    column->has_words = true;
    return -1.0 - (double)(mcsa_splitmix(&whole) >> 12);
}

static double value_of(unknown *column, const char *text)
{
    double value;
    bool flag;
    if (mcsa_cell_is_missing(text)) {
        column->has_gaps = true;
        return NAN;
    }
    /* These two tests only spare most texts a slow failure to be read as a number. */
    if (!isalpha((unsigned char)*text) && !strchr(text, ':') && mcsa_read_quantity(text, &value)) {
        column->has_fractions |= value != floor(value);
        column->has_negatives |= value < 0;
        column->largest = fmax(column->largest, value);
        return value;
    }
    if (!mcsa_cell_is_logical(text) || !mcsa_read_flag(text, &flag))
        return value_of_text(column, text);
    column->has_logicals = true;
    return flag;
}

/* Words, flags or codes of one digit. Beside empty cells, a number is a result such as a score. */
static bool holds_marks(const unknown *column)
{
    return !column->has_fractions && !column->has_negatives && !column->has_times &&
           column->largest <= (column->has_gaps ? 1 : 9);
}

/* Steps that count up by 1, or lead to the next state, have proved their order and grouping. And a
 * measurement with both a sign and decimals is neither. */
static bool may_arrange_rows(const mcsa_log_rows *all, const unknown *column)
{
    bool proved = mcsa_log_has(all, MCSA_LOG_STEP) || mcsa_log_has(all, MCSA_LOG_NEXT_STATE);
    bool measured = column->has_fractions && column->has_negatives && !column->has_times;
    return column->names_agents || !(proved || measured);
}

static bool is_ambiguous(const mcsa_log_rows *all, const unknown *column)
{
    return holds_marks(column) || may_arrange_rows(all, column);
}

bool mcsa_unknown_columns_read(mcsa_log_rows *all, const mcsa_table *table)
{
    if (all->count == 0)
        all->unknown = MCSA_NEW(table->arena, unknown, all->roles.unknown_count + 1);
    for (size_t i = 0; all->unknown && i < all->roles.unknown_count; i++) {
        unknown *column = &all->unknown[i];
        if (all->count == 0)
            begin(column, table->names[all->roles.unknown[i]]);
        if (is_ambiguous(all, column) &&
            MCSA_GROW(table->arena, column->values, all->count, column->room))
            column->values[all->count] = value_of(column, table->row.cells[all->roles.unknown[i]]);
    }
    return !table->arena->failed;
}

static void compare_with_total(unknown *column, episode in)
{
    double total = 0;
    for (size_t t = 0; t < in.count && !column->is_not_total; t++) {
        double before = total, value = in.cells[t].value;
        total += isnan(in.rows[t].reward) ? 0 : in.rows[t].reward;
        double miss = fmin(fabs(value - total), fabs(value - before));
        column->is_not_total = !(miss <= 1e-3 * fabs(total)); /* it may have been rounded */
    }
}

static void try_as_order(unknown *column, episode in)
{
    /* In reverse, the row whose mark alone ends an episode belongs to the next one. */
    for (size_t t = 1; t < in.count - !in.named; t++) {
        column->order.falls |= in.cells[t].value < in.cells[t - 1].value;
        column->order.fails_to_fall |= in.cells[t].value >= in.cells[t - 1].value;
    }
    double low = in.sorted[0].value, high = in.sorted[in.present - 1].value;
    if (column->order.episodes++ == 0)
        column->order.spacing = in.sorted[1].value - low;
    else
        column->order.overlaps |= low < column->order.high && high > column->order.low;
    for (size_t t = 1; t < in.present; t++) {
        double gap = in.sorted[t].value - in.sorted[t - 1].value;
        column->order.uneven |= !(fabs(gap - column->order.spacing) < column->order.spacing / 100);
        column->order.ties |= gap == 0;
    }
    column->order.low = low;
    column->order.high = high;
    column->order.latest_first = fmax(column->order.latest_first, low);
    column->order.soonest_second = fmin(column->order.soonest_second, in.sorted[1].value);
    column->order.starts_inside |= in.sorted[0].row > 0 && in.sorted[0].row + 1 < in.count;
    column->order.unfit |= in.ended && in.cells[in.count - 1].value < high;
}

/* An order is a time, or counts evenly, or is in reverse, or gives each episode a range of its own,
 * or starts them all together: every first value is below every second one. In n episodes, chance
 * does that about n! / n^n of the time, which is 4e-4 for 10. */
static bool fits_order(const unknown *column, bool at_end)
{
    bool apart = !column->order.overlaps && (!at_end || column->order.episodes > 1);
    bool together = !column->order.ties &&
                    !(column->order.latest_first >= column->order.soonest_second) &&
                    (!at_end || (column->order.episodes >= 10 && column->order.starts_inside));
    bool regular = !column->order.uneven || !column->order.fails_to_fall || apart || together;
    bool counts = !column->has_negatives && !column->has_logicals && !column->order.unfit;
    return !column->has_words && (column->has_times || (counts && regular));
}

/* Fractions that never pass 1 are chances or rates, unless they count afresh in each episode. */
static bool could_be_order(const unknown *column)
{
    bool rates = column->has_fractions && column->largest <= 1 && !column->has_times &&
                 (column->order.uneven || !column->order.overlaps);
    return column->order.falls && fits_order(column, true) && !rates && !column->names_agents;
}

/* Whether row t has the state that last followed its value and the pair of row `from`: 1 or 0, or
 * NaN if that is not remembered. */
static double foretells(guess *guesses, episode in, size_t from, size_t t)
{
    uint64_t key;
    memcpy(&key, &in.cells[t].value, sizeof key);
    key = mcsa_splitmix(&key) + in.rows[from].pair;
    guess now = {(uint32_t)key, in.log->pairs[in.rows[t].pair].state};
    guess before = guesses[key % GUESSES];
    guesses[key % GUESSES] = now;
    return before.key == now.key ? (double)(before.state == now.state) : NAN;
}

/* Groups come in blocks or take turns, so that the last row with the same value moves down as we
 * do; or they each have a row in every round. If they mix in any other way, a state still follows
 * from the last row of its own group, and not from the row above. */
static void try_as_grouping(unknown *column, episode in)
{
    size_t groups = 1, runs = 1, oldest = 0;
    for (size_t i = 1; i < in.present; i++) {
        const cell *before = &in.cells[in.sorted[i - 1].row];
        cell *here = &in.cells[in.sorted[i].row];
        if (here->value == before->value)
            *here = (cell){here->value, here->row, before->row, before->round + 1};
        groups += here->round == 0;
    }
    /* A flag on the first row alone, as Stable-Baselines has, makes no group. */
    bool only_opens =
        groups == 2 && in.cells[1].round == 0 && in.cells[in.count - 1].round + 2 == in.count;
    if (groups == 1 || only_opens)
        return;
    for (const cell *here = in.cells + 1; here < in.cells + in.count; here++) {
        column->grouping.out_of_round |= here->round < here[-1].round;
        column->grouping.out_of_turn |= here->round > 0 && here->above < oldest;
        oldest = here->round > 0 ? here->above : oldest;
        runs += here->value != here[-1].value;
        if (here->round == 0 || here->above + 1 == here->row)
            continue;
        double by_group = foretells(column->grouping.guesses[0], in, here->above, here->row);
        double by_file = foretells(column->grouping.guesses[1], in, here->row - 1, here->row);
        column->grouping.wins += by_group > by_file;
        column->grouping.losses += by_file > by_group;
    }
    /* In blocks, each would have had an end mark of its own. */
    if (in.present < in.count || (in.ended && runs == groups && groups < in.count))
        column->grouping.out_of_turn = column->grouping.out_of_round = true;
    column->grouping.rows += in.count;
    column->grouping.groups += groups;
}

/* In one Markov chain no earlier row foretells better than the last. So this is a sign test, whose
 * false alarms at 6 standard deviations are below e^-18. */
static bool fits_grouping(const unknown *column, bool at_end)
{
    double contests = column->grouping.wins + column->grouping.losses;
    bool linked = column->grouping.wins - column->grouping.losses > 6 * sqrt(contests);
    bool regular = !column->grouping.out_of_turn || !column->grouping.out_of_round;
    bool labels = !column->has_fractions && !column->has_logicals && !column->has_times;
    bool undecided = !at_end && column->grouping.rows < ENOUGH_ROWS;
    return column->names_agents || (labels && (regular || linked || undecided));
}

/* At least every other group has a second step. */
static bool could_be_grouping(const unknown *column)
{
    const double seconds_since_1970 = 1e9;
    bool clock = column->order.low >= seconds_since_1970 && !column->order.overlaps;
    bool repeats = 2 * column->grouping.rows >= 3 * column->grouping.groups;
    return column->grouping.groups > 0 && fits_grouping(column, true) &&
           (column->names_agents || (repeats && !clock));
}

/* A mark is any value but the usual one. It could also split an episode, unless that left a part
 * with a single step; but one that splits a named episode must close them all. */
static void try_as_mark(unknown *column, episode in)
{
    /* A row with only the final state may follow the last step. */
    size_t last_step = in.count - 1 - (in.count > 1 && !in.rows[in.count - 1].has_action);
    bool marked = false;
    for (size_t t = 0; t < in.count; t++) {
        double value = isnan(in.cells[t].value) ? 0 : in.cells[t].value;
        bool inside = t < last_step;
        if (inside && isnan(column->mark.usual))
            column->mark.usual = value;
        bool here = !isnan(column->mark.usual) && value != column->mark.usual;
        bool may_split = inside || (in.named && t == last_step && t > 0);
        column->mark.unfit |= here && may_split && (t == 0 || marked);
        column->mark.splits |= here && inside;
        column->mark.seen |= here;
        marked = here || (marked && t > last_step);
    }
    bool has_ends = in.all->marks_ends;
    bool may_be_cut =
        !mcsa_log_has(in.all, MCSA_LOG_TRUNCATED) && (!has_ends || in.all->done_means_ended);
    column->mark.matters |= !in.log->cut_short && (marked ? may_be_cut : !has_ends);
    column->mark.misses_an_end |= !marked;
    column->mark.unfit |= in.named && column->mark.splits && column->mark.misses_an_end;
}

static bool could_be_mark(const unknown *column)
{
    return holds_marks(column) && !column->mark.unfit && column->mark.seen &&
           (column->mark.matters || column->mark.splits);
}

/* dm_env gives an episode's first, middle and last rows a value each, and pays on arrival. */
static void try_as_step_type(unknown *column, episode in)
{
    const cell *first = in.cells, *last = in.cells + in.count - 1;
    column->step_type.unfit |= fabs(in.rows->reward) > 0;
    for (const cell *middle = first + 1; middle < last; middle++) {
        column->step_type.unfit |= middle->value != first[1].value || middle->value == first->value;
        column->step_type.seen |=
            middle > first + 1 && last->value != middle->value && last->value != first->value;
    }
}

static int by_value(const void *left, const void *right)
{
    const cell *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? 1 : -1;
    return (a->row > b->row) - (a->row < b->row);
}

static void try_column(unknown *column, episode in)
{
    bool rising = true;
    for (size_t t = 0; t < in.count; t++) {
        cell here = in.cells[t] = (cell){column->values[in.rows[t].index], .row = t};
        rising &= t == 0 || here.value >= in.cells[t - 1].value;
        if (!isnan(here.value))
            in.sorted[in.present++] = here;
    }
    compare_with_total(column, in);
    if (holds_marks(column)) {
        try_as_mark(column, in);
        try_as_step_type(column, in);
    }
    if (in.present < 2 || !may_arrange_rows(in.all, column) ||
        !(fits_order(column, false) || fits_grouping(column, false)))
        return;
    if (!rising)
        qsort(in.sorted, in.present, sizeof(cell), by_value);
    try_as_order(column, in);
    try_as_grouping(column, in);
}

bool mcsa_unknown_columns_try(mcsa_log_rows *all, const mcsa_episode_log *log,
                              const mcsa_log_row *rows, size_t count)
{
    if (!MCSA_GROW(log->table.arena, all->cells, 2 * count, all->cell_room))
        return false;
    episode in = {all, log, rows, all->cells, all->cells + count, .count = count};
    in.named = mcsa_log_has(all, MCSA_LOG_EPISODE);
    in.ended = in.named && mcsa_log_marks_end(&rows[count - 1]);
    for (size_t i = 0; i < all->roles.unknown_count; i++)
        if (is_ambiguous(all, &all->unknown[i]))
            try_column(&all->unknown[i], in);
    return true;
}

void mcsa_unknown_columns_judge(const mcsa_log_rows *all, mcsa_table *table)
{
    for (size_t i = 0; all->unknown && i < all->roles.unknown_count; i++) {
        const unknown *column = &all->unknown[i];
        size_t c = all->roles.unknown[i];
        if (!column->is_not_total && !column->names_agents)
            continue;
        if (column->step_type.seen && !column->step_type.unfit)
            mcsa_refuse_column(table, c,
                               "mark first and last rows as dm_env does, with each reward a row "
                               "below its action (so move the rewards up first)",
                               "ignore");
        else if (could_be_mark(column))
            mcsa_refuse_column(
                table, c,
                "mark where a time limit cuts episodes off (a true end has the role 'terminated')",
                "truncated");
        else if (could_be_order(column))
            mcsa_refuse_column(table, c,
                               "number the steps in another order (unless it holds plain numbers "
                               "that count by 1, sort the rows by it)",
                               "step");
        else if (could_be_grouping(column))
            mcsa_refuse_column(table, c, "tell apart agents or environments that share an episode",
                               mcsa_log_has(all, MCSA_LOG_ENV) ? "run" : "env");
    }
}
