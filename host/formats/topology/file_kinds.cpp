#include "formats/topology/file_kinds.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace cutcp {
namespace {

struct Format {
  std::string_view extensions;  // with a space on both sides of each
  FileKind kind;
};

constexpr auto formats =
    std::to_array<Format>({{" .pqr ", FileKind::pqr},
                           {" .tpr ", FileKind::tpr},
                           {" .psf ", FileKind::psf},
                           {" .prmtop .parm7 .top ", FileKind::prmtop},
                           {" .mol2 ", FileKind::mol2},
                           {" .pdb .ent ", FileKind::pdb},
                           {" .gro ", FileKind::gro},
                           {" .rst7 .rst .restrt .inpcrd .ncrst ", FileKind::restart},
                           {" .dcd ", FileKind::dcd},
                           {" .xtc ", FileKind::xtc},
                           {" .trr ", FileKind::trr},
                           {" .nc .ncdf .netcdf ", FileKind::netcdf}});

struct OtherFormat {
  std::string_view extensions;
  std::string_view kind;
  std::string_view advice;
};

constexpr std::string_view write_as_trr =
    "convert it with MDAnalysis: Universe(TOPOLOGY, TRAJECTORY).atoms.write('run.trr', "
    "frames='all')";

constexpr auto other_formats = std::to_array<OtherFormat>(
    {{" .cif .mmcif ", "an mmCIF file, which holds no charges",
      "add them with `pdb2pqr --ff AMBER IN.cif OUT.pqr`"},
     {" .sdf .sd .mol ", "an SDF file, which holds no partial charges",
      "add them with Open Babel: `obabel IN.sdf -O OUT.mol2 -h --partialcharge mmff94`"},
     {" .pdbqt ", "a PDBQT file of AutoDock",
      "write a PQR file from it with MDAnalysis: Universe(FILE).atoms.write('system.pqr')"},
     {" .h5md ", "an H5MD trajectory", write_as_trr},
     {" .mdcrd .trj ", "a text trajectory of Amber", write_as_trr},
     {" .xyz .crd .coor ", "a file of positions that cutcp does not read", write_as_trr},
     {" .h5 ", "an HDF5 file, as H5MD trajectories and those of MDTraj are",
      "convert it to .dcd, .xtc, .trr or .nc with MDAnalysis or MDTraj's mdconvert"}});

struct Ending {
  std::string extension;  // in lower case
  std::string packing;    // ".gz", ".bz2" or empty

  bool is_among(std::string_view extensions) const {
    return extensions.find(' ' + extension + ' ') != std::string_view::npos;
  }
};

Ending ending_of(const std::filesystem::path& path) {
  const std::string last = lower_case(path.extension().string());
  const bool packed = last == ".gz" || last == ".bz2";
  const std::filesystem::path unpacked = packed ? path.stem() : path.filename();
  // Amber's own names have no dot.
  return {lower_case(unpacked.has_extension() ? unpacked.extension().string()
                                              : '.' + unpacked.string()),
          packed ? last : ""};
}

}  // namespace

std::string input_extension_of(const std::filesystem::path& path) {
  const Ending ending = ending_of(path);
  for (const Format& format : formats) {
    if (ending.is_among(format.extensions)) return ending.extension;
  }
  return "";
}

FileKind kind_of_file(const std::filesystem::path& path, const PqrOptions& options) {
  const Ending ending = ending_of(path);
  for (const auto& [extensions, kind] : formats) {
    if (!ending.is_among(extensions)) continue;
    if (kind == FileKind::pqr || (options.assume_pqr && kind < FileKind::dcd)) break;
    if (ending.packing == ".bz2" || (ending.packing == ".gz" && kind >= FileKind::dcd)) {
      throw InputError(fmt::format("'{}' is packed; unpack it first", path.string()));
    }
    return kind;
  }
  for (const auto& [extensions, kind, advice] : other_formats) {
    if (options.assume_pqr || !ending.is_among(extensions)) continue;
    throw InputError(fmt::format("'{}' is {}; {}", path.string(), kind, advice));
  }
  return FileKind::pqr;
}

void require_charges(const std::filesystem::path& path, FileKind kind) {
  if (holds_charges(kind)) return;
  throw InputError(
      fmt::format("'{}' holds no charges; name the run's topology before it: a .tpr, .psf, .prmtop "
                  "or PQR file{}",
                  path.string(),
                  kind == FileKind::pdb ? ". Without one, run `pdb2pqr --ff AMBER IN.pdb OUT.pqr`; "
                                          "if it has charges where PQR does, set `assume_pqr`"
                                        : ""));
}

}  // namespace cutcp
