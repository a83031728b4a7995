#include "common/random.hpp"

#include <cmath>

namespace spinodal {

Random::Random(Hash key) {
  for (result_type& word : state_) word = key.add(0).value();
}

// Marsaglia's method (1972), which needs no trigonometry.
FourVector Random::direction() {
  while (true) {
    const double a = uniform(-1, 1);
    const double b = uniform(-1, 1);
    const double square = a * a + b * b;
    if (square < 1) {
      const double scale = 2 * std::sqrt(1 - square);
      return {0, a * scale, b * scale, 1 - 2 * square};
    }
  }
}

}  // namespace spinodal
