#pragma once

#include <cstdlib>
#include <memory>
#include <unordered_map>
#include <vector>

#include "fluid/block.hpp"
#include "fluid/frame.hpp"

namespace spinodal {

/// An unbounded lattice of which only the blocks in use exist. A block never moves in memory.
template <class Real>
class Grid {
 public:
  Grid(const Lattice& lattice, int threads);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  /// For any work on the grid.
  [[nodiscard]] int threads() const { return threads_; }
  /// In the order of their creation.
  [[nodiscard]] const std::vector<Block<Real>*>& blocks() const { return blocks_; }
  /// As of the last call of list_evolved.
  [[nodiscard]] const std::vector<Block<Real>*>& evolved() const { return evolved_; }

  /// Null if there is no block at the position.
  [[nodiscard]] Block<Real>* find(const Index& position) const;
  /// The block at a position. A new one is empty and dormant.
  Block<Real>& at(const Index& position);
  /// A face is open between any two blocks that are not dormant.
  void set_role(Block<Real>& block, BlockRole role);
  /// Gives the memory of every dormant block to the next new ones.
  void remove_dormant();
  /// Lists the evolved blocks by position, so that neighbours find each other in the cache.
  void list_evolved();

  /// Evolves the block behind each closed face where a cell holds more T⁰⁰ than `threshold`.
  void grow(double threshold);

  /// Overwrites the part of the frame that the grid's own cells cover.
  void copy_to(Frame& frame) const;

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  void add_chunks();
  Block<Real>* allocate();

  Lattice lattice_;
  int threads_;
  std::vector<std::unique_ptr<void, Free>> chunks_;
  std::vector<void*> spare_;
  const Block<Real>* vacuum_;
  std::unordered_map<std::uint64_t, Block<Real>*> by_position_;
  std::vector<Block<Real>*> blocks_, evolved_;
  /// The blocks that have become evolved since the last list.
  std::vector<Block<Real>*> unlisted_;
  bool list_is_stale_ = false;
};

}  // namespace spinodal
