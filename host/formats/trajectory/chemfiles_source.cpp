// Binary trajectories, decoded by chemfiles.
//
// Its Trajectory class builds a new frame, with a named atom for each position, at every read. The
// Format beneath it fills a frame that is kept, which is several times as fast.
#include <fmt/core.h>

#include <chemfiles.hpp>
#include <chemfiles/FormatFactory.hpp>
#include <cmath>
#include <mutex>
#include <optional>
#include <string>

#include "formats/trajectory/frame_source.hpp"
#include "formats/trajectory/frame_walker.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

// chemfiles maps the whole file, and the pages it has read count as the process's memory until the
// file is closed.
constexpr double bytes_between_reopenings = 32e6;

// chemfiles has one handler of warnings for the whole process, and prints them if there is none.
std::string& latest_warning() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    chemfiles::set_warning_callback([](const std::string& text) { latest_warning() = text; });
  });
  thread_local std::string warning;
  return warning;
}

const char* name_in_chemfiles(TrajectoryFormat format) {
  switch (format) {
    case TrajectoryFormat::dcd:
      return "DCD";
    case TrajectoryFormat::xtc:
      return "XTC";
    case TrajectoryFormat::trr:
      return "TRR";
    case TrajectoryFormat::netcdf:
      break;
  }
  return "Amber NetCDF";
}

// Writers put zeros or a 1 Å cube in place of a cell.
bool is_placeholder(const chemfiles::UnitCell& cell) {
  const chemfiles::Vector3D lengths = cell.lengths();
  return lengths == chemfiles::Vector3D(0, 0, 0) || lengths == chemfiles::Vector3D(1, 1, 1);
}

// Nothing if it is damaged.
std::optional<Cell> cell_of(const chemfiles::UnitCell& cell) {
  if (!std::isnormal(cell.volume())) return {};
  const chemfiles::Matrix3D matrix = cell.matrix();  // its columns are the edges
  Cell result;
  for (int edge = 0; edge < 3; ++edge) {
    for (int axis = 0; axis < 3; ++axis) result.edges[edge][axis] = matrix[axis][edge];
  }
  return result;
}

class ChemfilesSource : public FrameSource {
 public:
  ChemfilesSource(std::filesystem::path path, TrajectoryFormat format, Topology& topology,
                  const WarningHandler& warn)
      : path_(std::move(path)), format_(format), topology_(topology), warn_(warn) {
    for (const Atom& atom : topology.frame.atoms) charges_.push_back(atom.charge);
  }

  bool read(Frame& frame) override {
    return naming_file([&] {
      if (!advance()) return false;
      decode();
      fill(frame);
      return true;
    });
  }

  bool skip() override {
    return naming_file([&] {
      if (!advance()) return false;
      // Without a walker, only reading shows that a frame is all there.
      if (!walker_ && passed_ == steps_) decode();
      return true;
    });
  }

  double progress() const override {
    return steps_ == 0 ? 0 : static_cast<double>(passed_) / static_cast<double>(steps_);
  }

 private:
  // Runs `action`, and passes on its errors and warnings with the file's name.
  template <class Action>
  bool naming_file(const Action& action) {
    latest_warning().clear();
    bool result = false;
    try {
      result = action();
    } catch (const std::runtime_error& error) {
      throw InputError(fmt::format("{}: {}", path_.string(), error.what()));
    }
    if (!latest_warning().empty() && latest_warning() != last_reported_ && warn_) {
      last_reported_ = latest_warning();
      warn_(fmt::format("{}: {}", path_.string(), last_reported_));
    }
    return result;
  }

  void open() {
    file_.reset();
    file_ = chemfiles::FormatFactory::get()
                .by_name(name_in_chemfiles(format_))
                .creator(path_.string(), chemfiles::File::READ, chemfiles::File::DEFAULT);
    steps_ = file_->nsteps();
    bytes_read_ = 0;
  }

  Step next_step() {
    // The header of a NetCDF file counts its frames, and reading one that is not there fails.
    if (format_ == TrajectoryFormat::netcdf) {
      if (!file_) open();
      return passed_ < steps_ ? Step::frame : Step::end;
    }
    if (!walker_) walker_.emplace(path_, format_);
    return walker_->next();
  }

  // Moves past the next frame; false if there is none.
  bool advance() {
    Step step = next_step();
    for (; step == Step::no_positions; step = next_step()) ++passed_;
    if (step == Step::cut_short) throw InputError("the file is cut short");
    if (step == Step::end && passed_ == 0) throw InputError("the file holds no frames");
    if (step == Step::end) return false;
    if (!file_) open();
    if (++passed_ > steps_) throw InputError("the frame is damaged");
    return true;
  }

  // Reads the frame just passed into decoded_.
  void decode() {
    // Opening an XTC or TRR file scans all of it, so those stay open.
    const bool opens_fast = format_ == TrajectoryFormat::dcd || format_ == TrajectoryFormat::netcdf;
    if (opens_fast && bytes_read_ > bytes_between_reopenings) open();
    decoded_.set_cell({});
    try {
      file_->read_step(passed_ - 1, decoded_);
    } catch (const chemfiles::Error& error) {
      throw InputError(fmt::format("the frame is cut short or damaged ({})", error.what()));
    }
    bytes_read_ += 3.0 * sizeof(float) * static_cast<double>(decoded_.size());
  }

  void fill(Frame& frame) {
    const auto& positions = decoded_.positions();
    if (positions.size() != topology_.kept.size()) {
      throw InputError(fmt::format("the frame has {} atoms, and the PQR file has {}",
                                   positions.size(), topology_.kept.size()));
    }
    frame.atoms.resize(charges_.size());
    const bool keeps_all = charges_.size() == positions.size();
    for (std::size_t from = 0, to = 0; from < positions.size(); ++from) {
      if (!keeps_all && !topology_.kept[from]) continue;
      const chemfiles::Vector3D& position = positions[from];
      frame.atoms[to] = {{position[0], position[1], position[2]}, charges_[to]};
      require_valid(frame.atoms[to++], from);
    }
    frame.elements = topology_.frame.elements;
    if (is_placeholder(decoded_.cell())) {
      frame.cell = topology_.frame.cell;
    } else {
      frame.cell = cell_of(decoded_.cell());
      topology_.frame.cell.reset();  // It would be stale for a later frame that has lost its own.
    }
  }

  std::filesystem::path path_;
  TrajectoryFormat format_;
  Topology& topology_;
  std::vector<double> charges_;  ///< packed, since memory traffic sets the pace of fill()
  const WarningHandler& warn_;
  std::string last_reported_;

  std::optional<FrameWalker> walker_;
  std::unique_ptr<chemfiles::Format> file_;
  chemfiles::Frame decoded_;
  std::size_t steps_ = 0;  ///< as chemfiles counts them
  std::size_t passed_ = 0;
  double bytes_read_ = 0;  ///< since file_ was opened
};

}  // namespace

std::unique_ptr<FrameSource> open_trajectory(const std::filesystem::path& path,
                                             TrajectoryFormat format, Topology& topology,
                                             const WarningHandler& warn) {
  return std::make_unique<ChemfilesSource>(path, format, topology, warn);
}

}  // namespace cutcp
