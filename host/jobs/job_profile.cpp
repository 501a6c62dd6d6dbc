#include "jobs/job_profile.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cutcp/internal/warnings.hpp"
#include "formats/picture/curve_picture.hpp"
#include "formats/text/ascii.hpp"
#include "support/callbacks.hpp"

namespace cutcp {
namespace {

bool is_picture(const std::string& path) {
  return ends_with_word(path, ".png");
}

std::string table_of(const CurvePicture& curve) {
  std::string text = fmt::format("{},potential\n", curve.axis.name);
  for (int plane = 0; plane < curve.axis.samples; ++plane) {
    // Rounded, or a plane through the origin might be at 1.8e-15. Adding 0 turns -0 into 0.
    const double position = std::round((curve.axis.first + plane * curve.step) * 1e9) / 1e9 + 0.0;
    text += fmt::format("{:.12g},{:.10g}\n", position, curve.values[plane]);
  }
  return text;
}

}  // namespace

std::optional<bool> boundaries_for(const ProfileOptions& profile, std::optional<bool> periodic,
                                   bool writes_maps, bool verifies, const Callbacks& callbacks) {
  if (profile.applied_field != 0 && (profile.outputs.empty() || writes_maps)) {
    throw InputError(
        "only a `profile` gets the `applied_field`, so write maps in a run without it");
  }
  if (profile.outputs.empty()) return periodic;
  if (!periodic.value_or(true)) {
    throw InputError(
        "a `profile` is the mean over periodic planes, so it cannot have `periodic=False`");
  }
  Profile().apply_field(profile.applied_field);  // for its checks
  for (const std::string& path : profile.outputs) {
    if (!is_picture(path)) warn(callbacks, csv_name_warning(path));
  }
  if (verifies && !writes_maps) {
    warn(callbacks, "`verify` has nothing to check: a profile is summed in float64 on the host");
  }
  return true;
}

ProfileFiles::ProfileFiles(std::span<const std::string> paths, const Lattice& lattice,
                           MapFileOptions options)
    : info_{.lattice = lattice, .options = std::move(options)} {
  info_.options.quantity = "mean potential of each plane";
  const Units units = info_.options.units.value_or(Units{}).or_unit(Unit::volt);
  units.validate();
  info_.options.units = units;
  for (const std::string& path : paths) files_.emplace_back(path);
}

void ProfileFiles::write(Profile profile, double applied_field) {
  profile.apply_field(applied_field);
  CurvePicture curve{
      .axis = {std::string_view("xyz")[profile.axis], static_cast<int>(profile.positions.size()),
               profile.positions[0]},
      .step = info_.lattice.spacing,
      .values = profile.potential,
      .label = fmt::format("potential ({})", info_.options.units.value_or(Units{}).symbol()),
      .notes = info_.description()};
  for (double& value : curve.values) value *= info_.factor();
  for (OutputFile& file : files_) {
    const std::string path = file.path().string();
    if (is_picture(path)) {
      file.write(curve.draw().png());
    } else {
      TextOutput(file, ends_with_word(path, ".gz") ? Compression::gzip : Compression::none)
          .write(table_of(curve));
    }
  }
}

void ProfileFiles::commit() {
  for (OutputFile& file : files_) file.commit();
}

}  // namespace cutcp
