// An array in the device's precision, which the host fills from doubles.
#pragma once

#include <cstring>
#include <vector>

#include "cutcp/map.hpp"

namespace cutcp {

class Reals {
 public:
  explicit Reals(Precision precision, std::size_t count = 0) : precision_(precision) {
    resize(count);
  }

  void resize(std::size_t count) { bytes_.resize(count * value_size(precision_)); }
  std::span<const std::byte> bytes() const { return bytes_; }

  void set(std::size_t index, double value) {
    if (precision_ == Precision::float32) {
      store(index, static_cast<float>(value));
    } else {
      store(index, value);
    }
  }

 private:
  template <class Real>
  void store(std::size_t index, Real value) {
    std::memcpy(&bytes_[index * sizeof value], &value, sizeof value);
  }

  Precision precision_;
  std::vector<std::byte> bytes_;
};

}  // namespace cutcp
