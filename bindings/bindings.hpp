#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>
#include <vector>

#include "common/particle.hpp"

namespace spinodal::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

using ReleaseGil = py::call_guard<py::gil_scoped_release>;

template <class T>
Array<T> to_array(const std::vector<T>& values) {
  return Array<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

/// Hands the memory over instead of copying it.
template <class T>
Array<T> to_array(std::vector<T>&& values) {
  auto* const owned = new std::vector<T>(std::move(values));
  const py::capsule owner(owned, [](void* memory) { delete static_cast<std::vector<T>*>(memory); });
  return Array<T>(static_cast<py::ssize_t>(owned->size()), owned->data(), owner);
}

template <class T>
std::span<const T> to_span(const Array<T>& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

inline py::tuple to_tuple(const Charges& charges) {
  return py::make_tuple(charges.baryon_number, charges.charge, charges.strangeness);
}

auto without_gil(auto&& work) {
  const py::gil_scoped_release released;
  return work();
}

/// Lets Ctrl-C through while the GIL is released.
inline void check_signals() {
  const py::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void bind_eos(py::module_& module);
void bind_event(py::module_& module);
void bind_features(py::module_& module);
void bind_fluid(py::module_& module);
void bind_surface(py::module_& module);
void bind_hadrons(py::module_& module);
void bind_initial(py::module_& module);
void bind_sampler(py::module_& module);
void bind_settings(py::module_& module);

}  // namespace spinodal::bindings
