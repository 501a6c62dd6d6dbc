#include "formats/trajectory/frame_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/pqr/kept_atoms.hpp"
#include "formats/pqr/reader.hpp"
#include "formats/topology/topology_file.hpp"
#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

class PqrSource : public FrameSource {
 public:
  PqrSource(const fs::path& path, const PqrOptions& options) : reader_(path, options) {}

  Decoding read(Frame& frame) override {
    return reader_.read(frame) ? [] {} : Decoding();
  }
  bool skip() override { return reader_.skip(); }
  std::span<const AtomPlace> places() const override { return reader_.places(); }
  const Topology& topology() const override { return reader_.topology(); }
  double progress() const override { return reader_.lines().progress(); }

 private:
  PqrReader reader_;
};

// A file of TPR or mol2, whose models have their own positions.
class ModelSource : public FrameSource {
 public:
  ModelSource(const fs::path& path, FileKind kind, const PqrOptions& options)
      : name_(path.string()), options_(options), models_(read_models(path, kind)) {
    if (!models_.front().frame.atoms.empty()) return;
    throw InputError(
        fmt::format("'{}' holds no positions; name a file of them after it, such as {}", name_,
                    kind == FileKind::psf ? "a .pdb or .dcd file" : "a .rst7 or .nc file"));
  }

  Decoding read(Frame& frame) override {
    if (!skip()) return {};
    frame = models_[next_ - 1].frame;
    places_ = kept_atoms(topology(), options_.skip_residues, name_,
                         places_.empty() ? options_.warn : WarningHandler());
    check_bonds(topology(), topology().bonds, frame.atoms, frame.cell);
    keep_only(places_, topology(), frame);
    return [] {};
  }
  bool skip() override {
    if (next_ == models_.size()) return false;
    ++next_;
    return true;
  }
  std::span<const AtomPlace> places() const override { return places_; }
  const Topology& topology() const override { return models_[next_ - 1].topology; }
  double progress() const override {
    return static_cast<double>(next_) / static_cast<double>(models_.size());
  }

 private:
  std::string name_;
  const PqrOptions& options_;
  std::vector<Model> models_;
  std::size_t next_ = 0;
  std::vector<AtomPlace> places_;
};

// A crash or a full disk can leave zeros in place of a frame.
bool are_all_at_zero(const Atoms& atoms) {
  return atoms.size() > 1 &&
         std::ranges::all_of(atoms, [](const Atom& atom) { return atom.position == Vec3{}; });
}

class TrajectorySource : public FrameSource {
 public:
  TrajectorySource(fs::path path, FileKind kind, std::int64_t repeated, Charging& charging,
                   const WarningHandler& warn)
      : path_(std::move(path)),
        kind_(kind),
        repeated_(repeated),
        charging_(charging),
        warn_(warn) {}

  Decoding read(Frame& frame) override try {
    if (!advance()) return {};
    frame.atoms.resize(topology().size());
    frame.cell = cell_;
    frame.why_no_cell = why_no_cell_;
    return with_prefix(with_name(""),
                       [&frame, &charging = charging_, is_first = !std::exchange(has_read_, true),
                        decode = file_->start_positions(frame.atoms)] {
                         decode();
                         if (are_all_at_zero(frame.atoms))
                           throw InputError("the frame is damaged: all its atoms lie at zero");
                         if (is_first)
                           check_bonds(charging.topology, charging.bonds, frame.atoms, frame.cell);
                         keep_only(charging.places, charging.topology, frame);
                       });
  } catch (const InputError& error) {
    throw InputError(with_name(error.what()));
  }

  bool skip() override {
    try {
      return advance();
    } catch (const InputError& error) {
      throw InputError(with_name(error.what()));
    }
  }

  std::span<const AtomPlace> places() const override { return charging_.places; }
  const Topology& topology() const override { return charging_.topology; }
  double progress() const override { return file_ ? file_->progress() : 0; }

 private:
  std::string with_name(std::string_view text) const {
    return text.starts_with(path_.string()) ? std::string(text)
                                            : fmt::format("{}: {}", path_.string(), text);
  }

  bool advance() {
    const bool first = !file_;
    if (first) {
      file_ = opener_of(kind_)(path_, [this](const std::string& text) {
        if (warn_) warn_(with_name(text));
      });
    }
    for (std::int64_t n = 0; first && n < repeated_; ++n) file_->next();
    const std::optional<FrameHeader> header = file_->next();
    if (!header && first && repeated_ == 0) throw InputError("the file holds no frames");
    if (!header) return false;
    if (header->atoms != std::ssize(topology().charges)) {
      throw InputError(fmt::format("the frame has {} atoms, and the topology has {}", header->atoms,
                                   topology().size()));
    }
    // Skipped frames count here too, so a frame's cell never depends on which others are read.
    if (header->cell.present) charging_.cell.reset();
    cell_ = header->cell.present ? header->cell.cell : charging_.cell;
    why_no_cell_ = header->cell.present ? header->cell.why_none : charging_.why_no_cell;
    return true;
  }

  fs::path path_;
  FileKind kind_;
  std::int64_t repeated_;
  bool has_read_ = false;
  Charging& charging_;
  const WarningHandler& warn_;
  std::unique_ptr<TrajectoryFile> file_;
  std::optional<Cell> cell_;  // of the current frame
  NoCell why_no_cell_ = NoCell::not_stated;
};

}  // namespace

Decoding with_prefix(std::string prefix, Decoding decode) {
  return [prefix = std::move(prefix), decode = std::move(decode)] {
    try {
      decode();
    } catch (const InputError& error) {
      throw InputError(prefix + error.what());
    }
  };
}

Charging Charging::of(Topology topology, const std::string& name, const PqrOptions& options) {
  Charging charging{.bonds = topology.bonds,
                    .places = kept_atoms(topology, options.skip_residues, name, options.warn)};
  if (options.warn && std::ranges::all_of(topology.charges, [](double q) { return q == 0; }))
    options.warn(name + ": all charges are zero");
  charging.topology = std::move(topology);
  return charging;
}

Charging Charging::read(const fs::path& path, FileKind kind, const PqrOptions& options) {
  if (kind != FileKind::pqr) {
    Model model = std::move(read_models(path, kind).front());
    Charging charging = of(std::move(model.topology), path.string(), options);
    charging.cell = model.frame.cell;
    charging.why_no_cell = model.frame.why_no_cell;
    return charging;
  }
  PqrReader reader(path, options);
  Frame frame;
  reader.read(frame);
  return {reader.topology(), hydrogens_bonds(reader.topology(), reader.all_atoms()),
          reader.places(), frame.cell, frame.why_no_cell};
}

std::unique_ptr<FrameSource> open_frames(const fs::path& path, FileKind kind, std::int64_t repeated,
                                         Charging& charging, const PqrOptions& options) {
  if (kind == FileKind::pqr) return std::make_unique<PqrSource>(path, options);
  if (holds_charges(kind)) return std::make_unique<ModelSource>(path, kind, options);
  return std::make_unique<TrajectorySource>(path, kind, repeated, charging, options.warn);
}

}  // namespace cutcp
