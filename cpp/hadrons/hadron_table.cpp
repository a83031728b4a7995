#include "hadrons/hadron_table.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "hadrons_json.hpp"

namespace spinodal {

double Species::line_shape(double at_mass) const {
  if (at_mass <= min_mass || at_mass > max_mass) return 0;
  const double running = at_mass * width * std::sqrt((at_mass - min_mass) / (mass - min_mass));
  const double offset = at_mass * at_mass - mass * mass;
  return at_mass * running / (offset * offset + running * running);
}

HadronTable::HadronTable() {
  const auto rows = nlohmann::json::parse(hadrons_json).at("species");
  for (const auto& row : rows) {
    index_[row.at("pdgcode")] = static_cast<int>(species_.size());
    species_.push_back({.name = row.at("name"),
                        .pdgcode = row.at("pdgcode"),
                        .charges = {row.at("B"), row.at("Q"), row.at("S")},
                        .degeneracy = row.at("degeneracy"),
                        .multiplet_size = row.at("multiplet_size"),
                        .mass = row.at("mass"),
                        .width = row.at("width"),
                        .min_mass = row.at("min_mass"),
                        .max_mass = row.at("max_mass"),
                        .channels = {}});
  }
  for (const auto& row : rows) {
    for (const auto& entry : row.at("channels")) {
      Channel channel{.ratio = entry.at(0), .products = {}};
      for (const std::int32_t code : entry.at(1)) {
        channel.products.push_back(index(code));
        channel.threshold += find(code).min_mass;
      }
      species_[index(row.at("pdgcode"))].channels.push_back(std::move(channel));
    }
  }
}

int HadronTable::index(std::int32_t pdgcode) const {
  const auto found = index_.find(pdgcode);
  if (found == index_.end()) {
    throw std::invalid_argument("PDG code " + std::to_string(pdgcode) +
                                " is not in the hadron table");
  }
  return found->second;
}

}  // namespace spinodal
