#pragma once

// For the definition of __GLIBC__.
#include <climits>

/// Compiles a function for each instruction set, and picks one when the program loads. For plain
/// loops that the compiler vectorises by itself.
#if defined(__x86_64__) && defined(__GLIBC__)
#define SPINODAL_WIDE_LOOP __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SPINODAL_WIDE_LOOP
#endif
