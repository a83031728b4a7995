#pragma once

#include <filesystem>

#include "eos/tabulated.hpp"

namespace spinodal {

/// Reads rows of T, ρ and f in any order, below a line that names the columns and their units:
///
///     T[MeV]  n[fm^-3]  f[MeV/fm^3]
///
/// Throws std::invalid_argument, which names the line but not the file.
FreeEnergyGrid read_table(const std::filesystem::path& path);

}  // namespace spinodal
