#pragma once

#include <array>
#include <span>

#include "sampler/sources.hpp"

namespace spinodal {

inline constexpr int rapidity_bins = 60;
inline constexpr double rapidity_bin_width = 0.1;
/// Centred on zero. The first and last bins also hold everything beyond them.
using RapidityHistogram = std::array<double, rapidity_bins>;

/// What the hadrons' expected energy has beyond the fluid's energy through the surface, in GeV.
struct EnergyTerms {
  /// Elements with too little energy for any gas keep their baryons, and become the coldest one.
  double ground_state = 0;
  /// The gas does other work on the surface than the fluid, since its pressure differs.
  double pressure = 0;
  /// Inflow is cancelled against outflow, and no hadron is emitted inwards.
  double negative_flux = 0;
};

struct Expectation {
  EnergyTerms energy_terms;
  /// The participants' net baryons after decays, normalised to their integer total.
  RapidityHistogram rapidity{};
};

/// What a surface emits on average, by quadrature instead of sampling.
///
/// The hadrons are lumped into pions, other mesons, nucleons and other baryons. Each of these is
/// taken as a classical gas of one mass that has its pressure and energy per particle. In each
/// element, a lump of baryons gives a Gaussian in rapidity, and the heavier one gets the recoil of
/// a decay to a nucleon and a pion.
Expectation expect(const ResonanceGas& gas, const Surface& surface,
                   std::span<const Source> sources);

}  // namespace spinodal
