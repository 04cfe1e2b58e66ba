/* What the names in a formula mean: k, the unknowns, columns and constants. */
#include <stdlib.h>

#include "base/nearest.h"
#include "formula/parse.h"
#include "io/row.h"

typedef struct {
    mcsa_vocabulary vocabulary;
    const char *unknowns[MCSA_FORMULA_MOST_UNKNOWNS]; /* in order of first use */
    size_t *columns;
} name_table;

static name_table *names_of(const formula_parser *parser)
{
    return parser->scope.context;
}

/* w, or w and a short number. */
static bool is_unknown(const char *name)
{
    return name[0] == 'w' && strlen(name) <= 5 && !name[1 + strspn(name + 1, "0123456789")];
}

static node_id unknown(formula_parser *parser, const char *where, const char *name)
{
    size_t which = 0, *count = &parser->graph->uses.unknown_count;
    while (which < *count && strcmp(names_of(parser)->unknowns[which], name) != 0)
        which++;
    if (which == MCSA_FORMULA_MOST_UNKNOWNS)
        return mcsa_parse_fail(parser, where, "there may be at most %zu unknowns", which);
    if (which > 0 && (!name[1] || !names_of(parser)->unknowns[0][1]))
        return mcsa_parse_fail(parser, where,
                               "use either w or w1, w2, ..., not both (a column called w is "
                               "written \"w\", with the quotes)");
    names_of(parser)->unknowns[which] = name;
    *count += which == *count;
    return mcsa_node_name(parser->graph, OP_UNKNOWN, which);
}

/* Numbers the coordinates, once every unknown has been seen. */
static void order_unknowns(formula_parser *parser)
{
    formula_graph *graph = parser->graph;
    size_t count = graph->uses.unknown_count;
    const char **ordered = MCSA_NEW(parser->arena, const char *, count);
    for (size_t i = 0; ordered && i < count; i++) {
        long number = strtol(names_of(parser)->unknowns[i] + 1, NULL, 10);
        for (size_t j = 0; j < count; j++)
            graph->coordinate[i] +=
                strtol(names_of(parser)->unknowns[j] + 1, NULL, 10) < number + (j < i);
        ordered[graph->coordinate[i]] = names_of(parser)->unknowns[i];
    }
    graph->uses.unknowns = ordered;
}

/* How many columns have that name; `place` receives the last. */
static size_t columns_called(mcsa_vocabulary vocabulary, const char *name, bool exactly,
                             size_t *place)
{
    size_t found = 0;
    for (size_t c = 0; c < vocabulary.column_count; c++)
        if (exactly ? strcmp(vocabulary.columns[c], name) == 0
                    : mcsa_names_match(vocabulary.columns[c], name)) {
            *place = c;
            found++;
        }
    return found;
}

static node_id not_known(formula_parser *parser, const char *where, const char *name)
{
    mcsa_vocabulary vocabulary = names_of(parser)->vocabulary;
    if (mcsa_is_function_name(name))
        return mcsa_parse_fail(parser, where, "%s needs brackets, as in %s(2)", name, name);
    if (!vocabulary.unknowns && vocabulary.column_count == 0)
        return mcsa_parse_fail(parser, where, "unknown name '%s'; the only variable is k", name);
    if (vocabulary.column_count == 0 && strcmp(name, "x") == 0)
        return mcsa_parse_fail(parser, where,
                               "unknown name 'x', as there are no samples; did you mean 'w'?");
    mcsa_nearest nearest = {.typed = name};
    if (vocabulary.unknowns && (*name == 'w' || *name == 'W'))
        mcsa_nearest_offer(&nearest, strpbrk(name, "0123456789") ? "w1" : "w");
    for (size_t c = 0; c < vocabulary.column_count; c++)
        if (*vocabulary.columns[c])
            mcsa_nearest_offer(&nearest, vocabulary.columns[c]);
    mcsa_nearest_offer(&nearest, vocabulary.unknowns ? "w" : "k");
    mcsa_nearest_offer(&nearest, "pi");
    return mcsa_parse_fail(parser, where, "unknown name '%.60s'; did you mean '%.60s'?%s", name,
                           nearest.best,
                           strpbrk(nearest.best, " -+*/^(") ? " Put it in double quotes" : "");
}

