#pragma once

#include <vector>

#include "sampler/expectation.hpp"
#include "sampler/multiplicity.hpp"
#include "sampler/sources.hpp"

namespace spinodal {

/// Cooper-Frye sampling of one surface, any number of times.
///
/// An element emits n u·dσ hadrons of each species on average, which is the Cooper-Frye integral
/// with its sign, so it keeps its baryon number. Their momenta follow the positive part of p·dσ.
class Sampler {
 public:
  /// The gas and the surface must outlive the sampler.
  Sampler(const ResonanceGas& gas, const Surface& surface);

  /// The emitted hadrons, and then each spectator `test_particles` times.
  [[nodiscard]] Particles sample(int test_particles, Conservation conservation,
                                 Random& random) const;

  [[nodiscard]] Expectation expectation() const { return expect(gas_, surface_, sources_); }

 private:
  const ResonanceGas& gas_;
  const Surface& surface_;
  std::vector<Source> sources_;
  /// For each group, the running sum of its expected yield over the sources.
  std::vector<std::vector<double>> yield_sums_;
};

}  // namespace spinodal
