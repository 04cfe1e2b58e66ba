/* Exact algebra on formulas.
 *
 * An expression is a ratio of polynomials with rational coefficients, in lowest terms. Their
 * variables are atoms: k, the states, the draws, the parameters, and each function of expressions
 * that has been met, such as sin(w) or k^0.7. So terms cancel exactly, and a zero is a true zero.
 * The converse can fail, as sin(2 w) - 2 sin(w) cos(w) shows; what rests on it then gives up.
 *
 * To give up is to leave at once, by a long jump to the nearest mcsa_attempt. The algebra owns all
 * that it has made, so nothing leaks, and an argument reads as it would on paper. */
#ifndef MCSA_ALGEBRA_EXPRESSION_H
#define MCSA_ALGEBRA_EXPRESSION_H

#include <setjmp.h>

#include "algebra/interval.h"

typedef struct mcsa_algebra mcsa_algebra;
typedef const struct mcsa_expression *mcsa_expr;

/* An expression depends on ON_K, ON_UNKNOWNS, ON_COLUMNS and ON_PARAMETERS as a node does, and on
 * this if it has a constant that is known only by bounds. */
enum { ON_BOUNDS = 64, ON_VARIABLES = ON_K | ON_PATH };

typedef struct {
    uint32_t atom, power;
} mcsa_factor;

typedef struct {
    mcsa_expr coefficient; /* a fraction */
    size_t count;
    const mcsa_factor *factors;
} mcsa_term;

typedef struct {
    fmpq_mpoly_t flint;
    size_t count;
    const mcsa_term *terms;
} mcsa_polynomial;

struct mcsa_expression {
    mcsa_algebra *algebra;
    unsigned depends;
    fmpq_t fraction;                /* if `above` is NULL */
    mcsa_polynomial *above, *below; /* the second is monic */
    struct mcsa_expression *older;
};

/* op(a, b), or a name. OP_LESS is the step function: a is 0, and it is 1 where b > 0. */
typedef struct {
    formula_op op;
    uint32_t which;
    mcsa_expr a, b, self;
    mcsa_expr square; /* what self^2 is replaced by, or NULL */
    unsigned depends;
    const char *name;
    mcsa_interval range;    /* of a name or a constant */
    const mcsa_real *value; /* of a constant that is known closely */
} mcsa_atom;

/* A real algebraic number. Its polynomial is 0 unless it was found as an irrational root. */
typedef struct {
    mcsa_real *value;
    fmpz_poly_struct *polynomial;
} mcsa_cut;

/* The values that each parameter may have: those between two cuts, or the one at a cut. */
enum { MCSA_CELL_PARAMETERS = 8 };
typedef struct {
    mcsa_cut low[MCSA_CELL_PARAMETERS], high[MCSA_CELL_PARAMETERS];
} mcsa_cell;

struct mcsa_algebra {
    mcsa_arena *arena;
    fmpq_mpoly_ctx_t ring;
    size_t atom_count, atom_room;
    mcsa_atom *atoms;
    mcsa_expr zero, one, k;
    int series_terms; /* how many an expansion keeps */
    double work_left; /* about a tenth of a microsecond each */

    /* A sign that changes within the cell ends every attempt, and asks for a cut there. */
    mcsa_cell cell;
    mcsa_arena *cut_arena;
    size_t cut_parameter;
    mcsa_cut cut;

    jmp_buf *escape;
    char reason[300]; /* for giving up, last time */

    struct mcsa_expression *newest;
    char *free_bytes;
    size_t free_count;
    ulong *exponents;
};

/* `names` is how many states, draws and parameters there will be. NULL if memory has run out. */
mcsa_algebra *mcsa_algebra_open(mcsa_arena *arena, size_t names, double work);

/* Runs the body. False if it gave up. Everything below may be called only within one. */
bool mcsa_attempt(mcsa_algebra *algebra, void (*body)(void *context), void *context);
_Noreturn void mcsa_give_up(mcsa_algebra *algebra, const char *format, ...) MCSA_PRINTF(2);
#define MCSA_REQUIRE(algebra, condition, ...)                                                      \
    ((condition) ? (void)0 : mcsa_give_up(algebra, __VA_ARGS__))

void mcsa_spend(mcsa_algebra *algebra, double work);
void *mcsa_take_memory(mcsa_algebra *algebra, size_t count, size_t size); /* zeroed */
#define MCSA_TAKE(algebra, type, count) ((type *)mcsa_take_memory(algebra, count, sizeof(type)))
mcsa_real *mcsa_take_reals(mcsa_algebra *algebra, size_t count);

/* Numbers and names (arithmetic.c). */
mcsa_expr mcsa_rational(mcsa_algebra *algebra, const fmpq_t fraction);
mcsa_expr mcsa_ratio(mcsa_algebra *algebra, slong above, ulong below);
mcsa_expr mcsa_add_atom(mcsa_algebra *algebra, mcsa_atom atom);

