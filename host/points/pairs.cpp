#include "points/pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>
#include <utility>

#include "points/translations.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// In Å. A cube of water then makes one block, and a float places its atoms to 2.4e-7 Å.
constexpr double cube_edge = 10;
constexpr std::size_t words_per_place = 8;  // a Point or a Block of points.cl

bool is_direct(const PointTask& task) {
  return task.settings.is_full_range() && !task.settings.cell;
}

std::size_t points_per_item(const PointTask& task, const Summer& summer) {
  return is_direct(task) && summer.width() == 1 ? 4 : 1;
}

// Positions, sorted by the cube of space that they lie in. In a cell they are wrapped into it.
class Cubes {
 public:
  struct Cube {
    Vec3 center;
    std::size_t first = 0;  // of its members in order()
    std::size_t end = 0;
  };

  Cubes(std::vector<Vec3> positions, const std::optional<Cell>& cell)
      : positions_(std::move(positions)), order_(positions_.size()) {
    if (cell) {
      const Translations translations(*cell);
      for (Vec3& position : positions_) position = translations.wrapped(position);
    }
    // A counting sort. Only cubes that hold something exist, in the order of their first use.
    std::vector<std::size_t> cube_of(positions_.size());
    for (std::size_t n = 0; n < positions_.size(); ++n) {
      cube_of[n] = cube_around(positions_[n]);
      ++cubes_[cube_of[n]].end;
    }
    std::size_t placed = 0;
    for (Cube& cube : cubes_) {
      cube.first = placed;
      placed += std::exchange(cube.end, placed);
    }
    for (std::size_t n = 0; n < positions_.size(); ++n) order_[cubes_[cube_of[n]].end++] = n;
  }

  const std::vector<Cube>& cubes() const { return cubes_; }
  const std::vector<std::size_t>& order() const { return order_; }
  const std::vector<Vec3>& positions() const { return positions_; }

 private:
  std::size_t cube_around(const Vec3& position) {
    Vec3 center{};
    std::int64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double index = std::rint(position[axis] * (1 / cube_edge));
      center[axis] = index * cube_edge;
      key = key * 2'000'003 + static_cast<std::int64_t>(index);
    }
    const auto [entry, is_new] = numbers_.try_emplace(key, cubes_.size());
    if (is_new) cubes_.push_back({center});
    return entry->second;
  }

  std::vector<Vec3> positions_;
  std::vector<std::size_t> order_;
  std::vector<Cube> cubes_;
  std::unordered_map<std::int64_t, std::size_t> numbers_;
};

struct Block {
  Vec3 center;
  std::size_t first_packet;
  std::size_t end_packet;
};

// The atoms as points.cl takes them.
struct PackedAtoms {
  std::vector<Block> blocks;
  Words packets;
  Words groups;
};

PackedAtoms pack_atoms(const PointTask& task, const Summer& summer) {
  std::vector<Vec3> positions(task.atoms.size());
  std::ranges::transform(task.atoms, positions.begin(), &Atom::position);
  const Cubes sorted(std::move(positions), task.settings.cell);
  const std::size_t width = summer.width();
  std::size_t slots = 0;
  for (const auto& cube : sorted.cubes()) slots += rounded_up(cube.end - cube.first, width);

  PackedAtoms packed{.packets = Words(summer.precision(), 4 * slots),
                     .groups = Words(summer.precision(), task.has_groups() ? slots : width)};
  std::size_t slot = 0;
  for (const auto& [center, first, end] : sorted.cubes()) {
    for (std::size_t n = first; n < end; ++n, ++slot) {
      const std::size_t packet = slot / width;
      if ((n - first) % block_sources == 0) packed.blocks.push_back({center, packet, packet});
      packed.blocks.back().end_packet = packet + 1;
      const std::size_t atom = sorted.order()[n];
      const std::size_t word = slot + 3 * width * packet;
      for (int axis = 0; axis < 3; ++axis) {
        packed.packets.set_real(word + axis * width, sorted.positions()[atom][axis] - center[axis]);
      }
      packed.packets.set_real(word + 3 * width, task.atoms[atom].charge);
      if (!task.has_groups()) continue;
      // A point without a group has -1.
      const std::int32_t group = task.groups.of_atoms[atom];
      packed.groups.set_integer(slot, group < 0 ? -2 : group);
    }
    slot = rounded_up(slot, width);
  }
  return packed;
}

// The images of the blocks that reach the box around the points.
std::vector<Block> images_of(const std::vector<Block>& blocks, const Cell& cell,
                             std::span<const Vec3> points, double reach) {
  Vec3 middle{};
  Vec3 half{};  // of that box and a cube together
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [axis](const Vec3& point) { return point[axis]; });
    middle[axis] = (low[axis] + high[axis]) / 2;
    half[axis] = (high[axis] - low[axis] + cube_edge) / 2;
  }
  const Translations translations(cell);
  const double radius = length(half) + reach;
  const double box = 8 * (half[0] + reach) * (half[1] + reach) * (half[2] + reach);
  require_host_memory(
      4 * sizeof(Block) * static_cast<double>(blocks.size()) * box / volume_of(cell),
      "the periodic images");

  std::vector<Block> images;
  for (const Block& block : blocks) {
    const auto add_if_in_reach = [&](const Vec3& offset, const Translations::Multiples& multiples) {
      Vec3 gap{};
      for (int axis = 0; axis < 3; ++axis) {
        gap[axis] = std::max(std::abs(offset[axis]) - half[axis], 0.0);
      }
      if (dot(gap, gap) > reach * reach) return;
      images.push_back(
          {translations.moved(block.center, multiples), block.first_packet, block.end_packet});
    };
    translations.for_each_image(difference(block.center, middle), radius, add_if_in_reach);
  }
  return images;
}

