#include "diagnose/minimum.h"

#include <math.h>

enum { MOST_SHRINKS = 12 };

void mcsa_search_move(mcsa_search *search, const double *w, double loss)
{
    search->loss = loss;
    for (size_t j = 0; j < search->objective->dimension; j++) {
        search->w[j] = w[j];
        search->extent[j] = fmax(search->extent[j], fabs(w[j]));
    }
    double before = search->past[(search->moves - 1) % MCSA_POINTS_REMEMBERED].loss;
    if (search->moves > 0 && before - loss < 1e-9 * fmin(1, search->start_loss - loss))
        return;
    size_t slot = search->moves++ % MCSA_POINTS_REMEMBERED;
    memcpy(search->past[slot].w, search->w, sizeof search->w);
    search->past[slot].loss = loss;
}

mcsa_search mcsa_search_from(const mcsa_objective *objective, const double *w)
{
    mcsa_search search = {.objective = objective, .start_loss = mcsa_loss_at(objective, w)};
    memcpy(search.start, w, objective->dimension * sizeof *w);
    mcsa_search_move(&search, w, search.start_loss);
    return search;
}

static const double *last_point_above(const mcsa_search *search, double loss)
{
    for (size_t back = 1; back <= mcsa_min(search->moves, MCSA_POINTS_REMEMBERED); back++) {
        size_t slot = (search->moves - back) % MCSA_POINTS_REMEMBERED;
        if (search->past[slot].loss > loss)
            return search->past[slot].w;
    }
    return NULL;
}

/* Far along an asymptote, all that is left of the loss may be rounding, which looks like a minimum.
 * So this goes back to where the search was still clearly higher. A true minimum has a like rise on
 * its other side. */
bool mcsa_search_on_asymptote(const mcsa_search *search)
{
    const double clear_share = 1e-7, level_share = 1e-3;
    const mcsa_objective *objective = search->objective;
    if (objective->has_plateaus)
        return false;
    double gained = search->start_loss - search->loss;
    double clear_rise = clear_share * (fabs(search->loss) + fmin(1, gained));
    double higher = search->loss + clear_rise;
    const double *earlier = last_point_above(search, higher);
    if (!earlier)
        return false;
    mcsa_point way_back;
    mcsa_move_along(objective->dimension, earlier, -1, search->w, way_back);
    double length = 1;
    for (int n = 0; n < MOST_SHRINKS; n++) {
        if (!(mcsa_loss_along(objective, search->w, length / 4, way_back) > higher))
            break;
        length /= 4;
    }
    double beyond = mcsa_loss_along(objective, search->w, -length, way_back);
    return fabs(beyond - search->loss) < level_share * clear_rise;
}
