#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <string>

#include "common/memory.hpp"
#include "common/numerics.hpp"
#include "fluid/fluid.hpp"
#include "fluid/kernels.hpp"

namespace spinodal {
namespace {

/// The Gaussian ends this many standard deviations from its centre.
constexpr double reach = 4;
constexpr double max_distance = 1000;

/// One hadron's separable Gaussian, with weights that sum to one along each axis.
class Cloud {
 public:
  Cloud(const Particle& particle, const SmearingParameters& parameters) {
    const FourVector& p = particle.momentum;
    const std::array centre{particle.position.x, particle.position.y, particle.position.z};
    const double contraction = std::sqrt(1 - square(p.z / p.t));
    for (int axis = 0; axis < 3; ++axis) {
      // In cells. A much narrower Gaussian could underflow in every cell.
      const double width =
          std::max(parameters.width * (axis == 2 ? contraction : 1) / parameters.spacing, 0.2);
      spread(axis, centre[axis] / parameters.spacing - 0.5, width);
    }
    const FourVector density = p / cube(parameters.spacing);
    amounts_ = {static_cast<float>(density.t),
                static_cast<float>(particle.charges.baryon_number / cube(parameters.spacing)),
                static_cast<float>(density.x), static_cast<float>(density.y),
                static_cast<float>(density.z)};
  }

  [[nodiscard]] const CellBox& blocks() const { return blocks_; }

  [[nodiscard]] Footprint footprint(const Index& block) const {
    Footprint footprint{{}, amounts_.data()};
    for (int axis = 0; axis < 3; ++axis) {
      footprint.weights[axis] =
          &weights_[axis][(block[axis] - blocks_.low[axis]) * block_shape[axis]];
    }
    return footprint;
  }

 private:
  void spread(int axis, double centre, double width) {
    const auto first = static_cast<int>(std::ceil(centre - reach * width));
    const auto last = static_cast<int>(std::floor(centre + reach * width));
    blocks_.low[axis] = floor_divide(first, block_shape[axis]);
    blocks_.high[axis] = floor_divide(last, block_shape[axis]) + 1;
    std::vector<float>& weights = weights_[axis];
    weights.resize(blocks_.length(axis) * block_shape[axis]);
    double total = 0;
    for (int i = first; i <= last; ++i) {
      total += weights[i - blocks_.low[axis] * block_shape[axis]] =
          std::exp(-0.5F * square(static_cast<float>((i - centre) / width)));
    }
    for (float& weight : weights) weight /= total;
  }

  CellBox blocks_;
  std::array<std::vector<float>, 3> weights_;
  std::array<float, conserved::count> amounts_{};
};

void check(std::span<const Particle> particles) {
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) throw std::invalid_argument("particle " + std::to_string(i) + " " + fault);
    };
    const FourVector& x = particles[i].position;
    const FourVector& p = particles[i].momentum;
    require(spatial_dot(x, x) < square(max_distance), "is not within 1000 fm of the origin");
    require(p.t > 0 && p.t < 1e6 && dot(p, p) > -1e-6 * p.t * p.t,
            "needs a positive, finite energy that is at least its momentum");
    require(std::abs(x.t - particles[0].position.t) < 1e-4,
            "has another time than particle 0, but the fluid starts at one time");
  }
}

}  // namespace

Fluid Fluid::from_particles(std::span<const Particle> particles,
                            const SmearingParameters& parameters) {
  check(particles);
  Fluid fluid;
  fluid.lattice.spacing = parameters.spacing;

  std::vector<Cloud> clouds;
  CellBox hull;
  double separate_blocks = 0;
  for (const Particle& particle : particles) {
    if (particle.spectator) {
      fluid.spectators.push_back(particle);
      fluid.spectators.back().position.t = 0;
    } else {
      fluid.charges += particle.charges;
      const CellBox& blocks = clouds.emplace_back(particle, parameters).blocks();
      hull = hull.hull(blocks);
      separate_blocks += blocks.size();
    }
  }
  require_grid_memory(std::min<double>(hull.size(), separate_blocks) * sizeof(Block<float>),
                      parameters.spacing);

  // One row of blocks at a time, so that the lists of footprints stay short.
  std::map<std::pair<int, int>, std::vector<const Cloud*>> rows;
  for (const Cloud& cloud : clouds) {
    cloud.blocks().for_each_row(
        [&](const Index& row) { rows[{row[2], row[1]}].push_back(&cloud); });
  }
  fluid.patches.reserve(std::min<double>(hull.size(), separate_blocks));
  const Kernels<float> kernels = vector_kernels();
  std::vector<Footprint> footprints;
  for (const auto& [row, members] : rows) {
    for (Index block{hull.low[0], row.second, row.first}; block[0] < hull.high[0]; ++block[0]) {
      footprints.clear();
      for (const Cloud* cloud : members) {
        if (cloud->blocks().low[0] <= block[0] && block[0] < cloud->blocks().high[0]) {
          footprints.push_back(cloud->footprint(block));
        }
      }
      if (footprints.empty()) continue;
      Patch& patch = fluid.patches.emplace_back();
      patch.position = block;
      kernels.deposit(footprints.data(), static_cast<int>(footprints.size()), patch.fields);
    }
  }
  return fluid;
}

}  // namespace spinodal
