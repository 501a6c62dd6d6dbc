#include "engine/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"
#include "sorting.h"
#include "support/random.hpp"

namespace cutcp {

// All lengths follow the split, so the case takes the same paths and the same time for any input.
SelfTestCase::SelfTestCase(const Split& split, const Settings& of_the_solve)
    : atoms(split.by_regions ? 1800 : 200), settings(of_the_solve) {
  double unit = split.is_mesh_alone ? split.mesh_spacing : split.radius / 8;
  if (split.has_mesh()) unit = std::min(unit, split.mesh_spacing);
  if (unit == HUGE_VAL) unit = 1;
  unit = std::clamp(unit, 0.05, 10.0);
  lattice = {{}, {9, 3, split.by_regions ? 33 : 9}, unit};
  settings.cell.reset();
  if (!split.is_mesh_alone)
    settings.exclusion = std::min(unit / 2, form_of(settings).longest_split);
  Random random(1);
  for (Atom& atom : atoms) {
    atom = {
        {unit * random.between(-4, 11), unit * random.between(-4, 9), unit * random.between(-5, 7)},
        random.between(-1, 1)};
  }
}

SortTestCase::SortTestCase(const Split& split, const Settings& of_the_solve)
    : atoms(STRETCHES * DIGITS + 1), settings(of_the_solve) {
  const double reach = split.radius < HUGE_VAL ? split.radius : 10;
  const double side = std::max(3 * reach, split.has_mesh() ? 24 * split.mesh_spacing : 0);
  settings.cell.reset();
  if (split.radius < HUGE_VAL)
    settings.cell = Cell::from_parameters({side, side, side}, {80, 95, 100});
  Random random(1);
  for (Atom& atom : atoms) {
    atom = {{random.between(0, side), random.between(0, side), random.between(0, side)},
            random.between(-1, 1)};
    if (points.size() < std::size_t{3} * DIGITS) points.push_back(atom.position);
  }
}

void fail_self_test(const Device& device, Kernel kernel) {
  throw SystemError(fmt::format(
      "{} gave wrong results in a self-test of kernel {}, so its driver is probably faulty; "
      "try {}another `kernel`, `portable`, another `device`, or another version of the driver",
      full_name(device), to_string(resolve(kernel, device)),
      opencl::is_pocl(device.platform) ? "unsetting any POCL_ environment variables, " : ""));
}

}  // namespace cutcp
