#pragma once

#include "common/ideal_gas.hpp"
#include "common/random.hpp"
#include "surface/surface.hpp"

namespace spinodal {

/// A surface element in the fluid's rest frame. A hadron of speed v, at an angle θ to the axis,
/// leaves with the Cooper-Frye weight p·dσ/E = (u·dσ) (1 + tilt v cos θ), where that is positive.
class Aperture {
 public:
  /// For an element with u·dσ > 0.
  explicit Aperture(const SurfaceElement& element);

  /// Above one, the fastest hadrons can cross inwards.
  [[nodiscard]] double tilt() const { return tilt_; }
  /// The mean over all directions of the weight's positive part.
  [[nodiscard]] double exposure(double speed) const {
    const double reach = tilt_ * speed;
    return reach <= 1 ? 1 : (1 + reach) * (1 + reach) / (4 * reach);
  }
  [[nodiscard]] double lowest_cosine(double speed) const {
    return tilt_ * speed <= 1 ? -1 : -1 / (tilt_ * speed);
  }

  /// The four-momentum in the computational frame, from its components in the rest frame.
  [[nodiscard]] FourVector to_lab(double energy, double along, double across, double up) const {
    return velocity_ * energy + axes_[0] * along + axes_[1] * across + axes_[2] * up;
  }

  /// Gives a hadron of this rest-frame energy and momentum a direction by its weight.
  [[nodiscard]] FourVector emit(double energy, double momentum, Random& random) const;

 private:
  double tilt_;
  FourVector velocity_;
  /// The rest frame's axes in the computational frame, the first of them along the normal.
  FourVector axes_[3];
};

/// The size of the momentum of a particle in an ideal gas, with η = (μ - m)/T.
double draw_momentum(Statistics statistics, double mass, double temperature, double eta,
                     Random& random);

}  // namespace spinodal
