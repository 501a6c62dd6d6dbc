// What a GPU sorts for a large sum at points: it takes the atoms and the points as they are given,
// in float64, and lists their keys and what the sums need of them. Each function is the twin of the
// host's that it names, and gives the same bits. So no product may be fused with a sum.
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
  double position[3], charge;
} GivenAtom;

// An atom or a point of direct.cl.
typedef struct __attribute__((aligned(16))) {
  real rounded[3], charge;
  real lost[3];
#if DOUBLE_PRECISION
  long group;
#else
  int group;
#endif
} InTwoParts;

// MeshPoint of interpolate.cl.
typedef struct {
  real fractions[3];
  uint corner;
} OnMesh;

typedef struct {
  int interval;
  double fraction;
} Place;

enum { SPARE_BITS = DOUBLE_PRECISION ? 0 : DBL_MANT_DIG - FLT_MANT_DIG };

INLINE double dot_of(const double* a, const double* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE double cut_to_real(ulong bits) {
  return as_double(bits >> SPARE_BITS << SPARE_BITS);
}

// rounded_charge in host/model/charges.hpp
INLINE real rounded_charge(double charge, uint n) {
  return (real)cut_to_real(as_ulong(charge) + ((ulong)(n * 0x9e3779b9u) >> (32 - SPARE_BITS)));
}

// in_two_parts and key_in of host/direct/direct_plan.hpp
INLINE InTwoParts in_two_parts(const double* position, const double* origin, real charge,
                               int group) {
  InTwoParts parts = {{0}, charge, {0}, group};
  for (int axis = 0; axis < 3; ++axis) {
    const double coordinate = position[axis] - origin[axis];
    const double rounded = cut_to_real(as_ulong(coordinate));
    parts.rounded[axis] = (real)rounded;
    parts.lost[axis] = (real)(coordinate - rounded);
  }
  return parts;
}

INLINE uint key_in(const struct KeyGrid* grid, const double* position) {
  uint key = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const int along = (int)((position[axis] - grid->low[axis]) * grid->inverse_edges[axis]);
    key = key * grid->counts[axis] + min(along, grid->counts[axis] - 1);
  }
  return key;
}

// find_places in host/mesh/layout.cpp
INLINE Place place_on(const struct MeshPlacing* mesh, int axis, const double* position) {
  double offset[3];
  for (int k = 0; k < 3; ++k) offset[k] = position[k] - mesh->origin[k];
  double along = dot_of(mesh->gradients[axis], offset) - mesh->first[axis];
  along -= mesh->period[axis] * rint(along * mesh->inverse_period[axis] - 0.5);
  const int interval = clamp((int)along, 0, mesh->last_interval[axis]);
  const Place place = {interval, along - interval};
  return place;
}

// ---- Atoms for the mesh: MeshAtoms in host/mesh/mesh_atoms.cpp ----

// An atom without a charge goes behind the last block.
__kernel TILE void list_mesh_atoms(const uint2 items, const struct MeshPlacing source,
                                   const double charge_scale,
                                   __global const GivenAtom* restrict atoms,
                                   __global Entry* restrict entries,
                                   __global real* restrict listed) {
  const uint n = my_item(items);
  if (n >= items.y) return;
  const struct MeshPlacing mesh = source;
  const GivenAtom atom = atoms[n];
  uint block = 0, blocks = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Place place = place_on(&mesh, axis, atom.position);
    listed[4 * n + axis] = (real)(place.interval % 8 + place.fraction);
    block += place.interval / 8 * blocks;
    blocks *= mesh.points[axis] / 8;
  }
  listed[4 * n + 3] = rounded_charge(atom.charge * charge_scale, n);
  const Entry entry = {atom.charge != 0 ? block : blocks, n};
  entries[n] = entry;
}

// ---- Atoms for the direct sum: DirectPlan in host/direct/direct_plan.cpp ----

// Where an atom's images go, and what they share.
typedef struct {
  struct KeyGrid cells;
  double origin[3];
  real charge;
  int group;
  uint first_slot;
  __global Entry* entries;
  __global InTwoParts* items;
} Listing;

