#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eos/maxwell.hpp"
#include "eos/pressure_table.hpp"

namespace spinodal {

/// A free energy with its table. The liquid-gas transition of nuclear matter, below saturation
/// density, is always replaced by its Maxwell construction.
class EquationOfState {
 public:
  EquationOfState(std::string name, const FreeEnergy& free_energy);

  /// "spinodal", the two-phase model, "maxwell", its partner, or "conformal", with p = ε/3.
  static EquationOfState named(std::string_view name);

  /// The partner that has a common tangent across every transition.
  [[nodiscard]] EquationOfState maxwell() const;

  /// This one up to a temperature, and its partner above. The free energy jumps there, so this
  /// serves only to find out which temperatures an effect comes from.
  [[nodiscard]] EquationOfState maxwell_above(double temperature) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// A digest of the table, in hexadecimal.
  [[nodiscard]] std::string checksum() const;
  [[nodiscard]] const PressureTable& table() const { return table_; }
  [[nodiscard]] Thermodynamics thermodynamics(double temperature) const {
    return {free_energy_, temperature};
  }
  /// The transitions that are left unstable at this temperature.
  [[nodiscard]] std::vector<Transition> transitions(double temperature) const;

 private:
  std::string name_;
  FreeEnergy free_energy_;
  PressureTable table_;
};

}  // namespace spinodal
