#pragma once

#include <map>
#include <string>

#include "eos/equation_of_state.hpp"
#include "event/settings.hpp"

namespace spinodal {

/// Leaves only names in `eos`, and moves its paths to `eos_tables`. It opens no file. Throws
/// std::invalid_argument for a name that is unknown or would stand for two things.
void resolve_eos(Settings& settings);

/// Each equation of state of resolved settings, by its name. Each table is read once.
std::map<std::string, EquationOfState> load_eos(const Settings& settings);

}  // namespace spinodal
