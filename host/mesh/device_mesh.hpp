// The smooth part on one device: the host's side of kernels/mesh.cl. The mesh is computed once a
// solve, on a queue of its own, and each slab's queue then adds its share to the near part.
#pragma once

#include <map>
#include <mutex>

#include "mesh/mesh_input.hpp"
#include "opencl/context.hpp"
#include "opencl/launch.hpp"

namespace cutcp {

/// The bytes of scratch that DeviceMesh::add_to needs for each plane.
std::size_t row_bytes(const MeshLayout& layout, const Lattice& lattice, Precision precision);

class DeviceMesh {
 public:
  DeviceMesh(opencl::Context& context, const opencl::ProgramSource& source, Precision precision);

  /// The input is free again once this returns.
  void upload(const MeshInput& input, const Lattice& lattice);
  /// Queues the whole mesh.
  void start();
  void finish() const;
  /// Since the last upload.
  const opencl::CommandLog& log() const { return log_; }

  /// A slab that holds the near part, and infinity at its excluded points.
  struct Slab {
    PlaneRange planes;
    const cl::Buffer& potential;
    const cl::Buffer& rows;
    double excluded_value;
  };
  /// Queues the addition of the smooth part, and returns its launches. Any thread may call it.
  std::vector<cl::Event> add_to(const Slab& slab, const cl::CommandQueue& queue);

 private:
  struct Kernel {
    cl::Kernel kernel;
    opencl::WorkGroup group;
  };

  template <class... Arguments>
  cl::Event launch(const cl::CommandQueue& queue, const char* name, std::size_t items,
                   const Arguments&... arguments);
  void reserve(const MeshSizes& sizes);
  void write(const cl::Buffer& buffer, std::span<const std::byte> bytes);
  void convolve();
  template <class Real>
  std::vector<cl::Event> interpolate(const Slab& slab, const cl::CommandQueue& queue);

  opencl::Context& context_;
  Precision precision_;
  cl::CommandQueue queue_;
  std::map<std::string, Kernel> kernels_;
  opencl::CommandLog log_;
  std::mutex mutex_;                // guards the kernels' arguments and the readers
  std::vector<cl::Event> readers_;  // the launches that read the last mesh

  MeshLayout layout_;
  Lattice lattice_;
  double level_ = 0;
  std::size_t charged_atoms_ = 0;
  std::shared_ptr<const Reals> uploaded_matrices_, uploaded_spectrum_;
  MeshSizes sizes_;
  cl::Buffer first_atom_, atoms_, weights_, matrices_, spectrum_, points_, waves_;
};

}  // namespace cutcp
