#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "eos/maxwell.hpp"
#include "eos/pressure_table.hpp"
#include "eos/tabulated.hpp"

namespace spinodal {

/// A free energy with its table. The liquid-gas transition of nuclear matter, below saturation
/// density, is always replaced by its Maxwell construction.
class EquationOfState {
 public:
  EquationOfState(std::string name, const FreeEnergy& free_energy, const Domain& domain = {});

  /// "spinodal", the two-phase model, "maxwell", its partner, or "conformal", with p = ε/3.
  static EquationOfState named(std::string_view name);
  /// These two throw std::invalid_argument, naming the source, if it is no free energy.
  static EquationOfState from_grid(const std::string& name, FreeEnergyGrid grid);
  static EquationOfState from_file(const std::filesystem::path& path);

  /// The partner that has a common tangent across every transition.
  [[nodiscard]] EquationOfState maxwell() const;

  /// This one up to a temperature, and its partner above. The free energy jumps there, so this
  /// serves only to find out which temperatures an effect comes from.
  [[nodiscard]] EquationOfState maxwell_above(double temperature) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  /// Whether this is a Maxwell partner.
  [[nodiscard]] bool is_stable() const { return stable_; }
  /// A digest of the table, in hexadecimal.
  [[nodiscard]] std::string checksum() const;
  [[nodiscard]] const PressureTable& table() const { return table_; }
  [[nodiscard]] Thermodynamics thermodynamics(double temperature) const {
    return {free_energy_, temperature};
  }
  /// The transitions that are left unstable at this temperature.
  [[nodiscard]] std::vector<Transition> transitions(double temperature) const;

 private:
  static EquationOfState partner_of(const std::string& name, const FreeEnergy& free_energy,
                                    const Domain& domain);

  std::string name_;
  Domain domain_;
  bool stable_ = false;
  FreeEnergy free_energy_;
  PressureTable table_;
};

/// A file's name without its folder and extension, as up to 32 small letters, digits and
/// underscores.
std::string table_name(const std::filesystem::path& path);
/// "maxwell" for "spinodal", and otherwise the name followed by "-maxwell".
std::string partner_name(const std::string& name);

}  // namespace spinodal
