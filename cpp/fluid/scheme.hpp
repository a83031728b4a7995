#pragma once

#include "common/simd.hpp"
#include "fluid/kernels.hpp"

// The numerical scheme at one cell or face. V is double or a vector of floats.
namespace spinodal::scheme {

using simd::max;
using simd::min;
using simd::splat;

/// A cell with less T⁰⁰ exerts no flux. It keeps what it holds.
inline constexpr double vacuum_energy = 1e-10;
/// The largest |T⁰ⁱ|/T⁰⁰ that is turned into a velocity: γ = 22 for dust.
inline constexpr double max_momentum_ratio = 0.999;
/// The slowest signal that a face assumes. It keeps the flux defined in the vacuum.
inline constexpr double min_signal_speed = 0.01;

template <class V>
using Primitive = std::array<V, primitive::count>;
template <class V>
using Conserved = std::array<V, conserved::count>;

/// Half the monotonised-central slope (van Leer, 1977): from a cell's centre to its face.
template <class V>
V half_slope(V before, V here, V after) {
  const V left = here - before;
  const V right = after - here;
  const V lowest = min(max(left, right), V{});
  const V highest = max(min(left, right), V{});
  return min(max(splat<V>(0.25) * (left + right), lowest), highest);
}

template <class V>
V gamma_squared(const V* four_velocity) {
  const V* u = four_velocity;
  return splat<V>(1) + u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
}

/// The flux between two states along `axis`. What the matter carries is weighted as by Harten, Lax
/// and van Leer (1983). The pressure is centred instead: the short waves of its gradient term
/// outrun any bound on the signal speed, and upwinding amplifies those that run against the flow.
template <int axis, class V>
Conserved<V> face_flux(const Primitive<V>& left, const Primitive<V>& right) {
  using namespace primitive;
  const V one = splat<V>(1);
  const V square_left = gamma_squared(&left[velocity]);
  const V square_right = gamma_squared(&right[velocity]);
  const V inverse_left = simd::inverse_sqrt(square_left);
  const V inverse_right = simd::inverse_sqrt(square_right);
  const V v_left = left[velocity + axis] * inverse_left;
  const V v_right = right[velocity + axis] * inverse_right;

  // The extreme signal speeds (v ± c)/(1 ± vc) stay as fractions, so the face needs one division.
  const V c = max(max(left[signal_speed], right[signal_speed]), splat<V>(min_signal_speed));
  const V fast = max(v_left, v_right);
  const V slow = min(v_left, v_right);
  const V forward = max(fast + c, V{});
  const V backward = min(slow - c, V{});
  const V forward_term = forward * (one - c * slow);
  const V inverse = one / (forward_term - backward * (one + c * fast));
  const V weight_left = forward_term * inverse;
  const V diffusion = forward * backward * inverse;

  Conserved<V> flux{};
  // One side's conserved densities, crossing the face at `speed`.
  const auto carry = [&](const Primitive<V>& q, V speed, V square, V inverse_gamma) {
    const V volume = speed * square * inverse_gamma;
    const V pressure = q[energy] * q[uniform_ratio];
    const V enthalpy = q[energy] + pressure;
    flux[conserved::baryons] += q[density] * volume;
    flux[conserved::energy] += (enthalpy * square - pressure) * speed;
    for (int i = 0; i < 3; ++i) {
      flux[conserved::momentum + i] += enthalpy * volume * q[velocity + i];
    }
  };
  const V pressure =
      splat<V>(0.5) * (left[energy] * left[total_ratio] + right[energy] * right[total_ratio]);
  flux[conserved::momentum + axis] = pressure;
  flux[conserved::energy] = pressure * splat<V>(0.5) * (v_left + v_right);
  carry(left, weight_left * v_left - diffusion, square_left, inverse_left);
  carry(right, (one - weight_left) * v_right + diffusion, square_right, inverse_right);
  return flux;
}

/// ρ/ε as the gradient term sees it. The bound lies beyond any matter on the table, and keeps the
/// force on a cell that has lost its energy in proportion to its inertia.
template <class V>
V bounded_density_ratio(V density, V inverse_energy) {
  return min(max(density * inverse_energy, splat<V>(-2)), splat<V>(2));
}

/// What the cells seen so far add up to, lane by lane.
template <class V>
struct Tally {
  V peak_energy_density{}, peak_stiffness{}, floors{}, off_table{};
};

/// Solves p = p(ε, ρ), with v = |T⁰ⁱ|/(T⁰⁰ + p), ε = T⁰⁰ - |T⁰ⁱ| v and ρ = N⁰ √(1 - v²), by
/// Newton's method. It comes in parts so that a caller can overlap many cells' long chains.
template <class V>
class Recovery {
 public:
  void start(const Conserved<V>& state, V pressure_guess, Tally<V>& tally) {
    const V one = splat<V>(1);
    const V filled = state[conserved::energy] > splat<V>(vacuum_energy) ? one : V{};
    filled_ = filled;
    total_ = max(state[conserved::energy], splat<V>(vacuum_energy));
    baryons_ = filled * state[conserved::baryons];
    const V* momentum = &state[conserved::momentum];
    const V given =
        momentum[0] * momentum[0] + momentum[1] * momentum[1] + momentum[2] * momentum[2];
    const V limit = splat<V>(max_momentum_ratio) * total_;
    momentum_squared_ = min(given, limit * limit);
    const auto capped = given > momentum_squared_;
    const V scale = capped ? filled * limit * simd::inverse_sqrt(given) : filled;
    for (int i = 0; i < 3; ++i) momentum_[i] = momentum[i] * scale;
    tally.floors += capped ? filled : V{};
    tally.floors += state[conserved::energy] < splat<V>(-vacuum_energy) ? one : V{};
    set_pressure(min(pressure_guess, total_));
  }

