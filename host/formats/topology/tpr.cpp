// GROMACS's run input, from release 2016 on. It is big-endian and has no index, so all that comes
// before the positions must be passed over value by value:
//
//   header | box | symbols | parameters | kinds of molecule | blocks of molecules | groups |
//   positions
#include <fmt/core.h>

#include <bit>

#include "cutcp/internal/steps.hpp"
#include "formats/pqr/stated_cell.hpp"
#include "formats/topology/topology_file.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

// The versions of the format at which something changed.
enum Version {
  release_2016 = 110,
  no_implicit_solvent = 113,
  compact_body = 119,
  with_exclusion_group = 120,
  shorter_thole = 127,
  no_atom_types = 128,
  perturbed_restraints = 134,
  release_2026 = 138,
};

// A kind of interaction: the numbers in a set of its parameters, and what its atoms are to each
// other.
struct Interaction {
  enum Role { other, bond, water, virtual_site };
  int reals = 0;
  int integers = 0;
  Role role = other;
  int atoms = 0;  // for the roles but the first
};

// In the order of the file.
std::vector<Interaction> interactions_of(int version) {
  constexpr auto bond = Interaction::bond;
  constexpr auto site = Interaction::virtual_site;
  const int states = version >= perturbed_restraints ? 2 : 1;
  std::vector<Interaction> all;
  const auto add = [&](std::initializer_list<Interaction> more, int since = 0) {
    if (version >= since) all.insert(all.end(), more);
  };
  const auto add_energies = [&](std::size_t count, int since = 0) {
    all.resize(all.size() + (version >= since ? count : 0));
  };
  // Harmonic, GROMOS, Morse, cubic, bare connection; a spring; FENE, tabulated; two more springs.
  add({{4, 0, bond, 2},
       {4, 0, bond, 2},
       {6, 0, bond, 2},
       {3, 0, bond, 2},
       {0, 0, bond, 2},
       {4},
       {2, 0, bond, 2},
       {2, 1, bond, 2},
       {2, 1},
       {8}});
  add({{4}, {4}, {2 * states}, {4}, {3}, {4}, {8}, {6}, {2, 1}});                      // angles
  add({{4, 1}, {12}, {2 * states}, {6 * states}, {12}, {4}, {4, 1}, {2, 1}, {0, 2}});  // dihedrals
  add({{5}, {5}, {5}, {}, {}});        // implicit solvent
  add({{4}, {}, {5}, {4}, {2}, {3}});  // pairs
  add_energies(9);
  add({{1, 0, bond, 2}, {6}, {version < shorter_thole ? 4 : 3}, {3, 0, bond, 2}});  // polarization
  add({{12}, {5, 1}, {4, 2}, {}, {3, 3}, {}, {4, 1}, {4, 1}, {6}, {}});             // restraints
  add({{2, 0, bond, 2}, {2}, {2, 0, Interaction::water, 3}});                       // constraints
  add({{0, 0, site, 2}}, 121);
  add({{1, 0, site, 3}});
  add({{1, 0, site, 3}}, 118);
  add({{2, 0, site, 4},
       {2, 0, site, 4},
       {2, 0, site, 4},
       {3, 0, site, 4},
       {3, 0, site, 5},
       {3, 0, site, 5},
       {1, 1}});
  add_energies(18);
  add_energies(1, 117);
  add_energies(1, 137);
  return all;
}

class TprReader {
 public:
  explicit TprReader(std::string_view bytes) : rest_(bytes) {}

  Model read() {
    read_header();
    Model model;
    if (has_box_) read_box().give_to(model.frame);
    skip(coupling_groups_, real_bytes_);
    for (std::int64_t n = count(); n > 0; --n) symbols_.emplace_back(text());
    symbol();
    interactions_ = interactions_of(version_);
    skip_parameters();
    std::vector<Topology> kinds;
    for (std::int64_t n = count(); n > 0; --n) kinds.push_back(read_molecule());
    for (std::int64_t n = count(); n > 0; --n) add_block(kinds, model.topology);
    require(count() == atoms_ && std::ssize(model.topology.charges) == atoms_);
    if (bits(compact_ ? 1 : 4) != 0) read_bonds(model.topology);  // those between molecules
    skip_to_positions();
    model.frame.atoms.resize(atoms_);
    for (Atom& atom : model.frame.atoms) atom.position = vector();
    return model;
  }

