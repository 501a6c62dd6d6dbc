// cutcp._core: the library's calls on NumPy arrays. The package around it checks arguments, fills
// in defaults, and lets one thread at a time use each object.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "cutcp/bench.hpp"
#include "cutcp/cutcp.hpp"
#include "cutcp/internal/running_statistics.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"

namespace cutcp::python {

namespace nb = nanobind;

void bind_calls(nb::module_& module);
void bind_settings(nb::module_& module);
void bind_atoms(nb::module_& module);
void bind_readers(nb::module_& module);
void bind_solvers(nb::module_& module);

}  // namespace cutcp::python
