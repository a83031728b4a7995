#pragma once

#include <cmath>
#include <iostream>
#include <string_view>

namespace spinodal::test {

/// Prints every failed expectation of one test program, whose main returns exit_code().
class Checker {
 public:
  void that(bool holds, std::string_view what) {
    if (holds) return;
    ++failures_;
    std::cerr << "FAILED: " << what << '\n';
  }

  void near(double actual, double expected, double tolerance, std::string_view what) {
    const bool holds = std::abs(actual - expected) <= tolerance;
    that(holds, what);
    if (!holds) std::cerr << "  " << actual << " is not " << expected << " ± " << tolerance << '\n';
  }

  [[nodiscard]] int exit_code() const { return failures_ == 0 ? 0 : 1; }

 private:
  int failures_ = 0;
};

}  // namespace spinodal::test
