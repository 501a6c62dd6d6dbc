// The options that commands share, and the library's structs that they stand for.
#pragma once

#include "cli/commands.hpp"
#include "cutcp/job.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/verify.hpp"

namespace cutcp::cli {

/// What IN may be, for a command's help.
inline constexpr const char* input_help =
    "IN is a PQR file, - for standard input, or a built-in workload: water:SIDE or droplets:SIDE,\n"
    "with the side in Å.";

/// The formats, for a command's help.
inline constexpr const char* output_help =
    "A file's extension picks its format: .dx, .cube (both also with .gz), .mrc, .npy, .dat, or\n"
    ".png for a picture of one slice.";

/// For the help of a command whose default is the short-range potential.
inline constexpr const char* potential_advice =
    "The default potential, short, ends at a cutoff. For the full electrostatic potential, use\n"
    "--potential coulomb, which is particle-mesh Ewald (PME) with --periodic.";

enum class Models { one, all };
OptionGroup input_options(Models models);
Input input_from(const Arguments& arguments, const std::string& name);

/// The atoms that "12" or "57-60" stands for; nothing for another text.
std::optional<AtomRange> atom_range_from(const std::string& text);
Option center_option();
AtomSelection center_from(const Arguments& arguments);

OptionGroup profile_options();
ProfileOptions profile_from(const Arguments& arguments);

/// --first, --last and --step, and then `more`.
OptionGroup frame_options(const std::vector<Option>& more);

OptionGroup potential_options(
    const std::string& potential_help = "short (the default), coulomb or screened");
/// Adds --smear to the options of the potential.
OptionGroup with_smear(OptionGroup group);
OptionGroup lattice_options();
Option periodic_option();
/// `usual` is the potential without --potential.
Settings settings_from(const Arguments& arguments, Potential usual = Potential::short_range);
LatticeOptions lattice_from(const Arguments& arguments);

/// `kernel_help` says what --kernel takes in this command.
OptionGroup device_options(
    const std::string& kernel_help = "auto, classic, tiled, vector or reference");
Option untuned_option();
Kernel kernel_from(const std::string& word);
/// All but the kernel.
DeviceOptions devices_from(const Invocation& invocation, Potential usual = Potential::short_range);

Option verify_option(const std::string& help);
std::optional<Coverage> coverage_from(const Arguments& arguments);

OptionGroup output_options();
Units units_from(const Invocation& invocation);
/// The units, the slice and the remark, for maps that go to these files.
MapFileOptions file_options_from(const Invocation& invocation,
                                 std::span<const std::string> outputs);
/// The last values of those of these options that were given.
std::vector<std::string> paths_from(const Arguments& arguments,
                                    const std::vector<std::string>& names);

}  // namespace cutcp::cli
