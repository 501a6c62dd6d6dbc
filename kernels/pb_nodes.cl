// The Poisson-Boltzmann equation by finite differences. With h the spacing, it reads at each node
//
//   sum over its six edges of  eps * (u - u at the other end)  +  ions(u)  =  4 pi q / h
//
// pb_surface.cl finds each edge's eps and each node's ions, pb_newton.cl has the equation, and
// pb_multigrid.cl the steps that solve it. This file says how the nodes are stored.
//
// Nodes are red and black, like a chessboard's squares, so all six neighbours of a node have the
// other colour. Rows and planes have an odd length, which makes the red nodes those with even
// numbers. An array holds each colour by itself, between margins:
//
//   | margin | red: nodes 0, 2, 4 ... | margin | black: nodes 1, 3, 5 ... | margin |
//
// Each neighbour then lies at a fixed offset, so a kernel streams through one colour and never
// needs a node's i, j and k. It also runs over the faces and the padding, where `inverse`, the
// inverse of the matrix's diagonal, is 0 and keeps everything else 0. Such kernels are bound by
// memory, so the coefficients are 16-bit shares: four arrays in one, for the edges towards +x, +y
// and +z, and the ions. The host defines:
//
//   WIDTH       the nodes of a work-item that streams: 1 on a GPU, 16 on a CPU
//   ROW_ITEMS   the work-items that share a row, in a kernel that needs i, j and k

typedef struct Nodes Nodes;
typedef struct Medium Medium;

enum { RED, BLACK };
enum { IONS = 3 };

#if WIDTH == 1
typedef real reals;
#define LOAD(array, at) ((array)[at])
#define STORE(array, at, values) ((array)[at] = (values))
#define LOAD_SHARES(array, at) ((real)(array)[at])
#else
typedef real16 reals;
#define LOAD(array, at) vload16(0, (array) + (at))
#define STORE(array, at, values) vstore16(values, 0, (array) + (at))
#if DOUBLE_PRECISION
#define LOAD_SHARES(array, at) convert_double16(convert_int16(LOAD(array, at)))
#else
#define LOAD_SHARES(array, at) convert_float16(convert_int16(LOAD(array, at)))
#endif
#endif

INLINE int number_of(Nodes nodes, int i, int j, int k) {
  return i + j * nodes.row + k * nodes.plane;
}

INLINE int first_of(Nodes nodes, int colour) {
  return colour == RED ? nodes.first[RED] : nodes.first[BLACK];
}

INLINE int slot_of(Nodes nodes, int number) {
  return first_of(nodes, number & 1) + (number >> 1);
}

// The first slot of a work-item that streams through one colour.
INLINE int my_slot(Nodes nodes, int colour) {
  return first_of(nodes, colour) + WIDTH * (int)get_global_id(0);
}

// The same for its neighbour one step up an axis. That one step down lies `step` slots before it.
INLINE int slot_above(Nodes nodes, int colour, int step) {
  return my_slot(nodes, 1 - colour) + step / 2 + colour;
}

INLINE int step_along(Nodes nodes, int axis) {
  return axis == 0 ? 1 : axis == 1 ? nodes.row : nodes.plane;
}

INLINE reals dielectric(Nodes nodes, Medium medium, __global const ushort* shares, int axis,
                        int slot) {
  return medium.base + medium.slope * LOAD_SHARES(shares + (size_t)axis * nodes.size, slot);
}

// Runs `statement` for the six edges of a work-item's nodes. It sees the edges' `eps`, and the slot
// of their `other` ends.
#define FOR_EACH_EDGE(nodes, medium, shares, colour, statement)                                 \
  _Pragma("unroll") for (int side = 0; side < 6; ++side) {                                      \
    const int step = step_along(nodes, side / 2);                                               \
    const int other = slot_above(nodes, colour, step) - (side % 2) * step;                      \
    const reals eps =                                                                           \
        dielectric(nodes, medium, shares, side / 2, side % 2 ? other : my_slot(nodes, colour)); \
    statement;                                                                                  \
  }

// Runs a work-item over its share of the nodes of one row, as i, j and k.
#define FOR_MY_NODES(count_x, count_y, count_z)                                          \
  for (int row = get_global_id(0) / ROW_ITEMS, j = row % (count_y), k = row / (count_y), \
           i = get_global_id(0) % ROW_ITEMS;                                             \
       k < (count_z) && i < (count_x); i += ROW_ITEMS)

INLINE bool is_inside(Nodes nodes, int i, int j, int k) {
  return i > 0 && j > 0 && k > 0 && i < nodes.count[0] - 1 && j < nodes.count[1] - 1 &&
         k < nodes.count[2] - 1;
}

// ---- Whole arrays ----

__kernel void fill_words(__global uint4* words, const uint word) {
  words[get_global_id(0)] = word;
}

__kernel void combine(const Nodes nodes, __global real* y, __global const real* x,
                      const real2 factors) {
  const int slot = my_slot(nodes, BLACK);
  STORE(y, slot, factors.s0 * LOAD(y, slot) + factors.s1 * LOAD(x, slot));
}

// Each work-item sums a part of the product of `count` values, and the host adds up the parts. A
// GPU's work-items read side by side, and a CPU's each read a run of their own.
__kernel void multiply(__global const real* x, __global const real* y, const int first,
                       const int count, __global real* parts) {
  const int item = get_global_id(0), items = get_global_size(0), packets = count / WIDTH;
  const int each = (packets + items - 1) / items;
  const int end = WIDTH == 1 ? packets : min(packets, (item + 1) * each);
  reals sum = 0;
  for (int n = WIDTH == 1 ? item : item * each; n < end; n += WIDTH == 1 ? items : 1)
    sum += LOAD(x, first + WIDTH * n) * LOAD(y, first + WIDTH * n);
  STORE(parts, WIDTH * item, sum);
}

// The nodes must all differ.
__kernel void add_at_nodes(const Nodes nodes, const int count, __global const int* numbers,
                           __global const real* values, __global real* array) {
  const int n = get_global_id(0);
  if (n < count) array[slot_of(nodes, numbers[n])] += values[n];
}
