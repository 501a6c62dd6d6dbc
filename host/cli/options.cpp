#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cutcp/bench/benchmark.hpp"
#include "cutcp/bench/tune.hpp"
#include "support/checks.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

Vec3 three_numbers(const Arguments& arguments, const std::string& name) {
  const std::vector<std::string> words = split_list(arguments.text(name));
  Vec3 numbers{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<double> number =
        words.size() == 3 ? parse_number(words[axis]) : std::nullopt;
    if (!number) {
      throw InputError(fmt::format("--{} takes three numbers with commas between them, not '{}'",
                                   name, arguments.text(name)));
    }
    numbers[axis] = *number;
  }
  return numbers;
}

Lattice explicit_lattice(const Arguments& arguments, double spacing) {
  if (!arguments.has("origin") || !arguments.has("counts")) {
    throw InputError("--origin and --counts must be given together");
  }
  if (arguments.has("padding")) {
    throw InputError("--padding has no meaning with --origin and --counts");
  }
  Lattice lattice{.origin = three_numbers(arguments, "origin"), .spacing = spacing};
  const Vec3 counts = three_numbers(arguments, "counts");
  for (int axis = 0; axis < 3; ++axis) {
    require_range("each of --counts", counts[axis], 1, max_points_per_axis);
    lattice.counts[axis] = static_cast<int>(counts[axis]);
    if (lattice.counts[axis] != counts[axis]) throw InputError("--counts takes whole numbers");
  }
  return lattice;
}

Slice slice_from(const Arguments& arguments) {
  const std::string word = lower_case(arguments.text("slice", "z"));
  const std::size_t axis = word.empty() ? std::string::npos : std::string("xyz").find(word[0]);
  std::optional<double> position;
  if (word.size() > 2 && word[1] == '=') position = parse_number(word.substr(2));
  if (axis == std::string::npos || (word.size() > 1 && !position)) {
    throw InputError(
        fmt::format("--slice takes an axis and a position in Å, such as z=12.5, not '{}'",
                    arguments.text("slice")));
  }
  return {static_cast<int>(axis), position};
}

// The options that shape the values, and that a header has no other place for.
std::string remark_from(const Arguments& arguments) {
  std::string text;
  for (const char* name : {"model", "first", "last", "step", "every", "applied-field"}) {
    if (arguments.has(name)) text += fmt::format(" --{} {}", name, arguments.text(name));
  }
  for (const char* name : {"skip-residues", "center", "fit"}) {
    if (!arguments.has(name)) continue;
    text += fmt::format(" --{} {}", name, fmt::join(arguments.texts(name), ","));
  }
  return text.empty() ? text : "with" + text;
}

}  // namespace

OptionGroup input_options(Models models) {
  OptionGroup group{
      "Input",
      {{"skip-residues", "WHICH", "leave out these atoms, such as water,ions or HOH,NA,CL"},
       {"input-format", "pqr", "read a file that looks like PDB as PQR"}}};
  if (models == Models::one)
    group.options.push_back({"model", "N", "which model or frame of the file to read (default 1)"});
  return group;
}

Input input_from(const Arguments& arguments, const std::string& name) {
  Input input{name};
  if (arguments.has("model")) input.model = arguments.integer("model", 1, 1);
  input.pqr.assume_pqr = arguments.choice<bool>("input-format", {{"auto", false}, {"pqr", true}});
  for (const std::string& list : arguments.texts("skip-residues")) {
    for (const std::string& residue : split_list(list)) {
      if (!residue.empty()) input.pqr.skip_residues.push_back(residue);
    }
  }
  return input;
}

Option center_option() {
  return {"center", "WHICH", "put the centre of these atoms at the origin, such as 1-50 or POPC"};
}

Option fit_option() {
  return {"fit", "WHICH", "turn and shift each frame onto the first by these atoms, such as all"};
}

