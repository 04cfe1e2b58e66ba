/* Simulation advances a block of independent paths together, so that its loops vectorise. */
#ifndef MCSA_BASE_KERNEL_H
#define MCSA_BASE_KERNEL_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* Both are the same on every machine, because they fix the order of every sum. */
enum { MCSA_BLOCK = 256, MCSA_LANES = 8 };

/* Marks a static function that loops over a block: it is compiled once for each vector width,
 * and the loader picks one. Clang's version of the attribute can silently skip the call, and
 * the loader runs before ThreadSanitizer is ready. */
#if defined(MCSA_DISPATCH) && MCSA_DISPATCH && defined(__x86_64__) && defined(__GLIBC__) &&        \
    !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define MCSA_KERNELS_ARE_CLONED 1
#if __GNUC__ >= 12
#define MCSA_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define MCSA_KERNEL __attribute__((target_clones("avx2", "default")))
#endif
#else
#define MCSA_KERNELS_ARE_CLONED 0
#define MCSA_KERNEL
#endif

/* For what a kernel calls: GCC will not otherwise inline across vector widths. */
#define MCSA_INLINE static inline __attribute__((always_inline))

MCSA_END_DECLS

#endif