// for_each_image in host/model/periodicity.hpp. Without a listing, it only counts them.
INLINE uint find_images(const struct ImageSearch* search, const double* position,
                        const Listing* listing) {
  double first[3], last[3], image[3];
  for (int edge = 0; edge < 3; ++edge) {
    const double along = dot_of(search->normals[edge], position);
    first[edge] = rint(search->low_fractions[edge] - along + 0.5);
    last[edge] = search->high_fractions[edge] - along;
  }
  uint count = 0;
  for (double c = first[2]; c <= last[2]; ++c) {
    for (double b = first[1]; b <= last[1]; ++b) {
      for (double a = first[0]; a <= last[0]; ++a) {
        bool inside = true;
        for (int axis = 0; axis < 3; ++axis) {
          image[axis] = position[axis] + c * search->edges[2][axis] + b * search->edges[1][axis] +
                        a * search->edges[0][axis];
          inside &= image[axis] >= search->low[axis] && image[axis] <= search->high[axis];
        }
        if (inside && listing != 0) {
          const uint slot = listing->first_slot + count;
          const Entry entry = {key_in(&listing->cells, image), slot};
          listing->entries[slot] = entry;
          listing->items[slot] =
              in_two_parts(image, listing->origin, listing->charge, listing->group);
        }
        count += inside;
      }
    }
  }
  return count;
}

// Each work-group counts the images of its stretch of atoms. An atom notes those before it there.
__kernel TILE void count_images(const uint count, const struct ImageSearch given,
                                __global const GivenAtom* restrict atoms,
                                __global uint* restrict before_atom,
                                __global uint* restrict in_stretch) {
  __local PrefixScratch scratch;
  const struct ImageSearch search = given;
  const uint2 stretch = my_stretch(count);
  uint total = 0;
  for (uint tile = stretch.x; tile < stretch.y; tile += DIGITS) {
    const uint n = tile + get_local_id(0);
    const GivenAtom atom = atoms[min(n, count - 1)];
    const uint images = n < count && atom.charge != 0 ? find_images(&search, atom.position, 0) : 0;
    const PrefixSum sum = group_prefix_sum(images, &scratch);
    if (n < count) before_atom[n] = total + sum.before;
    total += sum.total;
  }
  if (get_local_id(0) == 0) in_stretch[get_group_id(0)] = total;
}

// Its stretches are those of count_images. `groups` may be null. An atom without a group gets -2,
// which differs from the -1 of a point without one.
__kernel TILE void list_images(const uint count, const struct ImageSearch given,
                               __global const GivenAtom* restrict atoms,
                               __global const uint* restrict before_atom,
                               __global const uint* restrict in_stretch, const struct KeyGrid cells,
                               const double4 origin, const double charge_scale,
                               __global const int* restrict groups,
                               __global Entry* restrict entries,
                               __global InTwoParts* restrict listed) {
  const struct ImageSearch search = given;
  const uint2 stretch = my_stretch(count);
  uint before_stretch = 0;
  for (uint earlier = 0; earlier < get_group_id(0); ++earlier)
    before_stretch += in_stretch[earlier];
  for (uint n = stretch.x + get_local_id(0); n < stretch.y; n += DIGITS) {
    const GivenAtom atom = atoms[n];
    const Listing listing = {cells,
                             {origin.x, origin.y, origin.z},
                             rounded_charge(atom.charge * charge_scale, n),
                             groups == 0 || groups[n] < 0 ? -2 : groups[n],
                             before_stretch + before_atom[n],
                             entries,
                             listed};
    if (atom.charge != 0) find_images(&search, atom.position, &listing);
  }
}

// ---- Points: PointPipeline and PointWorker in host/points/ ----

typedef struct {
  double position[3];
} GivenPoint;

__kernel TILE void list_points(const uint2 items, const struct KeyGrid cubes,
                               __global const GivenPoint* restrict points,
                               __global Entry* restrict entries) {
  const uint n = my_item(items);
  if (n >= items.y) return;
  const struct KeyGrid grid = cubes;
  const GivenPoint point = points[n];
  const Entry entry = {key_in(&grid, point.position), n};
  entries[n] = entry;
}

// For the batch of sorted points that starts at `first`. The last three arrays may be null.
__kernel TILE void place_points(const uint2 items, const uint first, const double4 origin,
                                const struct MeshPlacing target,
                                __global const GivenPoint* restrict points,
                                __global const Entry* restrict entries,
                                __global uint* restrict order, __global const int* restrict groups,
                                __global InTwoParts* restrict for_direct,
                                __global OnMesh* restrict for_mesh) {
  const uint n = my_item(items);
  if (n >= items.y) return;
  const uint index = order[n] = entries[first + n].index;
  const GivenPoint point = points[index];
  if (for_direct != 0) {
    const double from[3] = {origin.x, origin.y, origin.z};
    for_direct[n] =
        in_two_parts(point.position, from, 0, groups == 0 ? -1 : max(groups[index], -1));
  }
  if (for_mesh == 0) return;
  const struct MeshPlacing mesh = target;
  OnMesh on_mesh = {{0}, 0};
  for (int axis = 2; axis >= 0; --axis) {
    const Place place = place_on(&mesh, axis, point.position);
    on_mesh.fractions[axis] = (real)place.fraction;
    on_mesh.corner = on_mesh.corner * mesh.points[axis] + place.interval;
  }
  for_mesh[n] = on_mesh;
}
