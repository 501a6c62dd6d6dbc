#include "mesh/mesh_atoms.hpp"

namespace cutcp {

template <class Real>
void MeshAtoms::sort_as(const MeshLayout& layout, std::span<const Atom> atoms,
                        double charge_scale) {
  auto& by_block = std::get<Sort<Real>>(sorts_);
  const auto& [x, y, z] = layout.axes;
  const std::array blocks{x.source() / 8, y.source() / 8, z.source() / 8};
  const MeshPlacing source = layout.source_placing();
  const auto find_blocks = [&](std::size_t first, std::size_t end, auto add) {
    MeshPlaces places;
    for (const double scale = charge_scale; first < end; first += MeshPlaces::most) {
      const std::span some = atoms.subspan(first, std::min(end - first, MeshPlaces::most));
      find_places(source, some, places);
      for (std::size_t n = 0; n < some.size(); ++n) {
        if (some[n].charge == 0) continue;
        const auto block = [&](int axis) { return places.interval[axis][n] >> 3; };
        const auto in_block = [&](int axis) {
          return static_cast<Real>((places.interval[axis][n] & 7) + places.fraction[axis][n]);
        };
        add((block(2) * blocks[1] + block(1)) * blocks[0] + block(0),
            {in_block(0), in_block(1), in_block(2),
             rounded_charge<Real>(some[n].charge * scale, first + n)});
      }
    }
  };
  by_block.collect(atoms.size(), layout.source_blocks(), find_blocks);
  const std::span sorted = sorted_.resize_for<std::array<Real, 4>>(by_block.count());
  by_block.place([sorted](std::size_t slot, const auto& atom) { sorted[slot] = atom; });
  first_atom_ = by_block.first_row();
}

void MeshAtoms::sort(const MeshLayout& layout, std::span<const Atom> atoms, double charge_scale) {
  with_real(precision_, [&]<class Real>(Real) { sort_as<Real>(layout, atoms, charge_scale); });
}

}  // namespace cutcp
