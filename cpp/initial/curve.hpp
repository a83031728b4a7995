#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace spinodal::initial {

/// A function tabulated at equal steps and joined by straight lines. It is constant past its ends.
///
///     Curve sine(0, 3.2, 0.01, [](double x) { return std::sin(x); });
class Curve {
 public:
  /// Zero everywhere.
  Curve() = default;

  /// The nodes include both ends, and are at most `step` apart. `function` sees them in order.
  Curve(double low, double high, double step, auto&& function)
      : low_(low), last_(std::max(1.0, std::ceil((high - low) / step))) {
    per_step_ = last_ / (high - low);
    values_.clear();
    for (int i = 0; i <= last_; ++i) values_.push_back(function(low + i / per_step_));
    // A look-up at the last node reads one value further.
    values_.push_back(values_.back());
  }

  double operator()(double x) const {
    const double place = std::clamp((x - low_) * per_step_, 0.0, last_);
    const int i = static_cast<int>(place);
    return values_[i] + (place - i) * (values_[i + 1] - values_[i]);
  }

 private:
  double low_ = 0, last_ = 0, per_step_ = 0;
  std::vector<float> values_{0, 0};
};

}  // namespace spinodal::initial
