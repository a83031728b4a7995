#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/particle.hpp"

namespace spinodal {

struct Channel {
  /// Branching ratio at the pole. The ratios of a species sum to one.
  double ratio = 0;
  /// Positions in HadronTable::species().
  std::vector<int> products;
  /// The sum of the products' lowest masses.
  double threshold = 0;
};

/// One charge state of a hadron, or a photon.
struct Species {
  std::string name;
  std::int32_t pdgcode = 0;
  Charges charges;
  /// 2J + 1.
  int degeneracy = 1;
  /// 2I + 1.
  int multiplet_size = 1;
  double mass = 0, width = 0;
  /// The range of the mass distribution. Both equal `mass` for a narrow state.
  double min_mass = 0, max_mass = 0;
  /// Empty for a species that is stable against strong decay.
  std::vector<Channel> channels;

  [[nodiscard]] bool is_broad() const { return max_mass > min_mass; }

  /// The unnormalised mass distribution of a broad state: a relativistic Breit-Wigner whose width
  /// grows as the square root of the distance from min_mass, and equals `width` at the pole.
  [[nodiscard]] double line_shape(double at_mass) const;
};

/// The hadrons that the cascade, the sampler and the decays share.
class HadronTable {
 public:
  /// Reads the table that is compiled into the library, hadrons.json.
  HadronTable();

  [[nodiscard]] const std::vector<Species>& species() const { return species_; }
  /// The position of a code in species(). Throws std::invalid_argument for an unknown one.
  [[nodiscard]] int index(std::int32_t pdgcode) const;
  [[nodiscard]] const Species& find(std::int32_t pdgcode) const { return species_[index(pdgcode)]; }

 private:
  std::vector<Species> species_;
  std::unordered_map<std::int32_t, int> index_;
};

}  // namespace spinodal
