// What happens to a frame before it is summed: it is copied, centred, given a lattice and checked.
#include "arrays.hpp"

namespace cutcp::python {
namespace {

void load(AtomBuffer& buffer, const Vectors& positions, const Numbers& charges,
          const Vec3& center) {
  if (positions.shape(0) != charges.size()) throw InputError("each position needs one charge");
  const auto atom_at = [places = Reals(positions), sizes = Reals(charges), center](std::size_t n) {
    const auto [x, y, z] = places.row(n);
    return Atom{{x - center[0], y - center[1], z - center[2]}, sizes.at(n)};
  };
  unlocked([&](const Callbacks&) { assign(buffer.atoms, charges.size(), atom_at); });
}

Lattice lattice_around(const AtomBuffer& buffer, const std::optional<Cell>& cell, bool centered,
                       double spacing, double padding) {
  return result_of([&](const Callbacks&) {
    return LatticeOptions{spacing, padding}.around(buffer.atoms, cell, centered);
  });
}

// The program's PQR reader warns of zero charges, which here come without a file.
void check_first(FrameChecks& checks, const AtomBuffer& buffer, const Settings& settings,
                 const std::optional<Cell>& own_cell, std::optional<std::int64_t> number) {
  unlocked([&](const Callbacks& callbacks) {
    checks.reset();
    checks.check(buffer.atoms, settings, own_cell, number, callbacks.warn);
    callbacks.warn(no_charge_warning(buffer.atoms));
  });
}

void check_next(FrameChecks& checks, const AtomBuffer& buffer, const Settings& settings,
                const std::optional<Cell>& own_cell, std::int64_t number) {
  unlocked([&](const Callbacks& callbacks) {
    checks.check(buffer.atoms, settings, own_cell, number, callbacks.warn);
  });
}

std::vector<Vec3> copy_of(const Vectors& vectors) {
  std::vector<Vec3> positions;
  assign(positions, vectors);
  return positions;
}

}  // namespace

void bind_atoms(nb::module_& module) {
  const auto or_none = nb::arg().none();
  nb::class_<AtomBuffer>(module, "Atoms")
      .def(nb::init())
      .def("load", &load)
      .def("lattice_around", &lattice_around, or_none, nb::arg(), nb::arg(), nb::arg());
  nb::class_<FrameChecks>(module, "Checks")
      .def(nb::init<std::optional<Lattice>>(), or_none)
      .def("check_first", &check_first, nb::arg(), nb::arg(), or_none, or_none)
      .def("check_next", &check_next, nb::arg(), nb::arg(), or_none, nb::arg());
  nb::class_<Centering>(module, "Centering")
      .def(
          "__init__",
          [](Centering* self, const Vectors& first, const std::optional<Cell>& cell) {
            new (self) Centering(copy_of(first), cell);
          },
          nb::arg(), or_none)
      .def(
          "center",
          [](const Centering& self, const Vectors& positions, const std::optional<Cell>& cell) {
            return self.center(copy_of(positions), cell);
          },
          nb::arg(), or_none);
}

}  // namespace cutcp::python