  void locate(const PressureTable& table) {
    table.locate(energy_, baryons_ * simd::sqrt(splat<V>(1) - speed_squared_), place_);
  }

  /// One Newton step, after locate. Returns whether it was small enough to be the last in every
  /// lane.
  bool improve(const PressureTable& table) {
    // The relative change of ε. The error that is left is of the order of its square.
    constexpr double tolerance = 3e-3;
    const V one = splat<V>(1);
    const V speed_squared = speed_squared_;
    matter_ = table.read(place_);
    const V step = (matter_.pressure - pressure_) /
                   (one - speed_squared * min(matter_.sound_speed_squared, one));
    const V error = simd::abs(step) * speed_squared * filled_;
    const bool converged = simd::count(error > splat<V>(tolerance) * energy_) == 0;
    set_pressure(pressure_ + step);
    return converged;
  }

  /// The primitives, without the gradient term in total_ratio.
  Primitive<V> finish(const StepConstants& constants, Tally<V>& tally) const {
    const V one = splat<V>(1);
    const V gamma = simd::inverse_sqrt(one - speed_squared_);
    const V inverse_energy = filled_ / energy_;
    Primitive<V> q;
    q[primitive::energy] = filled_ * energy_;
    q[primitive::lab_density] = baryons_;
    q[primitive::density] = baryons_ * gamma * (one - speed_squared_);
    q[primitive::total_ratio] = q[primitive::uniform_ratio] = pressure_ * inverse_energy;
    for (int i = 0; i < 3; ++i) {
      q[primitive::velocity + i] = momentum_[i] * inverse_enthalpy_ * gamma;
    }

    // Unstable matter signals with |c_s|. Where that vanishes, the gradient pressure still carries
    // waves of the grid's length, whose speed then supplies the damping that they need.
    const V stiffness = q[primitive::density] *
                        bounded_density_ratio(q[primitive::density], inverse_energy) /
                        (one + q[primitive::uniform_ratio]);
    const V signal = max(filled_ * simd::abs(matter_.sound_speed_squared),
                         splat<V>(constants.dispersion) * stiffness);
    q[primitive::signal_speed] = min(simd::sqrt(signal), splat<V>(constants.max_signal_speed));

    tally.peak_energy_density = max(tally.peak_energy_density, q[primitive::energy]);
    tally.peak_stiffness = max(tally.peak_stiffness, stiffness);
    tally.off_table += filled_ * matter_.off_table;
    return q;
  }

 private:
  void set_pressure(V pressure) {
    pressure_ = max(pressure, V{});
    inverse_enthalpy_ = splat<V>(1) / (total_ + pressure_);
    const V kinetic = momentum_squared_ * inverse_enthalpy_;
    speed_squared_ = kinetic * inverse_enthalpy_;
    energy_ = total_ - kinetic;
  }

  V filled_, total_, baryons_, momentum_[3], momentum_squared_;
  V pressure_, inverse_enthalpy_, speed_squared_, energy_;
  PressureTable::Place<V> place_;
  PressureTable::Value<V> matter_;
};

}  // namespace spinodal::scheme
