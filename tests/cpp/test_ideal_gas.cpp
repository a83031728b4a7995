#include <cmath>
#include <numbers>

#include "check.hpp"
#include "common/constants.hpp"
#include "common/ideal_gas.hpp"
#include "common/numerics.hpp"

using namespace spinodal;

int main() {
  test::Checker check;
  constexpr double phase_space = 1 / (2 * square(std::numbers::pi) * cube(hbar_c));

  for (const Statistics statistics : {Statistics::bose, Statistics::boltzmann, Statistics::fermi}) {
    constexpr double mass = 0.14, temperature = 0.15, mu = 0.05;
    double density = 0;
    double pressure = 0;
    for (int k = 1; k < 60; ++k) {
      const double term = std::pow(-static_cast<int>(statistics), k - 1) * phase_space * mass *
                          mass * temperature / k * std::exp(k * mu / temperature) *
                          std::cyl_bessel_k(2, k * mass / temperature);
      density += term;
      pressure += term * temperature / k;
    }
    const IdealGas gas = ideal_gas(statistics, mass, temperature, mu);
    check.near(gas.density / density, 1, 1e-5, "the density is the Bessel series");
    check.near(gas.pressure / pressure, 1, 1e-5, "the pressure is the Bessel series");

    constexpr double step = 1e-5;
    const double slope = (ideal_gas(statistics, mass, temperature, mu + step).density -
                          ideal_gas(statistics, mass, temperature, mu - step).density) /
                         (2 * step);
    check.near(gas.number_variance / (temperature * slope), 1, 1e-6, "the variance is T dn/dmu");
  }

  const double sphere = phase_space * cube(std::sqrt(square(1.1) - square(0.94))) / 3;
  check.near(ideal_gas(Statistics::fermi, 0.94, 1e-5, 1.1).density / sphere, 1, 1e-7,
             "a cold gas fills the Fermi sphere");
  return check.exit_code();
}
