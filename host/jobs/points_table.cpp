#include "jobs/points_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

constexpr std::array column_names{"frame",     "point",   "x",       "y",      "z",
                                  "potential", "field_x", "field_y", "field_z"};

}  // namespace

PointsTable::PointsTable(const PointsJob& job)
    : is_npy_(ends_with_word(job.output, ".npy")),
      file_(job.output),
      text_(file_, ends_with_word(job.output, ".gz") ? Compression::gzip : Compression::none),
      potential_factor_(job.units.factor()),
      field_factor_(job.units.field_factor(job.field_unit)),
      digits_(job.devices.solver.precision == Precision::float32 ? 8 : 15) {
  if (is_npy_ && !file_.can_seek())
    throw InputError("a .npy table starts with its length, so it cannot go into a pipe");
  text_.write(is_npy_ ? npy_header() : fmt::format("{}\n", fmt::join(column_names, ",")));
}

// The magic string and version, the length of the rest as a uint16, and a padded dictionary.
std::string PointsTable::npy_header() const {
  constexpr std::size_t length = 256 - 10;
  std::string fields;
  for (std::size_t n = 0; n < column_names.size(); ++n)
    fields += fmt::format("('{}', '<{}8'), ", column_names[n], n < 2 ? 'i' : 'f');
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, static_cast<char>(length), 0} +
         fmt::format("{:{}}\n",
                     fmt::format("{{'descr': [{}], 'fortran_order': False, 'shape': ({},)}}",
                                 fields, rows_),
                     length - 1);
}

void PointsTable::print(const Row& row, std::string& text) const {
  if (is_npy_) return void(text.append(reinterpret_cast<const char*>(&row), sizeof row));
  std::array<char, 256> line{};
  char* end = fmt::format_to(line.data(), FMT_COMPILE("{},{}"), row.frame, row.point);
  const auto add = [&](double value, int digits) {
    *end++ = ',';
    end = std::to_chars(end, &line.back(), value, std::chars_format::general, digits).ptr;
  };
  for (const double x : row.position) add(x, 12);
  add(row.potential, digits_);
  for (const double part : row.field) add(part, digits_);
  *end++ = '\n';
  text.append(line.data(), end);
}

void PointsTable::add(std::int64_t frame, std::span<const Vec3> points, const PointRows& rows) {
  const auto print_rows = [&](std::int64_t first, std::int64_t end, std::string& text) {
    for (std::int64_t n = first; n < end; ++n) {
      const auto [x, y, z] = rows.values.field[n];
      print({frame,
             rows.numbers.empty() ? n + 1 : rows.numbers[n],
             points[n],
             potential_factor_ * rows.values.potential[n],
             {field_factor_ * x, field_factor_ * y, field_factor_ * z}},
            text);
    }
  };
  constexpr std::int64_t rows_per_piece = 1 << 10;
  text_.write_items(std::ssize(rows.values.potential), print_rows, rows_per_piece);
  rows_ += std::ssize(rows.values.potential);
}

void PointsTable::commit() {
  const std::string header = npy_header();
  if (is_npy_) file_.write_at(0, std::as_bytes(std::span(header)));
  file_.commit();
}

}  // namespace cutcp
