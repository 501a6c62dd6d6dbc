// The page's look. An element of class c0 to c7 takes that contender's colour as --c.
#pragma once

#include <cstddef>

#include "bench/report/markup.hpp"

namespace cutcp::bench {

Markup style_sheet();

/// The class that gives an element a contender's colour.
Markup color_class(std::size_t contender);

/// A contender's number on its colour.
Markup badge(std::size_t contender);

}  // namespace cutcp::bench
