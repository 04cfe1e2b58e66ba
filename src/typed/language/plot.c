/* plot QUANTITY, ... for k = 1 .. 1000; title "...", xlabel "...", ylabel "...", xlog, ylog,
 * size WIDTH, HEIGHT */
#include "io/text.h"
#include "typed/language/scope.h"

static void take_quantity(mcsa_block_reader *r, mcsa_plot *plot)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    formula_value value;
    char letter = mcsa_take_operator(r, &value);
    if (!letter)
        value = mcsa_parse_any_shape(parser);
    const char *text = mcsa_text_since(parser, where);
    if (letter == 'C' || letter == 'S' || value.layout > MCSA_MATRIX)
        mcsa_parse_fail(parser, where,
                        "a plot shows numbers and small vectors, or their E, Var or P; of a table, "
                        "plot an entry or a norm");
    if (plot->count + mcsa_node_count(value) > MCSA_MOST_PLOTTED)
        mcsa_parse_fail(parser, where, "a plot may show at most %d quantities, counting each entry",
                        MCSA_MOST_PLOTTED);
    for (size_t i = 0; parser->status.code == MCSA_OK && i < mcsa_node_count(value); i++) {
        const char *entry =
            value.entries ? mcsa_describe_entry(parser->arena, r->instance->system, value, i) : "";
        plot->quantities[plot->count].text = mcsa_format(parser->arena, "%s%s", text, entry);
        plot->quantities[plot->count].letter = letter;
        plot->quantities[plot->count++].node = mcsa_node_at(value, i);
    }
}

static const char *take_text(formula_parser *parser)
{
    const char *start = mcsa_parse_here(parser);
    const char *end = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (!end) {
        mcsa_parse_fail(parser, start, "expected a text in quotation marks");
        return NULL;
    }
    parser->at = end + 1;
    return mcsa_plain(parser->arena, start + 1, (size_t)(end - start - 1));
}

static double take_inches(formula_parser *parser)
{
    static const double LEAST = 2, MOST = 20;
    const char *where = mcsa_parse_here(parser);
    double inches = parser->graph->nodes[mcsa_parse_constant(parser, "a size")].value;
    if (inches < LEAST || inches > MOST)
        mcsa_parse_fail(parser, where, "a size is in inches, from %g to %g", LEAST, MOST);
    return inches;
}

static void take_option(formula_parser *parser, mcsa_plot *plot)
{
    if (mcsa_parse_keyword(parser, "title")) {
        plot->title = take_text(parser);
    } else if (mcsa_parse_keyword(parser, "xlabel")) {
        plot->x_label = take_text(parser);
    } else if (mcsa_parse_keyword(parser, "ylabel")) {
        plot->y_label = take_text(parser);
    } else if (mcsa_parse_keyword(parser, "xlog")) {
        plot->x_log = true;
    } else if (mcsa_parse_keyword(parser, "ylog")) {
        plot->y_log = true;
    } else if (mcsa_parse_keyword(parser, "size")) {
        plot->width = take_inches(parser);
        if (!mcsa_parse_keyword(parser, "by") && !mcsa_parse_keyword(parser, "x"))
            mcsa_parse_expected(parser, ",", "size 4, 3");
        plot->height = take_inches(parser);
    } else {
        mcsa_parse_fail(parser, parser->at, "expected title, xlabel, ylabel, xlog, ylog or size");
    }
}

void mcsa_read_plot(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    mcsa_plot *plot = &r->instance->plot;
    if (plot->line)
        mcsa_parse_fail(parser, parser->text,
                        "a block may have one plot; list several quantities on line %zu",
                        plot->line);
    plot->line = r->line;
    do
        take_quantity(r, plot);
    while (mcsa_parse_sign(parser, ","));
    const char *where = mcsa_parse_here(parser);
    formula_parser ahead = *parser;
    mcsa_statement steps = {0};
    if (mcsa_parse_keyword(&ahead, "for"))
        mcsa_read_steps(r, &steps, MCSA_MOST_STEPS);
    if (steps.last_k == steps.first_k)
        mcsa_parse_fail(parser, where, "say over which steps, as in 'for k = 1 .. 1000'");
    plot->counter = steps.counter;
    plot->first = steps.first_k;
    plot->last = steps.last_k;
    plot->axis = mcsa_parse_name(&ahead);
    while (mcsa_parse_sign(parser, ";") || mcsa_parse_sign(parser, ","))
        take_option(parser, plot);
    mcsa_parse_end(parser);
}
