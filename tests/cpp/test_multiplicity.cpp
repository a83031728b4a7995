#include <cmath>
#include <map>

#include "check.hpp"
#include "sampler/multiplicity.hpp"

using namespace spinodal;

// Six kinds of hadron are few enough to list every outcome with its Poisson weight.
int main() {
  test::Checker check;
  const std::vector<double> means{1.5, 2.5, 0.8, 1.1, 0.3, 0.4};
  const std::vector<Charges> charges{{1, 1, 0},  {1, 0, 0}, {0, 1, 0},
                                     {0, -1, 0}, {0, 1, 1}, {1, 0, -1}};
  const Charges total{3, 2, 0};

  constexpr int most = 9;
  std::map<std::vector<std::int64_t>, double> weights;
  double norm = 0;
  for (int code = 0; code < std::pow(most, means.size()); ++code) {
    std::vector<std::int64_t> counts;
    Charges sum;
    double weight = 1;
    for (std::size_t g = 0, rest = code; g < means.size(); ++g, rest /= most) {
      const int count = counts.emplace_back(rest % most);
      sum += charges[g] * count;
      weight *= std::pow(means[g], count) / std::tgamma(count + 1);
    }
    if (sum == total) norm += weights[counts] = weight;
  }

  constexpr int draws = 100'000;
  Random random(Hash().add(1));
  std::map<std::vector<std::int64_t>, int> seen;
  for (int i = 0; i < draws; ++i) {
    ++seen[draw_counts(means, charges, total, Conservation::all, random)];
  }
  for (const auto& entry : seen) check.that(weights.contains(entry.first), "the totals are exact");
  for (const auto& [counts, weight] : weights) {
    const double expected = draws * weight / norm;
    check.near(seen[counts], expected, 4 * std::sqrt(expected + 1), "each outcome has its weight");
  }
  return check.exit_code();
}
