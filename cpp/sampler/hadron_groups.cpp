#include "sampler/hadron_groups.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "common/numerics.hpp"

namespace spinodal {
namespace {

/// The density, mean kinetic energy and mean squared kinetic energy of a classical gas at μ = m,
/// in units of T. They depend on m/T alone.
std::array<double, 3> classical_moments(double mass_over_temperature) {
  constexpr double first = 0.5, step = 0.004;
  static const auto nodes = [] {
    std::vector<std::array<double, 3>> table;
    // Against √(m/T), in which the moments are nearly polynomials.
    for (int i = 0; first + i * step * (1 + i * step) < 80; ++i) {
      const double mass = square(first + i * step * (1 + i * step));
      const auto gas = GasMoments::of(ideal_gas(Statistics::boltzmann, mass, 1, mass), mass);
      table.push_back({gas[GasMoments::density], gas[GasMoments::mean_energy],
                       gas[GasMoments::added_variance] + square(gas[GasMoments::mean_energy])});
    }
    return table;
  }();
  const double index = (std::sqrt(0.25 + std::sqrt(mass_over_temperature) - first) - 0.5) / step;
  const int i = static_cast<int>(index);
  std::array<double, 3> moments{};
  for (int k = 0; k < 3; ++k) {
    moments[k] = nodes.at(i)[k] + (index - i) * (nodes.at(i + 1)[k] - nodes[i][k]);
  }
  return moments;
}

struct MassNode {
  double mass, weight;
};

/// The trapezoidal rule over a species' line shape, with weights that sum to its degeneracy.
std::vector<MassNode> mass_nodes(const Species& species, int intervals) {
  if (!species.is_broad()) return {{species.mass, 1.0 * species.degeneracy}};
  std::vector<MassNode> nodes;
  double total = 0;
  for (int j = 0; j <= intervals; ++j) {
    const double mass = std::lerp(species.min_mass, species.max_mass, 1.0 * j / intervals);
    nodes.push_back({mass, species.line_shape(mass) * (j == intervals ? 0.5 : 1)});
    total += nodes.back().weight;
  }
  for (MassNode& node : nodes) node.weight *= species.degeneracy / total;
  return nodes;
}

int draw_index(const float* running_sums, int count, Random& random) {
  const auto target = static_cast<float>(random.uniform() * running_sums[count - 1]);
  return std::upper_bound(running_sums, running_sums + count - 1, target) - running_sums;
}

}  // namespace

HadronGroup::HadronGroup(std::vector<const Species*> members, Statistics statistics)
    : members_(std::move(members)), statistics_(statistics) {
  std::vector<std::vector<MassNode>> spectra;
  threshold_ = members_.front()->max_mass;
  for (const Species* species : members_) {
    const auto& nodes = spectra.emplace_back(mass_nodes(*species, masses));
    threshold_ = std::min(threshold_, std::ranges::find_if(nodes, &MassNode::weight)->mass);
  }

  for (int node = 0; node <= temperatures; ++node) {
    const double temperature = gas_temperature::at(1.0 * node / temperatures);
    const bool tabulate_masses = node % mass_temperature_stride == 0;
    if (tabulate_masses) mass_temperatures_.push_back(temperature);
    // Of 1, E/T and (E/T)², with E counted from the threshold.
    std::array<double, 3> sums{};
    for (const auto& spectrum : spectra) {
      MassWeights weights{};
      for (std::size_t j = 0; j < spectrum.size(); ++j) {
        const double excess = (spectrum[j].mass - threshold_) / temperature;
        if (spectrum[j].weight == 0 || excess > 40) continue;
        const auto [density, energy, energy_squared] =
            classical_moments(spectrum[j].mass / temperature);
        const double weight = spectrum[j].weight * density * std::exp(-excess);
        sums[0] += weight;
        sums[1] += weight * (excess + energy);
        sums[2] += weight * (excess * (excess + 2 * energy) + energy_squared);
        weights[j] = weight;
      }
      member_sums_.push_back(sums[0]);
      if (tabulate_masses) {
        std::partial_sum(weights.begin(), weights.end(), mass_sums_.emplace_back().begin());
      }
    }
    const double density = sums[0] * cube(temperature);
    const double energy = sums[1] / sums[0] * temperature;
    classical_.push_back({density, energy, temperature, density, energy,
                          sums[2] / sums[0] * square(temperature) - square(energy)});
  }
}

int HadronGroup::draw_member(double temperature_position, Random& random) const {
  const int count = members_.size();
  if (count == 1) return 0;
  // Rounding at random interpolates between the table's temperatures.
  const int node =
      std::min<int>(temperature_position * temperatures + random.uniform(), temperatures);
  return draw_index(&member_sums_[node * count], count, random);
}

HadronGroup::Mass HadronGroup::draw_mass(int index, double temperature_position,
                                         Random& random) const {
  const int node = std::min<int>(temperature_position * temperatures / mass_temperature_stride + 1,
                                 mass_temperatures_.size() - 1);
  const MassWeights& sums = mass_sums_[node * members_.size() + index];
  // A triangle around each node makes the density linear between the nodes.
  const double place =
      draw_index(sums.data(), sums.size(), random) + random.uniform() - random.uniform();
  const Species& species = *members_[index];
  return {std::lerp(species.min_mass, species.max_mass, 1 - std::abs(1 - place / masses)),
          mass_temperatures_[node]};
}

std::vector<HadronGroup> group_hadrons(const HadronTable& table) {
  constexpr int photon = 22;
  constexpr std::array bosons{211, 111, 321, 311};
  constexpr std::array fermions{2212, 2112};
  std::vector<HadronGroup> groups;
  std::map<std::tuple<int, int, int>, std::vector<const Species*>> classical;
  for (const Species& species : table.species()) {
    if (std::ranges::count(bosons, std::abs(species.pdgcode)) > 0) {
      groups.emplace_back(std::vector{&species}, Statistics::bose);
    } else if (std::ranges::count(fermions, std::abs(species.pdgcode)) > 0) {
      groups.emplace_back(std::vector{&species}, Statistics::fermi);
    } else if (species.pdgcode != photon) {
      const auto [baryon_number, charge, strangeness] = species.charges;
      classical[{baryon_number, charge, strangeness}].push_back(&species);
    }
  }
  for (const auto& entry : classical) groups.emplace_back(entry.second, Statistics::boltzmann);
  return groups;
}

}  // namespace spinodal
