// Maps, statistics over frames, and values at points.
#include <cstring>

#include "arrays.hpp"

namespace cutcp::python {
namespace {

DeviceChoice tuned_devices(DeviceOptions options, const Settings& settings,
                           const Callbacks& callbacks, const Callbacks& for_drivers) {
  if (settings.potential != Potential::poisson_boltzmann)
    options.tuning = bench::stored_tuning(callbacks.warn, settings);
  return choose_and_warn(options, for_drivers);
}

// What all the solvers of one Python Solver share.
struct SharedEngine {
  explicit SharedEngine(const DeviceOptions& given)
      : options(given), engine(result_of([&](const Callbacks& callbacks) {
          const DeviceChoice choice = choose_and_warn(options, callbacks);
          return own(Engine(choice.devices, choice.solver));
        })) {}

  DeviceOptions options;
  Owned<Engine> engine;
};

void bind_pb(nb::module_& module) {
  struct Holder {
    Owned<PbSolver> solver;
  };
  nb::class_<Holder>(module, "PbSolver")
      .def("__init__",
           [](Holder* self, const SharedEngine& shared) {
             new (self)
                 Holder{result_of([&](const Callbacks&) { return own(PbSolver(*shared.engine)); })};
           })
      .def("solve",
           [](Holder& self, const Lattice& lattice, const Frame& frame, const Settings& settings) {
             return to_array(result_of([&](const Callbacks& callbacks) {
               return self.solver->solve(frame.atoms, frame.radii, lattice, settings, callbacks);
             }));
           });
}

void bind_maps(nb::module_& module) {
  struct Holder {
    Owned<Solver> solver;
  };
  nb::class_<Holder>(module, "Solver")
      .def("__init__",
           [](Holder* self, const SharedEngine& shared, const Settings& settings) {
             new (self) Holder{result_of([&](const Callbacks& callbacks) {
               const DeviceChoice choice = tuned_devices(shared.options, settings, callbacks, {});
               return own(Solver(*shared.engine, choice.solver.parameters));
             })};
           })
      .def("solve",
           [](Holder& self, const Lattice& lattice, const Frame& frame, const Settings& settings) {
             return to_array(result_of([&](const Callbacks& callbacks) {
               Map map = self.solver->solve(frame.atoms, lattice, settings, callbacks);
               callbacks.warn(zero_map_warning(map.slab().values, frame.atoms));
               return map;
             }));
           })
      .def(
          "solve_into",
          [](Holder& self, const MapValues& values, const Lattice& lattice, const Frame& frame,
             const Settings& settings) {
            Map map = map_on(values, lattice);
            unlocked([&](const Callbacks& callbacks) {
              self.solver->solve_into(frame.atoms, map, settings, callbacks);
              callbacks.warn(zero_map_warning(map.slab().values, frame.atoms));
            });
          },
          nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg());
}

void bind_statistics(nb::module_& module) {
  struct Holder {
    Owned<FrameStatistics> statistics;
  };
  nb::class_<Holder>(module, "FrameStatistics")
      .def("__init__",
           [](Holder* self, const DeviceOptions& options, const Lattice& lattice,
              const Settings& settings, const std::set<Statistic>& wanted, double threshold) {
             new (self) Holder{result_of([&](const Callbacks& callbacks) {
               const DeviceChoice choice = tuned_devices(options, settings, callbacks, callbacks);
               return own(FrameStatistics(choice.devices, lattice, settings, {wanted, threshold},
                                          choice.solver));
             })};
           })
      .def("add",
           [](Holder& self, const Frame& frame, const Settings& settings) {
             unlocked([&](const Callbacks& callbacks) {
               self.statistics->add(frame.atoms, settings.cell, callbacks, frame.radii);
             });
           })
      .def("frames", [](const Holder& self) { return self.statistics->frames(); })
      .def("reset",
           [](Holder& self) { unlocked([&](const Callbacks&) { self.statistics->reset(); }); })
      .def("result",
           [](Holder& self, Statistic statistic) {
             return to_array(
                 result_of([&](const Callbacks&) { return self.statistics->result(statistic); }));
           })
      .def("read", [](Holder& self, const Lattice& lattice) {
        return result_of([&](const Callbacks&) {
          RunningStatistics running;
          self.statistics->read(lattice.planes(), running);
          return running;
        });
      });
}

// The statistics of a part of the frames, which a worker process pickles.
void bind_running_statistics(nb::module_& module) {
  nb::class_<RunningStatistics>(module, "RunningStatistics")
      .def("merge", &RunningStatistics::merge)
      .def("evaluate",
           [](const RunningStatistics& self, Statistic statistic, const Lattice& lattice,
              const DeviceOptions& options) {
             Map map(lattice, options.solver.precision);
             self.evaluate(statistic, map.precision(), map.bytes(lattice.planes()));
             return to_array(std::move(map));
           })
      .def("__getstate__",
           [](RunningStatistics& self) {
             nb::list arrays;
             self.for_each_array([&](const auto& array) {
               arrays.append(nb::bytes(array.data(), std::span(array).size_bytes()));
             });
             return arrays;
           })
      .def("__setstate__", [](RunningStatistics* self, const nb::list& arrays) {
        RunningStatistics running;
        std::size_t next = 0;
        running.for_each_array([&]<class Element>(std::vector<Element>& array) {
          const auto bytes = nb::cast<nb::bytes>(arrays[next++]);
          array.resize(bytes.size() / sizeof(Element));
          if (!array.empty())
            std::memcpy(array.data(), bytes.data(), std::span(array).size_bytes());
        });
        new (self) RunningStatistics(std::move(running));
      });
}

// A worker process pickles the profile of its part of the frames.
void bind_profiles(nb::module_& module) {
  using State = std::tuple<int, std::vector<double>, std::vector<double>, std::int64_t>;
  nb::class_<Profile>(module, "Profile")
      .def("merge", &Profile::merge)
      .def("arrays",
           [](Profile profile, double applied_field) {
             if (profile.frames == 0) throw InputError("no frame has been added");
             profile.apply_field(applied_field);
             return nb::make_tuple(to_array(std::move(profile.positions)),
                                   to_array(std::move(profile.potential)));
           })
      .def("__getstate__",
           [](const Profile& self) {
             return State(self.axis, self.positions, self.potential, self.frames);
           })
      .def("__setstate__", [](Profile* self, const State& state) {
        new (self)
            Profile(std::apply([](const auto&... parts) { return Profile{parts...}; }, state));
      });
  nb::class_<ProfileBuilder>(module, "ProfileBuilder")
      .def(nb::init<Lattice, Settings, int>())
      .def("add",
           [](ProfileBuilder& self, const Frame& frame, const Cell& cell) {
             unlocked([&](const Callbacks&) { self.add(frame.atoms, cell); });
           })
      .def("result", &ProfileBuilder::result);
}

// A solver, and memory for its arguments that lasts between calls.
class PointCalls {
 public:
  explicit PointCalls(const SharedEngine& shared)
      : solver_(result_of([&](const Callbacks&) { return own(PointSolver(*shared.engine)); })) {}

