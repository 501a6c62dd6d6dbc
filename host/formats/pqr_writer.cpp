#include "formats/pqr_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <numbers>

#include "formats/text.hpp"
#include "formats/text_output.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

double length(const Vec3& edge) {
  return std::sqrt(dot(edge, edge));
}

double degrees_between(const Vec3& a, const Vec3& b) {
  return std::acos(dot(a, b) / (length(a) * length(b))) * 180 / std::numbers::pi;
}

std::string cell_line(const Cell& cell) {
  const auto& [a, b, c] = cell.edges;
  return fmt::format("CRYST1 {:8.3f} {:8.3f} {:8.3f} {:6.2f} {:6.2f} {:6.2f} P 1           1\n",
                     length(a), length(b), length(c), degrees_between(b, c), degrees_between(a, c),
                     degrees_between(a, b));
}

}  // namespace

void write_pqr(const std::filesystem::path& path, const Frame& frame,
               const std::function<AtomLabel(std::size_t atom_index)>& label,
               std::string_view remark) {
  OutputFile file(path);
  TextOutput output(file, has_extension(path, ".gz") ? Compression::gzip : Compression::none);
  if (!remark.empty()) output.write(fmt::format("REMARK {}\n", safe_ascii(remark, 200)));
  if (frame.cell) output.write(cell_line(*frame.cell));
  output.write_items(
      std::ssize(frame.atoms), [&](std::int64_t first, std::int64_t end, std::string& text) {
        for (std::int64_t i = first; i < end; ++i) {
          const auto& [position, charge] = frame.atoms[i];
          const auto [name, residue, residue_number, radius] = label(i);
          // Fields that fit stand in PDB's columns, which viewers rely on.
          fmt::format_to(std::back_inserter(text),
                         "ATOM  {:5} {:>4} {:4} {:4}    {:8.3f} {:7.3f} {:7.3f} {:7.4f} {:6.4f}\n",
                         i + 1, fmt::format("{:3}", name), residue, residue_number, position[0],
                         position[1], position[2], charge, radius);
        }
      });
  output.write("END\n");
  file.commit();
}

}  // namespace cutcp
