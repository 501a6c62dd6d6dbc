// The window: the weights with which an atom is spread over 8 mesh points along an axis, and with
// which a value is interpolated from them. The mesh mistakes a wave for its aliases as far as the
// window's Fourier transform lets those through.
//
//   spline   a B-spline of order 8. Its aliases vanish fastest as waves grow long, so it suits a
//            fine mesh and a tight tolerance.
//   kaiser   Kaiser's function over 7 spacings, which is close to a prolate one. It keeps aliases
//            out up to far shorter waves, so the mesh can be coarser, but never below about 1e-7.
//            It is averaged over one spacing, which makes its weights add up to exactly 1. Without
//            that, a neutral molecule would seem charged from afar.
#pragma once

#include <string>

#include "model/split.hpp"

namespace cutcp {

/// The compiler options that give kernels/window.cl its coefficients.
std::string window_defines(Window window);

/// The window's Fourier transform, for a wave that advances by `angle` from one mesh point to the
/// next. It is 1 at 0.
double window_transform(Window window, double angle);
/// The sum of its squares over that wave and all its aliases.
double window_power(Window window, double angle);

}  // namespace cutcp
