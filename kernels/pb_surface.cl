// The molecular surface: the solvent is where a probe's sphere can go without cutting an atom.
//
//   mark_atoms    gives each node its gap: the distance to the nearest atom's sphere
//   mark_probes   tries dots on each atom's sphere, grown by the probe's radius. A dot that lies in
//                 no other such sphere is a place for the probe (Shrake and Rupley). Each node gets
//                 the distance to the nearest of those.
//   set_shares    turns the two into a depth under the surface, and the depths into coefficients
//
// The first two scatter with atomic_min, whose result does not depend on the order. They store the
// bits of floats that are not negative, which sort as the floats do, by the nodes' numbers.

typedef struct Surface Surface;

INLINE real3 in_spacings(Surface s, real3 position) {
  return (position - (real3)(s.origin[0], s.origin[1], s.origin[2])) / s.spacing;
}

// The nodes along an axis within `reach` of a position, both in spacings: the first and the last.
INLINE int2 nodes_near(real position, real reach, int count) {
  return (int2)(max((int)(position - reach + 1), 0), min((int)(position + reach), count - 1));
}

// Most values lose, and a plain read spares them the atomic operation.
INLINE void keep_least(__global int* least, real value) {
  const int bits = as_int((float)value);
  if (bits < *least) atomic_min(least, bits);
}

// A gap is stored with one spacing added. Deeper nodes need not be told apart.
INLINE real gap_at(Surface s, __global const int* gaps, int number) {
  return as_float(gaps[number]) - s.spacing;
}

// A work-item takes one of the `planes` around an atom, which is its position and its radius.
__kernel void mark_atoms(const uint2 items, const Nodes nodes, const Surface s, const int planes,
                         __global const real4* atoms, __global int* gaps) {
  const uint item = my_item(items);
  if (item >= items.y) return;
  const real4 atom = atoms[item / planes];
  const real3 centre = in_spacings(s, atom.xyz);
  const real reach = (atom.w + s.far) / s.spacing;
  const int2 zs = nodes_near(centre.z, reach, nodes.count[2]);
  const int2 ys = nodes_near(centre.y, reach, nodes.count[1]);
  const int k = zs.x + item % planes;
  for (int j = ys.x; j <= ys.y && k <= zs.y; ++j) {
    const real across2 = (j - centre.y) * (j - centre.y) + (k - centre.z) * (k - centre.z);
    if (across2 >= reach * reach) continue;
    const int2 xs = nodes_near(centre.x, sqrt(reach * reach - across2), nodes.count[0]);
    for (int i = xs.x; i <= xs.y; ++i) {
      const real gap = s.spacing * sqrt(across2 + (i - centre.x) * (i - centre.x)) - atom.w;
      keep_least(gaps + number_of(nodes, i, j, k), gap > -s.spacing ? gap + s.spacing : 0);
    }
  }
}

// Dot n of a spiral that covers the unit sphere evenly. `turns` has each dot's cosine and sine.
INLINE real3 spiral_dot(uint n, uint dots, __global const real2* turns) {
  const real z = 1 - (2 * n + 1) / (real)dots;
  return (real3)(sqrt(1 - z * z) * turns[n], z);
}

// The cells are as long as the largest grown sphere's radius, and two layers of them are empty.
INLINE bool is_free(Surface s, real3 place, int4 cells, __global const uint* first_atom,
                    __global const real4* atoms) {
  const int3 own = convert_int3(place / s.cell_edge);
  for (int near = 0; near < 9; ++near) {
    // The dot's own row comes first, as the likeliest to hide it.
    const int j = own.y + (near + 1) % 3 - 1, k = own.z + (near / 3 + 1) % 3 - 1;
    __global const uint* row = first_atom + (k * cells.y + j) * cells.x + own.x;
    for (uint n = row[-1]; n < row[2]; ++n) {
      const real4 atom = atoms[n];
      const real3 step = place - atom.xyz;
      const real reach = atom.w + s.probe - (real)0.001f;
      if (step.x * step.x + step.y * step.y + step.z * step.z < reach * reach) return false;
    }
  }
  return true;
}

