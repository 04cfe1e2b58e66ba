/* The algebra's memory, its budget, and giving up. */
#include <stdarg.h>
#include <stdio.h>

#include "algebra/expression.h"

/* Every exponent vector has a place for every atom, so room for functions is not free. */
enum { FUNCTION_ROOM = 112, CHUNK_BYTES = 1 << 16, USUAL_SERIES_TERMS = 4 };

static void release(void *object)
{
    mcsa_algebra *algebra = object;
    for (struct mcsa_expression *x = algebra->newest; x; x = x->older) {
        fmpq_clear(x->fraction);
        if (x->above) {
            fmpq_mpoly_clear(x->above->flint, algebra->ring);
            fmpq_mpoly_clear(x->below->flint, algebra->ring);
        }
    }
    fmpq_mpoly_ctx_clear(algebra->ring);
    mcsa_arena_free(algebra->arena);
}

static void make_constants(void *context)
{
    mcsa_algebra *algebra = context;
    algebra->atoms = MCSA_TAKE(algebra, mcsa_atom, algebra->atom_room);
    algebra->exponents = MCSA_TAKE(algebra, ulong, algebra->atom_room);
    algebra->zero = mcsa_integer(algebra, 0);
    algebra->one = mcsa_integer(algebra, 1);
    algebra->k = mcsa_name(algebra, OP_K, 0, "k", mcsa_between(1, INFINITY));
}

/* It has an arena of its own, which must outlast the clearing of its expressions. */
mcsa_algebra *mcsa_algebra_open(mcsa_arena *arena, size_t names, double work)
{
    mcsa_arena *own = MCSA_NEW(arena, mcsa_arena, 1);
    mcsa_algebra *algebra = MCSA_NEW(arena, mcsa_algebra, 1);
    if (!own || !algebra)
        return NULL;
    *algebra = (mcsa_algebra){own, .atom_room = names + FUNCTION_ROOM,
                              .series_terms = USUAL_SERIES_TERMS, .work_left = INFINITY};
    fmpq_mpoly_ctx_init(algebra->ring, (slong)algebra->atom_room, ORD_LEX);
    if (!mcsa_adopt(arena, algebra, release) || !mcsa_attempt(algebra, make_constants, algebra))
        return NULL;
    algebra->work_left = work;
    return algebra;
}

bool mcsa_attempt(mcsa_algebra *algebra, void (*body)(void *context), void *context)
{
    jmp_buf escape, *outer = algebra->escape;
    algebra->escape = &escape;
    if (setjmp(escape) == 0) {
        body(context);
        algebra->escape = outer;
        return true;
    }
    algebra->escape = outer;
    if (outer && (algebra->cut.value || algebra->work_left < 0 || algebra->arena->failed))
        longjmp(*outer, 1);
    return false;
}

void mcsa_give_up(mcsa_algebra *algebra, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(algebra->reason, sizeof algebra->reason, format, arguments);
    va_end(arguments);
    longjmp(*algebra->escape, 1);
}

void mcsa_spend(mcsa_algebra *algebra, double work)
{
    algebra->work_left -= work;
    MCSA_REQUIRE(algebra, algebra->work_left >= 0, "the block is too large for exact algebra");
}

/* A unit of work for each 64 bytes, so that the budget bounds the memory too. */
void *mcsa_take_memory(mcsa_algebra *algebra, size_t count, size_t size)
{
    mcsa_spend(algebra, (double)count * (double)size / 64);
    size_t bytes = (count * size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    if (bytes > algebra->free_count) {
        algebra->free_count = 0;
        algebra->free_bytes = mcsa_alloc(algebra->arena, 1, mcsa_max(bytes, CHUNK_BYTES));
        MCSA_REQUIRE(algebra, algebra->free_bytes, "out of memory");
        algebra->free_count = mcsa_max(bytes, CHUNK_BYTES);
    }
    algebra->free_count -= bytes;
    return algebra->free_bytes + algebra->free_count;
}

mcsa_real *mcsa_take_reals(mcsa_algebra *algebra, size_t count)
{
    mcsa_spend(algebra, 2 * (double)count);
    mcsa_real *reals = mcsa_reals(algebra->arena, count);
    MCSA_REQUIRE(algebra, reals, "out of memory");
    return reals;
}
