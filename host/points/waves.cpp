#include "points/waves.hpp"

#include <cmath>
#include <numbers>

#include "points/translations.hpp"

namespace cutcp {
namespace {

struct Wave {
  Translations::Multiples turns;  // along each edge of the cell
  double weight;                  // with that of the opposite wave, which is not listed
};

Translations wave_vectors(const Cell& cell) {
  Cell reciprocal{reciprocal_edges(cell)};
  for (Vec3& edge : reciprocal.edges) {
    for (double& x : edge) x *= 2 * std::numbers::pi;
  }
  return Translations(reciprocal);
}

std::vector<Wave> list_waves(const Cell& cell, const Interaction& interaction) {
  const double volume = volume_of(cell);
  std::vector<Wave> waves;
  wave_vectors(cell).for_each_image(
      {}, interaction.wave_reach, [&](const Vec3& k, const Translations::Multiples& turns) {
        if (turns <= Translations::Multiples{}) return;
        waves.push_back({turns, 2 * interaction.wave_weight(dot(k, k)) / volume});
      });
  return waves;
}

// Sources as the PhasePackets of points.cl, in whole blocks.
struct PhasePackets {
  PhasePackets(std::size_t count, const Summer& summer)
      : width(summer.width()),
        blocks(rounded_up(count, block_sources) / block_sources),
        words(summer.precision(), 5 * blocks * block_sources) {}

  // Fields 0 to 2 are along the edges, and 3 and 4 are the amplitude.
  std::size_t index(std::size_t source, int field) const {
    return source + (source / width * 4 + field) * width;
  }

  std::size_t width;
  std::size_t blocks;
  Words words;
};

Vec3 turns_of(const Vec3& position, const Translations& cell) {
  Vec3 turns = cell.along_edges(position);
  for (double& along : turns) along -= std::rint(along);
  return turns;
}

// The real part of each is its `potential`, and the imaginary part the first of its `field`.
std::vector<PassSum> amplitudes_of(const std::vector<Wave>& waves, const PointTask& task,
                                   Summer& summer) {
  const Translations cell(*task.settings.cell);
  PhasePackets atoms(task.atoms.size(), summer);
  for (std::size_t n = 0; n < task.atoms.size(); ++n) {
    const Vec3 turns = turns_of(task.atoms[n].position, cell);
    for (int edge = 0; edge < 3; ++edge) atoms.words.set_turns(atoms.index(n, edge), turns[edge]);
    atoms.words.set_real(atoms.index(n, 3), task.atoms[n].charge);
  }
  Words targets(summer.precision(), 4 * waves.size());
  for (std::size_t n = 0; n < waves.size(); ++n) {
    for (int edge = 0; edge < 3; ++edge) targets.set_integer(4 * n + edge, waves[n].turns[edge]);
  }
  return summer.run({"sum_amplitudes", targets, waves.size(), atoms.blocks, {&atoms.words}});
}

// The field of each is in multiples of the reciprocal edges.
std::vector<PassSum> sums_at_points(const std::vector<Wave>& waves,
                                    const std::vector<PassSum>& amplitudes, const PointTask& task,
                                    Summer& summer) {
  PhasePackets sources(waves.size(), summer);
  for (std::size_t n = 0; n < waves.size(); ++n) {
    for (int edge = 0; edge < 3; ++edge) {
      sources.words.set_integer(sources.index(n, edge), waves[n].turns[edge]);
    }
    sources.words.set_real(sources.index(n, 3), waves[n].weight * amplitudes[n].potential);
    sources.words.set_real(sources.index(n, 4), -waves[n].weight * amplitudes[n].field[0]);
  }
  const Translations cell(*task.settings.cell);
  Words targets(summer.precision(), 4 * task.points.size());
  for (std::size_t n = 0; n < task.points.size(); ++n) {
    const Vec3 turns = turns_of(task.points[n], cell);
    for (int edge = 0; edge < 3; ++edge) targets.set_turns(4 * n + edge, turns[edge]);
  }
  return summer.run({"sum_waves", targets, task.points.size(), sources.blocks, {&sources.words}});
}

}  // namespace

void add_waves(const PointTask& task, const Interaction& interaction, Summer& summer,
               PointValues& values) {
  const Cell& cell = *task.settings.cell;
  const std::vector<Wave> waves = list_waves(cell, interaction);
  const std::vector<PassSum> sums =
      sums_at_points(waves, amplitudes_of(waves, task, summer), task, summer);

  // The wave 0 can be far larger than the rest, so it stays in float64.
  double net_charge = 0;
  for (const Atom& atom : task.atoms) net_charge += atom.charge;
  const double level = net_charge * interaction.wave_weight(0) / volume_of(cell);
  const Translations vectors = wave_vectors(cell);
  for (std::size_t n = 0; n < sums.size(); ++n) {
    values.potential[n] += sums[n].potential + level;
    values.field[n] = vectors.moved(values.field[n], sums[n].field);
  }
}

}  // namespace cutcp
