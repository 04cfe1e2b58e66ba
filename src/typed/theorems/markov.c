/* The recurrent classes of a finite chain, and what follows from them. */
#include "algebra/matrix.h"
#include "typed/theorems/chains.h"

void mcsa_add_edge(mcsa_exact_chain *chain, mcsa_exact_edge move)
{
    bool starts = move.from == SIZE_MAX;
    mcsa_vertex *from = starts ? &chain->start : &chain->vertices[move.from];
    mcsa_exact_edge *kept = MCSA_TAKE(chain->algebra, mcsa_exact_edge, 1);
    *kept = move;
    kept->next_out = from->out;
    from->out = kept;
    chain->is_controlled |= !move.probability;
    if (!starts) {
        kept->next_in = chain->vertices[move.to].in;
        chain->vertices[move.to].in = kept;
    }
}

/* A search in breadth. A vertex that it has found has a level: 1 more than its distance. */
typedef struct {
    enum way { FORWARD, SURELY_FORWARD, SURELY_BACKWARD } way;
    size_t count, *found, *levels;
} search;

static search search_open(const mcsa_exact_chain *chain, enum way way)
{
    return (search){way, 0, MCSA_TAKE(chain->algebra, size_t, chain->count),
                    MCSA_TAKE(chain->algebra, size_t, chain->count)};
}

/* False if the root had been found before. */
static bool spread(const mcsa_exact_chain *chain, search *s, size_t root)
{
    if (s->levels[root])
        return false;
    bool forward = s->way != SURELY_BACKWARD;
    s->levels[root] = 1;
    s->found[s->count++] = root;
    for (size_t i = s->count - 1; i < s->count; i++) {
        const mcsa_vertex *here = &chain->vertices[s->found[i]];
        for (const mcsa_exact_edge *move = forward ? here->out : here->in; move;
             move = forward ? move->next_out : move->next_in) {
            size_t there = forward ? move->to : move->from;
            if (!s->levels[there] && (s->way == FORWARD || move->sure)) {
                s->levels[there] = s->levels[s->found[i]] + 1;
                s->found[s->count++] = there;
            }
        }
    }
    return true;
}

/* Searching backward from each vertex in turn gives roots, none of which leads to an earlier one.
 * Those that lead to no later one either are recurrent, and there is one for each class. */
void mcsa_find_classes(mcsa_exact_chain *chain)
{
    search reach = search_open(chain, FORWARD), members = search_open(chain, SURELY_FORWARD);
    search first = search_open(chain, SURELY_BACKWARD),
           second = search_open(chain, SURELY_BACKWARD);
    for (const mcsa_exact_edge *move = chain->start.out; move; move = move->next_out)
        spread(chain, &reach, move->to);
    for (size_t v = 0; v < chain->count; v++) {
        chain->vertices[v].reached = reach.levels[v];
        chain->vertices[v].class = MCSA_TRANSIENT;
        spread(chain, &first, v);
    }
    for (size_t root = chain->count; root-- > 0;) {
        if (first.levels[root] != 1 || !spread(chain, &second, root) || !reach.levels[root])
            continue;
        size_t known = members.count;
        spread(chain, &members, root);
        for (size_t i = known; i < members.count; i++)
            chain->vertices[members.found[i]].class = root;
        chain->class_count++;
    }
    bool closed = chain->class_count == 1;
    for (size_t i = 0; i < members.count; i++)
        for (const mcsa_exact_edge *move = chain->vertices[members.found[i]].out; move;
             move = move->next_out)
            closed &= members.levels[move->to] > 0;
    MCSA_REQUIRE(chain->algebra, closed || !chain->is_controlled, "the policy may stop exploring");
}

/* The period divides level(i) + 1 - level(j) for every move of the class. */
static ulong period_of(const mcsa_exact_chain *chain, size_t class)
{
    search members = search_open(chain, FORWARD);
    ulong period = 0;
    spread(chain, &members, class);
    for (size_t i = 0; i < members.count; i++)
        for (const mcsa_exact_edge *move = chain->vertices[members.found[i]].out; move;
             move = move->next_out)
            period = n_gcd(period, members.levels[move->from] + 1 - members.levels[move->to]);
    return period;
}

static size_t unknown_for_limit(const mcsa_exact_chain *chain, size_t v)
{
    return chain->vertices[v].class == MCSA_TRANSIENT ? v : chain->vertices[v].class;
}

/* The unknown is the limit g from each vertex. In a class, f = g + h - P h, with h = 0 at the
 * member that names it, whose place g takes. Elsewhere g = P g. There is just one solution. */
mcsa_expr mcsa_limit_of_mean(const mcsa_exact_chain *chain, const mcsa_expr *f)
{
    mcsa_algebra *algebra = chain->algebra;
    size_t n = chain->count;
    MCSA_REQUIRE(algebra, !chain->is_controlled, "the chain has no fixed law");
    mcsa_exact_matrix A = mcsa_identity(algebra, n), b = mcsa_zero_matrix(algebra, n, 1);
    for (size_t v = 0; v < n; v++) {
        mcsa_vertex vertex = chain->vertices[v];
        bool recurrent = vertex.class != MCSA_TRANSIENT;
        for (const mcsa_exact_edge *move = vertex.out; move && vertex.reached;
             move = move->next_out) {
            size_t j = recurrent ? move->to : unknown_for_limit(chain, move->to);
            MCSA_ENTRY(A, v, j) = mcsa_minus(MCSA_ENTRY(A, v, j), move->probability);
        }
        if (recurrent) {
            b.entries[v] = f[v];
            MCSA_ENTRY(A, v, vertex.class) = algebra->one;
        }
        MCSA_REQUIRE(algebra, vertex.class != v || period_of(chain, v) == 1,
                     "the chain is periodic");
    }
    mcsa_exact_matrix x = mcsa_matrix_solve(A, b);
    mcsa_expr limit = algebra->zero;
    for (const mcsa_exact_edge *move = chain->start.out; move; move = move->next_out)
        limit = mcsa_plus(
            limit, mcsa_times(move->probability, x.entries[unknown_for_limit(chain, move->to)]));
    return limit;
}

bool mcsa_chain_satisfies(mcsa_proof *p, const mcsa_exact_chain *chain, const bool *can_hold,
                          const bool *can_fail)
{
    mcsa_statement_kind kind = p->statement->kind;
    bool *met_in_class = MCSA_TAKE(p->algebra, bool, chain->count), holds = true;
    for (size_t v = 0; v < chain->count; v++) {
        mcsa_vertex vertex = chain->vertices[v];
        bool recurrent = vertex.class != MCSA_TRANSIENT;
        if (kind == MCSA_INFINITELY_OFTEN && recurrent)
            met_in_class[vertex.class] |= can_hold[v];
        else if (kind == MCSA_ALWAYS ? vertex.reached : recurrent)
            holds &= !can_fail[v];
    }
    for (size_t v = 0; kind == MCSA_INFINITELY_OFTEN && v < chain->count; v++)
        holds &= chain->vertices[v].class != v || met_in_class[v];
    static const char *const findings[][2] = {
        [MCSA_ALWAYS] = {"It reaches one where the condition can fail.",
                         "The condition holds in all of them."},
        [MCSA_INFINITELY_OFTEN] =
            {"It can end in a recurrent class where the condition never holds.",
             "The condition can hold in every recurrent class."},
        [MCSA_EVENTUALLY] = {"The condition can fail in a recurrent one.",
                             "The condition holds in every recurrent one."}};
    mcsa_argue(p, NULL, "%s", findings[kind][holds]);
    return holds;
}
