#pragma once

#include <optional>
#include <span>

#include "common/memory.hpp"
#include "common/particle.hpp"
#include "fluid/block.hpp"
#include "fluid/parameters.hpp"

namespace spinodal {

/// A fluid that fills a fixed box, from cell (0, 0, 0).
struct Box {
  Index shape;
  /// Otherwise matter flows out through the walls, and is counted.
  bool periodic;

  [[nodiscard]] CellBox cells() const { return {{0, 0, 0}, shape}; }
};

/// The state from which an evolution starts. It belongs to no equation of state.
struct Fluid {
  struct Patch {
    BlockFields<float, conserved::count> fields;
    Index position;
  };

  Lattice lattice;
  /// Without a box, the fluid is surrounded by vacuum and its grid follows it.
  std::optional<Box> box;
  /// Each covers one block. A box holds (ε, ρ, uⁱ), and any other fluid (T⁰⁰, N⁰, T⁰ⁱ).
  HugeVector<Patch> patches;
  /// What the hadrons from this fluid must add up to.
  Charges charges;
  Particles spectators;

  /// Smears the participants and sets the spectators aside. Time starts again from zero.
  static Fluid from_particles(std::span<const Particle> particles,
                              const SmearingParameters& parameters);

  /// `fields` holds ε, ρ and the three velocities for each cell of the box, with x running
  /// fastest. The box is centred on the origin, and its baryons have lead's share of protons.
  static Fluid from_fields(std::span<const double> fields, const Box& box, double spacing);
};

}  // namespace spinodal
