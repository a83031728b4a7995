#include <algorithm>
#include <csignal>
#include <iostream>
#include <stdexcept>

#include "event/simulator.hpp"
#include "executable/options.hpp"
#include "executable/raw_folder.hpp"

namespace {

using namespace spinodal;
using namespace spinodal::executable;

volatile std::sig_atomic_t stop_signal = 0;

struct Stopped : std::exception {};

/// Returns the exit code.
int generate(const Options& options) {
  const Settings& settings = options.settings;
  require_memory(settings, 1);
  const Simulator simulator(settings);
  RawFolder folder(options.out, settings, simulator.eos_checksums());

  std::int64_t done = 0;
  std::int64_t failed = 0;
  for (const double elab : settings.elab) {
    for (std::int64_t i = 0; i < options.event_count() && stop_signal == 0; ++i) {
      const std::int64_t event = options.event(i);
      if (folder.holds(elab, event)) continue;
      RawWriter& file = folder.file_for(elab, event);
      std::string state;
      EventSink sink = raw_sink(state);
      sink.on_step = [] {
        if (stop_signal != 0) throw Stopped();
      };
      try {
        simulator.run(simulator.initial_state(elab, event), elab, event, options.threads, sink);
      } catch (const Stopped&) {
        break;
      } catch (const std::exception& error) {
        std::cerr << "event " << event << " at " << elab << " A GeV failed: " << error.what()
                  << '\n';
        folder.add_failure(elab, event, error.what());
        ++failed;
        continue;
      }
      file.add(event, state);
      ++done;
    }
  }
  std::cout << "Initial states added to " << options.out.string() << ": " << done
            << ". Failed: " << failed << ".\n";
  if (stop_signal != 0) return 128 + stop_signal;
  return failed > 0 ? 1 : 0;
}

}  // namespace

int main(int count, char** words) {
  const std::span arguments(words + 1, count - 1);
  if (std::ranges::any_of(arguments, [](std::string_view word) { return word == "--help"; })) {
    std::cout << usage;
    return 0;
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) { stop_signal = caught; });
  }
  // A limit on the size of files then gives an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return generate(parse_options(arguments));
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}
