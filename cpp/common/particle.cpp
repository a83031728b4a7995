#include "common/particle.hpp"

namespace spinodal {

Totals totals(std::span<const Particle> particles) {
  Totals sum;
  for (const Particle& particle : particles) {
    sum.momentum += particle.momentum;
    sum.charges += particle.charges;
  }
  return sum;
}

}  // namespace spinodal
