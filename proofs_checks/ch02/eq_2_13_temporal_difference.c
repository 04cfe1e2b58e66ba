/* The closing box: TD learning with function approximation as descent on a squared error.
 *
 * Three states follow one another in a cycle, with reward 1 and discount 0.9. The value of state s
 * is the parameter w_s, so the features are the simplest there are. */
#include "proofs_checks/support/sa/processes.h"
#include "sa/descent.h"

enum { STATES = 3 };
static const double GAMMA = 0.9, REWARD = 1, ALPHA = 0.5;

static const char *const VALUE[STATES] = {"(w1 + 0*w2 + 0*w3)", "(0*w1 + w2 + 0*w3)",
                                          "(0*w1 + 0*w2 + w3)"};

/* A fixed target is the sample x, which is not differentiated. */
typedef enum { FIXED_TARGET, MOVING_TARGET } target_kind;

static mcsa_field error_gradient(mcsa_check *check, target_kind kind, size_t state)
{
    mcsa_arena *arena = mcsa_check_arena(check);
    const char *moving =
        mcsa_format(arena, "%g + %g*%s", REWARD, GAMMA, VALUE[(state + 1) % STATES]);
    return typed_gradient(check, mcsa_format(arena, "(%s - %s)^2 / 2",
                                             kind == FIXED_TARGET ? "x" : moving, VALUE[state]));
}

static double target(const double *w, size_t state)
{
    return REWARD + GAMMA * w[(state + 1) % STATES];
}

static void judge_against_td(mcsa_check *check, target_kind kind)
{
    static const double w[STATES] = {2, -1, 4};
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (size_t state = 0; state < STATES; state++) {
        double gradient[STATES];
        evaluate_at(error_gradient(check, kind, state), STATES, w, target(w, state), gradient);
        for (size_t j = 0; j < STATES; j++) {
            double td = j == state ? w[j] + ALPHA * (target(w, state) - w[j]) : w[j];
            mcsa_worst_offer(&worst, mcsa_descent_step(w[j], ALPHA, gradient[j]), td,
                             mcsa_rounding(16, 10));
        }
    }
    mcsa_expect_worst(check, "a step of descent against the TD update", worst);
}

/* Entry i of the direction, averaged over the states, at the j-th unit vector less that at 0. The
 * direction is linear in w, so this is its Jacobian. */
static double mean_jacobian(mcsa_check *check, target_kind kind, size_t i, size_t j)
{
    double origin[STATES] = {0}, unit[STATES] = {0}, from[STATES], to[STATES], mean = 0;
    unit[j] = 1;
    for (size_t state = 0; state < STATES; state++) {
        mcsa_field gradient = error_gradient(check, kind, state);
        evaluate_at(gradient, STATES, origin, target(origin, state), from);
        evaluate_at(gradient, STATES, unit, target(unit, state), to);
        mean += (to[i] - from[i]) / STATES;
    }
    return mean;
}

static void judge_asymmetry(mcsa_check *check, target_kind kind)
{
    double asymmetry = mean_jacobian(check, kind, 0, 1) - mean_jacobian(check, kind, 1, 0);
    mcsa_expect(check, "entry (1, 2) of the mean direction's Jacobian, less entry (2, 1)",
                asymmetry, MCSA_EQUAL, -GAMMA / STATES, mcsa_rounding(64, 1));
}

static void td_is_descent(mcsa_check *check)
{
    mcsa_support(check, "fixed-target", "with the target held fixed, a step of descent is TD's");
    judge_against_td(check, FIXED_TARGET);

    mcsa_support(check, "no-objective",
                 "but the mean direction has no symmetric Jacobian, so it is no gradient");
    judge_asymmetry(check, FIXED_TARGET);

    mcsa_control(check, "moving-target",
                 "the true gradient of the squared error is another method");
    judge_against_td(check, MOVING_TARGET);

    mcsa_control(check, "true-gradient", "and its Jacobian is symmetric");
    judge_asymmetry(check, MOVING_TARGET);
}

static const mcsa_claim claims[] = {
    {
        .id = "td-is-descent",
        .summary = "A TD step is a step of SGD on a squared error",
        .experiment = "Take a step of Equation 2.13 in each state of a cycle of three, with the "
                      "target held fixed or differentiated too. Then average the directions.",
        .oracle =
            "The TD update, written out; and the matrix (I - gamma P)/3 of its mean direction.",
        .modules = "src/sa/descent.h src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = td_is_descent,
        .reconstructed = "Equation 2.13",
    },
};

const mcsa_claim_table ch02_eq_2_13_temporal_difference =
    MCSA_CLAIMS("2.3", "Equation 2.13", claims);
