#include "manuscript/audit.h"

#include "manuscript/scanner.h"

/* A paragraph with fewer symbols, or with no full stop, is a heading, a label or a table's cell. */
enum { SHORTEST_PARAGRAPH = 40, DEEPEST_BLOCK = 16, MOST_CITATIONS = 1024 };

typedef struct {
    mcsa_arena *arena;
    const mcsa_manuscript *text;
    size_t passage_count;
    const mcsa_span *passages;
    mcsa_coverage *coverage;
    size_t citation_count;
    uint32_t citations[MOST_CITATIONS]; /* the codes of the references in the passages */
    size_t paragraph_line;              /* where the present paragraph began */
    size_t settled_items;               /* those before the present paragraph */
    /* The fenced divs and environments that are open: each one's item, or SIZE_MAX. */
    size_t depth, blocks[DEEPEST_BLOCK];
    size_t labelled_items; /* one more than the last that a \label has named */
} outline;

static bool is_reached(const outline *state, const mcsa_part *part)
{
    mcsa_span span = mcsa_span_of_lines(state->text, part->line, part->last_line);
    for (size_t i = 0; i < state->passage_count; i++) /* whose first symbol may be borrowed */
        if (state->passages[i].first + 1 < span.end && span.first < state->passages[i].end)
            return true;
    return false;
}

static bool is_cited(const outline *state, uint32_t code)
{
    for (size_t i = 0; i < state->citation_count; i++)
        if (state->citations[i] == code)
            return true;
    return false;
}

static void find_citations(outline *state)
{
    for (size_t i = 0; i < state->passage_count; i++)
        for (size_t at = state->passages[i].first; at < state->passages[i].end; at++) {
            uint32_t code = state->text->symbols[at].code;
            if (code & MCSA_REFERENCE && state->citation_count < MOST_CITATIONS &&
                !is_cited(state, code))
                state->citations[state->citation_count++] = code;
        }
}

static void append(mcsa_arena *arena, mcsa_part **parts, size_t *count, mcsa_part part)
{
    mcsa_part *longer = mcsa_grow(arena, *parts, *count, sizeof part);
    if (longer) {
        *parts = longer;
        longer[(*count)++] = part;
    }
}

/* The item is taken to be the present paragraph, unless it turns out to be a block. */
static void add_item(outline *state, const char *name, size_t length, uint32_t code)
{
    mcsa_part item = {.name = mcsa_format(state->arena, "%.*s", (int)length, name),
                      .line = state->paragraph_line,
                      .covered = is_cited(state, code)};
    append(state->arena, &state->coverage->items, &state->coverage->item_count, item);
}

static void end_paragraph(outline *state, size_t last_line, size_t next_line)
{
    mcsa_coverage *coverage = state->coverage;
    for (; state->settled_items < coverage->item_count; state->settled_items++)
        if (coverage->items[state->settled_items].last_line == 0)
            coverage->items[state->settled_items].last_line = last_line;
    mcsa_part paragraph = {.line = state->paragraph_line, .last_line = last_line};
    mcsa_span span = mcsa_span_of_lines(state->text, paragraph.line, last_line);
    bool has_stop = false;
    for (size_t i = span.first; i < span.end; i++)
        has_stop |= mcsa_is_stop(state->text, i, ".");
    if (has_stop && span.end - span.first >= SHORTEST_PARAGRAPH) {
        paragraph.line = mcsa_line_of(state->text, state->text->symbols[span.first].start);
        paragraph.covered = is_reached(state, &paragraph);
        append(state->arena, &coverage->paragraphs, &coverage->paragraph_count, paragraph);
    }
    state->paragraph_line = next_line;
}

/* "Theorem 2.1 (" or "**Figure 2.1.**", and not "Theorem 2.1 is". */
static void find_heading(outline *state, const char *line)
{
    const char *kind = line + strspn(line, " #>*_");
    kind += mcsa_begins(kind, "\\textbf{") ? strlen("\\textbf{") : 0;
    size_t letters = mcsa_count_letters(kind);
    if (!mcsa_is_item_kind(kind, letters) || !kind[letters])
        return;
    const char *number = kind + letters + (mcsa_begins(kind + letters, "\xc2\xa0") ? 2 : 1);
    size_t digits = mcsa_number_length(number);
    const char *after = number + digits;
    if (digits && (strchr(":.*}\r\n", *after) || mcsa_begins(after, " (")))
        add_item(state, kind, (size_t)(after - kind), mcsa_numbered_code(kind, number, digits));
}

static void open_block(outline *state, bool is_item, size_t line)
{
    if (state->depth == DEEPEST_BLOCK)
        return;
    is_item &= state->coverage->item_count > 0;
    state->blocks[state->depth++] = is_item ? state->coverage->item_count - 1 : SIZE_MAX;
    if (is_item)
        state->coverage->items[state->coverage->item_count - 1].line = line;
}

