// Marks a function whose loops gain from wider vectors than every x86-64 processor has. It is
// compiled twice, with the same results, and the loader picks one.
#pragma once

#include <cstdlib>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define CUTCP_WIDE_LOOPS [[gnu::target_clones("avx2", "default")]]
#else
#define CUTCP_WIDE_LOOPS
#endif
