#include "eos/equation_of_state.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "common/constants.hpp"
#include "eos/phases.hpp"
#include "eos/refusal.hpp"
#include "eos/table_file.hpp"
#include "eos/two_phase.hpp"

namespace spinodal {
namespace {

constexpr std::size_t max_name_length = 32;

/// No transition starts above this. A table is searched almost to its end, where the one-sided
/// derivatives magnify the rounding of its values.
double max_transition_density(const Domain& domain) {
  return std::isfinite(domain.max_density) ? 0.98 * domain.max_density : 12 * saturation_density;
}

FreeEnergy without_liquid_gas(const FreeEnergy& free_energy, const Domain& domain) {
  return maxwell_construction(free_energy, saturation_density, domain);
}

FreeEnergy without_transitions(const FreeEnergy& free_energy, const Domain& domain) {
  return maxwell_construction(free_energy, max_transition_density(domain), domain);
}

/// Puts the source of an equation of state in front of any refusal.
EquationOfState made_from(const std::string& source, auto&& make) {
  try {
    return make();
  } catch (const std::invalid_argument& error) {
    refuse("cannot use the equation of state ", source, ": ", error.what());
  }
}

EquationOfState tabulated(const std::string& name, FreeEnergyGrid grid) {
  const Domain domain = grid.domain();
  return {name, interpolated(std::move(grid)), domain};
}

}  // namespace

EquationOfState::EquationOfState(std::string name, const FreeEnergy& free_energy,
                                 const Domain& domain)
    : name_(std::move(name)),
      domain_(domain),
      free_energy_(without_liquid_gas(free_energy, domain)),
      table_(free_energy_, domain) {}

EquationOfState EquationOfState::named(std::string_view name) {
  if (name == "spinodal") return {"spinodal", two_phase()};
  if (name == "maxwell") return partner_of("spinodal", without_liquid_gas(two_phase(), {}), {});
  if (name == "conformal") {
    return {"conformal", [](double temperature) { return PlasmaPhase(temperature, 0); }};
  }
  throw std::invalid_argument("there is no equation of state named " + std::string(name));
}

EquationOfState EquationOfState::from_grid(const std::string& name, FreeEnergyGrid grid) {
  return made_from(name, [&] { return tabulated(name, std::move(grid)); });
}

EquationOfState EquationOfState::from_file(const std::filesystem::path& path) {
  return made_from(path, [&] { return tabulated(table_name(path), read_table(path)); });
}

EquationOfState EquationOfState::partner_of(const std::string& name, const FreeEnergy& free_energy,
                                            const Domain& domain) {
  EquationOfState partner(partner_name(name), without_transitions(free_energy, domain), domain);
  partner.stable_ = true;
  return partner;
}

EquationOfState EquationOfState::maxwell() const {
  return made_from(partner_name(name_), [&] { return partner_of(name_, free_energy_, domain_); });
}

EquationOfState EquationOfState::maxwell_above(double temperature) const {
  // The jump lies between two of the table's isotherms, so that no derivative is taken across it.
  const double jump = (std::floor(temperature / 0.001 + 1e-6) + 0.25) * 0.001;
  return {"spliced",
          [jump, own = free_energy_, partner = without_transitions(free_energy_, domain_)](
              double at) { return at < jump ? own(at) : partner(at); },
          domain_};
}

std::string EquationOfState::checksum() const {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << table_.checksum();
  return text.str();
}

std::vector<Transition> EquationOfState::transitions(double temperature) const {
  return find_transitions(free_energy_(std::max(temperature, Thermodynamics::lowest_temperature)),
                          max_transition_density(domain_));
}

std::string table_name(const std::filesystem::path& path) {
  std::string name;
  for (const unsigned char c : path.stem().string()) {
    if (c < 0x80 && std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  name = name.substr(0, max_name_length);
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "table" : name;
}

std::string partner_name(const std::string& name) {
  return name == "spinodal" ? "maxwell" : name + "-maxwell";
}

}  // namespace spinodal
