// Feeds the readers arbitrary bytes, as a file with the extension that CUTCP_FUZZ_FORMAT names.
// They must refuse them with InputError, or give valid frames or points. scripts/fuzz.sh runs this.
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "common/files.hpp"
#include "cutcp/points_file.hpp"
#include "cutcp/trajectory.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

void require(bool condition) {
  if (!condition) std::abort();
}

// Its input lies in memory, behind a link with the right extension.
class Target {
 public:
  explicit Target(const std::string& format)
      : input_(folder_ / ("input." + format)),
        has_charges_(std::string_view(" pqr tpr psf prmtop mol2 ").find(' ' + format + ' ') !=
                     std::string_view::npos) {
    fs::create_symlink("/proc/self/fd/" + std::to_string(descriptor_), input_);
    // The samples have 30 atoms, and XTC compresses only from 10 on.
    for (const int atoms : {30, 3}) {
      std::string text;
      for (int i = 0; i < atoms; ++i) text += "ATOM 1 O ALA 1 0.0 0.0 0.0 0.5 1.5\n";
      if (!has_charges_ && format != "csv")
        lists_.push_back({folder_.write(std::to_string(atoms) + ".pqr", text), input_});
    }
    if (has_charges_) lists_.push_back({input_});
  }

  void feed(const std::uint8_t* data, std::size_t size) const {
    require(ftruncate(descriptor_, 0) == 0);
    require(pwrite(descriptor_, data, size, 0) == static_cast<ssize_t>(size));
    PqrOptions options{.assume_pqr = size % 2 == 0 && input_.extension() == ".pqr",
                       .warn = [](const std::string&) {}};
    if (has_charges_) check_topology();
    if (lists_.empty()) check_points();
    if (size % 3 == 0) options.skip_residues = {"HOH", "TIP3"};
    for (const std::vector<fs::path>& files : lists_) {
      FrameReader reader(files, options);
      for (Frame frame; read_frame(reader, frame, size % 5 == 0);) check(frame);
    }
  }

 private:
  // False at the end of the file, and where it is refused.
  static bool read_frame(FrameReader& reader, Frame& frame, bool skip_one) try {
    if (skip_one) reader.skip();
    return reader.next(frame) && reader.expected_frames() != 0;
  } catch (const InputError&) {
    return false;
  }

  void check_topology() const try {
    const Topology topology = read_topology(input_);
    require(select(topology, {{}, {"water", "ions"}}).size() == topology.size());
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find(input_.string()) != std::string_view::npos);
  }

  void check_points() const try {
    for (const Vec3& point : read_points_file(input_)) require_valid({point, 1}, 0);
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find(input_.string()) != std::string_view::npos);
  }

  static void check(const Frame& frame) {
    require(!frame.atoms.empty() && frame.elements.size() == frame.atoms.size());
    for (const Atom& atom : frame.atoms) require_valid(atom, 0);
    for (const Vec3& edge : frame.cell.value_or(Cell{}).edges) {
      for (const double x : edge) require(std::isfinite(x));
    }
  }

  test::TempFolder folder_;
  int descriptor_ = memfd_create("fuzz", 0);
  fs::path input_;
  bool has_charges_;
  std::vector<std::vector<fs::path>> lists_;
};

}  // namespace
}  // namespace cutcp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* format = std::getenv("CUTCP_FUZZ_FORMAT");
  static const cutcp::Target target(format != nullptr ? format : "pqr");
  target.feed(data, size);
  return 0;
}
