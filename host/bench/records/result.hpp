#include "cutcp/bench/result.hpp"
