#include "surface/finder.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "common/parallel.hpp"
#include "surface/hypercube.hpp"

namespace spinodal {
namespace {

CellBox dense_box(const Frame& frame, float threshold) {
  CellBox box;
  const int length = frame.cells.length(0);
  frame.cells.for_each_row([&](const Index& row) {
    const float* const energy = frame[primitive::energy] + frame.cells.offset(row);
    int dense = 0;
    for (int i = 0; i < length; ++i) dense += energy[i] > threshold ? 1 : 0;
    if (dense == 0) return;
    int first = 0;
    int last = length - 1;
    while (energy[first] <= threshold) ++first;
    while (energy[last] <= threshold) --last;
    box = box.hull({{row[0] + first, row[1], row[2]}, {row[0] + last + 1, row[1] + 1, row[2] + 1}});
  });
  return box;
}

/// Widens a frame with vacuum until it covers the region.
void cover(Frame& frame, const CellBox& region) {
  const CellBox cells = frame.cells.hull(region);
  if (cells == frame.cells) return;
  Frame wider(frame.lattice, cells, frame.fields);
  wider.time = frame.time;
  for (std::size_t field = 0; field < frame.fields.size(); ++field) {
    frame.cells.for_each_row([&](const Index& row) {
      std::copy_n(frame[field] + frame.cells.offset(row), frame.cells.length(0),
                  wider[field] + cells.offset(row));
    });
  }
  frame = std::move(wider);
}

FourVector four_velocity(double x, double y, double z) {
  return {std::sqrt(1 + x * x + y * y + z * z), x, y, z};
}

}  // namespace

SurfaceFinder::SurfaceFinder(const Lattice& lattice, const FluidParameters& parameters, int threads)
    : spacing_(lattice.spacing),
      freeze_out_(parameters.freeze_out_energy_density),
      patch_size_(parameters.surface_patch),
      threads_(threads),
      slice_(lattice.spacing, parameters.surface_patch) {}

void SurfaceFinder::add_initial_slice(const Frame& part) {
  const Lattice& lattice = part.lattice;
  const auto size = static_cast<int>(std::lround(lattice.spacing / spacing_));
  std::size_t next = 0;
  part.cells.for_each([&](const Index& cell) {
    const auto value = [&, i = next++](int field) { return part[field][i]; };
    if (value(primitive::energy) > freeze_out_ || value(primitive::energy) == 0) return;
    slice_.add(
        {cell[0] * size, cell[1] * size, cell[2] * size},
        {.position = {0, lattice.centre(0, cell[0]), lattice.centre(1, cell[1]),
                      lattice.centre(2, cell[2])},
         .normal = {lattice.cell_volume(), 0, 0, 0},
         .velocity = four_velocity(value(primitive::velocity), value(primitive::velocity + 1),
                                   value(primitive::velocity + 2)),
         .energy_density = value(primitive::energy),
         .density = value(primitive::density),
         .pressure = value(primitive::energy) * value(primitive::total_ratio)});
  });
}

bool SurfaceFinder::add(Frame frame) {
  const CellBox dense = dense_box(frame, freeze_out_);
  if (dense.grown(1).overlap(frame.cells) != dense.grown(1)) return false;

  const CellBox region = dense.hull(previous_dense_).grown(1);
  if (frame.time > 0 && !region.empty()) {
    cover(previous_, region);
    cover(frame, region);
    cut_between(previous_, frame, region);
    surface_.end_time = frame.time;
  }
  if (frame.time == 0 || frame.time - patch_start_ > 0.999 * patch_size_) {
    flush();
    patch_start_ = frame.time;
  }
  previous_ = std::move(frame);
  previous_dense_ = dense;
  return true;
}

void SurfaceFinder::flush() {
  slice_.flush(surface_.elements);
  for (auto& slab : slabs_) slab.second.flush(surface_.elements);
}

void SurfaceFinder::cut_between(const Frame& early, const Frame& late, const CellBox& region) {
  const int depth = slice_.depth();
  std::vector<std::pair<CellBox, Merger*>> work;
  for (int slab = floor_divide(region.low[2], depth); slab * depth < region.high[2] - 1; ++slab) {
    const CellBox first_corners{
        {region.low[0], region.low[1], std::max(slab * depth, region.low[2])},
        {region.high[0] - 1, region.high[1] - 1, std::min((slab + 1) * depth, region.high[2] - 1)}};
    work.emplace_back(first_corners,
                      &slabs_.try_emplace(slab, spacing_, patch_size_).first->second);
  }
  parallel_for(work.size(), threads_, 1,
               [&](std::size_t i) { cut_slab(early, late, work[i].first, *work[i].second); });
}

void SurfaceFinder::cut_slab(const Frame& early, const Frame& late, const CellBox& first_corners,
                             Merger& merger) const {
  const int length = first_corners.length(0) + 1;
  // For each x along a row of space-time cells, how many of the eight corners there are dense.
  std::vector<int> dense_corners(length);
  first_corners.for_each_row([&](const Index& row) {
    const float* lines[8];
    for (int i = 0; i < 8; ++i) {
      const Frame& frame = i < 4 ? early : late;
      lines[i] = frame[primitive::energy] +
                 frame.cells.offset({row[0], row[1] + i % 2, row[2] + i / 2 % 2});
    }
    for (int x = 0; x < length; ++x) {
      int count = 0;
      for (const float* line : lines) count += line[x] > freeze_out_ ? 1 : 0;
      dense_corners[x] = count;
    }
    for (int x = 0; x + 1 < length; ++x) {
      if ((dense_corners[x] + dense_corners[x + 1]) % 16 != 0) {
        cut_cell(early, late, {row[0] + x, row[1], row[2]}, merger);
      }
    }
  });
}

void SurfaceFinder::cut_cell(const Frame& early, const Frame& late, const Index& cell,
                             Merger& merger) const {
  std::array<Corners, frame_fields::rest_frame.size()> corners;
  for (int half = 0; half < 2; ++half) {
    const Frame& frame = half == 0 ? early : late;
    const std::size_t row = frame.cells.length(0);
    const std::size_t plane = row * frame.cells.length(1);
    const float* first = frame[0] + frame.cells.offset(cell);
    for (Corners& values : corners) {
      for (int z = 0; z < 2; ++z) {
        const float* const at = first + z * plane;
        values[2 * half + z] = Quad{at[0], at[1], at[row], at[row + 1]};
      }
      first += frame.cells.size();
    }
  }
  Corners excess;
  for (int i = 0; i < 4; ++i) {
    excess[i] = corners[primitive::energy][i] - freeze_out_;
    // ε u and p are interpolated, not u and p/ε. Across a clump's wall the velocity jumps, but the
    // currents are continuous.
    for (int field = primitive::velocity; field <= primitive::total_ratio; ++field) {
      corners[field][i] *= corners[primitive::energy][i] / freeze_out_;
    }
  }
  const Cut cut(excess);
  const auto value = [&](int field) { return cut.interpolate(corners[field]); };

  const Lattice& lattice = early.lattice;
  const double duration = late.time - early.time;
  const double side = -duration * lattice.spacing * lattice.spacing;
  const auto place = [&](int axis) {
    return lattice.centre(axis, cell[axis] + cut.position()[axis]);
  };
  merger.add(cell,
             {.position = {early.time + duration * cut.position()[3], place(0), place(1), place(2)},
              .normal = {lattice.cell_volume() * cut.normal()[3], side * cut.normal()[0],
                         side * cut.normal()[1], side * cut.normal()[2]},
              .velocity = four_velocity(value(primitive::velocity), value(primitive::velocity + 1),
                                        value(primitive::velocity + 2)),
              .energy_density = freeze_out_,
              .density = value(primitive::density),
              .pressure = freeze_out_ * value(primitive::total_ratio)});
}

Surface SurfaceFinder::finish(const Charges& charges, const Particles& spectators) {
  flush();
  surface_.charges = charges;
  surface_.spectators = spectators;
  return std::move(surface_);
}

Surface find_surface(std::span<const float> energy_densities, const Lattice& lattice,
                     const Index& shape, double time_step, const FluidParameters& parameters) {
  const CellBox cells{{0, 0, 0}, shape};
  SurfaceFinder finder(lattice, parameters);
  for (std::size_t step = 0; step * cells.size() < energy_densities.size(); ++step) {
    Frame frame(lattice, cells, frame_fields::rest_frame);
    frame.time = step * time_step;
    std::copy_n(&energy_densities[step * cells.size()], cells.size(), frame[primitive::energy]);
    if (!finder.add(std::move(frame))) throw std::invalid_argument("dense matter touches a wall");
  }
  if (finder.is_open()) throw std::invalid_argument("dense matter is left at the last time");
  return finder.finish({}, {});
}

}  // namespace spinodal
