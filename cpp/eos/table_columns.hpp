#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spinodal {

/// The fields of a line, between blanks, commas or semicolons. None if it holds only those.
std::vector<std::string_view> split_fields(std::string_view line);

/// Where a table's header puts T, ρ and f.
struct TableColumns {
  static constexpr const char* example = "T[MeV] n[fm^-3] f[MeV/fm^3]";

  std::size_t count = 0;
  std::array<std::size_t, 3> index{};
  /// What turns each column into GeV and fm.
  std::array<double, 3> scale{};
  /// Why the columns cannot be used. Empty if they can.
  std::string fault;

  /// Absent unless the line names all three.
  static std::optional<TableColumns> named_in(std::string_view line);
};

}  // namespace spinodal
