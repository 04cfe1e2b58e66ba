/* From what has been shown to what the statement says. */
#include "typed/theorems/proof.h"

void mcsa_decide(mcsa_proof *p, bool holds)
{
    p->verdict = holds ? MCSA_HOLDS : MCSA_REFUTED;
}

void mcsa_require_known(mcsa_proof *p, bool known, const char *what)
{
    if (known)
        return;
    p->nearly = true;
    mcsa_give_up(p->algebra, "%s is lost in a remainder", what);
}

static double number_or_zero(mcsa_expr x)
{
    return x->depends ? 0 : mcsa_real_midpoint(mcsa_value(x));
}

/* Two constants can be equal for a reason that the algebra does not know. If half of the bits of a
 * ball agree, the statement holds to that resolution, which is reported. */
bool mcsa_agrees(mcsa_proof *p, mcsa_expr value, mcsa_expr claimed, mcsa_expr tolerance)
{
    mcsa_expr gap = mcsa_minus(value, claimed);
    mcsa_expr margins[] = {mcsa_minus(tolerance, gap), mcsa_plus(tolerance, gap)};
    int signs[] = {mcsa_sign_if_known(margins[0]), mcsa_sign_if_known(margins[1])};
    if (signs[0] == -1 || signs[1] == -1)
        return false;
    for (size_t i = 0; i < 2; i++) {
        double radius = 0;
        if (signs[i] == MCSA_SIGN_UNKNOWN) {
            p->nearly = true;
            radius = margins[i]->depends ? INFINITY : mcsa_real_radius(mcsa_value(margins[i]));
            MCSA_REQUIRE(p->algebra,
                         radius <= ldexp(fabs(number_or_zero(claimed)), -MCSA_PRECISION / 2),
                         "the limit is not known closely enough");
            mcsa_argue(
                p, NULL,
                "That agrees with the claim as far as it is known, which is to 19 digits or more.");
        }
        p->resolution = fmax(p->resolution, number_or_zero(margins[i]) + radius);
    }
    return true;
}

bool mcsa_has_claimed_limit(mcsa_proof *p, mcsa_asymptotic sequence)
{
    mcsa_expr limit = mcsa_series_limit(sequence);
    int infinity = p->statement->infinity;
    /* A constant that is not known may differ from path to path, and the claim is of one limit. */
    bool random = limit && limit->depends & ON_BOUNDS && mcsa_is_about_path_limit(p->statement) &&
                  p->recursion->draw_count > 0;
    MCSA_HYPOTHESIS(p, !random || mcsa_is_zero(p->tolerance));
    if (limit)
        return !infinity && mcsa_agrees(p, limit, p->claimed, p->tolerance);
    sequence = mcsa_settled(sequence);
    if (infinity && mcsa_order_trend(mcsa_size_of(sequence)) <= 0)
        return false;
    /* With no finite limit, a leading term can only be one that grows. */
    mcsa_require_known(p, sequence.count > 0, "the limit");
    return mcsa_final_sign(sequence) == infinity;
}

static bool has_claimed_order(mcsa_proof *p, mcsa_asymptotic sequence)
{
    mcsa_asymptotic claimed = mcsa_settled(mcsa_expansion(p->claimed));
    MCSA_REQUIRE(p->algebra, claimed.count > 0, "the claimed order has no leading term");
    bool two_sided = p->statement->kind == MCSA_THETA;
    int excess = mcsa_order_compare(mcsa_size_of(sequence), claimed.terms->order);
    if (excess > 0 || (two_sided && excess == 0)) {
        sequence = mcsa_settled(sequence);
        excess = mcsa_order_compare(mcsa_size_of(sequence), claimed.terms->order);
        bool known = sequence.count > 0 || excess < 0 || (excess == 0 && !two_sided);
        mcsa_require_known(p, known, "the order");
    }
    mcsa_expr exponent = sequence.count ? mcsa_order_exponent(sequence.terms->order) : NULL;
    mcsa_expr claimed_exponent = mcsa_order_exponent(claimed.terms->order);
    p->exponent = exponent && !exponent->depends ? number_or_zero(exponent) : NAN;
    if (exponent && claimed_exponent)
        p->resolution = number_or_zero(mcsa_minus(claimed_exponent, exponent));
    if (excess != 0 && sequence.count > 0) {
        bool is_attained =
            excess > 0 || mcsa_enclose(sequence.terms->coefficient, MCSA_EVERYWHERE).nonzero;
        mcsa_argue(p, NULL, "The order is %s%s.", is_attained ? "" : "at most ",
                   mcsa_order_text(p->algebra->one, sequence.terms->order));
    }
    return two_sided ? excess == 0 : excess <= 0;
}

static bool same_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

void mcsa_state_expansion(mcsa_proof *p, mcsa_asymptotic a, const char *ending)
{
    const char *subject = p->statement->subject_text, *text = mcsa_series_text(a);
    if (!same_but_for_spaces(subject, text)) {
        mcsa_argue(p, NULL, "So %s = %s%s.", subject, text, ending);
        return;
    }
    mcsa_expr limit = mcsa_series_limit(a);
    if (limit)
        text = mcsa_text_of(limit);
    else
        text = mcsa_final_sign(a) == 1 ? "infinity" : "-infinity";
    mcsa_argue(p, NULL, "So %s tends to %s%s.", subject, text, ending);
}

