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
    MCSA_MOST_STATED_STEPS = 100000,
    MCSA_MOST_STEPS = 1000000000
};

typedef struct {
    const char *name;
    bool is_range; /* from values[0] to values[1] */
    size_t count;
    double *values;        /* if there are formulas, their places in the list */
    const char **formulas; /* NULL unless a listed value depends on k */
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

typedef struct {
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
} mcsa_statement;

/* Every node of a statement, for moving it to another graph. */
enum { MCSA_STATEMENT_NODES = 6 };
#define MCSA_NODES_OF(s)                                                                           \
    {                                                                                              \
        &(s)->subject, &(s)->claimed, &(s)->tolerance, &(s)->spread, &(s)->spread_tolerance,       \
            &(s)->counter                                                                          \
    }

static inline bool mcsa_is_order(const mcsa_statement *statement)
{
    return statement->kind == MCSA_BIG_O || statement->kind == MCSA_THETA;
}

static inline bool mcsa_is_convergence(const mcsa_statement *statement)
{
    return statement->kind >= MCSA_ALMOST_SURELY;
}

/* A block, as it reads for one value of each parameter. */
typedef struct {
    size_t parameter_count, statement_count;
    mcsa_parameter parameters[MCSA_MOST_PARAMETERS];
    mcsa_statement statements[MCSA_MOST_STATEMENTS];
    mcsa_system *system;
} mcsa_instance;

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

/* "a = 0.1, b = 2" */
const char *mcsa_describe_values(mcsa_arena *arena, size_t count, const mcsa_parameter *parameters,
                                 const double *values);

#endif
