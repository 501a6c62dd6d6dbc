// Amber's trajectories, which are NetCDF files with these variables:
//
//   coordinates[frame][atom][3]   cell_lengths[frame][3]   cell_angles[frame][3]
//
// A restart file has one frame, and lacks that dimension.
#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "cutcp/internal/steps.hpp"
#include "cutcp/trajectory.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/bohr.hpp"
#include "formats/trajectory/netcdf_file.hpp"
#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {
namespace {

constexpr bool with_netcdf_library = CUTCP_WITH_NETCDF;

std::unique_ptr<NetcdfFile> open_netcdf(const std::filesystem::path& path) {
  const std::string magic(BinaryFile(path).bytes(4));
  if (magic.starts_with("CDF")) return open_classic_netcdf(path);
  if (magic != "\x89HDF") throw InputError("this is not a NetCDF file");
  if constexpr (with_netcdf_library) return open_hdf5_netcdf(path);
  throw InputError(
      "this NetCDF file is in HDF5's layout, which takes netCDF's library; build cutcp with that "
      "(libnetcdf-dev), or convert the file with `nccopy -k cdf5`");
}

// What turns a variable's values into Å or degrees. NaN for an unknown unit.
double factor_of(const NetcdfVariable& variable) {
  struct KnownUnit {
    std::string_view symbol;
    std::string_view stem;  // of its name, in either spelling and in the plural
    double factor;
  };
  constexpr auto known_units = std::to_array<KnownUnit>({{"", "degree", 1},
                                                         {"rad", "radian", 180 / std::numbers::pi},
                                                         {"A", "angstrom", 1},
                                                         {"a0", "bohr", angstroms_per_bohr},
                                                         {"pm", "picomet", 0.01},
                                                         {"nm", "nanomet", 10},
                                                         {"um", "micromet", 1e4},
                                                         {"cm", "centimet", 1e8},
                                                         {"m", "met", 1e10}});
  const std::string_view unit = trim(variable.unit.data());
  for (const auto& [symbol, stem, factor] : known_units) {
    if (same_word(unit, symbol) || starts_with_word(unit, stem)) return variable.scale * factor;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

class AmberFile : public TrajectoryFile {
 public:
  explicit AmberFile(const std::filesystem::path& path)
      : file_(open_netcdf(path)),
        coordinates_(find_coordinates()),
        lengths_(file_->find("cell_lengths")),
        angles_(file_->find("cell_angles")) {}

  std::optional<FrameHeader> next() override {
    if (frame_ + 1 >= frames()) return std::nullopt;
    ++frame_;
    if (!is_restart()) file_->require_frame(frame_);
    FrameHeader header{coordinates_.shape[is_restart() ? 0 : 1]};
    if (lengths_) {
      header.cell = StatedCell::from_parameters(read_triple("cell_lengths", lengths_),
                                                read_triple("cell_angles", angles_));
    }
    return header;
  }

  void read_positions(std::span<Atom> atoms) override {
    copy_positions(file_->read("coordinates", frame_, 3 * std::ssize(atoms)),
                   factor_of(coordinates_), atoms);
  }

  double progress() const override {
    return static_cast<double>(frame_ + 1) / static_cast<double>(frames());
  }

 private:
  bool is_restart() const { return coordinates_.rank == 2; }
  std::int64_t frames() const { return is_restart() ? 1 : coordinates_.shape[0]; }

  NetcdfVariable find_coordinates() {
    const std::optional<NetcdfVariable> found = file_->find("coordinates");
    if (!found) {
      throw InputError(
          file_->find("compressedpos")
              ? "the positions are in cpptraj's lossy form; write the file again without icompress"
              : "the file has no coordinates, so it is no Amber trajectory of positions");
    }
    if (found->rank < 2 || found->rank > 3 || found->shape[found->rank - 1] != 3) {
      throw InputError("the coordinates are not x, y and z for each frame and atom");
    }
    if (!std::isnormal(factor_of(*found))) {
      throw InputError(
          fmt::format("the coordinates are in units of {} '{}', which is no known length",
                      found->scale, safe_ascii(found->unit.data(), found->unit.size())));
    }
    return *found;
  }

  // NaN, which makes the cell a damaged one, unless the variable has three values for this frame.
  Vec3 read_triple(const std::string& name, const std::optional<NetcdfVariable>& variable) {
    if (variable && variable->rank == coordinates_.rank - 1 && variable->shape[0] > frame_ &&
        variable->shape[variable->rank - 1] == 3) {
      return vector_at(file_->read(name, frame_, 3), 0, factor_of(*variable));
    }
    return {std::numeric_limits<double>::quiet_NaN()};
  }

  std::unique_ptr<NetcdfFile> file_;
  NetcdfVariable coordinates_;
  std::optional<NetcdfVariable> lengths_;
  std::optional<NetcdfVariable> angles_;
  std::int64_t frame_ = -1;
};

}  // namespace

bool reads_netcdf4() {
  return with_netcdf_library;
}

std::unique_ptr<TrajectoryFile> open_amber(const std::filesystem::path& path,
                                           const WarningHandler&) {
  return std::make_unique<AmberFile>(path);
}

}  // namespace cutcp
