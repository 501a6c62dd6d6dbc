// The steps of a linear solve: conjugate gradients, around one V-cycle of multigrid.
//
// A red node's value follows from its black neighbours, so the gradients run on the black nodes
// alone. That halves their work. The cycle relaxes one colour after the other (Gauss-Seidel), and a
// coarse node stands for 2 x 2 x 2 fine ones: node I for the nodes 2 I - 1 and 2 I.

#define LEVEL_PARAMETERS \
  const Nodes nodes, const Medium medium, __global const ushort *shares, __global real *inverse

INLINE reals from_neighbours(Nodes nodes, Medium medium, __global const ushort* shares, int colour,
                             __global const real* x) {
  reals sum = 0;
  FOR_EACH_EDGE(nodes, medium, shares, colour, sum += eps * LOAD(x, other));
  return sum;
}

// ---- Making the levels ----

// Any `inverse` above 0 marks a node that is solved for. `screening` is the ions' term.
__kernel void invert_diagonal(LEVEL_PARAMETERS, const int colour, __global const real* screening) {
  const int slot = my_slot(nodes, colour);
  reals diagonal = LOAD(screening, slot);
  FOR_EACH_EDGE(nodes, medium, shares, colour, diagonal += eps);
  STORE(inverse, slot, LOAD(inverse, slot) > 0 ? 1 / diagonal : (reals)0);
}

// A coarse edge gets the mean of the four fine ones that cross the same face.
__kernel void coarsen_edges(const Nodes fine, const Nodes coarse,
                            __global const ushort* fine_shares, __global ushort* shares,
                            __global real* inverse) {
  const int3 last = (int3)(fine.count[0], fine.count[1], fine.count[2]) - 2;
  FOR_MY_NODES(coarse.count[0] - 1, coarse.count[1] - 1, coarse.count[2] - 1) {
    const int slot = slot_of(coarse, number_of(coarse, i, j, k));
    const int3 high = min(2 * (int3)(i, j, k), last), low = max(2 * (int3)(i, j, k) - 1, 0);
    const int corner = number_of(fine, high.x, high.y, high.z);
    const int back[3] = {high.x - low.x, (high.y - low.y) * fine.row,
                         (high.z - low.z) * fine.plane};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      __global const ushort* edges = fine_shares + (size_t)axis * fine.size;
      const int a = back[(axis + 1) % 3], b = back[(axis + 2) % 3];
      const uint sum = edges[slot_of(fine, corner)] + edges[slot_of(fine, corner - a)] +
                       edges[slot_of(fine, corner - b)] + edges[slot_of(fine, corner - a - b)];
      shares[(size_t)axis * coarse.size + slot] = (sum + 2) / 4;
    }
    if (is_inside(coarse, i, j, k)) inverse[slot] = 1;
  }
}

// ---- The cycle ----

// Solves each node's own equation. A term that is known to be 0 is not read.
__kernel void relax(LEVEL_PARAMETERS, const int colour, const int with_source,
                    const int with_neighbours, __global const real* source, __global real* x) {
  const int slot = my_slot(nodes, colour);
  reals sum = with_source ? LOAD(source, slot) : (reals)0;
  if (with_neighbours) sum += from_neighbours(nodes, medium, shares, colour, x);
  STORE(x, slot, LOAD(inverse, slot) * sum);
}

// What is left of the equations of one colour: source - A x.
__kernel void find_defect(LEVEL_PARAMETERS, const int colour, const int with_source,
                          const int with_own, __global const real* source, __global const real* x,
                          __global real* defect) {
  const int slot = my_slot(nodes, colour);
  const reals own_inverse = LOAD(inverse, slot);
  reals sum = from_neighbours(nodes, medium, shares, colour, x);
  if (with_source) sum += LOAD(source, slot);
  if (with_own) sum -= LOAD(x, slot) / own_inverse;
  STORE(defect, slot, own_inverse > 0 ? sum : (reals)0);
}

// The slot of one colour's node, of the two that a coarse node has in one of its four rows.
INLINE int child_slot(Nodes fine, int colour, int i, int j, int k, int row) {
  const int number = number_of(fine, 2 * i + 1, 2 * j + 1 + row % 2, 2 * k + 1 + row / 2);
  return first_of(fine, colour) + ((number + 1 - colour) >> 1);
}

// Sums each coarse node's red nodes, or with two `colours` all of them.
__kernel void gather(const Nodes fine, const Nodes coarse, const int colours,
                     __global const real* values, __global real* sums) {
  FOR_MY_NODES(coarse.count[0] - 2, coarse.count[1] - 2, coarse.count[2] - 2) {
    real sum = 0;
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      if (n / 4 < colours) sum += values[child_slot(fine, n / 4, i, j, k, n % 4)];
    }
    sums[slot_of(coarse, number_of(coarse, i + 1, j + 1, k + 1))] = sum;
  }
}

// Gives the coarse solution to the red nodes, on top of their own if `adds`. The black ones are
// relaxed next, and need none.
__kernel void correct(const Nodes fine, const Nodes coarse, const int adds,
                      __global const real* inverse, __global const real* correction,
                      __global real* x) {
  FOR_MY_NODES(coarse.count[0] - 2, coarse.count[1] - 2, coarse.count[2] - 2) {
    const real value = correction[slot_of(coarse, number_of(coarse, i + 1, j + 1, k + 1))];
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      const int slot = child_slot(fine, RED, i, j, k, n);
      x[slot] = inverse[slot] == 0 ? 0 : adds ? x[slot] + value : value;
    }
  }
}
