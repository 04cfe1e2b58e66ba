/* Logged episodes: a table of episode, state, action and reward, with a row for each step.
 *
 *     MCSA_TRY(mcsa_episode_log_start(arena, lines, &log));
 *     while (mcsa_episode_log_next(&log))
 *         use(log.episode, log.length);
 *     return log.table.row.lines.status;
 *
 * An episode's rows may be anywhere in the file, so all of them are read at the start. */
#ifndef MCSA_IO_EPISODE_LOG_H
#define MCSA_IO_EPISODE_LOG_H

#include "io/labels.h"
#include "io/model_file.h"
#include "io/table.h"
#include "mc/returns.h"

MCSA_BEGIN_DECLS

enum { MCSA_MOST_LOGGED_PAIRS = 10000000, MCSA_MOST_LOGGED_ROWS = 100000000 };

/* Pair 0 stands for a step whose state or action is missing. Its reward still counts. */
enum { MCSA_UNKNOWN_PAIR = 0 };

typedef struct {
    uint32_t state, action; /* numbers of labels */
} mcsa_pair_labels;

typedef struct {
    mcsa_table table;
    double gamma;     /* NaN unless the options or the file give one */
    bool costs;       /* the rewards are the file's costs, negated */
    bool interleaved; /* some episode's rows lie among another's */
    mcsa_labels states, actions;
    size_t pair_count;
    mcsa_pair_labels *pairs;
    /* The latest episode, from after its last missing reward. */
    mcsa_visit *episode;
    size_t length;
    bool cut_short; /* it is truncated, or not marked as terminated in a file that marks any */
    /* So far. */
    uint64_t episodes;
    uint64_t unfinished;            /* episodes that were cut short */
    uint64_t incomplete;            /* visits with no return, because a later reward is missing */
    const char **ignored;           /* the columns that are not read, and then NULL */
    struct mcsa_log_reader *reader; /* private */
} mcsa_episode_log;

/* Whether a file that is open and unread is a log, and not a model. It stays unread. */
bool mcsa_is_episode_log(const mcsa_lines *lines);

mcsa_status mcsa_episode_log_start(mcsa_arena *arena, mcsa_lines lines, mcsa_episode_log *log);

/* The same two, with the `gamma` and `columns` of these options. */
bool mcsa_is_episode_log_with(const mcsa_lines *lines, mcsa_model_options options);
mcsa_status mcsa_episode_log_start_with(mcsa_arena *arena, mcsa_lines lines,
                                        mcsa_model_options options, mcsa_episode_log *log);

/* False at the end, or after a failure. At the end, the log is refused if a column that was ignored
 * could have changed the episodes. */
bool mcsa_episode_log_next(mcsa_episode_log *log);

/* Two states or actions whose labels look alike, as in case or spaces; else both NULL. */
mcsa_status mcsa_episode_log_similar(const mcsa_episode_log *log, const char *similar[2]);

/* The columns and rows that have been read. */
const char *mcsa_episode_log_summary(mcsa_arena *arena, const mcsa_episode_log *log);

MCSA_END_DECLS

#endif
