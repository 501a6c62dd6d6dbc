// Periodic cells, and the images of atoms in them.
#pragma once

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Throws InputError if there is none.
double volume_of(const Cell& cell);

/// A position's dot product with each of these is its coordinate along that edge, in edges.
std::array<Vec3, 3> reciprocal_edges(const Cell& cell);

/// Throws InputError if there are too many images to sum.
void require_room_for_images(double count);

/// The images of the charged atoms that lie within `reach` of the box along each axis. This plain
/// list is for the references; the solvers find images through Periodicity.
Atoms images_near(std::span<const Atom> atoms, const Cell& cell, Extent box, double reach);

}  // namespace cutcp
