#pragma once

#include <string_view>

namespace spinodal {

/// The machine's memory in bytes, or the limit of this process's control group if that is less.
double memory_limit();

/// Throws std::invalid_argument if a grid of `bytes` at this spacing cannot fit. The message
/// starts with `whose` and gives the smallest spacing that can.
void require_grid_memory(double bytes, double spacing, std::string_view whose = "the grid");

}  // namespace spinodal
