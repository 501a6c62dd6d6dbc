// What happens to a frame before it is summed: it is copied, and then prepared by the library.
#include "arrays.hpp"

namespace cutcp::python {
namespace {

// The frame's memory lasts between calls.
void load(Frame& frame, const Vectors& positions, const Numbers& charges,
          const std::optional<Cell>& cell) {
  if (positions.shape(0) != charges.size()) throw InputError("each position needs one charge");
  const auto atom_at = [places = Reals(positions), sizes = Reals(charges)](std::size_t n) {
    return Atom{places.row(n), sizes.at(n)};
  };
  unlocked([&](const Callbacks&) { assign(frame.atoms, charges.size(), atom_at); });
  frame.cell = cell;
}

std::vector<Vec3> copy_of(const Vectors& vectors) {
  std::vector<Vec3> positions;
  assign(positions, vectors);
  return positions;
}

// Lists of the numbers of the atoms' and the points' groups, and pairs of a point and an atom.
using BondedLists = std::array<std::vector<std::int32_t>, 3>;

BondedLists bonded_atoms(const Frame& frame, const Integers& bonds, const Integers& followed) {
  return result_of([&](const Callbacks&) {
    std::vector<std::int32_t> ends, atoms, pairs;
    assign(ends, bonds, "the bonds");
    assign(atoms, followed, "`atoms`");
    std::vector<std::array<std::int32_t, 2>> listed(ends.size() / 2);
    for (std::size_t n = 0; n < listed.size(); ++n) listed[n] = {ends[2 * n], ends[2 * n + 1]};
    const BondedAtoms bonded(frame, listed, atoms, frame.cell);
    for (std::int32_t point = 0; point < std::ssize(atoms); ++point) {
      for (const std::int32_t other : bonded.others[point])
        pairs.insert(pairs.end(), {point, other});
    }
    return BondedLists{bonded.of_atoms, bonded.of_points, pairs};
  });
}

void start(Preparation* self, Frame& first, const Vectors& center, const Vectors& fit,
           const Settings& settings, std::optional<bool> periodic,
           const std::optional<LatticeOptions>& lattice, Motion motion,
           std::optional<std::int64_t> number) {
  new (self) Preparation(result_of([&](const Callbacks& callbacks) {
    // The program's PQR reader warns of zero charges, which here come without a file.
    callbacks.warn(no_charge_warning(first.atoms));
    return Preparation(first, {copy_of(center), copy_of(fit)},
                       {settings, periodic, lattice, motion}, number, callbacks.warn);
  }));
}

PreparedFrame prepare(const Preparation& self, Frame& frame, const Vectors& center,
                      const Vectors& fit, std::int64_t number) {
  return result_of([&](const Callbacks&) {
    return self.prepare(frame, {copy_of(center), copy_of(fit)}, number);
  });
}

}  // namespace

void bind_atoms(nb::module_& module) {
  const auto given = nb::arg();
  const auto or_none = nb::arg().none();
  nb::class_<Frame>(module, "Frame")
      .def(nb::init())
      .def("load", &load, given, given, or_none)
      .def_prop_ro("size", [](const Frame& self) { return self.atoms.size(); })
      .def_ro("cell", &Frame::cell)
      .def_rw("elements", &Frame::elements)
      .def_rw("radii", &Frame::radii)
      .def("radii_for_pb", &radii_of)
      .def("bonded_atoms", &bonded_atoms)
      .def("check", [](const Frame& self, const Settings& settings) {
        unlocked([&](const Callbacks& callbacks) {
          FrameChecks().check(self.atoms, settings, {}, {}, callbacks.warn);
          callbacks.warn(no_charge_warning(self.atoms));
        });
      });
  module.def("element_by_mass", &element_by_mass);
  nb::class_<LatticeOptions>(module, "LatticeOptions")
      .def(nb::init<double, std::optional<double>, std::optional<Lattice>>(), given, or_none,
           or_none)
      .def("around", [](const LatticeOptions& self, const Frame& frame, const Settings& settings) {
        return result_of([&](const Callbacks&) { return self.around(frame.atoms, settings.cell); });
      });
  nb::enum_<Motion>(module, "Motion").value("refuse", Motion::refuse).value("allow", Motion::allow);
  nb::class_<PreparedFrame>(module, "PreparedFrame")
      .def_ro("settings", &PreparedFrame::settings)
      .def_prop_ro("rotation", [](const PreparedFrame& self) { return self.motion.rotation; })
      .def_prop_ro("shift", [](const PreparedFrame& self) { return self.motion.shift; });
  nb::class_<Preparation>(module, "Preparation")
      .def("__init__", &start, given, given, given, given, or_none, or_none, given, or_none)
      .def_prop_ro("lattice", [](const Preparation& self) { return self.lattice(); })
      .def("prepare", &prepare);
}

}  // namespace cutcp::python
