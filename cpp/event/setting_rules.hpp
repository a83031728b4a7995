#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <concepts>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "initial/collision.hpp"

// A rule says which JSON values a setting takes. `read` returns false for any other, `allowed`
// puts the rule into words, and `write` gives back a value that `read` takes.
namespace spinodal::rules {

using Json = nlohmann::ordered_json;

inline std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

struct Plain {
  static Json write(const auto& value) { return value; }
};

template <class T>
struct Range : Plain {
  T low, high;
  std::string unit;

  Range(T from, T to, std::string in = "") : low(from), high(to), unit(std::move(in)) {}

  bool read(const Json& given, T& value) const {
    if (!given.is_number()) return false;
    const double number = given;
    if (!(number >= low && number <= high)) return false;
    if (std::integral<T> && number != std::floor(number)) return false;
    value = given;
    return true;
  }
  [[nodiscard]] std::string allowed() const {
    std::ostringstream text;
    text << (std::integral<T> ? "an integer" : "a number") << " from " << low << " to " << high
         << (unit.empty() ? "" : " ") << unit;
    return text.str();
  }
};

struct Choice : Plain {
  std::vector<std::string> names;

  explicit Choice(std::vector<std::string> among) : names(std::move(among)) {}

  bool read(const Json& given, std::string& value) const {
    if (!given.is_string()) return false;
    value = lower_case(given);
    return std::ranges::find(names, value) != names.end();
  }
  [[nodiscard]] std::string allowed() const {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : " or ") + name;
    return text;
  }
};

/// One line of text, whose case is kept.
struct Text : Plain {
  std::string meaning;
  std::size_t min_size;

  explicit Text(std::string in_words, std::size_t at_least = 1)
      : meaning(std::move(in_words)), min_size(at_least) {}

  bool read(const Json& given, std::string& value) const {
    if (!given.is_string()) return false;
    value = given;
    return value.size() >= min_size &&
           std::ranges::none_of(value, [](unsigned char c) { return c < ' '; });
  }
  [[nodiscard]] std::string allowed() const { return meaning; }
};

/// One of some names, or else the path of a file, which is not opened.
struct ChoiceOrPath : Plain {
  Choice choice;
  Text path;

  ChoiceOrPath(std::vector<std::string> among, std::string in_words)
      : choice(std::move(among)), path(std::move(in_words)) {}

  bool read(const Json& given, std::string& value) const {
    return choice.read(given, value) || path.read(given, value);
  }
  [[nodiscard]] std::string allowed() const { return choice.allowed() + " or " + path.allowed(); }
};

/// A list without repeats. One value stands for a list of one.
template <class Rule>
struct ListOf : Plain {
  Rule item;
  std::size_t min_size;

  explicit ListOf(Rule rule, std::size_t at_least = 1)
      : item(std::move(rule)), min_size(at_least) {}

  template <class T>
  bool read(const Json& given, std::vector<T>& values) const {
    values.clear();
    for (const Json& entry : given.is_array() ? given : Json::array({given})) {
      T value{};
      if (!item.read(entry, value) || std::ranges::count(values, value) > 0) return false;
      values.push_back(value);
    }
    return values.size() >= min_size;
  }
  [[nodiscard]] std::string allowed() const {
    return item.allowed() + ", or a list of these without repeats";
  }
};

/// [low, high]. One number stands for both ends.
struct Interval : Plain {
  Range<double> end;

  explicit Interval(Range<double> rule) : end(std::move(rule)) {}

  bool read(const Json& given, std::array<double, 2>& value) const {
    const Json ends = given.is_array() ? given : Json::array({given, given});
    return ends.size() == 2 && end.read(ends[0], value[0]) && end.read(ends[1], value[1]) &&
           value[0] <= value[1];
  }
  [[nodiscard]] std::string allowed() const {
    return end.allowed() + ", or a range [low, high] of these";
  }
};

/// [A, Z], or the symbol of a nucleus that experiments use.
struct Nuclide {
  static constexpr int max_mass_number = 300;
  static constexpr auto named = std::to_array<std::pair<const char*, Nucleus>>(
      {{"He", {4, 2}},    {"Be", {9, 4}},    {"C", {12, 6}},    {"O", {16, 8}},
       {"Al", {27, 13}},  {"Ar", {40, 18}},  {"Ca", {40, 20}},  {"Sc", {45, 21}},
       {"Ni", {58, 28}},  {"Cu", {63, 29}},  {"Zr", {96, 40}},  {"Ru", {96, 44}},
       {"Ag", {107, 47}}, {"In", {115, 49}}, {"Xe", {129, 54}}, {"W", {184, 74}},
       {"Au", {197, 79}}, {"Pb", {208, 82}}, {"Bi", {209, 83}}, {"U", {238, 92}}});

  static bool read(const Json& given, Nucleus& value) {
    if (given.is_string()) {
      const auto* found = std::ranges::find(named, lower_case(given),
                                            [](const auto& row) { return lower_case(row.first); });
      if (found != named.end()) value = found->second;
      return found != named.end();
    }
    return given.is_array() && given.size() == 2 &&
           Range(1, max_mass_number).read(given[0], value.mass_number) &&
           Range(0, value.mass_number).read(given[1], value.charge);
  }
  static std::string allowed() {
    std::string text = "[A, Z] with A from 1 to " + std::to_string(max_mass_number) +
                       " and Z from 0 to A, or one of";
    for (const auto& row : named) text += std::string(" ") + row.first;
    return text;
  }
  static Json write(const Nucleus& value) { return {value.mass_number, value.charge}; }
};

}  // namespace spinodal::rules
