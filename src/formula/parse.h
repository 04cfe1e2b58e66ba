/* The grammar of a formula. What its variables mean is left to a scope: names.c has the one for
 * unknowns and columns, and typed/language/scope.c the one for a user's own recursion. */
#ifndef MCSA_FORMULA_PARSE_H
#define MCSA_FORMULA_PARSE_H

#include "formula/value.h"

/* A name or an array, and what follows it in brackets. */
typedef struct {
    const char *where, *name;
    size_t count;
    formula_value *at;
} formula_call;

typedef struct {
    /* The value of a name that starts at `where`, and has just been taken. */
    formula_value (*value)(formula_parser *parser, const char *where, const char *name,
                           bool quoted);
    bool (*is_variable)(const formula_parser *parser, const char *name);
    bool subscripts;   /* `value` takes the brackets of w[k] itself */
    bool tolerances;   /* "+-" starts a tolerance, and is not a subtraction */
    bool spaced_names; /* some names may need quotes */
    void *context;
    /* Optional: what to say of a name that is called but is no function, or NULL. */
    const char *(*advice_on_call)(const char *name);

    /* The rest are for a scope that has arrays, and are otherwise NULL. */
    bool (*is_array)(const formula_parser *parser, const char *name);
    formula_value (*index)(formula_parser *parser, formula_value array, formula_call indices);
    /* Says whether the function is one of the scope's own. */
    bool (*call)(formula_parser *parser, formula_call call, formula_value *result);
    /* What a quoted label means, when it is compared with `other`. */
    formula_value (*label_beside)(formula_parser *parser, const char *where, const char *label,
                                  formula_value other);
} formula_scope;

struct formula_parser {
    mcsa_arena *arena;
    formula_graph *graph;
    formula_scope scope;
    const char *text, *at;
    int depth;
    mcsa_status status; /* the first failure; after it, `at` stays at the end of the text */
    size_t failed_at;   /* its place in the text, in characters from 1 */
};

/* Takes the longest formula that starts here. */
formula_value mcsa_parse_any_shape(formula_parser *parser);

/* The same, where it must be a number. */
node_id mcsa_parse_expression(formula_parser *parser);

/* Takes the bracket that starts here, and the list that it holds. There is at least one item. */
formula_call mcsa_parse_list(formula_parser *parser);

/* Fails unless the text has been used up. */
void mcsa_parse_end(formula_parser *parser);

/* Each of these first skips any space. */
char mcsa_parse_peek(formula_parser *parser);
bool mcsa_parse_sign(formula_parser *parser, const char *sign);
bool mcsa_parse_keyword(formula_parser *parser, const char *word);
const char *mcsa_parse_name(formula_parser *parser); /* NULL if there is none */

/* For the grammar itself. */
#define FORMULA_DIGITS "0123456789"
#define FORMULA_OPENING "([{"
#define FORMULA_CLOSING ")]}"
#define FORMULA_QUOTES "\"'`"

bool mcsa_one_of(char c, const char *set);
size_t mcsa_sign_at(const char *at, const char *sign); /* its length, typeset or not; or 0 */
const char *mcsa_parse_up_to(formula_parser *parser, const char *end);
node_id mcsa_parse_number(formula_parser *parser);

/* Explains whatever follows a complete expression, when it should not. */
node_id mcsa_parse_unexpected(formula_parser *parser);

/* In characters, from 1. */
size_t mcsa_parse_position(const formula_parser *parser, const char *where);

/* Records a failure at `where` in the text, and gives ZERO. */
node_id mcsa_parse_fail(formula_parser *parser, const char *where, const char *format, ...)
    MCSA_PRINTF(3);

#define mcsa_fail_value(...) mcsa_scalar(mcsa_parse_fail(__VA_ARGS__))

bool mcsa_is_function_name(const char *name);

#endif
