#pragma once

#include <span>
#include <vector>

#include "initial/resonances.hpp"

namespace spinodal::initial {

/// Soft production of several hadrons at once, which stands in for the breaking of strings.
///
/// Two leading hadrons keep the directions and baryon numbers of the incoming ones, and new mesons
/// fill the rapidities between them, all with limited transverse momentum. The new mesons cannot
/// collide until they have formed; the leading hadrons can, through the quarks they brought along.
class MultipleProduction {
 public:
  /// Both arguments must outlive this object.
  MultipleProduction(const HadronTable& hadrons, const Resonances& resonances);

  /// Fills `products` in the rest frame of a pair whose first hadron moves towards +z. The leading
  /// hadrons come first. False if no set of hadrons was found to fit.
  bool produce(int first, int second, double sqrt_s, Hadrons& products, Random& random) const;

 private:
  struct Option {
    int species;
    /// The summed weight of this option and those before it.
    double cumulative;
  };

  bool draw_species(int first, int second, std::span<Hadron> products, Random& random) const;

  const std::vector<Species>& species_;
  const Resonances& resonances_;
  std::vector<Option> baryons_, mesons_;
};

}  // namespace spinodal::initial
