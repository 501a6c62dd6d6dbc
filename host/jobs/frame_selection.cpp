#include "jobs/frame_selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/internal/steps.hpp"
#include "cutcp/workload.hpp"
#include "support/callbacks.hpp"

namespace cutcp {

FrameSelection::FrameSelection(const std::vector<std::string>& inputs, PqrOptions options,
                               FrameRange range, const Callbacks& callbacks)
    : range_(range), callbacks_(callbacks) {
  if (inputs.empty()) throw InputError("a job over frames needs `inputs`");
  if (range.first < 1 || range.step < 1) throw InputError("`first` and `step` must be 1 or more");
  if (range.last && *range.last < range.first) {
    throw InputError(fmt::format("`last` {} is before `first` {}", *range.last, range.first));
  }
  options.warn = callbacks.warn;
  if (!is_workload(inputs.front())) {
    reader_ = FrameReader({inputs.begin(), inputs.end()}, options);
    if (const auto decode = read(range.first, first_.frame)) decode();
    first_.topology = reader_->topology();
    first_.places.assign(reader_->places().begin(), reader_->places().end());
  } else if (inputs.size() == 1) {
    first_ = load_system({.name = inputs.front(), .pqr = options});
    passed_ = 1;
  } else {
    throw InputError(fmt::format(
        "{} is one frame, and no file can follow it; `cutcp generate` writes it as a PQR file",
        inputs.front()));
  }
  if (passed_ == 0) throw InputError("the input has no frames");
  if (passed_ < range.first) {
    throw InputError(
        fmt::format("`first` {} is past the last frame, which is {}", range.first, passed_));
  }
}

std::optional<double> FrameSelection::expected() const {
  std::optional<std::int64_t> frames = reader_ ? reader_->expected_frames() : 1;
  if (!frames) return std::nullopt;
  if (range_.last) frames = std::min<std::int64_t>(*frames, *range_.last);
  return *frames < range_.first ? 0 : (*frames - range_.first) / range_.step + 1;
}

std::function<void()> FrameSelection::take(Frame* frame) {
  const std::int64_t number = next_number();
  if (range_.last && number > *range_.last) return {};
  std::function<void()> decode = [] {};
  if (taken_ == 0) {
    if (frame != nullptr) *frame = first_.frame;
  } else if (frame != nullptr) {
    decode = read(number, *frame);
  } else if (!skip_through(number)) {
    decode = nullptr;
  }
  if (decode) {
    ++taken_;
  } else if (range_.last) {
    warn(callbacks_,
         fmt::format("`last` {} is past the last frame, which is {}", *range_.last, passed_));
  }
  return decode;
}

bool FrameSelection::skip_through(std::int64_t number) {
  while (passed_ < number && reader_ && reader_->skip()) {
    ++passed_;
    stop_if_cancelled(callbacks_);
  }
  return passed_ >= number;
}

std::function<void()> FrameSelection::read(std::int64_t number, Frame& frame) {
  if (!skip_through(number - 1) || !reader_) return {};
  std::function<void()> decode = reader_->start_next(frame);
  if (decode) ++passed_;
  return decode;
}

}  // namespace cutcp
