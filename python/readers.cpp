// Topologies and frames from files.
#include "arrays.hpp"

namespace cutcp::python {
namespace {

nb::tuple arrays_of(const Frame& frame) {
  std::vector<Vec3> positions;
  std::vector<double> charges;
  for (const Atom& atom : frame.atoms) {
    positions.push_back(atom.position);
    charges.push_back(atom.charge);
  }
  return nb::make_tuple(to_array(std::move(positions)), to_array(std::move(charges)), frame.cell);
}

// A reader keeps its options, and each call has its own handler of warnings.
class Frames {
 public:
  Frames(const std::vector<std::filesystem::path>& files,
         const std::vector<std::string>& skip_residues) {
    const auto warn = [this](const std::string& text) { warnings_.push_back(text); };
    unlocked([&](const Callbacks&) {
      reader_.emplace(files, PqrOptions{.skip_residues = skip_residues, .warn = warn});
    });
  }

  nb::object next() {
    const bool found = result_of([&](const Callbacks& callbacks) {
      const bool has_more = reader_ && reader_->next(frame_);
      for (const std::string& text : std::exchange(warnings_, {})) callbacks.warn(text);
      return has_more;
    });
    return found ? nb::object(arrays_of(frame_)) : nb::none();
  }

 private:
  std::vector<std::string> warnings_;
  std::optional<FrameReader> reader_;
  Frame frame_;
};

}  // namespace

void bind_readers(nb::module_& module) {
  module.def(
      "read",
      [](const std::filesystem::path& path, const std::filesystem::path& positions,
         std::optional<int> model, const std::vector<std::string>& skip_residues) {
        return arrays_of(result_of([&](const Callbacks& callbacks) {
          return load_input({path.string(),
                             model,
                             {.skip_residues = skip_residues, .warn = callbacks.warn},
                             positions.string()});
        }));
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "read_radii", [](const std::filesystem::path& path, const std::filesystem::path& positions,
                       const std::vector<std::string>& skip_residues) {
        return to_array(result_of([&](const Callbacks&) {
          return radii_of(
              load_input({path.string(), 1, {.skip_residues = skip_residues}, positions.string()}));
        }));
      });
  nb::class_<Frames>(module, "Frames")
      .def(nb::init<std::vector<std::filesystem::path>, std::vector<std::string>>())
      .def("next", &Frames::next);
  const auto bytes_of = [](const auto& list) {
    return nb::bytes(list.data(), std::span(list).size_bytes());
  };
  nb::class_<Topology>(module, "Topology")
      .def("__init__",
           [](Topology* self, const std::filesystem::path& path) {
             new (self) Topology(result_of([&](const Callbacks& callbacks) {
               return is_workload(path.string()) ? load_system({path.string()}).topology
                                                 : read_topology(path, {.warn = callbacks.warn});
             }));
           })
      .def_ro("names", &Topology::names)
      .def_ro("residue_names", &Topology::residue_names)
      .def("arrays",
           [bytes_of](const Topology& self) {
             return nb::make_tuple(bytes_of(self.charges), bytes_of(self.radii),
                                   bytes_of(self.elements), bytes_of(self.residues),
                                   bytes_of(self.bonds));
           })
      .def("select", [bytes_of](const Topology& self, const std::vector<std::string>& words) {
        const std::vector<bool> chosen = select(self, selection_of(words, "a selection"));
        return bytes_of(std::vector<char>(chosen.begin(), chosen.end()));
      });
}

}  // namespace cutcp::python
