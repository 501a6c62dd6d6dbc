#include "cutcp/map_file.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "cutcp/error.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "formats/maps/encoder.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

struct Format {
  std::string_view extension;
  decltype(&make_dx_encoder) make_encoder;
  Unit usual_unit;
  Compression compression = Compression::none;
};

constexpr std::array formats{Format{".dx", make_dx_encoder, Unit::kt_per_e},
                             Format{".dx.gz", make_dx_encoder, Unit::kt_per_e, Compression::gzip},
                             Format{".cube", make_cube_encoder, Unit::atomic},
                             Format{".cube.gz", make_cube_encoder, Unit::atomic, Compression::gzip},
                             Format{".cub", make_cube_encoder, Unit::atomic},
                             Format{".cub.gz", make_cube_encoder, Unit::atomic, Compression::gzip},
                             Format{".mrc", make_mrc_encoder, Unit::kt_per_e},
                             Format{".npy", make_npy_encoder, Unit::e_per_angstrom},
                             Format{".dat", make_dat_encoder, Unit::e_per_angstrom},
                             Format{".png", make_png_encoder, Unit::kt_per_e}};

// `name` is a path, or just an extension.
const Format& format_of(std::string_view name) {
  // OpenDX is text, and is written only once the whole map is there and has passed its check.
  if (name == "-") name = ".dx";
  for (const Format& format : formats) {
    if (ends_with_word(name, format.extension)) return format;
  }
  if (ends_with_word(name, ".ccp4")) {
    throw InputError(fmt::format(
        "cannot write '{}': viewers ignore the origin of a .ccp4 file and would misplace the map; "
        "name it .mrc",
        name));
  }
  throw InputError(
      fmt::format("cannot tell the format of '{}': the name must end in .dx, .cube, .mrc, .npy, "
                  ".dat, .png, .dx.gz or .cube.gz",
                  name));
}

}  // namespace

std::vector<std::string> MapInfo::description() const {
  constexpr std::size_t width = 76;
  std::vector<std::string> lines{"cutcp " + options.quantity};
  if (options.units) {
    // A long quantity must not push the unit off the line.
    const std::string unit = " in " + options.units->description();
    lines[0] = lines[0].substr(0, width - unit.size()) + unit;
  }
  if (options.settings) {
    lines.push_back(options.settings->description());
    lines.push_back(fmt::format("exclusion {:g}, spacing {:g} Angstrom{}",
                                options.settings->exclusion_radius(), lattice.spacing,
                                options.settings->cell ? ", periodic" : ""));
  }
  if (!options.remark.empty()) lines.push_back(options.remark);
  if (!options.source.empty()) {
    // The end of a long name says more than its start.
    const std::size_t excess = std::max(options.source.size(), width - 8) - (width - 8);
    lines.push_back((excess > 0 ? "from ..." : "from ") + options.source.substr(excess));
  }
  for (std::string& line : lines) line = safe_ascii(line, width);
  return lines;
}

class MapWriter::Impl {
 public:
  Impl(const std::filesystem::path& path, const Format& format, MapInfo info)
      : info_(std::move(info)), file_(path), encoder_(format.make_encoder(file_, info_)) {}

  void append(const Slab& slab) {
    const bool is_float32 = std::holds_alternative<std::span<const float>>(slab.values);
    require(is_float32 == (info_.precision == Precision::float32),
            "the slab has the other precision");
    require(slab.planes.first == next_plane_ && slab.planes.count >= 0 &&
                slab.planes.count <= info_.lattice.counts[2] - next_plane_,
            "the slab does not hold the next planes");
    require(slab.bytes().size() ==
                value_size(info_.precision) * info_.lattice.plane_points() * slab.planes.count,
            "the slab is of another lattice");
    step(State::open, State::open, [&] { encoder_->append(slab); });
    next_plane_ += slab.planes.count;
  }

  void finish() {
    if (state_ == State::finished) return;
    require(next_plane_ == info_.lattice.counts[2], "planes are missing");
    step(State::open, State::finished, [&] { encoder_->finish(); });
    encoder_.reset();
  }

  void commit() {
    finish();
    step(State::finished, State::closed, [&] { file_.commit(); });
  }

 private:
  enum class State { open, finished, closed };

  void require(bool condition, std::string_view cause) const {
    if (condition) return;
    throw InputError(fmt::format("cannot write '{}': {}", file_.path().string(), cause));
  }

  // An action that throws leaves the writer closed, so a damaged file can never be committed.
  template <class Action>
  void step(State before, State after, const Action& action) {
    require(state_ == before, "the file is complete, or an earlier write failed");
    state_ = State::closed;
    action();
    state_ = after;
  }

  MapInfo info_;
  OutputFile file_;
  std::unique_ptr<MapEncoder> encoder_;
  int next_plane_ = 0;
  State state_ = State::open;
};

Units Units::for_map(const std::filesystem::path& path) const {
  return or_unit(format_of(path.string()).usual_unit);
}

void check_map_path(const std::filesystem::path& path) {
  format_of(path.string());
  OutputFile::check(path);
}

std::string csv_name_warning(const std::string& path) {
  for (const Format& format : formats) {
    if (!ends_with_word(path, format.extension)) continue;
    return fmt::format("'{}' gets a CSV table, although {} is the extension of a map; name it .csv",
                       path, format.extension);
  }
  return "";
}

MapWriter::MapWriter(const std::filesystem::path& path, const Lattice& lattice, Precision precision,
                     const MapFileOptions& options) {
  const Format& format = format_of(options.format.empty() ? path.string() : options.format);
  lattice.validate();
  MapInfo info{lattice, precision, format.compression, options};
  if (options.units) {
    options.units->validate();
    info.options.units = options.units->or_unit(format.usual_unit);
  }
  impl_ = std::make_unique<Impl>(path, format, std::move(info));
}

MapWriter::~MapWriter() = default;
MapWriter::MapWriter(MapWriter&&) noexcept = default;
MapWriter& MapWriter::operator=(MapWriter&&) noexcept = default;

void MapWriter::append(const Slab& slab) {
  impl_->append(slab);
}

void MapWriter::finish() {
  impl_->finish();
}

void MapWriter::commit() {
  impl_->commit();
}

void write_map(const std::filesystem::path& path, const Map& map, const MapFileOptions& options) {
  MapWriter writer(path, map.lattice(), map.precision(), options);
  writer.append(map.slab());
  writer.commit();
}

}  // namespace cutcp
