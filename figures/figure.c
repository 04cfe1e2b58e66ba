#include "figures/figure.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/nearest.h"
#include "io/number.h"

/* Past the last key if there is no such name. */
static size_t key_index(const figure *figure, const char *name)
{
    size_t i = 0;
    while (figure->keys[i].name && strcmp(figure->keys[i].name, name) != 0)
        i++;
    return i;
}

static mcsa_status unknown_key(const figure *figure, const char *name)
{
    mcsa_nearest nearest = {.typed = name};
    for (const figure_key *key = figure->keys; key->name; key++)
        mcsa_nearest_offer(&nearest, key->name);
    return mcsa_bad_input("%s has no key '%.40s'; did you mean '%s'? 'mcsa figure %s --help' lists "
                          "the keys",
                          figure->name, name, nearest.best, figure->name);
}

mcsa_status figure_set(figure_run *run, const char *assignment)
{
    const char *text = strchr(assignment, '=');
    if (!text)
        return mcsa_bad_input("--set needs KEY=VALUE, not '%s'", assignment);
    const char *name = mcsa_format(run->arena, "%.*s", (int)(text - assignment), assignment);
    size_t i = key_index(run->figure, name);
    const figure_key *key = &run->figure->keys[i];
    if (!key->name)
        return unknown_key(run->figure, name);
    double value;
    bool whole = key->kind == FIGURE_WHOLE;
    if (!mcsa_read_number(text + 1, &value) || value < key->least || value > key->most ||
        (whole && value != floor(value)))
        return mcsa_bad_input("%s must be a %snumber from %s to %s, not '%s'", name,
                              whole ? "whole " : "", mcsa_rounded(key->least, 9).text,
                              mcsa_rounded(key->most, 9).text, text + 1);
    run->settings[i].given = true;
    run->settings[i].value = value;
    return mcsa_ok();
}

static size_t known_index(const figure_run *run, const char *key)
{
    size_t i = key_index(run->figure, key);
    assert(i < FIGURE_MOST_KEYS && run->figure->keys[i].name);
    return i;
}

bool figure_given(const figure_run *run, const char *key)
{
    return run->settings[known_index(run, key)].given;
}

void figure_suggest(figure_run *run, const char *key, double value)
{
    size_t i = known_index(run, key);
    run->settings[i].value = run->settings[i].given ? run->settings[i].value : value;
    run->settings[i].given = true;
}

double figure_number(const figure_run *run, const char *key)
{
    size_t i = known_index(run, key);
    return run->settings[i].given ? run->settings[i].value : run->figure->keys[i].usual;
}

size_t figure_count(const figure_run *run, const char *key)
{
    return (size_t)figure_number(run, key);
}

mcsa_status figure_afford(const figure_run *run, double steps)
{
    const double most = 2e10;
    if (steps <= most)
        return mcsa_ok();
    return mcsa_bad_input("with these settings %s would simulate %s steps; the limit is %s",
                          run->figure->name, mcsa_rounded(steps, 2).text,
                          mcsa_rounded(most, 2).text);
}

static void append(mcsa_arena *arena, figure_column **list, size_t *length, const char *name,
                   size_t count, const double *values)
{
    size_t i = 0;
    while (i < *length && strcmp((*list)[i].name, name) != 0)
        i++;
    if (i == *length) {
        figure_column *longer = mcsa_resize(arena, *list, i + 1, sizeof *longer);
        if (!longer)
            return;
        longer[(*length)++] = (figure_column){.name = name};
        *list = longer;
    }
    figure_column *column = &(*list)[i];
    if (column->count + count >= column->room) {
        size_t room = 2 * column->count + count + 1;
        double *larger = mcsa_resize(arena, column->values, room, sizeof *larger);
        if (!larger)
            return;
        column->values = larger;
        column->room = room;
    }
    memcpy(column->values + column->count, values, count * sizeof *values);
    column->count += count;
}

void figure_add_all(figure_run *run, const char *column, size_t count, const double *values)
{
    append(run->arena, &run->columns, &run->column_count, column, count, values);
}

void figure_add(figure_run *run, const char *column, double value)
{
    figure_add_all(run, column, 1, &value);
}

void figure_result(figure_run *run, const char *name, double value)
{
    append(run->arena, &run->results, &run->result_count, name, 1, &value);
}

const char *figure_name(figure_run *run, const char *stem, const char *suffix)
{
    return mcsa_format(run->arena, "%s_%s", stem, suffix);
}
