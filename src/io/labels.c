#include "io/labels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/nearest.h"
#include "io/number.h"

enum { LETTERS_AT_ONCE = 1 << 16, LARGEST_WHOLE = 999999999 };

/* A whole number is its own key, so it is found without comparing texts. Any other label's key is
 * a hash with this bit set. */
static const uint32_t HASHED = UINT32_C(1) << 31;

/* Open addressing, in a table that is at most half full. */
struct mcsa_label_slot {
    uint32_t key, number_plus_one;
};

/* Of a label that is not plain digits. Such as 007 and 1e2 are names, not numbers. */
static uint32_t key_of_text(const char *text, size_t digits)
{
    double value;
    if ((digits == 1 || (digits > 1 && text[0] != '0')) && text[digits] &&
        (text[digits] == '.' || text[digits + 1] == '+') && mcsa_read_number(text, &value) &&
        value <= LARGEST_WHOLE && value == floor(value))
        return (uint32_t)value;
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash | HASHED;
}

/* Whether the label is a whole number in its usual form. `digits` is how many it starts with. */
static inline bool is_plain(const char *text, uint32_t *key, size_t *digits)
{
    size_t count = 0;
    *key = 0;
    for (unsigned digit; (digit = (unsigned char)text[count] - (unsigned)'0') < 10; count++)
        *key = 10 * *key + digit;
    *digits = count;
    return !text[count] && (count == 1 || (count > 1 && count < 10 && text[0] != '0'));
}

static uint32_t key_of(const char *text)
{
    uint32_t key;
    size_t digits;
    return is_plain(text, &key, &digits) ? key : key_of_text(text, digits);
}

/* Where the label is, or would go. With no text, the first free place for the key. States that are
 * counted 0, 1, 2, ... never collide; keys that do part ways at once, each by its own odd step. */
static inline struct mcsa_label_slot *slot_of(const mcsa_labels *labels, uint32_t key,
                                              const char *text)
{
    for (size_t at = key;; at += (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) | 1) {
        struct mcsa_label_slot *slot = &labels->slots[at & (labels->slot_count - 1)];
        if (!slot->number_plus_one ||
            (text && slot->key == key &&
             (key < HASHED || strcmp(labels->texts[slot->number_plus_one - 1], text) == 0)))
            return slot;
    }
}

static bool grow(mcsa_labels *labels)
{
    mcsa_labels grown = *labels;
    grown.slot_count = mcsa_max(2 * labels->slot_count, 64);
    grown.slots = MCSA_NEW(labels->arena, struct mcsa_label_slot, grown.slot_count);
    if (!grown.slots || !(grown.texts = mcsa_resize(labels->arena, labels->texts,
                                                    grown.slot_count / 2, sizeof(const char *))))
        return false;
    for (size_t at = 0; at < labels->slot_count; at++)
        if (labels->slots[at].number_plus_one)
            *slot_of(&grown, labels->slots[at].key, NULL) = labels->slots[at];
    *labels = grown;
    return true;
}

static const char *keep(mcsa_labels *labels, const char *text)
{
    size_t size = strlen(text) + 1;
    if (size > labels->room) {
        size_t room = mcsa_max(size, LETTERS_AT_ONCE);
        labels->letters = MCSA_NEW(labels->arena, char, room);
        labels->room = labels->letters ? room : 0;
    }
    if (!labels->letters)
        return NULL;
    return memcpy(labels->letters + (labels->room -= size), text, size);
}

uint32_t mcsa_labels_add(mcsa_labels *labels, const char *text)
{
    if (2 * labels->count >= labels->slot_count && !grow(labels))
        return MCSA_NO_LABEL;
    uint32_t key = key_of(text);
    struct mcsa_label_slot *slot = slot_of(labels, key, text);
    if (slot->number_plus_one)
        return slot->number_plus_one - 1;
    char whole[16];
    if (key < HASHED && text[strspn(text, "0123456789")]) {
        snprintf(whole, sizeof whole, "%u", key);
        text = whole;
    }
    if (!(labels->texts[labels->count] = keep(labels, text)))
        return MCSA_NO_LABEL;
    *slot = (struct mcsa_label_slot){key, (uint32_t)++labels->count};
    return slot->number_plus_one - 1;
}

mcsa_status mcsa_labels_from(mcsa_arena *arena, size_t count, const char *const *texts,
                             mcsa_labels *labels)
{
    *labels = (mcsa_labels){.arena = arena};
    for (size_t i = 0; i < count; i++)
        if (mcsa_labels_add(labels, texts[i]) == MCSA_NO_LABEL)
            return mcsa_no_memory();
    return mcsa_ok();
}

/* Out of line, so that the usual case has no registers to save. */
__attribute__((noinline)) static uint32_t search(const mcsa_labels *labels, const char *text)
{
    return slot_of(labels, key_of(text), text)->number_plus_one - 1;
}

uint32_t mcsa_labels_find(const mcsa_labels *labels, const char *text)
{
    uint32_t key;
    size_t digits;
    if (labels->count == 0)
        return MCSA_NO_LABEL;
    if (!is_plain(text, &key, &digits))
        return search(labels, text);
    struct mcsa_label_slot first = labels->slots[key & (labels->slot_count - 1)];
    return first.key == key || !first.number_plus_one ? first.number_plus_one - 1
                                                      : search(labels, text);
}

mcsa_status mcsa_labels_require(const mcsa_labels *labels, const char *kind, const char *text,
                                uint32_t *number)
{
    if ((*number = mcsa_labels_find(labels, text)) != MCSA_NO_LABEL)
        return mcsa_ok();
    mcsa_nearest nearest = {.typed = text};
    for (size_t i = 0; i < labels->count; i++)
        mcsa_nearest_offer(&nearest, labels->texts[i]);
    return mcsa_bad_input("the model has no %s '%.60s'; did you mean '%.60s'?", kind, text,
                          nearest.best ? nearest.best : "");
}
