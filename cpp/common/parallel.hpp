#pragma once

#include <cstddef>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace spinodal {

/// Treats subnormal numbers as zero on this thread. Arithmetic on them is many times slower, and
/// the tails of a wave decay into them.
class FlushSubnormals {
#ifdef __SSE2__
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | 0x8040U); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

/// Calls work(i) for each i below `count`, in runs of `grain` that the threads take as they become
/// free. The calls must be independent, and must not throw.
void parallel_for(std::size_t count, int threads, std::size_t grain, auto&& work) {
  if (threads == 1 || count <= grain) {
    [[maybe_unused]] const FlushSubnormals flush;
    for (std::size_t i = 0; i < count; ++i) work(i);
    return;
  }
#pragma omp parallel num_threads(threads)
  {
    [[maybe_unused]] const FlushSubnormals flush;
#pragma omp for schedule(guided, grain) nowait
    for (std::size_t i = 0; i < count; ++i) work(i);
  }
}

}  // namespace spinodal