Words words_of(const std::vector<Block>& blocks, Precision precision) {
  Words words(precision, words_per_place * blocks.size());
  for (std::size_t n = 0; n < blocks.size(); ++n) {
    words.set_position(words_per_place * n, blocks[n].center);
    words.set_integer(words_per_place * n + 6, static_cast<std::int64_t>(blocks[n].first_packet));
    words.set_integer(words_per_place * n + 7, static_cast<std::int64_t>(blocks[n].end_packet));
  }
  return words;
}

// In the order of their cubes, so that a GPU's neighbouring work-items pass over the same blocks.
Words words_of(const Cubes& points, std::size_t slots, const PointTask& task, Precision precision) {
  Words words(precision, words_per_place * slots);
  for (std::size_t n = 0; n < points.order().size(); ++n) {
    const std::size_t point = points.order()[n];
    words.set_position(words_per_place * n, points.positions()[point]);
    if (!task.has_groups()) continue;
    words.set_integer(words_per_place * n + 6, std::max(task.groups.of_points[point], -1));
  }
  return words;
}

// Mirrors Constants in points.cl.
Words constants_of(const Interaction& interaction, Precision precision) {
  const double reach2 = interaction.reach * interaction.reach;
  const double alpha = interaction.alpha;
  const PairTerm on_atom = interaction.pair(0);
  const std::array values{cube_edge / 2,
                          reach2,
                          1 / reach2,
                          on_atom_distance * on_atom_distance,
                          interaction.screening,
                          alpha,
                          alpha > 0 ? interaction.screening / (2 * alpha) : 0,
                          2 * alpha * std::numbers::inv_sqrtpi,
                          on_atom.potential,
                          on_atom.slope};
  Words words(precision, values.size());
  for (std::size_t n = 0; n < values.size(); ++n) words.set_real(n, values[n]);
  return words;
}

// The kernel leaves out the pairs with all images of a point's own group, and the waves leave out
// nothing. What is wanted is everything but the whole potential of each atom's nearest image.
void restore_other_images(const PointTask& task, const Interaction& interaction,
                          PointValues& values) {
  std::unordered_map<std::int32_t, Atoms> members;
  for (const std::int32_t group : task.groups.of_points) members[group];
  for (std::size_t n = 0; n < task.atoms.size(); ++n) {
    const auto found = members.find(task.groups.of_atoms[n]);
    if (found != members.end() && found->first >= 0) found->second.push_back(task.atoms[n]);
  }
  const Translations translations(*task.settings.cell);
  parallel_for(std::ssize(task.points), [&](std::size_t point) {
    const auto add = [&](double charge, const PairTerm& term, const Vec3& offset) {
      values.potential[point] += charge * term.potential;
      for (int axis = 0; axis < 3; ++axis) {
        values.field[point][axis] += charge * term.slope * offset[axis];
      }
    };
    for (const Atom& atom : members.at(task.groups.of_points[point])) {
      const Vec3 wrapped = translations.wrapped(difference(task.points[point], atom.position));
      Vec3 nearest = wrapped;
      // The margin keeps rounding from losing the wrapped image itself.
      const double radius = std::max(interaction.reach, 1.001 * length(wrapped));
      translations.for_each_image(wrapped, radius, [&](const Vec3& offset, const auto&) {
        add(atom.charge, interaction.pair(length(offset)), offset);
        if (length(offset) < length(nearest)) nearest = offset;
      });
      add(-atom.charge, interaction.whole(length(nearest)), nearest);
    }
  });
}

}  // namespace

std::string pair_defines(const PointTask& task, const Summer& summer) {
  const char* full_range = is_direct(task) ? "DIRECT" : "EWALD";
  return fmt::format(" -DPOINTS={} -DTERM={} -DSCREENED={:d} -DGROUPS={:d}",
                     points_per_item(task, summer),
                     task.settings.is_full_range() ? full_range : "SHORT_RANGE",
                     task.settings.potential == Potential::screened, task.has_groups());
}

void add_pairs(const PointTask& task, const Interaction& interaction, Summer& summer,
               PointValues& values) {
  const std::optional<Cell>& cell = task.settings.cell;
  const Cubes points({task.points.begin(), task.points.end()}, cell);
  PackedAtoms atoms = pack_atoms(task, summer);
  if (cell) atoms.blocks = images_of(atoms.blocks, *cell, points.positions(), interaction.reach);

  const std::size_t per_item = points_per_item(task, summer);
  const std::size_t slots = rounded_up(task.points.size(), per_item);
  const Words constants = constants_of(interaction, summer.precision());
  const Words blocks = words_of(atoms.blocks, summer.precision());
  const std::vector<PassSum> sums =
      summer.run({.kernel = "sum_pairs",
                  .targets = words_of(points, slots, task, summer.precision()),
                  .target_count = slots,
                  .blocks = atoms.blocks.size(),
                  .sources = {&constants, &blocks, &atoms.packets, &atoms.groups},
                  .targets_per_item = per_item});
  for (std::size_t n = 0; n < task.points.size(); ++n) {
    const std::size_t point = points.order()[n];
    values.potential[point] += sums[n].potential;
    for (int axis = 0; axis < 3; ++axis) values.field[point][axis] += sums[n].field[axis];
  }
  if (cell && task.has_groups()) restore_other_images(task, interaction, values);
}

}  // namespace cutcp
