#include "jobs/frame_loop.hpp"

#include <algorithm>

#include "jobs/messages.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/host.hpp"
#include "support/prefetcher.hpp"

namespace cutcp {
namespace {

// A thread decodes, checks and sorts 150 to 300 XTC frames of 100,000 atoms a second. Each holds a
// frame, so large frames get fewer.
int decoding_threads(std::size_t atoms) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const auto affordable = static_cast<int>(most_bytes / (4 * sizeof(Atom) * (atoms + 1)));
  return std::clamp(std::min(std::max(host_threads() * 13 / 16, 2), affordable), 1, 16);
}

std::vector<std::string> readable_by_all(std::vector<std::string> files, const Cluster& cluster) {
  if (cluster.size > 1 && std::ranges::count(files, "-") > 0) {
    throw InputError("every rank reads the frames, so they cannot come from standard input");
  }
  return files;
}

}  // namespace

FrameLoop::FrameLoop(const FrameInputs& inputs, const Callbacks& callbacks, const Cluster& cluster)
    : callbacks_(callbacks),
      cluster_(cluster),
      frames_(readable_by_all(inputs.files, cluster), inputs.pqr, inputs.range, callbacks),
      center_("`center`", inputs.center, system(), callbacks),
      fit_("`fit`", inputs.fit, system(), callbacks),
      first_{.number = inputs.range.first, .frame = system().frame},
      preparation_(prepare_first(inputs.preparation)) {
  first_.settings = preparation_.first().settings;
}

Preparation FrameLoop::prepare_first(const PreparationOptions& options) {
  Frame& frame = first_.frame;
  return {frame,
          {center_.positions_in(frame), fit_.positions_in(frame)},
          options,
          first_.number,
          callbacks_.warn};
}

std::function<void()> FrameLoop::start(LoopFrame& frame,
                                       const std::function<void(LoopFrame&)>& ahead) {
  frame.number = frames_.next_number();
  frame.owner = static_cast<int>(frames_.taken() % cluster_.size);
  const bool is_own = frame.owner == cluster_.rank;
  std::function<void()> decode = frames_.take(is_own ? &frame.frame : nullptr);
  frame.expected_frames = frames_.expected();
  if (!decode || !is_own) return decode;
  if (frame.number == first_.number) {
    frame.frame = first_.frame;
    frame.settings = first_.settings;
    return decode;
  }
  return [this, &frame, &ahead, decode = std::move(decode)] {
    decode();
    const std::vector<Vec3> center = center_.positions_in(frame.frame);
    const std::vector<Vec3> fit = fit_.positions_in(frame.frame);
    frame.settings = preparation_.prepare(frame.frame, {center, fit}, frame.number).settings;
    if (ahead) naming_frame(frame.number, [&] { ahead(frame); });
  };
}

void FrameLoop::run(const std::function<void(const LoopFrame&)>& take,
                    const std::function<void(LoopFrame&)>& ahead) {
  Prefetcher<LoopFrame> prefetcher([&](LoopFrame& frame) { return start(frame, ahead); },
                                   decoding_threads(first_.frame.atoms.size()));
  for (double done = 1; const LoopFrame* frame = prefetcher.next(); ++done) {
    if (const auto& cell = frame->settings.cell; cell && frame->owner == cluster_.rank) {
      const auto& [a, b, c] = cell->edges;
      edge_lengths_.add(Vec3{length(a), length(b), length(c)});
    }
    take(*frame);
    advance(callbacks_, {"frames", done, frame->expected_frames});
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
