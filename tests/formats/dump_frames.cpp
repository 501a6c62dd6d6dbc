// dump_frames FILE.pqr TRAJECTORY... writes what FrameReader gives, for other_readers.py. Each
// frame is rows of three doubles: the cell's edges, or zeros, and then the positions.
#include <cstdio>

#include "cutcp/trajectory.hpp"

int main(int argc, char** argv) try {
  cutcp::FrameReader reader({argv + 1, argv + argc});
  for (cutcp::Frame frame; reader.next(frame);) {
    const cutcp::Cell cell = frame.cell.value_or(cutcp::Cell{});
    std::fwrite(cell.edges.data(), sizeof(cutcp::Vec3), 3, stdout);
    for (const cutcp::Atom& atom : frame.atoms)
      std::fwrite(&atom.position, sizeof(cutcp::Vec3), 1, stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
