// The near part of a full-range potential, which a kernel sums in place of the short-range term if
// the host defines FACTOR_DEGREE and OFFSET_DEGREE. The cutoff is then the radius of the split.
//
// With lengths in cutoffs, u = min(r^2, 1) and s = 1 - u, a unit charge adds
//
//   factor(s) / r - offset(s)
//
// which is zero from the cutoff on. host/mesh/near_part.hpp explains the two polynomials. Without
// screening, the factor is 1.
#ifdef OFFSET_DEGREE

// Defines a function for scalars or vectors. It takes 1 / r as the product of two numbers, which
// lets a Newton step share a multiply-add with it, and times `scale`, like its result.
#define DEFINE_NEAR_TERM(name, type)                                                         \
  INLINE type name(const Physics* physics, type u, type root, type correction, real scale) { \
    const type s = 1 - u;                                                                    \
    type offset = scale * physics->offset[OFFSET_DEGREE];                                    \
    _Pragma("unroll") for (int i = OFFSET_DEGREE - 1; i >= 0; --i) {                         \
      offset = offset * s + (type)(scale * physics->offset[i]);                              \
    }                                                                                        \
    if (FACTOR_DEGREE == 0) return root * correction - offset;                               \
    type factor = physics->factor[FACTOR_DEGREE];                                            \
    _Pragma("unroll") for (int i = FACTOR_DEGREE - 1; i >= 0; --i) {                         \
      factor = factor * s + physics->factor[i];                                              \
    }                                                                                        \
    return (root * correction) * factor - offset;                                            \
  }

DEFINE_NEAR_TERM(near_term, real)
DEFINE_NEAR_TERM(near_term16, real16)

#endif
