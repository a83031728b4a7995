#pragma once

namespace spinodal::initial {

/// Cross sections of two free nucleons, in mb. nn equals pp.
struct NucleonCrossSections {
  double pp_elastic, pp_inelastic;
  double np_elastic, np_inelastic;
  /// pp → NΔ(1232), a part of pp_inelastic.
  double pp_single_delta;
  /// b in dσ/dt ∝ exp(b t) of elastic scattering, in GeV^-2.
  double elastic_slope;
};

/// `kinetic` is √s less both masses.
NucleonCrossSections nucleon_cross_sections(double kinetic);

/// The πN total cross section in mb, averaged over charges and smoothed over the resonances. It is
/// switched off below them, where they account for all of it.
double smooth_pion_nucleon_cross_section(double kinetic);

}  // namespace spinodal::initial
