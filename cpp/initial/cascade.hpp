#pragma once

#include "common/random.hpp"
#include "hadrons/hadron_table.hpp"
#include "initial/collision.hpp"

namespace spinodal {

class Cascade {
 public:
  /// The table must outlive the cascade.
  explicit Cascade(const HadronTable& hadrons);

  [[nodiscard]] InitialState run(const Collision& collision, Random& random) const;
};

}  // namespace spinodal
