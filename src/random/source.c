#include "random/source.h"

#include <string.h>
#include <strings.h>

#include "base/nearest.h"
#include "random/generator.h"

static const char default_generator[] = "sfc64";

mcsa_source mcsa_source_seeded(uint64_t seed)
{
    uint64_t counter = seed;
    return (mcsa_source){.seed = seed, .key = mcsa_splitmix(&counter)};
}

mcsa_source mcsa_source_numbered(mcsa_source source, uint64_t number)
{
    uint64_t counter = source.key + number * MCSA_SPLITMIX_STRIDE;
    source.key = mcsa_splitmix(&counter);
    return source;
}

mcsa_source mcsa_source_named(mcsa_source source, const char *name)
{
    /* The complement keeps names apart from small numbers; the final zero ends the name. */
    for (size_t i = 0, length = strlen(name); i <= length; i++)
        source = mcsa_source_numbered(source, ~(uint64_t)(unsigned char)name[i]);
    return source;
}

mcsa_status mcsa_source_use(mcsa_source *source, const char *generator)
{
    source->rng = NULL;
    if (strcasecmp(generator, default_generator) == 0)
        return mcsa_ok();
    mcsa_nearest nearest = {.typed = generator};
    mcsa_nearest_offer(&nearest, default_generator);
    for (const gsl_rng_type **type = gsl_rng_types_setup(); *type; type++) {
        if (strcasecmp(generator, (*type)->name) == 0) {
            source->rng = *type;
            return mcsa_ok();
        }
        mcsa_nearest_offer(&nearest, (*type)->name);
    }
    return mcsa_bad_input("GSL has no generator '%s'; did you mean '%s'?", generator, nearest.best);
}

const char *mcsa_source_generator(mcsa_source source)
{
    return source.rng ? source.rng->name : default_generator;
}
