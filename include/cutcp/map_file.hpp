// Writing maps. The extension picks the format: .dx, .cube or .cub (these also with .gz), .mrc,
// .npy, .dat or .png. A file appears whole or not at all, and an older one survives a failure.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "cutcp/atoms.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

enum class Unit {
  e_per_angstrom,
  kt_per_e,
  volt,
  kcal_per_mol_per_e,
  atomic,  ///< hartree/e
  kj_per_mol_per_e,
  millivolt,
};

enum class FieldUnit {
  per_angstrom,  ///< the potential's unit, for each Å; with Unit::atomic, for each bohr
  megavolt_per_centimeter,
};

/// How a potential in e/Å is converted on its way out.
struct CUTCP_API Units {
  /// If absent, a file gets the unit that other tools expect of its format, and all else e/Å.
  std::optional<Unit> unit{};
  double temperature = 298.15;  ///< in K, for kT/e

  /// Throws InputError unless the temperature is from 0.001 to 1,000,000.
  void validate() const;
  /// With this unit, if there is none yet.
  Units or_unit(Unit usual) const { return {unit.value_or(usual), temperature}; }
  /// Those of a map in this file, or with this extension: by default kT/e in .dx, .mrc and .png,
  /// atomic units in .cube, and e/Å in .npy and .dat.
  Units for_map(const std::filesystem::path& path) const;
  /// What one e/Å becomes.
  double factor() const;
  /// What a field of one e/Å² becomes.
  double field_factor(FieldUnit field_unit) const;
  /// "e/Å", "kT/e", "V", "kcal/mol/e", "au", "kJ/mol/e" or "mV".
  std::string symbol() const;
  /// Such as "V per Å", "au" or "MV/cm".
  std::string field_symbol(FieldUnit field_unit) const;
  /// In ASCII, for a file's header: "kT/e at 310 K".
  std::string description() const;
};

/// The lattice plane that a picture shows.
struct Slice {
  int axis = 2;                    ///< 0, 1 or 2 for x, y or z
  std::optional<double> position;  ///< in Å; the middle if absent
};

struct MapFileOptions {
  /// Absent for pure numbers, such as counts and fractions.
  std::optional<Units> units = Units{};
  /// These four go into the header of formats that have room for them.
  std::string quantity = "potential";
  std::string source;  ///< a file's name, without the folders that would tell of its owner
  std::optional<Settings> settings;
  std::string remark;
  Slice slice;
  /// The molecule that a .cube file lists. It must outlive the writer.
  const Frame* molecule = nullptr;
  /// An extension, such as ".dat", that picks the format in place of the path's.
  std::string format;
};

/// Writes a map slab by slab. Only .dx and .cube, where z runs fastest, hold all of it in memory.
class CUTCP_API MapWriter {
 public:
  /// Checks the path, the options, and that disk and memory have room.
  MapWriter(const std::filesystem::path& path, const Lattice& lattice, Precision precision,
            const MapFileOptions& options = {});
  ~MapWriter();
  MapWriter(MapWriter&&) noexcept;
  MapWriter& operator=(MapWriter&&) noexcept;

  /// Takes the next planes, in e/Å and in the precision given above.
  void append(const Slab& slab);
  /// Writes what is left. With several outputs, finish all before committing any.
  void finish();
  /// Finishes the file if need be, and gives it its name. Without this call, nothing is left.
  void commit();

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

CUTCP_API void write_map(const std::filesystem::path& path, const Map& map,
                         const MapFileOptions& options = {});

}  // namespace cutcp
