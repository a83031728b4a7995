#include "eos/equation_of_state.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "common/constants.hpp"
#include "eos/phases.hpp"
#include "eos/two_phase.hpp"

namespace spinodal {
namespace {

/// No transition is looked for above this.
constexpr double max_transition_density = 12 * saturation_density;

FreeEnergy without_liquid_gas(const FreeEnergy& free_energy) {
  return maxwell_construction(free_energy, saturation_density);
}

EquationOfState partner_of(const FreeEnergy& free_energy) {
  return {"maxwell", maxwell_construction(free_energy, max_transition_density)};
}

}  // namespace

EquationOfState::EquationOfState(std::string name, const FreeEnergy& free_energy)
    : name_(std::move(name)), free_energy_(without_liquid_gas(free_energy)), table_(free_energy_) {}

EquationOfState EquationOfState::named(std::string_view name) {
  if (name == "spinodal") return {"spinodal", two_phase()};
  if (name == "maxwell") return partner_of(without_liquid_gas(two_phase()));
  if (name == "conformal") {
    return {"conformal", [](double temperature) { return PlasmaPhase(temperature, 0); }};
  }
  throw std::invalid_argument("there is no equation of state named " + std::string(name));
}

EquationOfState EquationOfState::maxwell() const { return partner_of(free_energy_); }

EquationOfState EquationOfState::maxwell_above(double temperature) const {
  // The jump lies between two of the table's isotherms, so that no derivative is taken across it.
  const double jump = (std::floor(temperature / 0.001 + 1e-6) + 0.25) * 0.001;
  return {"spliced", [jump, own = free_energy_,
                      partner = maxwell_construction(free_energy_, max_transition_density)](
                         double at) { return at < jump ? own(at) : partner(at); }};
}

std::string EquationOfState::checksum() const {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << table_.checksum();
  return text.str();
}

std::vector<Transition> EquationOfState::transitions(double temperature) const {
  return find_transitions(free_energy_(std::max(temperature, Thermodynamics::lowest_temperature)),
                          max_transition_density);
}

}  // namespace spinodal
