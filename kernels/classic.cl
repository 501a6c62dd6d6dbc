// The yardstick: the textbook kernel, the same for every vendor, and never tuned.
//
// A work-item sums one point. A work-group covers a sub-region of 128 points (8 x 8 x 2), or a part
// of one on a device with smaller groups. It copies 32 bins at a time to local memory, and each
// work-item tests every atom in them against the cutoff.
//
//   GROUP_SIZE    work-items in a group
//   TRACE_POINT   optional, as in -DTRACE_POINT=3,4,5: prints each term of that lattice point

// Looks up the next 32 cells of the neighbour table. Returns the most bins that any of them has.
INLINE uint find_cells(const Geometry geometry, const Physics physics, const Region region,
                       __constant char4* neighbor_table, int first_entry,
                       __global const uint* first_bin, __local BinRange* cells) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < CACHED_BINS; i += GROUP_SIZE) {
    const int entry = min(first_entry + i, geometry.neighbors - 1);
    BinRange range = neighbor_bins(geometry, physics, region, neighbor_table[entry], first_bin);
    if (first_entry + i >= geometry.neighbors) range.end = range.bin;
    cells[i] = range;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint depth = 0;
  for (int i = 0; i < CACHED_BINS; ++i) depth = max(depth, cells[i].end - cells[i].bin);
  return depth;
}

// Copies one bin of each cell: its own for `spill` 0, then its spill bins.
INLINE void cache_bins(__local const BinRange* cells, uint spill, __global const real4* bins,
                       __local real4* atoms) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < CACHED_BINS * BIN_DEPTH; i += GROUP_SIZE) {
    const BinRange cell = cells[i / BIN_DEPTH];
    real4 atom = 0;
    if (cell.bin + spill < cell.end) {
      atom = bins[(size_t)(cell.bin + spill) * BIN_DEPTH + i % BIN_DEPTH];
      atom.xyz += cell.center;
    }
    atoms[i] = atom;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void trace_term(const Physics physics, int3 point, real charge, real r2, real term) {
#ifdef TRACE_POINT
  if (all(point == (int3)(TRACE_POINT))) {
    const real spacing = physics.to_cutoffs / physics.inverse_cutoff;
    printf("point %d,%d,%d: charge %f at %f A adds %e\n", point.x, point.y, point.z, charge,
           sqrt(r2) * spacing, term / spacing);
  }
#endif
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_classic(SUM_PARAMETERS) {
  __local BinRange cells[CACHED_BINS];
  __local real4 atoms[CACHED_BINS * BIN_DEPTH];

  const uint item = get_global_id(0);
  const Region region = locate_region(geometry, regions[first_region + item / REGION_POINTS]);
  const int3 offset = point_in_region(item % REGION_POINTS);
  const int3 point = region.corner + offset;
  const real3 position = convert_real3(offset) - REGION_HALF;
  const real inverse_cutoff2 = physics.to_cutoffs * physics.to_cutoffs;

  real total = 0;
  real lost = 0;
  real nearest2 = physics.cutoff2;
  for (int entry = 0; entry < geometry.neighbors; entry += CACHED_BINS) {
    const uint depth =
        find_cells(geometry, physics, region, neighbor_table, entry, first_bin, cells);
    for (uint spill = 0; spill < depth; ++spill) {
      cache_bins(cells, spill, bins, atoms);
      real cached_sum = 0;
      for (int bin = 0; bin < CACHED_BINS; ++bin) {
        real bin_sum = 0;
        for (int slot = 0; slot < BIN_DEPTH; ++slot) {
          const real4 atom = atoms[bin * BIN_DEPTH + slot];
          if (atom.w == 0) break;
          const real r2 = square_length(atom.xyz - position);
          if (r2 < physics.cutoff2) {
#ifdef OFFSET_DEGREE
            const real u = r2 * inverse_cutoff2;
            const real term =
                atom.w * near_term(&physics, u, accurate_rsqrt(r2), 1, physics.to_cutoffs);
#else
            const real s = 1 - r2 * inverse_cutoff2;
            const real term = atom.w * accurate_rsqrt(r2) * s * s;
#endif
            trace_term(physics, point, atom.w, r2, term);
            bin_sum += term;
            nearest2 = fmin(nearest2, r2);
          }
        }
        cached_sum += bin_sum;
      }
      ADD_COMPENSATED(real, total, lost, cached_sum);
    }
  }

  const real inverse_spacing = physics.inverse_cutoff / physics.to_cutoffs;
  store_point(geometry, potential, point,
              nearest2 < physics.exclusion2 ? physics.excluded_value : total * inverse_spacing);
  CHECK_CANARY();
}
