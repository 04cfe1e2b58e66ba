
#include <math.h>

#include "mdp/random_model.h"
#include "mdp/simulator.h"
#include "proofs_checks/support/mdp/answers.h"

/* Some bounds take a reward to the fourth power, which must stay in range. */
static const double LARGEST_SCALE = 1e60;

static mdp_case prepare(mcsa_check *check, const char *name, const mcsa_mdp *mdp, size_t probes)
{
    mdp_case c = {name, mdp, .probes = mcsa_min(probes, mdp->shape.pairs)};
    for (size_t i = 0; i < c.probes; i++)
        c.probe[i] = (i + 1) * mdp->shape.pairs / c.probes - 1;
    mcsa_must(check, mcsa_sampler_open(mcsa_check_arena(check), mdp, &c.sampler));
    return c;
}

static mdp_case with_random_policy(mcsa_check *check, mdp_case c)
{
    mcsa_source source = mcsa_source_named(mcsa_arm_source(check), c.name);
    mcsa_must(check, mcsa_policy_random(mcsa_check_arena(check), source, &c.mdp->shape, &c.policy));
    return c;
}

const mdp_case *case_of(mcsa_check *check, const mcsa_mdp *mdp)
{
    mdp_case *c = MCSA_ARRAY(check, mdp_case, 2);
    *c = prepare(check, "a small model", mdp, 1);
    mcsa_must(check, mcsa_policy_uniform(mcsa_check_arena(check), &mdp->shape, &c->policy));
    return c;
}

static mdp_case *copy_of_case(mcsa_check *check, const mdp_case *c)
{
    mdp_case *copy = MCSA_ARRAY(check, mdp_case, 2);
    *copy = *c;
    return copy;
}

const mdp_case *under_policy(mcsa_check *check, const mdp_case *c, mcsa_policy policy)
{
    mdp_case *copy = copy_of_case(check, c);
    copy->policy = policy;
    return copy;
}

const mdp_case *under_first_actions(mcsa_check *check, const mcsa_mdp *mdp, double epsilon)
{
    mdp_case *c = copy_of_case(check, case_of(check, mdp));
    c->policy = numbered_policy(check, &mdp->shape, 0, epsilon);
    c->probe[0] = 0;
    return c;
}

const mdp_case *random_cases(mcsa_check *check, size_t count)
{
    static const double discounts[] = {0.9, 0.5, 0.8, 0.95, 0.7};
    static const mcsa_family noises[] = {MCSA_CONSTANT, MCSA_UNIFORM, MCSA_SIGN};
    mcsa_arena *arena = mcsa_check_arena(check);
    mdp_case *cases = MCSA_ARRAY(check, mdp_case, count + 2);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = mcsa_format(arena, "random model %u", i + 1);
        mcsa_mdp *mdp;
        mcsa_must(check, mcsa_mdp_random(arena, mcsa_source_named(mcsa_arm_source(check), name),
                                         4 - i / 2 % 3, 3 - i % 2, 3 - i / 4 % 3,
                                         discounts[i % MCSA_COUNT(discounts)], &mdp));
        mdp->reward_noise = mcsa_law_of(noises[i % 3], 0, i % 3 ? 0.5 : 0);
        cases[i] = with_random_policy(check, prepare(check, name, mdp, 1));
    }
    cases[count] =
        with_random_policy(check, prepare(check, "the ragged model", ragged_mdp(check), 3));
    return cases;
}

const mdp_case *readers_case(mcsa_check *check)
{
    const mcsa_mdp *mdp = mcsa_check_model(check);
    if (!mdp)
        return NULL;
    if (mdp->shape.pairs == 0)
        mcsa_not_applicable(check, "every state is terminal");
    if (!(reward_scale(mdp) <= LARGEST_SCALE && reward_scale(mdp) >= 1 / LARGEST_SCALE))
        mcsa_not_applicable(check, "the largest reward is outside 1e-60 to 1e60; rescale it");
    mdp_case *c = MCSA_ARRAY(check, mdp_case, 2);
    *c = with_random_policy(check, prepare(check, "your model", mdp, MOST_PROBES));
    return c;
}

const mdp_case *support_on_models(mcsa_check *check, size_t count, const char *description)
{
    bool own = mcsa_check_model(check) != NULL;
    mcsa_support(check, own ? "your-model" : "random-models", description);
    return own ? readers_case(check) : random_cases(check, count);
}

double probe_resolution(const mdp_case *c, double fine)
{
    return fine * sqrt(fmax(1, (double)c->probes / 8));
}

const char *on_case(mcsa_check *check, const mdp_case *c, const char *what)
{
    return mcsa_format(mcsa_check_arena(check), "%s, on %s", what, c->name);
}

mcsa_source case_source(const mcsa_check *check, const mdp_case *c, uint64_t number)
{
    return mcsa_source_numbered(mcsa_source_named(mcsa_arm_source(check), c->name), number);
}

const mcsa_policy_sampler *follower_of(mcsa_check *check, const mdp_case *c)
{
    const mcsa_policy_sampler *follower;
    mcsa_must(check,
              mcsa_policy_sampler_open(mcsa_check_arena(check), c->sampler, &c->policy, &follower));
    return follower;
}
