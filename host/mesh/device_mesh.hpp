// A mesh on one device: the host's side of spread.cl, convolve.cl and interpolate.cl. The first two
// steps run once a solve, on a queue of their own. Other queues then interpolate.
#pragma once

#include <mutex>

#include "mesh/mesh_plan.hpp"

namespace cutcp {

/// The bytes of scratch that DeviceMesh::add_to_slab needs for each plane: of the mesh, and of
/// rows.
struct PlaneScratch {
  std::size_t plane = 0;
  std::size_t rows = 0;

  PlaneScratch() = default;
  PlaneScratch(const MeshLayout& layout, const Lattice& lattice, Precision precision);
};

/// Mirrors MeshPoint in kernels/interpolate.cl.
template <class Real>
struct MeshPoint {
  std::array<Real, 3> fractions;
  cl_uint corner;

  /// Fills in one for each position.
  static void find(const MeshLayout& layout, std::span<const Vec3> positions, MeshPoint* points) {
    const cl_uint row = layout.axes[0].target(), rows = layout.axes[1].target();
    const MeshPlacing target = layout.target_placing();
    MeshPlaces places;
    for (std::size_t first = 0; first < positions.size(); first += MeshPlaces::most) {
      find_places(target, positions.subspan(first), places);
      const auto& [x, y, z] = places.interval;
      for (std::size_t n = 0; n < std::min(positions.size() - first, MeshPlaces::most); ++n) {
        MeshPoint& point = points[first + n];
        for (int axis = 0; axis < 3; ++axis)
          point.fractions[axis] = static_cast<Real>(places.fraction[axis][n]);
        point.corner = (z[n] * rows + y[n]) * row + x[n];
      }
    }
  }
};

class DeviceMesh {
 public:
  explicit DeviceMesh(ComputeDevice& device);

  /// The compiler options of the program "mesh".
  static std::string defines(const Device& device, bool in_groups, Instructions instructions,
                             Window window);

  /// Builds the program for this window now, rather than in the upload that needs it.
  void build_for(Window window);

  /// Its log has the commands since the last upload.
  CommandQueue& queue() { return queue_; }
  std::size_t reserved_bytes() const;

  /// The plan must stay as it is until queue().wait_for_uploads(), and fit the room. Atoms that
  /// the device will have `sorted` take the place of the plan's.
  void upload(const MeshPlan& plan, MemoryLimits room, SortedAtoms* sorted = nullptr);
  /// Queues filling the mesh with NaN, so that nothing is left of the last solve.
  void poison();
  /// Queues the first two steps. A large mesh reports its progress.
  void spread_and_convolve(const Callbacks& callbacks = {});

  struct Slab {
    const Lattice& lattice;
    PlaneRange planes;
    const cl::Buffer& potential;
    bool has_near_part;  ///< with infinity at its excluded points; else it holds nothing yet
    double excluded_value;
    DeviceArray& plane_scratch;
    DeviceArray& row_scratch;
  };
  /// Queues storing `count` PointValues in the slab. Any thread may call it.
  void set_points(const Slab& slab, const cl::Buffer& points, std::size_t count,
                  CommandQueue& queue);
  /// Queues the addition of the smooth part. Any thread may call it.
  void add_to_slab(const Slab& slab, CommandQueue& queue);
  /// Queues, in the mesh's own queue, the values at MeshPoints: the derivatives along the mesh's
  /// axes, and the potential without the plan's level.
  void interpolate_points(const cl::Buffer& points, std::size_t count, const cl::Buffer& values);

 private:
  opencl::WorkItems for_rows(std::size_t rows) const;
  void spread();
  void add_strays();
  void convolve(const Callbacks& callbacks);

  ComputeDevice& device_;
  bool in_groups_;
  std::optional<Window> window_;
  DeviceKernel spread_, transform_, make_spectrum_, scale_, add_strays_, set_points_;
  DeviceKernel along_z_, along_y_, along_x_, turned_, at_points_;
  std::mutex mutex_;                // guards the interpolating kernels' arguments, and the readers
  std::vector<cl::Event> readers_;  // the launches that read the last mesh

  MeshLayout layout_;
  double level_ = 0;
  bool is_large_ = false;
  std::size_t atom_count_ = 0;
  std::size_t stray_count_ = 0;
  double stray_screening_ = 0;
  std::vector<double> spectrum_constants_;
  bool spectrum_is_made_ = false;
  DeviceTable matrices_{device_}, radial_table_{device_}, axis_table_{device_}, strays_{device_};
  SortedAtoms uploaded_{device_};
  SortedAtoms* atoms_ = &uploaded_;
  DeviceArray spectrum_{device_}, points_{device_}, waves_{device_};
  CommandQueue queue_{device_};  // last, so that it ends first
};

}  // namespace cutcp
