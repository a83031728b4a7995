#include "sampler/momentum.hpp"

#include <algorithm>
#include <cmath>

#include "common/numerics.hpp"
#include "sampler/quantum_table.hpp"

namespace spinodal {

Aperture::Aperture(const SurfaceElement& element) : velocity_(element.velocity) {
  const FourVector normal = boost_to_rest(element.normal, velocity_);
  const double area = std::sqrt(spatial_dot(normal, normal));
  tilt_ = area / element.volume();
  // With its index up, an outward normal's spatial part points inwards.
  const FourVector n =
      area > 0 ? FourVector{0, normal.x, normal.y, normal.z} / -area : FourVector{0, 0, 0, 1};
  // Two more axes without a singular direction (Duff et al., 2017).
  const double sign = std::copysign(1.0, n.z);
  const double a = -1 / (sign + n.z);
  const double b = n.x * n.y * a;
  axes_[0] = boost_from_rest(n, velocity_);
  axes_[1] = boost_from_rest({0, 1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, velocity_);
  axes_[2] = boost_from_rest({0, b, sign + n.y * n.y * a, -n.y}, velocity_);
}

FourVector Aperture::emit(double energy, double momentum, Random& random) const {
  // The inverse of the cumulative distribution of the linear weight, from its lowest cosine.
  const double reach = tilt_ * momentum / energy;
  const double lowest = lowest_cosine(momentum / energy);
  const double low = 1 + reach * lowest;
  const double high = 1 + reach;
  const double share = random.uniform();
  const double cosine =
      lowest + (1 - lowest) * share * (low + high) /
                   (low + std::sqrt(low * low + share * (high * high - low * low)));
  while (true) {
    const double x = random.uniform(-1, 1);
    const double y = random.uniform(-1, 1);
    const double radius_squared = x * x + y * y;
    if (radius_squared >= 1) continue;
    const double scale = momentum * std::sqrt(std::max(1 - cosine * cosine, 0.0) / radius_squared);
    return to_lab(energy, momentum * cosine, scale * x, scale * y);
  }
}

// By rejection. The envelope is one inside the Fermi sphere, if there is one. Outside, at x
// temperatures above it, the density p E e^(-x) is bounded by replacing p, which is concave in x,
// with a tangent. That leaves a mixture of three gamma distributions.
double draw_momentum(Statistics statistics, double mass, double temperature, double eta,
                     Random& random) {
  const bool degenerate = statistics == Statistics::fermi && eta > 0;
  const double edge = mass + (degenerate ? eta * temperature : 0);
  const double fermi_momentum = std::sqrt(edge * edge - mass * mass);
  const double touch = edge + 1.5 * temperature;
  const double touch_momentum = std::sqrt(touch * touch - mass * mass);
  const double slope = temperature * touch / touch_momentum;
  const double offset = touch_momentum - 1.5 * slope;
  const double sphere = cube(fermi_momentum) / (3 * temperature);
  const double first = sphere + offset * edge;
  const double second = first + offset * temperature + slope * edge;
  const double third = second + 2 * slope * temperature;

  // The occupation is the envelope over 1 + signed_fugacity e^(-x), which is at most `largest`.
  double signed_fugacity = 0;
  if (statistics == Statistics::fermi) signed_fugacity = degenerate ? 1 : std::exp(eta);
  if (statistics == Statistics::bose) {
    signed_fugacity = -std::min(std::exp(eta), QuantumTable::max_bose_fugacity);
  }
  const double largest = 1 / std::min(1 + signed_fugacity, 1.0);

  while (true) {
    const double part = third * random.uniform();
    if (part < sphere) {
      const double momentum = fermi_momentum * std::cbrt(part / sphere);
      const double depth = (edge - std::sqrt(momentum * momentum + mass * mass)) / temperature;
      if (random.uniform() * (1 + std::exp(-depth)) < 1) return momentum;
      continue;
    }
    double boltzmann = random.uniform();
    if (part > first) boltzmann *= random.uniform();
    if (part > second) boltzmann *= random.uniform();
    const double x = -std::log(boltzmann);
    const double momentum = std::sqrt(square(edge + x * temperature) - mass * mass);
    const double bound = (offset + slope * x) * largest * (1 + signed_fugacity * boltzmann);
    if (random.uniform() * bound < momentum) return momentum;
  }
}

}  // namespace spinodal
