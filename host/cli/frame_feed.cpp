#include "cli/frame_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "cli/input.hpp"
#include "cutcp/workload.hpp"

namespace cutcp::cli {
namespace {

constexpr int no_last_frame = std::numeric_limits<int>::max();

std::optional<FrameReader> open_inputs(const Invocation& invocation) {
  const std::vector<std::string>& inputs = invocation.arguments.operands();
  if (invocation.cluster.size() > 1 && std::ranges::count(inputs, "-") > 0) {
    throw InputError("every rank reads the frames, so they cannot come from standard input");
  }
  if (!is_workload(inputs.front())) {
    return FrameReader({inputs.begin(), inputs.end()}, pqr_options_from(invocation));
  }
  if (inputs.size() > 1) {
    throw InputError(fmt::format(
        "{} is one frame, and no file can follow it; `cutcp generate` writes it as a PQR file",
        inputs.front()));
  }
  return std::nullopt;
}

const Cell& cell_of(const Frame& frame, std::int64_t number) {
  return required_cell(frame, fmt::format("frame {}", number));
}

}  // namespace

FrameSelection::FrameSelection(const Arguments& arguments)
    : first(arguments.integer("first", 1, 1)),
      last(arguments.integer("last", no_last_frame, 1)),
      step(arguments.integer("step", 1, 1)) {
  if (last < first) throw InputError(fmt::format("--last {} is before --first {}", last, first));
}

std::int64_t FrameSelection::count_among(std::int64_t frames) const {
  return frames < first ? 0 : (std::min<std::int64_t>(frames, last) - first) / step + 1;
}

FrameFeed::FrameFeed(const Invocation& invocation, FrameSelection selection,
                     const LatticeChoice& choice)
    : console_(invocation.console),
      rank_(invocation.cluster.rank()),
      ranks_(invocation.cluster.size()),
      selection_(selection),
      periodic_(invocation.arguments.has("periodic")),
      settings_(choice.settings()),
      reader_(open_inputs(invocation)),
      first_(read_first(invocation)),
      lattice_(choice.around(periodic_ ? cell_of(first_, selection.first).extent()
                                       : extent_of(first_.atoms))),
      drift_(lattice_, first_.atoms) {
  if (!periodic_ && !reaches(first_.atoms, lattice_, settings_.cutoff)) {
    console_.warn("no atom of the first frame is within the cutoff of the lattice; check --origin");
  }
}

Frame FrameFeed::read_first(const Invocation& invocation) {
  Frame frame;
  if (!reader_) {
    frame = load_frame(invocation, invocation.arguments.operands().front());
    passed_ = 1;
  } else if (skip_through(selection_.first - 1)) {
    read(frame);
  }
  if (passed_ == 0) throw InputError("the input has no frames");
  if (passed_ < selection_.first) {
    throw InputError(
        fmt::format("--first {} is past the last frame, which is {}", selection_.first, passed_));
  }
  return frame;
}

bool FrameFeed::skip_through(std::int64_t number) {
  while (passed_ < number && reader_ && reader_->skip()) ++passed_;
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
  naming_frame(number, [&] { images = periodic_images(frame.atoms, cell, lattice_, settings_); });
  return images;
}

Atoms FrameFeed::first_atoms() const {
  return periodic_ ? images_of(first_, selection_.first) : first_.atoms;
}

// False if the input ends before the frame.
bool FrameFeed::fetch(FedFrame& fed) {
  if (!fed.is_own) return skip_through(fed.number);
  if (fed.number == selection_.first) {
    fed.atoms = first_atoms();
    return true;
  }
  if (!skip_through(fed.number - 1) || !read(current_)) return false;
  if (periodic_) {
    fed.atoms = images_of(current_, fed.number);
  } else {
    fed.drift_warning = drift_.check(current_.atoms, fed.number);
    std::swap(fed.atoms, current_.atoms);
  }
  return true;
}

bool FrameFeed::next(FedFrame& fed) {
  fed.number = selection_.first + fed_ * selection_.step;
  fed.is_own = fed_ % ranks_ == rank_;
  fed.drift_warning.clear();
  if (fed.number > selection_.last) return false;
  if (!fetch(fed)) {
    if (selection_.last != no_last_frame) {
      console_.warn(
          fmt::format("--last {} is past the last frame, which is {}", selection_.last, passed_));
    }
    return false;
  }
  ++fed_;
  if (const auto frames = reader_ ? reader_->expected_frames() : 1) {
    fed.expected_frames = static_cast<double>(selection_.count_among(*frames));
  }
  return true;
}

}  // namespace cutcp::cli
