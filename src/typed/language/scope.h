/* A block while it is being read, and the names that it defines. */
#ifndef MCSA_TYPED_SCOPE_H
#define MCSA_TYPED_SCOPE_H

#include "formula/parse.h"
#include "typed/language/language.h"

enum { MCSA_MOST_NAMES = 1000 };

typedef struct {
    const char *name;
    size_t line;
    bool has_value; /* a quantity has none until its line has been read */
    node_id value;
    bool is_state, has_start, has_update;
    size_t state;
} mcsa_definition;

typedef struct {
    mcsa_system *system;
    size_t count;
    mcsa_definition names[MCSA_MOST_NAMES];
    bool starting; /* the line gives a start */
} mcsa_names;

typedef struct {
    formula_parser parser;
    mcsa_instance *instance;
    mcsa_names *names;
    const double *values;
    size_t line;
} mcsa_block_reader;

/* These take the rest of a line, after its first word. */
void mcsa_read_parameter(mcsa_block_reader *r);
void mcsa_read_statement(mcsa_block_reader *r, mcsa_verdict recorded);

/* Takes "at k = 11", "for episodes = 0 .. 100" or "for all k". */
void mcsa_read_steps(mcsa_block_reader *r, mcsa_statement *statement);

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
node_id mcsa_parse_value(formula_parser *parser);

/* A formula that must be one finite number. `what` names it in the message. */
double mcsa_parse_constant(formula_parser *parser, const char *what);

/* A law, such as normal(0, 1). It adds a draw to the system, and gives the value. */
node_id mcsa_parse_law(formula_parser *parser);
bool mcsa_law_is_next(formula_parser parser);

/* Takes a sign or a word that must come next. */
void mcsa_parse_expected(formula_parser *parser, const char *sign, const char *example);

#endif
