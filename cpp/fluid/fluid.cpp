#include "fluid/fluid.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "common/memory.hpp"
#include "initial/collision.hpp"

namespace spinodal {
namespace {

void require(bool holds, const char* rule, const Index& cell) {
  if (holds) return;
  throw std::invalid_argument(std::string(rule) + ", but is not in cell [" +
                              std::to_string(cell[0]) + ", " + std::to_string(cell[1]) + ", " +
                              std::to_string(cell[2]) + "]");
}

}  // namespace

Fluid Fluid::from_fields(std::span<const double> fields, const Box& box, double spacing) {
  if (box.cells().empty() || fields.size() != conserved::count * box.cells().size()) {
    throw std::invalid_argument("the fields must fill a box of at least one cell");
  }
  require_grid_memory(blocks_of_cells(box.cells().grown(2)).size() * sizeof(Block<float>), spacing);

  Fluid fluid;
  fluid.box = box;
  fluid.lattice = Lattice::centred(box.shape, spacing);

  double baryons = 0;
  blocks_of_cells(box.cells()).for_each([&](const Index& position) {
    Patch& patch = fluid.patches.emplace_back(Patch{{}, position});
    const CellBox cells = cells_of_block(position);
    cells.overlap(box.cells()).for_each([&](const Index& cell) {
      const double* given = &fields[conserved::count * box.cells().offset(cell)];
      const FourVector velocity{1, given[2], given[3], given[4]};
      require(given[0] >= 0 && given[0] < 1e6, "the energy density must be from 0 to 1e6", cell);
      require(std::abs(given[1]) < 1e6, "the baryon density must be within ±1e6", cell);
      require(dot(velocity, velocity) > 0, "the speed must be below 1", cell);
      const double gamma = 1 / invariant_mass(velocity);
      for (int field = 0; field < conserved::count; ++field) {
        patch.fields[field][cells.offset(cell)] = given[field] * (field < 2 ? 1 : gamma);
      }
      baryons += gamma * given[1] * fluid.lattice.cell_volume();
    });
  });
  constexpr Nucleus lead;
  fluid.charges = {static_cast<int>(std::lround(baryons)),
                   static_cast<int>(std::lround(baryons * lead.charge / lead.mass_number)), 0};
  return fluid;
}

}  // namespace spinodal
