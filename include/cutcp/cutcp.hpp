// All of cutcp::cutcp. The benchmark is in cutcp/bench.hpp.
#pragma once

#include "cutcp/atoms.hpp"
#include "cutcp/device.hpp"
#include "cutcp/error.hpp"
#include "cutcp/frames_job.hpp"
#include "cutcp/lattice.hpp"
#include "cutcp/map.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/map_job.hpp"
#include "cutcp/pqr.hpp"
#include "cutcp/solver.hpp"
#include "cutcp/statistics.hpp"
#include "cutcp/trajectory.hpp"
#include "cutcp/verify.hpp"
#include "cutcp/version.hpp"
#include "cutcp/workload.hpp"
