#include <algorithm>

#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {

std::int64_t repeated_frames(const std::function<std::unique_ptr<TrajectoryFile>()>& previous,
                             TrajectoryFile& next) {
  const auto positions_in = [](TrajectoryFile& file, const FrameHeader& header) {
    Atoms atoms(header.atoms);
    file.read_positions(atoms);
    return atoms;
  };
  std::optional<FrameHeader> start = next.next();
  if (!start) return 0;
  // Only a frame with the same time and cell can be the same. Where those never change, the last
  // few are tried.
  constexpr std::int64_t most_candidates = 16;
  std::vector<std::int64_t> candidates;
  std::unique_ptr<TrajectoryFile> file = previous();
  for (std::int64_t n = 0; const std::optional<FrameHeader> header = file->next(); ++n) {
    if (n > 0 && header->atoms == start->atoms && header->time == start->time &&
        header->cell.cell == start->cell.cell)
      candidates.push_back(n);
  }
  if (candidates.empty()) return 0;
  candidates.erase(
      candidates.begin(),
      candidates.end() - std::min<std::int64_t>(most_candidates, std::ssize(candidates)));

  Atoms wanted = positions_in(next, *start);
  std::int64_t repeated = 0;
  file = previous();
  for (std::int64_t n = 0; const std::optional<FrameHeader> header = file->next(); ++n) {
    if (repeated == 0 && !std::ranges::binary_search(candidates, n)) continue;
    if (positions_in(*file, *header) != wanted) {
      if (repeated > 0) break;
      continue;
    }
    ++repeated;
    start = next.next();
    if (!start || start->atoms != header->atoms) break;
    wanted = positions_in(next, *start);
  }
  return repeated;
}

}  // namespace cutcp
