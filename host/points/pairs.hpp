// The share of the values at points that is summed pair by pair.
#pragma once

#include "points/interaction.hpp"
#include "points/summer.hpp"

namespace cutcp {

/// What points.cl must be built with for add_pairs.
std::string pair_defines(const PointTask& task, const Summer& summer);

void add_pairs(const PointTask& task, const Interaction& interaction, Summer& summer,
               PointValues& values);

}  // namespace cutcp