AtomSelection selection_from(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> words;
  for (const std::string& list : arguments.texts(option))
    std::ranges::move(split_list(list), std::back_inserter(words));
  return selection_of(words, "--" + option);
}

OptionGroup profile_options() {
  return {"Profile",
          {{"profile", "OUT", "write the mean potential of each plane, as a CSV table or a .png"},
           {"axis", "AXIS", "the direction of the profile: x, y or z (the default)"},
           {"applied-field", "E", "add the run's external field along the axis, in V/Å"}}};
}

ProfileOptions profile_from(const Arguments& arguments) {
  for (const std::string name : {"axis", "applied-field"}) {
    if (arguments.has(name) && !arguments.has("profile"))
      throw InputError("--" + name + " needs --profile");
  }
  return {arguments.texts("profile"), arguments.choice<int>("axis", {{"z", 2}, {"x", 0}, {"y", 1}}),
          arguments.number("applied-field", 0)};
}

OptionGroup frame_options(const std::vector<Option>& more) {
  OptionGroup group{"General",
                    {{"first", "N", "the first frame, counted from 1 over all files"},
                     {"last", "N", "the last frame (default the end of the input)"},
                     {"step", "N", "take every Nth frame"}}};
  group.options.insert(group.options.end(), more.begin(), more.end());
  return group;
}

OptionGroup potential_options(Defaults defaults) {
  const bool science = defaults == Defaults::science;
  OptionGroup group{
      "Potential",
      {{"potential", "NAME",
        science ? "coulomb (the default), pb, screened, or short, which --cutoff implies"
                : "short (the default), coulomb or screened"},
       {"cutoff", "A", "for short: the cutoff radius, 1 to 100 Å (default 12)"},
       {"tolerance", "E", "the relative L2 error of the full range (default 1e-4; at points 1e-5)"},
       {"ionic-strength", "I",
        science ? "for pb and screened: the salt in mol/L (default 0.15)"
                : "for screened: the salt in mol/L (default 0.15)"}}};
  if (!science) return group;
  group.options.push_back(
      {"dielectric", "D", "the dielectric constant (default 1, or 78.54 for pb and screened)"});
  group.options.push_back(
      {"smear", "SIGMA", "for coulomb: Gaussian charges of this standard deviation, 0.5 to 10 Å"});
  return group;
}

OptionGroup solvation_options() {
  return {
      "Poisson-Boltzmann (--potential pb)",
      {{"linear", "", "solve the linearized equation"},
       {"solute-dielectric", "D", "the dielectric constant inside the molecule (default 2)"},
       {"probe-radius", "R", "of the solvent, in Å (default 1.4); 0 for van der Waals' surface"},
       {"ion-radius", "R", "of the salt's ions, in Å (default 2)"},
       {"sharp-boundary", "", "do not smooth the surface over one spacing"}}};
}

OptionGroup lattice_options(Defaults defaults) {
  const bool science = defaults == Defaults::science;
  return {"Lattice",
          {{"spacing", "H", "the distance between points, 0.05 to 10 Å (default 0.5)"},
           {"padding", "P",
            science ? "the margin in Å (default 5 around the atoms, 0.5 around a cell)"
                    : "the margin around the atoms or the cell, in Å (default 0.5)"},
           {"exclusion", "R",
            fmt::format("write 0 within R Å of a charged atom (default {})",
                        science ? "0, or 1 for short" : "1")},
           {"origin", "X,Y,Z", "the first point of your own lattice, in Å"},
           {"counts", "NX,NY,NZ", "the numbers of points of your own lattice"}}};
}

