#pragma once

#include "cutcp/bench/compare.hpp"
