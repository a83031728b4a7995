#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace spinodal {

/// Throws std::invalid_argument, whose message is the parts in a row.
[[noreturn]] void refuse(const auto&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

/// A point of a free energy, for a message.
inline std::string place(double temperature, double density) {
  std::ostringstream text;
  text << "T = " << 1000 * temperature << " MeV and n = " << density << " fm^-3";
  return text.str();
}

}  // namespace spinodal
