#include "jobs/frame_feed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/workload.hpp"
#include "formats/maps/png.hpp"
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
  if (!job_.periodic && !reaches(first_.atoms, lattice_, job_.settings.cutoff)) {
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

Atoms FrameFeed::images_of(const Frame& frame, std::int64_t number) const {
  const Cell& cell = cell_of(frame, number);
  Atoms images;
  naming_frame(number,
               [&] { images = periodic_images(frame.atoms, cell, lattice_, job_.settings); });
  return images;
}

Atoms FrameFeed::first_atoms() const {
  return job_.periodic ? images_of(first_, job_.first) : first_.atoms;
}

// False if the input ends before the frame.
bool FrameFeed::fetch(FedFrame& fed) {
  if (!fed.is_own) return skip_through(fed.number);
  if (fed.number == job_.first) {
    fed.atoms = first_atoms();
    return true;
  }
  if (!skip_through(fed.number - 1) || !read(current_)) return false;
  if (job_.periodic) {
    fed.atoms = images_of(current_, fed.number);
  } else {
    fed.drift_warning = drift_.check(current_.atoms, fed.number);
    std::swap(fed.atoms, current_.atoms);
  }
  return true;
}

bool FrameFeed::next(FedFrame& fed) {
  fed.number = job_.first + fed_ * job_.step;
  fed.is_own = fed_ % cluster_.size == cluster_.rank;
  fed.drift_warning.clear();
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
