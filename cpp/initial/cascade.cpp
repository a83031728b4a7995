#include "initial/cascade.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>

#include "common/constants.hpp"
#include "initial/kinematics.hpp"
#include "initial/nucleus.hpp"
#include "initial/reactions.hpp"
#include "initial/world_lines.hpp"

namespace spinodal {
namespace {

using namespace initial;

/// The families of nucleons that have not collided. Each reaction starts a later one.
constexpr int projectile_family = 0, target_family = 1;
constexpr int nobody = -1;
/// Two hadrons collide if π d² < σ. This turns σ in mb into d².
constexpr double distance_squared_per_millibarn = millibarn / std::numbers::pi;

/// A hadron from the interaction that made it to the one that ends it.
struct Track {
  Hadron hadron;
  WorldLine line;
  double formed_at = 0;
  bool alive = true;

  [[nodiscard]] bool is_spectator() const { return line.family <= target_family; }
  [[nodiscard]] double share_at(double time) const {
    return time < formed_at ? hadron.unformed_share : 1;
  }
};

/// A collision, or a decay if `second` is nobody. It lapses when one of its tracks ends first.
struct Appointment {
  double time;
  int first, second;

  bool operator>(const Appointment& other) const { return time > other.time; }
};

/// One event. It jumps from one interaction to the next, with no time step.
class Transport {
 public:
  Transport(const HadronTable& hadrons, const Reactions& reactions, double stop, Random& random)
      : hadrons_(hadrons), reactions_(reactions), stop_(stop), random_(random) {}

  /// Until it is struck, a nucleon moves with its nucleus: free Fermi motion would dissolve that.
  void add_nucleus(const Nucleus& nucleus, const FourVector& beam, double x, int family) {
    const double start = std::copysign(nucleus.start_distance(), -beam.z);
    for (auto [hadron, position] : sample_nucleus(nucleus, hadrons_, random_)) {
      hadron.momentum = boost_from_rest(hadron.momentum, beam);
      position.x += x;
      position.z = (start + position.z) / beam.t;
      launch(hadron, position, beam / beam.t, family);
    }
  }

  void run() {
    while (!agenda_.empty()) {
      const auto [time, first, second] = agenda_.top();
      agenda_.pop();
      if (!tracks_[first].alive) continue;
      if (second == nobody) {
        decay(first, time);
      } else if (tracks_[second].alive) {
        collide(first, second, time);
      }
    }
  }

  [[nodiscard]] Particles particles() const {
    // A remnant is still bound, so its nucleons get its velocity in place of their Fermi motion.
    std::array<FourVector, 2> remnant_momentum;
    std::array<double, 2> remnant_mass{};
    for (const Track& track : tracks_) {
      if (!track.alive || !track.is_spectator()) continue;
      remnant_momentum[track.line.family] += track.hadron.momentum;
      remnant_mass[track.line.family] += species(track.hadron).mass;
    }
    Particles particles;
    for (const Track& track : tracks_) {
      if (!track.alive) continue;
      const Species& kind = species(track.hadron);
      Particle particle{track.line.at(stop_), track.hadron.momentum, kind.pdgcode, kind.charges,
                        track.is_spectator()};
      particle.position.t = stop_;
      if (particle.spectator) {
        const double part = kind.mass / remnant_mass[track.line.family];
        particle.momentum = on_shell(remnant_momentum[track.line.family] * part, kind.mass);
      }
      particles.push_back(particle);
    }
    return particles;
  }

 private:
  [[nodiscard]] const Species& species(const Hadron& hadron) const {
    return hadrons_.species()[hadron.species];
  }

