#include "fluid/grid.hpp"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "common/memory.hpp"
#include "common/parallel.hpp"

namespace spinodal {
namespace {

template <int face, class Real>
bool presses_on(const Block<Real>& block, Real threshold) {
  constexpr int stride = block_stride[face / 2];
  constexpr int period = stride * block_shape[face / 2];
  const Real* const layer = block.conserved[conserved::energy] + face % 2 * (period - stride);
  int above = 0;
  for (int start = 0; start < block_cells; start += period) {
    for (int i = 0; i < stride; ++i) above += layer[start + i] > threshold ? 1 : 0;
  }
  return above > 0;
}

template <class Real>
void copy_block(const Block<Real>& block, Frame& frame) {
  const std::size_t row = frame.cells.length(0);
  const std::size_t plane = row * frame.cells.length(1);
  const CellBox cells = cells_of_block(block.position);
  const CellBox shared = cells.overlap(frame.cells);
  const Index length{shared.length(0), shared.length(1), shared.length(2)};
  float* first = frame[0] + frame.cells.offset(shared.low);
  for (const int field : frame.fields) {
    const Real* const source = (field < frame_fields::first_conserved
                                    ? block.primitives[0][field]
                                    : block.conserved[field - frame_fields::first_conserved]) +
                               cells.offset(shared.low);
    for (int z = 0; z < length[2]; ++z) {
      for (int y = 0; y < length[1]; ++y) {
        const Real* const from = source + y * block_stride[1] + z * block_stride[2];
        float* const to = first + y * row + z * plane;
        // A whole row has a length that the compiler knows.
        if (length[0] == block_shape[0]) {
          for (int x = 0; x < block_shape[0]; ++x) to[x] = from[x];
        } else {
          std::copy_n(from, length[0], to);
        }
      }
    }
    first += frame.cells.size();
  }
}

}  // namespace

template <class Real>
Grid<Real>::Grid(const Lattice& lattice, int threads)
    : lattice_(lattice), threads_(threads), vacuum_(allocate()) {}

// The system clears a page when it is first touched. That is slow enough to share among threads.
template <class Real>
void Grid<Real>::add_chunks() {
  const std::size_t known = chunks_.size();
  const std::size_t count = threads_ == 1 ? 1 : std::min<std::size_t>(known / 4 + 1, 4 * threads_);
  require_grid_memory(1.0 * (known + count) * huge_page_bytes, lattice_.spacing,
                      "the growing grid");
  for (std::size_t k = 0; k < count; ++k) {
    void* const chunk = chunks_.emplace_back(allocate_huge_pages(huge_page_bytes)).get();
    for (std::size_t i = huge_page_bytes / sizeof(Block<Real>); i-- > 0;) {
      spare_.push_back(static_cast<Block<Real>*>(chunk) + i);
    }
  }
  parallel_for(count, threads_, 1,
               [&](std::size_t k) { *static_cast<char*>(chunks_[known + k].get()) = 0; });
}

template <class Real>
Block<Real>* Grid<Real>::allocate() {
  if (spare_.empty()) add_chunks();
  auto* const block = new (spare_.back()) Block<Real>;
  spare_.pop_back();
  return block;
}

template <class Real>
Block<Real>* Grid<Real>::find(const Index& position) const {
  const auto found = by_position_.find(key_of(position));
  return found == by_position_.end() ? nullptr : found->second;
}

template <class Real>
Block<Real>& Grid<Real>::at(const Index& position) {
  Block<Real>* block = find(position);
  if (block == nullptr) {
    block = by_position_[key_of(position)] = blocks_.emplace_back(allocate());
    block->position = position;
    block->neighbours.fill(vacuum_);
  }
  return *block;
}

template <class Real>
void Grid<Real>::set_role(Block<Real>& block, BlockRole role) {
  const bool was_awake = block.role != BlockRole::dormant;
  const bool awake = role != BlockRole::dormant;
  if (role == BlockRole::evolved && block.role != role) unlisted_.push_back(&block);
  list_is_stale_ |= (role == BlockRole::evolved) != (block.role == BlockRole::evolved);
  block.role = role;
  for (int face = 0; awake != was_awake && face < 6; ++face) {
    Block<Real>* const other = find(across(block.position, face));
    if (other == nullptr || other->role == BlockRole::dormant) continue;
    const int opposite = face % 2 == 0 ? face + 1 : face - 1;
    block.neighbours[face] = awake ? other : vacuum_;
    other->neighbours[opposite] = awake ? &block : vacuum_;
    block.open[face] = other->open[opposite] = awake;
  }
}

template <class Real>
void Grid<Real>::remove_dormant() {
  list_evolved();
  std::erase_if(blocks_, [&](Block<Real>* block) {
    if (block->role != BlockRole::dormant) return false;
    by_position_.erase(key_of(block->position));
    spare_.push_back(block);
    return true;
  });
}

template <class Real>
void Grid<Real>::list_evolved() {
  if (!std::exchange(list_is_stale_, false)) return;
  const auto place = [](const Block<Real>* block) {
    const auto [x, y, z] = block->position;
    return Index{z, y, x};
  };
  std::ranges::sort(unlisted_, {}, place);
  std::vector<Block<Real>*> candidates;
  std::ranges::merge(evolved_, unlisted_, std::back_inserter(candidates), {}, place, place);
  unlisted_.clear();
  evolved_.clear();
  for (Block<Real>* block : candidates) {
    block->next = block;
    if (block->role != BlockRole::evolved) continue;
    if (!evolved_.empty()) evolved_.back()->next = block;
    if (evolved_.empty() || evolved_.back() != block) evolved_.push_back(block);
  }
}

template <class Real>
void Grid<Real>::grow(double threshold) {
  constexpr std::array pressed{presses_on<0, Real>, presses_on<1, Real>, presses_on<2, Real>,
                               presses_on<3, Real>, presses_on<4, Real>, presses_on<5, Real>};
  for (const Block<Real>* block : evolved_) {
    for (int face = 0; face < 6; ++face) {
      if (!block->open[face] && pressed[face](*block, threshold)) {
        set_role(at(across(block->position, face)), BlockRole::evolved);
      }
    }
  }
  list_evolved();
}

template <class Real>
void Grid<Real>::copy_to(Frame& frame) const {
  std::vector<const Block<Real>*> found;
  blocks_of_cells(frame.cells).for_each([&](const Index& position) {
    const Block<Real>* const block = find(position);
    if (block != nullptr && block->role != BlockRole::ghost) found.push_back(block);
  });
  parallel_for(found.size(), threads_, 16, [&](std::size_t i) { copy_block(*found[i], frame); });
}

template class Grid<float>;
template class Grid<double>;

}  // namespace spinodal
