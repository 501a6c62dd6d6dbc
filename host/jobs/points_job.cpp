#include "cutcp/points_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "formats/text/ascii.hpp"
#include "formats/text/text_output.hpp"
#include "jobs/cell_checks.hpp"
#include "jobs/frame_selection.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/prefetcher.hpp"

namespace cutcp {
namespace {

// Where the values are wanted in one frame, and what each point leaves out.
class Targets {
 public:
  explicit Targets(const PointsJob& job) : job_(job) {}

  void move_to(const Frame& frame, std::span<const AtomPlace> places) {
    if (job_.atoms.empty()) return;
    groups_of_atoms_.clear();
    for (const AtomPlace& place : places) {
      groups_of_atoms_.push_back(job_.leave_out == LeaveOut::atom ? place.number : place.residue);
    }
    numbers_.clear();
    positions_.clear();
    groups_of_points_.clear();
    for (const AtomRange& range : job_.atoms) {
      for (std::int64_t number = range.first; number <= range.last; ++number)
        follow(number, frame, places);
    }
  }

  std::span<const Vec3> points() const { return job_.atoms.empty() ? job_.points : positions_; }
  Groups groups() const { return {groups_of_atoms_, groups_of_points_}; }
  // That of the atom, or else the point's place from 1.
  std::int64_t number(std::int64_t point) const {
    return numbers_.empty() ? point + 1 : numbers_[point];
  }

 private:
  void follow(std::int64_t number, const Frame& frame, std::span<const AtomPlace> places) {
    const auto found = std::ranges::lower_bound(places, number, {}, &AtomPlace::number);
    if (found == places.end() || found->number != number) {
      throw InputError(
          job_.pqr.skip_residues.empty()
              ? fmt::format("`atoms` names {}, but there are only {}", number, frame.atoms.size())
              : fmt::format(
                    "`atoms` names {}, which is not among those that `skip_residues` leaves",
                    number));
    }
    numbers_.push_back(found->number);
    positions_.push_back(frame.atoms[found - places.begin()].position);
    groups_of_points_.push_back(groups_of_atoms_[found - places.begin()]);
  }

  const PointsJob& job_;
  std::vector<std::int32_t> numbers_;
  std::vector<Vec3> positions_;
  std::vector<std::int32_t> groups_of_atoms_;
  std::vector<std::int32_t> groups_of_points_;
};

class Table {
 public:
  explicit Table(const PointsJob& job)
      : file_(job.output),
        text_(file_, ends_with_word(job.output, ".gz") ? Compression::gzip : Compression::none),
        potential_factor_(job.units.factor()),
        field_factor_(job.units.field_factor(job.field_unit)),
        digits_(job.devices.solver.precision == Precision::float32 ? 8 : 15) {
    text_.write("frame,point,x,y,z,potential,field_x,field_y,field_z\n");
  }

  void add(std::int64_t frame, const Targets& targets, const PointValues& values) {
    const auto print = [&](std::int64_t first, std::int64_t end, std::string& text) {
      for (std::int64_t n = first; n < end; ++n) {
        const auto [x, y, z] = targets.points()[n];
        fmt::format_to(std::back_inserter(text), "{},{},{:.12g},{:.12g},{:.12g},{:.{}g}", frame,
                       targets.number(n), x, y, z, potential_factor_ * values.potential[n],
                       digits_);
        for (const double part : values.field[n]) {
          fmt::format_to(std::back_inserter(text), ",{:.{}g}", field_factor_ * part, digits_);
        }
        text += '\n';
      }
    };
    text_.write_items(std::ssize(values.potential), print);
  }

  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  TextOutput text_;
  double potential_factor_;
  double field_factor_;
  int digits_;
};

struct NumberedFrame {
  std::int64_t number = 0;
  std::optional<double> expected_frames;
  Frame frame;
  std::vector<AtomPlace> places;
};

void validate(const PointsJob& job) {
  if (job.points.empty() == job.atoms.empty()) throw InputError("give either points or `atoms`");
  for (const auto& [first, last] : job.atoms) {
    if (first >= 1 && last >= first) continue;
    throw InputError(
        fmt::format("`atoms` are counted upwards from 1, so {}-{} names none", first, last));
  }
  job.units.validate();
  check_outputs({&job.output, 1}, job.inputs);
}

}  // namespace

PointsResult run_points(const PointsJob& job, const Callbacks& callbacks) {
  validate(job);
  PqrOptions options = job.pqr;
  options.with_places = !job.atoms.empty();
  FrameSelection frames(job.inputs, options, {job.first, job.last, job.step}, callbacks);
  PointsResult result{frames.first_frame(),
                      choose_and_warn({job.devices.selection, job.devices.solver}, callbacks)};
  if (job.periodic) required_cell(result.first_frame, fmt::format("frame {}", job.first));
  warn(callbacks, background_note(result.first_frame.atoms, job.settings.potential, job.periodic));
  PointSolver solver(result.devices.devices, result.devices.solver);
  Targets targets(job);
  Table table(job);
  Settings settings = job.settings;
  std::string warning;

  Prefetcher<NumberedFrame> prefetcher([&](NumberedFrame& next) {
    next.number = frames.next_number();
    const bool found = frames.take(&next.frame);
    next.places = frames.places();
    next.expected_frames = frames.expected();
    return found;
  });
  while (const NumberedFrame* next = prefetcher.next()) {
    const Frame& frame = next->frame;
    const std::string name = fmt::format("frame {}", next->number);
    if (job.periodic) settings.cell = required_cell(frame, name);
    PointValues values;
    naming_frame(next->number, [&] {
      targets.move_to(frame, next->places);
      values = solver.solve(frame.atoms, targets.points(), settings, targets.groups(), callbacks);
    });
    ++result.frames;
    if (result.frames == 1 && job.verify) {
      result.verification =
          verify_points(frame.atoms, targets.points(), values, settings, targets.groups(),
                        job.devices.solver.precision, *job.verify, callbacks);
      if (!result.verification->passed()) return result;
    }
    // This is slow, so it looks at ever fewer frames.
    if (warning.empty() && std::has_single_bit(static_cast<std::uint64_t>(result.frames))) {
      warning = cell_warning(frame, job.periodic);
      if (!warning.empty()) warn(callbacks, fmt::format("{}: {}", name, warning));
    }
    table.add(next->number, targets, values);
    result.points = std::ssize(values.potential);
    result.kernel_seconds += values.kernel_seconds;
    advance(callbacks, {"frames", result.frames, next->expected_frames});
  }
  table.commit();
  return result;
}

}  // namespace cutcp
