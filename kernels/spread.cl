// The mesh's first step: each atom's charge is spread over 8 x 8 x 8 mesh points.
//
// The atoms are sorted into blocks of 8 x 8 x 8 intervals, with x fastest. Block b holds the
// atoms from first_atom[b] up to first_atom[b + 1]. An atom is its position in its block, from 0 to
// 8 along each axis, and its charge. So it reaches its own block and the next along each axis:
//
//   mesh points   | 0 1 2 3 4 5 6 7 | 0 1 2 3 4 5 6 7 |
//   an atom at 5.3            w w w   w w w w w

INLINE int interval_of(real position) {
  return min((int)position, 7);  // Rounding can make a position 8.
}

#if IN_GROUPS

// An atom's weights for the 8 points of one block along each axis. The charge is part of z.
typedef struct __attribute__((aligned(16))) {
  real x[8], y[8], z[8];
  real unused[4];  // puts neighbouring atoms into different banks of local memory
} Weights;

INLINE void weigh(real position, bool in_block_before, real scale, __local real* weights) {
  const int interval = interval_of(position);
  const Eight all = {window(position - interval) * scale};
#pragma unroll
  for (int n = 0; n < 8; ++n) {
    weights[(interval + n) % 8] = (interval + n >= 8) == in_block_before ? all.each[n] : 0;
  }
}

// A group gathers one block, and each work-item a column of it along z. The atoms pass through
// local memory 64 at a time, where each is weighed by one work-item and read by all.
__kernel MESH_GROUP void spread_atoms(const uint2 items, const uint blocks_x, const uint blocks_y,
                                      const uint pass, const uint is_open,
                                      __global const uint* restrict first_atom,
                                      __global const real4* restrict atoms,
                                      __global real* restrict mesh CANARY_PARAMETER) {
  __local Weights batch[64];
  const uint block = my_item(items) / 64, me = get_local_id(0);
  const uint x = block % blocks_x, y = block / blocks_x % blocks_y, z = block / blocks_x / blocks_y;
  Eight column = {(real8)0};
  for (int back_z = z > 0; back_z >= 0; --back_z) {
    for (int back_y = y > 0; back_y >= 0; --back_y) {
      const uint source = block - (back_z * blocks_y + back_y) * blocks_x;
      const uint first_own = first_atom[source], end = first_atom[source + 1];
      for (uint first = first_atom[source - (x > 0)]; first < end; first += 64) {
        const uint count = min(end - first, 64u);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < count) {
          const real4 atom = atoms[first + me];
          weigh(atom.x, first + me < first_own, 1, batch[me].x);
          weigh(atom.y, back_y, 1, batch[me].y);
          weigh(atom.z, back_z, atom.w, batch[me].z);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        real8 sum = 0;
#pragma unroll 4
        for (uint n = 0; n < count; ++n) {
          __local const real4* along_z = (__local const real4*)batch[n].z;
          sum += batch[n].x[me % 8] * batch[n].y[me / 8] * (real8)(along_z[0], along_z[1]);
        }
        column.all += sum;
      }
    }
  }
#pragma unroll
  for (int n = 0; n < 8; ++n) {
    const size_t row = ((size_t)(8 * z + n) * blocks_y + y) * 8 + me / 8;
    mesh[(row * blocks_x + x) * 8 + me % 8] = column.each[n];
  }
  CHECK_CANARY();
}

#else

// Most of an atom's 512 shares are smaller than float32's steps in the mesh, which swallows them.
// That leaves a trace of a net charge, which only a cell's background cancels. A dither of about
// one step, which changes from atom to atom and adds up to 0 in each row, lets them count on
// average.
INLINE real8 dither_for(real charge, uint atom) {
  const real size = DOUBLE_PRECISION ? 0 : charge * (real)as_int(atom * 0x9e3779b9u) * 0x1p-57f;
  return size * (real8)(1, -1, -1, 1, -1, 1, 1, -1);
}

INLINE void add_atom(real4 atom, real8 dither, size_t row_length, size_t plane_length,
                     __global real* block) {
  const int x = interval_of(atom.x), y = interval_of(atom.y), z = interval_of(atom.z);
  const real8 along_x = window(atom.x - x) * atom.w;
  const Eight along_y = {window(atom.y - y)}, along_z = {window(atom.z - z)};
  real8 rows[8];
#pragma unroll
  for (int j = 0; j < 8; ++j) rows[j] = along_x * along_y.each[j];
  __global real* plane = block + z * plane_length + y * row_length + x;
  for (int k = 0; k < 8; ++k, plane += plane_length) {
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      __global real* row = plane + j * row_length;
      vstore8(vload8(0, row) + (rows[j] * along_z.each[k] + dither), 0, row);
    }
  }
}

// A work-item scatters the atoms of one row of blocks. Rows that are two apart along y and z touch
// different mesh points, so four passes cover them all without a race. The host clears the mesh.
__kernel MESH_GROUP void spread_atoms(const uint2 items, const uint blocks_x, const uint blocks_y,
                                      const uint pass, const uint is_open,
                                      __global const uint* restrict first_atom,
                                      __global const real4* restrict atoms,
                                      __global real* restrict mesh CANARY_PARAMETER) {
  const uint y = my_item(items) % blocks_y, z = my_item(items) / blocks_y;
  if (y % 2 + z % 2 * 2 != pass) return;
  const size_t row_length = 8 * blocks_x, plane_length = row_length * 8 * blocks_y;
  __global real* corner = mesh + 8 * (z * plane_length + y * row_length);
  __global const uint* row_starts = first_atom + (z * blocks_y + y) * blocks_x;
  for (uint x = 0; x < blocks_x; ++x) {
    for (uint n = row_starts[x], end = row_starts[x + 1]; n < end; ++n) {
      add_atom(atoms[n], is_open ? dither_for(atoms[n].w, n) : (real8)0, row_length, plane_length,
               corner + 8 * x);
    }
  }
  CHECK_CANARY();
}

#endif
