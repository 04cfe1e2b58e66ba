/* "Equation 2.7", "@eq-estimate" and "Equation~\eqref{estimate}" are each one symbol. */
#include <ctype.h>
#include <strings.h>

#include "manuscript/scanner.h"

/* The kinds of numbered item come first, and then what is only referred to. */
static const char *const KINDS[] = {"equation", "theorem",   "definition", "figure",      "table",
                                    "example",  "lemma",     "corollary",  "proposition", "chapter",
                                    "section",  "condition", "hypothesis", "step",        "eq.",
                                    "fig.",     "thm.",      "def.",       "sec.",        "ch."};
enum { ITEM_KINDS = 9, KIND_LETTERS = 2 };

bool mcsa_is_item_kind(const char *word, size_t length)
{
    for (size_t i = 0; i < ITEM_KINDS; i++)
        if (strlen(KINDS[i]) == length && strncasecmp(word, KINDS[i], length) == 0)
            return true;
    return false;
}

size_t mcsa_number_length(const char *at)
{
    size_t length = 0;
    while (isdigit((unsigned char)at[length]) ||
           (length && at[length] == '.' && isdigit((unsigned char)at[length + 1])))
        length++;
    return length;
}

size_t mcsa_label_length(const char *at)
{
    size_t length = mcsa_count_letters(at);
    if (length < 2 || length > 4 || (at[length] != '-' && at[length] != ':'))
        return 0;
    while (isalnum((unsigned char)at[length]) ||
           (at[length] && strchr("-_:.", at[length]) && isalnum((unsigned char)at[length + 1])))
        length++;
    return length;
}

uint32_t mcsa_numbered_code(const char *kind, const char *number, size_t number_length)
{
    const char initials[KIND_LETTERS] = {(char)tolower(kind[0]), (char)tolower(kind[1])};
    return MCSA_REFERENCE |
           (mcsa_name_hash(initials, KIND_LETTERS) ^ mcsa_name_hash(number, number_length));
}

uint32_t mcsa_labelled_code(const char *label, size_t length)
{
    return MCSA_REFERENCE | MCSA_BY_LABEL | mcsa_name_hash(label, length);
}

/* Whether the symbols before `end` spell this whole word, in either case. */
static bool spells(const mcsa_manuscript *text, size_t end, const char *word)
{
    size_t length = strlen(word);
    if (length > end)
        return false;
    const mcsa_symbol *first = &text->symbols[end - length];
    for (size_t i = length; i-- > 0;)
        if (first[i].code > 0x7f || tolower((int)first[i].code) != word[i])
            return false;
    return first->start == 0 || !isalpha((unsigned char)text->source.at[first->start - 1]);
}

/* Steps back over a kind's name, singular or plural, and gives it; NULL if there is none. */
static const char *take_kind(const mcsa_manuscript *text, size_t *end)
{
    size_t singular = *end - (*end > 0 && text->symbols[*end - 1].code == 's');
    for (size_t i = 0; i < MCSA_COUNT(KINDS); i++) {
        size_t last = spells(text, *end, KINDS[i]) ? *end : singular;
        if (spells(text, last, KINDS[i])) {
            *end = last - strlen(KINDS[i]);
            return KINDS[i];
        }
    }
    return NULL;
}

bool mcsa_follows_kind(const mcsa_manuscript *text)
{
    size_t end = text->symbol_count;
    return take_kind(text, &end) != NULL;
}

/* Steps back over the opening of "(2.7)", and takes in its closing. */
static void take_brackets(const mcsa_scanner *scan, size_t *end, size_t *length)
{
    if (*end > 0 && scan->text->symbols[*end - 1].code == '(' && scan->at[*length] == ')') {
        --*end;
        ++*length;
    }
}

static void move_last_symbol(mcsa_manuscript *text, size_t index)
{
    mcsa_symbol last = text->symbols[text->symbol_count - 1];
    last.start = text->symbols[index].start;
    text->symbols[index] = last;
    text->symbol_count = index + 1;
}

void mcsa_absorb_kinds(mcsa_manuscript *text)
{
    size_t index = text->symbol_count - 1;
    if (!(text->symbols[index].code & MCSA_REFERENCE))
        return;
    while (take_kind(text, &index))
        continue;
    move_last_symbol(text, index);
}

/* The reference replaces the symbols from `first` on. */
static void put_reference(mcsa_scanner *scan, size_t first, uint32_t code, size_t length)
{
    mcsa_scan_symbol(scan, code, length);
    move_last_symbol(scan->text, first);
    mcsa_absorb_kinds(scan->text);
}

/* As in "Chapters 3 and 4". */
static bool continues_reference(const mcsa_manuscript *text, size_t end)
{
    return end > 3 && text->symbols[end - 4].code & MCSA_REFERENCE && spells(text, end, "and");
}

bool mcsa_scan_numbered(mcsa_scanner *scan)
{
    const mcsa_manuscript *text = scan->text;
    size_t first = text->symbol_count;
    uint32_t before = first ? text->symbols[first - 1].code : '0';
    if (before > 0x7f || !(isalpha((int)before) || before == '.' || before == '(') ||
        scan->at[-1] == '.')
        return false;
    size_t digits = mcsa_number_length(scan->at), length = digits;
    take_brackets(scan, &first, &length);
    const char *kind = take_kind(text, &first);
    if (!kind && continues_reference(text, first))
        kind = "and";
    if (kind)
        put_reference(scan, first, mcsa_numbered_code(kind, scan->at, digits), length);
    return kind != NULL;
}

void mcsa_scan_labelled(mcsa_scanner *scan, size_t length, const char *label, size_t label_length)
{
    size_t first = scan->text->symbol_count, with_brackets = length, before_kind = first;
    take_brackets(scan, &before_kind, &with_brackets);
    /* Brackets are the author's own, unless they follow a kind. */
    if (take_kind(scan->text, &before_kind)) {
        first = before_kind;
        length = with_brackets;
    }
    put_reference(scan, first, mcsa_labelled_code(label, label_length), length);
}
