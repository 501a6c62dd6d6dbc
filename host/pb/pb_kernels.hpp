// The kernels of kernels/pb_*.cl on one device, in one queue, and the work on whole arrays.
#pragma once

#include <map>
#include <string_view>

#include "compute/device_array.hpp"
#include "pb/boxes.hpp"

namespace cutcp {

enum Colour : cl_int { red, black };

/// A kernel's argument that is a struct or a vector of reals.
struct Reals {
  std::vector<double> values;
};

/// A few values, each for a node of its own.
struct NodeValues {
  std::vector<cl_int> numbers;
  std::vector<double> values;
};

class PbKernels {
 public:
  explicit PbKernels(ComputeDevice& device);

  /// The compiler options of the program "pb".
  static std::string defines(bool in_vectors);

  ComputeDevice& device() { return device_; }
  CommandQueue& queue() { return queue_; }
  std::size_t bytes(const Nodes& nodes) const {
    return nodes.size * value_size(device_.precision());
  }
  /// Waits for all commands, and forgets them.
  void finish();

  /// Launches a kernel that streams through one colour.
  template <class... Arguments>
  void stream(const char* name, const Nodes& nodes, const Arguments&... arguments) {
    launch(name, colour_slots(nodes) / width_, nodes, arguments...);
  }
  /// Launches a kernel that takes rows, along x, of at most these counts.
  template <class... Arguments>
  void on_rows(const char* name, const int (&counts)[3], const Arguments&... arguments) {
    launch(name, std::size_t{1} * counts[1] * counts[2] * row_items_, arguments...);
  }
  /// Launches a kernel that may take long, and has a range for its first parameter.
  template <class... Arguments>
  void in_parts(const char* name, std::size_t items, double operations,
                const Arguments&... arguments) {
    queue_.launch_in_parts(with_arguments(name, 1, arguments...), {items}, operations);
  }

  /// An array keeps its size for a smaller box, unless that is far smaller.
  void reserve(DeviceArray& array, std::size_t bytes) {
    DeviceArray::reserve({{array, bytes}}, {64 * bytes, bytes}, queue_);
  }
  /// Sets each 32-bit word. The bytes are those of whole arrays.
  void fill(DeviceArray& array, std::size_t bytes, cl_uint word = 0);
  /// y = b y + a x, on the black nodes.
  void combine(const Nodes& nodes, DeviceArray& y, double b, DeviceArray& x, double a);
  /// The sum of the products over one colour, or over all nodes. It waits for the queue.
  double multiply(const Nodes& nodes, DeviceArray& x, DeviceArray& y,
                  std::optional<Colour> colour = {});
  /// Uploads values for add_held(), and waits for the queue.
  void hold(const NodeValues& values);
  void add_held(const Nodes& nodes, DeviceArray& array);

 private:
  template <class... Arguments>
  DeviceKernel& with_arguments(const char* name, cl_uint next, const Arguments&... arguments) {
    DeviceKernel& found = kernel(name);
    const auto set = [&]<class Argument>(const Argument& argument) {
      if constexpr (std::is_same_v<Argument, Reals>) {
        set_reals(found.kernel, next++, argument.values, device_.precision());
      } else {
        opencl::set_arguments(found.kernel, next++, argument);
      }
    };
    (set(arguments), ...);
    return found;
  }
  template <class... Arguments>
  void launch(const char* name, std::size_t items, const Arguments&... arguments) {
    queue_.launch(with_arguments(name, 0, arguments...), {items}, 0);
  }
  DeviceKernel& kernel(const char* name);

  ComputeDevice& device_;
  int width_;
  int row_items_;
  std::map<std::string_view, DeviceKernel> kernels_;
  DeviceArray parts_{device_}, numbers_{device_}, values_{device_};
  int held_ = 0;
  TransferBuffer parts_on_host_{device_.host_pool()};
  CommandQueue queue_{device_};  // last, so that it ends first
};

}  // namespace cutcp
