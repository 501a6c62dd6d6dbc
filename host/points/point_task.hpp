// What is to be summed at points, by a device or by the reference.
#pragma once

#include "cutcp/points.hpp"
#include "model/periodicity.hpp"
#include "model/split.hpp"

namespace cutcp {

struct PointSettings : Settings {
  PointSettings(const Settings& given) : Settings(given.at_points()) {}
};

struct PointTask {
  std::span<const Atom> atoms;
  std::span<const Vec3> points;
  PointSettings settings;
  Groups groups;

  /// Throws InputError for a setting or a point out of range, or for groups that do not match.
  /// charges_of checks the atoms.
  void validate() const;

  bool has_groups() const { return !groups.of_points.empty(); }
  bool is_ewald() const { return settings.cell && settings.is_full_range(); }
};

/// Some of a task's points, with what each leaves out.
class PartOfTask {
 public:
  template <class Index>
  PartOfTask(const PointTask& whole, const std::vector<Index>& indices) : whole_(whole) {
    for (const Index n : indices) {
      points_.push_back(whole.points[n]);
      if (whole.has_groups()) groups_.push_back(whole.groups.of_points[n]);
      if (!whole.groups.others.empty()) others_.push_back(whole.groups.others[n]);
    }
  }
  PointTask task() const {
    return {whole_.atoms,
            points_,
            whole_.settings,
            {whole_.groups.of_atoms, groups_, whole_.groups.as_given, others_}};
  }

 private:
  const PointTask& whole_;
  std::vector<Vec3> points_;
  std::vector<std::int32_t> groups_;
  std::vector<std::vector<std::int32_t>> others_;
};

/// Where a task's points are summed. In a cell that is their images nearest to the first point, so
/// that points which lie together stay together.
class PointPlaces {
 public:
  /// The task must have points. `memory` holds their images, for as long as this object is used.
  PointPlaces(const PointTask& task, const Charges& charges, std::vector<Vec3>& memory);

  std::span<const Vec3> all() const { return places_; }
  const PointTargets& targets() const { return targets_; }

 private:
  std::span<const Vec3> places_;
  PointTargets targets_;
};

}  // namespace cutcp
