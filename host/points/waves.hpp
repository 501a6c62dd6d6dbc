// The share of the values at points that Ewald's sum leaves to waves.
#pragma once

#include "points/interaction.hpp"
#include "points/summer.hpp"

namespace cutcp {

void add_waves(const PointTask& task, const Interaction& interaction, Summer& summer,
               PointValues& values);

}  // namespace cutcp
