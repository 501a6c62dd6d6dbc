// NumPy's arrays, on their way into the library and out of it.
#pragma once

#include <algorithm>
#include <utility>

#include "calls.hpp"

namespace cutcp::python {

// These take any strides, and float32 or float64; Integers takes int32 or int64. Converting them
// in Python would take a single thread as long as a GPU's solve.
using Vectors = nb::ndarray<nb::ro, nb::shape<-1, 3>, nb::device::cpu>;
using Numbers = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;
using Integers = Numbers;
// In Fortran's order, array[ix, iy, iz] has x fastest, as a Map does.
using MapValues = nb::ndarray<nb::ndim<3>, nb::f_contig, nb::device::cpu>;
using ArrayOut = nb::ndarray<nb::numpy>;

/// Reads an array whose elements are of either type.
template <class Narrow, class Wide>
class Elements {
 public:
  template <class Array>
  explicit Elements(const Array& array)
      : data_(array.data()),
        is_narrow_(array.dtype() == nb::dtype<Narrow>()),
        row_stride_(array.stride(0)),
        column_stride_(array.ndim() > 1 ? array.stride(1) : 0) {
    if (!is_narrow_ && array.dtype() != nb::dtype<Wide>()) {
      throw InputError("an array has the wrong type of elements");
    }
  }

  Wide at(std::size_t row, int column = 0) const {
    const std::int64_t index =
        static_cast<std::int64_t>(row) * row_stride_ + column * column_stride_;
    return is_narrow_ ? static_cast<const Narrow*>(data_)[index]
                      : static_cast<const Wide*>(data_)[index];
  }
  std::array<Wide, 3> row(std::size_t n) const { return {at(n, 0), at(n, 1), at(n, 2)}; }

 private:
  const void* data_;
  bool is_narrow_;
  std::int64_t row_stride_;
  std::int64_t column_stride_;
};

using Reals = Elements<float, double>;

/// Sets items[n] to item_at(n), on all cores and in the memory that `items` has. Another Python
/// thread may change an array after its check, so the library gets only such copies.
template <class Item, class ItemAt>
void assign(std::vector<Item>& items, std::size_t count, const ItemAt& item_at) {
  items.resize(count);
  on_all_cores(count, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) items[n] = item_at(n);
  });
}

inline void assign(std::vector<Vec3>& points, const Vectors& vectors) {
  assign(points, vectors.shape(0),
         [reals = Reals(vectors)](std::size_t n) { return reals.row(n); });
}

inline void assign(std::vector<std::int32_t>& numbers, const Integers& integers, const char* name) {
  const Elements<std::int32_t, std::int64_t> elements(integers);
  assign(numbers, integers.size(), [&](std::size_t n) {
    const std::int64_t number = elements.at(n);
    if (std::in_range<std::int32_t>(number)) return static_cast<std::int32_t>(number);
    throw InputError(std::string(name) + " must hold whole numbers of 32 bits");
  });
}

template <class Owner>
nb::capsule keep(Owner owner) {
  return {new Owner(std::move(owner)),
          [](void* kept) noexcept { delete static_cast<Owner*>(kept); }};
}

template <class Element>
ArrayOut to_array(std::vector<Element> values) {
  const std::array<std::size_t, 2> shape{values.size(), 3};
  void* data = values.data();
  const std::size_t axes = std::is_same_v<Element, Vec3> ? 2 : 1;
  return {data, axes, shape.data(), keep(std::move(values)), nullptr, nb::dtype<double>()};
}

inline ArrayOut to_array(Map map) {
  const auto [nx, ny, nz] = map.lattice().counts;
  const auto type =
      map.precision() == Precision::float32 ? nb::dtype<float>() : nb::dtype<double>();
  void* data = map.bytes(map.lattice().planes()).data();
  return {data,
          {std::size_t(nx), std::size_t(ny), std::size_t(nz)},
          keep(own(std::move(map))),
          {1, nx, std::int64_t{nx} * ny},
          type};
}

/// A map that borrows the array's memory.
inline Map map_on(const MapValues& values, const Lattice& lattice) {
  const bool single = values.dtype() == nb::dtype<float>();
  if ((!single && values.dtype() != nb::dtype<double>()) ||
      !std::equal(lattice.counts.begin(), lattice.counts.end(), values.shape_ptr())) {
    throw InputError("the map's values must be float32 or float64, one for each point");
  }
  return {lattice,
          single ? Precision::float32 : Precision::float64,
          {static_cast<std::byte*>(values.data()), [](std::byte*) {}}};
}

}  // namespace cutcp::python
