#pragma once

#include <vector>

#include "common/random.hpp"
#include "hadrons/hadron_table.hpp"
#include "initial/collision.hpp"
#include "initial/hadron.hpp"

namespace spinodal::initial {

struct BoundNucleon {
  Hadron hadron;
  FourVector position;
};

/// The nucleons of a nucleus at rest, with their centre of mass at the origin.
///
/// Positions follow a Woods-Saxon profile, and momenta fill the local Fermi sphere. Each nucleon's
/// energy is its free mass m, so its invariant mass is sqrt(m^2 - p^2): binding pays for the Fermi
/// motion, and the nucleus has exactly the four-momentum of its nucleons at rest.
std::vector<BoundNucleon> sample_nucleus(const Nucleus& nucleus, const HadronTable& hadrons,
                                         Random& random);

}  // namespace spinodal::initial
