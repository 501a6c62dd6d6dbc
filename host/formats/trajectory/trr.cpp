// GROMACS's TRR. Each step is big-endian, and has a header that gives the size of each block:
//
//   1993 | a version string | 10 sizes | atoms, step, energies | time, lambda
//   box | virial | pressure | positions | velocities | forces          any of which may be absent
#include <algorithm>
#include <numeric>

#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {
namespace {

struct BlockSizes {
  std::array<std::int64_t, 3> matrices{};  // box, virial and pressure
  std::array<std::int64_t, 3> vectors{};   // positions, velocities and forces
  std::int64_t atoms = 0;

  // The file does not say whether it holds floats or doubles, but the sizes fit only one.
  std::int64_t real_width() const {
    for (const std::int64_t width : {4, 8}) {
      const auto all_hold = [&](const auto& sizes, std::int64_t count) {
        return std::ranges::all_of(sizes,
                                   [&](auto size) { return size == 0 || size == count * width; });
      };
      if (atoms > 0 && all_hold(matrices, 9) && all_hold(vectors, 3 * atoms)) return width;
    }
    throw InputError("the frame is damaged: the sizes in its header do not fit its atoms");
  }
};

class TrrFile : public TrajectoryFile {
 public:
  explicit TrrFile(const std::filesystem::path& path) : file_(path) {}

  std::optional<FrameHeader> next() override {
    while (step_end_ < file_.size()) {
      file_.seek(step_end_);
      const BlockSizes sizes = read_sizes();
      real_width_ = sizes.real_width();
      FrameHeader header{.atoms = sizes.atoms, .time = file_.reals(2, real_width_)[0]};
      if (sizes.matrices[0] > 0) header.cell = read_gromacs_box(file_, real_width_);
      file_.skip(sizes.matrices[1] + sizes.matrices[2]);
      positions_ = file_.position();
      file_.skip(std::reduce(sizes.vectors.begin(), sizes.vectors.end()));
      step_end_ = file_.position();
      // A step with only velocities or forces is no frame.
      if (sizes.vectors[0] > 0) return header;
    }
    return std::nullopt;
  }

  void read_positions(std::span<Atom> atoms) override {
    file_.seek(positions_);
    copy_positions(file_.reals(3 * std::ssize(atoms), real_width_), angstroms_per_nanometre, atoms);
  }

  double progress() const override {
    return static_cast<double>(step_end_) / static_cast<double>(file_.size());
  }

 private:
  BlockSizes read_sizes() {
    if (file_.read() != 1993) throw InputError("this is not the start of a TRR frame");
    file_.skip(4);  // the version string's length is there twice
    file_.skip(padded_to_words(file_.read()));
    BlockSizes sizes;
    // Each of the two groups follows two sizes of blocks that are never written.
    for (auto* group : {&sizes.matrices, &sizes.vectors}) {
      file_.skip(8);
      for (std::int64_t& size : *group) size = file_.read();
    }
    sizes.atoms = file_.read();
    file_.skip(8);
    return sizes;
  }

  BinaryFile file_;
  std::int64_t real_width_ = 0;
  // Offsets in the file, for the current step.
  std::int64_t positions_ = 0;
  std::int64_t step_end_ = 0;
};

}  // namespace

std::unique_ptr<TrajectoryFile> open_trr(const std::filesystem::path& path, const WarningHandler&) {
  return std::make_unique<TrrFile>(path);
}

}  // namespace cutcp