static void close_block(outline *state, size_t line)
{
    if (state->depth && state->blocks[--state->depth] != SIZE_MAX)
        state->coverage->items[state->blocks[state->depth]].last_line = line;
}

/* In LaTeX, the first label in an environment names it. */
static void add_label(outline *state, const char *label, size_t length)
{
    if (length == 0 || mcsa_begins(label, "sec") || mcsa_begins(label, "ch"))
        return;
    uint32_t code = mcsa_labelled_code(label, length);
    size_t block = state->depth ? state->blocks[state->depth - 1] : SIZE_MAX;
    if (!state->text->is_latex) {
        add_item(state, label, length, code);
    } else if (block != SIZE_MAX && block >= state->labelled_items) {
        state->labelled_items = block + 1;
        state->coverage->items[block].name = mcsa_format(state->arena, "%.*s", (int)length, label);
        state->coverage->items[block].covered |= is_cited(state, code);
    }
}

static void find_command(outline *state, const char *at, size_t line)
{
    const char *argument = at + 1 + mcsa_count_letters(at + 1), *name = argument + 1;
    size_t length = mcsa_bracketed(argument, '{', '}');
    if (length == 0)
        return;
    length -= 2;
    bool is_item = mcsa_is_item_kind(name, length) || mcsa_begins(name, "align}") ||
                   mcsa_begins(name, "gather}") || mcsa_begins(name, "multline}");
    if (mcsa_begins(at, "\\begin{document}")) {
        state->coverage->paragraph_count = 0;
        state->paragraph_line = line;
    } else if (mcsa_begins(at, "\\begin{") && is_item) {
        add_item(state, name, length, 0);
        open_block(state, true, line);
    } else if (mcsa_begins(at, "\\end{") && is_item) {
        close_block(state, line);
    } else if (mcsa_begins(at, "\\label{")) {
        add_label(state, name, length);
    } else if (mcsa_begins(at, "\\tag{")) {
        const char *title = mcsa_format(state->arena, "Equation %.*s", (int)length, name);
        add_item(state, title, strlen(title), mcsa_numbered_code("equation", name, length));
    }
}

static void find_items(outline *state, const char *start, size_t line)
{
    size_t earlier = state->coverage->item_count;
    if (line == state->paragraph_line)
        find_heading(state, start);
    const char *end = start + strcspn(start, state->text->is_latex ? "%\r\n" : "\r\n");
    for (const char *at = start; at < end; at++) {
        if (*at == '\\')
            find_command(state, at, line);
        else if (mcsa_begins(at, "#| label: "))
            add_label(state, at + strlen("#| label: "),
                      mcsa_label_length(at + strlen("#| label: ")));
        else if (*at == '#' && at > start && at[-1] == '{')
            add_label(state, at + 1, mcsa_label_length(at + 1));
    }
    if (!mcsa_begins(start, ":::"))
        return;
    if (mcsa_rest_of_line(start + strspn(start, ": ")) == 0)
        close_block(state, line);
    else
        open_block(state, state->coverage->item_count > earlier, line);
}

static bool ends_in_display(const char *line, bool in_display)
{
    for (size_t i = 0, length = mcsa_rest_of_line(line); i < length; i++)
        if (line[i] == '\\' && line[++i] && strchr("[]", line[i]))
            in_display = line[i] == '[';
    return in_display;
}

mcsa_status mcsa_find_coverage(mcsa_arena *arena, const mcsa_manuscript *text, size_t count,
                               const mcsa_span *passages, mcsa_coverage *coverage)
{
    *coverage = (mcsa_coverage){.file = text->name};
    outline state = {arena, text, count, passages, coverage, .paragraph_line = 1};
    find_citations(&state);
    bool by_line = text->lines_are_paragraphs, in_display = false, in_code = false;
    for (size_t line = 1; line <= text->line_count; line++) {
        const char *start = text->source.at + text->line_starts[line - 1];
        find_items(&state, start, line);
        in_code ^= mcsa_begins(start, "```");
        in_display = by_line && ends_in_display(start, in_display);
        if (mcsa_is_blank_line(text, line) && line == state.paragraph_line)
            state.paragraph_line++;
        else if (!in_code && mcsa_is_blank_line(text, line))
            end_paragraph(&state, line - 1, line + 1);
        else if (line == text->line_count || (by_line && !in_display))
            end_paragraph(&state, line, line + 1);
    }
    for (size_t i = 0; i < coverage->item_count; i++) {
        mcsa_part *item = &coverage->items[i];
        item->last_line = mcsa_max(item->line, item->last_line);
        item->covered |= is_reached(&state, item);
    }
    return mcsa_arena_status(arena);
}
