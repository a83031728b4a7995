#include "eos/table_columns.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace spinodal {
namespace {

constexpr std::string_view separators = " \t,;";

struct Quantity {
  const char* meaning;
  const char* usual_units;
  std::vector<std::string_view> names;
  /// By their spelling after `normalised`.
  std::map<std::string_view, double> units;
};

const std::array<Quantity, 3>& quantities() {
  static const std::array<Quantity, 3> all{
      {{"temperature", "[MeV] or [GeV]", {"t", "temperature"}, {{"mev", 1e-3}, {"gev", 1}}},
       {"baryon density",
        "[fm^-3]",
        {"n", "nb", "rho", "rhob", "ρ", "density", "baryondensity"},
        {{"fm-3", 1}, {"1/fm3", 1}, {"fm⁻³", 1}, {"1/fm³", 1}}},
       {"free energy density",
        "[MeV/fm^3] or [GeV/fm^3]",
        {"f", "freeenergy", "freeenergydensity"},
        {{"mev/fm3", 1e-3},
         {"mevfm-3", 1e-3},
         {"mev/fm³", 1e-3},
         {"gev/fm3", 1},
         {"gevfm-3", 1},
         {"gev/fm³", 1}}}}};
  return all;
}

/// Lower case without ornaments, and each unit joined to its name: "# T (MeV)" gives " t[mev".
std::string normalised(std::string_view line) {
  std::string text;
  int depth = 0;
  for (const unsigned char c : line) {
    if (c == '[' || c == '(') {
      if (depth++ > 0) continue;
      text.erase(text.find_last_not_of(" \t") + 1);
      text += '[';
    } else if (c == ']' || c == ')') {
      depth = std::max(depth - 1, 0);
    } else if (std::string_view("#\"^*_{}").find(c) == std::string_view::npos &&
               (depth == 0 || c != ' ')) {
      text += static_cast<char>(std::tolower(c));
    }
  }
  return text;
}

}  // namespace

std::vector<std::string_view> split_fields(std::string_view line) {
  std::vector<std::string_view> fields;
  std::size_t start = line.find_first_not_of(separators);
  if (start == std::string_view::npos) return fields;
  // A data frame's index has no name in the header.
  if (line.front() == ',' || line.front() == ';') fields.emplace_back();
  while (start != std::string_view::npos) {
    const std::size_t end = line.find_first_of(separators, start);
    fields.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return fields;
}

std::optional<TableColumns> TableColumns::named_in(std::string_view line) {
  const std::string text = normalised(line);
  const std::vector<std::string_view> fields = split_fields(text);
  TableColumns columns;
  columns.count = fields.size();
  for (std::size_t i = 0; i < quantities().size(); ++i) {
    const Quantity& quantity = quantities()[i];
    const auto names_it = [&](std::string_view field) {
      return std::ranges::count(quantity.names, field.substr(0, field.find('['))) > 0;
    };
    const auto field = std::ranges::find_if(fields, names_it);
    if (field == fields.end()) return std::nullopt;
    columns.index[i] = field - fields.begin();
    const auto unit = quantity.units.find(field->substr(field->find('[') + 1));
    if (std::ranges::count_if(fields, names_it) > 1) {
      columns.fault = std::string("more than one column is the ") + quantity.meaning;
    } else if (unit == quantity.units.end()) {
      columns.fault = std::string("the name of the ") + quantity.meaning +
                      " must be followed by its unit, " + quantity.usual_units;
    } else {
      columns.scale[i] = unit->second;
    }
  }
  return columns;
}

}  // namespace spinodal
