/* The language of typed claims: from a block's lines to a system, and statements about it.
 * docs/typed-claims.md describes it. */
#ifndef MCSA_TYPED_LANGUAGE_H
#define MCSA_TYPED_LANGUAGE_H

#include "check/evidence.h"
#include "manuscript/listing.h"
#include "typed/language/system.h"

enum {
    MCSA_MOST_PARAMETERS = 8,
    MCSA_MOST_RANGES = 4,
    MCSA_MOST_COMBINATIONS = 256,
    MCSA_MOST_STATEMENTS = 100,
    MCSA_MOST_STATED_ENTRIES = 256, /* of a vector or a matrix that a statement is about */
    MCSA_MOST_PLOTTED = 12,
    MCSA_MOST_ANY = 8,
    MCSA_MOST_GUARDS = 100,
    MCSA_MOST_STATED_STEPS = 100000,
    MCSA_MOST_STEPS = 1000000000
};

typedef struct {
    const char *name;
    bool is_range; /* from values[0] to values[1] */
    size_t count;
    double *values;        /* if there are formulas, their places in the list */
    const char **formulas; /* NULL unless a listed value depends on k, or two round alike */
    node_id ends[2];       /* of a range */
} mcsa_parameter;

/* A wide positive range is searched evenly in its logarithm. */
static inline bool mcsa_is_wide(const mcsa_parameter *range)
{
    return range->values[0] > 0 && range->values[1] > 20 * range->values[0];
}

typedef enum {
    /* Of a condition */
    MCSA_ALWAYS,
    MCSA_INFINITELY_OFTEN,
    MCSA_EVENTUALLY,
    /* Of a mean */
    MCSA_AT_STEPS, /* from first_k to last_k */
    MCSA_AT_COUNT, /* when `counter` first has a value from first_k to last_k */
    MCSA_FOR_ALL_K,
    MCSA_MEAN_LIMIT,
    MCSA_BIG_O,
    MCSA_THETA,
    /* Of the paths */
    MCSA_IN_DISTRIBUTION, /* to the normal law with mean `claimed` and deviation `spread` */
    MCSA_CONVERGES,       /* almost surely, to some finite limit */
    MCSA_ALMOST_SURELY,
    MCSA_IN_MEAN_SQUARE,
    MCSA_IN_PROBABILITY
} mcsa_statement_kind;

typedef struct mcsa_statement {
    size_t line;
    const char *text, *subject_text;
    mcsa_verdict recorded;
    mcsa_statement_kind kind;
    bool variance; /* Var[subject]; P[...] is the mean of a condition */
    bool summed;   /* the statement is about the partial sums of the subject */
    node_id subject;
    node_id claimed, tolerance; /* the limit, the order or the right side, give or take */
    int infinity;               /* 1 or -1 if the limit is infinite; `claimed` is then 0 */
    node_id spread, spread_tolerance;

    mcsa_relation relation;
    bool strict;          /* < or > */
    bool claims_mean;     /* the right side is E[claimed], which may be random */
    bool claims_variance; /* or Var[claimed] */
    const char *claimed_text;
    uint64_t first_k, last_k;
    node_id counter;
    bool covariance; /* Cov of the subject and `partner`; mcsa_isolate makes it a mean */
    node_id partner;

    /* A statement about an array is made of each entry, and typed/entries.h judges it. The nodes
     * above then say the same of the whole array, as "the largest distance -> 0" does, if one
     * scalar statement can. If none can, the subject is NaN. */
    formula_value shape;
    struct mcsa_statement *entries; /* NULL for a scalar. A table has one, whose index is free. */
    bool has_whole;
} mcsa_statement;

/* Every node of a statement, for moving it to another graph. */
enum { MCSA_STATEMENT_NODES = 7 };
#define MCSA_NODES_OF(s)                                                                           \
    {                                                                                              \
        &(s)->subject, &(s)->claimed, &(s)->tolerance, &(s)->spread, &(s)->spread_tolerance,       \
            &(s)->counter, &(s)->partner                                                           \
    }

static inline bool mcsa_is_order(const mcsa_statement *statement)
{
    return statement->kind == MCSA_BIG_O || statement->kind == MCSA_THETA;
}

