#include "jobs/frame_feed.hpp"

#include <fmt/core.h>

#include <bit>

#include "formats/maps/png.hpp"
#include "jobs/cell_checks.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"

namespace cutcp {
namespace {

const Cell& cell_of(const Frame& frame, std::int64_t number) {
  return required_cell(frame, fmt::format("frame {}", number));
}

}  // namespace

FrameFeed::FrameFeed(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster)
    : job_(job),
      cluster_(cluster),
      frames_(job.inputs, job.pqr, {job.first, job.last, job.step}, callbacks),
      lattice_(job.lattice.around(job_.periodic ? cell_of(first_frame(), job.first).extent()
                                                : extent_of(first_frame().atoms))),
      drift_(lattice_, first_frame().atoms) {
  warn(callbacks, background_note(first_frame().atoms, job.settings.potential, job.periodic));
  if (!job_.periodic && !job.settings.is_full_range() &&
      !reaches(first_frame().atoms, lattice_, job_.settings.cutoff)) {
    warn(callbacks,
         "no atom of the first frame is within the cutoff of the lattice; check `origin`");
  }
  lattice_ = lattice_for_files(lattice_, window_paths(job, 1), job.file);
}

// May take the frame's atoms. `place` counts the selected frames from 1.
void FrameFeed::fill(FedFrame& fed, Frame& frame, std::int64_t place) const {
  if (job_.periodic) fed.cell = cell_of(frame, fed.number);
  if (!job_.periodic) fed.warning = drift_.check(frame.atoms, fed.number);
  naming_frame(fed.number, [&] {
    // This takes longer than a GPU's sums, so it looks at ever fewer frames. A fit leaves the first
    // frame as it is, and turns the others.
    if (fed.warning.empty() && std::has_single_bit(static_cast<std::uint64_t>(place))) {
      fed.warning = cell_warning(frame, job_.periodic);
      if (!fed.warning.empty()) fed.warning.insert(0, fmt::format("frame {}: ", fed.number));
    }
    if (fed.cell && !job_.settings.is_full_range()) {
      fed.atoms = periodic_images(frame.atoms, *fed.cell, lattice_, job_.settings);
      fed.cell.reset();
    } else {
      std::swap(fed.atoms, frame.atoms);
    }
  });
}

FedFrame FrameFeed::first_fed() const {
  FedFrame fed{.number = job_.first, .is_own = true};
  Frame frame = first_frame();
  fill(fed, frame, 1);
  return fed;
}

bool FrameFeed::next(FedFrame& fed) {
  fed.number = frames_.next_number();
  fed.is_own = frames_.taken() % cluster_.size == cluster_.rank;
  fed.warning.clear();
  if (!frames_.take(fed.is_own ? &current_ : nullptr)) return false;
  if (fed.is_own) fill(fed, current_, frames_.taken());
  fed.expected_frames = frames_.expected();
  return true;
}

}  // namespace cutcp