// A work-item takes one of an atom's dots, of which the largest atom has `most_dots`.
__kernel void mark_probes(const uint2 items, const Nodes nodes, const Surface s,
                          const uint most_dots, __global const real2* turns, const int4 cells,
                          __global const uint* first_atom, __global const real4* atoms,
                          __global const int* gaps, __global int* probes2) {
  const uint item = my_item(items);
  if (item >= items.y) return;
  const real4 atom = atoms[item / most_dots];
  const real radius = atom.w + s.probe;
  const uint dots = min((uint)(4 * M_PI_F * radius * radius * s.dots_per_area) + 16, most_dots);
  if (item % most_dots >= dots) return;
  const real3 place = atom.xyz + radius * spiral_dot(item % most_dots, dots, turns);
  const real3 centre = in_spacings(s, place);

  // The nearest node's gap shows that most dots are buried, without a search.
  const int3 nearest = convert_int3(centre + (real)0.5f);
  const real3 off = centre - convert_real3(nearest);
  const real gap = gap_at(s, gaps, number_of(nodes, nearest.x, nearest.y, nearest.z));
  const real spare = (s.probe - (real)0.01f - gap) / s.spacing;
  if (spare > 0 && off.x * off.x + off.y * off.y + off.z * off.z < spare * spare) return;
  if (!is_free(s, place, cells, first_atom, atoms)) return;

  const real reach = s.probe / s.spacing + 1;
  const int2 ys = nodes_near(centre.y, reach, nodes.count[1]);
  const int2 zs = nodes_near(centre.z, reach, nodes.count[2]);
  for (int k = zs.x; k <= zs.y; ++k) {
    for (int j = ys.x; j <= ys.y; ++j) {
      const real across2 = (j - centre.y) * (j - centre.y) + (k - centre.z) * (k - centre.z);
      if (across2 >= reach * reach) continue;
      const int2 xs = nodes_near(centre.x, sqrt(reach * reach - across2), nodes.count[0]);
      for (int i = xs.x; i <= xs.y; ++i)
        keep_least(probes2 + number_of(nodes, i, j, k), across2 + (i - centre.x) * (i - centre.x));
    }
  }
}

// How far a node lies under the surface. It is negative in the solvent, and exact near the surface.
INLINE real depth_at(Surface s, __global const int* gaps, __global const int* probes2, int number) {
  const real gap = gap_at(s, gaps, number);
  if (gap >= s.probe || s.probe == 0 || gap <= -s.spacing) return -gap;
  const real depth = s.spacing * sqrt(as_float(probes2[number])) - s.probe;
  return depth > -gap ? depth : -gap;
}

// An edge that crosses the surface is two capacitors in a row, so its dielectric constant is the
// harmonic mean. The share says where that lies between the solute's and the solvent's.
INLINE ushort edge_share(Surface s, real depth, real other) {
  if ((depth > 0) == (other > 0)) return depth > 0 ? 0 : WHOLE_SHARE;
  real inside = (depth > 0 ? depth : other) / fabs(depth - other);
  if (s.smooth == 0) inside = inside > (real)0.5f ? 1 : 0;
  const real outside = (1 - inside) * s.solute;
  return (ushort)(WHOLE_SHARE * outside / (outside + inside * s.solvent) + (real)0.5f);
}

// The part of a node's cube that ions can reach.
INLINE ushort ion_share(Surface s, real gap, real depth) {
  const real clearance = gap - s.ion < -depth ? gap - s.ion : -depth;
  const real part = s.smooth == 0 ? (clearance > 0 ? 1 : 0) : (real)0.5f + clearance / s.spacing;
  return part <= 0 ? 0 : part >= 1 ? WHOLE_SHARE : (ushort)(WHOLE_SHARE * part + (real)0.5f);
}

// It also marks the nodes that are not on a face, with an `inverse` of 1.
__kernel void set_shares(const Nodes nodes, const Surface s, __global const int* gaps,
                         __global const int* probes2, __global ushort* shares,
                         __global real* inverse) {
  FOR_MY_NODES(nodes.count[0] - 1, nodes.count[1] - 1, nodes.count[2] - 1) {
    const int number = number_of(nodes, i, j, k), slot = slot_of(nodes, number);
    const real gap = gap_at(s, gaps, number);
    const bool is_far = gap > s.far - (real)0.01f * s.spacing;
    const real depth = is_far ? -gap : depth_at(s, gaps, probes2, number);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      shares[(size_t)axis * nodes.size + slot] =
          is_far
              ? WHOLE_SHARE
              : edge_share(s, depth, depth_at(s, gaps, probes2, number + step_along(nodes, axis)));
    }
    if (!is_inside(nodes, i, j, k)) continue;
    shares[(size_t)IONS * nodes.size + slot] = is_far ? WHOLE_SHARE : ion_share(s, gap, depth);
    inverse[slot] = 1;
  }
}
