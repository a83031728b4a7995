#include "event/eos_setting.hpp"

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "eos/refusal.hpp"
#include "event/setting_rules.hpp"

namespace spinodal {
namespace {

/// After a path, it asks for the partner too.
constexpr std::string_view with_partner = "+maxwell";

bool is_built_in(const std::string& name) { return name == "spinodal" || name == "maxwell"; }

bool is_path(const std::string& entry) { return entry.find_first_of("./") != std::string::npos; }

/// Absolute paths by name, since a worker may start in another folder.
using Tables = std::map<std::string, std::string>;

std::string add_table(Tables& tables, const char* key, const std::string& path) {
  std::string name = table_name(path);
  const std::string absolute = std::filesystem::absolute(path);
  if (is_built_in(name) || tables.try_emplace(name, absolute).first->second != absolute) {
    refuse(key, " = \"", path, "\" is not allowed: the name ", name, " is taken. Rename the file");
  }
  return name;
}

/// The names that an entry of `eos` stands for.
std::vector<std::string> names_in(std::string entry, Tables& tables) {
  const bool paired = rules::lower_case(entry).ends_with(with_partner);
  if (paired) entry.resize(entry.size() - with_partner.size());
  const std::string name =
      is_path(entry) ? add_table(tables, "eos", entry) : rules::lower_case(entry);
  if (paired) return {name, partner_name(name)};
  return {name};
}

}  // namespace

void resolve_eos(Settings& settings) {
  Tables tables;
  std::vector<std::string> names;
  for (const std::string& entry : settings.eos) {
    for (const std::string& name : names_in(entry, tables)) {
      if (std::ranges::count(names, name) > 0) refuse("eos lists ", name, " twice");
      names.push_back(name);
    }
  }
  Tables listed;
  for (const std::string& path : settings.eos_tables) add_table(listed, "eos_tables", path);
  tables.merge(listed);

  std::vector<std::string> of_tables;
  settings.eos_tables.clear();
  for (const auto& [name, path] : tables) {
    of_tables.insert(of_tables.end(), {name, partner_name(name)});
    settings.eos_tables.push_back(path);
  }
  for (const std::string& name : names) {
    if (is_built_in(name) || std::ranges::count(of_tables, name) > 0) continue;
    refuse("eos = \"", name,
           "\" is not allowed: it takes spinodal, maxwell, or a table's path with a dot or a slash "
           "in it");
  }
  settings.eos = names.empty() ? of_tables : names;
}

std::map<std::string, EquationOfState> load_eos(const Settings& settings) {
  const auto is_wanted = [&](const std::string& name) {
    return std::ranges::count(settings.eos, name) > 0;
  };
  std::map<std::string, EquationOfState> loaded;
  for (const std::string& name : settings.eos) {
    if (is_built_in(name)) loaded.emplace(name, EquationOfState::named(name));
  }
  for (const std::string& path : settings.eos_tables) {
    const std::string name = table_name(path);
    const std::string partner = partner_name(name);
    if (!is_wanted(name) && !is_wanted(partner)) continue;
    EquationOfState own = EquationOfState::from_file(path);
    if (is_wanted(partner)) loaded.emplace(partner, own.maxwell());
    if (is_wanted(name)) loaded.emplace(name, std::move(own));
  }
  return loaded;
}

}  // namespace spinodal
