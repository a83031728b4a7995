#include "check.hpp"
#include "common/random.hpp"
#include "fluid/frame.hpp"

using namespace spinodal;

int main() {
  test::Checker check;
  const CellBox cells{{-6, 2, -2}, {8, 6, 0}};
  Frame coarse({0.4, {}}, parent_cells(cells).grown(1), frame_fields::baryons);
  Frame fine({0.2, {}}, cells, frame_fields::baryons);

  const auto ramp = [](const Lattice& lattice, const Index& cell) {
    return 9 + lattice.centre(0, cell[0]) - 2 * lattice.centre(1, cell[1]) +
           3 * lattice.centre(2, cell[2]);
  };
  coarse.cells.for_each([&](const Index& cell) {
    coarse[0][coarse.cells.offset(cell)] = ramp(coarse.lattice, cell);
  });
  refine(coarse, fine);
  cells.for_each([&](const Index& cell) {
    check.near(fine[0][cells.offset(cell)], ramp(fine.lattice, cell), 1e-5, "a ramp is exact");
  });

  Random random(Hash().add(1));
  for (float& value : coarse.values) value = std::pow(random.uniform(), 12);
  refine(coarse, fine);
  parent_cells(cells).for_each([&](const Index& parent) {
    const Index low{2 * parent[0], 2 * parent[1], 2 * parent[2]};
    double mean = 0;
    CellBox{low, {low[0] + 2, low[1] + 2, low[2] + 2}}.for_each([&](const Index& cell) {
      check.that(fine[0][cells.offset(cell)] >= 0, "a rough density stays positive");
      mean += fine[0][cells.offset(cell)] / 8;
    });
    check.near(mean, coarse[0][coarse.cells.offset(parent)], 1e-6,
               "children average to their parent");
  });
  return check.exit_code();
}
