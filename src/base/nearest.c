#include "base/nearest.h"

#include <ctype.h>
#include <string.h>

enum { LETTERS_COMPARED = 64 };

/* Levenshtein's recursion, one row at a time. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LETTERS_COMPARED), columns = strnlen(b, LETTERS_COMPARED);
    size_t cost[LETTERS_COMPARED + 1];
    for (size_t j = 0; j <= columns; j++)
        cost[j] = j;
    for (size_t i = 0; i < rows; i++) {
        size_t diagonal = cost[0]++;
        for (size_t j = 0; j < columns; j++) {
            bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            size_t replace = diagonal + differ;
            diagonal = cost[j + 1];
            cost[j + 1] = mcsa_min(replace, mcsa_min(cost[j], cost[j + 1]) + 1);
        }
    }
    return cost[columns];
}

void mcsa_nearest_offer(mcsa_nearest *nearest, const char *known)
{
    size_t distance = edit_distance(nearest->typed, known);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}
