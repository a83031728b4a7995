#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

namespace spinodal::initial {

/// Two hadrons passing each other, or one decaying, in which case `second` equals `first`.
struct Appointment {
  float time;
  int first, second;
  float distance_squared;

  bool operator>(const Appointment& other) const { return time > other.time; }
};

/// Appointments in order of time, from 0 to a stop time.
///
/// Most lapse before they are due, because one of their hadrons has interacted. So they wait
/// unsorted in slots of time, and only those still open when their slot begins are sorted.
class Agenda {
 public:
  explicit Agenda(double stop) : slots_per_time_(slot_count / stop) { newest_.fill(none); }

  void add(const Appointment& appointment) {
    const int slot = std::min(static_cast<int>(appointment.time * slots_per_time_), slot_count - 1);
    if (slot <= current_) {
      due_.push(appointment);
      return;
    }
    if (spare_ == none) {
      spare_ = static_cast<int>(waiting_.size());
      waiting_.emplace_back();
    }
    waiting_[spare_].appointment = appointment;
    relink(spare_, newest_[slot]);
  }

  /// Removes and returns the earliest appointment for which is_open holds. One that has lapsed
  /// must never open again.
  std::optional<Appointment> next(auto&& is_open) {
    while (true) {
      while (!due_.empty()) {
        const Appointment earliest = due_.top();
        due_.pop();
        if (is_open(earliest)) return earliest;
      }
      if (current_ + 1 == slot_count) return std::nullopt;
      for (int& head = newest_[++current_]; head != none; relink(head, spare_)) {
        if (is_open(waiting_[head].appointment)) due_.push(waiting_[head].appointment);
      }
    }
  }

 private:
  static constexpr int slot_count = 1024, none = -1;

  struct Entry {
    Appointment appointment;
    int older = none;
  };

  /// Moves the first entry of one list to the front of another.
  void relink(int& from, int& to) {
    const int entry = from;
    from = waiting_[entry].older;
    waiting_[entry].older = to;
    to = entry;
  }

  double slots_per_time_;
  int current_ = -1;
  /// Each slot is a linked list in `waiting_`, and so are the entries free for reuse.
  int spare_ = none;
  std::array<int, slot_count> newest_{};
  std::vector<Entry> waiting_;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> due_;
};

}  // namespace spinodal::initial