/* Takes back the room of all but the first atoms. No expression that has the others may be used
 * again. */
static inline void mcsa_forget_atoms(mcsa_algebra *algebra, size_t kept)
{
    algebra->atom_count = kept;
}

mcsa_expr mcsa_name(mcsa_algebra *algebra, formula_op op, size_t which, const char *name,
                    mcsa_interval range);

static inline mcsa_expr mcsa_integer(mcsa_algebra *algebra, slong n)
{
    return mcsa_ratio(algebra, n, 1);
}

static inline bool mcsa_is_rational(mcsa_expr x)
{
    return !x->above;
}

static inline bool mcsa_is_zero(mcsa_expr x)
{
    return mcsa_is_rational(x) && fmpq_is_zero(x->fraction);
}

static inline bool mcsa_is_integer(mcsa_expr x)
{
    return mcsa_is_rational(x) && fmpz_is_one(fmpq_denref(x->fraction));
}

static inline bool mcsa_is_constant(mcsa_expr x)
{
    return !(x->depends & ON_VARIABLES);
}

bool mcsa_same(mcsa_expr a, mcsa_expr b);

/* The atom that the expression is, or NULL. */
const mcsa_atom *mcsa_as_atom(mcsa_expr x);

/* Arithmetic. A constant divisor is shown not to be 0; any other is the caller's concern. */
mcsa_expr mcsa_plus(mcsa_expr a, mcsa_expr b);
mcsa_expr mcsa_minus(mcsa_expr a, mcsa_expr b);
mcsa_expr mcsa_times(mcsa_expr a, mcsa_expr b);
mcsa_expr mcsa_over(mcsa_expr a, mcsa_expr b);
mcsa_expr mcsa_raised(mcsa_expr a, slong n);
mcsa_expr mcsa_scaled(mcsa_expr a, slong above, ulong below);
mcsa_expr mcsa_total(mcsa_algebra *algebra, size_t count, const mcsa_expr *items);

static inline mcsa_expr mcsa_negated(mcsa_expr a)
{
    return mcsa_scaled(a, -1, 1);
}

static inline mcsa_expr mcsa_plus_integer(mcsa_expr a, slong n)
{
    return mcsa_plus(a, mcsa_integer(a->algebra, n));
}

fmpq_mpoly_struct *mcsa_take_polynomial(mcsa_algebra *algebra); /* 0, to work in */
mcsa_expr mcsa_from_flint(mcsa_algebra *algebra, const fmpq_mpoly_t polynomial);
mcsa_expr mcsa_numerator(mcsa_expr x);
mcsa_expr mcsa_denominator(mcsa_expr x);
mcsa_expr mcsa_term_value(mcsa_term term);

/* Functions (functions.c). They come down to exp, log, sqrt, powers, sin, cos, tanh, atan, erfc,
 * max, abs, floor and the step function. */
mcsa_expr mcsa_applied(formula_op op, uint32_t which, mcsa_expr a, mcsa_expr b);
mcsa_expr mcsa_literal(mcsa_algebra *algebra, double literal);

static inline mcsa_expr mcsa_function_of(mcsa_function f, mcsa_expr a)
{
    return mcsa_applied(OP_FUNCTION, f, a, NULL);
}

static inline mcsa_expr mcsa_step_of(mcsa_expr a)
{
    return mcsa_applied(OP_LESS, 0, a->algebra->zero, a);
}

static inline bool mcsa_atom_is(const mcsa_atom *atom, mcsa_function f)
{
    return atom->op == OP_FUNCTION && atom->which == f;
}

/* A constant that is known only by a close ball, or else by an interval. */
mcsa_expr mcsa_enclosed(mcsa_algebra *algebra, const mcsa_real *value, mcsa_interval range);

/* A graph's nodes as expressions (translation.c). The caller fills in those of its names, but for
 * k. */
typedef struct {
    mcsa_algebra *algebra;
    const formula_graph *graph;
    mcsa_expr *nodes;
} mcsa_translation;

mcsa_translation mcsa_translation_open(mcsa_algebra *algebra, const formula_graph *graph);
mcsa_expr mcsa_translated(mcsa_translation t, node_id id);
mcsa_expr mcsa_translated_truth(mcsa_translation t, node_id id); /* 1 where it is not 0 */

/* Structure (structure.c). */

/* x as a sum of products, of a factor in the chosen atoms and a coefficient in the rest. */
typedef struct {
    size_t count;
    mcsa_expr *factors, *coefficients;
} mcsa_collection;

/* It chooses the atoms that depend on any of `depends`. */
mcsa_collection mcsa_collect(mcsa_expr x, unsigned depends);

/* The same for the atoms that involve one name. */
mcsa_collection mcsa_collect_in(mcsa_expr x, mcsa_expr name);

/* For each atom, whether x has it, even inside another. */
const bool *mcsa_atoms_in(mcsa_expr x);
bool mcsa_involves(mcsa_expr x, mcsa_expr name);
size_t mcsa_atom_number(mcsa_expr atom);

