#include "surface/surface.hpp"

namespace spinodal {

double Surface::baryon_number() const {
  double total = 0;
  for (const SurfaceElement& element : elements) total += element.baryon_number();
  return total;
}

double Surface::energy() const {
  double total = 0;
  for (const SurfaceElement& element : elements) total += element.energy;
  return total;
}

}  // namespace spinodal