  /// Starts a track, and schedules its decay and its collisions with the tracks that exist.
  void launch(const Hadron& hadron, const FourVector& position, const FourVector& velocity,
              int family) {
    const int id = static_cast<int>(tracks_.size());
    const double gamma = hadron.momentum.t / hadron.mass;
    const bool meson = species(hadron).charges.baryon_number == 0;
    const double limit = meson ? max_meson_cross_section : max_baryon_cross_section;
    Track track{.hadron = hadron,
                .line = {.origin = position - velocity * position.t,
                         .velocity = velocity,
                         .end = stop_,
                         .reach_squared = limit * distance_squared_per_millibarn,
                         .family = family},
                .formed_at = position.t + gamma * hadron.formation_time};
    if (const double width = reactions_.resonances().width(hadron.species, hadron.mass);
        width > 0) {
      const double lifetime = -std::log(random_.uniform()) * gamma * hbar_c / width;
      track.line.end = std::min(track.formed_at + lifetime, stop_);
      if (track.line.end < stop_) agenda_.push({track.line.end, id, nobody});
    }
    for (const auto& [other, time, distance_squared] : lines_.encounters(track.line, position.t)) {
      const Track& partner = tracks_[other];
      const double share = track.share_at(time) * partner.share_at(time);
      if (share == 0) continue;
      const double cross_section =
          share * reactions_.cross_sections(hadron, partner.hadron).total();
      if (distance_squared < cross_section * distance_squared_per_millibarn) {
        agenda_.push({std::min(time, stop_), id, other});
      }
    }
    lines_.add(id, track.line, hadron.species, hadron.momentum);
    tracks_.push_back(track);
  }

  void retire(int id) {
    tracks_[id].alive = false;
    lines_.remove(id);
  }

  /// The first two products start where the incoming hadrons were; any other, or a lone one,
  /// midway.
  [[nodiscard]] FourVector birthplace(std::size_t product,
                                      const std::array<FourVector, 2>& places) const {
    return product < 2 && products_.size() > 1 ? places[product] : (places[0] + places[1]) / 2;
  }

  bool pauli_blocked(std::array<int, 2> incoming, const std::array<FourVector, 2>& places) {
    for (std::size_t i = 0; i < products_.size(); ++i) {
      const Hadron& product = products_[i];
      const std::int32_t code = species(product).pdgcode;
      if (code != proton_code && code != neutron_code) continue;
      const double occupancy =
          lines_.occupancy(product.species, birthplace(i, places), product.momentum, incoming);
      if (random_.uniform() < occupancy) return true;
    }
    return false;
  }

  void launch_products(const std::array<FourVector, 2>& places, int family) {
    for (std::size_t i = 0; i < products_.size(); ++i) {
      const Hadron& product = products_[i];
      launch(product, birthplace(i, places), product.momentum / product.momentum.t, family);
    }
  }

  void collide(int first, int second, double time) {
    const std::array places{tracks_[first].line.at(time), tracks_[second].line.at(time)};
    if (!reactions_.collide(tracks_[first].hadron, tracks_[second].hadron, products_, random_) ||
        pauli_blocked({first, second}, places)) {
      return;
    }
    retire(first);
    retire(second);
    launch_products(places, ++last_family_);
  }

  void decay(int id, double time) {
    const Track& parent = tracks_[id];
    const std::array places{parent.line.at(time), parent.line.at(time)};
    const bool decayed =
        reactions_.decay(parent.hadron, products_, random_) && !pauli_blocked({id, nobody}, places);
    if (!decayed) {
      // It lives on as a new track, with a new lifetime.
      products_.assign({parent.hadron});
      products_[0].formation_time = 0;
    }
    retire(id);
    launch_products(places, decayed ? ++last_family_ : parent.line.family);
  }

  const HadronTable& hadrons_;
  const Reactions& reactions_;
  const double stop_;
  Random& random_;
  std::vector<Track> tracks_;
  WorldLines lines_;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
  int last_family_ = target_family;
  Hadrons products_;
};

}  // namespace

Cascade::Cascade(const HadronTable& hadrons)
    : hadrons_(hadrons), reactions_(std::make_shared<const Reactions>(hadrons)) {}

InitialState Cascade::run(const Collision& collision, Random& random) const {
  const double low = collision.min_impact;
  const double high = collision.max_impact;
  const double impact = std::clamp(std::sqrt(random.uniform(low * low, high * high)), low, high);
  const FourVector beam = collision.beam_velocity();
  Transport transport(hadrons_, *reactions_, collision.start_time(), random);
  transport.add_nucleus(collision.projectile, beam, impact / 2, projectile_family);
  transport.add_nucleus(collision.target, {beam.t, 0, 0, -beam.z}, -impact / 2, target_family);
  transport.run();
  return {transport.particles(), impact};
}

}  // namespace spinodal