  // A `region` takes the place of the groups. `others` has pairs of a point and an atom.
  // With `parts`, each point has a value for each of `part_count` parts.
  nb::tuple solve(const Vectors& points, const Frame& frame, const Settings& settings,
                  const Integers& atom_groups, const Integers& point_groups,
                  const std::optional<Integers>& region, const Integers& others,
                  const std::optional<Integers>& parts, std::int32_t part_count) {
    PointValues values = result_of([&](const Callbacks& callbacks) {
      assign(points_, points);
      assign(atom_groups_, atom_groups, "`atom_groups`");
      assign(point_groups_, point_groups, "`point_groups`");
      Groups groups{atom_groups_, point_groups_, false, lists_of(others)};
      std::span<const Atom> atoms = frame.atoms;
      std::optional<LeftOutRegion> left_out;
      if (region) {
        std::vector<std::int32_t> members;
        assign(members, *region, "`leave_out`");
        atoms = joined_ = frame.atoms;
        groups = left_out.emplace(atoms, std::move(members), settings.cell)
                     .gather(joined_, points_, settings.cell);
      }
      if (!parts) return solver_->solve(atoms, points_, settings, groups, callbacks);
      assign(parts_, *parts, "`parts`");
      return contributions(*solver_, atoms, {parts_, part_count}, points_, settings, groups,
                           callbacks);
    });
    return nb::make_tuple(to_array(std::move(values.potential)), to_array(std::move(values.field)));
  }

 private:
  std::span<const std::vector<std::int32_t>> lists_of(const Integers& others) {
    std::vector<std::int32_t> pairs;
    assign(pairs, others, "`leave_out`");
    others_.assign(pairs.empty() ? 0 : points_.size(), {});
    for (std::size_t n = 0; n + 1 < pairs.size(); n += 2)
      others_.at(pairs[n]).push_back(pairs[n + 1]);
    return others_;
  }

  Owned<PointSolver> solver_;
  Atoms joined_;
  std::vector<std::vector<std::int32_t>> others_;
  std::vector<Vec3> points_;
  std::vector<std::int32_t> atom_groups_;
  std::vector<std::int32_t> point_groups_;
  std::vector<std::int32_t> parts_;
};

}  // namespace

void bind_solvers(nb::module_& module) {
  nb::class_<SharedEngine>(module, "Engine").def(nb::init<DeviceOptions>());
  bind_maps(module);
  bind_pb(module);
  bind_running_statistics(module);
  bind_statistics(module);
  bind_profiles(module);
  nb::class_<PointCalls>(module, "PointSolver")
      .def(nb::init<const SharedEngine&>())
      .def("solve", &PointCalls::solve, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace cutcp::python