 private:
  static void require(bool intact) {
    if (!intact) throw InputError("the file is cut short or damaged");
  }

  std::string_view skip(std::int64_t values, int bytes_each) {
    require(values >= 0 && values <= std::ssize(rest_) / bytes_each);
    const std::string_view passed = rest_.substr(0, values * bytes_each);
    rest_.remove_prefix(passed.size());
    return passed;
  }
  std::uint64_t bits(int bytes) {
    std::uint64_t value = 0;
    for (const char byte : skip(1, bytes)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }
  std::int32_t integer() { return static_cast<std::int32_t>(bits(4)); }
  // Of things that each take at least a byte of the file.
  std::int64_t count(int bytes = 4) {
    const std::uint64_t value = bits(bytes);
    require(value <= rest_.size());
    return static_cast<std::int64_t>(value);
  }
  double real() {
    return real_bytes_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits(4)))
                            : std::bit_cast<double>(bits(8));
  }
  Vec3 vector() { return {10 * real(), 10 * real(), 10 * real()}; }
  // XDR gives the length twice, and pads to whole words.
  std::string_view text() {
    if (compact_) return skip(count(8), 1);
    integer();
    const std::int64_t length = count();
    return skip((length + 3) / 4, 4).substr(0, length);
  }
  const std::string& symbol() {
    const std::uint64_t index = bits(4);
    require(index < symbols_.size());
    return symbols_[index];
  }

  void read_header() {
    if (!columns(rest_, 8).starts_with("VERSION")) throw InputError("this is no TPR file");
    const std::string writer = safe_ascii(columns(text(), 8), 20);
    real_bytes_ = integer();
    version_ = integer();
    require(real_bytes_ == 4 || real_bytes_ == 8);
    if (version_ < release_2016 || version_ > release_2026) {
      throw InputError(fmt::format(
          "GROMACS {} wrote this file, and cutcp reads those of 2016 to 2026; {}", writer,
          version_ < release_2016
              ? "bring it up to date with `gmx convert-tpr -s OLD.tpr -o NEW.tpr -nsteps 0`, or "
                "open it with MDAnalysis and use `cutcp.mdanalysis`"
              : "make one from the same .top, .gro and .mdp files with `gmx grompp` of such a "
                "release"));
    }
    const int generation = integer();
    text();
    atoms_ = count();
    coupling_groups_ = count();
    skip(1, 4 + real_bytes_ + 4);
    const bool has_topology = integer() != 0;
    const bool has_positions = integer() != 0;
    skip(2, 4);
    has_box_ = integer() != 0;
    require(has_topology && has_positions && 3 * atoms_ * real_bytes_ <= std::ssize(rest_));
    compact_ = version_ >= compact_body && generation >= 27;
    if (compact_) count(8);
  }

  StatedCell read_box() {
    const std::array edges{vector(), vector(), vector()};
    skip(18, real_bytes_);
    return StatedCell::from_edges(edges);
  }

  void skip_parameters() {
    integer();
    std::vector<std::uint32_t> kinds(count());
    for (std::uint32_t& kind : kinds) kind = integer();
    skip(1, 8 + real_bytes_);
    for (const std::uint32_t kind : kinds) {
      require(kind < interactions_.size());
      skip(interactions_[kind].reals, real_bytes_);
      skip(interactions_[kind].integers, 4);
    }
  }

  Topology read_molecule() {
    Topology molecule;
    symbol();
    const std::int64_t atoms = count();
    const std::int64_t residues = count();
    std::vector<double> masses;
    for (std::int64_t n = 0; n < atoms; ++n) {
      masses.push_back(real());
      molecule.charges.push_back(real());
      // The second state, the types and the kind of particle.
      skip(1, 2 * real_bytes_ + (compact_ ? 4 : 8) + 4);
      molecule.residues.push_back(integer());
      const std::int32_t element = integer();
      molecule.elements.push_back(element > 0 && element < 119 ? element : 0);
    }
    for (std::int64_t n = 0; n < atoms; ++n) molecule.names.push_back(symbol());
    skip(2 * atoms, 4);
    for (std::int64_t n = 0; n < residues; ++n) {
      molecule.residue_names.push_back(symbol());
      skip(1, compact_ ? 5 : 8);
    }
    molecule.validate();
    for (std::int64_t n = 0; n < atoms; ++n) {
      if (molecule.elements[n] == 0)
        molecule.elements[n] =
            element_by_mass(molecule.names[n], molecule.residue_name(n), masses[n]);
    }
    read_bonds(molecule);
    molecule.validate();
    skip(count() + 1, 4);                // charge groups
    const std::int64_t lists = count();  // of exclusions
    skip(count() + lists + 1, 4);
    return molecule;
  }

  // Each interaction is the index of its parameters, and its atoms.
  void read_bonds(Topology& topology) {
    for (const Interaction& kind : interactions_) {
      const std::int64_t values = count();
      if (kind.role == Interaction::other) {
        skip(values, 4);
        continue;
      }
      require(values % (kind.atoms + 1) == 0);
      for (std::int64_t n = 0; n < values; n += kind.atoms + 1) {
        integer();
        const std::int32_t first = integer();
        require(first >= 0 && first < std::ssize(topology.charges));
        // A site that is no atom counts as bonded to the first atom that it is built from.
        const int partners = kind.role == Interaction::water                                   ? 2
                             : kind.role == Interaction::bond || topology.elements[first] == 0 ? 1
                                                                                               : 0;
        for (int partner = 0; partner < partners; ++partner)
          topology.bonds.push_back({first, integer()});
        skip(kind.atoms - 1 - partners, 4);
      }
    }
  }

  void add_block(const std::vector<Topology>& kinds, Topology& all) {
    const std::uint64_t kind = bits(4);
    const std::int64_t copies = count();
    integer();
    for (int state = 0; state < 2; ++state) skip(count(), 3 * real_bytes_);  // restraints
    require(kind < kinds.size());
    const Topology& molecule = kinds[kind];
    require(std::ssize(all.charges) + copies * std::ssize(molecule.charges) <= atoms_ &&
            molecule.residue_names.size() <= molecule.size() &&
            molecule.bonds.size() <= 1000 * molecule.size());
    for (std::int64_t copy = 0; copy < copies; ++copy) {
      const auto atom = static_cast<std::int32_t>(all.size());
      for (const auto& [a, b] : molecule.bonds) all.bonds.push_back({atom + a, atom + b});
      for (const std::int32_t residue : molecule.residues)
        all.residues.push_back(residue + static_cast<std::int32_t>(all.residue_names.size()));
      const auto append = [&](auto list) {
        (all.*list).insert((all.*list).end(), (molecule.*list).begin(), (molecule.*list).end());
      };
      append(&Topology::charges);
      append(&Topology::elements);
      append(&Topology::names);
      append(&Topology::residue_names);
    }
  }

  void skip_to_positions() {
    if (version_ < no_atom_types)
      skip(count(), 4 + (version_ < no_implicit_solvent ? 5 * real_bytes_ : 0));
    const std::int64_t maps = count();  // of dihedral corrections
    const std::int64_t side = count();
    for (std::int64_t n = 0; n < maps; ++n) skip(side * side, 4 * real_bytes_);
    constexpr int kinds_of_group = 10;
    for (int n = 0; n <= kinds_of_group; ++n) skip(count(), 4);  // and their names
    for (int n = 0; n < kinds_of_group; ++n) skip(count(), compact_ ? 1 : 4);
    if (version_ >= with_exclusion_group) skip(count(8), 4);
  }

  std::string_view rest_;
  int version_ = 0;
  int real_bytes_ = 4;
  bool compact_ = false;  // whether small values take less than XDR's four bytes
  bool has_box_ = false;
  std::int64_t atoms_ = 0;
  std::int64_t coupling_groups_ = 0;
  std::vector<std::string> symbols_;
  std::vector<Interaction> interactions_;
};

}  // namespace

Model read_tpr(const std::filesystem::path& path) {
  const std::string bytes = TextInput(path).read_all();
  try {
    return TprReader(bytes).read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace cutcp
