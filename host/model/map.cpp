#include "cutcp/map.hpp"

#include <cstdlib>
#include <new>
#include <stdexcept>
#include <utility>

#include "cutcp/error.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

std::shared_ptr<std::byte> allocate_zeros(const Lattice& lattice, Precision precision) {
  lattice.validate();
  const std::size_t bytes = lattice.points() * value_size(precision);
  require_host_memory(static_cast<double>(bytes), "the map");
  // calloc leaves the pages untouched until they are written.
  void* memory = std::calloc(bytes, 1);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<std::byte*>(memory), std::free};
}

}  // namespace

Slab Slab::view(const Lattice& lattice, PlaneRange planes, Precision precision, const void* data) {
  const std::size_t size = lattice.plane_points() * planes.count;
  if (precision == Precision::float32) {
    return {planes, std::span(static_cast<const float*>(data), size)};
  }
  return {planes, std::span(static_cast<const double*>(data), size)};
}

std::span<const std::byte> Slab::bytes() const {
  return std::visit([](auto span) { return std::as_bytes(span); }, values);
}

Map::Map(const Lattice& lattice, Precision precision)
    : Map(lattice, precision, allocate_zeros(lattice, precision)) {}

Map::Map(const Lattice& lattice, Precision precision, std::shared_ptr<std::byte> storage)
    : lattice_(lattice), precision_(precision), storage_(std::move(storage)) {}

double Map::at(int i, int j, int k) const {
  if (i < 0 || i >= lattice_.counts[0] || j < 0 || j >= lattice_.counts[1]) {
    throw std::out_of_range("the point is outside the lattice");
  }
  const std::size_t index = std::int64_t{j} * lattice_.counts[0] + i;
  return std::visit([&](auto plane) -> double { return plane[index]; }, slab({k, 1}).values);
}

template <class Real>
std::span<const Real> Map::values() const {
  const Values all = slab().values;
  if (const auto* span = std::get_if<std::span<const Real>>(&all)) return *span;
  throw InputError("the map holds values of the other precision");
}

template <class Real>
std::span<Real> Map::values() {
  return {reinterpret_cast<Real*>(storage_.get()), std::as_const(*this).values<Real>().size()};
}

template std::span<float> Map::values<float>();
template std::span<double> Map::values<double>();
template std::span<const float> Map::values<float>() const;
template std::span<const double> Map::values<double>() const;

Slab Map::slab(PlaneRange planes) const {
  if (planes.first < 0 || planes.count < 0 || planes.count > lattice_.counts[2] - planes.first) {
    throw std::out_of_range("the planes are outside the lattice");
  }
  const std::size_t offset = lattice_.plane_points() * planes.first * value_size(precision_);
  return Slab::view(lattice_, planes, precision_, storage_.get() + offset);
}

std::span<std::byte> Map::bytes(PlaneRange planes) {
  const std::span<const std::byte> view = slab(planes).bytes();
  return {const_cast<std::byte*>(view.data()), view.size()};
}

}  // namespace cutcp
