// The built-in workloads as PQR files.
#include <fmt/format.h>

#include <array>
#include <iterator>

#include "cutcp/pqr.hpp"
#include "cutcp/workload.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/text_output.hpp"

namespace cutcp {
namespace {

// Workloads list each molecule as O, H, H. The radii are CHARMM's for TIP3P. Blanks always part the
// fields, and those that fit stand in PDB's columns, which viewers rely on.
void print_water_atom(std::int64_t index, const Atom& atom, std::string& text) {
  constexpr std::array names{"OH2", "H1", "H2"};
  const auto [x, y, z] = atom.position;
  fmt::format_to(std::back_inserter(text),
                 "ATOM  {:5}  {:3} HOH  {:4}    {:8.3f} {:7.3f} {:7.3f} {:7.4f} {}\n", index + 1,
                 names[index % 3], index / 3 + 1, x, y, z, atom.charge,
                 index % 3 == 0 ? "1.7682" : "0.2245");
}

}  // namespace

Frame write_workload(std::string_view name, const std::filesystem::path& path) {
  OutputFile file(path);
  Frame frame = make_workload(name);
  TextOutput output(file,
                    ends_with_word(path.string(), ".gz") ? Compression::gzip : Compression::none);
  output.write(fmt::format("REMARK cutcp generate {}\n", safe_ascii(name, 185)));
  if (frame.cell) {
    output.write(
        fmt::format("CRYST1 {0:8.3f} {0:8.3f} {0:8.3f}  90.00  90.00  90.00 P 1           1\n",
                    frame.cell->edges[0][0]));
  }
  output.write_items(std::ssize(frame.atoms),
                     [&](std::int64_t first, std::int64_t end, std::string& text) {
                       for (std::int64_t i = first; i < end; ++i)
                         print_water_atom(i, frame.atoms[i], text);
                     });
  output.write("END\n");
  file.commit();
  return frame;
}

}  // namespace cutcp
