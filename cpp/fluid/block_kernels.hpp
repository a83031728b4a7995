#pragma once

#include "fluid/kernels.hpp"
#include "fluid/sweeps.hpp"

// Every entry point is flattened. That inlines what it calls, so no function that other files
// share is ever emitted with this file's instruction set.
namespace spinodal::block_kernels {

using namespace sweeps;
using simd::splat;

/// The x index of each lane of the vector that starts at cell i of a block.
template <class V>
V x_indices(int i) {
  static constexpr Lane<V> indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<V>(indices + i % block_shape[0]);
}

/// Recovers the primitives of `level`. For the vector that starts at cell i, state(i) gives the
/// conserved fields and guess(i) the pressure to start from.
template <class V>
void recover_level(Block<Lane<V>>& block, int level, const StepConstants& constants, auto&& state,
                   auto&& guess, auto&& meanwhile) {
  constexpr int vectors = block_cells / lanes<V>;
  constexpr int max_iterations = 12;
  scheme::Recovery<V> cells[vectors];
  scheme::Tally<V> tally;
  int pending[vectors];
  for (int k = 0; k < vectors; ++k) {
    cells[k].start(state(k * lanes<V>), guess(k * lanes<V>), tally);
    pending[k] = k;
  }
  for (int iteration = 0, left = vectors; left > 0 && iteration < max_iterations; ++iteration) {
    const int count = std::exchange(left, 0);
    for (int next = 0; next < count; ++next) cells[pending[next]].locate(*constants.table);
    for (int next = 0; next < count; ++next) {
      const int k = pending[next];
      meanwhile(k * lanes<V>);
      pending[left] = k;
      left += cells[k].improve(*constants.table) ? 0 : 1;
    }
  }
  for (int k = 0; k < vectors; ++k) {
    const Primitive<V> q = cells[k].finish(constants, tally);
    for (int f = 0; f < primitive::count; ++f) {
      store(block.primitives[level][f] + k * lanes<V>, q[f]);
    }
  }
  if (level == 0) {
    block.report = {simd::largest(tally.peak_energy_density), simd::largest(tally.peak_stiffness),
                    static_cast<int>(simd::sum(tally.floors)),
                    static_cast<int>(simd::sum(tally.off_table))};
  }
}

template <class V>
V uniform_pressure(const Block<Lane<V>>& block, int level, int i) {
  return load<V>(block.primitives[level][primitive::energy] + i) *
         load<V>(block.primitives[level][primitive::uniform_ratio] + i);
}

template <class V>
[[gnu::flatten]] void recover(Block<Lane<V>>& block, const StepConstants& constants) {
  const auto state = [&](int i) {
    Conserved<V> fields;
    for (int f = 0; f < conserved::count; ++f) fields[f] = load<V>(block.conserved[f] + i);
    return fields;
  };
  recover_level<V>(
      block, 0, constants, state, [&](int i) { return uniform_pressure<V>(block, 0, i); },
      [](int) {});
  block.primitives[1] = block.primitives[0];
}

/// One stage of van Leer's predictor-corrector, as in Stone and Gardiner (2009).
template <class V, int order>
void advance(Block<Lane<V>>& block, const StepConstants& constants, BlockFluxes<Lane<V>>& fluxes) {
  using Fluxes = BlockFluxes<Lane<V>>;
  constexpr int from = order - 1;
  const V slope_factor = splat<V>(constants.slope_factor);
  along_rows<order, V>(block, from, slope_factor, fluxes);
  across_rows<1, order, V>(block, from, slope_factor, fluxes);
  across_rows<2, order, V>(block, from, slope_factor, fluxes);
  close_faces(block, fluxes);

  const auto state = [&](int i) {
    const Index cell{i % block_shape[0], i / block_stride[1] % block_shape[1], i / block_stride[2]};
    const bool row_inside = cell[1] < block.extent[1] && cell[2] < block.extent[2];
    const auto inside = x_indices<V>(i) < splat<V>(row_inside ? block.extent[0] : 0);
    const V courant = splat<V>(order == 1 ? constants.courant / 2 : constants.courant);
    Conserved<V> fields;
    for (int f = 0; f < conserved::count; ++f) {
      V inflow{};
      for (int axis = 0; axis < 3; ++axis) {
        const Lane<V>* const entering = fluxes.values[axis][f] + Fluxes::offset(axis, cell);
        inflow += load<V>(entering) - load<V>(entering + Fluxes::strides[axis][axis]);
      }
      fields[f] = inside ? load<V>(block.conserved[f] + i) + courant * inflow : V{};
      if (order == 2) store(block.conserved[f] + i, fields[f]);
    }
    return fields;
  };
  // The level that is overwritten is the older one, so the guess extrapolates in time.
  recover_level<V>(
      block, 1 - from, constants, state,
      [&](int i) {
        return splat<V>(2) * uniform_pressure<V>(block, from, i) -
               uniform_pressure<V>(block, 1 - from, i);
      },
      [&](int i) {
        if (i % 16 != 0) return;
        prefetch<16 * primitive::at_faces>(block.next->primitives[from][0] +
                                           i * primitive::at_faces);
        prefetch<16 * primitive::at_faces>(block.next->neighbours[1]->primitives[from][0] +
                                           i * primitive::at_faces);
      });
}

template <class V>
[[gnu::flatten]] void predict(Block<Lane<V>>& block, const StepConstants& constants) {
  BlockFluxes<Lane<V>> fluxes;
  advance<V, 1>(block, constants, fluxes);
}

template <class V>
[[gnu::flatten]] void correct(Block<Lane<V>>& block, const StepConstants& constants,
                              BlockFluxes<Lane<V>>& fluxes) {
  advance<V, 2>(block, constants, fluxes);
}

/// The gradient term is taken as -a² (εs/ρs²) ρ ∇²N⁰/γ, which is ρ ∇²ρ wherever the speed is
/// uniform. ρ itself responds to the momentum at once, so its Laplacian would make the equations
/// third order.
template <class V>
[[gnu::flatten]] void add_gradient_pressure(Block<Lane<V>>& block, int level,
                                            const StepConstants& constants) {
  auto& fields = block.primitives[level];
  const Lane<V>* const own = fields[primitive::lab_density];
  const Lane<V>* beyond[6];
  for (int face = 0; face < 6; ++face) {
    beyond[face] = block.neighbours[face]->primitives[level][primitive::lab_density];
  }
  const V dispersion = splat<V>(constants.dispersion);
  constexpr int last_x = block_shape[0] - 1;

#pragma GCC unroll 16
  for (int i = 0; i < block_cells; i += lanes<V>) {
    for (const int field : {primitive::energy, primitive::density, primitive::total_ratio,
                            primitive::uniform_ratio, primitive::lab_density}) {
      prefetch<1>(block.next->primitives[level][field] + i);
    }
    prefetch<1>(block.next->neighbours[3]->primitives[level][primitive::lab_density] + i);
    prefetch<1>(block.next->neighbours[5]->primitives[level][primitive::lab_density] + i);
    const int row = i - i % block_shape[0];
    const V x = x_indices<V>(i);
    V sum = (x == V{} ? splat<V>(beyond[0][row + last_x]) : load<V>(own + i - 1)) +
            (x == splat<V>(last_x) ? splat<V>(beyond[1][row]) : load<V>(own + i + 1));
    for (int axis = 1; axis < 3; ++axis) {
      const int stride = block_stride[axis];
      const int last = block_shape[axis] - 1;
      const int at = i / stride % block_shape[axis];
      sum += load<V>(at > 0 ? own + i - stride : beyond[2 * axis] + i + last * stride) +
             load<V>(at < last ? own + i + stride : beyond[2 * axis + 1] + i - last * stride);
    }
    const V lab_density = load<V>(own + i);
    const V density = load<V>(fields[primitive::density] + i);
    const V energy = load<V>(fields[primitive::energy] + i);
    const V tiny = splat<V>(1e-18);
    const V inverse =
        splat<V>(1) / (simd::max(energy, tiny) * simd::max(simd::abs(lab_density), tiny));
    const V strength = scheme::bounded_density_ratio(density, simd::abs(density) * inverse);
    store(fields[primitive::total_ratio] + i,
          load<V>(fields[primitive::uniform_ratio] + i) -
              dispersion * strength * (sum - splat<V>(6) * lab_density));
  }
}

template <class V>
[[gnu::flatten]] CellSums sum(const Block<Lane<V>>& block) {
  Conserved<V> totals{};
  std::array<V, max_moment + 1> powers{};
  for (int i = 0; i < block_cells; i += lanes<V>) {
    for (int f = 0; f < conserved::count; ++f) prefetch<1>(block.next->conserved[f] + i);
    const int octant = i / (2 * block_stride[1]) % 2 * 2 + i / (2 * block_stride[2]) * 4;
    const V weight = x_indices<V>(i) < splat<V>(block_shape[0] / 2.0)
                         ? splat<V>(block.covered[octant] ? 0 : 1)
                         : splat<V>(block.covered[octant + 1] ? 0 : 1);
    for (int f = 0; f < conserved::count; ++f) {
      totals[f] += weight * load<V>(block.conserved[f] + i);
    }
    const V density = load<V>(block.conserved[conserved::baryons] + i);
    V power = weight * density;
    for (V& total : powers) {
      total += power;
      power *= density;
    }
  }
  CellSums sums;
  for (int f = 0; f < conserved::count; ++f) sums.conserved[f] = simd::sum(totals[f]);
  for (int n = 0; n <= max_moment; ++n) sums.powers[n] = simd::sum(powers[n]);
  return sums;
}

template <class V>
[[gnu::flatten]] void deposit(const Footprint* footprints, int count,
                              BlockFields<Lane<V>, conserved::count>& fields) {
  for (int z = 0; z < block_shape[2]; ++z) {
    for (int x = 0; x < block_shape[0]; x += lanes<V>) {
      Conserved<V> rows[block_shape[1]]{};
      for (const Footprint* next = footprints; next != footprints + count; ++next) {
        const V plane = load<V>(next->weights[0] + x) * splat<V>(next->weights[2][z]);
        for (int y = 0; y < block_shape[1]; ++y) {
          const V weight = plane * splat<V>(next->weights[1][y]);
          for (int f = 0; f < conserved::count; ++f) {
            rows[y][f] += weight * splat<V>(next->amounts[f]);
          }
        }
      }
      for (int y = 0; y < block_shape[1]; ++y) {
        for (int f = 0; f < conserved::count; ++f) {
          store(fields[f] + z * block_stride[2] + y * block_stride[1] + x, rows[y][f]);
        }
      }
    }
  }
}

template <class V>
Kernels<Lane<V>> all() {
  Kernels<Lane<V>> kernels{recover<V>, predict<V>, correct<V>, add_gradient_pressure<V>,
                           sum<V>,     nullptr};
  // Particles are always smeared in single precision.
  if constexpr (lanes<V> > 1) kernels.deposit = deposit<V>;
  return kernels;
}

}  // namespace spinodal::block_kernels
