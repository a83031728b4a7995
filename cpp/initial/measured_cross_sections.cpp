#include "initial/measured_cross_sections.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/constants.hpp"
#include "initial/collision.hpp"

namespace spinodal::initial {
namespace {

struct Row {
  /// Beam momentum on a fixed target, in GeV.
  double momentum;
  NucleonCrossSections values;
};

// Rounded textbook values of the measured curves. Below the first row they stay constant: the free
// cross sections grow to barns there, a range that the nucleons in between would screen.
// clang-format off
constexpr auto rows = std::to_array<Row>({
    //        pp el  pp inel  np el  np inel  NΔ   slope
    { 0.31, { 60.0,   0.0,   168.0,   0.0,   0.0,  0.0}},
    { 0.44, { 30.0,   0.0,    74.0,   0.0,   0.0,  0.0}},
    { 0.55, { 25.0,   0.0,    51.0,   0.0,   0.0,  0.0}},
    { 0.65, { 23.5,   0.0,    43.0,   0.0,   0.0,  0.0}},
    { 0.80, { 23.0,   0.0,    35.0,   0.0,   0.0,  0.1}},
    { 0.95, { 23.7,   2.3,    32.3,   1.3,   2.3,  0.4}},
    { 1.10, { 24.2,   8.0,    30.3,   4.3,   8.0,  1.2}},
    { 1.22, { 24.8,  15.0,    28.0,   8.0,  15.0,  2.1}},
    { 1.35, { 24.8,  20.7,    26.3,  11.3,  20.5,  3.2}},
    { 1.50, { 24.6,  22.8,    24.7,  13.7,  22.0,  4.2}},
    { 1.70, { 24.3,  23.3,    22.8,  16.2,  22.0,  5.0}},
    { 2.00, { 22.5,  24.7,    21.0,  20.0,  21.0,  5.6}},
    { 2.50, { 19.5,  26.5,    19.0,  23.7,  16.5,  6.2}},
    { 3.00, { 17.3,  27.2,    17.3,  25.7,  13.0,  6.6}},
    { 4.00, { 14.0,  28.2,    14.0,  28.6,   8.0,  7.1}},
    { 5.00, { 12.6,  28.7,    12.6,  29.5,   5.2,  7.5}},
    { 6.00, { 11.8,  28.9,    11.8,  29.8,   3.7,  7.8}},
    { 8.00, { 10.8,  29.3,    10.8,  30.0,   2.2,  8.2}},
    {10.00, { 10.2,  29.7,    10.2,  30.0,   1.6,  8.5}},
    {15.00, {  9.4,  29.9,     9.4,  30.0,   0.8,  8.9}},
    {30.00, {  8.2,  30.4,     8.2,  30.5,   0.3,  9.5}},
});
// clang-format on

}  // namespace

NucleonCrossSections nucleon_cross_sections(double kinetic) {
  const double beam_kinetic = kinetic * (2 + kinetic / (2 * mean_nucleon_mass));
  const double square = beam_kinetic * (beam_kinetic + 2 * mean_nucleon_mass);
  const double momentum =
      std::clamp(std::sqrt(std::max(square, 0.0)), rows.front().momentum, rows.back().momentum);
  const auto high =
      std::ranges::lower_bound(rows.begin() + 1, rows.end(), momentum, {}, &Row::momentum);
  const auto low = high - 1;
  const double part = (momentum - low->momentum) / (high->momentum - low->momentum);
  using Values = NucleonCrossSections;
  const auto at = [&](double Values::* column) {
    return std::lerp(low->values.*column, high->values.*column, part);
  };
  return {at(&Values::pp_elastic),   at(&Values::pp_inelastic),    at(&Values::np_elastic),
          at(&Values::np_inelastic), at(&Values::pp_single_delta), at(&Values::elastic_slope)};
}

double smooth_pion_nucleon_cross_section(double kinetic) {
  const double onset = std::clamp((kinetic - 0.35) / 0.45, 0.0, 1.0);
  return onset * (23 + 13 / (kinetic + 0.3));
}

}  // namespace spinodal::initial
