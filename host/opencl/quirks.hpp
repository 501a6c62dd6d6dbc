// Where drivers differ from each other, or from the standard.
#pragma once

#include <optional>

#include "cutcp/device.hpp"
#include "opencl/api.hpp"

namespace cutcp::opencl {

bool has_extension(const Device& device, std::string_view name);

/// Roughly how many reciprocal square roots a compute unit takes in a clock. Vendors mean very
/// different things by a unit, and this makes them comparable.
int roots_per_unit(const Device& device);

/// The compiler options with which teams.cl uses the device's sub-groups, or none if they are not
/// sure to hold a team.
std::string sub_group_options(const Device& device);

/// The flags for a buffer of pinned host memory, or nothing if plain memory is to be used.
std::optional<cl_mem_flags> pinning_flags(const Device& device);

/// Whether a forked child would lack pinned memory, or share it with its parent, as under ROCm.
bool pinned_memory_breaks_forks(const Device& device);

/// Whether the driver translates OpenCL to a graphics interface, and so offers a GPU that its
/// maker's driver may offer too, without the address that would show it.
bool is_layered(const Device& device);

/// Whether this is PoCL's name, whose CPU driver offers no device without a cache folder.
bool is_pocl(std::string_view platform);

/// Whether the domain of this PCI address may be wrong, as ROCm's is: it gives 0000 for every GPU.
bool lacks_pci_domain(std::string_view platform, std::string_view pci_address);

/// Whether the device's compiler takes inline PTX: NVIDIA's own does, and no other.
bool compiles_ptx(const Device& device);

/// Whether a CPU adds its widest vectors in the pipes that multiply them, as Intel's do.
bool shares_vector_pipes(const Device& device);

/// Whether two launches of one kernel must not run at once. If their sizes differ, PoCL's CPU
/// driver miscounts the users of its compiled code, and aborts the process.
bool fails_on_overlapping_launches(const cl::Device& handle);

/// Whether the device silently ends all of a work-item's loops once they have made 65,535 turns in
/// total, as Mesa's software renderer does to keep shaders from hanging.
bool cuts_long_loops(const Device& device);

}  // namespace cutcp::opencl