void mcsa_conclude_from_mean(mcsa_proof *p, mcsa_asymptotic mean)
{
    mcsa_state_expansion(p, mean, strchr(mcsa_series_text(mean), 'C') ? ", for a constant C" : "");
    mcsa_decide(p, mcsa_is_order(p->statement) ? has_claimed_order(p, mean)
                                               : mcsa_has_claimed_limit(p, mean));
}

static bool grows(mcsa_asymptotic a)
{
    a = mcsa_settled(a);
    return a.count > 0 && mcsa_order_trend(a.terms->order) > 0;
}

void mcsa_conclude_from_normal(mcsa_proof *p, mcsa_asymptotic mean, mcsa_asymptotic variance)
{
    const char *subject = p->statement->subject_text;
    if (grows(mean) || grows(variance)) {
        mcsa_argue(p, NULL, "So the %s of %s is %s, and its law has no limit.",
                   grows(mean) ? "centre" : "variance", subject,
                   mcsa_series_text(grows(mean) ? mean : variance));
        mcsa_decide(p, false);
        return;
    }
    mcsa_expr centre = mcsa_series_limit(mean), square = mcsa_series_limit(variance);
    MCSA_HYPOTHESIS(p, centre && square);
    mcsa_expr spread = p->spread, slack = p->spread_tolerance;
    mcsa_expr deviation =
        mcsa_same(square, mcsa_raised(spread, 2)) ? spread : mcsa_applied(OP_SQRT, 0, square, NULL);
    mcsa_argue(p, NULL, "So %s tends in law to normal(%s, %s).", subject, mcsa_text_of(centre),
               mcsa_text_of(deviation));
    mcsa_decide(p, mcsa_agrees(p, centre, p->claimed, p->tolerance) &&
                       mcsa_agrees(p, deviation, spread, slack));
}

/* Polya's theorem makes the convergence of distribution functions uniform, so a jump may be
 * anywhere. A kink |a + b x| is off by o(b sd). */
static mcsa_order error_of_normal(mcsa_proof *p, mcsa_expr factor, mcsa_expr x, mcsa_order sd,
                                  bool integrable)
{
    if (mcsa_is_zero(mcsa_derivative(factor, x)) &&
        mcsa_is_bounded(mcsa_enclose(factor, MCSA_EVERYWHERE)))
        return mcsa_is_rational(factor) ? NULL : mcsa_order_one(p->algebra);
    const mcsa_atom *atom = mcsa_as_atom(factor);
    MCSA_HYPOTHESIS(p, integrable && atom && (atom->op == OP_ABS || atom->op == OP_MAX));
    mcsa_switch sides = mcsa_switch_of(atom);
    mcsa_expr up = mcsa_linear_slope(sides.positive, x),
              down = mcsa_linear_slope(sides.otherwise, x);
    MCSA_HYPOTHESIS(p, up && down);
    return mcsa_order_times(sd, mcsa_larger_order(mcsa_size_of(mcsa_expansion(up)),
                                                  mcsa_size_of(mcsa_expansion(down))));
}

mcsa_asymptotic mcsa_mean_by_normal(mcsa_proof *p, mcsa_expr f, mcsa_expr x, mcsa_asymptotic mean,
                                    mcsa_asymptotic variance, bool integrable)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_asymptotic sd = mcsa_settled(mcsa_series_raised(variance, mcsa_ratio(algebra, 1, 2)));
    MCSA_HYPOTHESIS(p, sd.count > 0 && mcsa_order_compare(mean.remainder, sd.terms->order) < 0);
    while (mean.count > 0 &&
           mcsa_order_compare(mean.terms[mean.count - 1].order, sd.terms->order) < 0)
        mean.count--;
    sd.count = 1;
    mcsa_noise normal = {.law = mcsa_normal(0, 1)};
    mcsa_exact_draw z = {mcsa_draw_symbol(algebra, 0, normal), .noise = normal};
    mcsa_recursion law = {algebra, .draw_count = 1, .draws = &z};
    mcsa_expr gaussian =
        mcsa_plus(mcsa_terms_formula(mean), mcsa_times(mcsa_terms_formula(sd), z.symbol));
    mcsa_collection parts = mcsa_collect(f, ON_UNKNOWNS);
    mcsa_asymptotic sum = mcsa_big_o(algebra, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        mcsa_order error = error_of_normal(p, parts.factors[i], x, sd.terms->order, integrable);
        mcsa_asymptotic value =
            mcsa_expansion(mcsa_mean_over_draws(&law, mcsa_at(parts.factors[i], x, gaussian)));
        value = error ? mcsa_series_plus(value, mcsa_little_o(error)) : value;
        sum =
            mcsa_series_plus(sum, mcsa_series_times(mcsa_expansion(parts.coefficients[i]), value));
    }
    return sum;
}
