#include "common/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <new>
#include <sstream>
#include <stdexcept>

namespace spinodal {

void* allocate_huge_pages(std::size_t bytes) {
  bytes = (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
  void* const memory = std::aligned_alloc(huge_page_bytes, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

double memory_limit() {
  static const double limit = [] {
    const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    double group = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> group ? std::min(physical, group)
                                                               : physical;
  }();
  return limit;
}

void require_grid_memory(double bytes, double spacing, std::string_view whose) {
  const double available = 0.8 * memory_limit();
  if (bytes <= available) return;
  std::ostringstream message;
  message.precision(3);
  message << "spacing = " << spacing << " is not allowed here: " << whose << " would need "
          << bytes / 1e9 << " GB of the " << available / 1e9
          << " GB of memory that may be used. It takes a spacing of at least "
          << std::ceil(1000 * spacing * std::cbrt(bytes / available)) / 1000 << " fm";
  throw std::invalid_argument(message.str());
}

}  // namespace spinodal
