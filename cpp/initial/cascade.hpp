#pragma once

#include <memory>

#include "common/random.hpp"
#include "hadrons/hadron_table.hpp"
#include "initial/collision.hpp"

namespace spinodal {

namespace initial {
class Reactions;
}

/// Follows two nuclei through their hadrons' collisions and decays, until the fluid starts.
///
/// Construction tabulates the cross sections. After that, any number of threads may call run().
///
///     const Cascade cascade(hadrons);
///     const InitialState state = cascade.run(Collision{.elab = 3.5}, random);
class Cascade {
 public:
  /// The table must outlive the cascade.
  explicit Cascade(const HadronTable& hadrons);

  /// All hadrons at collision.start_time(). The projectile passes at x = +b/2.
  ///
  /// The spectators of a nucleus are on their mass shell, and share its remnant's velocity.
  [[nodiscard]] InitialState run(const Collision& collision, Random& random) const;

 private:
  const HadronTable& hadrons_;
  std::shared_ptr<const initial::Reactions> reactions_;
};

}  // namespace spinodal
