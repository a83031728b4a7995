#pragma once

#include <array>

#include "sampler/momentum.hpp"
#include "sampler/resonance_gas.hpp"

// What an element emits on average, by quadrature instead of sampling. The hadrons are lumped into
// pions, other mesons, nucleons and other baryons. Each of these is taken as a classical gas of one
// mass that has its pressure and energy per particle.
namespace spinodal {

inline constexpr int rapidity_bins = 60;
inline constexpr double rapidity_bin_width = 0.1;
/// Centred on zero. The first and last bins also hold everything beyond them.
using RapidityHistogram = std::array<double, rapidity_bins>;

/// Per unit of rest-frame volume: the energy that hadrons have when their momenta follow only the
/// positive part of p·dσ, less what they have with its sign kept.
double outward_energy_gain(const Aperture& aperture, const ResonanceGas& gas,
                           const GasSolution& solution);

/// Adds the net baryons of `volume` after decays. Each lump gives a Gaussian in rapidity. Heavier
/// baryons get the recoil of one decay to a nucleon and a pion.
void add_baryon_rapidities(const Aperture& aperture, const ResonanceGas& gas,
                           const GasSolution& solution, double volume,
                           RapidityHistogram& histogram);

}  // namespace spinodal
