#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/hash.hpp"
#include "fluid/parameters.hpp"
#include "initial/collision.hpp"

namespace spinodal {

/// The beam energies that the model is made for, in A GeV.
inline constexpr double min_elab = 0.5, max_elab = 15;

/// Everything that decides a run's events. The defaults are the paper's set-up.
struct Settings {
  std::int64_t events = 10;
  std::int64_t seed = 1;
  std::vector<double> elab{Collision{}.elab};
  Nucleus projectile, target;
  std::array<double, 2> impact_parameter{0, 0};
  std::string initial = "cascade";
  double initial_time = 0;
  std::string initial_checksum;
  double start_delay = 0;
  std::vector<std::string> eos{"spinodal", "maxwell"};
  /// The absolute paths of the tables that `eos` names.
  std::vector<std::string> eos_tables;
  SmearingParameters smearing;
  FluidParameters fluid;
  std::vector<int> test_particles{1, 20};
  int samples = 1;
  std::vector<std::string> keep{"particles"};

  /// Reads a JSON object whose keys override the defaults. Throws std::invalid_argument, naming
  /// the key and what it allows, for an unknown key or a bad value.
  static Settings from_json(std::string_view text);
  /// Every key with its resolved value.
  [[nodiscard]] std::string to_json() const;
  /// A JSON list of {key, default, allowed, meaning}.
  static std::string describe();

  /// How these differ from `stored`, in words, apart from the number of events and where the
  /// tables lie, whose checksums stand for them. Empty if not at all.
  [[nodiscard]] std::string differences(const Settings& stored) const;

  [[nodiscard]] bool starts_from_file() const { return initial != "cascade" && initial != "urqmd"; }
  [[nodiscard]] bool keeps(std::string_view output) const;
  [[nodiscard]] Collision collision(double beam_energy) const;
  /// The key of a stage's random stream. It depends on nothing but its arguments and the seed.
  [[nodiscard]] Hash stream(double beam_energy, std::int64_t event, std::string_view stage) const;
};

}  // namespace spinodal
