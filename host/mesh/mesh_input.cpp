#include "mesh/mesh_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cutcp/error.hpp"
#include "model/cell.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/figures.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

constexpr double least_single_tolerance = 1e-5;
// The segment of an atom without charge.
constexpr std::uint32_t dropped = Ranking::dropped;

bool fits(const MeshLayout& layout, std::size_t atoms, Precision precision, MeshRoom room) {
  const MeshSizes sizes = layout.sizes(atoms, precision);
  return layout.is_manageable() && sizes.total() <= room.total &&
         std::max({sizes.weights, sizes.spectrum, sizes.points, sizes.waves}) <= room.buffer &&
         sizes.first_atom / sizeof(std::uint32_t) < dropped;
}

// Looks for the nearest tolerance, and then the nearest spacing, with which the mesh would fit.
std::string remedy(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                   Precision precision, MeshRoom room) {
  const auto would_fit = [&](const Lattice& points, const Settings& tried) {
    return fits({choose_split(atoms, points, tried), points, tried}, atoms.size(), precision, room);
  };
  for (const double tolerance : {1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2}) {
    Settings looser = settings;
    looser.tolerance = tolerance;
    if (tolerance > settings.tolerance && would_fit(lattice, looser)) {
      return fmt::format("it would fit with `tolerance` {}", tolerance);
    }
  }
  for (const double spacing : {0.25, 0.5, 1.0, 2.0, 4.0}) {
    if (spacing > lattice.spacing &&
        would_fit(Lattice::around(lattice.extent(), spacing, 0), settings)) {
      return fmt::format("it would fit with `spacing` {}", spacing);
    }
  }
  return settings.cell ? "check the cell, or raise `device_memory`"
                       : "it spans the atoms and the lattice, so look for stray atoms, check "
                         "`origin`, or raise `device_memory`";
}

// Where a position lies in the source: its interval along each axis, and how far into that.
struct Place {
  std::array<int, 3> interval{};
  Vec3 fraction{};

  Place(const MeshLayout& layout, const Vec3& position, const Vec3& origin) {
    const Vec3 offset{position[0] - origin[0], position[1] - origin[1], position[2] - origin[2]};
    for (int index = 0; index < 3; ++index) {
      const MeshAxis& axis = layout.axes[index];
      double along = dot(axis.gradient, offset) - axis.source_first;
      if (layout.periodic) along -= axis.period * std::floor(along / axis.period);
      // Rounding can put an atom just outside.
      interval[index] = std::clamp(static_cast<int>(along), 0, axis.source_intervals - 1);
      fraction[index] = along - interval[index];
    }
  }
};

}  // namespace

MeshInput::MeshInput(Precision precision) : precision_(precision), atoms_(precision) {}

void MeshInput::plan(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                     MeshRoom room) {
  const Split split = choose_split(atoms, lattice, settings);
  if (precision_ == Precision::float32 && settings.tolerance < least_single_tolerance) {
    throw InputError(
        fmt::format("a `tolerance` under {} needs `precision` double", least_single_tolerance));
  }
  const MeshLayout layout(split, lattice, settings);
  sizes_ = layout.sizes(atoms.size(), precision_);
  if (!fits(layout, atoms.size(), precision_, room)) {
    const std::string need =
        layout.is_manageable()
            ? fmt::format("needs {} of device memory, where {} may be used, and {} in one buffer",
                          format_bytes(static_cast<double>(sizes_.total())),
                          format_bytes(static_cast<double>(room.total)),
                          format_bytes(static_cast<double>(std::min(room.total, room.buffer))))
            : "is too long";
    throw InputError(
        fmt::format("the mesh {}; {}", need, remedy(atoms, lattice, settings, precision_, room)));
  }
  const auto windows = [](const MeshAxis& axis) {
    return std::array{axis.period, axis.source_first, axis.source(), axis.target()};
  };
  if (!std::ranges::equal(layout.axes, layout_.axes, {}, windows, windows)) matrices_.reset();
  update_spectrum(layout, split, settings);
  if (!matrices_) matrices_ = std::make_shared<Reals>(make_matrices());
}

void MeshInput::fill(std::span<const Atom> atoms, const Vec3& origin) {
  sort(atoms, origin);
  level_ = 0;
  if (settings_.cell) {
    for (const Atom& atom : atoms) level_ += atom.charge;
    level_ *= near_->smooth_wave(0) * split_.radius * split_.radius / volume_of(*settings_.cell);
  }
}

void MeshInput::update_spectrum(const MeshLayout& layout, const Split& split,
                                const Settings& settings) {
  const bool same =
      spectrum_ && settings == settings_ && split.radius == split_.radius &&
      std::ranges::equal(layout.axes, layout_.axes, {}, &MeshAxis::period, &MeshAxis::period);
  layout_ = layout;
  split_ = split;
  settings_ = settings;
  if (same) return;
  spectrum_.reset();
  require_host_memory(2.0 * static_cast<double>(sizes_.spectrum), "the mesh");
  if (!near_ || !near_->suits(split, settings)) near_ = std::make_unique<NearPart>(split, settings);
  spectrum_ =
      std::make_shared<Reals>(make_spectrum(layout, *near_, split.radius, settings, precision_));
}

// These are Hartley's waves, cos + sin, which are real. A window that is longer than the period
// simply wraps around.
Reals MeshInput::make_matrices() const {
  Reals matrices(precision_, sizes_.matrices / value_size(precision_));
  std::size_t index = 0;
  for (const bool there : {true, false}) {
    for (const int along : {2, 1, 0}) {
      const MeshAxis& axis = layout_.axes[along];
      std::vector<double> wave(axis.period);
      for (int n = 0; n < axis.period; ++n) {
        wave[n] = std::numbers::sqrt2 * std::sin(std::numbers::pi * (2.0 * n / axis.period + 0.25));
      }
      const int first = there ? axis.source_first % axis.period + axis.period : 0;
      for (int from = 0; from < (there ? axis.source() : axis.period); ++from) {
        const int step = (first + from) % axis.period;
        for (int to = 0, n = 0; to < (there ? axis.period : axis.target()); ++to) {
          matrices.set(index++, wave[n]);
          n += n + step < axis.period ? step : step - axis.period;
        }
      }
    }
  }
  return matrices;
}

void MeshInput::sort(std::span<const Atom> atoms, const Vec3& origin) {
  const std::uint32_t segments = layout_.axes[0].source() / 8;
  const std::uint32_t rows = layout_.axes[1].source();
  first_atom_.assign(sizes_.first_atom / sizeof(std::uint32_t), 0);
  ranking_.rank(atoms.size(), first_atom_.data(), [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) {
      const auto [x, y, z] = Place(layout_, atoms[n].position, origin).interval;
      ranking_.keys[n] = atoms[n].charge == 0 ? dropped : (z * rows + y) * segments + x / 8;
    }
  });
  std::uint32_t placed = 0;
  for (std::uint32_t& entry : first_atom_) placed += std::exchange(entry, placed);

  atoms_.resize(std::size_t{4} * first_atom_.back());
  in_chunks(atoms.size(), Ranking::chunk, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) {
      if (ranking_.keys[n] == dropped) continue;
      const Place place(layout_, atoms[n].position, origin);
      const std::size_t index =
          std::size_t{4} * (first_atom_[ranking_.keys[n]] + ranking_.ranks[n]);
      atoms_.set(index, place.interval[0] % 8 + place.fraction[0]);
      atoms_.set(index + 1, place.fraction[1]);
      atoms_.set(index + 2, place.fraction[2]);
      atoms_.set(index + 3, atoms[n].charge);
    }
  });
}

}  // namespace cutcp
