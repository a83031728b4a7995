#pragma once

namespace spinodal {

/// The value is the s in the occupation 1 / (exp((E - μ)/T) + s).
enum class Statistics { bose = -1, boltzmann = 0, fermi = 1 };

/// Densities of one internal state, without antiparticles.
struct IdealGas {
  double density = 0, energy_density = 0, pressure = 0;
  /// The grand-canonical covariances of number and energy per volume, ⟨δN δN⟩/V = T ∂n/∂μ, ...
  double number_variance = 0, covariance = 0, energy_variance = 0;
};

/// By quadrature, to 1e-5 or better from the classical to the fully degenerate gas.
/// For bosons, μ must not exceed the mass.
IdealGas ideal_gas(Statistics statistics, double mass, double temperature,
                   double chemical_potential);

}  // namespace spinodal
