#include <set>

#include "check.hpp"
#include "common/random.hpp"
#include "initial/agenda.hpp"

using namespace spinodal;
using namespace spinodal::initial;

int main() {
  test::Checker check;
  Random random(Hash().add(1));
  constexpr double stop = 10;
  Agenda agenda(stop);
  std::multiset<float> open_times;
  const auto is_open = [](const Appointment& appointment) { return appointment.first == 1; };
  const auto add = [&](double time) {
    const Appointment appointment{static_cast<float>(time), static_cast<int>(random() % 2), 0, 0};
    agenda.add(appointment);
    if (is_open(appointment)) open_times.insert(appointment.time);
  };

  for (int i = 0; i < 3000; ++i) add(random.uniform(0, stop));
  for (int i = 0; i < 10; ++i) add(stop);
  bool in_order = true;
  while (const auto next = agenda.next(is_open)) {
    in_order = in_order && !open_times.empty() && next->time == *open_times.begin();
    if (!in_order) break;
    open_times.erase(open_times.begin());
    // Many of these fall into the slot that has already begun.
    add(std::min(next->time + 0.02 * random.uniform(), stop));
  }
  check.that(in_order, "appointments come in the order of a sorted set");
  check.that(open_times.empty(), "none that is open gets lost");
  return check.exit_code();
}
