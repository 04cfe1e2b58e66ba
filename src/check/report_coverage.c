/* What was found in a manuscript: places, lost equations, and what no claim refers to. */
#include "check/report.h"

#include <string.h>

#include "io/terminal.h"
#include "io/text.h"

enum { MOST_LISTED = 40 };

const char *mcsa_describe_location(mcsa_arena *arena, const mcsa_finding *finding)
{
    const char *file = mcsa_plain(arena, finding->file, strlen(finding->file));
    return finding->line ? mcsa_format(arena, "%s:%zu", file, finding->line) : file;
}

void mcsa_report_line(FILE *out, const mcsa_finding *finding)
{
    MCSA_SCRATCH(scratch);
    if (finding->is_included)
        fprintf(out, "  %s:%-4zu", mcsa_plain(&scratch, finding->file, strlen(finding->file)),
                finding->line);
    else
        fprintf(out, finding->line ? "%6zu" : "     -", finding->line);
}

void mcsa_report_quotation(FILE *out, const char *words)
{
    MCSA_SCRATCH(scratch);
    char *line = (char *)mcsa_format(&scratch, "%s", words);
    for (char *gap = line; (gap = strpbrk(gap, "\t\r\n"));)
        *gap = ' ';
    mcsa_print_wrapped(out, 4, "", line);
}

static size_t count_covered(size_t count, const mcsa_part *parts)
{
    size_t covered = 0;
    for (size_t i = 0; i < count; i++)
        covered += parts[i].covered;
    return covered;
}

static void print_uncovered(FILE *out, const char *opening, const char *main_file, size_t count,
                            const mcsa_part *parts)
{
    MCSA_SCRATCH(scratch);
    const char *list = "";
    size_t uncovered = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].covered || ++uncovered > MOST_LISTED)
            continue;
        const char *line = mcsa_format(&scratch, "%zu", parts[i].line);
        if (parts[i].file != main_file)
            line = mcsa_format(&scratch, "%s of %s", line, parts[i].file);
        if (parts[i].name)
            line = mcsa_format(&scratch, "%s (line %s)", parts[i].name, line);
        list = mcsa_format(&scratch, "%s%s%s", list, uncovered > 1 ? ", " : "", line);
    }
    if (uncovered > MOST_LISTED)
        list = mcsa_format(&scratch, "%s and %zu more", list, uncovered - MOST_LISTED);
    if (uncovered)
        mcsa_print_wrapped(out, 2, "", mcsa_format(&scratch, "%s %s.", opening, list));
}

static void print_equation(FILE *out, const mcsa_lost_equation *equation)
{
    MCSA_SCRATCH(scratch);
    const char *yours = equation->finding.quoted;
    fprintf(out, "  %s: %s\n", mcsa_describe_location(&scratch, &equation->finding),
            equation->name);
    mcsa_report_quotation(out,
                          mcsa_format(&scratch, "yours: %s", yours ? yours : "no longer found"));
    mcsa_report_quotation(out, mcsa_format(&scratch, "ours: %s", equation->reconstruction));
    fprintf(out, "    If %s, run `mcsa confirm %s`.\n", yours ? "they say the same" : "it was cut",
            equation->id);
}

void mcsa_report_equations(FILE *out, const mcsa_coverage *coverage)
{
    MCSA_SCRATCH(scratch);
    const char *watched = "", *absent = "";
    if (coverage->equation_count)
        fputs("\nEquations that our copy had lost\n", out);
    for (size_t i = 0; i < coverage->equation_count; i++) {
        const mcsa_lost_equation *equation = &coverage->equations[i];
        const char **list = equation->finding.quoted ? &watched : &absent;
        if (equation->awaits_confirmation)
            print_equation(out, equation);
        else
            *list = mcsa_format(&scratch, "%s%s%s", *list, **list ? ", " : "", equation->id);
    }
    if (*watched)
        mcsa_print_wrapped(out, 2, "",
                           mcsa_format(&scratch, "As ours, or confirmed: %s.", watched));
    if (*absent)
        mcsa_print_wrapped(out, 2, "",
                           mcsa_format(&scratch, "Not found, so not watched: %s.", absent));
}

json_t *mcsa_equations_json(const mcsa_coverage *coverage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < coverage->equation_count; i++) {
        const mcsa_lost_equation *equation = &coverage->equations[i];
        json_array_append_new(list,
                              json_pack("{ss ss ss sb so}", "id", equation->id, "name",
                                        equation->name, "reconstruction", equation->reconstruction,
                                        "awaits_confirmation", equation->awaits_confirmation,
                                        "passage", mcsa_finding_json(&equation->finding)));
    }
    return list;
}

void mcsa_report_coverage(FILE *out, const mcsa_coverage *coverage)
{
    mcsa_report_equations(out, coverage);
    fputs("\nCoverage of ", out);
    mcsa_print_plain(out, coverage->file);
    fprintf(out, ": %zu of %zu numbered items, %zu of %zu paragraphs\n",
            count_covered(coverage->item_count, coverage->items), coverage->item_count,
            count_covered(coverage->paragraph_count, coverage->paragraphs),
            coverage->paragraph_count);
    print_uncovered(out, "No claim refers to", coverage->file, coverage->item_count,
                    coverage->items);
    print_uncovered(out, "No claim refers to the paragraphs at lines", coverage->file,
                    coverage->paragraph_count, coverage->paragraphs);
}

static json_t *uncovered_json(size_t count, const mcsa_part *parts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (!parts[i].covered)
            json_array_append_new(list, json_pack("{ss* so? sI sI}", "name", parts[i].name, "file",
                                                  mcsa_json_text(parts[i].file), "line",
                                                  (json_int_t)parts[i].line, "last_line",
                                                  (json_int_t)parts[i].last_line));
    return list;
}

json_t *mcsa_coverage_json(const mcsa_coverage *coverage)
{
    return json_pack("{so? so sI sI so so}", "file", json_string(coverage->file), "equations",
                     mcsa_equations_json(coverage), "items", (json_int_t)coverage->item_count,
                     "paragraphs", (json_int_t)coverage->paragraph_count, "uncovered_items",
                     uncovered_json(coverage->item_count, coverage->items), "uncovered_paragraphs",
                     uncovered_json(coverage->paragraph_count, coverage->paragraphs));
}

static json_t *line_json(size_t line)
{
    return line ? json_integer((json_int_t)line) : json_null();
}

json_t *mcsa_finding_json(const mcsa_finding *finding)
{
    if (!finding)
        return json_null();
    return json_pack("{so? so so ss sb ss? ss?}", "file", mcsa_json_text(finding->file), "line",
                     line_json(finding->line), "last_line", line_json(finding->last_line), "state",
                     mcsa_passage_state_name(finding->state), "confirmed", finding->confirmed,
                     "text", finding->quoted, "repaired", finding->repaired);
}
