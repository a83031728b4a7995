#include "initial/kinematics.hpp"

#include <numbers>
#include <vector>

namespace spinodal::initial {
namespace {

/// The invariant masses of the first 1, 2, ... n bodies, drawn by rejection on the product of the
/// two-body momenta (the method of Raubold and Lynch).
std::vector<double> draw_nested_masses(double sqrt_s, std::span<const Hadron> hadrons,
                                       Random& random) {
  const std::size_t count = hadrons.size();
  double kinetic = sqrt_s;
  for (const Hadron& hadron : hadrons) kinetic -= hadron.mass;

  std::vector<double> nested(count);
  while (true) {
    nested.front() = 0;
    for (std::size_t i = 1; i + 1 < count; ++i) nested[i] = random.uniform(0, kinetic);
    nested.back() = kinetic;
    std::ranges::sort(nested);
    double rest = nested[0] = hadrons[0].mass;
    double weight = 1;
    double bound = 1;
    for (std::size_t i = 1; i < count; ++i) {
      bound *= pair_momentum(rest + hadrons[i].mass + kinetic, rest, hadrons[i].mass);
      rest += hadrons[i].mass;
      nested[i] += rest;
      weight *= pair_momentum(nested[i], nested[i - 1], hadrons[i].mass);
    }
    if (weight >= bound * random.uniform()) return nested;
  }
}

}  // namespace

FourVector rotate_from_z(const FourVector& vector, const FourVector& axis) {
  // The sign keeps the denominator away from zero when the axis points backwards.
  const double sign = std::copysign(1.0, axis.z);
  const double scale = -1 / (sign + axis.z);
  const double mixed = axis.x * axis.y * scale;
  const FourVector first{0, 1 + sign * axis.x * axis.x * scale, sign * mixed, -sign * axis.x};
  const FourVector second{0, mixed, sign + axis.y * axis.y * scale, -axis.y};
  FourVector rotated = first * vector.x + second * vector.y + axis * vector.z;
  rotated.t = vector.t;
  return rotated;
}

void scatter_forward(double sqrt_s, double incoming_momentum, double slope, Hadron& first,
                     Hadron& second, Random& random) {
  const double momentum = pair_momentum(sqrt_s, first.mass, second.mass);
  // t is 2 k k' cos θ plus a constant.
  const double peaking = 2 * slope * incoming_momentum * momentum;
  const double draw = random.uniform();
  const double cosine =
      peaking > 1e-9 ? 1 + std::log1p(draw * std::expm1(-2 * peaking)) / peaking : 1 - 2 * draw;
  const double sine = std::sqrt(std::max(1 - cosine * cosine, 0.0));
  const double azimuth = random.uniform(0, 2 * std::numbers::pi);
  const FourVector direction{0, sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
  first.momentum = on_shell(direction * momentum, first.mass);
  second.momentum = on_shell(direction * -momentum, second.mass);
}

void fill_phase_space(double sqrt_s, std::span<Hadron> hadrons, Random& random) {
  const std::vector<double> nested = draw_nested_masses(sqrt_s, hadrons, random);
  hadrons[0].momentum = {hadrons[0].mass, 0, 0, 0};
  for (std::size_t i = 1; i < hadrons.size(); ++i) {
    const FourVector momentum =
        random.direction() * pair_momentum(nested[i], nested[i - 1], hadrons[i].mass);
    const FourVector recoil = on_shell(momentum * -1.0, nested[i - 1]) / nested[i - 1];
    for (Hadron& earlier : hadrons.first(i)) {
      earlier.momentum = boost_from_rest(earlier.momentum, recoil);
    }
    hadrons[i].momentum = on_shell(momentum, hadrons[i].mass);
  }
}

bool stretch_along_z(double sqrt_s, std::span<const double> rapidities, std::span<Hadron> hadrons) {
  // Until the last loop, each energy is the transverse mass.
  double least = 0;
  for (Hadron& hadron : hadrons) {
    hadron.momentum = on_shell({0, hadron.momentum.x, hadron.momentum.y, 0}, hadron.mass);
    least += hadron.momentum.t;
  }
  if (least >= sqrt_s) return false;

  // ln s = ln Σ(E + pz) + ln Σ(E - pz) is convex in the scale, so Newton's method cannot stray.
  constexpr int max_iterations = 60;
  double scale = 1;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    double plus = 0, minus = 0, plus_slope = 0, minus_slope = 0;
    for (std::size_t i = 0; i < hadrons.size(); ++i) {
      const double factor = std::exp(scale * rapidities[i]);
      const double transverse_mass = hadrons[i].momentum.t;
      plus += transverse_mass * factor;
      minus += transverse_mass / factor;
      plus_slope += rapidities[i] * transverse_mass * factor;
      minus_slope -= rapidities[i] * transverse_mass / factor;
    }
    const double excess = std::log(plus * minus / (sqrt_s * sqrt_s));
    if (std::abs(excess) < 1e-13) {
      for (std::size_t i = 0; i < hadrons.size(); ++i) {
        FourVector& momentum = hadrons[i].momentum;
        const double rapidity = scale * rapidities[i] - std::log(plus / sqrt_s);
        momentum.z = momentum.t * std::sinh(rapidity);
        momentum.t *= std::cosh(rapidity);
      }
      return true;
    }
    scale -= excess / (plus_slope / plus + minus_slope / minus);
  }
  return false;
}

}  // namespace spinodal::initial
