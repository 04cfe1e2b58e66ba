#include "formula/code.h"

typedef double quad __attribute__((vector_size(32), aligned(sizeof(double)), may_alias));
typedef int64_t quad_of_places __attribute__((vector_size(32)));

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (quad_of_places){__VA_ARGS__})
#endif

/* Four cells from each of four rows. */
MCSA_INLINE void transpose(const double *cells, const int32_t *first, double *out, size_t stride)
{
    quad a = *(const quad *)(cells + first[0]), b = *(const quad *)(cells + first[1]);
    quad c = *(const quad *)(cells + first[2]), d = *(const quad *)(cells + first[3]);
    quad even_ab = PICK(a, b, 0, 4, 2, 6), odd_ab = PICK(a, b, 1, 5, 3, 7);
    quad even_cd = PICK(c, d, 0, 4, 2, 6), odd_cd = PICK(c, d, 1, 5, 3, 7);
    *(quad *)out = PICK(even_ab, even_cd, 0, 1, 4, 5);
    *(quad *)(out + stride) = PICK(odd_ab, odd_cd, 0, 1, 4, 5);
    *(quad *)(out + 2 * stride) = PICK(even_ab, even_cd, 2, 3, 6, 7);
    *(quad *)(out + 3 * stride) = PICK(odd_ab, odd_cd, 2, 3, 6, 7);
}

/* The short loops keep many trips to memory under way at once. */
MCSA_KERNEL static void gather(const double *cells, size_t width, size_t count, const double *rows,
                               double *restrict out)
{
    int32_t first[MCSA_BLOCK];
    for (size_t p = 0; p < count; p++)
        first[p] = (int32_t)rows[p] * (int32_t)width;
    size_t c = 0;
    for (; count % 4 == 0 && c + 4 <= width; c += 4)
        for (size_t p = 0; p < count; p += 4)
            transpose(cells + c, first + p, out + c * count + p, count);
    for (; c < width; c++)
        for (size_t p = 0; p < count; p++)
            out[c * count + p] = (cells + c)[first[p]];
}

void mcsa_gather(const double *cells, size_t width, size_t count, const double *rows, double *out)
{
    gather(cells, width, count, rows, out);
}
