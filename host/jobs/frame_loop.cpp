#include "jobs/frame_loop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/host.hpp"
#include "support/prefetcher.hpp"

namespace cutcp {
namespace {

// A thread decodes about 700 XTC frames of 100,000 atoms a second, and the other cores are needed
// to sort them. Each thread holds a frame, so large frames get fewer.
int decoding_threads(std::size_t atoms) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const auto affordable = static_cast<int>(most_bytes / (sizeof(Atom) * (atoms + 1)));
  return std::clamp(std::min(std::max(host_threads() / 3, 2), affordable), 1, 8);
}

std::vector<std::string> readable_by_all(std::vector<std::string> files, const Cluster& cluster) {
  if (cluster.size > 1 && std::ranges::count(files, "-") > 0) {
    throw InputError("every rank reads the frames, so they cannot come from standard input");
  }
  return files;
}

}  // namespace

FrameLoop::FrameLoop(const FrameInputs& inputs, const Callbacks& callbacks, const Cluster& cluster)
    : settings_(inputs.settings),
      periodic_(inputs.periodic),
      callbacks_(callbacks),
      cluster_(cluster),
      center_(inputs.center),
      frames_(readable_by_all(inputs.files, cluster), center_.watching(inputs.pqr), inputs.range,
              callbacks),
      first_{.number = inputs.range.first,
             .frame = frames_.first_frame(),
             .places = frames_.places()} {
  resolve(first_);
  center_.start(first_.frame, first_.settings, callbacks);
  center_.shift(first_.frame, first_.settings);
}

void FrameLoop::resolve(LoopFrame& frame) const {
  frame.settings =
      settings_for(frame.frame, settings_, periodic_, fmt::format("frame {}", frame.number));
}

void FrameLoop::check(const LoopFrame& frame) {
  if (const std::optional<Cell>& cell = frame.settings.cell) {
    edge_lengths_.add(Vec3{length(cell->edges[0]), length(cell->edges[1]), length(cell->edges[2])});
  }
  naming_frame(frame.number, [&] {
    checks_.check(frame.frame.atoms, frame.settings, frame.frame.cell, frame.number,
                  callbacks_.warn);
  });
}

void FrameLoop::start_checks(const std::optional<Lattice>& lattice) {
  checks_ = FrameChecks(lattice);
  check(first_);
}

std::function<void()> FrameLoop::start(LoopFrame& frame) {
  frame.number = frames_.next_number();
  frame.owner = static_cast<int>(frames_.taken() % cluster_.size);
  const bool is_own = frame.owner == cluster_.rank;
  std::function<void()> decode = frames_.take(is_own ? &frame.frame : nullptr);
  frame.expected_frames = frames_.expected();
  if (!decode || !is_own) return decode;
  frame.places = frames_.places();
  return [this, &frame, decode = std::move(decode)] {
    decode();
    resolve(frame);
    center_.shift(frame.frame, frame.settings);
  };
}

void FrameLoop::run(const std::function<void(const LoopFrame&)>& take) {
  Prefetcher<LoopFrame> prefetcher([this](LoopFrame& frame) { return start(frame); },
                                   decoding_threads(first_.frame.atoms.size()));
  for (double done = 1; const LoopFrame* frame = prefetcher.next(); ++done) {
    if (frame->owner == cluster_.rank && frame->number != first_.number) check(*frame);
    take(*frame);
    advance(callbacks_, {"frames", done, frame->expected_frames});
  }
}

void FrameLoop::gather_warnings() {
  std::vector<std::string> findings = checks_.findings();
  if (!cluster_.leads()) {
    for (const std::string& finding : findings) send_all(cluster_, 0, finding);
    return;
  }
  for (int rank = 1; rank < cluster_.size; ++rank) {
    for (std::string& finding : findings) finding = receive_all<std::string>(cluster_, rank);
    checks_.adopt(findings, callbacks_.warn);
  }
}

std::optional<CellRange> FrameLoop::gather_cells() const {
  if (!first_.settings.cell) return std::nullopt;
  Bounds all = edge_lengths_;
  if (!cluster_.leads()) send_all(cluster_, 0, std::array{all});
  for (int rank = 1; cluster_.leads() && rank < cluster_.size; ++rank) {
    all.add(receive_all<std::vector<Bounds>>(cluster_, rank).front());
  }
  return CellRange{all.box.low, all.box.high};
}

}  // namespace cutcp
