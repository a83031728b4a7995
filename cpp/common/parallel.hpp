#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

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

/// Calls work(i) for each i below `count`, in runs of `grain`. The calls must be independent, and
/// must not throw.
///
/// Each thread starts on the same share in every loop, whose data its cache may still hold. Then it
/// helps with the others.
void parallel_for(std::size_t count, int threads, std::size_t grain, auto&& work) {
  if (threads == 1 || count <= grain) {
    [[maybe_unused]] const FlushSubnormals flush;
    for (std::size_t i = 0; i < count; ++i) work(i);
    return;
  }
  struct alignas(128) Share {
    std::atomic<std::size_t> taken = 0;
  };
  std::vector<Share> shares(threads);
#pragma omp parallel for num_threads(threads) schedule(static, 1)
  for (int thread = 0; thread < threads; ++thread) {
    [[maybe_unused]] const FlushSubnormals flush;
    for (int step = 0; step < threads; ++step) {
      const int share = (thread + step) % threads;
      const std::size_t first = count * share / threads;
      const std::size_t end = count * (share + 1) / threads;
      for (std::size_t run = 0; (run = first + shares[share].taken.fetch_add(grain)) < end;) {
        for (std::size_t i = run; i < std::min(run + grain, end); ++i) work(i);
      }
    }
  }
}

}  // namespace spinodal
