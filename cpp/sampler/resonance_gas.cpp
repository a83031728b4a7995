#include "sampler/resonance_gas.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "common/constants.hpp"
#include "common/numerics.hpp"
#include "initial/collision.hpp"

namespace spinodal {
namespace {

using Groups = Eigen::Array<double, max_groups, 1>;
using GroupFloats = Eigen::Array<float, max_groups, 1>;
using View = Eigen::Map<const Groups>;

/// An axis of the table of guesses.
struct Axis {
  double first, last;
  int intervals;

  [[nodiscard]] double at(int i) const { return std::lerp(first, last, 1.0 * i / intervals); }
  [[nodiscard]] double index(double value) const {
    return std::clamp((value - first) / (last - first) * intervals, 0.0, intervals - 1e-9);
  }
};
constexpr Axis log_energy{-16, 0.2, 108};
constexpr Axis heat_axis{-6.2, 6, 96};
constexpr double heat_offset = 0.002;

}  // namespace

double log_heat(double energy_density, double density) {
  return std::log(std::max(energy_density / std::abs(density) - mean_nucleon_mass, 0.0) +
                  heat_offset);
}

/// GasMoments for all groups, with energies that include the threshold.
struct ResonanceGas::Moments {
  Groups density, mean_energy, kinetic_temperature, susceptibility, added_energy, added_variance;
};

ResonanceGas::ResonanceGas(const HadronTable& table)
    : groups_(group_hadrons(table)), classical_(HadronGroup::temperatures + 1) {
  if (groups_.size() > max_groups) throw std::logic_error("the hadron table has too many groups");
  for (auto& node : classical_) node[0].fill(-1000);
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const HadronGroup& group = groups_[g];
    if (group.statistics() != Statistics::boltzmann) {
      quantum_.emplace_back(group.statistics(), group.threshold());
    }
    properties_[0][g] = group.charges().baryon_number;
    properties_[1][g] = group.charges().charge;
    properties_[2][g] = group.charges().strangeness;
    properties_[3][g] = group.threshold();
    for (std::size_t node = 0; node < classical_.size(); ++node) {
      const GasMoments::Values& moments = group.classical(node);
      classical_[node][0][g] = std::log(moments[GasMoments::density]);
      classical_[node][1][g] = moments[GasMoments::mean_energy];
      classical_[node][2][g] = moments[GasMoments::added_variance];
    }
  }

  // Each row is followed from the hot, nearly baryon-free gas down to the ground state.
  constexpr Nucleus lead;
  guesses_.resize((log_energy.intervals + 1) * (heat_axis.intervals + 1));
  for (int i = 0; i <= log_energy.intervals; ++i) {
    const double energy_density = std::exp(log_energy.at(i));
    GasState state{.temperature = 0.15};
    for (int j = heat_axis.intervals; j >= 0; --j) {
      const double density =
          energy_density / (std::exp(heat_axis.at(j)) - heat_offset + mean_nucleon_mass);
      state = iterate(state, energy_density, {density, density * lead.charge / lead.mass_number, 0})
                  .state;
      guesses_[i * (heat_axis.intervals + 1) + j] = {
          std::log(state.temperature), state.alpha[0] - mean_nucleon_mass / state.temperature,
          state.alpha[1], state.alpha[2]};
    }
  }
}

ResonanceGas::Moments ResonanceGas::evaluate(const GasState& state) const {
  const double position = gas_temperature::position(state.temperature);
  const double index =
      std::clamp(position * HadronGroup::temperatures, 0.0, HadronGroup::temperatures - 1e-9);
  const int node = static_cast<int>(index);
  const auto tabulated = [&](int field) -> GroupFloats {
    const Eigen::Map<const GroupFloats> colder(classical_[node][field].data());
    const Eigen::Map<const GroupFloats> hotter(classical_[node + 1][field].data());
    return colder + static_cast<float>(index - node) * (hotter - colder);
  };
  const View threshold(properties_[3].data());
  const Groups eta =
      state.alpha[0] * View(properties_[0].data()) + state.alpha[1] * View(properties_[1].data()) +
      state.alpha[2] * View(properties_[2].data()) - threshold * (1 / state.temperature);
  GroupFloats exponent = eta.cast<float>();
  exponent.head(quantum_.size()) = 0;

  Moments gas;
  gas.susceptibility = gas.density =
      (exponent + tabulated(0)).max(-80.0F).min(80.0F).exp().cast<double>();
  gas.added_energy = gas.mean_energy = tabulated(1).cast<double>();
  gas.added_variance = tabulated(2).cast<double>();
  gas.kinetic_temperature = state.temperature;
  for (std::size_t g = 0; g < quantum_.size(); ++g) {
    const GasMoments::Values factors = quantum_[g].factors(position, eta[g]);
    gas.density[g] *= factors[GasMoments::density];
    gas.mean_energy[g] *= factors[GasMoments::mean_energy];
    gas.kinetic_temperature[g] *= factors[GasMoments::kinetic_temperature];
    gas.susceptibility[g] *= factors[GasMoments::susceptibility];
    gas.added_energy[g] *= factors[GasMoments::added_energy];
    gas.added_variance[g] *= factors[GasMoments::added_variance];
  }
  gas.mean_energy += threshold;
  gas.added_energy += threshold;
  return gas;
}

