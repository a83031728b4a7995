#pragma once

#include <vector>

#include "sampler/expectation.hpp"
#include "sampler/multiplicity.hpp"

namespace spinodal {

/// What the hadrons' expected energy has beyond the fluid's energy through the surface, in GeV.
struct EnergyTerms {
  /// Elements with too little energy for any gas keep their baryons, and become the coldest one.
  double ground_state = 0;
  /// The gas does other work on the surface than the fluid, since its pressure differs.
  double pressure = 0;
  /// Inflow is cancelled against outflow, and no hadron is emitted inwards.
  double negative_flux = 0;
};

/// Cooper-Frye sampling of one surface, any number of times.
///
/// An element emits n u·dσ hadrons of each species on average, which is the Cooper-Frye integral
/// with its sign, so it keeps its baryon number. Their momenta follow the positive part of p·dσ.
class Sampler {
 public:
  /// The gas must outlive the sampler.
  Sampler(const ResonanceGas& gas, const Surface& surface);

  /// The emitted hadrons, and then each spectator `test_particles` times.
  [[nodiscard]] Particles sample(int test_particles, Conservation conservation,
                                 Random& random) const;

  [[nodiscard]] const EnergyTerms& energy_terms() const { return terms_; }
  /// The participants' net baryons after decays, normalised to their integer total.
  [[nodiscard]] const RapidityHistogram& expected_rapidity() const { return rapidity_; }

 private:
  struct Source {
    Aperture aperture;
    GasState state;
    double temperature_position;
    FourVector position;
    double size;
  };

  void add_source(const SurfaceElement& element, double share);
  [[nodiscard]] Particle emit(const HadronGroup& group, const Source& source, Random& random) const;

  const ResonanceGas& gas_;
  Charges charges_;
  Particles spectators_;
  std::vector<Source> sources_;
  /// For each group, the running sum of its expected yield over the sources.
  std::vector<std::vector<double>> yield_sums_;
  EnergyTerms terms_;
  RapidityHistogram rapidity_{};
};

}  // namespace spinodal
