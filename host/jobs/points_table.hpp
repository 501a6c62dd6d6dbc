// The table that a job at points writes: CSV, or a NumPy array with the same columns as fields.
#pragma once

#include "cutcp/points_job.hpp"
#include "formats/text/text_output.hpp"

namespace cutcp {

/// One frame's part of the table.
struct PointRows {
  std::vector<std::int32_t> numbers;  // of the atoms that are followed; none for fixed points
  std::vector<Vec3> positions;        // likewise
  PointValues values;

  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit(numbers);
    visit(positions);
    visit(values.potential);
    visit(values.field);
  }
};

class PointsTable {
 public:
  explicit PointsTable(const PointsJob& job);

  void add(std::int64_t frame, std::span<const Vec3> points, const PointRows& rows);
  void commit();

 private:
  struct Row {
    std::int64_t frame, point;
    Vec3 position;
    double potential;
    Vec3 field;
  };

  void print(const Row& row, std::string& text) const;
  std::string npy_header() const;

  bool is_npy_;
  OutputFile file_;
  TextOutput text_;
  double potential_factor_;
  double field_factor_;
  int digits_;
  std::int64_t rows_ = 0;
};

}  // namespace cutcp
