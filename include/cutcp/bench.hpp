// All of cutcp::bench: measuring, tuning, result files and comparison.
#pragma once

#include "cutcp/bench/benchmark.hpp"
#include "cutcp/bench/compare.hpp"
#include "cutcp/bench/result.hpp"
#include "cutcp/bench/tune.hpp"
