#pragma once

#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace spinodal {

inline constexpr std::size_t huge_page_bytes = 2U << 20U;

/// Memory in whole huge pages, where the system has them. They spare most page faults, and most
/// misses of the TLB when access is scattered.
void* allocate_huge_pages(std::size_t bytes);

template <class T>
struct HugePageAllocator {
  using value_type = T;

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_huge_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
  friend bool operator==(HugePageAllocator, HugePageAllocator) { return true; }
};

template <class T>
using HugeVector = std::vector<T, HugePageAllocator<T>>;

/// The machine's memory in bytes, or the limit of this process's control group if that is less.
double memory_limit();

/// Throws std::invalid_argument if a grid of `bytes` at this spacing cannot fit. The message
/// starts with `whose` and gives the smallest spacing that can.
void require_grid_memory(double bytes, double spacing, std::string_view whose = "the grid");

}  // namespace spinodal
