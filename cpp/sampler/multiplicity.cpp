#include "sampler/multiplicity.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace spinodal {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// Stands in for a mean of zero, whose logarithm is needed.
constexpr double least_mean = 1e-200;

/// Multiplies each mean by exp(x·q), with x such that the expected charges are the total. Every
/// allowed outcome gains the same factor, so this changes nothing but the number of tries.
void centre_on(const Vector3d& total, std::span<const Vector3d> charges,
               std::vector<double>& means) {
  for (int iteration = 0; iteration < 100; ++iteration) {
    Vector3d missing = total;
    Matrix3d covariance = 1e-3 * Matrix3d::Identity();
    for (std::size_t g = 0; g < means.size(); ++g) {
      missing -= means[g] * charges[g];
      covariance += means[g] * charges[g] * charges[g].transpose();
    }
    Vector3d step = covariance.inverse() * missing;
    if (step.dot(missing) < 0.01) return;
    step /= std::max(2 * step.cwiseAbs().maxCoeff(), 1.0);
    for (std::size_t g = 0; g < means.size(); ++g) means[g] *= std::exp(step.dot(charges[g]));
  }
}

/// Groups whose counts can make up any remainder of the conserved charges.
struct Basis {
  std::vector<int> groups;
  /// Turns that remainder into their counts.
  Matrix3d inverse = Matrix3d::Identity();
};

/// The most abundant groups whose charges span the integers.
Basis choose_basis(std::span<const double> means, std::span<const Vector3d> charges,
                   Conservation conservation) {
  if (conservation == Conservation::none) return {};
  std::vector<int> order(means.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int g) { return std::pair(means[g], g); });
  for (auto third = order.begin(); third != order.end(); ++third) {
    if (conservation == Conservation::baryon_number && std::abs(charges[*third][0]) == 1) {
      return {{*third}, charges[*third][0] * Matrix3d::Identity()};
    }
    for (auto second = order.begin(); second != third; ++second) {
      for (auto first = order.begin(); first != second; ++first) {
        Matrix3d columns;
        columns << charges[*first], charges[*second], charges[*third];
        if (std::abs(columns.determinant()) == 1) {
          return {{*first, *second, *third}, columns.inverse()};
        }
      }
    }
  }
  throw std::invalid_argument("the hadrons cannot carry every charge");
}

/// The logarithm of a Poisson probability over that of the most likely count.
double log_relative_probability(double count, double mean) {
  const double mode = std::floor(mean);
  return (count - mode) * std::log(mean) - std::lgamma(count + 1) + std::lgamma(mode + 1);
}

}  // namespace

std::vector<std::int64_t> draw_counts(std::span<const double> means,
                                      std::span<const Charges> charges, const Charges& total,
                                      Conservation conservation, Random& random) {
  const auto conserved = [&](const Charges& q) -> Vector3d {
    if (conservation == Conservation::all) {
      return Vector3d(q.baryon_number, q.charge, q.strangeness);
    }
    return Vector3d(conservation == Conservation::none ? 0 : q.baryon_number, 0, 0);
  };
  std::vector<Vector3d> carried;
  std::vector<double> centred;
  for (std::size_t g = 0; g < means.size(); ++g) {
    carried.push_back(conserved(charges[g]));
    centred.push_back(std::max(means[g], least_mean));
  }
  centre_on(conserved(total), carried, centred);
  const Basis basis = choose_basis(centred, carried, conservation);

  std::vector<std::poisson_distribution<std::int64_t>> poisson(centred.begin(), centred.end());
  std::vector<std::int64_t> counts(means.size());
  for (int attempt = 0; attempt < 100'000; ++attempt) {
    Vector3d remainder = conserved(total);
    for (std::size_t g = 0; g < counts.size(); ++g) {
      if (std::ranges::count(basis.groups, g) > 0) continue;
      counts[g] = poisson[g](random);
      remainder -= counts[g] * carried[g];
    }
    const Vector3d needed = basis.inverse * remainder;
    if (needed.minCoeff() < 0) continue;
    double log_probability = 0;
    for (std::size_t k = 0; k < basis.groups.size(); ++k) {
      counts[basis.groups[k]] = std::llround(needed[k]);
      log_probability += log_relative_probability(needed[k], centred[basis.groups[k]]);
    }
    if (std::log(random.uniform()) < log_probability) return counts;
  }
  throw std::invalid_argument("the surface cannot emit its baryon number, charge and strangeness");
}

}  // namespace spinodal
