/* The names that a block defines, while it is being read. */
#ifndef MCSA_TYPED_SCOPE_H
#define MCSA_TYPED_SCOPE_H

#include "formula/parse.h"
#include "typed/language/system.h"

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
