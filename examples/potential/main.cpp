#include <cutcp/cutcp.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw cutcp::InputError("usage: potential IN.pqr OUT.dx");
  const auto atoms = cutcp::read_pqr(argv[1]);
  cutcp::Solver solver(cutcp::default_device());  // keeps programs and buffers between calls
  cutcp::write_map(argv[2], solver.solve(atoms, cutcp::Lattice::around(atoms)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
