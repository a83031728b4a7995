#include "initial/cascade.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "common/constants.hpp"
#include "initial/agenda.hpp"
#include "initial/kinematics.hpp"
#include "initial/nucleus.hpp"
#include "initial/reactions.hpp"
#include "initial/world_lines.hpp"

namespace spinodal {
namespace {

using namespace initial;

/// The families of nucleons that have not collided. Each reaction starts a later one.
constexpr int projectile_family = 0, target_family = 1;

/// Two hadrons collide if π d² < σ. This turns σ in mb into d².
constexpr double distance_squared_per_millibarn = millibarn / std::numbers::pi;

/// Enough for a central collision of heavy nuclei.
constexpr std::size_t typical_tracks = 12000;

/// A hadron from the interaction that made it to the one that ends it.
struct Track {
  Hadron hadron;
  WorldLine line;
  double formed_at = 0;

  [[nodiscard]] bool is_spectator() const { return line.family <= target_family; }
  [[nodiscard]] double share_at(double time) const {
    return time < formed_at ? hadron.unformed_share : 1;
  }
};

/// Where two hadrons are when they interact.
struct Site {
  Site(const Track& a, const Track& b, double time) : places{a.line.at(time), b.line.at(time)} {
    const double part = b.hadron.momentum.t / (a.hadron.momentum.t + b.hadron.momentum.t);
    centre = places[0] + (places[1] - places[0]) * part;
  }

  std::array<FourVector, 2> places;
  FourVector centre;
};

Kind kind_of(const Species& species) {
  if (species.pdgcode == proton_code) return Kind::proton;
  if (species.pdgcode == neutron_code) return Kind::neutron;
  return species.charges.baryon_number == 0 ? Kind::meson : Kind::other_baryon;
}

/// One event. It jumps from one interaction to the next, with no time step.
class Transport {
 public:
  Transport(const HadronTable& hadrons, const Reactions& reactions, double stop, Random& random)
      : hadrons_(hadrons), reactions_(reactions), stop_(stop), random_(random), agenda_(stop) {
    tracks_.reserve(typical_tracks);
  }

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
    const auto is_open = [&](const Appointment& a) { return alive_[a.first] && alive_[a.second]; };
    while (const auto appointment = agenda_.next(is_open)) {
      const auto [time, first, second, distance_squared] = *appointment;
      if (first == second) {
        decay(first, time);
      } else if (touch(tracks_[first], tracks_[second], time, distance_squared)) {
        collide(first, second, time);
      }
    }
  }

  [[nodiscard]] Particles particles() const {
    std::vector<Track> survivors;
    for (std::size_t id = 0; id < tracks_.size(); ++id) {
      if (alive_[id]) survivors.push_back(tracks_[id]);
    }
    // A remnant is still bound, so its nucleons get its velocity in place of their Fermi motion.
    std::array<FourVector, 2> remnant_momentum;
    std::array<double, 2> remnant_mass{};
    for (const Track& track : survivors) {
      if (!track.is_spectator()) continue;
      remnant_momentum[track.line.family] += track.hadron.momentum;
      remnant_mass[track.line.family] += species(track.hadron).mass;
    }
    Particles particles;
    for (const Track& track : survivors) {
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
    Track track{.hadron = hadron,
                .line = {.kind = kind_of(species(hadron)),
                         .origin = position - velocity * position.t,
                         .velocity = velocity,
                         .end = stop_,
                         .family = family},
                .formed_at = position.t + gamma * hadron.formation_time};
    if (const double width = reactions_.resonances().width(hadron.species, hadron.mass);
        width > 0) {
      const double lifetime = -std::log(random_.uniform()) * gamma * hbar_c / width;
      track.line.end = std::min(track.formed_at + lifetime, stop_);
      if (track.line.end < stop_) agenda_.add({static_cast<float>(track.line.end), id, id, 0});
    }
    for (const auto& [other, time, distance_squared] : lines_.encounters(track.line, position.t)) {
      agenda_.add({time, id, other, distance_squared});
    }
    lines_.add(id, track.line, hadron.momentum);
    tracks_.push_back(track);
    alive_.push_back(true);
  }

  [[nodiscard]] bool touch(const Track& a, const Track& b, double time,
                           double distance_squared) const {
    const double share = a.share_at(time) * b.share_at(time);
    return share > 0 &&
           distance_squared < share * reactions_.cross_sections(a.hadron, b.hadron).total() *
                                  distance_squared_per_millibarn;
  }

  void retire(int id) {
    alive_[id] = false;
    lines_.remove(id);
  }

  /// The first two products start where the incoming hadrons were. Any other, or a lone one,
  /// starts at their centre of energy.
  [[nodiscard]] FourVector birthplace(std::size_t product, const Site& site) const {
    return product < 2 && products_.size() > 1 ? site.places[product] : site.centre;
  }

  bool pauli_blocked(std::array<int, 2> incoming, const Site& site) {
    for (std::size_t i = 0; i < products_.size(); ++i) {
      const Hadron& product = products_[i];
      const Kind kind = kind_of(species(product));
      if (kind != Kind::proton && kind != Kind::neutron) continue;
      const double occupancy =
          lines_.occupancy(kind, birthplace(i, site), product.momentum, incoming);
      if (random_.uniform() < occupancy) return true;
    }
    return false;
  }

  void launch_products(const Site& site, int family) {
    for (std::size_t i = 0; i < products_.size(); ++i) {
      Hadron& product = products_[i];
      const FourVector place = birthplace(i, site);
      if (species(product).charges.baryon_number == 1 && species(product).is_broad()) {
        product.surrounding_density = lines_.baryon_density(place, product.momentum / product.mass);
      }
      launch(product, place, product.momentum / product.momentum.t, family);
    }
  }

  void collide(int first, int second, double time) {
    const Site site(tracks_[first], tracks_[second], time);
    if (!reactions_.collide(tracks_[first].hadron, tracks_[second].hadron, products_, random_) ||
        pauli_blocked({first, second}, site)) {
      return;
    }
    retire(first);
    retire(second);
    launch_products(site, ++last_family_);
  }

  void decay(int id, double time) {
    const Track& parent = tracks_[id];
    const Site site(parent, parent, time);
    const bool decayed =
        reactions_.decay(parent.hadron, products_, random_) && !pauli_blocked({id, id}, site);
    if (!decayed) {
      // It lives on as a new track, with a new lifetime.
      products_.assign({parent.hadron});
      products_[0].formation_time = 0;
    }
    retire(id);
    launch_products(site, decayed ? ++last_family_ : parent.line.family);
  }

  const HadronTable& hadrons_;
  const Reactions& reactions_;
  const double stop_;
  Random& random_;
  std::vector<Track> tracks_;
  std::vector<bool> alive_;
  WorldLines lines_{max_baryon_cross_section * distance_squared_per_millibarn,
                    max_meson_cross_section * distance_squared_per_millibarn};
  Agenda agenda_;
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