GasState ResonanceGas::guess(double energy_density, double density) const {
  const double log_density = std::log(energy_density);
  const double row = log_energy.index(log_density);
  const double column = heat_axis.index(log_heat(energy_density, density));
  const int i = static_cast<int>(row);
  const int j = static_cast<int>(column);
  const Guess* const thinner = &guesses_[i * (heat_axis.intervals + 1) + j];
  const Guess* const denser = thinner + heat_axis.intervals + 1;
  Guess mean;
  for (int k = 0; k < 4; ++k) {
    const double low = thinner[0][k] + (column - j) * (thinner[1][k] - thinner[0][k]);
    const double high = denser[0][k] + (column - j) * (denser[1][k] - denser[0][k]);
    mean[k] = low + (row - i) * (high - low);
  }
  const double temperature = std::max(std::exp(mean[0]), gas_temperature::lowest);
  const double sign = density < 0 ? -1 : 1;
  return {temperature,
          {sign * (mean[1] + mean_nucleon_mass / temperature), sign * mean[2], sign * mean[3]}};
}

GasSolution ResonanceGas::solve(double energy_density, const std::array<double, 3>& charges) const {
  return iterate(guess(energy_density, charges[0]), energy_density, charges);
}

// Newton's method in (α_B, α_Q, α_S, -1/T). The densities are the gradient of a convex function of
// these, whose Hessian is their covariance, so there is one solution and short steps reach it.
GasSolution ResonanceGas::iterate(GasState state, double energy_density,
                                  const std::array<double, 3>& charges) const {
  constexpr int max_iterations = 400;
  // A step this short in the exponents is applied to the densities linearly, and ends the search.
  // The charges and the energy are then exact, and each yield is off by half the step's square.
  constexpr double last_step = 0.02;
  const Eigen::Vector4d target(charges[0], charges[1], charges[2], energy_density);

  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    const Moments gas = evaluate(state);
    const std::array<View, 4> carried{View(properties_[0].data()), View(properties_[1].data()),
                                      View(properties_[2].data()), View(gas.added_energy.data())};
    const double total = gas.density.sum();
    Eigen::Vector4d missing = target;
    Eigen::Matrix4d covariance;
    for (int a = 0; a < 4; ++a) {
      missing[a] -= (gas.density * (a < 3 ? carried[a] : View(gas.mean_energy.data()))).sum();
      const Groups weighted = gas.susceptibility * carried[a];
      for (int b = 0; b <= a; ++b) {
        covariance(a, b) = covariance(b, a) = (weighted * carried[b]).sum();
      }
    }
    covariance(3, 3) += (gas.susceptibility * gas.added_variance).sum();
    // A charge that next to nothing carries, such as strangeness in the cold, is left as it is.
    covariance.diagonal().head<3>().array() += 1e-10 * total;

    const Eigen::Matrix3d inverse = covariance.topLeftCorner<3, 3>().inverse();
    const Eigen::Vector3d isothermal = inverse * missing.head<3>();
    const Eigen::Vector3d slope = inverse * covariance.col(3).head<3>();
    const double heating = (missing[3] - covariance.col(3).head<3>().dot(isothermal)) /
                           (covariance(3, 3) - covariance.col(3).head<3>().dot(slope));
    const double beta = 1 / state.temperature;
    // The energy of a degenerate gas hardly depends on T, and the table's small errors can then
    // send the steps round in a circle. Shrinking them ends that.
    const double patience = std::max(iteration - 30, 1);
    const double new_beta =
        std::clamp(beta - heating / patience, std::max(beta / 1.5, 1 / gas_temperature::highest),
                   std::min(2 * beta, 1 / gas_temperature::lowest));
    const Eigen::Vector3d shift = isothermal - slope * (beta - new_beta);
    const Groups change = shift[0] * carried[0] + shift[1] * carried[1] + shift[2] * carried[2] +
                          (beta - new_beta) * carried[3];

    // Steps that empty the gas are safe. No group may grow by much, unless it stays a trace.
    const Groups growth = change * gas.susceptibility / gas.density.max(1e-100);
    const double length = std::max(std::sqrt((gas.density * growth.square()).sum() / total),
                                   std::abs(new_beta / beta - 1));
    double damping = 1;
    for (int g = 0; g < max_groups; ++g) {
      if (growth[g] * damping <= 1) continue;
      damping = std::min(damping, std::max(std::log(total / gas.density[g]), 1.0) / growth[g]);
    }
    for (int a = 0; a < 3; ++a) state.alpha[a] += damping * shift[a];
    state.temperature = 1 / std::lerp(beta, new_beta, damping);
    if (!std::isfinite(change.sum())) break;
    if (length > last_step || damping < 1) continue;
    if (new_beta == 1 / gas_temperature::highest) break;

    GasSolution solution{.state = state,
                         .density = {},
                         .energy_density = {},
                         .pressure = {},
                         .ground_state = new_beta == 1 / gas_temperature::lowest};
    const Groups added = (gas.susceptibility * change).max(-gas.density);
    Groups::Map(solution.density.data()) = gas.density + added;
    Groups::Map(solution.energy_density.data()) =
        gas.density * gas.mean_energy + added * gas.added_energy +
        (beta - new_beta) * gas.susceptibility * gas.added_variance;
    Groups::Map(solution.pressure.data()) =
        (gas.density + added) * gas.kinetic_temperature * (beta / new_beta);
    return solution;
  }
  std::ostringstream message;
  message << "no hadron gas below T = " << gas_temperature::highest
          << " GeV has an energy density of " << energy_density
          << " GeV/fm^3 with B, Q and S densities of " << charges[0] << ", " << charges[1]
          << " and " << charges[2] << " per fm^3";
  throw std::invalid_argument(message.str());
}

}  // namespace spinodal
