// The equation itself, for Newton's method. The potential u is in e/A, and beta u in kT/e.

// sinh and cosh share this. The limit is far beyond any solution, and keeps a solute's nodes
// finite.
INLINE reals boltzmann_factor(Medium medium, reals u) {
  return exp(clamp(medium.beta * u, (real)-30, (real)30));
}

INLINE reals ions_at(Nodes nodes, Medium medium, __global const ushort* shares, int slot) {
  return medium.screening * LOAD_SHARES(shares + (size_t)IONS * nodes.size, slot);
}

// What is left of the equation, without the charges. `screening` gets the slope of the ions' term,
// and `size` the term that bounds what rounding leaves of the residual.
__kernel void find_residual(LEVEL_PARAMETERS, const int colour, __global const real* u,
                            __global real* residual, __global real* screening,
                            __global real* size) {
  const int slot = my_slot(nodes, colour);
  const reals own = LOAD(u, slot), ions = ions_at(nodes, medium, shares, slot);
  reals sum = -ions * own, slope = ions, edges = 0;
  if (medium.beta != 0) {
    const reals up = boltzmann_factor(medium, own), down = 1 / up;
    sum = ions * (down - up) / (2 * medium.beta);
    slope = ions * (down + up) / 2;
  }
  FOR_EACH_EDGE(nodes, medium, shares, colour, (sum += eps * (LOAD(u, other) - own), edges += eps));
  const reals inside = LOAD(inverse, slot) > 0 ? (reals)1 : (reals)0;
  STORE(residual, slot, inside * sum);
  STORE(screening, slot, slope);
  STORE(size, slot, inside * (edges + slope) * own);
}

// Adds Newton's step. Where there are ions, a long step up the exponential would overshoot by far,
// and then come back by only 1 kT/e a step. So beyond 2 kT/e and the node's last value, it counts
// by its logarithm.
__kernel void take_step(const Nodes nodes, const Medium medium, __global const ushort* shares,
                        const int colour, __global const real* step, __global real* u) {
  const int slot = my_slot(nodes, colour);
  const reals last = LOAD(u, slot);
  reals next = last + LOAD(step, slot);
  if (medium.beta != 0) {
    const reals safe = fmax(fabs(medium.beta * last), (real)2);
    const reals excess = fabs(medium.beta * next) - safe;
    const reals limited = copysign(safe + log(1 + fabs(excess)), next) / medium.beta;
    next = excess > (real)0.1f && ions_at(nodes, medium, shares, slot) > 0 ? limited : next;
  }
  STORE(u, slot, next);
}

// A box takes its faces, and its first guess, from the coarser one around it. `place` has its first
// node and its spacing, in the spacings of that one.
__kernel void focus(const Nodes nodes, const Medium medium, __global const ushort* shares,
                    const Nodes outer, const real4 place, __global const real* outer_u,
                    __global real* u) {
  FOR_MY_NODES(nodes.count[0], nodes.count[1], nodes.count[2]) {
    const real3 at = place.xyz + place.w * (real3)(i, j, k);
    const int3 low = convert_int3(at);
    const real3 part = at - convert_real3(low);
    real lines[4];
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const int number = number_of(outer, low.x, low.y + n % 2, low.z + n / 2);
      lines[n] = mix(outer_u[slot_of(outer, number)], outer_u[slot_of(outer, number + 1)], part.x);
    }
    real value = mix(mix(lines[0], lines[1], part.y), mix(lines[2], lines[3], part.y), part.z);
    // A coarse node in the solute may pass its huge value to a fine one among the ions.
    const int slot = slot_of(nodes, number_of(nodes, i, j, k));
    if (fabs(medium.beta * value) > 4 && shares[(size_t)IONS * nodes.size + slot] > 0)
      value = copysign(4 / medium.beta, value);
    u[slot] = value;
  }
}

// Copies the nodes that are a lattice's points. `first` has the first of them, and their stride.
__kernel void take_lattice(const Nodes nodes, const int4 first, const int4 counts,
                           __global const real* u, __global real* map) {
  FOR_MY_NODES(counts.x, counts.y, counts.z) {
    const int3 node = first.xyz + first.w * (int3)(i, j, k);
    map[i + counts.x * row] = u[slot_of(nodes, number_of(nodes, node.x, node.y, node.z))];
  }
}