/* What each atom becomes. Those that are not given are rebuilt from their arguments. With no
 * images at all, nothing changes. */
typedef struct {
    mcsa_expr *images;
} mcsa_substitution;

mcsa_substitution mcsa_substitution_open(mcsa_algebra *algebra);
mcsa_substitution mcsa_substitution_copy(mcsa_algebra *algebra, mcsa_substitution from);

/* Only before the substitution is first used. */
void mcsa_let(mcsa_substitution substitution, mcsa_expr atom, mcsa_expr value);
mcsa_expr mcsa_substituted(mcsa_substitution substitution, mcsa_expr x);
mcsa_expr mcsa_at(mcsa_expr x, mcsa_expr name, mcsa_expr value);

/* A kink or a jump: one expression where the gap is positive, and another elsewhere. */
typedef struct {
    mcsa_expr gap, positive, otherwise;
} mcsa_switch;

static inline bool mcsa_is_switch(const mcsa_atom *atom)
{
    return atom->op == OP_MAX || atom->op == OP_ABS || atom->op == OP_LESS;
}

mcsa_switch mcsa_switch_of(const mcsa_atom *atom);

/* In k, a state or a draw, and away from kinks and jumps. */
mcsa_expr mcsa_derivative(mcsa_expr x, mcsa_expr name);

/* The slope, if x is a + slope * name; and else NULL. */
mcsa_expr mcsa_linear_slope(mcsa_expr x, mcsa_expr name);

/* How many functions deep x is, counting those that depend on all of `depends`. */
size_t mcsa_nesting_of(mcsa_expr x, unsigned depends);

/* Whether no step function or floor in x depends on any of `depends`. It may still jump where it is
 * undefined, as atan(1/w) does. */
bool mcsa_is_continuous(mcsa_expr x, unsigned depends);

/* Values (evaluate.c). */

enum { MCSA_HIGH_PRECISION = 8 * MCSA_PRECISION }; /* for a constant whose terms nearly cancel */

/* `values` has room for each atom, and those of the names are given. This fills in the atoms that
 * are `needed`. */
void mcsa_evaluate_atoms(const mcsa_algebra *algebra, const bool *needed, mcsa_real *values,
                         slong precision);
void mcsa_evaluate_expression(mcsa_real *out, mcsa_expr x, const mcsa_real *values,
                              slong precision);

/* Of x, where the names have those values. Not finite if x has other names. */
const mcsa_real *mcsa_value_at(mcsa_expr x, size_t count, const mcsa_expr *names,
                               const mcsa_real *point, slong precision);

static inline const mcsa_real *mcsa_value(mcsa_expr x)
{
    return mcsa_value_at(x, 0, NULL, NULL, MCSA_PRECISION);
}

/* An interval for each of the first atoms. Only those of the names are read. */
typedef struct {
    size_t count;
    mcsa_interval *ranges;
} mcsa_box;

/* A copy of `from`. A name that it does not reach has its own range. */
mcsa_box mcsa_box_open(mcsa_algebra *algebra, mcsa_box from);
mcsa_box mcsa_box_with(mcsa_box from, mcsa_expr name, mcsa_interval range);
mcsa_interval mcsa_enclose(mcsa_expr x, mcsa_box box);
#define MCSA_EVERYWHERE ((mcsa_box){0, NULL})

/* Signs (sign.c, inequality.c). */

/* Of a constant, throughout the cell: -1, 0, 1 or MCSA_SIGN_UNKNOWN. */
int mcsa_sign_if_known(mcsa_expr x);
int mcsa_sign(mcsa_expr x); /* it gives up if that is not known */

static inline int mcsa_compare(mcsa_expr a, mcsa_expr b)
{
    if (!mcsa_is_rational(a) || !mcsa_is_rational(b))
        return mcsa_sign(mcsa_minus(a, b));
    int order = a == b ? 0 : fmpq_cmp(a->fraction, b->fraction);
    return (order > 0) - (order < 0);
}

/* Each kink or jump that the box does not cross is replaced by the side that it is on. */
mcsa_expr mcsa_within(mcsa_expr x, mcsa_box box);

/* Whether x >= 0, or x > 0, was proved throughout the box. There k is a whole number. */
bool mcsa_is_positive(mcsa_expr x, mcsa_box box, bool strictly);

/* Whether a constant was proved to be above 0, by halving the ranges of its parameters. */
bool mcsa_is_positive_by_intervals(mcsa_expr x);

/* Bounds on x as one name varies, from pieces of the box. */
mcsa_interval mcsa_bounds(mcsa_expr x, mcsa_expr name, mcsa_box box);

/* Text (text.c). */
const char *mcsa_text_of(mcsa_expr x);
const char *mcsa_operand_text(mcsa_expr x); /* in brackets, unless it is one word */
const char *mcsa_joined(mcsa_arena *arena, const char *sum, const char *term);

#endif
