#include "jobs/frame_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "cutcp/workload.hpp"
#include "formats/maps/png.hpp"
#include "jobs/cell_checks.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"

namespace cutcp {
namespace {

std::optional<FrameReader> open_inputs(const FramesJob& job, const Callbacks& callbacks,
                                       const Cluster& cluster) {
  const std::vector<std::string>& inputs = job.inputs;
  if (cluster.size > 1 && std::ranges::count(inputs, "-") > 0) {
    throw InputError("every rank reads the frames, so they cannot come from standard input");
  }
  PqrOptions options = job.pqr;
  options.warn = callbacks.warn;
  if (!is_workload(inputs.front())) return FrameReader({inputs.begin(), inputs.end()}, options);
  if (inputs.size() > 1) {
    throw InputError(fmt::format(
        "{} is one frame, and no file can follow it; `cutcp generate` writes it as a PQR file",
        inputs.front()));
  }
  return std::nullopt;
}

// How many are selected if there are `frames` in all.
std::int64_t selected_among(std::int64_t frames, const FramesJob& job) {
  if (job.last) frames = std::min<std::int64_t>(frames, *job.last);
  return frames < job.first ? 0 : (frames - job.first) / job.step + 1;
}

const Cell& cell_of(const Frame& frame, std::int64_t number) {
  return required_cell(frame, fmt::format("frame {}", number));
}

}  // namespace

FrameFeed::FrameFeed(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster)
    : job_(job),
      callbacks_(callbacks),
      cluster_(cluster),
      reader_(open_inputs(job, callbacks, cluster)),
      first_(read_first()),
      lattice_(job.lattice.around(job_.periodic ? cell_of(first_, job.first).extent()
                                                : extent_of(first_.atoms))),
      drift_(lattice_, first_.atoms) {
  warn(callbacks, background_note(first_.atoms, job.settings.potential, job.periodic));
  if (!job_.periodic && !job.settings.is_full_range() &&
      !reaches(first_.atoms, lattice_, job_.settings.cutoff)) {
    warn(callbacks_,
         "no atom of the first frame is within the cutoff of the lattice; check `origin`");
  }
  lattice_ = lattice_for_files(lattice_, window_paths(job, 1), job.file);
}

Frame FrameFeed::read_first() {
  Frame frame;
  if (!reader_) {
    frame = load_input({.name = job_.inputs.front(), .pqr = job_.pqr});
    passed_ = 1;
  } else if (skip_through(job_.first - 1)) {
    read(frame);
  }
  if (passed_ == 0) throw InputError("the input has no frames");
  if (passed_ < job_.first) {
    throw InputError(
        fmt::format("`first` {} is past the last frame, which is {}", job_.first, passed_));
  }
  return frame;
}

bool FrameFeed::skip_through(std::int64_t number) {
  while (passed_ < number && reader_ && reader_->skip()) {
    ++passed_;
    stop_if_cancelled(callbacks_);
  }
  return passed_ >= number;
}

bool FrameFeed::read(Frame& frame) {
  if (!reader_ || !reader_->next(frame)) return false;
  ++passed_;
  return true;
}

// May take the frame's atoms.
void FrameFeed::fill(FedFrame& fed, Frame& frame) const {
  if (job_.periodic) fed.cell = cell_of(frame, fed.number);
  if (!job_.periodic) fed.warning = drift_.check(frame.atoms, fed.number);
  naming_frame(fed.number, [&] {
    // This takes longer than a GPU's sums, so it looks at ever fewer frames. A fit leaves the first
    // frame as it is, and turns the others.
    if (fed.warning.empty() && std::has_single_bit(static_cast<std::uint64_t>(fed_ + 1))) {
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
  Frame frame = first_;
  fill(fed, frame);
  return fed;
}

// False if the input ends before the frame.
bool FrameFeed::fetch(FedFrame& fed) {
  if (!fed.is_own) return skip_through(fed.number);
  if (fed.number == job_.first) {
    fed = first_fed();
    return true;
  }
  if (!skip_through(fed.number - 1) || !read(current_)) return false;
  fill(fed, current_);
  return true;
}

bool FrameFeed::next(FedFrame& fed) {
  fed.number = job_.first + fed_ * job_.step;
  fed.is_own = fed_ % cluster_.size == cluster_.rank;
  fed.warning.clear();
  if (job_.last && fed.number > *job_.last) return false;
  if (!fetch(fed)) {
    if (job_.last) {
      warn(callbacks_,
           fmt::format("`last` {} is past the last frame, which is {}", *job_.last, passed_));
    }
    return false;
  }
  ++fed_;
  if (const auto frames = reader_ ? reader_->expected_frames() : 1) {
    fed.expected_frames = static_cast<double>(selected_among(*frames, job_));
  }
  return true;
}

}  // namespace cutcp
