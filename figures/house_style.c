#include "figures/record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

mcsa_status house_style_add_title(house_style *style, const figure *figure, const char *title)
{
    size_t panels = mcsa_min(mcsa_max(1, figure->panels), FIGURE_MOST_PANELS);
    if (style->title_count == panels)
        return mcsa_bad_input("%s takes one --title for each panel, and has %zu", figure->name,
                              panels);
    style->titles[style->title_count++] = title;
    return mcsa_ok();
}

mcsa_status house_style_read_colours(house_style *style, const char *list)
{
    enum { DIGITS = 6 };
    const char *rest = list;
    do {
        rest += strspn(rest, " ");
        rest += *rest == '#';
        if (style->colour_count == FIGURE_MOST_COLOURS ||
            strspn(rest, "0123456789abcdefABCDEF") != DIGITS || !strchr(", ", rest[DIGITS]))
            return mcsa_bad_input("--colours takes up to %d, such as '#1b9e77,#d95f02'; not '%s'",
                                  FIGURE_MOST_COLOURS, list);
        style->colours[style->colour_count++] = (unsigned)strtoul(rest, NULL, 16);
        rest += DIGITS;
    } while (*rest++);
    return mcsa_ok();
}

mcsa_status house_style_read_label(house_style *style, const char *label)
{
    const char *end = label;
    while (isalnum((unsigned char)*end) || *end == '-' || *end == '_')
        end++;
    if (end == label || *end)
        return mcsa_bad_input("--label takes letters, digits, - and _; not '%s'", label);
    style->label = label;
    return mcsa_ok();
}

/* "Equation 2.1" is not found in "Equation 2.10", nor "Equation 2" in either. */
static const char *find_reference(const char *text, const char *reference)
{
    for (const char *at = text; (at = strstr(at, reference)); at++) {
        const char *after = at + strlen(reference);
        if (!isalnum((unsigned char)after[*after == '.']))
            return at;
    }
    return NULL;
}

mcsa_status house_style_cite(json_t *record, const char *assignment)
{
    MCSA_SCRATCH(scratch);
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return mcsa_bad_input("--cite needs OLD=NEW, such as 'Equation 2.9=@eq-mean'; not '%s'",
                              assignment);
    const char *old = mcsa_format(&scratch, "%.*s", (int)(equals - assignment), assignment);
    MCSA_TRY(mcsa_arena_status(&scratch));
    const char *rest = json_string_value(json_object_get(record, "caption")), *reworded = "";
    if (!find_reference(rest, old))
        return mcsa_bad_input("the caption does not mention '%s'; --json prints it", old);
    for (const char *at; (at = find_reference(rest, old)); rest = at + strlen(old))
        reworded = mcsa_format(&scratch, "%s%.*s%s", reworded, (int)(at - rest), rest, equals + 1);
    json_object_set_new(record, "caption",
                        mcsa_json_text(mcsa_format(&scratch, "%s%s", reworded, rest)));
    return mcsa_arena_status(&scratch);
}

void house_style_write(mcsa_arena *arena, const house_style *style, FILE *script)
{
    fprintf(script, "STACKED = %d; OWN_TITLES = %zu; OWN_COLOURS = %zu\narray TITLE[%d]\n",
            style->stacked, style->title_count, style->colour_count, FIGURE_MOST_PANELS);
    for (size_t i = 0; i < style->title_count; i++)
        fprintf(script, "TITLE[%zu] = %s\n", i + 1,
                mcsa_gnuplot_label(arena, style->titles[i], FIGURE_LONGEST_TITLE));
    for (size_t i = 0; i < style->colour_count; i++)
        fprintf(script, "COLOUR[%zu] = 0x%06x\n", i + 1, style->colours[i]);
}
