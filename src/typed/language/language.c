/* The lines are read four times: for the parameters, for the names, for what the names stand for,
 * and for the statements. So only quantities and draws have to come in order. */
#include "typed/language/language.h"

#include "typed/language/scope.h"

typedef enum { BLANK, PARAMETER, DEFINITION, CLAIM, REFUTE } line_kind;

static line_kind take_kind(formula_parser *parser)
{
    if (mcsa_parse_keyword(parser, "for"))
        return PARAMETER;
    if (mcsa_parse_keyword(parser, "claim"))
        return CLAIM;
    if (mcsa_parse_keyword(parser, "refute"))
        return REFUTE;
    return mcsa_parse_peek(parser) ? DEFINITION : BLANK;
}

static void declare(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    mcsa_system *system = r->instance->system;
    mcsa_definition *known = mcsa_take_new_name(r);
    mcsa_subscript subscript = mcsa_parse_subscript(parser);
    if (!known)
        return;
    if (mcsa_parse_peek(parser) != '=' && mcsa_parse_peek(parser) != '~')
        mcsa_parse_fail(parser, parser->at,
                        "expected '=' or '~' after '%.60s'; a statement "
                        "starts with 'claim' or 'refute'",
                        known->name);
    if (subscript == MCSA_AT_K && known->is_state)
        mcsa_parse_fail(parser, where, "an update gives %.60s[k+1]", known->name);
    if (known->is_state || subscript == MCSA_NO_INDEX || subscript == MCSA_AT_K)
        return;
    if (system->state_count == MCSA_MOST_TYPED)
        mcsa_parse_fail(parser, where, "a block may have at most %d states", MCSA_MOST_TYPED);
    known->is_state = known->has_value = true;
    known->state = mcsa_add_state(system, ZERO);
    known->value = mcsa_state_node(system, known->state);
    system->states[known->state].name = known->name;
}

static void define(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser), *name = mcsa_parse_name(parser);
    mcsa_definition *known = mcsa_find_name(r->names, name);
    bool starting = mcsa_parse_subscript(parser) == MCSA_AT_1;
    if (!known)
        return;
    bool *given = !known->is_state ? &known->has_value
                  : starting       ? &known->has_start
                                   : &known->has_update;
    if (*given)
        mcsa_parse_fail(parser, where, "%.60s[%s] is given twice", name, starting ? "1" : "k+1");
    r->names->starting = starting;
    where = mcsa_parse_here(parser);
    bool drawn = mcsa_parse_sign(parser, "~");
    if (!drawn && mcsa_parse_sign(parser, "=") && mcsa_law_is_next(*parser))
        mcsa_parse_fail(parser, where, "a draw takes '~', as in x ~ normal(0, 1)");
    node_id value = drawn ? mcsa_parse_law(parser) : mcsa_parse_value(parser);
    r->names->starting = false;
    mcsa_parse_end(parser);
    mcsa_state *state = &r->instance->system->states[known->state];
    *(!known->is_state ? &known->value : starting ? &state->start : &state->next) = value;
    *given = true;
}

typedef enum { PARAMETERS, NAMES, DEFINITIONS, STATEMENTS } reading;

static mcsa_status read_lines(mcsa_block_reader *r, const mcsa_listing *listing, reading wanted)
{
    formula_parser *parser = &r->parser;
    for (size_t i = 0; i < listing->line_count; i++) {
        r->line = listing->first_line + i;
        parser->text = parser->at = listing->lines[i];
        line_kind kind = take_kind(parser);
        if (wanted == PARAMETERS && kind == PARAMETER)
            mcsa_read_parameter(r);
        else if (wanted == NAMES && kind == DEFINITION)
            declare(r);
        else if (wanted == DEFINITIONS && kind == DEFINITION)
            define(r);
        else if (wanted == STATEMENTS && (kind == CLAIM || kind == REFUTE))
            mcsa_read_statement(r, kind == CLAIM ? MCSA_HOLDS : MCSA_REFUTED);
        if (parser->graph->full)
            mcsa_parse_fail(parser, parser->text, "a block may take at most %d operations",
                            MOST_NODES);
        MCSA_TRY(mcsa_arena_status(parser->arena));
        if (parser->status.code != MCSA_OK)
            return mcsa_bad_text(listing->file, r->line, parser->failed_at, "%s",
                                 parser->status.message);
    }
    return mcsa_ok();
}

static mcsa_status read_block(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                              bool exact, mcsa_instance **instance)
{
    mcsa_names *names = MCSA_NEW(arena, mcsa_names, 1);
    *instance = MCSA_NEW(arena, mcsa_instance, 1);
    if (!names || !*instance)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_system_open(arena, &names->system));
    (*instance)->system = names->system;
    names->system->graph->exact = exact;
    mcsa_block_reader r = {{arena, names->system->graph, .scope = mcsa_names_scope(names)},
                           *instance,
                           names,
                           .values = values};
    for (reading wanted = PARAMETERS; wanted <= DEFINITIONS; wanted++)
        MCSA_TRY(read_lines(&r, listing, wanted));
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        if (known->is_state && !(known->has_start && known->has_update))
            return mcsa_bad_text(listing->file, known->line, 1,
                                 "%.60s has no %s; add a line %.60s[%s] = ...", known->name,
                                 known->has_start ? "update" : "start", known->name,
                                 known->has_start ? "k+1" : "1");
    return read_lines(&r, listing, STATEMENTS);
}

mcsa_status mcsa_instance_read(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                               mcsa_instance **instance)
{
    return read_block(arena, listing, values, false, instance);
}

mcsa_status mcsa_instance_read_exactly(mcsa_arena *arena, const mcsa_listing *listing,
                                       const double *values, mcsa_instance **instance)
{
    return read_block(arena, listing, values, true, instance);
}
