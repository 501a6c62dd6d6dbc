// The options that commands share, and the library's structs that they stand for.
#pragma once

#include "cli/commands.hpp"
#include "cutcp/job.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::cli {

/// What IN may be, for a command's help.
inline constexpr const char* input_help =
    "IN is a .pqr, .tpr, .psf, .prmtop or .mol2 file, - for PQR on standard input, or a built-in\n"
    "workload: water:SIDE or droplets:SIDE, with the side in Å.";

/// The formats, for a command's help.
inline constexpr const char* output_help =
    "A file's extension picks its format: .dx, .cube (both also with .gz), .mrc, .npy, .dat, or\n"
    ".png for a picture of one slice.";

inline constexpr const char* map_units_help =
    "kT/e; au in .cube; e/A in .npy, .dat; V in a profile";

/// For the help of a command that chooses its boundaries.
inline constexpr const char* boundaries_help =
    "The sum is periodic, by particle-mesh Ewald (PME), if the atoms fit their cell and touch "
    "their\n"
    "own images. Without a cell it is open.";

/// Whose defaults a command has: those for science, or those of Parboil's benchmark.
enum class Defaults { science, parboil };

enum class Models { one, all };
OptionGroup input_options(Models models);
Input input_from(const Arguments& arguments, const std::string& name);

Option center_option();
Option fit_option();
/// The atoms of --center or --fit.
AtomSelection selection_from(const Arguments& arguments, const std::string& option);

OptionGroup profile_options();
ProfileOptions profile_from(const Arguments& arguments);

/// --first, --last and --step, and then `more`.
OptionGroup frame_options(const std::vector<Option>& more);

OptionGroup potential_options(Defaults defaults);
OptionGroup solvation_options();
OptionGroup lattice_options(Defaults defaults);
/// --periodic and --no-periodic, and then `more`.
std::vector<Option> boundary_options(const std::vector<Option>& more);
std::optional<bool> periodic_from(const Arguments& arguments);
Settings settings_from(const Arguments& arguments, Defaults defaults);
LatticeOptions lattice_from(const Arguments& arguments);

/// `kernel_help` says what --kernel takes in this command.
OptionGroup device_options(
    const std::string& kernel_help = "auto, classic, tiled, vector or reference");
Option untuned_option();
Kernel kernel_from(const std::string& word);
/// All but the kernel.
DeviceOptions devices_from(const Invocation& invocation, Defaults defaults);

Option verify_option(const std::string& help);
std::optional<Coverage> coverage_from(const Arguments& arguments);

/// `usual_units` says what holds without --units.
OptionGroup output_options(const std::string& usual_units);
/// `maps` are the files that may be in kT/e by default.
Units units_from(const Invocation& invocation, std::span<const std::string> maps = {});
/// The units, the slice and the remark, for maps that go to these files.
MapFileOptions file_options_from(const Invocation& invocation,
                                 std::span<const std::string> outputs);
/// The last values of those of these options that were given.
std::vector<std::string> paths_from(const Arguments& arguments,
                                    const std::vector<std::string>& names);

}  // namespace cutcp::cli
