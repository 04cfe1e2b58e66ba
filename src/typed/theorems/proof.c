#include "typed/theorems/proof.h"

#include <stdarg.h>
#include <stdio.h>

static const char *appended(mcsa_proof *p, const char *text, const char *separator,
                            const char *more)
{
    if (!more || strstr(text, more))
        return text;
    return mcsa_format(p->algebra->arena, "%s%s%s", text, *text ? separator : "", more);
}

void mcsa_argue(mcsa_proof *p, const char *theorem, const char *format, ...)
{
    char sentence[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    p->argument = appended(p, p->argument, " ", *sentence ? sentence : NULL);
    p->theorems = appended(p, p->theorems, ", ", theorem);
}

typedef struct {
    mcsa_proof *p;
    void (*body)(mcsa_proof *p, void *context);
    void *context;
} call;

static void make_call(void *context)
{
    const call *c = context;
    c->body(c->p, c->context);
}

bool mcsa_try(mcsa_proof *p, void (*body)(mcsa_proof *p, void *context), void *context)
{
    const char *argument = p->argument, *theorems = p->theorems;
    double resolution = p->resolution;
    if (mcsa_attempt(p->algebra, make_call, &(call){p, body, context}))
        return true;
    p->argument = argument;
    p->theorems = theorems;
    p->resolution = resolution;
    return false;
}

bool mcsa_is_about_late_mean(const mcsa_statement *statement)
{
    return statement->kind == MCSA_MEAN_LIMIT || mcsa_is_order(statement);
}

bool mcsa_is_about_path_limit(const mcsa_statement *statement)
{
    return statement->kind == MCSA_CONVERGES || mcsa_is_convergence(statement);
}

size_t mcsa_only_state(const mcsa_recursion *r, mcsa_expr x)
{
    size_t found = 0, count = 0;
    for (size_t i = 0; i < r->state_count; i++)
        if (mcsa_involves(x, r->states[i].symbol)) {
            found = i;
            count++;
        }
    MCSA_REQUIRE(r->algebra, count == 1, "it is not about one state");
    return found;
}

mcsa_expr mcsa_order_formula(mcsa_order order)
{
    mcsa_algebra *algebra = order->algebra;
    mcsa_expr product = algebra->one;
    for (const mcsa_scale *scale = order->scales; scale < order->scales + order->count; scale++) {
        mcsa_expr exponent = scale->coefficient, level = algebra->k;
        size_t levels = MCSA_LEVELS;
        while (levels > 0 && mcsa_is_zero(scale->powers[levels - 1]))
            levels--;
        MCSA_REQUIRE(algebra, levels > 0, "an order is not known");
        for (size_t i = 0; i < levels; i++) {
            level = i > 0 ? mcsa_function_of(MCSA_LOG, level) : level;
            exponent = mcsa_times(exponent, mcsa_applied(OP_POWER, 0, level, scale->powers[i]));
        }
        product = mcsa_times(product, mcsa_function_of(MCSA_EXP, exponent));
    }
    return product;
}

mcsa_expr mcsa_terms_formula(mcsa_asymptotic a)
{
    mcsa_expr sum = a.algebra->zero;
    for (size_t i = 0; i < a.count; i++) {
        MCSA_REQUIRE(a.algebra, !(a.terms[i].coefficient->depends & ON_BOUNDS),
                     "a constant is not known");
        sum = mcsa_plus(sum,
                        mcsa_times(a.terms[i].coefficient, mcsa_order_formula(a.terms[i].order)));
    }
    return sum;
}

mcsa_asymptotic mcsa_little_o(mcsa_order order)
{
    return mcsa_big_o(order->algebra,
                      mcsa_order_times(order, mcsa_order_vanishing(order->algebra)));
}
