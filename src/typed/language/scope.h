/* A block while it is being read, and the names that it defines. */
#ifndef MCSA_TYPED_SCOPE_H
#define MCSA_TYPED_SCOPE_H

#include "formula/parse.h"
#include "typed/language/language.h"
#include "typed/language/table.h"

enum { MCSA_MOST_NAMES = 1000 };

typedef struct {
    const char *name;
    size_t line;
    bool has_value; /* a quantity has none until its line has been read */
    formula_value value;
    bool is_state, has_start, has_update;
    size_t state;        /* the first of its entries */
    formula_value start; /* which gives a state its shape */
} mcsa_definition;

typedef struct {
    mcsa_system *system;
    size_t count;
    mcsa_definition names[MCSA_MOST_NAMES];
    bool starting; /* the line gives a start */
    node_id gamma;
    struct mcsa_block_reader *reader;
} mcsa_names;

typedef struct mcsa_block_reader {
    formula_parser parser;
    mcsa_instance *instance;
    mcsa_names *names;
    const double *values;
    size_t line;
    const char *file;
    const mcsa_typed_model *known_model;
    const mcsa_names *earlier; /* of the last reading, which found the states' shapes */
    formula_value shape;       /* of the statement that is being read */
    size_t entry;              /* of that statement */
} mcsa_block_reader;

static inline mcsa_system *mcsa_system_of(const formula_parser *parser)
{
    return ((const mcsa_names *)parser->scope.context)->system;
}

/* These take the rest of a line, after its first word. */
void mcsa_read_parameter(mcsa_block_reader *r);
void mcsa_read_statement(mcsa_block_reader *r, mcsa_verdict recorded);
void mcsa_read_model(mcsa_block_reader *r);
void mcsa_read_plot(mcsa_block_reader *r);

/* Takes E[f], Var[f], Cov[f], P[condition] or Sum[f], and gives its first letter; or else 0. */
char mcsa_take_operator(mcsa_block_reader *r, formula_value *operand);

/* Gives a statement about an array its `has_whole`, and the nodes that go with it. */
void mcsa_state_as_whole(formula_parser *parser, mcsa_statement *statement);

/* Takes "at k = 11", "for episodes = 0 .. 100" or "for all k". There may be `most` steps. */
void mcsa_read_steps(mcsa_block_reader *r, mcsa_statement *statement, int most);

/* Takes a name, and adds it unless it is known as a state. NULL on failure. */
mcsa_definition *mcsa_take_new_name(mcsa_block_reader *r);

/* Where the next word starts. */
static inline const char *mcsa_parse_here(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    return parser->at;
}

const char *mcsa_text_since(formula_parser *parser, const char *start);

typedef enum { MCSA_NO_INDEX, MCSA_AT_1, MCSA_AT_K, MCSA_AT_NEXT } mcsa_subscript;

formula_scope mcsa_names_scope(mcsa_names *names);
mcsa_definition *mcsa_find_name(mcsa_names *names, const char *name);

/* Takes [1], [k] or [k+1], if there is a bracket. */
mcsa_subscript mcsa_parse_subscript(formula_parser *parser);

/* A formula. On the line of a start, it is the formula's value at k = 1. */
formula_value mcsa_parse_value(formula_parser *parser);

/* A state's start or next value, as it stands so far. */
formula_value mcsa_state_value(formula_parser *parser, const mcsa_definition *state, bool start);

/* A formula that must be one finite number. `what` names it in the message. */
node_id mcsa_parse_constant(formula_parser *parser, const char *what);

/* A law, such as normal(0, 1). It adds draws to the system, and gives `count` values. */
enum { MCSA_MOST_DRAWN = 3 };
void mcsa_parse_law(formula_parser *parser, size_t count, formula_value *values);
bool mcsa_law_is_next(formula_parser parser);
bool mcsa_is_law_name(const char *name);

/* Takes a sign or a word that must come next. */
void mcsa_parse_expected(formula_parser *parser, const char *sign, const char *example);

/* A failure becomes the parser's. */
bool mcsa_parse_try(formula_parser *parser, const char *where, mcsa_status status);

/* Fails unless the value has that shape, or is a scalar, which would be repeated. */
void mcsa_require_shape(formula_parser *parser, const char *where, formula_value shape,
                        formula_value value);
void mcsa_add_guard(formula_parser *parser, const char *where, mcsa_guard guard);

/* Arrays: one with some entries read, one with some replaced, and their functions. */
formula_value mcsa_indexed(formula_parser *parser, formula_value array, formula_call indices);
formula_value mcsa_written(formula_parser *parser, formula_value array, formula_call indices,
                           formula_value value);
bool mcsa_call_on_arrays(formula_parser *parser, formula_call call, formula_value *result);

/* These need a model. */
bool mcsa_is_model_word(const char *name);
formula_value mcsa_model_word(formula_parser *parser, const char *where, const char *name);
formula_value mcsa_label_value(formula_parser *parser, const char *label);
formula_value mcsa_label_beside(formula_parser *parser, const char *where, const char *label,
                                formula_value other);
node_id mcsa_state_place(formula_parser *parser, const char *where, formula_value state);
node_id mcsa_pair_place(formula_parser *parser, const char *where, node_id state,
                        formula_value action);
node_id mcsa_policy_table(formula_parser *parser, const char *where, formula_value policy);
node_id mcsa_reduce_table(formula_parser *parser, const char *where, size_t which,
                          formula_value value);
formula_value mcsa_filled_table(formula_parser *parser, formula_call call);
formula_value mcsa_values_of_policy(formula_parser *parser, formula_call call);
formula_value mcsa_greedy_policy(formula_parser *parser, formula_call call);
const char *mcsa_describe_lack(mcsa_arena *arena, const mcsa_typed_model *model, size_t state,
                               double action);

#define MCSA_NEEDS_MODEL "%s needs a model; add a line such as 'model zhao-grid'"
#define MCSA_OUT_OF_RANGE "the index %.17g is out of range; it must be a whole number from 1 to %zu"
#define MCSA_IS_TERMINAL "the state '%.60s' is terminal, so it has no actions"
#define MCSA_NOT_A_POLICY                                                                          \
    "this is not a policy: in the state '%.60s', its entries must be at least 0 and sum to 1"

#endif