static node_id column(formula_parser *parser, const char *where, const char *name)
{
    size_t place = 0, which = 0, *count = &parser->graph->uses.column_count;
    size_t found = columns_called(names_of(parser)->vocabulary, name, true, &place);
    if (found == 0)
        found = columns_called(names_of(parser)->vocabulary, name, false, &place);
    if (found == 0)
        return not_known(parser, where, name);
    if (found > 1)
        return mcsa_parse_fail(parser, where, "%zu columns go by the name '%.60s'", found, name);
    while (which < *count && names_of(parser)->columns[which] != place)
        which++;
    if (which == MCSA_FORMULA_MOST_COLUMNS)
        return mcsa_parse_fail(parser, where, "a formula may use at most %zu columns", which);
    names_of(parser)->columns[which] = place;
    *count += which == *count;
    return mcsa_node_name(parser->graph, OP_COLUMN, which);
}

static node_id node_of(formula_parser *parser, const char *where, const char *name, bool quoted)
{
    if (quoted)
        return column(parser, where, name);
    size_t place;
    bool is_k = strcmp(name, "k") == 0, is_pi = strcmp(name, "pi") == 0;
    if (names_of(parser)->vocabulary.unknowns && is_unknown(name))
        return unknown(parser, where, name);
    if (!is_k && !is_pi && strcmp(name, "e") != 0)
        return column(parser, where, name);
    if (columns_called(names_of(parser)->vocabulary, name, true, &place))
        return mcsa_parse_fail(parser, where,
                               "%s is both %s and a column; write \"%s\", with the quotes, for "
                               "the column",
                               name, is_k ? "the step number" : "a constant", name);
    parser->graph->uses.k |= is_k;
    return is_k ? mcsa_node_name(parser->graph, OP_K, 0)
                : mcsa_node_constant(parser->graph, is_pi ? M_PI : M_E);
}

static formula_value value_of(formula_parser *parser, const char *where, const char *name,
                              bool quoted)
{
    return mcsa_scalar(node_of(parser, where, name, quoted));
}

static bool is_variable(const formula_parser *parser, const char *name)
{
    size_t place;
    return is_unknown(name) || strcmp(name, "k") == 0 || strcmp(name, "pi") == 0 ||
           columns_called(names_of(parser)->vocabulary, name, false, &place);
}

mcsa_status mcsa_graph_parse(mcsa_arena *arena, formula_graph *graph, const char *text,
                             mcsa_vocabulary vocabulary, node_id *output)
{
    const char *label = vocabulary.label ? vocabulary.label : "the formula";
    if (strnlen(text, MCSA_FORMULA_MOST_BYTES + 1) > MCSA_FORMULA_MOST_BYTES)
        return mcsa_bad_input("%s is longer than %d bytes", label, MCSA_FORMULA_MOST_BYTES);
    name_table names = {vocabulary, .columns = MCSA_NEW(arena, size_t, MCSA_FORMULA_MOST_COLUMNS)};
    formula_scope scope = {value_of, is_variable, .spaced_names = vocabulary.column_count > 1,
                           .context = &names};
    formula_parser parser = {arena, graph, scope, .text = text, .at = text};
    if (!names.columns)
        return mcsa_no_memory();
    graph->label = label;
    graph->uses.columns = names.columns;
    *output = mcsa_parse_expression(&parser);
    mcsa_parse_end(&parser);
    order_unknowns(&parser);
    MCSA_TRY(mcsa_arena_status(arena));
    if (parser.status.code != MCSA_OK)
        return mcsa_bad_input("%s, at character %zu: %s", label, parser.failed_at,
                              parser.status.message);
    return mcsa_ok();
}

mcsa_status mcsa_formula_parse(mcsa_arena *arena, const char *text, mcsa_vocabulary vocabulary,
                               mcsa_formula **formula)
{
    formula_graph *graph = mcsa_graph_open(arena);
    node_id *output = MCSA_NEW(arena, node_id, 1);
    if (!graph || !output)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_graph_parse(arena, graph, text, vocabulary, output));
    return mcsa_compile(arena, graph, 1, output, formula);
}

mcsa_status mcsa_steps_parse(mcsa_arena *arena, const char *text, const char *label,
                             mcsa_steps *steps)
{
    mcsa_formula *formula = NULL;
    MCSA_TRY(mcsa_formula_parse(arena, text, (mcsa_vocabulary){.label = label}, &formula));
    *steps = mcsa_formula_steps(formula);
    return mcsa_ok();
}