std::vector<Option> boundary_options(const std::vector<Option>& more) {
  std::vector<Option> options{{"periodic", "", "sum over the periodic images of the cell"},
                              {"no-periodic", "", "sum over these atoms alone, even with a cell"}};
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

std::optional<bool> periodic_from(const Arguments& arguments) {
  const bool periodic = arguments.has("periodic");
  if (periodic != arguments.has("no-periodic")) return periodic;
  if (periodic) throw InputError("give either --periodic or --no-periodic");
  return std::nullopt;
}

Settings settings_from(const Arguments& arguments, Defaults defaults) {
  const auto number = [&](const std::string& name) {
    return arguments.has(name) ? std::optional(arguments.number(name, 0)) : std::nullopt;
  };
  Settings settings{.cutoff = number("cutoff"),
                    .exclusion = number("exclusion"),
                    .dielectric = number("dielectric")};
  if (defaults == Defaults::parboil) {
    settings = bench::with_parboil_defaults(settings);
    settings.potential = Potential::short_range;
  }
  std::vector<std::pair<std::string, Potential>> choices{{"short", Potential::short_range},
                                                         {"coulomb", Potential::coulomb},
                                                         {"screened", Potential::screened}};
  if (defaults == Defaults::science) choices.emplace_back("pb", Potential::poisson_boltzmann);
  settings.potential = Arguments::choose(
      "potential", arguments.text("potential", std::string(to_string(settings.potential))),
      choices);
  const bool pb = settings.potential == Potential::poisson_boltzmann;
  const auto refuse = [&](const std::string& name, bool applies) {
    if (applies || !arguments.has(name)) return;
    throw InputError(
        fmt::format("--{} does not apply to --potential {}", name, to_string(settings.potential)));
  };
  refuse("cutoff", !settings.is_full_range());
  refuse("tolerance", settings.is_full_range());
  refuse("ionic-strength", settings.has_solvent());
  for (const Option& option : solvation_options().options) refuse(option.name, pb);
  const double temperature = arguments.number("temperature", Units{}.temperature);
  if (const Solvation usual; pb) {
    settings.solvation = {
        .solute_dielectric = arguments.number("solute-dielectric", usual.solute_dielectric),
        .probe_radius = arguments.number("probe-radius", usual.probe_radius),
        .ion_radius = arguments.number("ion-radius", usual.ion_radius),
        .smooth = !arguments.has("sharp-boundary"),
        .linear = arguments.has("linear"),
        .temperature = temperature};
  }
  if (arguments.has("smear")) {
    settings.smear = arguments.number("smear", 0);
    require_range("--smear", settings.smear, least_smear, most_smear);
  }
  if (arguments.has("tolerance")) settings.tolerance = arguments.number("tolerance", 0);
  if (settings.has_solvent()) {
    settings.debye_length =
        debye_length_of(arguments.number("ionic-strength", default_ionic_strength), temperature);
  }
  settings.validate();
  return settings;
}

LatticeOptions lattice_from(const Arguments& arguments) {
  LatticeOptions options{.spacing = arguments.number("spacing", default_spacing)};
  if (arguments.has("padding")) options.padding = arguments.number("padding", 0);
  if (arguments.has("origin") || arguments.has("counts")) {
    options.fixed = explicit_lattice(arguments, options.spacing);
  }
  options.validate();  // A wrong value shows before any file is read.
  return options;
}

OptionGroup device_options(const std::string& kernel_help) {
  return {"Device",
          {{"device", "WHICH", "an index, gpu, cpu, part of a name, a list of those, or all"},
           {"kernel", "NAME", kernel_help},
           {"portable", "", "use no vendor instructions"},
           {"precision", "KIND", "single (the default) or double"},
           {"work-group", "N", "the work-group size, in place of the automatic one"},
           {"device-memory", "SIZE", "the most memory to use on a device, such as 512M or 2G"}}};
}

Option untuned_option() {
  return {"untuned", "", "ignore what `cutcp tune` stored"};
}

Kernel kernel_from(const std::string& word) {
  std::vector<std::pair<std::string, Kernel>> choices{{"auto", Kernel::automatic}};
  for (const Kernel kernel : kernels()) choices.emplace_back(to_string(kernel), kernel);
  choices.emplace_back("reference", Kernel::reference);
  return Arguments::choose("kernel", word, choices);
}

DeviceOptions devices_from(const Invocation& invocation, Defaults defaults) {
  const Arguments& arguments = invocation.arguments;
  DeviceOptions options{.selection = arguments.text("device")};
  options.solver = {
      .precision = arguments.choice<Precision>("precision", {{"single", Precision::float32},
                                                             {"double", Precision::float64},
                                                             {"float32", Precision::float32},
                                                             {"float64", Precision::float64}}),
      .portable = arguments.has("portable"),
      .work_group = arguments.integer("work-group", 0, 1),
      .device_memory = arguments.bytes("device-memory", 0),
      .build_options = arguments.text("build-options"),
      .kernel_folder = arguments.text("kernel-dir")};
  if (!arguments.has("untuned")) {
    options.tuning =
        bench::stored_tuning(invocation.console.warnings(), settings_from(arguments, defaults));
  }
  return options;
}

Option verify_option(const std::string& help) {
  return {"verify", "all", help, "auto"};
}

std::optional<Coverage> coverage_from(const Arguments& arguments) {
  if (!arguments.has("verify")) return {};
  return arguments.choice<Coverage>("verify",
                                    {{"auto", Coverage::automatic}, {"all", Coverage::all}});
}

OptionGroup output_options(const std::string& usual_units) {
  return {
      "Output",
      {{"units", "UNIT",
        "e/A, kT/e, V, mV, kcal/mol/e, kJ/mol/e or au (default " + usual_units + ")"},
       {"temperature", "K", "the temperature for kT/e and for the salt (default 298.15)"},
       {"slice", "AXIS=AT", "the plane that a .png shows, such as z=12.5 (default the middle)"}}};
}

Units units_from(const Invocation& invocation, std::span<const std::string> maps) {
  const Arguments& arguments = invocation.arguments;
  Units units{.temperature = arguments.number("temperature", Units{}.temperature)};
  units.validate();
  if (arguments.has("units")) {
    units.unit = arguments.choice<Unit>("units", {{"e/A", Unit::e_per_angstrom},
                                                  {"e/Å", Unit::e_per_angstrom},
                                                  {"kT/e", Unit::kt_per_e},
                                                  {"V", Unit::volt},
                                                  {"volts", Unit::volt},
                                                  {"mV", Unit::millivolt},
                                                  {"kcal/mol/e", Unit::kcal_per_mol_per_e},
                                                  {"kJ/mol/e", Unit::kj_per_mol_per_e},
                                                  {"au", Unit::atomic}});
  }
  const auto is_in_kt = [&](const std::string& map) {
    return units.for_map(map).unit == Unit::kt_per_e;
  };
  if (arguments.has("temperature") && units.unit != Unit::kt_per_e &&
      std::ranges::none_of(maps, is_in_kt) &&
      !settings_from(arguments, Defaults::science).has_solvent()) {
    invocation.console.warn("--temperature has no effect without --units kT/e");
  }
  return units;
}

MapFileOptions file_options_from(const Invocation& invocation,
                                 std::span<const std::string> outputs) {
  const Arguments& arguments = invocation.arguments;
  const Units units = units_from(invocation, outputs);
  const Slice slice = slice_from(arguments);
  const auto is_picture = [](const std::string& path) {
    return lower_case(path).ends_with(".png");
  };
  if (arguments.has("slice") && std::ranges::none_of(outputs, is_picture)) {
    invocation.console.warn("--slice has no effect without a .png output");
  }
  return {.units = units, .remark = remark_from(arguments), .slice = slice};
}

std::vector<std::string> paths_from(const Arguments& arguments,
                                    const std::vector<std::string>& names) {
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (arguments.has(name)) paths.push_back(arguments.text(name));
  }
  return paths;
}

}  // namespace cutcp::cli