static inline bool mcsa_is_convergence(const mcsa_statement *statement)
{
    return statement->kind >= MCSA_ALMOST_SURELY;
}

/* plot E[f], g for k = 1 .. 100; ... */
typedef struct {
    size_t line, count; /* both are 0 if the block has no plot */
    struct {
        const char *text;
        char letter; /* 'E', 'P' or 'V', or 0 for paths in a band */
        node_id node;
    } quantities[MCSA_MOST_PLOTTED];
    node_id counter;  /* ZERO for k */
    const char *axis; /* the name of either */
    uint64_t first, last;
    const char *title, *x_label, *y_label;
    bool x_log, y_log;
    double width, height; /* in inches; 0 unless given */
} mcsa_plot;

/* An index that can only be checked as the paths run. `result` is NaN if it is wrong. */
typedef struct {
    enum {
        MCSA_NO_SUCH_ENTRY,
        MCSA_NO_SUCH_STATE,
        MCSA_NO_SUCH_ACTION,
        MCSA_EMPTY_ROW,
        MCSA_NO_POLICY
    } fault;
    node_id result, index, state; /* the last is a place */
    size_t size, line, column;
    const char *where;
} mcsa_guard;

/* An error at a column that may be past the line's end, in one of the lines that continue it. */
mcsa_status mcsa_bad_line(const mcsa_listing *listing, size_t line, size_t column,
                          const char *cause);

/* A line with any_steps() or any_noise(). */
typedef struct {
    size_t line;
    const char *name, *bound; /* of the variance; NULL for steps */
} mcsa_any;

/* A block, as it reads for one value of each parameter. */
typedef struct {
    size_t parameter_count, statement_count;
    mcsa_parameter parameters[MCSA_MOST_PARAMETERS];
    mcsa_statement statements[MCSA_MOST_STATEMENTS];
    mcsa_system *system;
    size_t any_count;
    mcsa_any any[MCSA_MOST_ANY];
    mcsa_plot plot;
    size_t guard_count;
    mcsa_guard guards[MCSA_MOST_GUARDS];
} mcsa_instance;

/* Reads and solves the block's model, if it has one, so that no later reading need do so. */
mcsa_status mcsa_keep_model(mcsa_arena *arena, mcsa_listing *listing);

/* `values` is NULL for the first of each. They become constants, so that formulas simplify. */
mcsa_status mcsa_instance_read(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                               mcsa_instance **instance);

/* The same, into an exact graph. A range whose value is NaN stays a symbol. */
mcsa_status mcsa_instance_read_exactly(mcsa_arena *arena, const mcsa_listing *listing,
                                       const double *values, mcsa_instance **instance);

/* A new system, with as much of `from` as the statement needs. The statement's nodes move to it,
 * and a sum becomes a state. */
mcsa_status mcsa_isolate(mcsa_arena *arena, const mcsa_system *from, mcsa_statement *statement,
                         mcsa_system **part);

/* The statement about entry i of an array, in the same graph. */
mcsa_statement mcsa_entry_of(mcsa_arena *arena, const mcsa_system *system,
                             const mcsa_statement *statement, size_t i);

/* "(2)", "(1, 2)", or the labels of a table's entry. */
const char *mcsa_describe_entry(mcsa_arena *arena, const mcsa_system *system, formula_value shape,
                                size_t i);

/* What is wrong, given the values of the guard's `index` and `state`. */
const char *mcsa_describe_fault(mcsa_arena *arena, const mcsa_system *system, mcsa_guard guard,
                                double index, double state);

/* Where each combination is run and none is searched for, a range stands for its ends and its
 * middle. */
size_t mcsa_run_count(const mcsa_instance *instance);
void mcsa_values_of_run(const mcsa_instance *instance, size_t run, double *values);

/* "0.1", or "1/k" */
const char *mcsa_describe_value(mcsa_arena *arena, const mcsa_parameter *parameter, double value);

/* "a = 0.1, b = 2" */
const char *mcsa_describe_values(mcsa_arena *arena, size_t count, const mcsa_parameter *parameters,
                                 const double *values);

#endif
